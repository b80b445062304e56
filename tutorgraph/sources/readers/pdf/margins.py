"""Running heads and page numbers."""

import re
from collections import Counter

from tutorgraph.sources.readers.pdf.lines import Line

PAGE_NUMBER = re.compile(r"(?i)[-–—\s]*(?:page )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–—\s]*")
COUNTING = re.compile(r"^\d+|\d+$|(?i:page )\d+|第 ?\d+ ?页|\d+ ?/ ?\d+")


def without_running_heads(pages: list[list[Line]], body: float) -> list[list[Line]]:
    edges = [outermost(lines) for lines in pages]
    # The steps of one slide repeat all its lines, and count once.
    distinct = [
        edge for edge, page, after in zip(edges, pages, [*pages[1:], []], strict=True) if not is_step(page, after)
    ]
    counts = Counter(found for edge in distinct for found in {key(line) for line, _ in edge})
    enough = 2 if len(pages) < 5 else 3

    def is_running(line: Line, apart: bool) -> bool:
        small = line.size < 0.95 * body
        if not apart:
            return small and counts[key(line)] >= max(enough, len(pages) / 2)
        numbered = small and len(line.cells) == 2 and any(cell.text.isdecimal() for cell in line.cells)
        recurs = counts[key(line)] >= enough and line.size < 1.15 * body
        return numbered or recurs or PAGE_NUMBER.fullmatch(line.text) is not None

    gone = {id(line) for edge in edges for line, apart in edge if is_running(line, apart)}
    # Pages that differ only in a number, as forms do, would otherwise lose everything.
    return [[line for line in lines if id(line) not in gone] or with_words(lines) for lines in pages]


def is_step(lines: list[Line], following: list[Line]) -> bool:
    later = {line.text for line in following}
    return sum(len(line.text) * (1 if line.text in later else -1) for line in lines) > 0


def with_words(lines: list[Line]) -> list[Line]:
    return [line for line in lines if len(line.text.split()) > 7 or line.text.endswith((".", "。"))]


def key(line: Line) -> tuple[str, int]:
    """The same for a line that recurs in the same place, whatever the page's number."""
    return COUNTING.sub("", line.text), round(line.y / 4)


def outermost(lines: list[Line]) -> list[tuple[Line, bool]]:
    """The two rows at either end of the page, and whether a gap sets each apart from the text."""
    found = []
    for side in (1, -1):
        ordered = sorted(lines, key=lambda line: side * line.y)[:5]
        near = [line for line in ordered if abs(line.y - ordered[0].y) < 2.6 * ordered[0].size]
        gaps = [n for n in range(1, len(ordered)) if abs(ordered[n].y - ordered[n - 1].y) > 1.6 * ordered[n].size]
        last_gap = max((n for n in gaps if n <= len(near)), default=0)
        found += [(line, n < last_gap) for n, line in enumerate(near)]
    return found
