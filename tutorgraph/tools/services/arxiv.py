"""arXiv's Atom API."""

import re
from xml.etree import ElementTree

from tutorgraph.errors import ServiceError
from tutorgraph.text.terms import terms
from tutorgraph.tools.services.hits import Paper
from tutorgraph.tools.services.service import Service, TryLater

SERVICE = Service("arXiv", "TUTORGRAPH_ARXIV_URL", "https://export.arxiv.org", interval=3, throttled=(406, 429))
MAX_WORDS = 8
WITHDRAWN = re.compile(r"(?i)^withdrawn\b|\b(?:paper|article|submission|manuscript) (?:has been|is|was) withdrawn")


def search(query: str, count: int, since: int | None) -> list[Paper]:
    words = [word for word in dict.fromkeys(query.lower().split()) if terms(word)][:MAX_WORDS]
    if not words:
        return []
    # Asking for every word finds nothing for a long query, and a second request costs three seconds.
    # So ask for any of them, best first, and keep the papers that have at least half.
    expression = " OR ".join(f"all:{word}" for word in words)
    if since:
        expression = f"({expression}) AND submittedDate:[{since:04}01010000 TO 299912312359]"
    asked = {"search_query": expression, "max_results": 2 * count, "sortBy": "relevance"}
    wanted = set(terms(" ".join(words)))
    papers = read_feed(SERVICE.request("/api/query", params=asked))
    return [paper for paper in papers if 2 * len(wanted & {*terms(f"{paper.title} {paper.summary}")}) >= len(wanted)]


def read_feed(body: bytes) -> list[Paper]:
    if not body.strip():
        raise TryLater("it sent an empty reply")
    feed = ElementTree.fromstring(body)
    papers = [read_entry(entry) for entry in feed.iterfind("{*}entry")]
    if not papers and int(feed.findtext("{*}totalResults", "")):
        raise TryLater("it counted results but sent none")
    return papers


def read_entry(entry: ElementTree.Element) -> Paper:
    address, summary = entry.findtext("{*}id", ""), entry.findtext("{*}summary", "").strip()
    if "/api/errors" in address:
        raise ServiceError(summary[:200])
    number = re.sub(r"v\d+$", "", address.split("/abs/")[1])
    pdf = entry.find("{*}link[@title='pdf']")
    return Paper(
        url=f"https://arxiv.org/abs/{number}",
        title=entry.findtext("{*}title", ""),
        summary=summary,
        authors=[name.text for name in entry.iterfind("{*}author/{*}name") if name.text],
        year=int(entry.findtext("{*}published", "")[:4]),
        doi=entry.findtext("{*}doi") or f"10.48550/arXiv.{number}",
        pdf=None if pdf is None else pdf.get("href"),
        retracted=any(map(WITHDRAWN.search, (summary, entry.findtext("{*}comment", "")))) or None,
    )
