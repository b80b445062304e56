import asyncio
import json
import logging
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated, TypedDict, get_args

import pytest
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph, add_messages
from langgraph.types import Command
from pydantic import BaseModel

from tests.hosting.servers import CHECKOUT
from tests.hosting.small import ACCEPT, PRODUCT, QUESTION, SMALL, SPINE, THREAD, files_under
from tutorgraph import InputError, book_graph, research_graph
from tutorgraph.state.events import Event

GRAPHS = {"book": book_graph, "research": research_graph}
EVENT_KEYS = {
    name: shape.__required_keys__ for shape in get_args(Event) for name in get_args(shape.__annotations__["event"])
}
CONFIRMATIONS = {"book": ["proposal", "spine"], "research": ["outline"]}


class HostState(TypedDict, total=False):
    sources: list[str]
    question: str
    chapters: int
    depth: str
    mode: str
    status: str
    book: dict
    report: dict
    ticket: int


class ChatState(BaseModel):
    messages: Annotated[list, add_messages] = []
    depth: str = "brief"
    chapters: int = 1
    yes: bool = True
    status: str = ""


@dataclass
class HostContext:
    model: str = "the host's own"
    max_tokens: int = 1


def host(graph, saver, state=HostState):
    builder = StateGraph(state, HostContext).add_node("ours", graph).add_node("after", lambda _: {"ticket": 2})
    return builder.add_edge(START, "ours").add_edge("ours", "after").compile(saver)


def resume(state):
    return Command(resume={state["__interrupt__"][0].id: ACCEPT})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", GRAPHS)
def test_a_synchronous_host_is_interrupted_and_pays_once(name, host_model, model, notes, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    request, asked = {"sources": [str(notes)], "ticket": 1, **SMALL[name]}, []
    while request:
        with SqliteSaver.from_conn_string("host.sqlite") as saver:  # all is made anew, as in another process
            state = host(GRAPHS[name](host_model), saver).invoke(request, THREAD, context=HostContext())
        asked += [found.value["kind"] for found in state.get("__interrupt__", [])]
        request = resume(state) if "__interrupt__" in state else None

    assert asked == CONFIRMATIONS[name]
    assert (state["status"], state["ticket"], state["sources"]) == ("complete", 2, [str(notes)])
    assert json.loads(json.dumps(state[PRODUCT[name]]))["model"] == "HostModel"
    assert model.calls and model.repeated_calls == []
    assert sorted(os.listdir()) == ["host.sqlite", "notes"]  # noqa: PTH208
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []


@pytest.mark.parametrize(("name", "task"), [("book", "write_section"), ("research", "write_findings")])
def test_an_asynchronous_host_gets_events_and_a_pause(name, task, named_model, model, notes, tmp_path):
    async def run(request):
        async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "host.sqlite")) as saver:
            app, modes = host(GRAPHS[name](named_model), saver), ["custom", "messages"]
            events.extend([item async for *_, item in app.astream(request, THREAD, stream_mode=modes, subgraphs=True)])
            state = await app.aget_state(THREAD)
        return state.values | {"__interrupt__": state.interrupts}

    events = []
    model.run_out_of_credit(at=task)
    state = asyncio.run(run({"sources": [str(notes)], **SMALL[name]}))
    for _ in CONFIRMATIONS[name]:
        state = asyncio.run(run(resume(state)))
    assert {(found.value["kind"], found.value["cause"]) for found in state["__interrupt__"]} == {("paused", "credit")}

    model.top_up()
    assert asyncio.run(run(None))["status"] == "complete"
    assert model.repeated_calls == []
    assert {"phase", "writing_started", "block_ready", "chapter_ready"} <= {event["event"] for event in events}
    assert all(event.keys() == EVENT_KEYS[event["event"]] for event in events)


def test_every_event_is_documented_with_its_keys():
    rows = (CHECKOUT / "docs" / "python.md").read_text("utf-8").partition("## Events")[2].splitlines()
    for name, keys in EVENT_KEYS.items():
        assert any(all(f"`{word}`" in row for word in {name, *keys} - {"event"}) for row in rows), name


def test_a_chat_host_with_a_pydantic_state_gets_one_message_back(notes, monkeypatch):
    message = {"role": "user", "content": f"Make a book from `{notes}`"}
    with pytest.raises(ValueError, match="TUTORGRAPH_ROOT"):  # anyone may have typed it
        book_graph().invoke({"messages": [message]})
    monkeypatch.setenv("TUTORGRAPH_ROOT", str(notes.parent))
    state = host(book_graph(), None, ChatState).invoke({"messages": [message]})

    assert state["status"] == "complete"
    assert [found.type for found in state["messages"]] == ["human", "ai"]
    assert "1. **" in state["messages"][-1].text


def test_messages_answer_the_open_confirmation(host_model, model, notes):
    model.script("clarify", {"topic": "Spring tides", "questions": ["Which coast?"]}, times=1)
    graph = research_graph(host_model, InMemorySaver())
    state = graph.invoke({"messages": QUESTION, "sources": [notes], "depth": "quick"}, THREAD)
    for kind, text in [("clarification", "Any coast"), ("outline", "Add the Sun"), ("outline", "yes")]:
        assert state["__interrupt__"][0].value["kind"] == kind
        state = graph.invoke({"messages": text}, THREAD)

    assert (state["status"], state["report"]["question"]) == ("complete", QUESTION)
    assert "Any coast" in model.asked("clarify")[1].text and "Add the Sun" in model.asked("decompose")[1].text
    graph.invoke({"change": {"action": "update"}}, THREAD)
    assert graph.invoke({"messages": "cancel"}, THREAD)["messages"][-1].text == "Cancelled."


def test_an_embedded_graph_that_remembers_can_be_updated(notes):
    class State(HostState):
        yes: bool
        change: dict

    app = host(book_graph(checkpointer=True), InMemorySaver(), State)
    app.invoke({"sources": [str(notes)], "yes": True, **SMALL["book"]}, THREAD)
    state = app.invoke({"change": {"action": "revise", "chapter": 1, "block": 1, "text": "My own words."}}, THREAD)

    assert state["book"]["chapters"][1]["blocks"][0]["markdown"] == "My own words."


class Shelf(BaseRetriever):
    documents: list[Document]

    def _get_relevant_documents(self, query, **_):
        return self.documents


@pytest.mark.parametrize("has_model", [False, True])
@pytest.mark.parametrize("name", GRAPHS)
def test_retrievers_are_the_only_sources(name, has_model, host_model, notes):
    text = (notes / "02-the-tidal-force.md").read_text("utf-8")
    paragraphs = [" ".join(part.split()) for part in text.split("\n\n") if len(part) > 200 and "\n|" not in part]
    paged = [Document(text, metadata={"source": "/srv/force.pdf", "page": n}) for n, text in enumerate(paragraphs, 1)]
    retrievers = [Shelf(documents=paged[1:]), Shelf(documents=[Document(paragraphs[0])]), Shelf(documents=[])]
    request = {"book": {"about": "The tidal force"}, "research": {"question": "What makes the tidal force?"}}[name]

    graph = GRAPHS[name](host_model if has_model else None, retrievers=retrievers)
    state = graph.invoke(SMALL[name] | request | {"yes": True})

    assert state["status"] == "complete"
    citations = state[PRODUCT[name]]["citations"]
    assert {"force.pdf"} <= {citation["source"] for citation in citations} <= {"force.pdf", "retriever"}
    assert all(found["quote"] in paragraphs[(found["page"] or 1) - 1] for found in citations)


def test_a_refused_request_leaves_nothing_for_the_next(notes, tmp_path):
    graph = book_graph(checkpointer=InMemorySaver())
    with pytest.raises(InputError, match="no finished book"):
        graph.invoke({"change": {"action": "update"}, "out": str(tmp_path / "unwanted")}, THREAD)

    state = graph.invoke({"sources": [notes], "spine": SPINE}, THREAD)

    assert (state["status"], state["out_dir"]) == ("complete", None)
    assert files_under(tmp_path) == files_under(notes)


def test_ten_runs_at_once_keep_their_own_sources(named_model, model, tmp_path, notes):
    text = (notes / "02-the-tidal-force.md").read_text("utf-8")
    for number in range(10):
        (tmp_path / f"{number}.md").write_text(text, "utf-8")
    outline = [{"title": "The tidal force"}]
    requests = [{"sources": [tmp_path / f"{n}.md"], "outline": outline, **SMALL["research"]} for n in range(10)]

    states = asyncio.run(research_graph(named_model).abatch(requests))

    assert [{c["source"] for c in state["report"]["citations"]} for state in states] == [{f"{n}.md"} for n in range(10)]


MANY_LOOPS = """
import asyncio, gc, sys
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from tutorgraph import research_graph

model = "scripted"
if sys.argv[3] == "ChatOpenAI":
    from langchain_openai import ChatOpenAI
    model = ChatOpenAI(model=model, base_url=sys.argv[4], api_key="none", max_retries=0)
graph = research_graph(model, InMemorySaver())
for number in range(3):
    config = {"configurable": {"thread_id": number}}
    state = asyncio.run(graph.ainvoke({"sources": [sys.argv[1]], "question": sys.argv[2], "depth": "quick"}, config))
    state = asyncio.run(graph.ainvoke(Command(resume="accept"), config))
    assert state["status"] == "complete", state
gc.collect()
print(sum(isinstance(kept, asyncio.AbstractEventLoop) for kept in gc.get_objects()))
"""


@pytest.mark.parametrize("kind", ["named", "ChatOpenAI"])
def test_many_event_loops_leave_no_warning_and_are_not_kept(kind, named_model, model, notes):
    strict = ["-W", "error"] if kind == "named" else []  # the host's client is the host's to close
    command = [sys.executable, *strict, "-c", MANY_LOOPS, notes / "02-the-tidal-force.md", QUESTION, kind, model.url]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=CHECKOUT, timeout=200)

    assert (done.returncode, done.stderr) == (0, "")
    assert int(done.stdout) <= 2
    assert len(model.asked("decompose")) == 3 and len(model.calls) % 3 == 0


def test_a_connection_that_the_host_left_on_a_closed_loop_does_not_end_the_run(host_model, model, notes):
    def stale(*_):
        raise RuntimeError("Event loop is closed")

    model.script("decompose", stale, times=1)
    state = research_graph(host_model).invoke({"sources": [notes], "yes": True, **SMALL["research"]})

    assert state["status"] == "complete" and model.asked("decompose")


def test_importing_has_no_side_effects(tmp_path):
    code = (
        "import sys, threading, tutorgraph; assert 'langgraph' not in sys.modules; "
        "from tutorgraph import *; as_tools(); assert threading.active_count() == 1"
    )
    environment = os.environ | {"TUTORGRAPH_HOME": str(tmp_path / "home")}
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment)

    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (0, "", "", [])
