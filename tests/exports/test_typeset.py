"""PDF, EPUB and DOCX, read back as their readers would."""

import re
import shutil
import subprocess
import zipfile
from contextlib import closing
from xml.etree import ElementTree

import pypdfium2
import pytest

from tests.exports.documents import book, report, saying
from tutorgraph.errors import InputError
from tutorgraph.home import assets_folder
from tutorgraph.render.exports.formats import export

typst = pytest.importorskip("typst")
each_format = pytest.mark.parametrize("format", ["pdf", "epub", "docx"])


def markup(path):
    with zipfile.ZipFile(path) as packed:
        names = [name for name in packed.namelist() if re.search(r"/ch\d+\.xhtml|word/document.xml$", name)]
        return [packed.read(name).decode() for name in names]


def words(path):
    if path.suffix == ".pdf":
        with closing(pypdfium2.PdfDocument(path)) as pages:
            found = " ".join(page.get_textpage().get_text_range() for page in pages)
    else:
        found = " ".join("".join(ElementTree.fromstring(part).itertext()) for part in markup(path))
    return " ".join(re.sub("[\ufffe\u2060]", "", found).split())


def exported(document, format, folder):
    path = folder / f"out.{format}"
    return path, export(document, format, path)


@each_format
def test_a_book_keeps_its_citations_gaps_and_answers(format, tmp_path):
    path, warnings = exported(book(), format, tmp_path)
    text = words(path)

    assert warnings == []
    assert re.search(r"cheese\. ?\[1 unsupported\]", text)
    assert "$5 and $10" in text
    assert "could not be written: Quiz: resonance" in text
    assert text.index("Bays ring") < text.index("reinforce each other") < text.rindex("week_1/force.pdf, p. 4")


@each_format
def test_a_report_says_what_failed_and_quotes_its_evidence(format, tmp_path):
    text = words(exported(report(), format, tmp_path)[0])
    for expected in ("Why do tides lag behind the Moon?", "arXiv answered 503.", "(retracted)", "The forces add up."):
        assert expected in text


@each_format
def test_text_never_becomes_a_command(format, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("CLASSIFIED", encoding="utf-8")
    said = ['#panic("x")', "@label <tag> // rest", r"\input{a}", "</w:t><script>"]
    reads = f'#read("{secret}") ![a]({secret}) $\\text{{"\\#read("{secret.name}")"}}$ $\\input{{{secret}}}$'
    fences = "```{=typst}\n#panic()\n```\n\n```{=openxml}\n<w:broken>\n```\n\n```{=html}\n<broken>\n```"

    path, _ = exported(saying("\n\n".join([*said, reads, fences, "\x0c\x1b"]), title='"#panic()'), format, tmp_path)

    assert all(line in words(path) for line in [*said, "<w:broken>"])
    assert "CLASSIFIED" not in words(path)


@each_format
def test_a_bad_formula_or_image_costs_only_itself(format, tmp_path):
    made = book()
    made.chapters[2].blocks[0].markdown = r"Here $\nosuch{x}$, $\def\a{\a\a}\a$ and ${\rm a} \over b$ stand."
    (assets_folder() / "0a1b.png").write_bytes(b"not a picture")

    path, warnings = exported(made, format, tmp_path)

    assert len(warnings) == 3
    assert all(any(name in warning for warning in warnings) for name in (r"\nosuch", r"\def", "Bulges"))
    assert r"\nosuch{x}" in words(path)


def test_a_formula_too_deep_for_typst_is_shown_as_latex(tmp_path):
    _, warnings = exported(saying("$x$, $y$ and $" + "\\sqrt{" * 90 + "x" + "}" * 90 + "$"), "pdf", tmp_path)
    assert len(warnings) == 1


def test_a_pdf_has_bookmarks_for_its_chapters(tmp_path):
    with closing(pypdfium2.PdfDocument(exported(book(), "pdf", tmp_path)[0])) as pages:
        titles = [" ".join(mark.get_title().split()) for mark in pages.get_toc() if mark.level == 0]
    assert titles == ["How to read this book", "1 Forces", "2 Real seas", "Answers", "Notes", "References", "Colophon"]


def test_a_long_word_in_a_table_stays_in_its_column(tmp_path):
    rows = [
        "| What | CongestionWindow | CongestionThreshold | Phase |",
        "|-|-|-|-|",
        f"| {'words ' * 40} | 1 | 2 | 3 |",
    ]
    with closing(pypdfium2.PdfDocument(exported(saying("\n".join(rows)), "pdf", tmp_path)[0])) as pages:
        text = pages[2].get_textpage()
        start, length = text.search("CongestionThreshold").get_next()
        assert text.get_charbox(start + length - 1)[2] < text.get_charbox(text.search("Phase").get_next()[0])[0]


def test_chinese_is_set_in_a_chinese_font(tmp_path):
    if not any("CJK" in family for family in typst.Fonts().families()):
        pytest.skip("no Chinese font is installed")
    path, warnings = exported(saying("**注意：**潮汐是\n海水的涨落。", language="zh"), "pdf", tmp_path)
    assert warnings == []
    assert "潮汐是海水的涨落" in words(path)


def test_a_missing_font_is_an_error_and_a_missing_symbol_a_warning(tmp_path, monkeypatch):
    built_in = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda: built_in)

    with pytest.raises(InputError, match=r"汐潮.*fonts-noto-cjk"):
        exported(saying("潮汐"), "pdf", tmp_path)
    assert not list(tmp_path.iterdir())

    path, warnings = exported(book().model_copy(update={"description": "A wave: 🌊"}), "pdf", tmp_path)
    assert "A wave: [U+1F30A]" in words(path)
    assert "Tidal force" in words(path)  # the figures have letters too
    assert len(warnings) == 1


def test_word_gets_real_equations_and_working_citation_links(tmp_path):
    path, _ = exported(book(), "docx", tmp_path)
    (body,) = markup(path)

    assert "<m:f>" in body and r"\frac" not in body
    assert body.count("<pic:pic") == 6
    assert set(re.findall(r'w:anchor="([^"]+)"', body)) <= set(re.findall(r'w:name="([^"]+)"', body))


@pytest.mark.skipif(not (shutil.which("epubcheck") and shutil.which("java")), reason="needs epubcheck")
def test_an_epub_passes_epubcheck(tmp_path):
    made = book()
    made.chapters[2].blocks[0].markdown = "[a](b.md) [c](http://x_y/%zz) [d](https://example.org/a[1]#b#c) [^none]"
    made.chapters[2].title = "Seas of depth $H$"
    path, _ = exported(made, "epub", tmp_path)
    program = shutil.which("epubcheck")
    command = ["java", "-jar", program] if zipfile.is_zipfile(program) else [program]  # Debian installs the jar itself

    checked = subprocess.run([*command, "--failonwarnings", path], capture_output=True, text=True)

    assert checked.returncode == 0, checked.stderr
    assert "<mfrac>" in "".join(markup(path))
