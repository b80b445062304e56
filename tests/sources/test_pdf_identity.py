"""Who wrote a paper, and when."""

import json

import pytest

from tests.sources.samples import line, lines, pdf, read, stream
from tests.sources.test_pdf import BODY
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library

TITLE = "Why the Tides Lag Behind the Moon"


def paper(*byline, more="", **options):
    page = line(TITLE, 740, size=18, font="bold")
    page += "".join(line(text, 715 - 14 * number, size=11) for number, text in enumerate(byline))
    return pdf(page + line("Abstract", 620, size=12, font="bold") + lines(BODY, 600) + more, **options)


def about(data):
    source = read(data, ".pdf").source
    return source.authors, source.year


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        (["Extended Abstract", "By ANN LEE and Piet van Dam"], ("Ann Lee", "Piet van Dam")),
        (["Ann B. Lee <ann@coast.example>", "Tidal Institute", "Port Isaac"], ("Ann B. Lee",)),
        (["Prof. Ana Ruiz y Soto", "12 Harbour Ave South"], ("Ana Ruiz y Soto",)),
        (["by Ann Lee University of the Coast", "Port Isaac"], ()),
        (["Basin Shape", "Institute of the Sea"], ()),
    ],
)
def test_names_are_told_from_subtitles_and_addresses(byline, authors):
    assert about(paper(*byline))[0] == authors


def test_whoever_saved_the_file_is_not_its_author():
    assert about(paper(info="/Author (Sam Clerk)")) == ((), None)
    assert about(paper("Ann Lee", info="/Author (Sam Clerk)"))[0] == ("Ann Lee",)


def test_a_publishers_record_is_believed():
    record = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:prism="http://prismstandard.org/">
    <dc:creator><rdf:Seq><rdf:li>Ann Lee</rdf:li><rdf:li>Bo Wu</rdf:li></rdf:Seq></dc:creator>
    <prism:doi>10.1234/tides.7</prism:doi><prism:coverDate>2011-03-01</prism:coverDate>
    </rdf:Description></rdf:RDF></x:xmpmeta>"""
    source = read(paper(extra=[stream(record)], catalog="/Metadata @0"), ".pdf").source
    assert (source.authors, source.year, source.doi) == (("Ann Lee", "Bo Wu"), 2011, "10.1234/tides.7")


def test_an_arxiv_stamp_gives_the_year_and_the_doi():
    stamp = "BT /roman 20 Tf 0 1 -1 0 40 200 Tm (arXiv:1412.6980v9 [cs.LG] 30 Jan 2017) Tj ET"
    source = read(paper("Ann Lee", more=stamp), ".pdf").source
    assert (source.year, source.doi) == (2014, "10.48550/arXiv.1412.6980")


def test_the_day_of_receipt_is_not_the_year():
    small_print = line("Received 3 May 1997", 100, size=8) + line("Coastal Letters 12 \\(1999\\) 5-12", 80, size=8)
    assert about(paper("Ann Lee", more=small_print))[1] == 1999


def test_the_day_on_which_the_file_was_made_is_not_its_year():
    cited = line("References", 500, size=12, font="bold") + line("Airy, G. Friction and tides. 2003.", 480)
    assert about(paper("Ann Lee", more=cited, info="/CreationDate (D:20040512)"))[1] is None


@pytest.mark.parametrize(
    ("small_print", "year"),
    [
        (["To appear in TIDES 2006"], 2006),
        (["2013 Annual Coastal Conference"], 2013),
        (["Coastal Letters, 13, 11-49, 2000"], 2000),
        (["Measured as ISO 2001 prescribes"], None),
        (["Symposium on Tides, 1998, and Harbour Report, May 1997"], None),
        (["This is a longer version of a talk given at the", "Symposium on Tides, May 1973."], None),
    ],
)
def test_a_year_is_stated_only_where_the_imprint_is_plain(small_print, year):
    notes = "".join(line(text, 90 - 10 * number, size=8) for number, text in enumerate(small_print))
    assert about(paper("Ann Lee", more=notes))[1] == year


RECORDS = {
    "by-file.bib": '@article{x, author={M{\\"u}ller, Eva}, title={Tidal Lag}, year=1988, file={:pdfs/lag.pdf:PDF}}',
    "by-key.bib": "@article{lag, author={Eva Müller}, title={Tidal Lag}, date={1988-02}}",
    "by-doi.ris": "TY  - JOUR\nAU  - Müller, Eva\nTI  - Tidal Lag\nPY  - 1988\nDO  - 10.1234/TIDES.7\nER  - \n",
    "by-title.json": json.dumps(
        [
            {
                "id": 1,
                "title": TITLE,
                "author": [{"given": "Eva", "family": "Müller"}],
                "issued": {"date-parts": [[1988]]},
            }
        ]
    ),
}


@pytest.mark.parametrize("name", RECORDS)
def test_a_bibliography_in_the_folder_wins_for_as_long_as_it_is_there(name, tmp_path):
    folder, index = tmp_path / "papers", tmp_path / "index.sqlite"
    folder.mkdir()
    (folder / "lag.pdf").write_bytes(paper("Ann Lee", more=line("doi:10.1234/tides.7", 80, size=8)))
    (folder / name).write_text(RECORDS[name], encoding="utf-8")
    (folder / "other.bib").write_text("@book{sea, author={Bo Wu}, title={The Sea}, year=1950}")
    library = Library([index])

    refresh(index, [str(folder)])
    [source] = library.sources()
    assert (source.authors, source.year) == (("Eva Müller",), 1988)
    assert source.title in ("Tidal Lag", TITLE)

    (folder / name).unlink()
    refresh(index, [str(folder)])
    assert library.sources()[0].authors == ("Ann Lee",)
    library.close()
