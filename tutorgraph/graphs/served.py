"""The graphs that langgraph.json serves. The server brings its own checkpointer, and its clients are untrusted."""

from tutorgraph.graphs.public import book_graph, research_graph
from tutorgraph.runtime.environment import operator_root

book = book_graph(root=operator_root())
research = research_graph(root=operator_root())
