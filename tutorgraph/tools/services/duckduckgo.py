"""DuckDuckGo's HTML page, through the client and the parser that ddgs keeps up to date.

DDGS().text() and LangChain's wrapper around it report throttling as "no results", so the status is read here.
"""

from tutorgraph.errors import ServiceError
from tutorgraph.tools.services.hits import WebHit
from tutorgraph.tools.services.service import TIMEOUT, Service, TryLater

SERVICE = Service("DuckDuckGo", "TUTORGRAPH_DUCKDUCKGO_URL", "https://html.duckduckgo.com", interval=1.5)


def search(query: str, count: int) -> list[WebHit]:
    from ddgs.engines.duckduckgo import Duckduckgo
    from ddgs.exceptions import DDGSException, TimeoutException

    engine = Duckduckgo(timeout=int(TIMEOUT))
    payload = engine.build_payload(query, region="wt-wt", safesearch="moderate", timelimit=None)
    try:
        reply = engine.http_client.get(f"{SERVICE.address}/html/", params=payload)
    except TimeoutException:
        raise TimeoutError from None
    except DDGSException:
        raise ServiceError("it could not be reached (check your connection)") from None
    if reply.status_code == 202 or 'class="anomaly-modal' in reply.text:
        raise TryLater("it is throttling this address (SearXNG, Brave or Tavily can be set up instead)")
    SERVICE.check_status(reply.status_code, {}, "")
    results = engine.post_extract_results(engine.extract_results(f"<html>{reply.text}</html>"))
    hits = [WebHit(url=found.href, title=found.title, summary=found.body) for found in results if found.href]
    if not hits and "no-results" not in reply.text:
        raise ValueError("neither results nor the notice that there are none")
    return hits[:count]
