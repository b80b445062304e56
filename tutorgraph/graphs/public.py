"""The two graphs, compiled for a program to run or embed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever
from langgraph.channels import EphemeralValue
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from tutorgraph.graphs.guarded import guarded
from tutorgraph.runtime.environment import Environment
from tutorgraph.runtime.wiring import Graph, Wiring

Compiled = CompiledStateGraph[Any, Any, Any, Any]


def book_graph(
    model: str | BaseChatModel | None = None,
    checkpointer: Checkpointer = None,
    *,
    retrievers: Sequence[BaseRetriever] = (),
    embeddings: Embeddings | None = None,
    root: str | Path | None = None,
) -> Compiled:
    """Sources in, a textbook out. With `root`, callers are untrusted and may use only that folder."""
    from tutorgraph.graphs.book import build_book

    return guarded(compiled(build_book(wired(model, retrievers, embeddings, root)), checkpointer, "book"))


def research_graph(
    model: str | BaseChatModel | None = None,
    checkpointer: Checkpointer = None,
    *,
    retrievers: Sequence[BaseRetriever] = (),
    embeddings: Embeddings | None = None,
    root: str | Path | None = None,
) -> Compiled:
    """A question in, a cited report out. With `root`, callers are untrusted and may use only that folder."""
    from tutorgraph.graphs.research import build_research

    return guarded(compiled(build_research(wired(model, retrievers, embeddings, root)), checkpointer, "research"))


def wired(
    model: str | BaseChatModel | None,
    retrievers: Sequence[BaseRetriever],
    embeddings: Embeddings | None,
    root: str | Path | None,
) -> Wiring:
    return Wiring(
        Environment(model, retrievers, embeddings, None if root is None else Path(root).expanduser().resolve())
    )


def compiled(graph: Graph, checkpointer: Checkpointer, name: str) -> Compiled:
    # Options last for one step, so that those of a request that was refused do not linger into the next.
    for option in graph.schemas[graph.input_schema].keys() - {"messages"}:
        graph.channels[option] = EphemeralValue(graph.channels[option].ValueType)
    return graph.compile(checkpointer, name=name)
