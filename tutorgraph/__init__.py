"""Durable LangGraph pipelines: documents to a cited textbook, and a question to a cited report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tutorgraph.checks.support import check_support
    from tutorgraph.errors import InputError
    from tutorgraph.graphs.agent_tools import as_tools
    from tutorgraph.graphs.public import book_graph, research_graph
    from tutorgraph.render.exports.formats import export
    from tutorgraph.retrieval.retriever import open_kb
    from tutorgraph.state.repair import repair_spine

__all__ = [
    "InputError",
    "as_tools",
    "book_graph",
    "check_support",
    "export",
    "open_kb",
    "repair_spine",
    "research_graph",
]

# Imported on first use: LangGraph takes a second to load, and most commands never need it.
_HOMES = {
    "InputError": "errors",
    "as_tools": "graphs.agent_tools",
    "book_graph": "graphs.public",
    "check_support": "checks.support",
    "export": "render.exports.formats",
    "open_kb": "retrieval.retriever",
    "repair_spine": "state.repair",
    "research_graph": "graphs.public",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tutorgraph' has no attribute {name!r}")
    return getattr(import_module(f"tutorgraph.{_HOMES[name]}"), name)
