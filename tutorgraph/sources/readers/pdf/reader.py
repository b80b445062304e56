"""A PDF as parts: each page's visible lines, then its blocks, then clean text and the boxes to crop."""

import hashlib
import io
import logging
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from statistics import median
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]
from pypdf import PdfReader

from tutorgraph.sources.limits import MAX_PAGES, restart_watchdog
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers import ocr
from tutorgraph.sources.readers.inline import finished, literal
from tutorgraph.sources.readers.pdf.boxes import Rect, clusters
from tutorgraph.sources.readers.pdf.figures import without_decoration
from tutorgraph.sources.readers.pdf.fonts import with_corrected_fonts
from tutorgraph.sources.readers.pdf.glyphs import UNKNOWN, Glyphs, Span
from tutorgraph.sources.readers.pdf.headings import mark_outline, tagged_levels
from tutorgraph.sources.readers.pdf.identity import (
    identified,
    is_title,
    most_prominent,
    without_front_matter,
    xmp_fields,
)
from tutorgraph.sources.readers.pdf.layout import body_size
from tutorgraph.sources.readers.pdf.lines import Line, page_lines
from tutorgraph.sources.readers.pdf.margins import without_running_heads
from tutorgraph.sources.readers.pdf.objects import Graphic, PageObjects
from tutorgraph.sources.readers.pdf.overlays import without_overlays
from tutorgraph.sources.readers.pdf.regions import PdfPage, blocks_of
from tutorgraph.sources.readers.pdf.scripts import with_bars
from tutorgraph.sources.readers.pdf.text import Spelling, block_parts, flowed
from tutorgraph.sources.readers.pictures import store_asset
from tutorgraph.state.passages import Image
from tutorgraph.text.identifiers import digest

OCR_REMEDY = 'install the OCR extra (pip install ".[ocr]" in the tutorgraph folder)'
MARGIN = 2  # points around a crop


def read(upload: SourceFile) -> ParsedFile:
    data, stated = prepared(upload.data)
    with closing(opened(data)) as document:
        ligatures: dict[object, str] = {}
        pages = [read_page(document, index, ligatures) for index in range(len(document))]
        stated = {name.lower(): value for name, value in document.get_metadata_dict().items()} | stated
        stated["layer"] = document[0].get_textpage().get_text_range() if not pages[0].trouble else ""
        if not any(line.level for page in pages for line in page.lines):
            mark_outline(document, pages)
    note = troubles([page.trouble for page in pages])
    if not any(page.lines for page in pages):
        raise Unreadable(note or "it has no text layer, and its pages are blank")
    restart_watchdog(100_000 * len(pages))
    opening = next(page.lines for page in pages if page.lines)
    body = body_size([page.lines for page in pages])
    plain = zip(
        without_running_heads([p.lines for p in pages], body),
        without_decoration([p.graphics for p in pages]),
        strict=True,
    )
    pages = [replace(page, lines=lines, graphics=drawn) for page, (lines, drawn) in zip(pages, plain, strict=True)]
    blocks = without_overlays(pages, [blocks_of(page, body) for page in pages])
    spelling = Spelling(blocks)
    draft = identified(opening, blocks, stated, spelling)
    if (title := most_prominent(blocks)) and is_title(title, blocks, body):
        draft.title = draft.title if draft.title and UNKNOWN in title.text else spelling.heading(title)
        draft.parts = [Part(finished(literal(draft.title)), level=1, page=title.page)]
        blocks = without_front_matter(blocks, title)
    draft.pages = [""] * len(pages)
    for number, own in groupby(blocks, lambda block: block.page):
        draft.pages[number - 1] = "\n".join(block.text for block in own)
    copy = f"{hashlib.sha256(upload.data).hexdigest()[:24]}.pdf"

    def crop(kind: str, number: int, box: Rect) -> Image:
        page = pages[number - 1]
        sides = tuple(round(side, 1) for side in box.grown(MARGIN, MARGIN).within(page.box))
        # A formula's name stands in its passage, which an edit elsewhere in the file should not change.
        content = " ".join(line.text for line in page.lines) + str(page.graphics) if kind == "formula" else copy
        name = f"{digest(f'{content} {number * (content == copy)} {sides}')}.png"
        return Image(name, kind=kind, pdf=copy, page=number, box=sides, rotation=page.rotation)

    draft.parts += block_parts(flowed(blocks), spelling, crop)
    draft.note = note
    if any(part.image for part in draft.parts):
        store_asset(copy, upload.data)  # the file may have moved by the time that a crop is needed
    return draft


def prepared(data: bytes) -> tuple[bytes, dict[str, Any]]:
    """The file with its fonts' tables corrected, and what its XMP record states."""
    with closing(opened(data)) as document:
        if len(document) > MAX_PAGES:
            raise Unreadable(f"it has {len(document):,} pages and the limit is {MAX_PAGES:,}; split it")
        if raw.FPDF_GetSecurityHandlerRevision(document) >= 0:  # nothing can be appended to an encrypted file
            document.save(unlocked := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
            data = unlocked.getvalue()
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(data))
        return with_corrected_fonts(data, reader), xmp_fields(reader)
    except (
        Exception
    ):  # pypdf raises errors of every kind on flaws that PDFium passes over, and the file is still readable
        return data, {}


def opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("it is password-protected; save a copy without the password") from None
        raise Unreadable("it is damaged, or not a PDF; download or export it again") from None


def read_page(document: pypdfium2.PdfDocument, index: int, ligatures: dict[object, str]) -> PdfPage:
    if index % 10 == 0:
        restart_watchdog()
    try:
        with closing(document[index]) as page:
            objects, spans = visible_spans(page, ligatures)
            if (turn := main_turn(spans)) in (90, 180, 270):  # a wide table is often set sideways
                page.set_rotation((page.get_rotation() + turn) % 360)
                objects, spans = visible_spans(page, ligatures)
            found = PdfPage(index + 1, objects.box, lines_of(spans, objects), objects.graphics, page.get_rotation())
            found.label = document.get_page_label(index)
            text = "".join(line.text for line in found.lines)
            if text.count(UNKNOWN) > max(10, len(text) / 3):
                found.lines = []
            elif len(text) > 80 or not is_picture(objects, bool(text)):
                return found
            if ocr.is_installed():
                restart_watchdog(20_000_000)
                found.lines = ocr.page_lines(page) or found.lines
            found.trouble = "scanned" if not ocr.is_installed() else "" if found.lines else "illegible"
            return found
    except pypdfium2.PdfiumError:
        return PdfPage(index + 1, trouble="damaged")


def visible_spans(page: pypdfium2.PdfPage, ligatures: dict[object, str]) -> tuple[PageObjects, list[Span]]:
    objects = PageObjects(page)  # first, since it takes away what is cropped
    with closing(page.get_textpage()) as textpage:
        return objects, list(Glyphs(objects, textpage.raw, ligatures).spans(tagged_levels(page)))


def main_turn(spans: list[Span]) -> int:
    amounts = Counter[int]()
    for span in spans:
        amounts[span.turn] += len(span.text)
    return max(amounts, key=lambda turn: amounts[turn] * (1 if turn else 4), default=0)


def lines_of(spans: list[Span], objects: PageObjects) -> list[Line]:
    """A stamp in the margin or a watermark is not text, and an axis's name is part of a drawing."""
    objects.graphics += [Graphic(span.box, "rule") for span in spans if span.turn == 90 and len(span.text) < 30]
    spans = [span for span in spans if not span.turn]
    if objects.is_scan and spans:  # each recognised word has a size of its own
        usual = median(span.size for span in spans)
        for span in spans:
            span.size = usual if 0.6 < span.size / usual < 1.25 else span.size
    rules = [one.box for one in objects.graphics if one.kind == "rule" and max(one.box.width, one.box.height) > 2.5]
    bars = set(rules) & set(clusters(rules, 0.3)) if len(rules) < 500 else set()  # not those of a table's grid
    spans = with_bars(spans, [bar for bar in bars if bar.height < bar.width < 0.7 * objects.box.width])
    lines = page_lines(spans, [rule for rule in rules if rule.height > 6], 2 if objects.is_scan else 0.85)
    # Browsers draw their bullets.
    dots = [one.box for one in objects.graphics if one.kind != "image" and abs(one.box.width - one.box.height) < 0.3]
    for line in lines if len(dots) < 50 else ():
        margin = Rect(line.left - 1.8 * line.size, line.y, line.left - 0.3 * line.size, line.y + 0.6 * line.size)
        if any(margin.holds(dot) and 0.2 < dot.width / line.size < 0.55 for dot in dots):
            line.text, line.lead = f"• {line.text}", line.lead and line.lead + 2
    return lines


def is_picture(objects: PageObjects, has_text: bool) -> bool:
    """A scan often carries a stamp or a page number as text; then its picture fills the page."""
    pictured = sum(one.box.area for one in objects.graphics if one.kind == "image")
    outlined = len(objects.graphics) > 200  # letters turned into curves
    return pictured > 0.85 * objects.box.area if has_text else bool(pictured or outlined)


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
