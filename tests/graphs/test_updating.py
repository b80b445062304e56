"""Updates and revisions, when the sources are not as tidy as they were."""

import shutil

import pytest

from tests.graphs.test_changes import BREAD
from tests.graphs.test_research import OUTLINE
from tutorgraph import InputError
from tutorgraph.home import run_folder
from tutorgraph.state.answers import check_answer

OWN_TEXT = 'Mine.[^1] Use `r"[^0-9]"`.\n\n[^1]: See the log.'


def plan_of(thread):
    return thread.change("update", yes=False).asked["summary"]


@pytest.mark.parametrize("number", range(1, 7))
def test_a_file_held_back_joins_a_chapter_and_one_on_another_subject_does_not(edition, notes, number):
    file = next(notes.glob(f"0{number}*"))
    text = file.read_bytes()
    file.unlink()
    edition.start(yes=True, chapters=2)
    file.write_bytes(text)
    (notes / "bread.md").write_text(BREAD, encoding="utf-8")
    plan = plan_of(edition)
    assert (f"from {file.name}." in plan, plan.count("New chapter"), "bread.md fits no other" in plan) == (
        True,
        1,
        True,
    )


def test_where_each_file_is_a_chapter_so_is_a_new_one(edition, notes):
    file = notes / "06-history.txt"
    text = file.read_bytes()
    file.unlink()
    edition.start(yes=True)
    file.write_bytes(text)
    assert "New chapter 'A short history of tidal science'" in plan_of(edition)


def test_a_section_that_lost_its_sources_is_not_rewritten_from_another_subject(book, model, notes):
    model.script("plan_blocks", {"blocks": [{"type": "section", "size": 300, "title": "The rising tide"}]})
    book.start(spine={"title": "Tides", "chapters": [{"title": "The rising tide"}]})
    for file in notes.iterdir():
        file.unlink()
    (notes / "bread.md").write_text(BREAD, encoding="utf-8")
    assert "Remove 'The rising tide'" in plan_of(book)


def cited_files(thread):
    return {citation["source"] for citation in thread.document["citations"]}


def test_a_knowledge_base_that_changes_under_a_paused_run(book, model, notes, cli):
    cli("kb", "add", "tides", notes)
    model.run_out_of_credit(at="write_flash_cards")
    book.start(sources=[], kb=["tides"], yes=True, concurrency=1)
    gone = [file for file in notes.iterdir() if not file.name.startswith("04")]
    for file in gone:
        file.unlink()
    cli("kb", "add", "tides", notes)
    model.top_up()
    assert book.send(None).status == "partial"
    assert "Cited passages that have left the sources" in book.warnings

    assert (book.change("update").answer("accept").status, cited_files(book)) == (
        "complete",
        {"04-tides-in-real-seas.md"},
    )


def test_a_restored_block_whose_sources_are_gone_is_not_revised_without_them(book, notes):
    (notes / book.start(yes=True).document["citations"][0]["source"]).unlink()
    assert "have left the sources" in book.change("update").change("restore").warnings
    with pytest.raises(InputError, match="`update` first"):
        book.change("revise", chapter=1, block=1, instruction="Shorter.")
    assert (book.change("update").status, "have left" in book.warnings) == ("complete", False)


def test_a_file_that_was_named_on_its_own_can_be_deleted(edition, notes):
    first, second = sorted(notes.iterdir())[:2]
    edition.start(sources=[first, second], yes=True)
    first.unlink()
    assert cited_files(edition.change("update").answer("accept")) == {second.name}
    assert "counts as deleted" in edition.warnings
    second.unlink()
    with pytest.raises(InputError, match="does not exist"):
        edition.change("update")


def test_an_update_that_would_leave_nothing_is_refused(research, notes, tmp_path):
    research.start(outline=OUTLINE, out=tmp_path / "out")
    before = (tmp_path / "out/report.md").read_bytes()
    for file in notes.iterdir():
        file.unlink()
    (notes / "bread.md").write_text(BREAD, encoding="utf-8")
    with pytest.raises(InputError, match="left as it is"):
        research.change("update")
    assert (tmp_path / "out/report.md").read_bytes() == before


def test_a_retry_makes_the_revision_that_failed_and_no_other(book, model):
    before = book.start(yes=True).blocks
    model.script("write_quiz", "")
    assert book.change("revise", chapter=1, instruction="Make it plainer.").status == "partial"
    assert book.change("retry").status == "failed"
    half = book.blocks
    model.scripts.clear()
    assert book.change("retry").status == "complete"
    changed = [old for old, new in zip(half, book.blocks, strict=True) if old != new]
    assert changed == [next(block for block in before if block["type"] == "quiz")]
    assert "Make it plainer." in model.asked("write_quiz")[-1].text


def test_a_users_own_footnotes_and_code_are_kept_as_typed(edition):
    edition.start(yes=True).change("revise", chapter=1, block=1, text=OWN_TEXT)
    assert edition.blocks[0]["markdown"] == OWN_TEXT


def test_a_comparison_keeps_its_table_when_a_file_in_it_goes(research, notes):
    table = research.start(outline=OUTLINE, mode="comparison").blocks[-2]["markdown"].split("\n\n")[0]
    (notes / next(c["source"] for c in research.document["citations"] if c["id"] in table)).unlink()
    assert research.change("update").status == "complete"
    assert research.blocks[-3]["markdown"].startswith("|")


def test_what_the_web_gave_outlives_a_lost_index(research, services):
    before = research.start(sources=[], outline=OUTLINE[:1]).document
    assert any(source.startswith("http") for source in cited_files(research))
    shutil.rmtree(run_folder(research.state["run"]["run_id"]))
    assert research.change("update").document["citations"] == before["citations"]


def test_a_source_edition_follows_an_edited_heading(edition, notes):
    before, file = edition.start(yes=True).blocks, notes / "02-the-tidal-force.md"
    file.write_text(file.read_text(encoding="utf-8").replace("## An ideal ocean", "## A model sea"), encoding="utf-8")
    assert "is now 'A model sea'" in plan_of(edition)
    changed = [(old, new) for old, new in zip(before, edition.answer("accept").blocks, strict=True) if old != new]
    assert [new for _, new in changed] == [changed[0][0] | {"title": "A model sea"}]


def test_an_edit_of_the_plan_cannot_leave_only_the_overview():
    with pytest.raises(InputError, match="at least one chapter"):
        check_answer("update", {"action": "edit", "value": [{"title": "Guide", "content_type": "overview"}]})


@pytest.mark.parametrize("kind", ["book", "edition"])
def test_a_chapter_that_had_no_sources_is_written_when_they_come(request, kind, notes):
    thread = request.getfixturevalue(kind).start(spine={"chapters": ["The tidal force", "Kneading dough"]})
    first = thread.chapters[0]
    (notes / "bread.md").write_text(BREAD, encoding="utf-8")
    thread.change("update")
    assert (thread.status, len(thread.chapters), thread.chapters[0]) == ("complete", 2, first)
    assert "bread.md" in cited_files(thread)


@pytest.mark.parametrize("kind", ["book", "edition"])
def test_a_new_depth_keeps_the_users_own_block(request, kind):
    thread = request.getfixturevalue(kind).start(yes=True, depth="brief", chapters=1)
    before = thread.change("revise", chapter=1, block=1, text=OWN_TEXT).blocks
    after = thread.change("update", depth="deep").blocks
    assert (thread.status, thread.state["run"]["depth"], before[0] in after) == ("complete", "deep", True)
    assert len(str(after)) > 1.2 * len(str(before))
    assert len({block["id"] for block in after}) == len(after)


def test_text_under_a_new_heading_is_printed_where_chapters_divide_a_file(edition, notes):
    file = notes / "02-the-tidal-force.md"
    edition.start(sources=[file], yes=True, chapters=2)
    file.write_text(file.read_text(encoding="utf-8") + "\n\n## Gauges\n\nA float rises in a well.", encoding="utf-8")
    assert "A float rises in a well." in str(edition.change("update").chapters[1])


def test_a_chapter_deleted_from_an_updates_plan_does_not_come_back(edition, notes):
    edition.start(yes=True)
    (notes / "bread.md").write_text(BREAD, encoding="utf-8")
    plan = edition.change("update", yes=False).asked["value"]
    edition.answer("edit", value=plan | {"chapters": [c for c in plan["chapters"] if c["sources"] != ["bread.md"]]})
    (notes / "bread.md").write_text(f"{BREAD}\nLet it cool.", encoding="utf-8")
    assert "bread" not in str(edition.change("update").document).lower()


def test_the_earlier_version_of_a_format_1_thread_restores(edition):
    first = edition.start(yes=True).document
    known = edition.change("revise", chapter=1, block=1, text=OWN_TEXT).state["known"]
    (run_folder(edition.state["run"]["run_id"]) / "journal.sqlite").unlink()
    old = {"earlier": {"document": first, "known": known}, "version": 0, "previous_version": 0}
    edition.graph.update_state(edition.config, old, as_node="finish")
    assert edition.change("restore").document == first
    assert edition.change("restore").blocks[0]["markdown"] == OWN_TEXT


def test_a_users_section_replaces_only_its_own_text_when_the_chapter_is_laid_out_again(edition, notes):
    first, second = edition.start(yes=True).chapters[2]["blocks"][:2]
    edition.change("revise", chapter=3, block=1, text=OWN_TEXT)
    (notes / "03-slides.md").write_text(BREAD, encoding="utf-8")
    quoted = [
        key
        for block in edition.change("update").blocks
        if block["origin"] == "source" and block["type"] == "section"
        for key in block["evidence"]
    ]
    assert edition.chapters[2]["blocks"][0]["markdown"] == OWN_TEXT
    assert (first["evidence"][0] in quoted, second["evidence"][0] in quoted) == (False, True)
