"""PDF, through PDFium."""

import re
from contextlib import closing
from itertools import groupby

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from tutorgraph.sources.limits import MAX_PAGES, restart_watchdog
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers import ocr
from tutorgraph.sources.readers.inline import finished, literal
from tutorgraph.sources.readers.metadata import DOI, described
from tutorgraph.sources.readers.pdf_layout import body_size, page_blocks
from tutorgraph.sources.readers.pdf_lines import Line, page_lines
from tutorgraph.sources.readers.pdf_margins import without_running_heads
from tutorgraph.sources.readers.pdf_text import Spelling, block_parts, flowed, title_page

OCR_REMEDY = 'install the OCR extra (pip install ".[ocr]" in the tutorgraph folder)'
PUBLISHED = re.compile(
    r"(?:Proceedings|Conference|Journal|©|Copyright|Published|Accepted|arXiv:\S+|\bVol(?:ume|\.))[^\n]*(?:\n[^\n]*?)??"
    r"\b((?:19|20)\d\d)\b"
)


def read(upload: SourceFile) -> ParsedFile:
    with closing(opened(upload.data)) as document:
        if len(document) > MAX_PAGES:
            raise Unreadable(f"it has {len(document):,} pages and the limit is {MAX_PAGES:,}; split it")
        read_pages = [read_page(document, index) for index in range(len(document))]
        stated = {name: document.get_metadata_value(name) for name in ("Title", "Author", "Subject")}
    pages = [lines for lines, _, _ in read_pages]
    note = troubles([trouble for _, _, trouble in read_pages])
    if not any(pages):
        raise Unreadable(note or "it has no text layer, and its pages are blank")
    body = body_size(pages)
    small_print = "\n".join(line.text for line in pages[0] if line.size < 0.95 * body or DOI.search(line.text))
    pages = without_running_heads(pages, body)
    blocks = [block for page, lines in enumerate(pages, 1) for block in page_blocks(lines, page, body)]
    spelling = Spelling(blocks)
    first_page = blocks[0].page if blocks else 1
    title, authors, blocks = title_page(blocks, body, spelling)
    year = PUBLISHED.search(small_print)
    fields = {"author": stated["Author"], "doi": f"{stated['Subject']} {small_print}", "year": year and year[1]}
    draft = described(block_parts(flowed(blocks), spelling), {"title": stated["Title"], **fields})
    draft.title, draft.authors, draft.note = title or draft.title, tuple(authors) or draft.authors, note
    draft.pages = [layer for _, layer, _ in read_pages]
    if title:
        draft.parts.insert(0, Part(finished(literal(title)), level=1, page=first_page))
    return draft


def opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("it is password-protected; save a copy without the password") from None
        raise Unreadable("it is damaged, or not a PDF; download or export it again") from None


def read_page(document: pypdfium2.PdfDocument, index: int) -> tuple[list[Line], str, str]:
    """The lines, the text layer that they came from, and what was wrong: "scanned", "illegible" or "damaged"."""
    if index % 10 == 0:
        restart_watchdog()
    try:
        with closing(document[index]) as page, closing(page.get_textpage()) as textpage:
            lines = page_lines(textpage.raw, page.get_rotation())
            text = "".join(line.text for line in lines)
            garbled = len(re.findall("[\x00-\x1f\ue010-\uf8ff\ufffd]", text)) > max(10, len(text) / 3)
            if not garbled and (len(text) > 80 or not is_picture(page, bool(text))):
                return lines, textpage.get_text_range(), ""
            if not ocr.is_installed():
                return ([] if garbled else lines), "", "scanned"
            restart_watchdog(20_000_000)
            recognised = ocr.page_lines(page)
            return recognised or lines, "", "" if recognised or lines else "illegible"
    except pypdfium2.PdfiumError:
        return [], "", "damaged"


def is_picture(page: pypdfium2.PdfPage, has_text: bool) -> bool:
    """A scan often carries a stamp or a page number as text; then its picture fills the page."""
    width, height = page.get_size()
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if not has_text or (right - left) * (top - bottom) > 0.85 * width * height:
            return True
    return not has_text and raw.FPDFPage_CountObjects(page) > 200  # letters turned into outlines


def troubles(by_page: list[str]) -> str:
    messages = {
        "scanned": f"no text layer on {{}} (scanned); {OCR_REMEDY}",
        "illegible": "no text layer on {}, and OCR found no words there",
        "damaged": "{} could not be loaded; download or export the file again",
    }
    pages = {kind: [page for page, trouble in enumerate(by_page, 1) if trouble == kind] for kind in messages}
    return "; ".join(message.format(page_ranges(pages[kind])) for kind, message in messages.items() if pages[kind])


def page_ranges(pages: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda entry: entry[1] - entry[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {listed}"
