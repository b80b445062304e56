"""DuckDuckGo's HTML page, through the client and the page layout that ddgs keeps up to date.

DDGS().text() and LangChain's wrapper around it report throttling as "no results", so the status is read here.
"""

from urllib.parse import parse_qs, urlsplit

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
    # The engine's own results have their addresses decoded, which breaks any that holds an escaped character.
    hits = []
    for item in engine.extract_tree(f"<html>{reply.text}</html>").xpath(engine.items_xpath):
        found = {part: "".join(item.xpath(path)) for part, path in engine.elements_xpath.items()}
        url = found["href"]
        if "//duckduckgo.com/l/" in url:
            url = parse_qs(urlsplit(url).query)["uddg"][0]
        if url and "//duckduckgo.com/y.js" not in url:  # an advertisement
            hits.append(WebHit(url=url, title=found["title"], summary=found["body"]))
    if not hits and "no-results" not in reply.text:
        raise ValueError("neither results nor the notice that there are none")
    return hits[:count]
