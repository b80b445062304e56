"""Stored threads hold the names of nodes and keys. LangGraph resumes a thread whose next node is gone as if it had
finished, and pydantic drops a key that it does not know. Names may be added; after a release, list them too."""

from dataclasses import fields
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from tutorgraph import book_graph, research_graph
from tutorgraph.checkpoints.threads import Thread
from tutorgraph.state.document import Book, Report

RELEASED = Path(__file__).with_name("stored_names.txt")


def shapes_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation] if annotation.__module__.startswith("tutorgraph") else []
    return [shape for part in get_args(annotation) for shape in shapes_in(part)]


def keys_of(shape, place):
    for key, field in shape.model_fields.items():
        yield place, field.alias or key
        for inner in shapes_in(field.annotation):
            yield from keys_of(inner, f"{place}.{key}")


def names_of(graph, place):
    yield from keys_of(graph.builder.state_schema, f"keys of {place}")
    for name, node in graph.builder.nodes.items():
        yield f"nodes of {place}", name
        if hasattr(node.runnable, "builder"):
            yield from names_of(node.runnable, f"{place}/{name}")


def present_names():
    yield from names_of(book_graph(), "book")
    yield from names_of(research_graph(), "research")
    yield from keys_of(Book, "keys of book.json")
    yield from keys_of(Report, "keys of report.json")
    yield from (("keys of a listed thread", field.name) for field in fields(Thread))


def test_no_released_node_or_key_is_removed_or_renamed():
    lines = (line.split(": ") for line in RELEASED.read_text("utf-8").splitlines())
    released = {(place, name) for place, names in lines for name in names.split()}
    assert sorted(released - set(present_names())) == []
