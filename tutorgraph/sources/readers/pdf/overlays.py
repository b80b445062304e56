"""A slide that is uncovered step by step has a page for each step."""

from itertools import pairwise

from tutorgraph.sources.readers.pdf.layout import TextBox
from tutorgraph.sources.readers.pdf.regions import PdfPage


def without_overlays(pages: list[PdfPage], blocks: list[list[TextBox]]) -> list[TextBox]:
    """What a later step shows again is read there. What only an earlier step shows is kept."""
    kept = []
    for (page, own), (following, later) in pairwise(zip(pages, blocks, strict=True)):
        same_top = bool(own and later and own[0].text and not page.trouble) and own[0].text == later[0].text
        new = [block for block in own if not recurs(block, page, following)] if same_top else own
        is_slide = page.box.width > page.box.height or (page.label != "" and page.label == following.label)
        if same_top and new and is_slide and 2 * len(new) <= len(own):
            kept += [block for block in own if block in new or block.role == "heading"]
        elif new:
            kept += own
    return kept + (blocks[-1] if blocks else [])


def recurs(block: TextBox, page: PdfPage, following: PdfPage) -> bool:
    box, text = block.box, " ".join(line.text for line in following.lines)
    drawn = {one for one in page.graphics if box.holds(one.box)} if block.role == "figure" else set()
    lines = (line for line in page.lines if box.holds(line.box))
    return drawn <= {*following.graphics} and all(f" {line.text} " in f" {text} " for line in lines)
