import json
import os
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest

from tests.exports.documents import block, book, report, saying
from tutorgraph.blocks.flash_cards import Cards
from tutorgraph.errors import InputError
from tutorgraph.render.exports.formats import export
from tutorgraph.state.passages import Source


def deck(document, folder):
    """The notes by id, and the names of the decks."""
    export(document, "anki", folder / "deck.apkg")
    with zipfile.ZipFile(folder / "deck.apkg") as packed:
        collection = packed.extract("collection.anki2", folder)
    with closing(sqlite3.connect(collection)) as database:
        notes = {guid: fields.split("\x1f") for guid, fields in database.execute("select guid, flds from notes")}
        decks = json.loads(database.execute("select decks from col").fetchone()[0])
    return notes, {one["name"] for one in decks.values()}


def test_a_deck_holds_cards_and_questions_with_their_sources(tmp_path):
    notes, decks = deck(book(), tmp_path)
    card, question = notes.values()

    assert "Ocean tides::1 Forces" in decks
    assert r"\(\sqrt{gH}\)" in card[1]
    assert "force.pdf, p. 4" in card[2]
    assert "(B) Near new and full moon" in question[0]
    assert "Answer: B" in question[1]


def test_a_note_keeps_its_id_when_its_answer_or_place_changes(tmp_path):
    before, _ = deck(book(), tmp_path)
    revised = book()
    revised.title = "Tides, revised"
    revised.chapters.reverse()
    cards = next(one for one in revised.blocks() if one.type == "flash_cards")
    cards.data = Cards(cards=[{"front": "New", "back": "Card"}, {"front": "Wave speed", "back": "Depends on depth."}])

    after, _ = deck(revised, tmp_path)

    assert len(after) == 3
    assert "Depends on depth." in after[next(iter(before))][1]
    assert set(before) < set(after)


def test_a_card_holds_no_markup_or_command(tmp_path):
    back = r"<script>x</script> ![cat](https://example.org/c.png) [sound:a.mp3] [latex]\input{a}[/latex] $a<b[0]$"
    made = saying("Text.")
    made.chapters[0].blocks.append(block("flash_cards", data={"cards": [{"front": "Front", "back": back}]}))

    ((_, written, _),) = deck(made, tmp_path)[0].values()

    assert not any(sign in written for sign in ("<script", "<img", "[sound:", "[latex]"))
    assert r"\(a&lt;b[0]\)" in written


def test_bibtex_lists_the_cited_sources_as_text(tmp_path):
    made = report()
    made.sources[0] = Source("week_1/force.pdf", r"\input{secret} }", ("Wind and Tide Ltd",))
    export(made, "bibtex", tmp_path / "a.bib")
    written = (tmp_path / "a.bib").read_text(encoding="utf-8")

    assert written.count("@misc{") == 2
    assert written.count("{") == written.count("}")
    assert r"\input" not in written
    assert "author = {{Wind and Tide Ltd}}" in written
    assert r"Tides \& 100\% of" in written
    assert "doi = {10.1000/x_1}" in written
    assert "retracted" in written


def test_html_is_the_reader(tmp_path):
    export(book(), "html", tmp_path / "site")
    assert "Ocean tides" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("format", "out", "said"),
    [
        ("odt", "a.odt", "Choose one of: html, markdown"),
        ("anki", "a.apkg", "no flash cards"),
        ("bibtex", "a.bib", "cites no source"),
        ("markdown", "", "is a folder"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_leaves_nothing(tmp_path, format, out, said):
    with pytest.raises(InputError, match=said):
        export(saying("Text."), format, tmp_path / out)
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(InputError, match=r'pip install "\.\[export\]"'):
        export(book(), "pdf", tmp_path / "a.pdf")


def test_a_full_disk_leaves_the_earlier_export_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.md").write_text("earlier", encoding="utf-8")
    monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(InputError, match="No space left"):
        export(saying("Text."), "markdown", tmp_path / "a.md")
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["earlier"]
