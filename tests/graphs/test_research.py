import json
import re

import pytest

from tests.conftest import EXAMPLES
from tutorgraph import InputError
from tutorgraph.state.topics import SECTION_WORDS
from tutorgraph.text.measures import count_words

OUTLINE = [{"title": "The tidal force"}, {"title": "Springs and neaps"}, {"title": "Tide prediction"}]
NO_MODEL = {"model": None, "base_url": None}


def topics(research):
    return [(topic["title"], topic["status"]) for topic in research.document["topics"]]


def appending(*titles):
    return lambda _, usual: usual | {"append": [{"title": title} for title in titles]} if "calls" in usual else usual


def test_a_question_becomes_a_cited_report(research, model, services, tmp_path):
    research.start(out=tmp_path / "report")
    assert (research.asked["kind"], len(research.asked["value"])) == ("outline", 3)

    report = research.answer("accept").document
    assert (research.status, research.state["block_count"]) == ("complete", 3)
    assert [chapter["id"] for chapter in report["chapters"]] == [
        "introduction",
        "block_1",
        "block_2",
        "block_3",
        "conclusion",
    ]
    marks = re.findall(r"\[\^([\w-]+)\]", " ".join(block["markdown"] for block in research.blocks))
    assert [citation["id"] for citation in report["citations"]] == list(dict.fromkeys(marks))
    assert all(re.match(r"CIT-\d-\d\d", mark) for mark in marks)
    assert report["citation_count"] == len({citation["passage"] for citation in report["citations"]})
    assert json.loads(report["traces"][0]["result"])[0].keys() == {"id", "source", "page", "text"}
    assert research.blocks[1]["markdown"][60:100].split("[")[0] in model.asked("write_conclusion")[0].shown
    assert (tmp_path / "report/report.md").exists()
    assert (model.repeated_calls, services.requests) == ([], [])


@pytest.mark.parametrize("mode", SECTION_WORDS)
@pytest.mark.parametrize(("folder", "question"), [("tides", "Why do tides vary?"), ("chaoxi", "潮汐是怎样形成的？")])
def test_modes_differ(research, mode, folder, question):
    research.start(
        sources=[EXAMPLES / folder], question=question, mode=mode, depth="manual", manual_subtopics=1, yes=True
    )
    body = [block["markdown"] for block in research.blocks if block["role"] in (mode, "findings")]
    text = "\n\n".join(body)
    assert research.status == "complete"
    assert count_words(text) >= SECTION_WORDS[mode]
    assert ("### Checkpoint" in text) == (mode == "learning_path")
    assert bool(re.search("### (Key takeaways|要点)", text)) == (mode == "notes")
    assert ("|---|" in research.blocks[2]["markdown"]) == (mode == "comparison")


@pytest.mark.parametrize("mode", ["notes", "comparison", "learning_path"])
def test_a_section_that_lacks_its_modes_form_is_a_gap(research, model, mode):
    prompt = "write_comparison" if mode == "comparison" else "write_findings"
    model.script(prompt, lambda request, _: request.prose(request.words), times=1)
    assert research.start(mode=mode, outline=OUTLINE[:2]).status == "partial"
    assert model.asked("mend")


@pytest.mark.parametrize("mode", SECTION_WORDS)
def test_with_no_model_it_gives_an_evidence_brief(research, mode):
    report = research.start(question="What is the tidal range?", mode=mode, yes=True, **NO_MODEL).document
    assert (research.status, report["model"]) == ("complete", None)
    assert len(report["topics"]) > 1
    assert all(c["quote"] in report["passages"][c["passage"]]["text"] for c in report["citations"])
    kinds = {block["type"] for block in research.blocks}
    assert ("flash_cards" in kinds, "quiz" in kinds) == (mode == "notes", mode == "learning_path")
    assert (research.chapters[-1]["id"] == "comparison") == (mode == "comparison")


def test_an_unclear_question_is_asked_about_at_most_three_times(research, model):
    model.script("clarify", lambda _, usual: usual | {"questions": ["Which sea?", "Which years?", "Why?", "How?"]})
    research.start()
    for number in range(3):
        assert (research.asked["kind"], len(research.asked["questions"])) == ("clarification", 3)
        research.answer("feedback", text=f"answer{number}")
    assert research.asked["kind"] == "outline"
    assert all(f"answer{number}" in model.asked("decompose")[0].text for number in range(3))


@pytest.mark.parametrize(("action", "status"), [("accept", "waiting"), ("cancel", "cancelled")])
def test_a_clarification_can_be_skipped_or_cancelled(research, model, action, status):
    model.script("clarify", lambda _, usual: usual | {"questions": ["Which sea?"]})
    assert research.start().answer(action).status == status
    assert len(model.asked("decompose")) == (action == "accept")


def test_every_confirmed_topic_is_researched_whatever_the_cap(research, model):
    research.start(depth="quick").answer("feedback", text="Tide gauges")
    assert research.asked["value"][-1]["title"] == "Tide gauges"
    research.answer("edit", value=OUTLINE)
    assert topics(research) == [(item["title"], "completed") for item in OUTLINE]
    assert len(model.asked("research_turn")) == len(model.asked("closing_turn")) == 3


def test_a_failed_decomposition_falls_back_to_the_material(research, model):
    model.script("decompose", "No.")
    assert len(research.start(question="What is the tidal range?").asked["value"]) > 1
    assert research.answer("cancel").status == "cancelled"


def test_an_append_joins_the_tail_or_is_refused_with_the_reason(research, model):
    model.script("research_turn", appending("The tidal forces", "Tide gauges", "Tidal power", "Tidal bores"), times=1)
    research.start(outline=OUTLINE[:2], depth="manual", manual_subtopics=2)
    added = [(topic["title"], topic["parent_block_id"]) for topic in research.document["topics"][2:]]
    assert added == [("Tide gauges", "block_1"), ("Tidal power", "block_1")]
    told = model.asked("research_turn")[1].text
    assert "duplicates 'The tidal force'" in told
    assert "queue is full" in told
    assert {topic["id"] for topic in research.document["topics"]} < {chapter["id"] for chapter in research.chapters}


def test_parallel_topics_cannot_add_the_same_topic_or_pass_the_cap(research, model):
    def append(request, usual):
        own = request.field("Your subtopic").split()[1].strip(".")
        return appending("Tide gauges", f"{own} level currents")(request, usual)

    model.script("research_turn", append)
    titles = [title for title, _ in topics(research.start(outline=OUTLINE, parallel=3))]
    assert (len(titles), titles.count("Tide gauges")) == (5, 1)


def test_one_failed_topic_is_named_and_retried_alone(research, model, tmp_path):
    model.script("research_turn", lambda request, usual: "{" if "subtopic: Springs" in request.text else usual)
    research.start(outline=OUTLINE, out=tmp_path / "report")
    assert (research.status, topics(research)[1]) == ("partial", ("Springs and neaps", "failed"))
    assert "Springs and neaps" in (tmp_path / "report/report.md").read_text(encoding="utf-8")

    before = research.chapters
    model.scripts.clear()
    model.calls.clear()
    assert research.change("retry").status == "complete"
    assert {call.field("Your subtopic") for call in model.asked("research_turn")} == {"Springs and neaps."}
    assert [research.chapters[n] for n in (1, 3)] == before[1:3]
    assert "## Springs and neaps" in model.asked("write_introduction")[0].text
    assert len(model.asked("write_findings")) == 1


def test_with_no_evidence_there_is_no_report(research, model, services, tmp_path):
    services.empty = True
    research.start(sources=[], outline=OUTLINE[:1], out=tmp_path / "report")
    assert (research.status, research.document["citations"]) == ("failed", [])
    assert "No evidence" in research.state["error"]
    assert not model.asked("write_findings")
    assert not (tmp_path / "report").exists()

    services.empty = False
    assert research.change("retry").status == "complete"


def test_with_no_sources_it_searches_the_web_and_papers_and_says_so(research, services):
    report = research.start(sources=[], outline=OUTLINE[:1]).document
    assert {trace["tool"] for trace in report["traces"]} == {"web_search", "paper_search"}
    assert "web and scholarly papers" in research.warnings
    assert all(citation["source"].startswith("http") for citation in report["citations"])


def test_a_failing_service_is_named_and_is_not_evidence(research, services):
    services.fail("duckduckgo", 401)
    report = research.start(tools=["web_search"], outline=OUTLINE[:1]).document
    failed = [trace for trace in report["traces"] if trace["tool"] == "web_search"]
    assert all("duckduckgo" in trace["error"].lower() and not trace["citation_ids"] for trace in failed)
    assert "duckduckgo" in report["notices"][0].lower()


def test_a_tool_that_is_not_mounted_cannot_be_called(research, model, services):
    calls = [{"tool": "web_search", "query": "tides"}, {"tool": "code_execution", "query": "print(1)"}]
    model.script("research_turn", {"calls": calls}, times=1)
    traces = research.start(outline=OUTLINE[:1]).document["traces"]
    assert all("no such tool" in trace["error"] for trace in traces[:2])
    assert services.requests == []


def test_a_deep_comparison_can_cite_its_computation(research):
    report = research.start(mode="comparison", depth="deep", outline=OUTLINE[:1]).document
    (trace,) = [trace for trace in report["traces"] if trace["tool"] == "code_execution"]
    assert "2.25" in trace["result"]
    assert trace["citation_ids"]


def test_thin_evidence_gives_a_short_section_that_says_so(research, model):
    model.script("closing_turn", {"thought": "Little.", "discard": [f"CIT-1-{n:02}" for n in range(3, 11)]})
    text = research.start(mode="report", depth="quick", outline=OUTLINE[:1]).blocks[1]["markdown"]
    assert "Little evidence" in text
    assert count_words(text) < 500


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"question": "  "}, "empty"), ({"kb": ["nope"]}, "nope"), ({"sources": [], "tools": ["rag"]}, "--source")],
)
def test_bad_input_is_refused_before_any_call(research, model, options, cause):
    with pytest.raises(InputError, match=cause):
        research.start(**options)
    assert model.calls == []


def test_a_brief_does_not_fill_a_topic_that_has_no_evidence_from_the_others(research):
    report = research.start(model=None, outline=[OUTLINE[0], {"title": "Kneading dough"}]).document
    assert (research.status, [topic["status"] for topic in report["topics"]]) == ("partial", ["completed", "failed"])


def test_a_model_that_would_finish_without_searching_is_given_a_search(research, model):
    model.script("research_turn", {"thought": "I know this.", "append": [{"title": ""}], "finish": True})
    (trace,) = research.start(outline=OUTLINE[:1]).document["traces"]
    assert (research.status, trace["tool"]) == ("complete", "rag")


def test_a_brief_says_so_when_the_sources_do_not_answer(research):
    research.start(question="Does kneading sourdough bread depend on the tide?", yes=True, **NO_MODEL)
    assert (research.status, research.document["citations"]) == ("failed", [])
