"""A PDF page as lines with their place and type."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import attrgetter

from tutorgraph.sources.readers.pdf.boxes import Rect, around
from tutorgraph.sources.readers.pdf.direction import in_logical_order
from tutorgraph.sources.readers.pdf.glyphs import BREAK_HYPHEN, RIGHT_TO_LEFT, UNKNOWN, Span
from tutorgraph.sources.readers.pdf.scripts import spelled

WORD = re.compile(r"[A-Za-zÀ-ɏα-ωА-я]{2,}|[^\W\d_]{2}")
LARGE_SIGN = re.compile("[∑∏∫∮⋃⋂√⎛-⎭]")
BULLET = re.compile(f"{UNKNOWN}\\.?|[•●○◦▪■□➢►▶‣·–*-]|\\d{{1,2}}[.)]")
SIZE, BOX = attrgetter("size"), attrgetter("box")


@dataclass(eq=False)
class Line:
    text: str
    box: Rect
    y: float  # of the baseline, upwards
    size: float
    bold: bool = False
    lead: int = 0  # how many characters are bold, in a line that only starts so
    mono: bool = False
    math: bool = False  # some of it is in a font for formulas
    stacked: bool = False  # it has a fraction or a large sign, and reads better as it is drawn
    level: int = 0  # of the heading that the file says it is
    role: str = ""  # figure, formula or table, for one that stands for a whole region
    cells: list["Line"] = field(default_factory=list)  # if wide gaps divide it

    def __post_init__(self) -> None:
        self.left, self.right, self.words = self.box.left, self.box.right, len(WORD.findall(self.text))


def page_lines(spans: list[Span], upright_rules: list[Rect], gutter: float) -> list[Line]:
    """`gutter` is the narrowest gap between two cells, in ems."""
    rows: list[list[Span]] = []
    for span in spans:
        if span.box.top - span.y < 0.2 * span.box.height > 0.15 * span.size:  # TeX hangs large signs from the baseline
            span.y, span.stacked = span.box.centre[1] - 0.25 * span.size, span.box.height > 1.3 * span.size
        if rows and continues(rows[-1], span):
            rows[-1].append(span)
        elif span.text.strip():
            rows.append([span])
    return [line for row in rows if (line := divided(row, upright_rules, gutter)).text.strip()]


def continues(row: list[Span], span: Span) -> bool:
    last = row[-1]
    if last.text.endswith(BREAK_HYPHEN):
        return False
    if span.y == last.y and span.box.left > last.box.left:
        return True
    main = max(row[-6:], key=SIZE)
    size = max(main.size, span.size)
    rise, gap = abs(span.y - main.y) / size, (span.box.left - last.box.right) / size
    if rise < 0.65:
        return span.box.left > row[0].box.left - size or any(RIGHT_TO_LEFT.search(one.text) for one in (span, *row))
    return rise < 1.2 and -3 < gap < 0.6 and span.size < 0.87 * size and span.box.left > row[0].box.left + size


def divided(row: list[Span], upright_rules: list[Rect], gutter: float) -> Line:
    """The line, with its cells."""
    if backwards := bool(RIGHT_TO_LEFT.search("".join([span.text for span in row]))):
        row = sorted(row, key=lambda span: span.box.centre[0])
    else:
        row = [span for span in row if span.text.strip()]
    if len(row) == 1 and not backwards:  # as most lines of prose are
        return joined(row)
    size = max(map(SIZE, row))
    inked = [span for span in row if span.text != " "]
    gaps = [(after.box.left - before.box.right) / size for before, after in pairwise(inked)]
    # The spaces of a full, justified line can be wide too, and so is the one after a bullet.
    narrowest = gutter * (1.8 if inked[0].font.mono else 1.3 if sum(0.7 < gap < 1.1 for gap in gaps) > 4 else 1)
    bulleted = BULLET.fullmatch(inked[0].text) and gaps and 0.2 < gaps[0] < 3.5 and inked[1].text[0].isalpha()
    bulleted = bulleted and not any(UNKNOWN in span.text for span in inked[1:3])  # else it may be a formula's sign
    if inked[0].text == UNKNOWN and inked[1:] and inked[1].text == "." and len(inked) > 2:  # a list's number
        row.remove(inked.pop(1))
        return divided(row, upright_rules, gutter)
    if bulleted and inked[0].text not in "*–-" and not inked[0].text[0].isdigit():
        inked[0].text, inked[0].y, inked[0].size = "•", inked[1].y, inked[1].size
    starts = {id(after) for gap, after in list(zip(gaps, inked[1:], strict=True))[bool(bulleted) :] if gap > narrowest}
    for rule in (rule for rule in upright_rules if rule.bottom < row[0].y < rule.top):
        starts |= {id(after) for before, after in pairwise(inked) if before.box.right < rule.left < after.box.left}
    cuts = [0, *(place for place, span in enumerate(row) if id(span) in starts), len(row)]
    groups = [row[start:end] for start, end in pairwise(cuts)]
    if backwards:
        groups = [[in_logical_order(group)] for group in groups]
    if len(groups) == 1:
        return joined(groups[0])
    return of_cells(list(map(joined, groups)), backwards)


def of_cells(cells: list[Line], backwards: bool = False) -> Line:
    main = max(cells, key=lambda cell: len(cell.text))
    text = " ".join(cell.text for cell in (cells[::-1] if backwards else cells))
    line = replace(main, text=text, box=around(cell.box for cell in cells), cells=cells, lead=cells[0].lead)
    line.bold, line.stacked = all(cell.bold for cell in cells if cell.words), any(cell.stacked for cell in cells)
    line.bold &= main.bold
    return line


def joined(spans: list[Span]) -> Line:
    # A lone large letter or sign does not set the line's size, nor does a long index.
    largest = max(spans, key=SIZE)
    main = max(spans, key=lambda span: (len(span.text) - 0.5 * span.stacked) * span.size**5)
    main = main if main.size > 0.87 * largest.size or len(main.text) > 8 else largest
    for span in spans:  # one line of text cannot show where such a piece stands
        if (
            abs(span.y - main.y) > (0.35 if span.size > 0.87 * main.size else 0.75) * main.size
            and span.size < 2 * main.size
        ):
            span.text, span.y, span.size = UNKNOWN, main.y, main.size
    line = Line(spelled(spans, main.size, main.y), around(map(BOX, spans)), main.y, round(main.size, 1))
    worded = [span for span in spans if not span.font.math and WORD.search(span.text)] or spans
    line.bold = sum(len(span.text) * (1 if span.font.bold else -4) for span in worded) > 0 and worded[-1].font.bold
    line.mono, line.math = all(span.font.mono for span in worded), any(span.font.math for span in spans)
    line.level = main.level
    line.stacked = any(span.stacked for span in spans) or bool(LARGE_SIGN.search(line.text))
    if worded[0].font.bold and not line.bold and (spans[0].font.bold or spans[0].box.width < 2 * main.size):
        plain = next((n for n, span in enumerate(spans) if n and not span.font.bold), len(spans))
        line.lead = len(spelled(spans[:plain], main.size, main.y))
    return line
