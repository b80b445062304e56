import io
import json

import pytest
from pptx import Presentation

from tests.sources.samples import png, read, text_of, zipped
from tutorgraph.home import assets_folder
from tutorgraph.sources.parts import Unreadable
from tutorgraph.sources.readers import archive

OFFICE = "http://schemas.openxmlformats.org"
DUBLIN = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def test_word_keeps_bold_and_equations():
    runs = "<w:r><w:rPr><w:b/></w:rPr><w:t>Range</w:t></w:r><w:r><w:t xml:space='preserve'> grows as </w:t></w:r>"
    square = (
        "<m:oMath><m:sSup><m:e><m:r><m:t>r</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>"
    )
    spaces = f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math"'
    members = {
        "word/document.xml": f"<w:document {spaces}><w:body><w:p>{runs}{square}</w:p></w:body></w:document>",
        "docProps/core.xml": f"<core {DUBLIN}><dc:title>Tides</dc:title><dc:creator>Ann Lee</dc:creator></core>",
    }
    reading = read(zipped(members), ".docx")

    assert text_of(reading) == "**Range** grows as $r^{2}$"
    assert (reading.source.title, reading.source.authors) == ("Tides", ("Ann Lee",))


def test_slides_keep_their_numbers_notes_and_pictures():
    deck, saved = Presentation(), io.BytesIO()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Tides"
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Causes", "The Moon\nThe Sun"
    slide.notes_slide.notes_text_frame.text = "Mention the basin."
    slide.shapes.add_picture(io.BytesIO(png()), 0, 0)
    deck.save(saved)

    title, causes = read(saved.getvalue(), ".pptx").passages
    assert (title.page, title.text) == (1, "Tides")
    assert (causes.page, causes.headings) == (2, ("Tides", "Causes"))
    assert causes.text == "- The Moon\n- The Sun\n\nMention the basin."
    assert (assets_folder() / causes.images[0].asset).read_bytes() == png()


def test_an_ebook_is_read_in_spine_order_without_its_front_matter():
    items = "".join(f'<item id="{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in "abc")
    spine = "".join(f'<itemref idref="{name}"/>' for name in "cba")
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
        "book/p.opf": f"<package {DUBLIN}><dc:title>Tides</dc:title><dc:date>1899</dc:date>{items}{spine}</package>",
        "book/c.xhtml": '<body><section epub:type="copyright-page"><p>All rights.</p></section></body>',
        "book/b.xhtml": "<h1>Flood</h1><p>In.</p>",
        "book/a.xhtml": "<h1>Ebb</h1><p>Out.</p>",
    }
    reading = read(zipped(members), ".epub")

    assert text_of(reading) == "In.\n\nOut."
    assert (reading.source.title, reading.source.year) == ("Tides", 1899)


def test_a_web_page_loses_the_site_around_it():
    page = r"""<title>Tides | Site</title><meta name="citation_author" content="Lee, Ann"><nav>Home</nav>
        <div class="cookie-banner">Accept</div><h1>Tides</h1><p>High water<sup><a href="#1">[1]</a></sup> is \(h_0\).
        <table><tr><th rowspan=2>Port<th>Spring<tr><td>5|9</table><footer>Imprint</footer>"""
    reading = read(page, ".html")

    assert text_of(reading) == "High water is $h_0$.\n\n| Port | Spring |\n| --- | --- |\n| Port | 5\\|9 |"
    assert (reading.source.title, reading.source.authors) == ("Tides", ("Lee, Ann",))


def test_latex_expands_its_own_macros_and_keeps_formulas():
    source = r"""\documentclass{article}\newcommand{\vect}[1]{\mathbf{#1}}\title{Tides}\author{Ann Lee \and Bo Wu}
        \begin{document}\maketitle\section{Force}\label{sec:f} % a remark
        The \emph{tidal} force~\cite{airy1845} on 5\% is $\vect{F}$, by Eq.~\eqref{eq:f}:
        \begin{align} F &= ma \label{eq:f} \end{align}
        \begin{itemize}\item Caf\'e \item Two\end{itemize}\input{/etc/hostname}
        \begin{thebibliography}{9}\bibitem{a} Airy.\end{thebibliography}\end{document}"""
    reading = read(source, ".tex")

    assert text_of(reading).split("\n\n") == [
        r"The *tidal* force on 5% is $\mathbf{F}$, by the equation:",
        r"$$\begin{aligned} F &= ma \end{aligned}$$",
        "- Café\n- Two",
    ]
    assert (reading.passages[0].headings, reading.source.authors) == (("Tides", "Force"), ("Ann Lee", "Bo Wu"))


def test_restructured_text_takes_sphinx_markup_and_includes_no_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("password", encoding="utf-8")
    source = "Tides\n=====\n\nSee :func:`predict` for :math:`h_0`.\n\n.. toctree::\n\n   other\n\n"
    source += f".. include:: {secret}\n\n.. math::\n   :label: a\n\n   h = 1\n\n.. code-block:: python\n\n   x = 1\n\n"
    reading = read(source + ".. seealso::\n\n   Neaps.\n", ".rst")

    assert text_of(reading) == "See `predict` for $h_0$.\n\n$$h = 1$$\n\n```python\nx = 1\n```\n\nNeaps."
    assert reading.source.title == "Tides"


def test_a_notebook_keeps_code_and_what_it_printed():
    code = {"cell_type": "code", "source": ["print(6)"], "outputs": [{"name": "stdout", "text": ["6\n"]}]}
    cells = [{"cell_type": "markdown", "source": ["# Tides\n", "Add."]}, code]
    notebook = json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}})

    assert text_of(read(notebook, ".ipynb")) == "Add.\n\n```python\nprint(6)\n```\n\n```text\n6\n```"


@pytest.mark.parametrize(
    "text", ["Port,Range\nDover,6\n", "Port;Range;\n;;\nDover; 6;\n", "sep=|\nPort|Range\nDover|6"]
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert text_of(read(text, ".csv")) == "| Port | Range |\n| --- | --- |\n| Dover | 6 |"


def test_a_long_table_is_cut_with_its_header_repeated():
    passages = read("Port,Range\n" + "".join(f"Port {n},{n}\n" for n in range(2000)), ".csv").passages

    assert len(passages) > 20
    assert all(passage.text.startswith("| Port | Range |\n") for passage in passages)
    assert sum(passage.text.count("| Port ") - 1 for passage in passages) == 2000


def test_plain_text_has_headings_but_no_markup():
    body = "The product a*b*c is taken at each of the many ports along the coast, once a day."
    (passage,) = read(f"Tides\n\nPrediction\n\n{body}", ".txt").passages

    assert (passage.headings, passage.text) == (("Tides", "Prediction"), body.replace("*", "\\*"))


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("# Café\n\nIt’s a “naïve” guess – at 5 °C.\n", ["utf-8-sig", "utf-16", "cp1252"]),
        ("# 潮汐\n\n月球的引力使海水周期性地涨落，其中$h$是水位。\n", ["utf-8-sig", "utf-16", "gbk"]),
    ],
)
def test_files_saved_on_windows_read_the_same(text, encodings):
    for encoding in encodings:
        assert read(text.replace("\n", "\r\n").encode(encoding), ".md") == read(text, ".md"), encoding


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".epub", ".ipynb", ".txt", ".pdf"])
def test_another_kind_of_file_under_this_extension_is_refused(suffix):
    with pytest.raises(Unreadable, match=r"damaged|not text"):
        read(png(), suffix)


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".epub"])
def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch, suffix):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(Unreadable, match="unpacks to more than the limit of 1 MB"):
        read(zipped({"big.xml": "0" * 2_000_000}), suffix)
