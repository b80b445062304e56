"""Several indexes as one."""

import json
import logging
import re
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from tutorgraph.errors import ServiceError
from tutorgraph.retrieval import bm25
from tutorgraph.retrieval.index import Index
from tutorgraph.retrieval.store import add_passages, storable, writing
from tutorgraph.retrieval.vectors import (
    LONGEST_INPUT,
    Embedder,
    embedder_for,
    fused,
    identity,
    unit_vectors,
    update_vectors,
)
from tutorgraph.sources.names import is_readme, reading_order
from tutorgraph.sources.records import source_from
from tutorgraph.sources.selection import matches_name
from tutorgraph.state.passages import Passage, Source

EXERCISE_WEIGHT = 0.3  # a question repeats a query's words, but is no evidence
MOST_HEADINGS = 60
OUTAGE_SECONDS = 60  # how long a failed embeddings service is left alone
EMPHASIS = re.compile(r"(?<!\\)(\*{1,3})([^*\s][^*\n]*)\1")
Hit = tuple[Passage, float]


class Library:
    def __init__(
        self,
        indexes: Sequence[Path],
        *,
        exclude: Sequence[str] = (),
        struck: Collection[str] = (),
        embeddings: Embedder | None = None,
    ) -> None:
        self.struck = struck
        self.indexes, self.exclude, self.embeddings = list(dict.fromkeys(indexes)), exclude, embeddings
        self.lock = threading.RLock()
        self.opened_indexes: list[Index] = []
        self.catalogue: dict[str, tuple[Index, int, Source]] = {}
        self.embedded: dict[tuple[str, str], list[float]] = {}
        self.outage_ends = 0.0

    @contextmanager
    def opened(self) -> Iterator[list[Index]]:
        with self.lock, ExitStack() as stack:
            self.opened_indexes += map(Index, self.indexes[len(self.opened_indexes) :])
            changed = [stack.enter_context(index.snapshot()) for index in self.opened_indexes]
            if any(changed):
                self.take_stock()
            yield self.opened_indexes

    def take_stock(self) -> None:
        """Names each document. Files come first, so that nothing remembered later can change a file's name."""
        self.catalogue, digests = {}, set()
        query = "SELECT number, name, digest, listed, about FROM documents"
        found = [(index, row) for index in self.opened_indexes for row in index.database.execute(query)]
        for index in self.opened_indexes:
            index.forget()
        for index, (number, name, digest, listed, about) in sorted(found, key=lambda entry: entry[1][2] is None):
            if matches_name(name, self.exclude) or (digest and digest in digests):
                continue
            digests.add(digest)
            while name in self.catalogue and (digest or listed):
                name = f"{index.path.stem if digest else 'retrieved'}/{name}"
            if name in self.struck:
                continue
            self.catalogue.setdefault(name, (index, number, replace(source_from(json.loads(about)), source=name)))
            index.names[number] = name
            if listed:
                index.listed.add(number)

    def sources(self) -> list[Source]:
        with self.opened():
            listed = [source for index, number, source in self.catalogue.values() if number in index.listed]
        return sorted(listed, key=reading_order)

    def describe(self, source: str) -> Source:
        with self.opened():
            return self.catalogue[source][2] if source in self.catalogue else Source(source)

    def passages(self, source: str) -> list[Passage]:
        with self.opened():
            if source not in self.catalogue:
                return []
            index, number, _ = self.catalogue[source]
            return list(index.select("document", [number]).values())

    def excerpt(self, passage: Passage) -> str:
        """The passage as it stands in its file: after the headings that open there, and without marks of emphasis."""
        with self.opened():
            index, number, _ = self.catalogue.get(passage.source, (None, 0, None))
            before = index.headings_before(number, passage.position) if index else []
        opening = [h for n, h in enumerate(passage.headings, 1) if list(passage.headings[:n]) != before[:n]]
        text = passage.text
        if EMPHASIS.search(text):
            from tutorgraph.text.prose import replace_in_prose  # the parser is slow to import, and a search is quick

            text = replace_in_prose(text, EMPHASIS, r"\2")
        return "\n\n".join([*(heading for heading in opening if heading != text), text])

    def outline(self, source: str) -> list[str]:
        """The two outer levels of headings below the title, or one if those are too many."""
        paths = [passage.headings for passage in self.passages(source) if passage.headings and passage.kind == "text"]
        if len({path[0] for path in paths}) == 1 and any(path[1:] for path in paths):
            paths = [path[1:] for path in paths]
        levels = [dict.fromkeys(heading for path in paths for heading in path[:depth]) for depth in (1, 2)]
        return list(levels[1] if len(levels[1]) <= MOST_HEADINGS else levels[0])

    def sizes(self) -> dict[str, dict[str, int]]:
        """By source, the ids of its passages in reading order, with the bytes in each."""
        query = "SELECT id, length(CAST(text AS BLOB)) FROM passages WHERE document = ? ORDER BY position, row"
        names = [source.source for source in self.sources()]
        with self.opened():
            places = {name: self.catalogue[name] for name in names if name in self.catalogue}
            return {name: dict(index.database.execute(query, [number])) for name, (index, number, _) in places.items()}

    def get(self, ids: Iterable[str]) -> dict[str, Passage]:
        asked = list(ids)
        with self.opened() as opened_indexes:
            every = [passage for index in opened_indexes for passage in index.select("id", asked).values()]
        if len({passage.id for passage in every}) < len(every):  # text that stands in two files is the first one's
            every.sort(key=lambda one: (is_readme(one.source), reading_order(self.describe(one.source))))
        found = {passage.id: passage for passage in reversed(every)}
        return {key: found[key] for key in asked if key in found}

    def search(self, query: str, k: int) -> list[Passage]:
        return [passage for passage, _ in self.scored(query, k)]

    def search_each(self, query: str, k: int) -> list[Passage]:
        return [passage for passage, _ in self.scored(query, k, each=True)]

    def scored(self, query: str, k: int, *, each: bool = False, copies: bool = False) -> list[Hit]:
        """Best first. Words that stand in two files are given once, unless `copies` is set."""
        query = storable(query)
        if k < 1 or not query.strip():
            return []
        with self.opened() as opened_indexes:
            embedders = [embedder_for(index.database, self.embeddings) for index in opened_indexes]
        # Outside the lock, since it may wait on a service.
        vectors = [self.embed(embedder, query) if embedder else None for embedder in embedders]
        with self.opened() as opened_indexes:
            scores = bm25.score(query, [(index.database, index.lengths) for index in opened_indexes])
            if any(vectors):
                meaning = np.concatenate(list(map(similarity, opened_indexes, vectors)))
                seams = np.cumsum([len(part) for part in scores])[:-1]
                scores = np.split(fused(query, np.concatenate(scores), meaning), seams)
            hits = [
                hit for index, part in zip(opened_indexes, scores, strict=True) for hit in best(index, part, k, copies)
            ]
        return ranked(hits, copies)[: None if each else k]

    def embed(self, embedder: Embedder, query: str) -> list[float] | None:
        """Indexes that share a model share the query's vector."""
        key = (str(identity(embedder)), query)
        if (vector := self.embedded.get(key)) or time.monotonic() < self.outage_ends:
            return vector
        try:
            vector = list(embedder.embed_query(query[:LONGEST_INPUT]))
        except ServiceError as error:
            self.outage_ends = time.monotonic() + OUTAGE_SECONDS
            logging.getLogger("tutorgraph").warning("%s Searching by words alone.", error)
            return None
        self.embedded = dict([*list(self.embedded.items())[-100:], (key, vector)])
        return vector

    def remember(self, sources: Sequence[Source], passages: Sequence[Passage], *, listed: bool) -> None:
        described = {passage.source: Source(passage.source) for passage in passages} | {s.source: s for s in sources}
        grouped: defaultdict[str, dict[str, Passage]] = defaultdict(dict)
        for passage in passages:
            grouped[passage.source].setdefault(passage.id, passage)
        with writing(self.indexes[0]) as database:
            for name, source in described.items():
                query = "SELECT number FROM documents WHERE digest IS NULL AND name = ? AND listed = ?"
                if not database.execute(query, [storable(name), listed]).fetchone():
                    insert = "INSERT INTO documents (name, listed, about) VALUES (?, ?, ?)"
                    database.execute(insert, [storable(name), listed, json.dumps(asdict(source))])
                (number,) = database.execute(query, [storable(name), listed]).fetchone()
                known = {key for (key,) in database.execute("SELECT id FROM passages WHERE document = ?", [number])}
                add_passages(database, number, [passage for key, passage in grouped[name].items() if key not in known])
            if listed:
                bm25.update_postings(database)
                if embedder := embedder_for(database, self.embeddings):
                    update_vectors(database, embedder)

    def close(self) -> None:
        with self.lock:
            while self.opened_indexes:
                self.opened_indexes.pop().database.close()


def similarity(index: Index, vector: list[float] | None) -> bm25.Scores:
    if not vector or not index.vectors.size:
        return np.full(len(index.lengths), np.nan)
    cosines = index.vectors @ unit_vectors([vector], 1, index.vectors.shape[1])[0]
    return np.where(index.lengths > 0, cosines.astype(np.float64), np.nan)


def best(index: Index, scores: bm25.Scores, k: int, copies: bool) -> list[Hit]:
    rows = np.flatnonzero(scores)
    reach = 2 * k
    while True:
        # Exercises sink and repeated passages merge, so more than k may have to be looked at.
        floor = np.partition(scores[rows], -reach)[-reach] if reach < len(rows) else 0
        top = rows[scores[rows] >= floor]
        found = index.select("row", top[np.argsort(-scores[top], kind="stable")][:reach].tolist())
        weighed = [(p, scores[row] * (EXERCISE_WEIGHT if p.kind == "exercise" else 1)) for row, p in found.items()]
        hits = ranked(weighed, copies)[:k]
        if not floor or (len(hits) == k and hits[-1][1] >= floor):
            return hits
        reach *= 4


def ranked(hits: list[Hit], copies: bool) -> list[Hit]:
    distinct: dict[tuple[str, str], Hit] = {}
    for passage, score in sorted(hits, key=lambda hit: (-hit[1], hit[0].source, hit[0].position)):
        distinct.setdefault((passage.id, passage.source if copies else ""), (passage, float(score)))
    return list(distinct.values())
