import json

import pytest

from tests.sources.samples import png, read, text_of, zipped
from tutorgraph.sources.parts import Unreadable
from tutorgraph.sources.readers import archive


def test_a_web_page_loses_the_site_around_it():
    page = r"""<title>Tides | Site</title><meta name="citation_author" content="Lee, Ann"><nav>Home</nav>
        <div class="cookie-banner">Accept</div><h1>Tides</h1><p>High water<sup><a href="#1">[1]</a></sup> is \(h_0\).
        <table><tr><th rowspan=2>Port<th>Spring<tr><td>5|9</table><footer>Imprint</footer>"""
    reading = read(page, ".html")

    assert text_of(reading) == "High water is $h_0$.\n\n| Port | Spring |\n| --- | --- |\n| Port | 5\\|9 |"
    assert (reading.source.title, reading.source.authors) == ("Tides", ("Lee, Ann",))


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


@pytest.mark.parametrize("suffix", [".docx", ".odt", ".rtf", ".xlsx", ".pptx", ".epub", ".ipynb", ".txt", ".pdf"])
def test_another_kind_of_file_under_this_extension_is_refused(suffix):
    with pytest.raises(Unreadable, match=r"damaged|not text"):
        read(png(), suffix)


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".epub"])
def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch, suffix):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(Unreadable, match="unpacks to more than the limit of 1 MB"):
        read(zipped({"big.xml": "0" * 2_000_000}), suffix)
