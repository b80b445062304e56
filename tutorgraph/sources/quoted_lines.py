"""Where a quote stands in its PDF. Reading notes each line's letters and box, so that finding one needs no parser."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tutorgraph.sources.crops import asset_path
from tutorgraph.sources.readers.pdf.boxes import Rect, around
from tutorgraph.sources.readers.pictures import store_asset
from tutorgraph.state.passages import Image
from tutorgraph.text.identifiers import digest, letters_of

SHORTEST_PIECE = 14  # letters; fewer would be found by chance
LINE_LETTERS = 50  # in a short line
LINES_OVER = 20  # of the pages before and after, where a sentence may begin or end
MARGINS = (3, 1)  # points, across and up


class PrintedLine(NamedTuple):
    letters: str
    page: int
    rotation: int
    box: Rect


def store_lines(pdf: str, lines: list[PrintedLine]) -> None:
    store_asset(f"{pdf}.json", json.dumps(lines, ensure_ascii=False).encode(errors="replace"))


@lru_cache(maxsize=16)
def lines_by_page(pdf: str) -> dict[int, list[PrintedLine]]:
    pages: dict[int, list[PrintedLine]] = {}
    for letters, page, rotation, box in json.loads(asset_path(f"{pdf}.json").read_bytes()):
        pages.setdefault(page, []).append(PrintedLine(letters, page, rotation, Rect(*box)))
    return pages


def quote_crops(pdf: str, page: int, quote: str) -> list[Image]:
    """Return a crop for each column or page that the quote's plain text runs over; none if it is not found."""
    if not asset_path(f"{pdf}.json").is_file():
        return []
    pages, wanted = lines_by_page(pdf), letters_of(quote)
    lines = pages.get(page, [])
    if wanted not in "".join(line.letters for line in lines):
        lines = [*pages.get(page - 1, [])[-LINES_OVER:], *lines, *pages.get(page + 1, [])[:LINES_OVER]]
    spans = list(quoted_spans(wanted, "".join(line.letters for line in lines)))
    runs: list[list[PrintedLine]] = []
    last = None
    for line, end in zip(lines, accumulate(len(line.letters) for line in lines), strict=True):
        if is_quoted := any(start < end and end - len(line.letters) < stop for start, stop in spans):
            runs += [] if last and follows(last, line) else [[]]
            runs[-1].append(line)
        last = line if is_quoted else None
    return [crop(pdf, run) for run in runs]


def quoted_spans(quote: str, text: str) -> Iterator[tuple[int, int]]:
    """The quote's own formulas differ from the print, and a footnote or a figure may interrupt it there."""
    reached, quoted = None, 0
    for offset, start, length in pieces(quote, text):
        if reached is not None and 0 <= start - reached <= 2 * (offset - quoted):
            yield reached, start + length
        else:
            yield start - (min(offset, LINE_LETTERS) // 2 if reached is None else 0), start + length
        reached, quoted = start + length, offset + length
    if reached is not None:
        yield reached - 1, reached + min(len(quote) - quoted, LINE_LETTERS) // 2


def pieces(quote: str, text: str) -> Iterator[tuple[int, int, int]]:
    """Yield the longest runs that the two share, as where each begins in the quote and in the text, and its length."""
    offset, reached = 0, 0
    while quote and offset <= max(len(quote) - SHORTEST_PIECE, 0):
        length = min(SHORTEST_PIECE, len(quote))
        if quote[offset : offset + length] not in text:
            offset += 1
            continue
        while offset + length < len(quote) and quote[offset : offset + length + 1] in text:
            length += 1
        start = text.find(quote[offset : offset + length], reached)
        # A short run far from the last is a common phrase, met somewhere else.
        is_near = reached and start - reached < 2 * LINE_LETTERS
        if start >= 0 and (is_near or length >= min(2 * SHORTEST_PIECE, len(quote) / 2)):
            yield offset, start, length
            reached = start + length
        offset += length


def follows(above: PrintedLine, line: PrintedLine) -> bool:
    return above.page == line.page and above.box.grown(30, 1.5 * max(line.box.height, 8)).touches(line.box)


def crop(pdf: str, run: list[PrintedLine]) -> Image:
    box, first = around(line.box for line in run).grown(*MARGINS), run[0]
    name = f"{digest(pdf, first.page, box)}.png"
    return Image(name, kind="quote", pdf=pdf, page=first.page, box=box, rotation=first.rotation)
