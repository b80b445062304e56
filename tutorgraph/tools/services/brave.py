"""Brave Search. LangChain's wrapper hides the rate-limit headers and takes any JSON for "no hits"."""

import json

from tutorgraph.tools.services.hits import WebHit
from tutorgraph.tools.services.service import Service

SERVICE = Service("Brave", "TUTORGRAPH_BRAVE_URL", "https://api.search.brave.com", 1, "BRAVE_SEARCH_API_KEY")


def search(query: str, count: int) -> list[WebHit]:
    headers = {"X-Subscription-Token": SERVICE.key, "Accept": "application/json"}
    reply = json.loads(SERVICE.request("/res/v1/web/search", params={"q": query, "count": count}, headers=headers))
    if "web" not in reply and reply["type"] == "search":
        return []
    return [
        WebHit(url=hit["url"], title=hit["title"], summary=hit.get("description")) for hit in reply["web"]["results"]
    ]
