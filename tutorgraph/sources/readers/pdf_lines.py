"""A PDF page as lines with their place and type."""

import re
from dataclasses import dataclass, field

from tutorgraph.sources.readers.inline import WIDE_CHARACTER
from tutorgraph.sources.readers.pdf_glyphs import BREAK_HYPHEN, Glyphs
from tutorgraph.sources.readers.pdf_scripts import spelled

RUN = re.compile(r"[^\s\x02\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
WORD = re.compile(r"[^\W\d_]{3}")


@dataclass
class Line:
    text: str
    left: float
    right: float
    y: float  # of the baseline, upwards
    size: float
    bold: bool = False
    lead: int = 0  # how many characters are bold, in a line that only starts so
    mono: bool = False
    shift: float = 0  # of the baseline of its latest piece
    cells: list["Line"] = field(default_factory=list)  # if wide gaps divide it


def page_lines(textpage: object, rotation: int) -> list[Line]:
    glyphs = Glyphs(textpage, rotation)
    runs = [match.span() for match in RUN.finditer(glyphs.text)]
    upright = [(start, end) for start, end in runs if not glyphs.is_sideways(start)]
    # A stamp in the margin, a watermark or an axis label is not text, unless the whole page is turned.
    if 2 * sum(end - start for start, end in upright) < len(glyphs.text):
        upright = runs
    lines: list[Line] = []
    for start, end in upright:
        left, y = glyphs.origin(start)
        line = lines[-1] if lines else None
        if line and line.text[-1:] != BREAK_HYPHEN and continues(line, left, y, end - start):
            extend(line, glyphs, start, end, left, y)
        else:
            lines.append(new_line(glyphs, start, end, left, y))
    return [line for line in lines if line.text.strip()]


def continues(line: Line, left: float, y: float, length: int) -> bool:
    """PDFium starts a new line at many an index, and in a fraction."""
    rise = abs(y - line.y) / (line.size or 1)
    if rise < 0.65:
        return left > line.left - line.size and left - line.right < 30 * line.size
    if line.mono or (rise > 0.95 and (length > 25 or line.text.endswith((".", ":")))):
        return False
    return rise < 1.6 and line.left + line.size < left and -4 * line.size < left - line.right < 1.2 * line.size


def new_line(glyphs: Glyphs, start: int, end: int, left: float, y: float) -> Line:
    # Letters inside words show the line's type best; a lone one is often a variable or a mark.
    opening = WORD.search(glyphs.text, start, end)
    first = opening.start() + 1 if opening else start
    centre = WORD.search(glyphs.text, (start + end) // 2, end)
    middle = centre.start() + 1 if centre else first
    largest = max((start, first, middle) if end - start < 12 else (first, middle), key=glyphs.rough_size)
    size = glyphs.size(largest)
    y = glyphs.origin(largest)[1] if largest != start + 1 else y
    line = Line(spelled(glyphs, start, end, size, y), left, glyphs.edges(end - 1)[1], y, round(size, 1))
    font = glyphs.font(first)
    line.mono = font.mono and glyphs.font(middle).mono and glyphs.font(end - 1).mono
    written = glyphs.text[start:end]
    if font.bold and first < start + 12:
        words = [word for word in re.finditer(r"\S+", written) if word.end() > first - start]
        bold = [glyphs.font(start + max(word.start(), word.end() - 2)).bold for word in words]
        line.bold = glyphs.font(middle).bold and (bold[-1] or sum(bold) > 0.6 * len(bold))
        lead = words[bold.index(False) - 1].end() if bold[0] and not line.bold and not all(bold) else 0
        line.lead = lead if line.text[:lead] == written[:lead] else 0
    natural = size * (len(written) + (0 if written.isascii() else len(WIDE_CHARACTER.findall(written)))) / 2
    if line.right - left > 1.05 * natural or line.right - left > 42 * size:
        line.cells = cells(glyphs, start, end, line)
    return line


def cells(glyphs: Glyphs, start: int, end: int, line: Line) -> list[Line]:
    cuts = [start + gap.end() for gap in re.finditer(" +", glyphs.text[start:end])]
    narrowest = line.size * (0.8 if len(cuts) < 5 else 1.1)  # the spaces of a full, justified line can be wide too
    wide = [cut for cut in cuts if glyphs.edges(cut)[0] - glyphs.edges(cut - 2)[1] > narrowest]
    spans = [(first, stop - (stop != end)) for first, stop in zip([start, *wide], [*wide, end], strict=True)]
    return [
        Line(spelled(glyphs, a, b, line.size, line.y), glyphs.edges(a)[0], glyphs.edges(b - 1)[1], line.y, line.size)
        for a, b in (spans if wide else [])
    ]


def extend(line: Line, glyphs: Glyphs, start: int, end: int, left: float, y: float) -> None:
    size, right = glyphs.size(start), glyphs.edges(end - 1)[1]
    if size > 1.15 * line.size and len(line.text) < 4:  # the line began with a footnote's mark or an index
        line.size, line.y = round(size, 1), y
    # A numerator or denominator has a baseline of its own; an index does not.
    line.shift = y - line.y if size > 0.85 * line.size else line.shift
    text = spelled(glyphs, start, end, line.size, line.y + line.shift)
    gap = (left - line.right) / (line.size or 1)
    if gap > 1.5 and abs(y - line.y) < 1:
        first = line.cells or [Line(line.text, line.left, line.right, line.y, line.size)]
        line.cells = [*first, Line(text, left, right, y, line.size)]
    elif line.cells:
        line.cells[-1].text += text
    under = gap < -0.3 and y < line.y - 0.2 * line.size and line.text[-1:] not in "∑∏∫" and size > 0.85 * line.size
    line.text += (
        " / " if under and len(text) < 30 and not re.match(r"\([\d.]+\)", text) else " " if gap > 0.22 or under else ""
    ) + text
    line.right = max(line.right, right)
    line.bold = line.bold and (len(text) < 4 or glyphs.font(end - 1).bold)
