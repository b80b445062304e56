import subprocess
import sys
import threading

import pytest

from tests.tools.loopback import Reply, serve
from tutorgraph.errors import InputError, ServiceError
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.services import service
from tutorgraph.tools.web_search import web_search

NAMES = {"duckduckgo": "DuckDuckGo", "searxng": "SearXNG", "brave": "Brave", "tavily": "Tavily"}
THROTTLED = {
    "duckduckgo": (202, '<div class="anomaly-modal__mask"></div>'),
    "searxng": (429, "Too Many Requests"),
    "brave": (429, {"type": "ErrorResponse", "error": {"code": "RATE_LIMITED", "detail": "Rate limit exceeded"}}),
    "tavily": (429, {"detail": {"error": "Too many requests"}}),
}


@pytest.fixture(params=NAMES)
def engine(request, services):
    services.use(request.param)
    return request.param


def test_the_pages_are_read_and_not_only_their_snippets(services, engine):
    services.links = [f"{services.url}/pages/{number}/tidal%20lag%3F" for number in (0, 1)]
    found = web_search("tidal lag", k=2)

    assert [request.service for request in services.searches] == [engine]
    assert {passage.source for passage in found.passages} == set(services.links)
    assert all(p.kind == "text" and "percent" in p.text and "Subscribe" not in p.text for p in found.passages)
    assert [source.source for source in found.sources] == [passage.source for passage in found.passages]
    assert all(source.title for source in found.sources)
    assert found.problems == []


def test_no_hits_is_not_a_failure(services, engine):
    services.empty = True
    assert web_search("tides") == Findings()


def test_throttling_is_retried_and_then_named(services, engine):
    services.empty = True
    services.fail(engine, *THROTTLED[engine], times=2)
    assert web_search("tides") == Findings()

    services.fail(engine, *THROTTLED[engine])
    with pytest.raises(ServiceError, match=f"{NAMES[engine]} failed: .*try again later"):
        web_search("tides")
    assert len(services.searches) == 6 + (engine == "searxng")  # which is asked again why it found nothing


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (401, {"detail": {"error": "Unauthorized"}}),
        (500, {"error": "search error"}),
        (200, ""),
        (200, "<html>Down for maintenance</html>"),
        (200, {"items": []}),
        (200, []),
        (200, {"results": [{"url": 7, "title": []}], "web": {"results": [None]}}),
    ],
)
def test_a_broken_reply_is_an_error_that_names_the_service(services, engine, status, body):
    services.fail(engine, status, body)
    with pytest.raises(ServiceError, match=f"{NAMES[engine]} failed"):
        web_search("tides")


def test_a_service_that_never_answers_is_given_up_on(services, engine, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(service, "TIMEOUT", 0.1)
    with serve(lambda request: released.wait() and Reply()) as host:
        monkeypatch.setenv(f"TUTORGRAPH_{engine.upper()}_URL", f"http://{host}")
        with pytest.raises(ServiceError, match="took too long"):
            web_search("tides")
        released.set()


def test_searxng_tells_failed_engines_and_disabled_json_from_no_hits(services):
    services.use("searxng")
    services.fail("searxng", 200, {"results": [], "unresponsive_engines": [["bing", "timeout"]]}, times=2)
    services.fail("searxng", 403, "<title>403 Forbidden</title>")
    with pytest.raises(ServiceError, match=r"bing \(timeout\)"):
        web_search("!bing tides")
    with pytest.raises(ServiceError, match=r"search\.formats"):
        web_search("tides")
    assert services.searches[0].asked == {"q": "bing tides", "format": "json", "language": "all"}


def test_langchain_community_is_imported_late_and_warns_of_nothing(services):
    services.use("searxng")
    services.empty = True
    program = "import sys; from tutorgraph.tools.web_search import *; assert 'langchain_community' not in sys.modules; "
    ran = subprocess.run([sys.executable, "-Werror", "-c", program + "web_search('x')"], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")


def test_a_spent_monthly_quota_is_not_asked_again(services):
    services.use("brave")
    services.fail("brave", 429, headers={"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 1419704"})
    for _ in range(2):
        with pytest.raises(ServiceError, match="Brave failed"):
            web_search("tides")
    assert len(services.searches) == 1


@pytest.mark.parametrize(("name", "header"), [("brave", "X-Subscription-Token"), ("tavily", "Authorization")])
def test_the_key_goes_in_a_header_and_never_into_a_message(services, name, header, caplog):
    caplog.set_level("DEBUG")
    services.use(name)
    services.fail(name, 401, {"detail": {"error": f"secret-{name} is not valid"}})
    with pytest.raises(ServiceError, match=r"is not valid.*_API_KEY") as raised:
        web_search("word " * 200)
    assert "secret" not in str(raised.value) + caplog.text
    assert services.searches[0].headers[header].endswith(f"secret-{name}")
    assert ("word " * 50).strip() in services.searches[0].asked.values()


def test_a_page_that_fails_leaves_its_snippet_labelled_as_such(services):
    services.use("brave")
    services.fail("pages", 403, "tides: access denied")
    found = web_search("tides", k=1)
    assert [(p.kind, p.text) for p in found.passages] == [("abstract", "A short note on the origins of tides.")]
    assert "HTTP 403" in found.problems[0]


def test_a_consent_wall_is_not_evidence(services):
    services.links = [f"{services.url}/pages/0/tides"]
    services.fail("pages", 200, "<p>We and our partners store cookies on your device. Accept them all to go on.</p>")
    assert [passage.kind for passage in web_search("tides").passages] == ["abstract"]


def test_a_hit_on_a_private_address_is_neither_read_nor_cited(services):
    reached = []
    with serve(lambda request: reached.append(request) or Reply("tides")) as private:
        services.links = [f"http://{private}/admin", "file:///notes.txt"]
        with pytest.raises(ServiceError, match="private address"):
            web_search("tides")
    assert reached == []


def test_a_chinese_query_finds_its_page_which_is_downloaded_once(services):
    services.links = [f"{services.url}/pages/0/x"]
    services.fail("pages", 200, "<h2>潮汐</h2><p>潮汐是月球和太阳的引力引起的海水周期性涨落现象，每天发生两次。</p>")
    for query in ("潮汐的成因", "月球引力"):
        assert "周期性涨落" in web_search(query).passages[0].text
    assert len(services.sent_to("pages")) == 1


@pytest.mark.parametrize(("name", "remedy"), [("bing", "choose from"), ("brave", "BRAVE_SEARCH_API_KEY")])
def test_a_wrong_setting_says_how_to_mend_it(monkeypatch, name, remedy):
    monkeypatch.setenv("TUTORGRAPH_WEB_SEARCH", name)
    with pytest.raises(InputError, match=remedy):
        web_search("tides")


def test_searxng_without_its_extra_names_the_extra(services, monkeypatch):
    services.use("searxng")
    monkeypatch.setattr("tutorgraph.tools.web_search.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[searxng\]"):
        web_search("tides")


def test_braves_unlimited_month_is_not_taken_for_a_spent_one(services):
    services.use("brave")
    limits = {"X-RateLimit-Limit": "50, 0", "X-RateLimit-Remaining": "0, 0", "X-RateLimit-Reset": "0, 1419704"}
    services.fail("brave", 429, headers=limits, times=1)
    assert web_search("tides").passages


@pytest.mark.parametrize(
    ("status", "rules", "read"),
    [
        (200, "User-agent: *\nDisallow: /pages/\nAllow: /pages/3*", {"3"}),
        (200, "User-agent: *\nDisallow: /\n\nUser-agent: TutorGraph\nDisallow: /pages/0", {"1", "2", "3", "4"}),
        (403, "", {"0", "1", "2", "3", "4"}),
        (503, "", set()),
    ],
)
def test_pages_are_read_as_robots_txt_allows_and_the_rest_keep_their_snippet(status, rules, read, services):
    services.fail("robots.txt", status, rules)
    found = web_search("tides")
    assert {request.path.split("/")[2] for request in services.sent_to("pages")} == read
    assert found.passages
    assert sum("robots.txt" in problem for problem in found.problems) == 5 - len(read)
