"""The two graphs, compiled for a program to run or embed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from tutorgraph.graphs.wiring import Wiring
from tutorgraph.nodes.environment import Environment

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

    wiring = Wiring(Environment(model, retrievers, embeddings, None if root is None else Path(root)))
    return build_book(wiring).compile(checkpointer, name="book")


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

    wiring = Wiring(Environment(model, retrievers, embeddings, None if root is None else Path(root)))
    return build_research(wiring).compile(checkpointer, name="research")
