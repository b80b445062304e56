import io
import random

import pytest
from lxml import etree
from pptx import Presentation
from pptx.util import Inches

from tests.sources.samples import png, text_of
from tutorgraph.home import assets_folder
from tutorgraph.sources.formats import parse
from tutorgraph.sources.parts import SourceFile

OFFICE = "http://schemas.openxmlformats.org"
SPACES = f'xmlns:a="{OFFICE}/drawingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math" xmlns:a14="a14"'


@pytest.fixture
def deck():
    return Presentation()


def read(deck, **options):
    deck.save(saved := io.BytesIO())
    return parse(SourceFile(saved.getvalue(), ".pptx", **options))


def add_slide(deck, title="Tides", layout=5):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    return slide


def add_box(slide, text, left=1, top=2, width=4, height=1):
    box = slide.shapes.add_textbox(*map(Inches, (left, top, width, height)))
    box.text_frame.text = text
    return box


def add_markup(slide, markup):
    box = add_box(slide, "")
    box.element.txBody.append(etree.fromstring(f"<a:p {SPACES}>{markup}</a:p>"))
    return box


def test_slides_keep_their_numbers_lists_and_pictures_and_notes_only_when_asked(deck):
    add_slide(deck, layout=0)
    add_slide(deck, "Answers").element.set("show", "0")
    slide = add_slide(deck, "Causes", layout=1)
    slide.placeholders[1].text = "The Moon\nIts pull\nThe Sun"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.notes_slide.notes_text_frame.text = "Mention the basin."
    slide.shapes.add_picture(io.BytesIO(png()), 0, 0)

    title, causes = read(deck).passages
    assert (title.page, title.text) == (1, "Tides")
    assert (causes.page, causes.headings) == (3, ("Tides", "Causes"))
    assert causes.text == "- The Moon\n  - Its pull\n- The Sun"
    assert (assets_folder() / causes.images[0].asset).read_bytes() == png()
    assert read(deck, notes=True).passages[1].text == causes.text + "\n\nMention the basin."


def test_indices_and_symbols_stay_and_hidden_text_goes(deck):
    runs = [("/>", "10"), ("baseline='30000'/>", "-3 "), ("strike='sngStrike'/>", "zz"), ("/>", "g of H")]
    runs += [("baseline='-25000'/>", "2"), ("><a:latin typeface='Symbol'/></a:rPr>", " m")]
    runs += [("><a:sym typeface='Wingdings'/></a:rPr>", "\uf0e0m")]
    add_markup(slide := add_slide(deck), "".join(f"<a:r><a:rPr {look}<a:t>{text}</a:t></a:r>" for look, text in runs))
    add_box(slide, "zz").element.nvSpPr.cNvPr.set("hidden", "1")
    add_box(slide, "zz", left=-9)

    assert text_of(read(deck)) == "10⁻³ g of H₂ μ→m"


def test_an_equation_is_latex_in_its_sentence(deck):
    half = "<m:f><m:num><m:r><a:rPr/><m:t>𝑣</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    markup = f"<a:r><a:t>It is </a:t></a:r><a14:m><m:oMath>{half}</m:oMath></a14:m><a:r><a:t> here.</a:t></a:r>"
    shape = add_markup(add_slide(deck), markup).element
    wrapper = etree.fromstring(f"<AlternateContent xmlns='{OFFICE}/mc'><Choice/><Fallback/></AlternateContent>")
    shape.addnext(wrapper)
    wrapper[0].append(shape)

    assert text_of(read(deck)) == r"It is $\frac{v}{2}$ here."


@pytest.mark.parametrize("seed", range(5))
def test_columns_stay_under_their_headings(deck, seed):
    chance, slide = random.Random(seed), add_slide(deck)
    boxes = [("Two kinds", 0.5, 1.5, 9, 0.5)]
    for left, name in ((0.5, "Spring"), (3.5, "Neap"), (6.5, "Mixed")):
        boxes += [(name, left, 2.2, 3, 0.6), (f"{name} tides come\nand go", left, 2.8, 3, 2)]
    boxes += [("All are regular", 0.5, 6, 9, 0.5)]
    for text, left, top, *size in chance.sample(boxes, len(boxes)):
        add_box(slide, text, left + chance.uniform(-0.1, 0.1), top + chance.uniform(-0.05, 0.05), *size)

    assert text_of(read(deck)).split() == " ".join(box[0] for box in boxes).split()


def test_labels_stay_beside_their_descriptions(deck):
    slide, rows = (
        add_slide(deck),
        [("Ebb", "The water runs out of the bay and leaves the flats dry"), ("Flood", "It returns")],
    )
    for top, (label, description) in enumerate(rows, 2):
        add_box(slide, label, 0.5, top, 2), add_box(slide, description, 3, top, 6)

    assert text_of(read(deck)).split("\n\n") == [text for row in rows for text in row]


def test_a_sentence_broken_to_fit_its_box_is_joined_and_a_blank_is_shown(deck):
    add_box(slide := add_slide(deck), "It is the most work that\nthe tide can do\nSome of it is lost\na) as heat")
    add_markup(slide, "<a:r><a:t>Ebb</a:t></a:r><a:r><a:rPr u='sng'/><a:t>     </a:t></a:r><a:r><a:t>flood</a:t></a:r>")

    *lines, blank = text_of(read(deck)).split("\n\n")
    assert lines == ["It is the most work that the tide can do", "Some of it is lost", "a) as heat"]
    assert blank.replace("\\", "") == "Ebb ____ flood"
