import json

import pytest
from pydantic import ValidationError

from tests.conftest import EXAMPLES
from tutorgraph import InputError


def at_spine(book, **options):
    return book.start(**options).answer("accept")


def test_a_book_is_proposed_planned_and_written_with_no_call_repeated(book, model, tmp_path):
    book.start(out=tmp_path / "book", exclude=["exam*"])
    assert (book.status, book.asked["kind"]) == ("waiting", "proposal")
    assert "exam-solutions.md" not in book.asked["value"]["files"]

    book.answer("accept")
    assert book.asked["kind"] == "spine"
    assert book.asked["estimate"]["calls"] > 16
    assert not model.asked("write_section")

    book.answer("accept")
    stored = json.loads((tmp_path / "book/book.json").read_text(encoding="utf-8"))
    assert (book.status, stored) == ("complete", book.document)
    assert [chapter["content_type"] for chapter in stored["chapters"]] == ["overview", "theory", "theory"]
    assert stored["chapters"][0]["title"] == "How to read this book"
    assert all(c["quote"] in stored["passages"][c["passage"]]["text"] for c in stored["citations"])
    assert not (tmp_path / "book/exploration.json").exists()
    assert all("Examination" not in call.text for call in model.calls)
    assert model.repeated_calls == []
    assert {"exploration_ready", "spine_round", "chapter_ready", "block_ready"} <= {e["event"] for e in book.events}


def test_feedback_accumulates(book, model):
    book.start().answer("feedback", text="add currents").answer("feedback", text="drop history")
    assert "add currents" in model.calls[-1].text
    assert "drop history" in book.asked["value"]["scope"]

    book.answer("accept").answer("feedback", text="more examples")
    assert book.asked["kind"] == "spine"
    assert all(text in model.calls[-1].text for text in ("add currents", "drop history", "more examples"))


def test_invalid_answers_are_refused_and_the_valid_one_counts_once(book):
    book.start()
    for answer in ({"action": "perhaps"}, {"action": "edit", "value": {"chapters": "many"}}):
        with pytest.raises(ValidationError):
            book.answer(**answer)
    book.answer("edit", value={"title": "Mine", "chapters": 3})
    assert (book.asked["kind"], book.asked["value"]["title"]) == ("spine", "Mine")
    assert len(book.asked["value"]["chapters"]) == 3


def test_a_file_struck_from_the_proposal_is_never_used(edition):
    files = [name for name in edition.start().asked["value"]["files"] if "exam" not in name]
    edition.answer("edit", value={"files": files}).answer("accept")
    assert {source["source"] for source in edition.document["sources"]} == set(files)


@pytest.mark.parametrize("answers", [["cancel"], ["accept", "cancel"]])
def test_cancelling_writes_nothing(book, tmp_path, answers):
    book.start(out=tmp_path / "book")
    for action in answers:
        book.answer(action)
    assert book.status == "cancelled"
    assert not (tmp_path / "book").exists()


@pytest.mark.parametrize(
    ("task", "step", "told"),
    [
        ("propose", "derive_proposal", "proposal is derived"),
        ("design_queries", "default_queries", "default queries"),
        ("sum_up", "draft_spine", "exploration failed"),
        ("draft_spine", "derive_spine", "spine is derived"),
        ("critique_spine", "repair", "not reviewed"),
    ],
)
def test_a_failed_step_falls_back_and_says_so(book, model, task, step, told):
    model.script(task, "This is not what was asked for.")
    at_spine(book)
    assert step in book.steps
    assert told in book.asked["summary"]
    assert len(book.asked["value"]["chapters"]) == 2


def test_exploration_that_finds_nothing_plans_from_the_proposal(book, model):
    model.script("design_queries", {"queries": ["zzzz"]})
    assert "found no passage" in at_spine(book).asked["summary"]
    assert not model.asked("sum_up")


def test_queries_are_capped(book, model):
    model.script(
        "design_queries", {"queries": [f"tide {word}" for word in ["moon", "sun", "range", "gauge", "current"]]}
    )
    (found,) = at_spine(book, max_queries=3, chunks_per_query=2).named("exploration_ready")
    assert len(found["queries"]) == 3
    assert 2 <= found["passages"] <= 6


@pytest.mark.parametrize(("rounds", "drafts", "critiques"), [(1, 1, 0), (2, 2, 1), (3, 3, 2)])
def test_the_critique_loop_ends_at_max_rounds(book, model, rounds, drafts, critiques):
    model.script("critique_spine", lambda *_: {"verdict": "revise", "issues": [f"Fault {len(model.calls)}."]})
    model.script(
        "draft_spine",
        lambda _, usual: usual | {"notation": str(len(model.calls)), "edges": []} | retitled(usual, model),
    )
    at_spine(book, max_rounds=rounds)
    assert (len(model.asked("draft_spine")), len(model.asked("critique_spine"))) == (drafts, critiques)


def retitled(draft, model):
    return {"chapters": [chapter | {"summary": f"Draft {len(model.calls)}."} for chapter in draft["chapters"]]}


def test_a_failed_revision_keeps_the_draft(book, model):
    model.script("critique_spine", {"verdict": "revise", "issues": ["Too thin."]})
    model.script("draft_spine", lambda request, usual: "{" if "Too thin" in request.text else usual)
    assert "stays as it was" in at_spine(book).asked["summary"]
    assert "derive_spine" not in book.steps


def test_a_plan_with_the_wrong_number_of_chapters_is_asked_for_again(book, model):
    model.script("draft_spine", lambda _, usual: usual | {"chapters": usual["chapters"][:1]}, times=1)
    assert len(at_spine(book, chapters=6).asked["value"]["chapters"]) == 6
    assert "exactly 6" in model.asked("draft_spine")[1].text


def test_repair_is_shown_and_the_users_order_stands(book, model):
    def backwards(_, usual):
        first, second = (chapter["covers"][0] for chapter in usual["chapters"])
        return usual | {"edges": [{"before": second, "after": first, "rationale": "needed"}]}

    model.script("draft_spine", backwards)
    plan = at_spine(book).asked["value"]
    assert "Repair: Moved" in book.asked["summary"]

    titles = [chapter["title"] for chapter in reversed(plan["chapters"])]
    book.answer("edit", value={"chapters": titles})
    assert [chapter["title"] for chapter in book.chapters] == titles
    assert "comes before its prerequisite" in book.warnings


def test_a_spine_file_skips_all_planning(book, model, tmp_path):
    (tmp_path / "spine.yaml").write_text("chapters:\n- title: Tide gauges\n- The Moon\n", encoding="utf-8")
    book.start(spine=tmp_path / "spine.yaml", planner="template")
    assert [chapter["title"] for chapter in book.chapters] == ["Tide gauges", "The Moon"]
    assert {call.task.split("_")[0] for call in model.calls} == {"write", "check", "answer"}


def test_about_alone_makes_a_book_labelled_as_having_no_sources(book, tmp_path):
    book.start(sources=[], about="The basics of tides", chapters=1, yes=True, out=tmp_path / "book")
    assert (book.status, book.document["citations"]) == ("complete", [])
    assert "without sources" in (tmp_path / "book/book.md").read_text(encoding="utf-8")


def test_with_no_sources_a_failed_plan_fails_the_run(book, model):
    model.script("draft_spine", "No.")
    assert book.start(sources=[], about="The basics of tides", yes=True).status == "failed"


def test_a_chinese_book_from_english_sources(book, model):
    book.start(language="zh", chapters=1, yes=True)
    assert (book.status, book.document["chapters"][0]["title"]) == ("complete", "本书导览")
    assert "English" in model.asked("translate_chapters")[0].text
    assert book.document["audit"]["supported"] > 5


@pytest.mark.parametrize("folder", ["tides", "chaoxi"])
def test_a_source_edition_quotes_its_sources(edition, folder):
    document = edition.start(sources=[EXAMPLES / folder], yes=True).document
    assert (edition.status, document["model"]) == ("complete", None)
    assert document["audit"]["unused_sources"] == []
    assert all(c["quote"] in document["passages"][c["passage"]]["text"] for c in document["citations"])


def test_without_a_model_feedback_can_only_set_the_number_of_chapters(edition):
    assert edition.start().answer("feedback", text="3 chapters").asked["value"]["chapters"] == 3
    assert "needs a model" in edition.answer("feedback", text="funnier").asked["summary"]
    assert edition.answer("accept").answer("feedback", text="funnier").asked["kind"] == "spine"


def test_a_chapter_that_the_sources_lack_is_a_named_gap(edition):
    edition.start(spine={"chapters": ["The tidal force", "Zymurgy"]})
    assert edition.status == "partial"
    assert "Zymurgy" in edition.warnings


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sources": ["missing"]}, "missing"),
        ({"sources": []}, "Name the files"),
        ({"kb": ["nope"]}, "nope"),
        ({"exclude": ["*"]}, "No file could be read"),
        ({"language": "English please"}, "language code"),
        ({"spine": {"chapters": [{"titel": "A"}]}}, "did you mean 'title'"),
        ({"max_cost": 1}, "price"),
    ],
)
def test_bad_input_is_refused_before_any_call(book, model, options, cause):
    with pytest.raises(InputError, match=cause):
        book.start(**options)
    assert model.calls == []


def test_no_credit_pauses_and_does_not_turn_into_a_book_without_a_model(book, model):
    model.run_out_of_credit(at="write_quiz")
    book.start(yes=True)
    assert (book.asked["kind"], book.asked["cause"], book.state["book"]) == ("paused", "credit", None)

    model.top_up()
    assert book.send(None).status == "complete"
    assert model.repeated_calls == []


def test_a_users_prompts_override_ours(book, model, tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/propose.yaml").write_text("system: Plan for sailors, in $language.", encoding="utf-8")
    book.start(prompts=tmp_path / "prompts")
    assert model.calls[0].text.startswith("Plan for sailors, in English.")

    (tmp_path / "prompts/propose.yaml").write_text("system: Plan for $nobody", encoding="utf-8")
    with pytest.raises(InputError, match=r"propose.yaml.*\$nobody"):
        book.start(prompts=tmp_path / "prompts")
