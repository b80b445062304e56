import asyncio
import json

import pytest
from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver

from tests.hosting.small import SMALL, THREAD, files_under
from tutorgraph import as_tools

BOOK, RESEARCH = ({"sources": ["notes"], **SMALL[name]} for name in ("book", "research"))


class Caller(FakeMessagesListChatModel):
    def bind_tools(self, tools, **_):
        return self


@pytest.fixture(autouse=True)
def root(notes, monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_ROOT", str(notes.parent))
    return notes.parent


def call(name, arguments):
    return {"type": "tool_call", "id": "1", "name": name, "args": arguments}


def agent(tools, name, arguments):
    create_agent = pytest.importorskip("langchain.agents").create_agent
    replies = [AIMessage("", tool_calls=[call(name, arguments)]), AIMessage("Done.")]
    return create_agent(Caller(responses=replies), tools, checkpointer=InMemorySaver())


def told(tools, name, arguments):
    message = next(tool for tool in tools if tool.name == name).invoke(call(name, arguments))
    return message.status, json.loads(message.text)


def test_the_arguments_are_few_and_described():
    for tool in as_tools():
        arguments = convert_to_openai_tool(tool)["function"]["parameters"]["properties"]
        assert len(arguments) <= 8 and all(argument["description"] for argument in arguments.values())


def test_an_agent_makes_a_book_and_its_stream_shows_progress(root):
    app = agent(as_tools(), "make_book", BOOK)

    events = list(app.stream({"messages": "A book, please."}, THREAD, stream_mode="custom"))

    result = json.loads(app.get_state(THREAD).values["messages"][-2].text)
    assert result["status"] == "complete" and "Source edition" in result["text"]
    assert (root / result["out_dir"] / "index.html").is_file() and (root / result["out_dir"]).parent == root
    assert "chapter_ready" in {event["event"] for event in events}


def test_an_asynchronous_agent_is_told_of_a_pause_and_goes_on_without_paying_twice(named_model, model, root, notes):
    def ask(tools):
        state = asyncio.run(agent(tools, "research", RESEARCH).ainvoke({"messages": "Why?"}, THREAD))
        assert state["messages"][-1].text == "Done."
        return state["messages"][-2].status, json.loads(state["messages"][-2].text)

    tools = as_tools(named_model)
    model.run_out_of_credit(at="write_findings")
    status, result = ask(tools)
    assert (status, result["status"]) == ("error", "paused") and "credit" in result["error"]

    model.top_up()
    status, result = ask(tools)
    assert (status, result["status"]) == ("success", "complete") and "[^1]" in result["text"]
    assert model.repeated_calls == []
    assert files_under(root) == files_under(notes)


def test_gaps_are_named_and_the_same_call_retries_only_those(host_model, model):
    tools = as_tools(host_model)
    model.script("write_quiz", "Not a quiz.")
    _, result = told(tools, "make_book", BOOK)
    assert result["status"] == "partial" and "Quiz" in result["gaps"][0]

    model.scripts.clear()
    model.calls.clear()
    _, again = told(tools, "make_book", BOOK)
    assert (again["status"], again["out_dir"]) == ("complete", result["out_dir"]) and "gaps" not in again
    assert model.asked("write_quiz") and not model.asked("write_section")


def test_a_run_that_could_not_be_saved_goes_on(host_model, model, monkeypatch):
    def full_disk(*_, **__):
        raise OSError("No space left on device")

    tools = as_tools(host_model)
    with monkeypatch.context() as patch:
        patch.setattr("tutorgraph.runtime.publishing.publish", full_disk)
        status, result = told(tools, "research", RESEARCH | {"out": "report"})
    assert (status, result["status"], result["error"]) == ("error", "paused", "No space left on device")

    assert told(tools, "research", RESEARCH | {"out": "report"})[1]["status"] == "complete"
    assert model.repeated_calls == []


def test_the_hosts_limit_holds(named_model, model):
    _, result = told(as_tools(named_model, context={"max_tokens": 10}), "research", RESEARCH)

    assert result["status"] == "paused" and model.calls == []


@pytest.mark.parametrize(
    ("arguments", "outcome", "cause"),
    [
        ({"sources": [".."]}, "refused", "outside"),
        ({"out": "../report"}, "refused", "outside"),
        ({"sources": ["missing"]}, "refused", "does not exist"),
        ({"base_url": "http://127.0.0.1"}, "refused", "base_url"),
        ({"depth": "endless"}, "refused", "quick"),
        ({"question": " "}, "refused", "empty"),
        ({"question": "Zebra xylophones?"}, "failed", "No evidence"),
    ],
)
def test_the_agent_is_told_what_went_wrong(arguments, outcome, cause):
    status, result = told(as_tools(), "research", RESEARCH | arguments)

    assert (status, result["status"]) == ("error", outcome)
    assert cause in result["error"] and "text" not in result
