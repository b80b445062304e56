"""BM25 over lists of (row, count) for each term.

New passages are appended in batches, and a removed passage just gets length 0, so a small change costs little. When
batches or removed passages have piled up, the lists are made afresh.
"""

import json
import math
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tutorgraph.retrieval.store import put_setting, setting
from tutorgraph.text.terms import search_terms

K1, B = 1.2, 0.75
HEADING_WEIGHT = 3  # for the nearest heading; those above it count once
BATCH = 20_000  # passages held in memory at once
SPARE_BATCHES = 30
MAX_QUERY_TERMS = 500
STORED = "<u4"
SEARCHED = "FROM passages JOIN documents ON document = number WHERE listed"
Scores = NDArray[np.float64]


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
            above = json.loads(headings)
            found = search_terms("\n".join([*above[:-1], *above[-1:] * HEADING_WEIGHT, text]))
            sizes[row] = max(1, len(found))
            for term, count in Counter(found).items():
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
    for term, repeats in Counter(search_terms(query)).most_common(MAX_QUERY_TERMS):
        found = [postings(database, term, sizes) for database, sizes in indexes]
        frequency = sum(map(len, found))
        weight = repeats * math.log(1 + (total - frequency + 0.5) / (frequency + 0.5))
        for entries, (_, sizes), into in zip(found, indexes, scores, strict=True):
            rows, counts = entries.T
            if len(rows):
                into[rows] += weight * counts * (K1 + 1) / (counts + K1 * (1 - B + B * sizes[rows] / average))
    return scores


def postings(database: sqlite3.Connection, term: str, sizes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    data = b"".join(entries for (entries,) in database.execute("SELECT entries FROM postings WHERE term = ?", [term]))
    entries = np.frombuffer(data, STORED).reshape(-1, 2)
    live: NDArray[np.uint32] = entries[sizes[entries[:, 0]] > 0]
    return live
