"""What a PDF gives as a picture, and how a book shows it."""

import json

import pytest
from PIL import Image

from tests.sources.samples import line, lines, pdf, read, stream, text_of
from tests.sources.test_pdf import BODY
from tests.sources.test_pdf_text import cells, font, table_to_unicode
from tutorgraph import book_graph
from tutorgraph.home import assets_folder
from tutorgraph.render.exports.formats import export
from tutorgraph.sources.crops import image_file
from tutorgraph.state.document import load_document

CURVE = "q 1 0 0 RG 4 w 150 520 m 200 660 300 520 350 640 c S Q 140 510 m 360 510 l S " + line(
    "zzlabel", 560, x=300, size=7
)
BITMAP = "q 200 0 0 130 150 510 cm BI /W 1 /H 1 /BPC 8 /CS /RGB /F /AHx ID FF0000> EI Q "
CAPTION = "Figure 1: The height of the sea through one day."
AFTER = "The curve repeats about fifty minutes later on each of the following days."
FRACTION = line("a =", 600, x=250) + line("GM", 607, x=270) + "270 602.5 16 0.4 re f " + line("d", 593, x=275)


def figure_page(drawing):
    return lines(BODY, 700) + drawing + line(CAPTION, 490, x=150) + lines(AFTER, 450)


def images_of(reading):
    return [image for passage in reading.passages for image in passage.images]


def has_red(path):
    with Image.open(path) as picture:
        return (255, 0, 0) in {colour for _, colour in picture.convert("RGB").getcolors(1 << 20)}


@pytest.mark.parametrize("drawing", [CURVE, BITMAP], ids=["vector", "bitmap"])
def test_a_figure_is_cropped_with_its_caption_when_it_is_first_needed(drawing):
    reading = read(pdf(figure_page(drawing)), ".pdf")
    [image] = images_of(reading)

    assert (image.kind, image.caption, image.page) == ("figure", CAPTION, 1)
    assert 495 < image.box[1] < image.box[3] < 685
    assert "zzlabel" not in text_of(reading)
    assert AFTER in text_of(reading)
    assert not list(assets_folder().glob("*.png"))
    assert has_red(image_file(image))


def test_a_crop_is_found_on_a_page_that_is_turned_and_trimmed():
    turned = f"0 1 -1 0 900 100 cm {figure_page(BITMAP)}"
    [image] = images_of(read(pdf(turned, size="1000 800] /Rotate 90 /CropBox [50 120 800 700"), ".pdf"))
    with Image.open(image_file(image)) as picture:
        assert picture.width > picture.height
        assert [picture.getpixel(at)[:3] for at in ((9, 9), (picture.width - 9, picture.height - 9))] == [
            (255, 0, 0)
        ] * 2


def test_a_picture_needs_no_caption_but_a_logo_or_a_panel_is_none():
    logo = "q 60 0 0 40 500 740 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
    panel = "q 0.9 g 60 670 320 50 re f Q "
    pages = [logo + panel + lines(f"{BODY} So says {name}.", 700) for name in ("Airy", "Kelvin", "Laplace")]
    reading = read(pdf(*pages, logo + lines(AFTER, 700) + BITMAP), ".pdf")
    assert [image.page for image in images_of(reading)] == [4]
    assert "So says Kelvin" in text_of(reading)


def test_a_displayed_fraction_is_a_crop_and_a_plain_equation_is_text():
    reading = read(pdf(lines(BODY, 700) + FRACTION + lines(AFTER, 550) + line("h = 2 r", 520, x=250)), ".pdf")
    [image] = images_of(reading)
    assert text_of(reading).split("\n\n")[1:] == [f"![formula]({image.asset})", AFTER, "h = 2 r"]


def test_a_fraction_in_a_sentence_keeps_its_bar():
    page = line("The pull on the water is", 600) + line("2GM", 604, x=170, size=7) + "170 602.3 15 0.4 re f "
    page += line("R+d", 596, x=171, size=7) + line("at the point under the Moon.", 600, x=188)
    assert "is (2GM)/(R+d) at the point" in text_of(read(pdf(page), ".pdf"))


def test_a_sign_that_cannot_be_read_is_marked_and_its_line_is_shown():
    page = line(r"The range of the tide is \001 4 metres here.", 700, font="own")
    options = {"extra": [table_to_unicode({1: "\0"})], "fonts": f"/own {font('Times-Roman', '1 /plusminus')}"}
    assert "is [?] 4 metres here.\n\n![formula](" in text_of(read(pdf(page, **options), ".pdf"))


def test_the_letters_of_a_formula_that_are_stored_as_spaces_do_not_vanish():
    page = line("The height at time", 700) + line("t", 700, x=150, font="own") + line("is measured.", 700, x=157)
    options = {"extra": [table_to_unicode({ord("t"): " "})], "fonts": f"/own {font('CambriaMath')}"}
    assert "at time [?] is measured.\n\n![formula](" in text_of(read(pdf(page, **options), ".pdf"))


def test_a_table_whose_cells_have_no_certain_place_is_a_crop():
    rows = [
        {72: "Port", 150: "High", 200: "Low"},
        {72: "Dover", 150: "6.7", 200: "0.8"},
        {72: "Brest", 150: "about the same"},
    ]
    reading = read(pdf(lines(BODY, 700) + cells(rows)), ".pdf")
    assert [image.kind for image in images_of(reading)] == ["table"]
    assert "Dover" not in text_of(reading)


def test_text_that_a_placed_page_hides_beyond_its_frame_is_not_read():
    placed = stream(
        line("zzcropped words", 300) + line("The placed words show.", 20, x=10), "/Subtype /Form /BBox [0 0 200 50]"
    )
    page = lines(BODY, 700) + "q 1 0 0 1 72 200 cm /placed Do Q"
    found = text_of(read(pdf(page, extra=[placed], resources="/XObject << /placed @0 >>"), ".pdf"))
    assert "The placed words show." in found
    assert "zzcropped" not in found


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "tides.pdf").write_bytes(
        pdf(figure_page(CURVE), lines(AFTER[:-1] + ", as:", 700) + FRACTION)
    )
    return tmp_path / "course"


def test_a_book_shows_and_credits_its_crops_even_after_the_file_has_gone(course, tmp_path):
    book = book_graph().invoke({"sources": [str(course)], "yes": True})["book"]
    (course / "tides.pdf").unlink()
    export(load_document(book), "html", tmp_path / "site")

    for name in ("book.md", "chapter-1.html"):
        written = (tmp_path / "site" / name).read_text(encoding="utf-8").partition("<template")[0]
        assert "Source: tides.pdf, p. 1" in written
        assert "Source: tides.pdf, p. 2" in written
    assert (tmp_path / "site" / "book.md").read_text(encoding="utf-8").count(f"\n{CAPTION}") == 1
    markdown = (tmp_path / "site" / "book.md").read_text(encoding="utf-8")
    shown = [path for path in (tmp_path / "site" / "figures").glob("*.png") if path.name in markdown]  # not the quotes'
    assert sorted(map(has_red, shown)) == [False, True]


def test_no_pictures_leaves_them_all_out_and_says_where_a_formula_is(course, tmp_path):
    book_graph().invoke({"sources": [str(course)], "yes": True, "pictures": False, "out": str(tmp_path / "site")})
    export(
        load_document(json.loads((tmp_path / "site" / "book.json").read_bytes())),
        "markdown",
        tmp_path / "again" / "book.md",
    )

    assert not list(tmp_path.rglob("*.png"))
    assert "Not shown here; see tides.pdf, p. 2" in (tmp_path / "again" / "book.md").read_text(encoding="utf-8")
