import io

import pypdfium2
import pytest

from tests.sources.samples import SCAN, line, lines, pdf, read, text_of
from tutorgraph.sources.parts import Unreadable
from tutorgraph.sources.readers import ocr
from tutorgraph.sources.readers.pdf import reader as pdf_reader

BODY = "The tide rises twice a day on most coasts of the world, and its\nrange depends on the shape of the basin."


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


def furniture(page):
    return line("Journal of Tides", 760, size=8) + line(str(page), 40, x=300)


@pytest.fixture
def paper():
    first = (
        line("Why Tides Lag", 700, size=18, font="bold")
        + line("Ann Lee, Bo Wu", 670, font="bold")
        + line("University of the Coast", 658)
        + line("Abstract", 620, size=12, font="bold")
        + lines(BODY, 600)
        + line("1 INTRODUCTION", 550, size=12, font="bold")
        + lines("Friction on the sea bed delays the water, and so the astro-\nnomical forcing leads it by", 530)
        + line("Published in 2019. doi:10.1234/tides.7", 80, size=8)
    )
    second = lines("about an hour at the mouth of the estuary.", 700) + lines("Neap tides are the weakest of all.", 660)
    third = line("References", 700, size=12, font="bold") + line("Airy, G. 1845. Friction and tides.", 680)
    return read(pdf(*(page + furniture(n) for n, page in enumerate([first, second, third], 1))), ".pdf")


def test_a_paper_states_its_title_authors_year_and_doi(paper):
    source = paper.source
    assert (source.title, source.authors) == ("Why Tides Lag", ("Ann Lee", "Bo Wu"))
    assert (source.year, source.doi) == (2019, "10.1234/tides.7")


def test_only_the_body_is_evidence_and_hyphenation_is_mended(paper):
    text = text_of(paper)
    assert "the astronomical forcing" in text
    assert not any(debris in text for debris in ("Journal", "University", "Airy", "Published"))


def test_a_sentence_that_crosses_a_page_is_whole_on_the_page_that_has_more_of_it(paper):
    found = {passage.page: passage for passage in paper.passages}
    assert found[1].text.endswith("leads it by about an hour at the mouth of the estuary.")
    assert found[2].text.startswith("Neap tides")
    assert found[2].headings == ("Why Tides Lag", "Introduction")


def test_columns_drawn_a_row_at_a_time_are_read_in_turn():
    rows = [
        (f"left column has its {word} row", f"right column has its {word} row") for word in ("first", "next", "last")
    ]
    page = "".join(line(a, 700 - 12 * n) + line(b, 700 - 12 * n, x=320) for n, (a, b) in enumerate(rows))

    text = text_of(read(pdf(page), ".pdf"))
    assert text.index("left column has its last") < text.index("right column has its first")


def test_tables_listings_indices_and_defined_terms_keep_their_form():
    cells = [["Port", "Range"], ["Dover", "5.9"], ["Brest", "5.4"]]
    table = "".join(
        line(cell, 600 - 12 * r, x=72 + 120 * c) for r, row in enumerate(cells) for c, cell in enumerate(row)
    )
    index = (
        "BT /roman 10 Tf 72 500 Td (The height h) Tj /roman 7 Tf -2 Ts (2) Tj /roman 10 Tf 0 Ts ( is called the ) Tj "
    )
    term = "/italic 10 Tf (tidal range) Tj /roman 10 Tf ( here.) Tj ET\n"
    text = text_of(read(pdf(lines(BODY, 700) + table + index + term + lines("x = 1\ny = 2", 450, font="mono")), ".pdf"))

    assert "| Port | Range |\n| --- | --- |\n| Dover | 5.9 |" in text
    assert "The height h₂ is called the *tidal range* here." in text
    assert "```\nx = 1\ny = 2\n```" in text


def test_scanned_pages_are_named_and_the_rest_is_read(without_ocr):
    reading = read(pdf(lines(BODY, 700), SCAN, SCAN, SCAN, "", SCAN), ".pdf")

    assert "twice a day" in text_of(reading)
    assert "pages 2-4, 6" in reading.note
    assert "[ocr]" in reading.note


@pytest.mark.parametrize(
    ("data", "reason"),
    [(pdf(SCAN), "no text layer"), (pdf(line("Hi", 700), locked=True), "password"), (b"%PDF-1.4 cut", "damaged")],
    ids=["scanned", "locked", "damaged"],
)
def test_a_refusal_says_why(without_ocr, data, reason):
    with pytest.raises(Unreadable, match=reason):
        read(data, ".pdf")


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_PAGES", 2)
    with pytest.raises(Unreadable, match="3 pages and the limit is 2"):
        read(pdf("", "", ""), ".pdf")


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
def test_a_scan_is_read_with_the_extra():
    scan = io.BytesIO()
    pypdfium2.PdfDocument(pdf(lines(BODY, 700)))[0].render(scale=3).to_pil().save(scan, "PDF", resolution=216)

    assert "twice a day" in text_of(read(scan.getvalue(), ".pdf"))
