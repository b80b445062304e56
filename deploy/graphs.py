"""Aegra loads graphs from a file, not from an installed module."""

from tutorgraph.graphs.served import book, research

__all__ = ["book", "research"]
