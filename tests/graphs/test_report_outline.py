import json

from tutorgraph.text.measures import count_words

REPORT = {"question": "How do tides differ?", "mode": "report", "depth": "manual", "manual_subtopics": 2, "yes": True}
PAPER = "# {title}\n\nThe tides vary from one estuary to the next, and this survey asks why tides vary in {place}.\n"


def ids(research):
    return [chapter["id"] for chapter in research.chapters]


def unseen(report, model):
    """What the topics found and no section's writer was shown."""
    found = {item["text"] for trace in report["traces"] for item in json.loads(trace["result"])}
    return found - {text for call in model.asked("write_findings") for text in call.passages.values()}


def test_the_model_outlines_the_report_and_the_answer_sees_its_sections(research, model):
    def outline(_, usual):
        sections = [{"title": "Forces", "points": ["The Moon", "The Sun"], "findings": [1, 2, 999]}]
        sections += [{"title": "Cycles", "findings": [2, 3]}, {"title": "Coasts", "figure": "A basin"}]
        verdicts = {"title": "Which, and when", "points": ["In an estuary", "In open sea"]}
        return usual | {"thesis": "Geometry rules.", "sections": sections, "conclusion": verdicts}

    model.script("outline_report", outline)
    report = research.start(**REPORT).document
    assert research.status == "complete"
    assert ids(research) == ["introduction", "comparison", *(f"section_{n}" for n in (1, 2, 3)), "conclusion", "limits"]
    assert [research.chapters[n]["title"] for n in (0, 2, 5)] == [
        "The answer in brief",
        "Forces",
        "Which, and when",
    ]
    assert [block["type"] for block in research.chapters[4]["blocks"]] == ["section", "figure"]
    assert unseen(report, model) == set()
    assert sum(count_words(block["markdown"]) for block in research.blocks) >= 2 * 650 + 500
    for call in model.asked("write_findings"):
        assert "Geometry rules." in call.instructions
        assert "- Forces: The Moon; The Sun" in call.instructions
    assert "In an estuary; In open sea" in model.asked("write_conclusion")[0].instructions
    for prompt in ("write_introduction", "write_comparison", "write_conclusion", "write_limits"):
        (call,) = model.asked(prompt)
        assert "## Coasts" in call.text
        assert {label for label in call.passages if f"[{label}]" in call.text}
        assert "[^" not in call.text


def test_a_failed_outline_gives_a_section_for_each_topic(research, model):
    model.script("outline_report", "No.")
    assert research.start(**REPORT).status == "complete"
    assert ids(research) == ["introduction", "block_1", "block_2", "conclusion", "limits"]
    assert "its outline failed" in research.warnings


def test_the_users_topics_stay_the_sections_and_gain_subsections(research):
    research.start(mode="report", outline=["The tidal force", "Tide prediction"])
    assert [chapter["title"] for chapter in research.chapters[1:3]] == ["The tidal force", "Tide prediction"]
    assert all(chapter["objectives"] for chapter in research.chapters[1:3])


def test_a_topic_that_is_retried_joins_the_outline_and_the_close_keeps_its_plan(research, model):
    model.script("research_turn", "{", times=5)
    before = research.start(**REPORT).chapters
    assert research.status == "partial"
    assert research.change("retry").status == "complete"
    assert ids(research) == ["introduction", "comparison", "section_1", "section_2", "block_1", "conclusion", "limits"]
    assert (research.chapters[2], research.chapters[-2]["title"]) == (before[2], before[-2]["title"])
    assert len(model.asked("outline_report")) == 1


def test_each_paper_is_cited_or_named_with_the_reason(research, model, notes, tmp_path):
    (notes / "survey.md").write_text(PAPER.format(title="A survey", place="Wales"), encoding="utf-8")
    (notes / "bread.md").write_text("# Bread\n\nKneading dough builds gluten, so loaves rise.\n", encoding="utf-8")

    def without_survey(request, usual):
        (number,) = [int(line.partition(".")[0]) for line in request.text.splitlines() if "(survey.md" in line]
        for section in usual["sections"]:
            section["findings"] = [other for other in section["findings"] if other != number]
        return usual | {"left_out": [{"findings": [number], "reason": "it reports no results"}]}

    model.script("outline_report", without_survey)
    report = research.start(**REPORT, out=tmp_path / "out").document
    accounted = [*{citation["source"] for citation in report["citations"]}, *(e["source"] for e in report["coverage"])]
    assert sorted(accounted) == sorted(source["source"] for source in report["sources"])
    for text in ((tmp_path / "out" / name).read_text(encoding="utf-8") for name in ("report.md", "index.html")):
        assert "A survey (survey.md): it reports no results" in text
        assert "Bread (bread.md): nothing was found in it" in text


def test_with_a_small_context_all_that_was_kept_still_reaches_a_writer(research, model, monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_CONTEXT", "4096")
    report = research.start(mode="report", outline=["The tidal force"]).document
    assert len(research.chapters[1]["blocks"]) > 1
    assert unseen(report, model) == set()
