import io
import zipfile

import pytest

from tests.sources.samples import read
from tutorgraph.sources.misreading import misreading_note
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile

SEEN = "The Moon pulls hardest on the side of the Earth that faces it, and the water there bulges outwards."
LOST = "Twice in each month our Sun lines up with that pull, so every harbour along this coast sees greater ranges."


def note_on_pages(*pairs):
    parts = [Part(text, page=page) for page, (_, text) in enumerate(pairs, 1) if text]
    return misreading_note(ParsedFile(parts, pages=[layer for layer, _ in pairs]), SourceFile(b"", ".pdf"))


@pytest.mark.parametrize(
    ("layer", "text", "warning"),
    [
        (LOST, "", "much of its text on page 2 could not be read"),
        ("From 18 to 22, 30 to 35 or 40 to 45", "From 1822, 3035 or 4045", "numbers on page 2 were lost or changed"),
        ("50 μg ± 2 μg at 9 °C", "50 g 2 g at 9 C", "symbols on page 2 were lost or changed"),
        ("a trade", "a tr\ufffd\ufffd\ufffde", "characters on page 2 came out garbled"),
    ],
)
def test_a_loss_is_reported_once_with_its_page(layer, text, warning):
    assert note_on_pages((SEEN, SEEN), (layer, text)).count(warning) == 1


def test_indices_and_formulas_raise_no_alarm():
    assert (
        note_on_pages(("109 or 10 8, 2 31, 57, 64: α β γ", r"10⁹ or 10⁸, 2³¹, 5⁷, $6^{4}$: $\alpha \beta \gamma$"))
        == ""
    )


def archive(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return data.getvalue()


def word(properties):
    runs = f"<p><r><t>{SEEN}</t></r></p><p><r><rPr>{properties}</rPr><t>{LOST}</t></r></p>"
    return archive({"word/document.xml": f"<document xmlns='w'>{runs}</document>"})


def slides(attribute):
    return archive(
        {
            "ppt/presentation.xml": "<p xmlns:r='r'><sldId id='9' r:id='a'/></p>",
            "ppt/_rels/presentation.xml.rels": "<links><link Id='a' Target='slides/s.xml'/></links>",
            "ppt/slides/s.xml": f"<sld {attribute}><p><r><t>{LOST}</t></r></p></sld>",
        }
    )


@pytest.mark.parametrize(
    ("suffix", "visible", "hidden"),
    [
        (".docx", word("<b/>"), word("<vanish/>")),
        (".pptx", slides(""), slides("show='0'")),
        (".tex", f"\\begin{{document}}\n{LOST}\n".encode(), f"\\begin{{document}}\\iffalse\n{LOST}\n\\fi".encode()),
        (".rst", LOST.encode(), f"..\n   {LOST}".encode()),
        (".html", f"<p>{LOST}".encode(), f"<!-- {LOST} -->".encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_lost_text_is_missed_in_any_format_unless_it_was_hidden(suffix, visible, hidden):
    draft = ParsedFile([Part(SEEN)])
    assert "could not be read" in misreading_note(draft, SourceFile(visible, suffix))
    assert misreading_note(draft, SourceFile(hidden, suffix)) == ""


def test_a_reading_carries_the_warning():
    assert "could not be read" in read(f"<main>{SEEN}</main><p>{LOST}</p>", ".html").note
    assert read(f"<p>{SEEN}</p><p hidden>{LOST}</p><nav><p>{LOST}</p></nav>", ".html").note == ""
    assert read(f"{SEEN}\n\n~~{LOST}~~\n\n```{{r, include=FALSE}}\n{LOST}\n```", ".rmd").note == ""


def test_the_numbers_in_a_tag_with_an_address_are_not_missed():
    tag = '<img width="307" alt="shot of 2017-03-31" src="https://example.org/a.png">'
    assert misreading_note(ParsedFile([Part(SEEN)]), SourceFile(f"{SEEN}\n\n{tag}\n".encode(), ".md")) == ""
