"""What a citation shows of its PDF."""

import asyncio
import json

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from tests.cli.conftest import run  # noqa: F401
from tests.sources.samples import line, lines, pdf, read
from tutorgraph import book_graph
from tutorgraph.render.publish import publish
from tutorgraph.sources.quoted_lines import quote_crops
from tutorgraph.state.document import load_document

OPENING = """The Moon pulls on the oceans of the Earth and raises two bulges of water that
travel around the planet once in each lunar day, as sailors have always known."""
BEFORE_BREAK = """Friction on the sea bed slows the bulges down, so that high water comes late in
every harbour along the coast. Shallow seas take most of the energy and they"""
AFTER_BREAK = """grow warmer. Narrow bays can raise the tide to sixteen metres when their own
period matches that of the Moon, as happens in the Bay of Fundy each day."""
SEEDS = """Seeds wait in the soil through the winter until warmth and water wake them, and
then the root comes out first and anchors the young plant before any leaf opens."""


def tides(**options):
    first = lines(OPENING, 700) + lines(BEFORE_BREAK, 110) + line("211", 40, x=300)
    return pdf(first, lines(AFTER_BREAK, 700) + line("212", 40, x=300), **options)


def evidence(out):
    pages = [BeautifulSoup(path.read_text(), "html.parser") for path in sorted(out.glob("chapter-*.html"))]
    return [one for page in pages for one in json.loads(page.select_one("#the_evidence").text).values()]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (tides(), ("211", "212")),
        (tides(catalog="/PageLabels << /Nums [0 << /S /r /St 4 >>] >>"), ("iv", "v")),
        (pdf(*(lines(text, 700) + line("Spring 2024", 40, size=8) for text in (OPENING, SEEDS))), ()),
        (pdf(lines(OPENING, 700), *(lines(SEEDS, 700 - n) + line(n, 40) for n in (52, 53))), ("51", "52", "53")),
    ],
    ids=["printed", "stated", "a year is no page number", "an unnumbered first page"],
)
def test_pages_are_named_by_their_printed_numbers(data, expected):
    assert read(data, ".pdf").source.page_labels == expected


def test_a_quote_after_a_page_break_has_its_own_page_and_one_across_it_shows_both():
    reading = read(tides(), ".pdf")
    assert [one.page for one in reading.passages if "Narrow bays" in one.text] == [2]
    crops = quote_crops(reading.source.pdf, 1, "Shallow seas take most of the energy and they grow warmer.")
    assert [(one.page, round((one.box[3] - one.box[1]) / 12)) for one in crops] == [(1, 1), (2, 1)]
    assert quote_crops(reading.source.pdf, 1, "These words stand nowhere in the document at all.") == []


def test_crops_hold_the_quoted_lines_alone_and_originals_are_published_only_on_request(run, tmp_path):  # noqa: F811
    course, out = tmp_path / "course", tmp_path / "out"
    course.mkdir()
    for name, data in {"tides.pdf": tides(), "seeds.pdf": pdf(lines(SEEDS, 700))}.items():
        (course / name).write_bytes(data)
    (course / "exam-solutions.pdf").write_bytes(pdf(lines(SEEDS.replace("Seeds", "Answers"), 600)))
    asyncio.run(book_graph().ainvoke({"sources": [course], "out": tmp_path / "plain", "yes": True}))
    assert evidence(tmp_path / "plain") and not list((tmp_path / "plain").rglob("*.pdf"))

    run("book", course, "--yes", "--out", out, "--thread", "t", "--originals")
    assert sorted(path.name.partition("-")[0] for path in out.rglob("*.pdf")) == ["seeds", "tides"]
    [bays] = [one for one in evidence(out) if "Narrow bays" in one["quote"]]
    [crop], (path, _, page) = bays["crops"], bays["original"].partition("#")
    assert (crop["page"], page, (out / path).read_bytes()) == ("p. 212", "page=2", tides())
    with Image.open(out / crop["src"]) as picture:
        assert 40 < picture.height < 60 and picture.convert("L").getextrema() == (0, 255)  # two lines, with ink

    run("update", "t", "--exclude", "seeds.pdf")
    assert run("resume", "t", "--accept").exit_code == 0
    assert [one.name for one in out.rglob("*.pdf")] == [path.partition("/")[2]]
    run("restore", "t")
    assert any("Seeds" in one["quote"] for one in evidence(out)) and len(list(out.rglob("*.pdf"))) == 1

    course.rename(tmp_path / "moved")
    book = load_document(json.loads((tmp_path / "plain/book.json").read_text()))
    publish(book, tmp_path / "again")
    assert all(one["crops"] for one in evidence(tmp_path / "again"))
    publish(book.model_copy(update={"pictures": False}), tmp_path / "again")
    assert not list((tmp_path / "again").rglob("*.png"))
