import json
import re

import pytest

from tests.graphs.test_research import OUTLINE
from tutorgraph import InputError
from tutorgraph.state import templates

NEW_FACT = "The gauge on the north pier recorded 731 high waters in one year."
BREAD = """# Baking bread

## Dough

Flour, yeast and salt are kneaded into a dough. Kneading stretches the gluten, which traps the gas that yeast makes.

## Ovens

A hot oven sets the crust. Steam keeps the crust soft while the loaf is still rising, and the crumb bakes evenly.
"""


@pytest.fixture(params=["book", "edition", "research"])
def finished(request, model, tmp_path):
    thread = request.getfixturevalue(request.param)
    thread.start(yes=True, out=tmp_path / "out", **({"outline": OUTLINE} if request.param == "research" else {}))
    model.calls.clear()
    return thread


@pytest.fixture
def written(book, model, tmp_path, monkeypatch):
    monkeypatch.setattr(templates, "with_ending", list)  # `finished` has the blocks that end a chapter
    book.start(yes=True, out=tmp_path / "out")
    model.calls.clear()
    return book


def by_id(thread):
    return {block["id"]: block for block in thread.blocks}


def resting_on(thread, is_hit):
    marks = [citation["id"] for citation in thread.document["citations"] if is_hit(citation)]
    return {block["id"] for block in thread.blocks if any(mark in block["markdown"] for mark in marks)}


def edit_a_cited_paragraph(thread, notes):
    """Puts a new fact in place of a cited sentence."""
    sections = [
        block for block in thread.blocks if block["type"] == "section" and "introduction_of" not in block["role"]
    ]
    for citation in thread.document["citations"]:
        file, quote = notes / citation["source"], citation["quote"].split(". ")[-1]
        text, count = re.subn(r"\s+".join(map(re.escape, quote.split())), NEW_FACT, file.read_text(encoding="utf-8"))
        if citation["id"] in sections[0]["markdown"] and len(quote) > 50 and count == 1:
            file.write_text(text, encoding="utf-8")
            return citation
    raise AssertionError("no sentence to edit")


def test_with_nothing_changed_no_call_is_made(finished, model):
    before = finished.document
    assert finished.change("update").document == before
    assert model.calls == []


def test_a_rename_moves_the_citations_and_costs_nothing(finished, model, notes):
    before, name = finished.blocks, finished.document["citations"][0]["source"]
    (notes / name).rename(notes / f"moved-{name}")
    finished.change("update")
    sources = {citation["source"] for citation in finished.document["citations"]}
    assert (name in sources, f"moved-{name}" in sources) == (False, True)
    assert (finished.blocks, model.calls) == (before, [])


def test_an_edit_rewrites_only_the_blocks_that_rest_on_it(finished, model, notes):
    before, edited = by_id(finished), edit_a_cited_paragraph(finished, notes)
    touched = resting_on(finished, lambda citation: citation["passage"] == edited["passage"])

    finished.change("update", yes=False)
    assert (finished.asked["kind"], set(finished.asked["blocks"])) == ("update", touched)
    assert model.calls == []

    after = by_id(finished.answer("accept"))
    assert finished.status == "complete"
    assert {name for name in before if before[name] != after.get(name)} == touched
    assert edited["passage"] not in finished.document["passages"]
    assert NEW_FACT[:-1] in json.dumps(finished.blocks)


def test_after_a_deletion_no_citation_points_at_the_file(finished, notes):
    before, name = by_id(finished), finished.document["citations"][0]["source"]
    touched = resting_on(finished, lambda citation: citation["source"] == name)
    (notes / name).unlink()
    after = by_id(finished.change("update"))
    assert finished.status == "complete"
    assert name not in {citation["source"] for citation in finished.document["citations"]}
    assert all(after[key] == block for key, block in before.items() if key not in touched and "[^" in block["markdown"])


@pytest.mark.parametrize("kind", ["book", "edition"])
def test_new_material_joins_its_chapter_or_is_offered_as_a_new_one(request, kind, notes):
    held_back = next(notes.glob("03*"))
    text = held_back.read_text(encoding="utf-8")
    thread = request.getfixturevalue(kind).start(yes=True)
    before, count = by_id(thread), len(thread.chapters)
    third = resting_on(thread, lambda citation: citation["source"] == held_back.name)
    (notes / "bread.md").write_text(BREAD, encoding="utf-8")
    (notes / "more.md").write_text(text.replace(" the ", " that same "), encoding="utf-8")

    assert "New chapter 'Baking bread'" in thread.change("update", yes=False).asked["summary"]
    after = by_id(thread.answer("accept"))
    assert [chapter["title"] for chapter in thread.chapters[count:]] == ["Baking bread"]
    assert {"bread.md", "more.md"} <= {citation["source"] for citation in thread.document["citations"]}
    changed = [block for key, block in before.items() if after.get(key) != block]
    # A source edition lays out the chapter that grew again.
    assert {block["id"] for block in changed} <= (third if kind == "edition" else set())


def test_the_plan_can_be_edited_and_chapters_that_stay_are_not_rewritten(written, model):
    second = written.chapters[1]
    plan = written.change("update", yes=False).asked["value"]
    plan["chapters"] = [plan["chapters"][1] | {"title": "Renamed"}, {"title": "Tide gauges"}]
    written.answer("feedback", text="hmm").answer("edit", value=plan)
    assert [chapter["title"] for chapter in written.chapters] == ["Renamed", "Tide gauges"]
    assert [block["id"] for block in written.chapters[0]["blocks"]] == [block["id"] for block in second["blocks"]]
    assert len(model.asked("plan_blocks")) == 1
    assert "Tide gauges" in json.dumps(written.document["chapters"][0])


def test_a_section_added_to_a_report_is_researched(research):
    plan = research.start(outline=OUTLINE[:1]).change("update", yes=False).asked["value"]
    plan["chapters"].insert(2, {"title": "Tide gauges"})
    research.answer("edit", value=plan)
    assert [chapter["title"] for chapter in research.chapters] == [
        "The answer in brief",
        "The tidal force",
        "Tide gauges",
        "Conclusion",
    ]
    assert research.status == "complete"


def test_a_cancelled_update_changes_nothing_and_can_be_made_later(written, notes):
    before = written.document
    edit_a_cited_paragraph(written, notes)
    assert written.change("update", yes=False).answer("cancel").document == before
    assert written.status == "complete"
    assert written.change("update").document != before


def test_revise_rewrites_one_block_and_restore_brings_it_back(written, model, tmp_path):
    before = written.document
    written.change("revise", chapter=2, block=1, instruction="Make it plainer.")
    old = [block for chapter in before["chapters"][1:] for block in chapter["blocks"]]
    assert [n for n, block in enumerate(written.blocks) if block != old[n]] == [len(written.chapters[0]["blocks"])]
    assert model.calls[0].task == "write_section"
    assert "Make it plainer." in model.calls[0].text

    assert written.change("restore").document == before
    assert json.loads((tmp_path / "out/book.json").read_text(encoding="utf-8")) == before


def test_a_failed_revision_keeps_the_text_and_is_not_a_success(written, model):
    before = written.blocks
    model.script("write_section", "")
    written.change("revise", chapter=1, block=1, instruction="Shorter.")
    assert (written.status, written.blocks) == ("failed", before)


def test_a_users_own_text_is_left_alone_and_its_changed_sources_are_named(written, model, notes):
    edited = written.document["citations"][0]
    written.change("revise", chapter=1, block=1, text=f"My own words.[^{edited['id']}]")
    assert (written.blocks[0]["markdown"], model.calls) == ("My own words.", [])

    (notes / edited["source"]).unlink()
    written.change("update")
    assert written.blocks[0]["markdown"] == "My own words."
    assert "sources of your own" in written.warnings


def test_a_hand_edit_is_not_overwritten_silently(written, tmp_path):
    (tmp_path / "out/book.md").write_text("My edit", encoding="utf-8")
    written.change("revise", chapter=1, block=1, text="New.")
    assert (tmp_path / "out/book.edited.md").read_text(encoding="utf-8") == "My edit"
    assert "by hand" in written.warnings


def test_a_bad_change_is_refused_and_the_next_one_works(written):
    for change in ({"chapter": 9, "instruction": "x"}, {"chapter": 1, "block": 99, "instruction": "x"}, {"chapter": 1}):
        with pytest.raises(InputError):
            written.change("revise", **change)
    with pytest.raises(InputError, match="no earlier version"):
        written.change("restore")
    assert written.change("update").status == "complete"


def test_a_source_editions_glossary_follows_an_edited_definition(edition, notes):
    def glossary():
        return {node["label"]: node["definition"] for node in edition.document["concept_graph"]["nodes"]}

    edition.start(yes=True)
    before, file = glossary(), notes / "02-the-tidal-force.md"
    file.write_text(re.sub(r"is\s+the\s+difference", "is the gap", file.read_text(encoding="utf-8")), encoding="utf-8")
    edition.change("update")
    assert "the gap" in glossary()["Tidal force"]
    assert [name for name, meaning in glossary().items() if meaning != before[name]] == ["Tidal force"]


def test_a_block_that_cannot_be_brought_up_to_date_is_a_gap(written, model, notes):
    edit_a_cited_paragraph(written, notes)
    model.script("mend", "No.")
    assert written.change("update").status == "partial"
    assert written.change("retry").status == "complete"


def test_a_source_edition_that_a_model_revised_still_names_its_sources_rights(edition, scripted, tmp_path):
    edition.start(yes=True, out=tmp_path / "out")
    edition.send({"change": {"action": "revise", "chapter": 1, "block": 1, "instruction": "Plainer."}, **scripted})
    text = (tmp_path / "out/book.md").read_text(encoding="utf-8")
    assert "remain under their rights" in text
    assert "no model was used" not in text
