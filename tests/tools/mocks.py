"""Every outside service, and the pages and PDFs that they point to, on one loopback server.

The `services` fixture sets only environment variables, so it also reaches a command run as a subprocess.
Any query finds made-up pages and papers that use its words.
"""

import re
from collections import defaultdict
from html import escape
from urllib.parse import quote, unquote
from zlib import crc32

import pytest

from tests.tools.loopback import Reply, serve
from tests.tools.made_up import ANGLES, findings, paper_pdf, web_page

PATHS = {
    "duckduckgo": "/html/",
    "searxng": "/search",
    "brave": "/res/v1/web/search",
    "tavily": "/search",
    "arxiv": "/api/query",
    "openalex": "/works",
    "semantic_scholar": "/graph/v1/paper/search",
}
KEYS = {
    "brave": "BRAVE_SEARCH_API_KEY",
    "tavily": "TAVILY_API_KEY",
    "openalex": "OPENALEX_API_KEY",
    "semantic_scholar": "SEMANTIC_SCHOLAR_API_KEY",
}


def turn_services_off(monkeypatch):
    for name in PATHS:
        monkeypatch.setenv(f"TUTORGRAPH_{name.upper()}_URL", "off")
    for variable in KEYS.values():
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def services(isolated_home, monkeypatch):
    """DuckDuckGo, arXiv and OpenAlex, as on a fresh install; `use` sets up the others."""
    from tutorgraph.tools.downloads import recent_download, recent_robots

    recent_robots.cache_clear()
    recent_download.cache_clear()
    mock = Services(monkeypatch)
    with serve(mock.answer) as host:
        mock.url = f"http://{host}"
        turn_services_off(monkeypatch)
        for name in PATHS.keys() - {"searxng"}:
            monkeypatch.setenv(f"TUTORGRAPH_{name.upper()}_URL", f"{mock.url}/{name}")
        monkeypatch.setenv("TUTORGRAPH_PRIVATE_HOSTS", host)
        monkeypatch.setenv("TUTORGRAPH_SEARCH_PACE", "0")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.delenv("DDGS_PROXY", raising=False)
        yield mock


class Services:
    def __init__(self, monkeypatch):
        self.monkeypatch = monkeypatch
        self.url = ""
        self.empty = False  # every search finds nothing
        self.links = None  # addresses for web searches to give, in place of the made-up pages
        self.papers = {}  # service -> records (see `paper`) to give, in place of the made-up ones
        self.retracted = set()  # DOIs
        self.requests = []
        self.planned = defaultdict(list)

    def use(self, name):
        self.monkeypatch.setenv(f"TUTORGRAPH_{name.upper()}_URL", f"{self.url}/{name}")
        if name in KEYS:
            self.monkeypatch.setenv(KEYS[name], f"secret-{name}")

    def fail(self, name, status, body="", headers=None, times=10_000):
        """The next replies of a service, or of "pages" or "pdfs"."""
        self.planned[name] += [Reply(body, status, headers or {})] * times

    def recover(self):
        self.planned.clear()

    @property
    def searches(self):
        return [request for request in self.requests if request.service in PATHS]

    def sent_to(self, name):
        return [request for request in self.requests if request.service == name]

    def answer(self, request):
        self.requests.append(request)
        name = request.service
        if self.planned[name]:
            return self.planned[name].pop(0)
        if name in ("pages", "pdfs"):
            number, topic = unquote(request.path).split("/", 3)[2:]
            return (web_page if name == "pages" else paper_pdf)(topic, int(number))
        if request.path != f"/{name}{PATHS.get(name)}":
            return Reply("Not Found", 404)
        return Reply(getattr(self, name)(request.asked))

    def hits(self, query):
        made_up = [f"{self.url}/pages/{number}/{quote(query, safe='')}" for number in range(5)]
        return [
            (link, f"{angle} of {query}", f"A short note on the {angle.lower()} of {query}.")
            for link, angle in zip([] if self.empty else self.links or made_up, ANGLES, strict=False)
        ]

    def paper(self, topic, number, **changes):
        return {
            "number": number,
            "title": f"{ANGLES[number % 5]} of {topic}",
            "abstract": " ".join(findings(topic, f"abstract {number}", 4)),
            "author": f"Author{number}",
            "year": 2020 + number,
            "doi": f"10.5555/{crc32(topic.encode())}.{number}",
            "pdf": f"{self.url}/pdfs/{number}/{quote(topic, safe='')}" if number % 2 == 0 else None,
        } | changes

    def records(self, name, topic, numbers):
        return [] if self.empty else self.papers.get(name, [self.paper(topic, number) for number in numbers])

    def duckduckgo(self, asked):
        results = "".join(
            f'<div class="result web-result"><div class="links_main links_deep result__body"><h2 class="result__title">'
            f'<a class="result__a" href="{target}">{escape(title)}</a></h2>'
            f'<a class="result__snippet" href="{target}">{escape(snippet)}</a></div></div>'
            for link, title, snippet in self.hits(asked["q"])
            for target in [f"//duckduckgo.com/l/?uddg={quote(link, safe='')}&amp;rut=0"]
        )
        nothing = '<div class="result result--no-result"><span class="no-results">No results.</span></div>'
        return f'<!DOCTYPE html><html><body><div id="links" class="results">{results or nothing}</div></body></html>'

    def searxng(self, asked):
        results = [
            {"url": url, "title": title, "content": text, "engines": ["bing"], "category": "general"}
            for url, title, text in self.hits(asked["q"])
        ]
        return {"query": asked["q"], "results": results, "answers": [], "unresponsive_engines": []}

    def brave(self, asked):
        results = [
            {"url": url, "title": title, "description": f"<strong>{escape(text)}</strong>"}
            for url, title, text in self.hits(asked["q"])
        ]
        return {"type": "search", "query": {"original": asked["q"]}} | (
            {"web": {"results": results}} if results else {}
        )

    def tavily(self, asked):
        query = asked["query"]
        results = [
            {"url": url, "title": title, "content": text, "raw_content": " ".join(findings(query, url, 8))}
            for url, title, text in self.hits(query)
        ]
        return {"query": query, "results": results}

    def arxiv(self, asked):
        topic = " ".join(re.findall(r"all:(\w+)", asked["search_query"]))
        records = self.records("arxiv", topic, (0, 2))
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/{crc32(topic.encode()) % 9000 + 1000}.0000{p['number']}v2</id>"
            f"<published>{p['year']}-01-15T00:00:00Z</published><title>{escape(p['title'])}</title>"
            f"<summary>\n  {escape(p['abstract'])}\n</summary><author><name>{p['author']}</name></author>"
            + (f"<arxiv:doi>{p['doi']}</arxiv:doi>" if p["doi"] else "")
            + (f'<link title="pdf" href="{p["pdf"]}" rel="related" type="application/pdf"/>' if p["pdf"] else "")
            + "</entry>"
            for p in records
        )
        return feed(len(records), entries)

    def openalex(self, asked):
        if "search" in asked:
            records = self.records("openalex", asked["search"], (0, 1, 3))
        else:
            records = [self.paper("a look-up", 1, doi=doi) for doi in asked["filter"].removeprefix("doi:").split("|")]
        results = [
            {
                "id": f"https://openalex.org/W{p['number']}",
                "doi": p["doi"] and f"https://doi.org/{p['doi']}",
                "display_name": p["title"],
                "authorships": [{"author": {"display_name": p["author"]}}],
                "publication_year": p["year"],
                "best_oa_location": p["pdf"] and {"pdf_url": p["pdf"]},
                "is_retracted": p["doi"] in self.retracted,
                "abstract_inverted_index": {w: [i for i, x in enumerate(words) if x == w] for w in words} or None,
            }
            for p in records
            for words in [p["abstract"].split()]
        ]
        return {"meta": {"count": len(results)}, "results": results}

    def semantic_scholar(self, asked):
        data = [
            {
                "paperId": f"{p['number']:040x}",
                "title": p["title"],
                "abstract": p["abstract"] or None,
                "authors": [{"authorId": None, "name": p["author"]}],
                "year": p["year"],
                "externalIds": {"DOI": p["doi"]} if p["doi"] else {},
                "openAccessPdf": {"url": p["pdf"] or "", "status": None},
            }
            for p in self.records("semantic_scholar", asked["query"], (1, 4))
        ]
        return {"total": len(data), "offset": 0} | ({"data": data} if data else {})


def feed(total, entries=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>"
    )
