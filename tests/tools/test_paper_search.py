import itertools

import pytest

from tests.tools.mocks import feed
from tutorgraph.errors import ServiceError
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.paper_search import merge, paper_search
from tutorgraph.tools.services import arxiv, service
from tutorgraph.tools.services.hits import Paper

NAMES = {"arxiv": "arXiv", "openalex": "OpenAlex", "semantic_scholar": "Semantic Scholar"}


@pytest.fixture(params=NAMES)
def only(request, services, monkeypatch):
    for name in NAMES.keys() - {request.param}:
        monkeypatch.setenv(f"TUTORGRAPH_{name.upper()}_URL", "off")
    return request.param


def test_open_pdfs_are_read_by_page_and_abstracts_are_labelled(services):
    found = paper_search("tidal lag", k=10)

    assert found.problems == []
    evidence = {passage.source: (passage.kind, passage.page) for passage in found.passages}
    assert {s.title: (s.authors, s.year, *evidence[s.source]) for s in found.sources} == {
        "Origins of tidal lag": (("Author0",), 2020, "text", 2),
        "Measurement of tidal lag": (("Author1",), 2021, "abstract", None),
        "Applications of tidal lag": (("Author2",), 2022, "text", 2),
        "Limitations of tidal lag": (("Author3",), 2023, "abstract", None),
    }
    assert found.problems == []
    assert len(services.sent_to("pdfs")) == 2


def test_each_index_gives_the_whole_reference(services, only):
    paper = services.paper("tides", 1, doi="10.5555/ABC")
    services.papers[only] = [paper]
    found = paper_search("tides")
    assert [(s.title, s.authors, s.year, s.doi) for s in found.sources] == [
        ("Measurement of tides", ("Author1",), 2021, "10.5555/abc")
    ]
    assert found.passages[0].text == paper["abstract"]


def test_no_hits_is_not_a_failure(services, only):
    services.empty = True
    assert paper_search("tides") == Findings()


def test_throttling_is_retried_and_then_named(services, only):
    services.empty = True
    services.fail(only, 429, "Rate exceeded.", {"Retry-After": "0"}, times=2)
    assert paper_search("tides") == Findings()
    services.fail(only, 429, "Rate exceeded.")
    with pytest.raises(ServiceError, match=f"{NAMES[only]} failed: too many requests"):
        paper_search("tides")


@pytest.mark.parametrize(
    ("status", "body"),
    [(403, {"message": "Forbidden"}), (503, ""), (200, ""), (200, "<html/>"), (200, {"total": 3}), (200, feed(3))],
)
def test_a_broken_reply_is_an_error_that_names_the_index(services, only, status, body):
    services.fail(only, status, body)
    with pytest.raises(ServiceError, match=f"{NAMES[only]} failed"):
        paper_search("tides")


def test_an_error_feed_is_not_a_paper_and_the_other_index_still_answers(services):
    error = "<entry><id>http://arxiv.org/api/errors#bad</id><title>Error</title><summary>bad tides</summary></entry>"
    services.fail("arxiv", 200, feed(1, error))
    services.papers["openalex"] = [services.paper("tides", 1)]
    found = paper_search("tides")
    assert found.problems == ["arXiv failed: bad tides"]
    assert [source.title for source in found.sources] == ["Measurement of tides"]


def test_semantic_scholar_stands_in_when_the_openalex_budget_is_spent(services):
    services.fail("openalex", 429, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "40000"})
    services.papers = {"arxiv": [], "semantic_scholar": [services.paper("tides", 1)]}
    found = paper_search("tides")
    assert found.passages
    assert [problem.split(":")[0] for problem in found.problems] == ["OpenAlex failed", "Retractions were not checked"]
    assert len(services.sent_to("openalex")) == 1


def test_since_is_sent_to_every_index_and_enforced_on_their_replies(services):
    services.use("semantic_scholar")
    services.use("openalex")
    found = paper_search('Tide-gauge AND ti:"lag"', since=2023)
    assert {source.year for source in found.sources} == {2023, 2024}
    assert services.sent_to("arxiv")[0].asked["search_query"] == (
        "(all:tide OR all:gauge OR all:ti OR all:lag) AND submittedDate:[202301010000 TO 299912312359]"
    )
    assert services.sent_to("openalex")[0].asked["filter"] == "from_publication_date:2023-01-01"
    assert "secret" not in str(services.sent_to("openalex")[0].asked)
    scholar = services.sent_to("semantic_scholar")[0]
    assert (scholar.asked["year"], scholar.asked["query"]) == ("2023-", "Tide gauge AND ti lag")
    assert scholar.headers["x-api-key"] == "secret-semantic_scholar"


def test_retractions_are_flagged_whichever_index_found_the_paper(services):
    sound, listed, elsewhere = (services.paper("tides", number, pdf=None) for number in range(3))
    withdrawn = services.paper("tides", 3, doi=None, abstract="This paper has been withdrawn for an error on tides.")
    services.papers = {"arxiv": [elsewhere, withdrawn], "openalex": [sound, listed]}
    services.retracted = {listed["doi"], elsewhere["doi"]}
    flags = {source.year: source.retracted for source in paper_search("tides").sources}
    assert flags == {2020: False, 2021: True, 2022: True, 2023: True}


@pytest.mark.parametrize(("status", "body"), [(404, ""), (200, "<p>Log in to read of tides</p>"), (200, "%PDF-1.4 x")])
def test_a_pdf_that_cannot_be_read_leaves_the_abstract(services, status, body):
    services.papers = {"arxiv": [services.paper("tides", 0)], "openalex": []}
    services.fail("pdfs", status, body)
    found = paper_search("tides")
    assert [passage.kind for passage in found.passages] == ["abstract"]
    assert "only its abstract was read" in found.problems[0]


def test_records_merge_by_doi_or_title_in_any_order():
    records = [
        {"title": "Tidal Lag", "doi": "10.48550/arXiv.1", "authors": ["Author One"], "pdf": "a.pdf", "year": 2019},
        {"title": "RETRACTED: Tidal lag.", "doi": "https://doi.org/10.1/X", "authors": ["One, A."], "year": 2020},
        {"title": "On the lag of tides", "doi": "10.1/x", "year": 2020},
        {"title": "Tidal lag", "doi": "10.2/y", "authors": ["Someone Else"], "year": 1990},
    ]
    for order in itertools.permutations(records):
        merged = merge([Paper(url="", **record) for record in order])
        assert {(paper.doi, paper.year, paper.pdf, paper.retracted) for paper in merged} == {
            ("10.1/x", 2020, "a.pdf", True),
            ("10.2/y", 1990, None, None),
        }


def test_arxiv_requests_are_three_seconds_apart_and_retry_after_is_kept(services, monkeypatch):
    waits = []
    monkeypatch.setenv("TUTORGRAPH_SEARCH_PACE", "1")
    monkeypatch.setattr(service, "time", type("Clock", (), {"time": lambda: 1e9, "sleep": waits.append}))
    for _ in range(3):
        arxiv.SERVICE.call(list)
    with pytest.raises(ServiceError):
        arxiv.SERVICE.call(lambda: arxiv.SERVICE.check_status(429, {"retry-after": "20"}, ""))
    assert waits == [0, 3, 6, 9, 20, 23]


def test_arxivs_406_is_throttling(services):
    services.fail("arxiv", 406, times=1)
    assert paper_search("tides").problems == []
    assert len(services.sent_to("arxiv")) == 2


def test_a_spent_keyless_allowance_names_the_key(services):
    services.fail("openalex", 429, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "40000"})
    for _ in range(2):
        assert "OPENALEX_API_KEY" in paper_search("tides").problems[0]
