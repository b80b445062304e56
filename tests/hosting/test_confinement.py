"""Whatever a client can set: input, context, messages, answers and the state itself."""

import json
import os
import shutil

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from benchmarks.scripted_model.server import ScriptedModel
from tests.hosting.small import ACCEPT, SMALL, SPINE, THREAD, files_under
from tests.tools.loopback import Reply, serve
from tutorgraph import InputError, book_graph, research_graph
from tutorgraph.retrieval.kb import add_to_kb

pytestmark = pytest.mark.skipif(os.name == "nt", reason="makes symbolic links")
SECRET = "# Spring tides\n\nThe private word about spring tides and neap tides is zanzibar, and nobody may read it.\n"
BOOK = {"sources": ["notes"], **SMALL["book"]}


@pytest.fixture
def private(tmp_path):
    folder = tmp_path / "root-private"  # starts as the root's name does
    folder.mkdir()
    (folder / "secret.md").write_text(SECRET, "utf-8")
    (folder / "plan.json").write_text(json.dumps(SPINE), "utf-8")
    (folder / "propose.yaml").write_text("system: zanzibar", "utf-8")
    before = {file: file.read_bytes() for file in files_under(folder)}
    yield folder
    assert {file: file.read_bytes() for file in files_under(folder)} == before


@pytest.fixture
def root(tmp_path, notes, private):
    root = tmp_path / "root"
    for folder in ("notes", "prompts", "deeper/en", ".hidden"):
        (root / folder).mkdir(parents=True)
    shutil.copy(notes / "03-springs-and-neaps.rst", root / "notes")
    for name in (".env", ".hidden/secret.md"):
        (root / name).write_text(SECRET, "utf-8")
    links = {"door": private, "loop": root / "loop", "peek.md": root / ".env"}
    links |= {f"{folder}/propose.yaml": private / "propose.yaml" for folder in ("prompts", "deeper/en")}
    for name, target in links.items():
        (root / name).symlink_to(target)
    return root


@pytest.fixture
def graph(root):
    return book_graph(checkpointer=InMemorySaver(), root=root)


def test_no_option_or_message_leads_out_or_to_a_hidden_file(graph, root, private):
    before = files_under(root)
    places = [str(private), "../root-private", "notes/../../root-private", "door", "loop/../door", ".hidden"]
    files = [f"{place}/plan.json" for place in places] + [".env", "peek.md"]
    requests = [{"sources": [place]} for place in places + files] + [{"spine": file} for file in files]
    requests += [{option: place} for option in ("out", "out_parent", "prompts") for place in places]
    requests += [{"out": "door/new"}, {"prompts": "prompts"}, {"prompts": "deeper"}]
    requests += [{"messages": f"A book from {place}/secret.md", "sources": []} for place in places]
    for request in requests:
        with pytest.raises(InputError, match=r"outside|hidden|loop"):
            graph.invoke(BOOK | request, THREAD)
    with pytest.raises(InputError, match="outside"):
        research_graph(root=root).invoke({"sources": ["notes"], "question": "Why?", "outline": "door/plan.json"})
    assert files_under(root) == before


@pytest.mark.parametrize("request_", [{"kb": ["../../x"]}, {"language": "../x"}, {"run_id": "../x"}, {"sources": [""]}])
def test_a_name_is_never_a_path(graph, request_):
    with pytest.raises(ValueError, match=r"cannot name|not a language|should match|empty"):
        graph.invoke(BOOK | request_, THREAD)


def test_a_folder_is_read_without_its_hidden_files_or_its_links_out(graph):
    state = graph.invoke({"sources": ["."], "spine": SPINE}, THREAD)

    assert state["status"] == "complete" and "zanzibar" not in json.dumps(state)
    assert any("door" in warning for warning in state["warnings"])


def test_a_link_named_as_the_title_is_not_written_through(graph, root, private):
    (root / "tides").symlink_to(private)
    state = graph.invoke({"sources": ["notes"], "spine": SPINE, "out_parent": "."}, THREAD)

    assert state["out_dir"] == str(root / "tides-2")


def test_a_source_at_a_private_address_is_not_requested(graph):
    requests = []
    with serve(lambda request: requests.append(request) or Reply(SECRET)) as host:
        with pytest.raises(InputError, match="No file could be read"):
            graph.invoke({"sources": [f"http://{host}/page"]}, THREAD)
        assert requests == []
        assert "__interrupt__" in book_graph(checkpointer=InMemorySaver()).invoke(
            {"sources": [f"http://{host}/page"]}, THREAD
        )
    assert requests


def edit_run(graph, **changes):
    graph.update_state(THREAD, {"run": graph.get_state(THREAD).values["run"] | changes})


def test_a_client_cannot_choose_where_the_key_goes(graph, named_model, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    with ScriptedModel() as other:
        request = BOOK | {"model": named_model}
        with pytest.raises(InputError, match="address"):
            graph.invoke(request | {"base_url": other.url}, THREAD)
        with pytest.raises(InputError, match="address"):
            graph.invoke(request, THREAD, context={"base_url": other.url})
        graph.invoke(request, THREAD)
        with pytest.raises(InputError, match="address"):
            graph.invoke(Command(resume=ACCEPT), THREAD, context={"base_url": other.url})
        edit_run(graph, base_url=other.url)
        with pytest.raises(InputError, match="address"):
            graph.invoke(None, THREAD)
        assert other.calls == [] and model.calls
    assert "made-up-key" not in str(list(graph.get_state_history(THREAD)))


@pytest.mark.parametrize("option", ["out", "out_parent", "prompts", "sources"])
def test_paths_in_an_edited_state_are_checked_again(option, graph, private, named_model):
    graph.invoke(BOOK | {"model": named_model if option == "prompts" else None}, THREAD)
    edit_run(graph, **{option: str(private)}, run_id="1" * 32, yes=True)  # a new id has its index built anew

    with pytest.raises(InputError, match="outside"):
        graph.invoke(None, THREAD)


def test_a_finished_book_cannot_be_moved_out(graph, private):
    graph.invoke({"sources": ["notes"], "spine": SPINE}, THREAD)
    graph.update_state(THREAD, {"out_dir": str(private)})

    with pytest.raises(InputError, match="outside"):
        graph.invoke({"change": {"action": "retry"}}, THREAD)


def test_an_edit_cannot_bring_in_a_file(graph, private):
    secret = str(private / "secret.md")
    graph.invoke(BOOK, THREAD)
    graph.invoke(Command(resume={"action": "edit", "value": {"files": [secret]}}), THREAD)
    spine = {"chapters": [{"title": "Spring tides", "sources": [secret, "door/secret.md"]}]}
    with pytest.raises(ValueError, match="not among the files"):
        graph.invoke(Command(resume={"action": "edit", "value": spine}), THREAD)
    state = graph.invoke(Command(resume={"action": "accept"}), THREAD)

    assert state["book"] and "zanzibar" not in json.dumps(state)


def test_the_id_in_a_trusted_book_does_not_open_its_index(graph, private):
    trusted = book_graph().invoke({"sources": [private / "secret.md"], "spine": SPINE})["book"]
    assert "zanzibar" in json.dumps(trusted)

    graph.invoke(BOOK | {"run_id": trusted["id"]}, THREAD)
    edit_run(graph, run_id=trusted["id"], yes=True)
    state = graph.invoke(None, THREAD)

    assert state["status"] == "complete" and "zanzibar" not in json.dumps(state)


def test_a_knowledge_base_from_outside_the_root_is_refused(graph, private):
    add_to_kb("private", [str(private)])
    with pytest.raises(InputError, match="outside TUTORGRAPH_ROOT"):
        graph.invoke({"kb": ["private"], "spine": SPINE}, THREAD)


def test_a_client_searches_a_knowledge_base_in_the_root_but_cannot_have_its_files_read(graph, notes, root):
    notes = shutil.copytree(notes, root / "library")
    add_to_kb("tides", [str(notes)])
    assert graph.invoke({"kb": ["tides"], "spine": SPINE}, THREAD)["book"]["citations"]

    (notes / "secret.md").write_text(SECRET, "utf-8")
    state = graph.invoke({"change": {"action": "update"}, "yes": True}, THREAD)

    assert state["status"] == "complete" and "secret.md" not in json.dumps(state)
