"""Word, OpenDocument, RTF, spreadsheets and EPUB. Every word that begins with zz is hidden by its author."""

import pytest

from tests.sources.samples import png, read, text_of, zipped
from tutorgraph import pandoc
from tutorgraph.home import assets_folder
from tutorgraph.sources.formats import check_suffix
from tutorgraph.sources.parts import Unreadable

OFFICE = "http://schemas.openxmlformats.org"
DUBLIN = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
WORD = f"""xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math"
    xmlns:r="{OFFICE}/officeDocument/2006/relationships" xmlns:mc="{OFFICE}/markup-compatibility/2006"
    xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" """
OPEN = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name.replace("draw", "drawing")}:1.0"'
    for name in ("office", "text", "style", "draw")
)


def run(text, formats=""):
    return f"<w:r><w:rPr>{formats}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def word(*paragraphs, styles="", **members):
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    members["word/document.xml"] = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return read(zipped(members | {"word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>"}), ".docx")


def ebook(pages, **members):
    items = "".join(f'<item id="{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in sorted(pages))
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    about = "<dc:title>Tides</dc:title><dc:date>1899</dc:date>"
    members["META-INF/container.xml"] = '<container><rootfile full-path="book/p.opf"/></container>'
    members["book/p.opf"] = f"<package {DUBLIN}>{about}{items}{spine}</package>"
    return read(zipped(members | {f"book/{name}.xhtml": page for name, page in pages.items()}), ".epub")


def test_word_keeps_bold_equations_and_what_it_states():
    square = "<m:sSup><m:e><m:r><m:t>r</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    core = f"<core {DUBLIN}><dc:title>Tides</dc:title><dc:creator>Ann Lee</dc:creator></core>"
    reading = word(
        f"{run('Range', '<w:b/>')}{run(' grows as ')}<m:oMath>{square}</m:oMath>", **{"docProps/core.xml": core}
    )

    assert text_of(reading) == "**Range** grows as $r^{2}$"
    assert (reading.source.title, reading.source.authors) == ("Tides", ("Ann Lee",))


def test_word_keeps_indices_and_symbols():
    up, down = (f"<w:vertAlign w:val='{way}script'/>" for way in ("super", "sub"))
    arrow, micro = (
        f"<w:r><w:sym w:font={sign}/></w:r>" for sign in ("'Wingdings' w:char='F0E0'", "'Symbol' w:char='F06D'")
    )
    symbols = run("D\uf0b4", "<w:rFonts w:ascii='Symbol' w:hAnsi='Symbol'/>")
    reading = word(run("10") + run("-9", up) + run(" CO") + run("2", down) + arrow + micro + run("g ") + symbols)

    assert text_of(reading) == "10⁻⁹ CO₂→μg Δ×"


def test_word_leaves_out_what_is_hidden_struck_or_deleted():
    styles = """<w:style w:styleId="Key"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Answer"><w:basedOn w:val="Key"/></w:style>"""
    gone = [run("zz", formats) for formats in ("<w:vanish/>", "<w:strike/>", "<w:dstrike/>", "<w:rStyle w:val='Key'/>")]
    changes = f"<w:del><w:r><w:delText>zz</w:delText></w:r></w:del><w:ins>{run('turns.')}</w:ins>"
    styled = "<w:pPr><w:pStyle w:val='Answer'/></w:pPr>" + run("zz") + run("Shown.", "<w:vanish w:val='0'/>")

    assert text_of(word(run("It ") + "".join(gone) + changes, styled, styles=styles)) == "It turns.\n\nShown."


def test_word_keeps_a_text_box_once_and_the_paragraph_around_it():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    box = f"<w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"

    assert text_of(word(f"{run('Before')}<w:r>{both}</w:r>{run(' and after.')}")) == "Before and after.\n\nBoxed."


def test_an_equation_that_cannot_be_read_is_reported():
    assert "MathType" in word(run("So") + "<w:r><w:object><o:OLEObject ProgID='Equation.3'/></w:object></w:r>").note


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf", "epub"])
def test_pictures_and_footnotes_are_kept(kind, tmp_path):
    (tmp_path / "bay.png").write_bytes(png())
    source = b"---\ntitle: Tides\n---\n# Bays\n\nFundy is long.^[And shallow.]\n\n![Fig. 1: A bay](bay.png)"
    reading = read(pandoc.run_pandoc(tmp_path, f"--to={kind}", "--standalone", "--output=-", given=source), f".{kind}")

    (image,) = [image for passage in reading.passages for image in passage.images]
    assert (assets_folder() / image.asset).read_bytes() == png()
    assert image.caption == "Fig. 1: A bay"
    assert "Fundy is long.\n\n" in text_of(reading)
    assert "And shallow." in text_of(reading)


def test_prose_about_a_figure_is_not_taken_for_its_caption(tmp_path):
    (tmp_path / "bay.png").write_bytes(png())
    source = b"![](bay.png)\n\nFigure 2.1 shows a bay."
    reading = read(pandoc.run_pandoc(tmp_path, "--to=docx", "--output=-", given=source), ".docx")

    assert text_of(reading) == "Figure 2.1 shows a bay."


def test_opendocument_shows_what_its_program_shows():
    formats = {
        "Hid": "text:display='none'",
        "Out": "style:text-line-through-style='solid'",
        "Up": "style:text-position='super 58%'",
        "Sym": "style:font-name='Symbol'",
    }
    styles = "".join(
        f"<style:style style:name='{name}' style:family='text'><style:text-properties {one}/></style:style>"
        for name, one in formats.items()
    )
    span = "<text:span text:style-name='{}'>{}</text:span>".format
    body = f"""<text:tracked-changes><text:deletion><text:p>zz</text:p></text:deletion></text:tracked-changes>
        <text:p>Take {span("Hid", "zz")}{span("Out", "zz")}10{span("Up", "3")} {span("Sym", "m")}g on
        <text:date>Monday</text:date>.<office:annotation><text:p>zz</text:p></office:annotation><draw:frame>
        <draw:text-box><text:p>Boxed.</text:p></draw:text-box></draw:frame></text:p>
        <text:section text:display='none'><text:p>zz</text:p></text:section>"""
    content = f"""<office:document-content {OPEN}><office:automatic-styles>{styles}</office:automatic-styles>
        <office:body><office:text>{body}</office:text></office:body></office:document-content>"""
    members = {"content.xml": content, "styles.xml": f"<office:document-styles {OPEN}/>"}

    assert text_of(read(zipped(members), ".odt")) == "Take 10³ μg on Monday.\n\nBoxed."


def test_rtf_is_read_in_its_fonts_code_pages():
    source = r"""{\rtf1\ansi\ansicpg1251{\fonttbl{\f0\fcharset204 Times;}{\f1\fcharset2 Symbol;}{\f2\fcharset134 Song;}}
        \f0 \'c4\'e0 10{\super 3} {\f1 m}g {\f2\'b3\'b1} \u380\'3fy {\v zz}{\strike zz}{\deleted zz}{\*\annotation zz}
        {\field{\*\fldinst SYMBOL 163 \\f "Symbol" \\s 12}{\fldrslt\f1\fs24}} 5\u-10187?\u-9115?\par}"""

    assert text_of(read(source, ".rtf")) == "Да 10³ μg 潮 ży ≤ 5𝑥"


def test_a_spreadsheet_is_a_table_without_its_hidden_cells():
    cells = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    rows = [("", "Port", "Range"), ("table:visibility='collapse'", "zz", "0"), ("", "Dover", "6")]
    table = "<table:table-column table:number-columns-repeated='2'/><table:table-column table:visibility='collapse'/>"
    for state, *texts in rows:
        table += f"<table:table-row {state}>{''.join(map(cells, [*texts, 'zz']))}</table:table-row>"
    content = f"""<office:document-content {OPEN} xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0">
        <office:body><office:spreadsheet><table:table>{table}</table:table></office:spreadsheet></office:body>
        </office:document-content>"""

    assert text_of(read(zipped({"content.xml": content}), ".ods")) == "| Port | Range |\n| --- | --- |\n| Dover | 6 |"


def test_an_ebook_is_read_in_spine_order_without_its_front_matter():
    front = '<body><section epub:type="copyright-page"><p>All rights.</p></section></body>'
    reading = ebook({"c": front, "b": "<h1>Flood</h1><p>In.</p>", "a": "<h1>Ebb</h1><p>Out.</p>"})

    assert text_of(reading) == "In.\n\nOut."
    assert (reading.source.title, reading.source.year) == ("Tides", 1899)


def test_an_ebook_hides_what_its_styles_hide():
    page = """<html><head><link rel="stylesheet" href="a.css"/></head><body><p hidden="">zz</p><p class="key">zz</p>
        <p>Take <s>zz</s>10<sup>3</sup> and <math><msqrt><mi>x</mi></msqrt></math>.</p></body></html>"""

    assert text_of(ebook({"a": page}, **{"book/a.css": ".key { display: none }"})) == r"Take 10³ and $\sqrt{x}$."


def test_the_old_word_format_is_refused_with_the_remedy():
    with pytest.raises(Unreadable, match="save it as DOCX"):
        check_suffix(".doc")


def test_without_pandoc_the_error_says_so(monkeypatch):
    monkeypatch.setattr(pandoc, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", "")
    pandoc.pandoc_program.cache_clear()
    with pytest.raises(Unreadable, match="Pandoc 3 or later is needed"):
        read("Tides rise.", ".rst")
