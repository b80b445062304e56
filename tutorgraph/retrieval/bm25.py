"""BM25, the one scorer for ranking: over an index, or over passages in memory.

An index holds a list of (row, count) for each term. New passages are appended in batches, and a removed passage just
gets length 0, so a small change costs little. When batches or removed passages have piled up, the lists are rebuilt.
"""

import json
import math
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutorgraph.retrieval.store import put_setting, setting
from tutorgraph.state.passages import Passage
from tutorgraph.text.terms import search_terms

K1, B = 1.2, 0.75
HEADING_WEIGHT = 3  # for the nearest heading; those above it count once
BATCH = 20_000  # passages held in memory at once
SPARE_BATCHES = 30
MAX_QUERY_TERMS = 500
STORED = "<u4"
SEARCHED = "FROM passages JOIN documents ON document = number WHERE listed"
Scores = NDArray[np.float64]


def indexed_terms(headings: Sequence[str], text: str) -> Counter[str]:
    return Counter(search_terms("\n".join([*headings[:-1], *list(headings[-1:]) * HEADING_WEIGHT, text])))


def query_terms(query: str) -> list[tuple[str, int]]:
    return Counter(search_terms(query)).most_common(MAX_QUERY_TERMS)


def term_scores(counts: NDArray[Any], relative_lengths: Scores, holders: int, total: int) -> Scores:
    """Score one term in the passages that hold it, which are `holders` of `total`."""
    rarity = math.log(1 + (total - holders + 0.5) / (holders + 0.5))
    return np.asarray(rarity * counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_lengths)))


def score_passages(queries: Sequence[str], passages: Sequence[Passage]) -> list[list[float]]:
    """For each query, score each passage, with rarity measured among these passages alone."""
    if not queries:
        return []
    wanted = [query_terms(query) for query in queries]
    entries: dict[str, list[tuple[int, int]]] = {term: [] for query in wanted for term, _ in query}
    sizes = np.ones(len(passages))
    for row, passage in enumerate(passages):
        found = indexed_terms(passage.headings, passage.text)
        sizes[row] = max(1, found.total())
        for term in found.keys() & entries.keys():
            entries[term].append((row, found[term]))
    relative = sizes * len(sizes) / max(1, sizes.sum())
    scores = np.zeros((len(queries), len(passages)))
    for query, into in zip(wanted, scores, strict=True):
        for term, repeats in query:
            rows, counts = np.array(entries[term], np.int64).reshape(-1, 2).T
            into[rows] += repeats * term_scores(counts, relative[rows], len(rows), len(passages))
    return [row.tolist() for row in scores]


def rankings(queries: Sequence[str], passages: Sequence[Passage]) -> list[list[Passage]]:
    """For each query, return the passages, best first. Ties keep their order."""
    orders = (np.argsort(np.negative(scores), kind="stable") for scores in score_passages(queries, passages))
    return [[passages[row] for row in order] for order in orders]


def rank(query: str, passages: Sequence[Passage]) -> list[Passage]:
    return rankings([query], passages)[0]


def lengths(database: sqlite3.Connection) -> NDArray[np.uint32]:
    """The number of terms in each row; 0 for one that is gone."""
    return np.frombuffer(setting(database, "lengths", b""), STORED)


def update_postings(database: sqlite3.Connection) -> None:
    live = np.fromiter((row for (row,) in database.execute(f"SELECT row {SEARCHED}")), np.int64)
    known = lengths(database)
    batches, entered = setting(database, "postings", [0, 0])
    sizes = np.zeros(max(len(known), live.max(initial=0) + 1), STORED)
    kept = live[live < len(known)]
    sizes[kept] = known[kept]
    if batches > SPARE_BATCHES + len(live) // BATCH or entered > 2 * len(kept):
        database.execute("DELETE FROM postings")
        batches, entered, sizes[:] = 0, 0, 0
    waiting = np.sort(live[sizes[live] == 0])
    for start in range(0, len(waiting), BATCH):
        entries: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        query = "SELECT row, headings, text FROM passages WHERE row IN (SELECT value FROM json_each(?))"
        for row, headings, text in database.execute(query, [json.dumps(waiting[start : start + BATCH].tolist())]):
            found = indexed_terms(json.loads(headings), text)
            sizes[row] = max(1, found.total())
            for term, count in found.items():
                entries[term].extend((row, count))
        batches += 1
        rows = ((term, batches, np.asarray(entries[term], STORED).tobytes()) for term in sorted(entries))
        database.executemany("INSERT INTO postings VALUES (?, ?, ?)", rows)
    put_setting(database, "lengths", sizes.tobytes())
    put_setting(database, "postings", [batches, entered + len(waiting)])


def score(query: str, indexes: Sequence[tuple[sqlite3.Connection, NDArray[np.uint32]]]) -> list[Scores]:
    """A score for each row of each index, given with its lengths. Statistics are pooled, so that scores compare."""
    scores = [np.zeros(len(sizes)) for _, sizes in indexes]
    total = sum(int(np.count_nonzero(sizes)) for _, sizes in indexes)
    average = sum(int(sizes.sum()) for _, sizes in indexes) / max(1, total)
    for term, repeats in query_terms(query):
        found = [postings(database, term, sizes) for database, sizes in indexes]
        frequency = sum(map(len, found))
        for entries, (_, sizes), into in zip(found, indexes, scores, strict=True):
            rows, counts = entries.T
            if len(rows):
                into[rows] += repeats * term_scores(counts, sizes[rows] / average, frequency, total)
    return scores


def postings(database: sqlite3.Connection, term: str, sizes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    data = b"".join(entries for (entries,) in database.execute("SELECT entries FROM postings WHERE term = ?", [term]))
    entries = np.frombuffer(data, STORED).reshape(-1, 2)
    live: NDArray[np.uint32] = entries[sizes[entries[:, 0]] > 0]
    return live
