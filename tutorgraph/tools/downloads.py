"""From hits to evidence: read each document, and choose the passages that answer the query."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from tutorgraph.errors import ServiceError
from tutorgraph.fetching import fetch
from tutorgraph.retrieval.bm25 import score_passages
from tutorgraph.sources.reading import Unreadable, read_bytes, read_markdown
from tutorgraph.state.passages import Passage, Source
from tutorgraph.text.terms import terms
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.robots import Robots

MAX_DOCUMENTS = 5
MAX_BYTES = 25_000_000
SECONDS = 20.0
FRESH_SECONDS = 600
DISCOUNT = 0.6  # for a mere summary, and for each further passage of one document, so that several are heard
WEAKEST = 0.25  # of the best score; below it, a passage shares only a common word with the query


@dataclass(frozen=True)
class PageText:
    source: Source
    passages: list[Passage]
    problem: str = ""


def download(url: str, *, only: str | None = None) -> PageText:
    """Raises ServiceError if the document cannot be had, or has not the suffix `only`."""
    return recent_download(url, only, int(time.monotonic() // FRESH_SECONDS))


@lru_cache(maxsize=1)
def recent_robots(period: int) -> Robots:
    return Robots()


@lru_cache(maxsize=32)  # the topics of one report keep finding the same documents
def recent_download(url: str, only: str | None, period: int) -> PageText:
    page = fetch(url, max_bytes=MAX_BYTES, timeout=SECONDS, check=recent_robots(period).check)
    suffix = ".pdf" if page.data.startswith(b"%PDF-") else page.suffix or ".html"
    if only not in (None, suffix):
        raise ServiceError(f"{url} is not a {only} file")
    try:
        return PageText(*read_bytes(page.data, url, suffix))
    except Unreadable as error:
        raise ServiceError(f"{url} could not be read: {error}") from None


def summary_only(source: Source, summary: str, problem: str = "") -> PageText:
    passages = [replace(passage, kind="abstract") for passage in read_markdown(summary, source.source)]
    return PageText(source, passages, problem)


def best_findings(query: str, readings: list[PageText], k: int, problems: list[str]) -> Findings:
    """`readings` are in the service's order, which breaks ties."""
    distinct: dict[str, Passage] = {}
    for reading in readings:
        for passage in reading.passages:
            if passage.kind != "exercise":
                distinct.setdefault(passage.id, passage)
    (scores,) = score_passages([query], list(distinct.values()))
    floor = WEAKEST * max(scores, default=0)
    seen: Counter[str] = Counter()
    ranked = []
    for score, passage in sorted(zip(scores, distinct.values(), strict=True), key=lambda pair: -pair[0]):
        # The service matched a summary, perhaps in another language, so that needs no word in common.
        summary = passage.kind == "abstract"
        if summary or score > floor:
            ranked.append((score * DISCOUNT ** (seen[passage.source] + summary), passage))
            seen[passage.source] += 1
    chosen = [passage for _, passage in sorted(ranked, key=lambda pair: -pair[0])[:k]]
    sources = {reading.source.source: reading.source for reading in readings}
    used = [sources[name] for name in dict.fromkeys(passage.source for passage in chosen)]
    return Findings(chosen, used, problems + [reading.problem for reading in readings if reading.problem])


def mentions(reading: PageText, query: str) -> bool:
    """A consent wall, a login page or an empty shell has none of the query's words."""
    wanted = set(terms(query))
    return any(wanted.intersection(terms(passage.text)) for passage in reading.passages)
