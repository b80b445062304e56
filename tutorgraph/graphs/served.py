"""The graphs that langgraph.json serves. The server brings its own checkpointer, and its clients are untrusted."""

from difflib import get_close_matches

from langchain_core.runnables import RunnableConfig

from tutorgraph.graphs.public import Compiled, book_graph, research_graph
from tutorgraph.runtime.environment import operator_root
from tutorgraph.state.options import Settings
from tutorgraph.state.record import check_keys

book = book_graph(root=operator_root())
research = research_graph(root=operator_root())


def check_context(config: RunnableConfig) -> None:
    """The server drops unknown keys before a graph sees its context. Here they still lie, among the server's own."""
    known = [*Settings.model_fields]
    near = [key for key in config.get("configurable", {}) if get_close_matches(key, [*known, "exclude"], cutoff=0.75)]
    check_keys(near, known, "The context")


def serve_book(config: RunnableConfig) -> Compiled:
    check_context(config)
    return book


def serve_research(config: RunnableConfig) -> Compiled:
    check_context(config)
    return research
