"""OpenAlex, the one service here that knows of retractions."""

import json
from typing import Any

from tutorgraph.tools.services.hits import Paper
from tutorgraph.tools.services.service import Service

SERVICE = Service("OpenAlex", "TUTORGRAPH_OPENALEX_URL", "https://api.openalex.org", 0.1, "OPENALEX_API_KEY")
FIELDS = "id,doi,display_name,authorships,publication_year,best_oa_location,is_retracted,abstract_inverted_index"


def search(query: str, count: int, since: int | None) -> list[Paper]:
    recent = {"filter": f"from_publication_date:{since:04}-01-01"} if since else {}
    return works(search=query.lower(), per_page=count, **recent)  # AND, OR and NOT in capitals are operators


def look_up(dois: list[str]) -> list[Paper]:
    return works(filter="doi:" + "|".join(dois), per_page=100)


def works(**asked: object) -> list[Paper]:
    # In the address, the key would reach the HTTP client's log.
    headers = {"Authorization": f"Bearer {SERVICE.key}"} if SERVICE.key else {}
    reply = json.loads(SERVICE.request("/works", params={**asked, "select": FIELDS}, headers=headers))
    return [read_work(work) for work in reply["results"]]


def read_work(work: dict[str, Any]) -> Paper:
    places = {place: word for word, where in (work.get("abstract_inverted_index") or {}).items() for place in where}
    names = [(entry.get("author") or {}).get("display_name") for entry in work.get("authorships") or []]
    return Paper(
        url=work.get("doi") or work["id"],
        title=work["display_name"],
        summary=" ".join(places[place] for place in sorted(places)),
        authors=[name for name in names if name],
        year=work.get("publication_year"),
        doi=work.get("doi"),
        pdf=(work.get("best_oa_location") or {}).get("pdf_url"),
        retracted=work.get("is_retracted"),
    )
