"""Semantic Scholar's relevance search. Any field but the id may be missing."""

import json
from typing import Any

from tutorgraph.tools.services.hits import Paper
from tutorgraph.tools.services.service import Service

SERVICE = Service(
    "Semantic Scholar",
    "TUTORGRAPH_SEMANTIC_SCHOLAR_URL",
    "https://api.semanticscholar.org",
    1,
    "SEMANTIC_SCHOLAR_API_KEY",
)
FIELDS = "title,abstract,authors,year,externalIds,openAccessPdf"


def search(query: str, count: int, since: int | None) -> list[Paper]:
    asked = {"query": query, "limit": count, "fields": FIELDS} | ({"year": f"{since}-"} if since else {})
    headers = {"x-api-key": SERVICE.key} if SERVICE.key else {}
    reply = json.loads(SERVICE.request("/graph/v1/paper/search", params=asked, headers=headers))
    return [] if reply.get("total") == 0 else [read_paper(paper) for paper in reply["data"]]


def read_paper(paper: dict[str, Any]) -> Paper:
    return Paper(
        url=f"https://www.semanticscholar.org/paper/{paper['paperId']}",
        title=paper.get("title") or "",
        summary=paper.get("abstract") or "",
        authors=[author["name"] for author in paper.get("authors") or [] if author.get("name")],
        year=paper.get("year"),
        doi=(paper.get("externalIds") or {}).get("DOI"),
        pdf=(paper.get("openAccessPdf") or {}).get("url") or None,
    )
