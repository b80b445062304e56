"""The words of a PDF: those that can be seen, spelled as they are drawn, in the order in which they are read."""

import pytest

from tests.sources.samples import SCAN, line, lines, pdf, read, stream, text_of
from tests.sources.test_pdf import BODY


def text(*pages, **options):
    return text_of(read(pdf(*pages, **options), ".pdf"))


def table_to_unicode(letters):
    pairs = " ".join(f"<{code:02x}> <{letter.encode('utf-16-be').hex()}>" for code, letter in letters.items())
    return stream(f"{len(letters)} beginbfchar {pairs} endbfchar")


def font(name, differences=""):
    encoding = f"/Encoding << /Differences [{differences}] >>"
    return f"<< /Type /Font /Subtype /Type1 /BaseFont /{name} {encoding} /ToUnicode @0 >>"


def test_a_glyph_is_what_its_font_names_it_though_the_table_to_unicode_says_otherwise():
    wrong = table_to_unicode({1: "↵", 2: "\0", 3: "\ue01f"})
    page = line(r"The trade-o\001 is 5 \002 3, and a con\003ict.", 700, font="own")
    found = text(page, extra=[wrong, font("Times-Roman", "1 /ff /minus /fl")], fonts="/own @1")
    assert found == "The trade-off is 5 − 3, and a conflict."


def test_a_table_to_unicode_that_makes_sense_stands():
    page = line("An angle a is marked.", 700, font="own")
    found = text(page, extra=[table_to_unicode({ord("k"): "κ"}), font("Times-Roman", "107 /k")], fonts="/own @1")
    assert found == "An angle a is marκed."


@pytest.mark.parametrize("name", ["Helvetica", "Times-Roman", "Times-Bold"])
def test_a_ligature_with_no_name_is_told_by_its_shape(name):
    page = line(r"Merge con\002icts in a \001le.", 700, font="own")
    # A font that is not an object of its own cannot be corrected, so its names are out of reach.
    options = {"extra": [table_to_unicode({1: "\0", 2: "\0"})], "fonts": f"/own {font(name, '1 /fi /fl')}"}
    assert text(page, **options) == "Merge conflicts in a file."


SECRET = line("The answer is zzsecret here.", 600)
HIDING = {
    "clipped": f"q 0 650 612 100 re W n {SECRET} Q",
    "off the page": line("The answer is zzsecret here.", 900),
    "unpainted": f"q 3 Tr {SECRET} Q",
    "white on white": f"q 1 g {SECRET} Q",
    "the colour of its ground": f"q 0 0 1 rg 60 590 300 30 re f {SECRET} Q",
    "painted over": f"{SECRET} q 1 g 60 590 300 30 re f Q",
    "blacked out in part": f"{SECRET} 128 596 36 13 re f",
    "transparent": f"q /clear gs {SECRET} Q",
    "too small to see": line("The answer is zzsecret here.", 600, size=0.5),
    "in a layer that is off": f"/OC /layer BDC {SECRET} EMC",
    "struck out": f"{SECRET} 129 602.5 34 0.5 re f",
}


@pytest.mark.parametrize("hidden", HIDING.values(), ids=HIDING)
def test_what_cannot_be_seen_is_not_read(hidden):
    resources = "/ExtGState << /clear << /ca 0 >> >> /Properties << /layer @0 >>"
    catalog = "/OCProperties << /OCGs [@0] /D << /OFF [@0] >> >>"
    found = text(
        lines(BODY, 700) + hidden, extra=["<< /Type /OCG /Name (key) >>"], resources=resources, catalog=catalog
    )
    assert "twice a day" in found
    assert "secret" not in found


SHOWING = {
    "white on a dark panel": f"q 60 590 300 30 re f 1 g {SECRET} Q",
    "under a highlighter": f"{SECRET} q /faint gs 1 1 0 rg 60 590 300 30 re f Q",
    "inside a frame": f"{SECRET} 60 590 300 30 re S",
    "underlined": f"{SECRET} 72 598 120 0.5 re f",
    "grey": f"q 0.7 g {SECRET} Q",
}


@pytest.mark.parametrize("shown", SHOWING.values(), ids=SHOWING)
def test_what_can_be_seen_survives(shown):
    found = text(lines(BODY, 700) + shown, resources="/ExtGState << /faint << /ca 0.3 >> >>")
    assert "The answer is zzsecret here." in found


def test_the_unseen_text_over_a_scan_is_its_text():
    assert "twice a day" in text(f"{SCAN} 3 Tr {lines(BODY, 700)}")


def slide(*points):
    listed = (line(f"- {point}", 200 - 20 * number, x=30) for number, point in enumerate(points))
    return line("Kinds of tide", 240, x=30, size=18, font="bold") + "".join(listed)


def test_overlays_collapse_into_the_last_and_lose_nothing():
    first, second, passing = "Spring tides are the highest.", "Neap tides are the lowest.", "Guess which comes next."
    steps = [slide(first), slide(first, passing), slide(first, second), slide("A bore runs up a river.")]
    reading = read(pdf(*steps, size="360 270"), ".pdf")
    assert [text_of(reading).count(point) for point in (first, second, passing, "A bore")] == [1, 1, 1, 1]
    assert [passage.page for passage in reading.passages if first in passage.text] == [3]


@pytest.mark.parametrize("stored", ["as drawn", "as read"])
def test_arabic_is_in_logical_order(stored):
    units = ["ي", "ع", "ل", "و", " ", "ا", "ل", "م", "د", " ", "2", "5", " ", "م", "ث", "لا"]
    codes = {unit: 65 + number for number, unit in enumerate(dict.fromkeys(units))}
    places = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 10, 12, 13, 14, 15]  # a number runs from left to right
    drawn = [line(chr(codes[unit]), 700, x=400 - 6 * at, font="own") for unit, at in zip(units, places, strict=True)]
    page = "".join(one for one, unit in zip(drawn, units, strict=True) if unit != " ").splitlines(keepends=True)
    letters = table_to_unicode({code: unit for unit, code in codes.items()})
    found = text("".join(page[:: -1 if stored == "as drawn" else 1]), extra=[letters], fonts=f"/own {font('Courier')}")
    assert "يعلو المد 25 مثلا" in found


def test_headings_come_from_the_outline():
    page = line("Causes", 700) + lines(BODY, 680) + line("The Moon", 640) + lines("It pulls the sea.", 620)
    page += line("A LOUD ASIDE", 580, size=14, font="bold") + lines("It is the nearer body.", 560)
    outline = [
        "<< /First @1 /Last @1 >>",
        "<< /Title (Causes) /Parent @0 /First @2 /Last @2 /Dest [3 0 R /Fit] >>",
        "<< /Title (1.1 The Moon) /Parent @1 /Dest [3 0 R /Fit] >>",
    ]
    reading = read(pdf(page, extra=outline, catalog="/Outlines @0"), ".pdf")
    assert [passage.headings for passage in reading.passages] == [("Causes",), ("Causes", "The Moon")]


def test_headings_come_from_the_tags():
    typst = pytest.importorskip("typst")
    source = "#show heading: it => text(11pt, weight: 400, it)\n#set heading(bookmarked: false)\n"
    source += "= Causes\nThe sea is pulled.\n== The Moon\nIt is near.\n= Effects\nShips wait."
    found = [passage.headings for passage in read(typst.compile(source.encode()), ".pdf").passages]
    assert found == [("Causes",), ("Causes", "The Moon"), ("Effects",)]


def cells(rows, top=600):
    """Each row is its texts by their distance from the left of the page."""
    return "".join(line(cell, top - 14 * n, x=x) for n, row in enumerate(rows) for x, cell in row.items())


def test_a_spanning_header_names_each_of_its_columns():
    heads = [{176: "Spring", 296: "Neap"}, {72: "Port", 150: "High", 210: "Low", 270: "High", 330: "Low"}]
    rows = [{72: port, 150: "6.7", 210: "0.8", 270: "5.3", 330: "2.1"} for port in ("Dover", "Brest")]
    found = text(lines(BODY, 700) + cells(heads + rows))
    assert "| Port | Spring High | Spring Low | Neap High | Neap Low |" in found
    assert "| Brest | 6.7 | 0.8 | 5.3 | 2.1 |" in found


def test_a_cell_of_two_lines_between_rules_stays_one_cell():
    rows = [
        {72: "Tide", 200: "When"},
        {72: "Spring", 200: "At new and"},
        {200: "full Moon"},
        {72: "Neap", 200: "Between"},
    ]
    rules = "".join(f"70 {y} 220 0.4 re f " for y in (610, 596, 568, 554))
    assert "| Spring | At new and full Moon |\n| Neap | Between |" in text(lines(BODY, 700) + cells(rows) + rules)


def test_a_space_made_by_letter_spacing_is_kept():
    drawn = "BT /roman 12 Tf 72 700 Td (Tides rise in man) Tj 4 Tc [(yb) 333] TJ 0 Tc (ays of the coast.) Tj ET"
    [passage] = read(pdf(drawn, info="/Producer (Acrobat Distiller 5.0)"), ".pdf").passages
    assert passage.text == "Tides rise in many bays of the coast."
