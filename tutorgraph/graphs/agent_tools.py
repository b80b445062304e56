"""The two graphs as tools for an agent. An agent's arguments are untrusted, and it has nobody to ask."""

import asyncio
import contextvars
import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import ensure_config, var_child_runnable_config
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_stream_writer
from pydantic import BaseModel, ConfigDict, Field, create_model

from tutorgraph.errors import InputError, RunFailed, ServiceError
from tutorgraph.graphs.public import Compiled, book_graph, research_graph
from tutorgraph.nodes.writing import as_message
from tutorgraph.render.notices import shortcomings
from tutorgraph.runtime.environment import operator_root
from tutorgraph.runtime.wiring import wait_for
from tutorgraph.state.document import load_document
from tutorgraph.state.options import BookOptions, Options, ResearchOptions, Settings
from tutorgraph.state.record import Json, explain, parse

MOST_UNFINISHED = 20  # runs that each tool keeps in memory, to go on with
MOST_WARNINGS = 20
BOOK = (
    "Compile documents into a cited textbook with quizzes, and write it to a folder. "
    "Returns JSON: the status, the table of contents, the folder and any gaps."
)
RESEARCH = (
    "Research a question in documents, or on the web and in papers. "
    "Returns JSON: the status, a cited report in Markdown and any gaps."
)
SOURCES = "Files or folders to read, relative to the working folder, or public URLs."
PAUSED = "Tell the user why it stopped. Once that is mended, call again with the same arguments: finished work is kept."
PARTIAL = "Tell the user of the gaps. Calling again with the same arguments retries only those."


def as_tools(
    model: str | BaseChatModel | None = None,
    *,
    retrievers: Sequence[BaseRetriever] = (),
    embeddings: Embeddings | None = None,
    root: str | Path | None = None,
    context: Mapping[str, Any] | None = None,
) -> list[BaseTool]:
    """`make_book` and `research`, confined to `root` (TUTORGRAPH_ROOT). `context` sets limits such as max_cost."""
    settings = parse(Settings, context or {}, "The context").dump() | {"yes": True}
    book, research = (
        make(model, InMemorySaver(), retrievers=retrievers, embeddings=embeddings, root=root or operator_root())
        for make in (book_graph, research_graph)
    )
    book_arguments = arguments(
        BookOptions,
        ["about", "chapters", "depth"],
        out=(str | None, Field(None, description="A new folder for the book. Default: one named after its title.")),
    )
    research_arguments = arguments(
        ResearchOptions,
        ["mode", "depth", "tools"],
        question=(str, Field(description="What to find out.")),
        out=(str | None, Field(None, description="A new folder to save the report in. Default: it is not saved.")),
    )
    return [
        tool("make_book", BOOK, book_arguments, Runs(book, settings, {"out_parent": "."})),
        tool("research", RESEARCH, research_arguments, Runs(research, settings, {})),
    ]


def arguments(options: type[Options], names: Sequence[str], **own: Any) -> type[BaseModel]:
    taken = {name: options.model_fields[name] for name in (*names, "kb", "language")}
    fields = {"sources": (list[str], Field([], description=SOURCES)), **own}
    fields |= {name: (field.annotation, field) for name, field in taken.items()}
    return create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields)


def tool(name: str, description: str, shape: type[BaseModel], runs: "Runs") -> BaseTool:
    return StructuredTool(
        name=name,
        description=description,
        args_schema=shape,
        func=lambda **given: wait_for(runs.call(**given)),
        coroutine=runs.call,
        handle_tool_error=True,
        handle_validation_error=lambda error: as_text({"status": "refused", "error": explain(error)}),
    )


class Runs:
    """Calls of one graph. A run that paused or has gaps is kept, so that the same call goes on with it."""

    def __init__(self, graph: Compiled, settings: Json, defaults: Json) -> None:
        self.graph, self.settings, self.defaults = graph, settings, defaults
        self.unfinished: dict[str, tuple[str, Json | None]] = {}  # by arguments: the thread, and its next input

    async def call(self, **given: Any) -> str:
        key = json.dumps(given, sort_keys=True)
        thread, request = self.unfinished.pop(key, (uuid.uuid4().hex, self.defaults | given))
        result: Json = {"status": "failed"}
        try:
            result = await asyncio.create_task(self.run(thread, request, host_writer()))
        except InputError as error:
            result = {"status": "refused", "error": str(error)}
        except (RunFailed, ServiceError, OSError) as error:
            result = {"status": "paused", "error": str(error), "next": PAUSED}  # a full disk, say: it can go on
        finally:
            self.put_away(key, thread, result["status"])
        if result["status"] not in ("complete", "partial"):
            raise ToolException(as_text(result))
        return as_text(result)

    async def run(self, thread: str, request: Json | None, write: Callable[[Any], None]) -> Json:
        config: RunnableConfig = {"configurable": {"thread_id": thread}, "callbacks": ensure_config().get("callbacks")}
        var_child_runnable_config.set(None)  # as the agent's subgraph, a pause would interrupt the agent, not tell it
        async for _, event in self.graph.astream(
            request, config, context=self.settings, stream_mode="custom", subgraphs=True, durability="exit"
        ):
            write(event)
        state = await self.graph.aget_state(config)
        return await asyncio.to_thread(outcome, state.values, [pause.value["reason"] for pause in state.interrupts])

    def put_away(self, key: str, thread: str, status: str) -> None:
        saver = self.graph.checkpointer
        assert isinstance(saver, InMemorySaver)
        if status in ("paused", "partial") and key not in self.unfinished:
            self.unfinished[key] = thread, None if status == "paused" else {"change": {"action": "retry"}}
        else:
            saver.delete_thread(thread)
        if len(self.unfinished) > MOST_UNFINISHED:
            saver.delete_thread(self.unfinished.pop(next(iter(self.unfinished)))[0])


def host_writer() -> Callable[[Any], None]:
    """Sends an event on the stream of the agent that made this call, if there is one."""
    try:
        write, context = get_stream_writer(), contextvars.copy_context()
    except (RuntimeError, KeyError):
        return lambda _: None
    return lambda event: context.run(write, event)


def outcome(state: Json, pauses: list[str]) -> Json:
    warnings = state["warnings"][:MOST_WARNINGS]
    if more := len(state["warnings"]) - len(warnings):
        warnings.append(f"And {more} more.")
    result = {"status": state["status"], "error": state["error"], "out_dir": state["out_dir"], "warnings": warnings}
    if pauses:
        return result | {"status": "paused", "error": " ".join(dict.fromkeys(pauses)), "next": PAUSED}
    if state["status"] == "failed":
        return result
    document = load_document(state.get("book") or state["report"])
    result |= {"gaps": shortcomings(document), "next": PARTIAL if state["status"] == "partial" else None}
    return result | {"text": as_message(document, state["out_dir"])}


def as_text(result: Json) -> str:
    return json.dumps({key: value for key, value in result.items() if value}, ensure_ascii=False)
