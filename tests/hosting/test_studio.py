"""The real `langgraph dev`, through the SDK that Studio's requests correspond to."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from benchmarks.scripted_model.server import ScriptedModel
from tests.hosting.servers import CHECKOUT, answers, free_port, running
from tests.hosting.small import ACCEPT, PRODUCT, QUESTION, SMALL, SPINE
from tests.tools.mocks import turn_services_off

LANGGRAPH = shutil.which("langgraph", path=Path(sys.executable).parent)
pytestmark = pytest.mark.skipif(not LANGGRAPH, reason="needs langgraph-cli[inmem]")
OFFLINE = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
WITH_MODEL = {"model": "scripted"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With no key, no model named and no TUTORGRAPH_ROOT, so that its working folder is the root."""
    root, kept = tmp_path_factory.mktemp("studio"), tmp_path_factory.mktemp("kept")
    shutil.copy(CHECKOUT / "langgraph.json", root)
    shutil.copytree(CHECKOUT / "examples" / "tides", root / "notes")
    url = f"http://127.0.0.1:{(port := free_port())}"
    with ScriptedModel() as model:
        with pytest.MonkeyPatch.context() as patch:
            for name in [name for name in os.environ if name.startswith(("TUTORGRAPH_", "OPENAI_", "LANGSMITH_"))]:
                patch.delenv(name)
            turn_services_off(patch)
            environment = os.environ | OFFLINE | {"TUTORGRAPH_HOME": str(kept), "OPENAI_BASE_URL": model.url}
        command, log = [LANGGRAPH, "dev", "--no-browser", "--no-reload", "--port", port], kept / "server.log"
        with running(command, log, lambda: answers(f"{url}/ok"), cwd=root, env=environment):
            yield url, root, model, log


class Studio:
    def __init__(self, url, root, model):
        self.url, self.root, self.model = url, root, model
        self.client = get_sync_client(url=url, api_key=None)
        self.thread = self.client.threads.create()["thread_id"]

    def run(self, graph, request=None, **options):
        return self.client.runs.wait(self.thread, graph, input=request, **options)

    def answer(self, graph, state, answer, **options):
        return self.run(graph, command={"resume": {state["__interrupt__"][0]["id"]: answer}}, **options)

    def assistant(self, graph):
        return self.client.assistants.search(graph_id=graph)[0]["assistant_id"]


@pytest.fixture
def studio(server):
    url, root, model, log = server
    model.calls.clear()
    with (studio := Studio(url, root, model)).client:
        yield studio
    assert b"BlockingError" not in log.read_bytes()


@pytest.mark.parametrize("graph", ["book", "research"])
def test_forms_are_small_and_described_and_the_graph_view_is_whole(studio, graph):
    assistants, name = studio.client.assistants, studio.assistant(graph)
    schemas = assistants.get_schemas(name)
    form, context = (schemas[schema]["properties"] for schema in ("input_schema", "context_schema"))
    assert {"sources", "messages", "change"} <= form.keys() and len(form) <= 11
    assert {"model", "concurrency", "max_tokens", "max_cost", "yes"} <= context.keys()
    assert all(field["description"] for field in [*form.values(), *context.values()])
    assert {"messages", "status", PRODUCT[graph]} <= schemas["output_schema"]["properties"].keys()

    view = assistants.get_graph(name, xray=True)
    assert "chapter:block:draft" in {node["id"] for node in view["nodes"]}
    assert {"fallback", "feedback", "faults", "each block"} <= {edge.get("data") for edge in view["edges"]}
    assert {"chapter", "chapter|block"} <= assistants.get_subgraphs(name, recurse=True).keys()


@pytest.mark.parametrize("context", [{}, WITH_MODEL], ids=["no model", "model"])
@pytest.mark.parametrize(("graph", "kinds"), [("book", ["proposal", "spine"]), ("research", ["outline"])])
def test_a_run_is_confirmed_and_finished(studio, graph, kinds, context):
    out = f"{graph}-{len(context)}"
    state = studio.run(graph, {"sources": ["notes"], "out": out, **SMALL[graph]}, context=context)
    for kind in kinds:
        (asked,) = state["__interrupt__"]
        assert (state["status"], asked["value"]["kind"]) == ("waiting", kind) and "\n" in asked["value"]["summary"]
        assert asked["response_schema"]["properties"]["action"]["enum"] == ["accept", "edit", "feedback", "cancel"]
        state = studio.answer(graph, state, ACCEPT)  # the thread remembers its model

    assert (state["status"], state[PRODUCT[graph]]["model"]) == ("complete", context.get("model"))
    assert (studio.root / out / "index.html").is_file()
    assert bool(studio.model.calls) == bool(context) and studio.model.repeated_calls == []


def test_a_message_starts_a_run_and_gets_a_message_back(studio):
    for text in ("Make a book from notes/", "2 chapters", "yes"):
        state = studio.run("book", {"messages": [{"type": "human", "content": text}]})
    assert state["__interrupt__"][0]["value"]["kind"] == "spine"
    assert studio.client.threads.get_state(studio.thread)["interrupts"][0]["response_schema"]
    state = studio.answer("book", state, "yes")

    reply = state["messages"][-1]
    assert reply["type"] == "ai" and len(state["book"]["chapters"]) == 3
    assert all(chapter["title"] in reply["content"] for chapter in state["book"]["chapters"][1:])


def test_the_client_example_prints_a_report(studio):
    command = [sys.executable, CHECKOUT / "examples" / "server_client.py", studio.url, f"{QUESTION} Use notes/."]
    done = subprocess.run(command, capture_output=True, check=True)

    assert done.stdout.splitlines()[0] == f"# {QUESTION}".encode() and b"[^1]" in done.stdout


def test_a_fork_with_an_edited_plan_makes_another_book(studio):
    first = studio.run(
        "book", {"sources": ["notes"], "yes": True, "out": "forked", **SMALL["book"]}, context=WITH_MODEL
    )
    threads = studio.client.threads
    earlier = next(s for s in threads.get_history(studio.thread, limit=50) if s["next"] == ["confirm_spine"])
    plan = earlier["values"]["plan"]
    plan["chapters"].append({"title": "Predicting the tide"})
    fork = threads.update_state(studio.thread, {"plan": plan}, checkpoint=earlier["checkpoint"])

    second = studio.run("book", checkpoint=fork["checkpoint"])

    titles = [[chapter["title"] for chapter in state["book"]["chapters"]] for state in (first, second)]
    assert second["status"] == "complete" and titles[1] == [*titles[0], "Predicting the tide"]
    assert json.loads((studio.root / "forked" / "book.json").read_bytes()) == second["book"]
    assert studio.model.repeated_calls == []


def test_a_finished_book_is_updated_and_revised(studio):
    source = Path(shutil.copy(studio.root / "notes" / "03-springs-and-neaps.rst", studio.root))
    studio.run("book", {"sources": [source.name], "spine": SPINE, "depth": "brief"})
    source.write_text(source.read_text("utf-8").replace("a little less than half", "about 46 percent"), "utf-8")

    state = studio.run("book", {"change": {"action": "update"}})
    assert state["__interrupt__"][0]["value"]["kind"] == "update"
    updated = studio.answer("book", state, ACCEPT)["book"]
    assert "46 percent" in json.dumps(updated)

    change = {"action": "revise", "chapter": 1, "block": 1, "instruction": "Make it simpler."}
    revised = studio.run("book", {"change": change}, context=WITH_MODEL)["book"]
    before, after = (book["chapters"][1]["blocks"] for book in (updated, revised))
    assert before[0] != after[0] and before[1:] == after[1:]


def test_a_paused_run_goes_on(studio):
    studio.model.run_out_of_credit(at="write_section")
    state = studio.run("book", {"sources": ["notes"], "spine": SPINE, "depth": "brief"}, context=WITH_MODEL)
    assert (state["status"], [asked["value"]["cause"] for asked in state["__interrupt__"]]) == ("paused", ["credit"])
    state = studio.run("book", {"messages": [{"type": "human", "content": "continue"}]})
    assert state["messages"][-1]["content"].startswith("Paused.")
    assert studio.client.threads.get_state(studio.thread)["values"]["status"] == "paused"

    studio.model.top_up()
    assert studio.run("book")["status"] == "complete" and studio.model.repeated_calls == []


def test_a_misspelt_key_is_refused(studio):
    with pytest.raises(Exception, match="did you mean 'exclude'"):
        studio.run("book", {"sources": ["notes"], "excludes": ["*.md"]})
    with pytest.raises(Exception, match="did you mean 'max_tokens'"):
        studio.run("book", {"sources": ["notes"]}, context={"max_token": 5})


def test_a_client_is_confined_and_told_why(studio, notes):
    with pytest.raises(Exception, match="outside the only folder"):
        studio.run("book", {"sources": [str(notes)]})
    with ScriptedModel() as other, pytest.raises(Exception, match="cannot choose the model's address"):
        studio.run("book", {"sources": ["notes"]}, config={"configurable": {**WITH_MODEL, "base_url": other.url}})
    assert other.calls == []
