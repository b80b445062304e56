"""The web_search tool: ask one search service, then read the top pages."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

from tutorgraph.errors import InputError, ServiceError
from tutorgraph.fetching import Refused
from tutorgraph.sources.reading import read_markdown
from tutorgraph.state.passages import Source
from tutorgraph.tools.downloads import MAX_DOCUMENTS, PageText, best_findings, download, mentions, summary_only
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.services import brave, duckduckgo, searxng, tavily
from tutorgraph.tools.services.hits import WebHit
from tutorgraph.tools.services.service import Service

Search = Callable[[str, int], list[WebHit]]

# The first that is set up is used.
ENGINES: dict[str, tuple[Service, Search]] = {
    "searxng": (searxng.SERVICE, searxng.search),
    "tavily": (tavily.SERVICE, tavily.search),
    "brave": (brave.SERVICE, brave.search),
    "duckduckgo": (duckduckgo.SERVICE, duckduckgo.search),
}
MAX_WORDS, MAX_CHARACTERS = 50, 400  # Brave's and Tavily's limits on a query
MAX_CONTENT = 500_000


def web_search(query: str, *, k: int = 5) -> Findings:
    """The best k passages of the top pages."""
    query = " ".join(query.split()[:MAX_WORDS])[:MAX_CHARACTERS]
    if not query:
        return Findings()
    service, search = chosen_engine()
    found = service.call(partial(search, query, MAX_DOCUMENTS))
    pages: dict[str, WebHit] = {}
    for hit in found:
        if hit.url.startswith(("http://", "https://")):
            pages.setdefault(hit.url.partition("#")[0], hit)
    with ThreadPoolExecutor(MAX_DOCUMENTS) as pool:
        readings = list(pool.map(partial(read_page, query), list(pages)[:MAX_DOCUMENTS], pages.values()))
    findings = best_findings(query, readings, k, [])
    if findings.problems and not findings.passages:
        raise ServiceError(f"No page that {service.name} found could be read: {'; '.join(findings.problems)}")
    return findings


def chosen_engine() -> tuple[Service, Search]:
    name = os.environ.get("TUTORGRAPH_WEB_SEARCH", "").strip().lower()
    if not name:
        name = next((known for known, (service, _) in ENGINES.items() if is_set_up(service)), "duckduckgo")
    if name not in ENGINES:
        raise InputError(f"TUTORGRAPH_WEB_SEARCH is {name!r}; choose from {', '.join(ENGINES)}.")
    service = ENGINES[name][0]
    if name == "searxng" and not find_spec("langchain_community"):
        raise InputError('SearXNG needs its extra: pip install ".[searxng]" in the tutorgraph folder.')
    if service.key_variable and not service.key:
        raise InputError(f"TUTORGRAPH_WEB_SEARCH is {name}, which needs a key: set {service.key_variable}.")
    return ENGINES[name]


def is_set_up(service: Service) -> bool:
    return not service.off and bool(service.key if service.key_variable else service.address)


def read_page(query: str, url: str, hit: WebHit) -> PageText:
    listed = Source(url, hit.title)
    try:
        page = PageText(listed, read_markdown(hit.content[:MAX_CONTENT], url)) if hit.content else download(url)
    except Refused as error:
        return PageText(listed, [], str(error))
    except ServiceError as error:
        return summary_only(listed, hit.summary, f"{error}; only its snippet was read")
    if not mentions(page, query):
        return summary_only(listed, hit.summary)
    return replace(page, source=replace(page.source, title=page.source.title or hit.title))
