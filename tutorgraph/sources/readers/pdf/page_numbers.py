"""The numbers that are printed on a PDF's pages, which seldom count from its first sheet."""

import re

from tutorgraph.sources.readers.pdf.lines import Line
from tutorgraph.sources.readers.pdf.regions import PdfPage

NUMBER = re.compile(r"^\W*(?:page )?(\d{1,5})(?![\d.])|(?<![\d./])(\d{1,5})\W*$", re.IGNORECASE)
REACH = 2  # pages; some books number only their right-hand pages


def printed_numbers(pages: list[PdfPage], kept: list[list[Line]]) -> tuple[str, ...]:
    """`kept` is each page's lines without its running heads. The result is empty if the pages count from 1."""
    offsets = []
    for page, lines in zip(pages, kept, strict=True):
        numbers = (match for line in set(page.lines) - set(lines) for match in NUMBER.finditer(line.text))
        offsets.append({int(match[1] or match[2]) - page.number for match in numbers})
    # A year or a chapter's number stands in a margin too, but does not rise with the pages.
    rising = [
        own & set().union(*offsets[max(0, place - REACH) : place], *offsets[place + 1 : place + 1 + REACH])
        for place, own in enumerate(offsets)
    ]
    labels = []
    for page, own, following in zip(pages, rising, [*rising[1:], set()], strict=True):
        stated = page.label if page.label != str(page.number) else ""
        # The first page of a chapter or a paper often has no number.
        counted = [page.number + offset for offset in own or following if page.number + offset > 0]
        labels.append(stated or str(min(counted, default=page.number)))
    return tuple(labels) if labels != [str(page.number) for page in pages] else ()
