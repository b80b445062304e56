"""One entry for each work, in the chosen style, with the user's corrections."""

import json
import re
from dataclasses import replace

import pytest

from tests.exports.documents import book
from tests.exports.test_typeset import words
from tutorgraph import InputError, export
from tutorgraph.errors import RunFailed
from tutorgraph.render import works
from tutorgraph.render.publish import publish
from tutorgraph.state.passages import Source

PAPER = Source("week_1/force.pdf", "Tidal friction", ("Ada van Berg", "Lind, Bo"), 1988)
OWN_STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" version="1.0" class="in-text">
<info><title>Own</title><id>own</id></info><citation><layout><text variable="title"/></layout></citation>
<bibliography><layout><text variable="title" prefix="See " suffix=" now"/></layout></bibliography></style>"""


def cited():
    made = book()
    made.sources[0] = PAPER
    return made


def markdown(document, folder, **options):
    export(document, "markdown", folder / "out.md", **options)
    return (folder / "out.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("style", "entry"),
    [
        (None, "Berg, A. van, & Lind, B. (1988). *Tidal friction*."),
        ("IEEE", "1] A. van Berg and B. Lind, “Tidal friction"),
        ("chicago", "Berg, Ada van, and Bo Lind. 1988. “Tidal Friction"),
    ],
)
def test_a_work_is_listed_once_and_each_note_has_its_page_and_quote(style, entry, tmp_path):
    text = markdown(cited(), tmp_path, citation_style=style).split("## References")[1]
    assert entry in text
    assert text.lower().count("tidal friction") == 1
    assert re.search(r"\[\^3\]: .*force.pdf, p. 9 — “The forces add up.”", text)


@pytest.mark.parametrize("style", sorted(path.stem for path in works.STYLES.glob("*.csl")))
def test_every_built_in_style_formats_an_entry(style):
    (work,) = works.formatted((PAPER,), style, "en").values()
    assert "tidal friction" in work.entry.lower() and "1988" in work.entry


def test_a_numeric_style_marks_the_text_with_the_work_and_page(tmp_path):
    export(cited(), "docx", tmp_path / "a.docx", citation_style="ieee")
    text = words(tmp_path / "a.docx")
    assert "each other.[1, p. 9]" in text
    assert "[1] week_1/force.pdf, p. 9 — “The forces add up.”" in text
    assert text.count("Tidal friction") == 1


def test_the_reader_uses_the_style(tmp_path):
    export(cited(), "html", tmp_path, citation_style="apa")
    listing = (tmp_path / "chapter-1.html").read_text(encoding="utf-8").split('class="references"')[1]
    assert listing.split("<template")[0].count("Berg, A. van, &amp; Lind, B. (1988). <em>Tidal friction</em>") == 1


def test_two_copies_of_a_paper_are_one_work_but_two_untitled_notes_are_not():
    sources = [PAPER, replace(PAPER, source="copy.pdf"), Source("a.md", "Notes"), Source("b.md", "Notes")]
    assert len(set(works.works(sources, "ieee", "en").values())) == 3


@pytest.mark.parametrize("name", ["Tide Office", "{Blue Ocean}", "王小明"])
def test_a_name_with_no_family_name_stays_whole(name):
    assert works.name_parts(name) == {"literal": name.strip("{}")}


def test_a_style_file_travels_with_the_book(tmp_path):
    (style := tmp_path / "own.csl").write_text(OWN_STYLE, encoding="utf-8")
    export(cited(), "html", tmp_path / "site", citation_style=style)
    style.unlink()
    assert "See Tidal friction now" in markdown(tmp_path / "site" / "book.json", tmp_path)


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "Cannot read"), ("<bibliography", "not a usable"), ('<link rel="independent-parent"/>', "not fetched")],
)
def test_a_bad_style_file_is_refused(content, said, tmp_path):
    if content:
        (tmp_path / "bad.csl").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=said):
        markdown(cited(), tmp_path, citation_style=tmp_path / "bad.csl")


def test_pandoc_runs_once_for_a_finished_book_and_its_failure_loses_nothing(tmp_path, monkeypatch):
    calls, real = [], works.run_pandoc
    monkeypatch.setattr(works, "run_pandoc", lambda *given, **more: calls.append(given) or real(*given, **more))
    works.formatted.cache_clear()
    publish(cited().model_copy(update={"status": "running"}), tmp_path)
    assert not calls
    publish(cited(), tmp_path)
    assert len(calls) == 1 and "--sandbox" in calls[0]

    def broken(*_, **__):
        raise RunFailed("Pandoc failed.")

    monkeypatch.setattr(works, "run_pandoc", broken)
    works.formatted.cache_clear()
    assert "no citation style" in publish(cited(), tmp_path)[0]
    assert "Tidal friction" in (tmp_path / "book.md").read_text(encoding="utf-8")


def test_a_correction_survives_an_update_and_a_rename(run, notes, tmp_path):
    assert "one of: acm, apa" in run("book", notes, "--citation-style", "apa7").stderr
    run("book", notes, "--thread", "t", "--out", "out", "--yes", "--citation-style", "ieee")
    name = json.loads((tmp_path / "out" / "book.json").read_bytes())["citations"][0]["source"]

    assert run("correct", "t", "nowhere.md", "--year", "2001").exit_code == 2
    assert run("correct", "t", name).exit_code == 2
    assert run("correct", "t", name, "--title", "Sea levels", "--author", "Ada Berg").exit_code == 0
    assert run("correct", "t", name, "--year", "2001").exit_code == 0
    (notes / name).rename(notes / "renamed.md")
    assert run("update", "t", "--yes").exit_code == 0

    text = (tmp_path / "out" / "book.md").read_text(encoding="utf-8")
    assert re.search("A. Berg, “Sea levels.*2001", text) and "renamed.md" in text
