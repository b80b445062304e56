"""Tavily, which sends the text of the pages with its results."""

import json

from tutorgraph.tools.services.hits import WebHit
from tutorgraph.tools.services.service import Service

SERVICE = Service("Tavily", "TUTORGRAPH_TAVILY_URL", "https://api.tavily.com", 0.6, "TAVILY_API_KEY")


def search(query: str, count: int) -> list[WebHit]:
    asked = {"query": query, "max_results": count, "include_raw_content": True}
    body = SERVICE.request("/search", method="POST", json=asked, headers={"Authorization": f"Bearer {SERVICE.key}"})
    return [
        WebHit(url=hit["url"], title=hit["title"], summary=hit.get("content"), content=hit.get("raw_content") or "")
        for hit in json.loads(body)["results"]
    ]
