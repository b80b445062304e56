"""A PDF as parts: each page's visible lines, then its blocks, then clean text and the boxes to crop."""

import hashlib
import io
import logging
import re
from collections import Counter
from contextlib import closing, suppress
from statistics import median
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]
from pypdf import PdfReader

from tutorgraph.sources.limits import MAX_PAGES, restart_watchdog
from tutorgraph.sources.misreading import places
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.quoted_lines import PrintedLine, store_lines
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
from tutorgraph.sources.readers.pdf.layout import body_size, in_columns, is_imprint
from tutorgraph.sources.readers.pdf.lines import Line, page_lines
from tutorgraph.sources.readers.pdf.margins import without_running_heads
from tutorgraph.sources.readers.pdf.objects import Graphic, PageObjects
from tutorgraph.sources.readers.pdf.overlays import without_overlays
from tutorgraph.sources.readers.pdf.page_numbers import printed_numbers
from tutorgraph.sources.readers.pdf.regions import PdfPage, blocks_of
from tutorgraph.sources.readers.pdf.scripts import with_bars, written
from tutorgraph.sources.readers.pdf.text import Spelling, block_parts, flowed
from tutorgraph.sources.readers.pictures import store_asset
from tutorgraph.state.passages import Image
from tutorgraph.text.identifiers import digest, letters_of

TROUBLES = {
    "scanned": 'no text layer{} (scanned); install the OCR extra (pip install ".[ocr]" in the tutorgraph folder)',
    "illegible": "no text layer{}, and OCR found no words there",
    "damaged": "nothing{} could be loaded; download or export the file again",
}
CONTENTS_LINE = re.compile(r"(?:\. ?){6,}\d+")
MARGIN = 2  # points around a crop


def read(upload: SourceFile) -> ParsedFile:
    data, stated = prepared(upload.data)
    with closing(opened(data)) as document:
        ligatures: dict[object, str] = {}
        pages = [read_page(document, index, ligatures) for index in range(len(document))]
        stated = {name.lower(): value for name, value in document.get_metadata_dict().items()} | stated
        if not any(line.level for page in pages for line in page.lines):
            mark_outline(document, pages)
    is_wanted = upload.scans and any(page.trouble == "scanned" for page in pages)
    if not any(page.lines for page in pages) and not is_wanted:
        raise Unreadable(troubles(pages) or "it has no text layer, and its pages are blank")
    restart_watchdog(100_000 * len(pages))
    opening = next((page.lines for page in pages if page.lines), [])
    body = body_size([page.lines for page in pages])
    drawn = without_decoration([page.graphics for page in pages])
    kept = without_running_heads([page.lines for page in pages], body)
    labels = printed_numbers(pages, kept)
    heads = [one.text for page, own in zip(pages[:3], kept[:3], strict=True) for one in page.lines if one not in own]
    for page, lines in zip(pages, kept, strict=True):
        page.lines = [line for line in lines if not CONTENTS_LINE.search(line.text)]
        page.graphics = drawn[page.number - 1]
    printed = [printed_line(line, page) for page in pages for line in in_columns(page.lines)]
    blocks = without_overlays(pages, [blocks_of(page, body) for page in pages])
    spelling, laid_out = Spelling(blocks), blocks
    draft = identified(opening, blocks, stated | {"heads": heads, "margin": pages[0].margin}, spelling)
    if (title := most_prominent(blocks)) and is_title(title, blocks, body):
        draft.title = draft.title if draft.title and UNKNOWN in title.text else spelling.heading(title)
        draft.parts = [Part(finished(literal(draft.title)), level=1, page=title.page)]
        blocks = without_front_matter(blocks, title, draft.authors)
    blocks = [block for block in blocks if not is_imprint(block, body)]
    # The lines from before the layout, so that what the layout loses is noticed; less what was dropped on purpose.
    dropped = {line for block in set(laid_out) - set(blocks) for line in block.lines}
    texts = ("\n".join(line.text for line in page.lines if line not in dropped) for page in pages)
    draft.pages = [written(text, in_code=True) for text in texts]
    draft.note = troubles([page for page in pages if page.trouble != "scanned" or not is_wanted])
    copy = f"{hashlib.sha256(upload.data).hexdigest()[:24]}.pdf"
    draft.parts += block_parts(flowed(blocks), spelling, lambda kind, page, box: crop(kind, pages[page - 1], box, copy))
    draft.pdf = store_asset(copy, upload.data)  # the file may have moved by the time that a crop is needed
    draft.page_labels = labels
    store_lines(copy, printed)
    return draft


def printed_line(line: Line, page: PdfPage) -> PrintedLine:
    box = Rect(*[round(10 * side) / 10 for side in line.box.within(page.box)])
    return PrintedLine(letters_of(line.text), page.number, page.rotation, box)


def crop(kind: str, page: PdfPage, box: Rect, copy: str) -> Image:
    sides = tuple(round(side, 1) for side in box.grown(MARGIN, MARGIN).within(page.box))
    # The name of a formula stands in its passage, whose id must survive an edit on another page.
    content = [*(line.text for line in page.lines), page.graphics] if kind == "formula" else [copy, page.number]
    name = f"{digest(str([content, sides]))}.png"
    return Image(name, kind=kind, pdf=copy, page=page.number, box=sides, rotation=page.rotation)


def prepared(data: bytes) -> tuple[bytes, dict[str, Any]]:
    """Return the file with its fonts' tables corrected, and what its XMP record states."""
    with closing(opened(data)) as document:
        if len(document) > MAX_PAGES:
            raise Unreadable(f"it has {len(document):,} pages and the limit is {MAX_PAGES:,}; split it")
        if raw.FPDF_GetSecurityHandlerRevision(document) >= 0:  # nothing can be appended to an encrypted file
            document.save(unlocked := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
            data = unlocked.getvalue()
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    stated = {}
    # pypdf raises errors of every kind at flaws that PDFium passes over. A glyph that stays unnamed is cropped.
    with suppress(Exception):
        reader = PdfReader(io.BytesIO(data))
        data = with_corrected_fonts(data, reader)
        stated = xmp_fields(reader)
    return data, stated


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
            found.label, found.margin = document.get_page_label(index), " ".join(one.text for one in spans if one.turn)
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
            span.size, span.scanned = usual if 0.6 < span.size / usual < 1.25 else span.size, True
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


def troubles(pages: list[PdfPage]) -> str:
    found = {kind: [page.number for page in pages if page.trouble == kind] for kind in TROUBLES}
    return "; ".join(TROUBLES[kind].format(places([*numbers], "page")) for kind, numbers in found.items() if numbers)
