"""From Python and chat, a key, an option, a book, a file and paid work are kept or refused, and never dropped."""

import asyncio
import base64
from typing import TypedDict

import pytest
from langchain_core.documents import Document
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from tests.hosting.small import ACCEPT, QUESTION, SPINE, THREAD
from tests.hosting.test_embedding import Shelf, host
from tutorgraph import InputError, as_tools, book_graph, research_graph
from tutorgraph.runtime.chat import paths_named_in
from tutorgraph.runtime.environment import Environment

FORCE = "02-the-tidal-force.md"
TWO = {"title": "Tides", "chapters": [{"title": "The tidal force"}, {"title": "Spring tides"}]}


@pytest.fixture
def graph(notes):
    return book_graph(checkpointer=InMemorySaver(), root=notes.parent)


def test_a_misspelt_key_is_refused(graph, notes, tmp_path):
    request = {"sources": [notes], "yes": True, "out": "book"}
    with pytest.raises(InputError, match=r"'excludes'.*'exclude'"):
        graph.invoke(request | {"excludes": [FORCE]}, THREAD)
    with pytest.raises(InputError, match=r"'max_token'.*'max_tokens'"):
        asyncio.run(graph.ainvoke(request, THREAD, context={"max_token": 5}))
    with pytest.raises(InputError, match="'budget'"):
        as_tools(context={"budget": 5})
    with pytest.raises(ValueError, match="excludes"):
        graph.invoke({"change": {"action": "update", "excludes": [FORCE]}}, THREAD)
    assert not (tmp_path / "book").exists()


def test_a_thread_keeps_its_options_and_its_book(graph, notes):
    options = {"exclude": [FORCE], "max_tokens": 9000, "depth": "brief"}
    first = graph.invoke({"messages": "Make a book from notes/", "spine": SPINE, "out": "book", **options}, THREAD)
    run = graph.get_state(THREAD).values["run"]
    for text in ("thanks", "Thanks for the book, 02.md reads well!", "continue"):
        state = graph.invoke({"messages": text}, THREAD)
        assert state["messages"][-1].text.startswith("Nothing was started")
        assert (state["status"], state["book"]) == ("complete", first["book"])
    with pytest.raises(InputError, match="nots"):
        graph.invoke({"messages": "Make a book from nots/"}, THREAD)

    state = graph.invoke({"messages": "Now make a book for children"}, THREAD)
    assert FORCE not in state["__interrupt__"][0].value["value"]["files"]
    assert graph.get_state(THREAD).values["run"]["max_tokens"] == 9000
    assert graph.invoke({"messages": "thanks"}, THREAD)["__interrupt__"][0].id == state["__interrupt__"][0].id

    state = graph.invoke({"messages": "cancel"}, THREAD)
    assert (state["status"], state["book"], state["out_dir"]) == ("complete", first["book"], first["out_dir"])
    assert graph.get_state(THREAD).values["run"] == run


def test_a_new_book_on_a_thread_can_be_undone(graph, notes):
    first = graph.invoke({"sources": [notes / FORCE], "yes": True, "out": "book"}, THREAD)
    second = graph.invoke({"spine": SPINE}, THREAD)

    assert second["book"] != first["book"] and second["out_dir"] is None and "earlier book" in second["warnings"][0]
    assert graph.invoke({"change": {"action": "restore"}}, THREAD)["book"] == first["book"]


def test_a_later_question_is_researched_but_thanks_is_not(notes):
    graph = research_graph(checkpointer=InMemorySaver())
    graph.invoke({"messages": QUESTION, "sources": [notes / FORCE], "yes": True, "depth": "quick"}, THREAD)
    assert graph.invoke({"messages": "Thank you, that helps my class."}, THREAD)["report"]["question"] == QUESTION
    assert graph.invoke({"messages": "What is the tidal force?"}, THREAD)["report"]["question"].startswith("What is")


def test_a_pause_survives_every_wrong_attempt_to_resume(graph, named_model, model):
    request = {"spine": TWO, "depth": "brief", "model": named_model, "max_tokens": 9000}
    state = graph.invoke(request | {"messages": "Make a book from notes/"}, THREAD)
    paid = len(model.calls)
    attempts = [{"messages": "continue"}, {"messages": "what now?"}, Command(resume=ACCEPT), {"yes": True}, None]
    for attempt in attempts:
        snapshot, (pause,) = graph.get_state(THREAD), state["__interrupt__"]
        assert state["status"] == snapshot.values["status"] == "paused" and len(snapshot.interrupts) == 1
        assert pause.value["cause"] == "budget" and "--" not in pause.value["summary"]
        assert 'Reply "continue"' in state["messages"][-1].text and state["messages"] == snapshot.values["messages"]
        state = graph.invoke(attempt, THREAD)
    for attempt in (request, {"change": {"action": "retry"}}):
        with pytest.raises(InputError, match="paused"):
            graph.invoke(attempt, THREAD)

    state = graph.invoke({"messages": "continue"}, THREAD, context={"max_tokens": 10**7})
    assert (state["status"], state["book"]["title"]) == ("complete", "Tides")
    assert 0 < paid < len(model.calls) and model.repeated_calls == []


def test_a_message_that_does_not_say_to_go_on_spends_nothing(graph, named_model, model, notes):
    model.run_out_of_credit(at="write_section")
    graph.invoke({"sources": [notes], "spine": SPINE, "model": named_model}, THREAD)
    model.top_up()
    paid = len(model.calls)

    assert graph.invoke({"messages": "thanks"}, THREAD, version="v2").value["status"] == "paused"
    assert graph.invoke({"messages": "cancel"}, THREAD)["status"] == "cancelled"
    assert len(model.calls) == paid


def test_a_request_sent_again_at_a_confirmation_is_not_paid_for_twice(graph, named_model, model, notes):
    request = {"sources": [notes], "model": named_model}
    graph.invoke(request, THREAD)
    asked = graph.invoke(request, THREAD)["__interrupt__"][0]
    with pytest.raises(InputError, match="nothing finished"):
        graph.invoke({"change": {"action": "retry"}}, THREAD)

    assert graph.invoke(Command(resume={asked.id: ACCEPT}), THREAD)["__interrupt__"][0].value["kind"] == "spine"
    assert model.repeated_calls == []


def test_a_host_gets_one_pause_and_can_raise_the_limit(named_model, model, notes):
    class State(TypedDict, total=False):
        sources: list[str]
        spine: dict
        depth: str
        max_tokens: int
        status: str
        ticket: int

    app = host(book_graph(named_model), InMemorySaver(), State)
    request = {"sources": [str(notes)], "spine": TWO, "depth": "brief", "max_tokens": 9000, "ticket": 1}
    (pause,) = app.invoke(request, THREAD)["__interrupt__"]

    assert "Command(update=" in pause.value["summary"]
    assert app.invoke(Command(update={"max_tokens": 10**7}), THREAD)["status"] == "complete"
    assert model.repeated_calls == []


@pytest.mark.parametrize("shape", ["standard", "openai", "chat page"])
def test_an_attached_file_is_read(graph, notes, shape):
    data = base64.b64encode((notes / FORCE).read_bytes()).decode()
    block = {
        "standard": {"base64": data, "mime_type": "text/markdown", "extras": {"filename": "force.md"}},
        "openai": {"file": {"filename": "../force.md", "file_data": f"data:text/markdown;base64,{data}"}},
        "chat page": {"data": data, "mimeType": "text/markdown", "metadata": {"filename": "force.md"}},
    }[shape]
    content = [{"type": "text", "text": "Make a book"}, {"type": "file", **block}]
    state = graph.invoke({"messages": [{"role": "user", "content": content}], "yes": True}, THREAD)

    assert {citation["source"] for citation in state["book"]["citations"]} == {"force.md"}


def test_a_missing_path_or_an_unreadable_attachment_is_an_error(graph, named_model, model):
    unread = [{"role": "user", "content": [{"type": "file", "file_id": "f1"}]}]
    for messages in ("A book from lectures/week1", "A book on paper.pdf", 'A book from "my notes/"', unread):
        with pytest.raises(InputError):
            graph.invoke({"messages": messages, "model": named_model}, THREAD)
    assert model.calls == []


def test_words_with_a_slash_or_a_dot_are_not_paths(tmp_path):
    text = "A book on TCP/IP and/or Node.js, e.g. in km/h, using I/O from scratch"
    assert paths_named_in(text, Environment(root=tmp_path)) == ([], text)


def test_a_retrievers_usual_metadata_reaches_the_citations(notes):
    parts = [part for part in (notes / FORCE).read_text("utf-8").split("\n\n") if len(part) > 200 and "\n|" not in part]
    stated = [
        {"url": "https://example.org/force", "title": "The force", "author": "Ada Byron", "page": "3"},
        {"file_name": "moon.pdf", "page_number": 7},
        {"file_path": "/srv/private/sun.pdf", "page": "12"},
    ]
    shelf = Shelf(documents=[Document(part, metadata=metadata) for part, metadata in zip(parts, stated, strict=False)])
    book = book_graph(retrievers=[shelf]).invoke({"about": "The tidal force", "yes": True})["book"]

    places = {(citation["source"], citation["page"]) for citation in book["citations"]}
    assert places == {("https://example.org/force", 3), ("moon.pdf", 7), ("sun.pdf", 12)}
    assert ("The force", ["Ada Byron"]) in [(source["title"], source["authors"]) for source in book["sources"]]
