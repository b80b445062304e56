"""One index, open for reading."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tutorgraph.errors import InputError
from tutorgraph.retrieval import bm25
from tutorgraph.retrieval.store import connect, explained, stored_format, stored_passage
from tutorgraph.retrieval.vectors import Matrix, load_vectors
from tutorgraph.state.passages import Passage


class Index:
    def __init__(self, index: Path) -> None:
        missing = InputError(f"There is no index at {index}. If it was a knowledge base, add it again.")
        if not index.exists():
            raise missing
        self.path = index
        with explained(index):
            self.database = connect(index)
            if not stored_format(self.database):
                self.database.close()
                raise missing
        self.version: int | None = None
        self.names: dict[int, str] = {}  # the documents that are not hidden, by number, as the library calls them
        self.listed: set[int] = set()

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        """Holds the index still, and tells whether it has changed since the last time."""
        with explained(self.path):
            self.database.execute("BEGIN")
            try:
                self.database.execute("SELECT 1 FROM settings LIMIT 1").fetchall()
                before, self.version = self.version, self.database.execute("PRAGMA data_version").fetchone()[0]
                yield before != self.version
            finally:
                self.database.rollback()

    def forget(self) -> None:
        self.names, self.listed = {}, set()
        for cached in ("lengths", "vectors"):
            self.__dict__.pop(cached, None)

    @cached_property
    def lengths(self) -> NDArray[np.uint32]:
        """As stored, but 0 for the passages of hidden documents."""
        sizes = bm25.lengths(self.database).copy()
        numbers = {number for (number,) in self.database.execute("SELECT number FROM documents WHERE listed")}
        query = "SELECT row FROM passages WHERE document IN (SELECT value FROM json_each(?))"
        sizes[[row for (row,) in self.database.execute(query, [json.dumps(list(numbers - self.listed))])]] = 0
        return sizes

    @cached_property
    def vectors(self) -> Matrix:
        return load_vectors(self.database, len(self.lengths))

    def headings_before(self, document: int, position: int) -> list[str]:
        query = "SELECT headings FROM passages WHERE document = ? AND position = ?"
        found = self.database.execute(query, [document, position - 1]).fetchone()
        return list(json.loads(found[0])) if found else []

    def select(self, column: str, values: list[int] | list[str]) -> dict[int, Passage]:
        """By row, the passages that have one of these values, in reading order."""
        query = f"SELECT * FROM passages WHERE {column} IN (SELECT value FROM json_each(?))"
        rows = self.database.execute(f"{query} ORDER BY document, position, row", [json.dumps(values)])
        return {
            row: stored_passage(self.names[document], stored)
            for row, document, *stored in rows
            if document in self.names
        }
