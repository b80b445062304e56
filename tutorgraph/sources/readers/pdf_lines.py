"""A PDF page as lines with their place and type. PDFium is asked about few characters, since each question costs."""

import ctypes
import re
import unicodedata
from dataclasses import dataclass, field

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from tutorgraph.sources.readers.inline import LOWERED, RAISED, WIDE

BREAK_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
RUN = re.compile(r"[^\s\x02\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmbx|cmb10|sfbx|[-.]b$|\.?TB$|simhei", re.IGNORECASE)
SYMBOL_FONT = re.compile(r"CMSY|CMBSY|LMMathSymbols")
EXTENSION_FONT = re.compile(r"CMEX|LMMathExtension|txex|pxex", re.IGNORECASE)
# TeX's mathematical fonts often come without a table to Unicode, and then give these letters.
SYMBOLS = {"0": "′", "6": "\u0338", "7": "", "h": "⟨", "i": "⟩", "k": "‖", "b": "⌊", "c": "⌋", "d": "⌈", "e": "⌉"}
SYMBOLS |= {">": "⊤"}
EXTENSIONS = dict(zip("PXQYRZS[T\\pqrstvbcde", "∑∑∏∏∫∫⋃⋃⋂⋂√√√√√√ˆˆˆ˜", strict=True)) | dict(
    zip('hi"#no !', "[][]{}()", strict=True)
)
SUSPECT = re.compile(
    r"(?<![^\W_])(?!(?:a|is|in|of|to|the|and|an|as|at|be|by|for|if|it|on|or|we|are|that|not|can|with|this)\b)"
    r"(?:[^\W_]{1,3}(?![^\W_])|[A-Zα-ω]\w{3,5}\b(?<![a-z]{3}))|(?<=[a-z]{3}[.,])\d{1,2}(?= |$)|[\x00-\x1f>]"
)
ACCENTS = dict(
    zip("´¨`ˆ˜ˇ¯˙˘˚¸˝", "\u0301\u0308\u0300\u0302\u0303\u030c\u0304\u0307\u0306\u030a\u0327\u030b", strict=True)
)
LOOSE_ACCENT = re.compile("[´¨ˆ˜ˇ¯˙˘˚¸˝]")
WIDE_CHARACTER = re.compile(f"[{WIDE}]")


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
    stacked: bool = False  # made of pieces above and below one another, as a fraction is
    cells: list["Line"] = field(default_factory=list)  # if wide gaps divide it


class Glyphs:
    def __init__(self, textpage: object, rotation: int) -> None:
        self.page, self.rotation = textpage, rotation
        self.numbers = [ctypes.c_double() for _ in range(4)]
        self.matrix, self.name, self.flags = raw.FS_MATRIX(), ctypes.create_string_buffer(128), ctypes.c_int()
        count = max(0, raw.FPDFText_CountChars(textpage))
        units = (ctypes.c_ushort * (2 * count + 2))()
        length = raw.FPDFText_GetText(textpage, 0, count, units) - 1 if count else 0
        self.text = bytes(units)[: 2 * length].decode("utf-16-le", "replace")
        if len(self.text) != count:  # places in the text would not be the characters' numbers
            codes = (raw.FPDFText_GetUnicode(textpage, index) for index in range(count))
            self.text = "".join(BREAK_HYPHEN if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)

    def turned(self, x: float, y: float) -> tuple[float, float]:
        return (x, y) if not self.rotation else {90: (y, -x), 180: (-x, -y), 270: (-y, x)}[self.rotation]

    def origin(self, index: int) -> tuple[float, float]:
        x, y, *_ = self.numbers
        raw.FPDFText_GetCharOrigin(self.page, index, x, y)
        return self.turned(x.value, y.value)

    def edges(self, index: int) -> tuple[float, float]:
        left, right, bottom, top = self.numbers
        raw.FPDFText_GetCharBox(self.page, index, left, right, bottom, top)
        one, other = self.turned(left.value, bottom.value)[0], self.turned(right.value, top.value)[0]
        return (one, other) if one < other else (other, one)

    def size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self.page, index, self.matrix)
        return abs(float(raw.FPDFText_GetFontSize(self.page, index) * (self.matrix.c**2 + self.matrix.d**2) ** 0.5))

    def is_sideways(self, index: int) -> bool:
        raw.FPDFText_GetMatrix(self.page, index, self.matrix)
        along, across = self.turned(self.matrix.a, self.matrix.b)
        return abs(across) > 0.3 * abs(along)

    def font(self, index: int) -> str:
        known = raw.FPDFText_GetFontInfo(self.page, index, self.name, 128, self.flags)
        return self.name.value.decode("latin-1") if known else ""

    def is_bold(self, index: int) -> bool:
        return BOLD.search(self.font(index)) is not None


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
        if line and line.text[-1:] != BREAK_HYPHEN and continues(line, left, y):
            extend(line, glyphs, start, end, left, y)
        else:
            lines.append(new_line(glyphs, start, end, left, y))
    for line in lines:
        line.text = re.sub("\u0338 ?(.)", "\\1\u0338", line.text)
    return [line for line in lines if line.text.strip()]


def continues(line: Line, left: float, y: float) -> bool:
    """PDFium starts a new line at many an index, and in a fraction."""
    rise = abs(y - line.y) / (line.size or 1)
    if rise < 0.65:
        return left > line.left - line.size and left - line.right < 30 * line.size
    return rise < 1.6 and line.left + line.size < left and -4 * line.size < left - line.right < 1.2 * line.size


def new_line(glyphs: Glyphs, start: int, end: int, left: float, y: float) -> Line:
    written = glyphs.text[start:end]
    words = [start + match.start() + 1 for match in re.finditer(r"[^\W\d_]{3}", written)] or [start]
    first, middle, last = words[0], words[len(words) // 2], words[-1]
    size = glyphs.size(middle)
    if first != start:
        y = glyphs.origin(middle)[1]
    line = Line(spelled(glyphs, start, end, size, y), left, glyphs.edges(end - 1)[1], y, round(size, 1))
    font = glyphs.font(first)
    line.mono = (
        all(re.search("(?i)mono|courier|consol|cmtt|menlo|sftt", f) for f in (font,)) and glyphs.font(last) == font
    )
    if BOLD.search(font) and first < start + 12:
        ends = [match.end() for match in re.finditer(r"\S+", written)]
        plain = next(
            (n for n, stop in enumerate(ends) if stop > first - start and not glyphs.is_bold(start + stop - 1)), 0
        )
        line.bold = glyphs.is_bold(last) and glyphs.is_bold(middle)
        line.lead = (
            ends[plain - 1]
            if plain and not line.bold and line.text[: ends[plain - 1]] == written[: ends[plain - 1]]
            else 0
        )
    natural = size * (0.5 * len(written) + 0.5 * len(WIDE_CHARACTER.findall(written)))
    if line.right - left > 1.05 * natural or line.right - left > 42 * size:
        line.cells = cells(glyphs, start, end, line)
    return line


def cells(glyphs: Glyphs, start: int, end: int, line: Line) -> list[Line]:
    cuts = [start + gap.end() for gap in re.finditer(" +", glyphs.text[start:end])]
    wide = [cut for cut in cuts if glyphs.edges(cut)[0] - glyphs.edges(cut - 2)[1] > 1.1 * line.size]
    spans = [(first, stop - (stop != end)) for first, stop in zip([start, *wide], [*wide, end], strict=True)]
    return [
        Line(spelled(glyphs, a, b, line.size, line.y), glyphs.edges(a)[0], glyphs.edges(b - 1)[1], line.y, line.size)
        for a, b in (spans if wide else [])
    ]


def extend(line: Line, glyphs: Glyphs, start: int, end: int, left: float, y: float) -> None:
    size, right = glyphs.size(start), glyphs.edges(end - 1)[1]
    if size > 1.15 * line.size and len(line.text) < 4:  # the line began with a footnote's mark or an index
        line.size, line.y = round(size, 1), y
    text = spelled(glyphs, start, end, line.size, line.y)
    gap = (left - line.right) / (line.size or 1)
    if gap > 1.5 and abs(y - line.y) < 1:
        first = line.cells or [Line(line.text, line.left, line.right, line.y, line.size)]
        line.cells = [*first, Line(text, left, right, y, line.size)]
    elif line.cells:
        line.cells[-1].text += text
    line.stacked |= abs(y - line.y) > 0.65 * line.size
    under = gap < -0.3 and y < line.y - 0.2 * line.size and line.text[-1:] not in "∑∏∫" and size > 0.85 * line.size
    line.text += (" / " if under and len(text) < 30 else " " if gap > 0.22 or under else "") + text
    line.right = max(line.right, right)
    line.bold &= len(text) < 4 or glyphs.is_bold(end - 1)


def spelled(glyphs: Glyphs, start: int, end: int, size: float, y: float) -> str:
    """The run's text with its indices, mathematical signs and accents mended."""
    written = glyphs.text[start:end]
    letters = list(written)
    for match in SUSPECT.finditer(written):
        last = start + match.end() - 1
        small = glyphs.size(last) < 0.85 * size
        if not small and not (len(match[0]) == 1 or re.search("[6hk]|i$", match[0])):
            continue
        for place in range(*match.span()):
            letters[place] = mended(glyphs, start + place, size, y)
    for match in LOOSE_ACCENT.finditer(written):
        # An accent is drawn apart from its letter, and often comes out at the end of the phrase.
        place, centre = match.start(), sum(glyphs.edges(start + match.start())) / 2
        near = [
            n for n in range(max(0, place - 60), min(len(written), place + 3)) if written[n].isalpha() and n != place
        ]
        under = min(near, key=lambda n: abs(sum(glyphs.edges(start + n)) / 2 - centre), default=None)
        letters[place] = ""
        if under is not None and abs(sum(glyphs.edges(start + under)) / 2 - centre) < size / 2:
            letters[under] = unicodedata.normalize("NFC", letters[under].replace("ı", "i") + ACCENTS[match[0]])
            if written[place - 1 : place] == " " and not written[place + 1 : place + 2].isalpha():
                letters[place - 1] = ""
    return "".join(letters)


def mended(glyphs: Glyphs, index: int, size: float, y: float) -> str:
    letter, font = glyphs.text[index], glyphs.font(index)
    if EXTENSION_FONT.search(font):
        return EXTENSIONS.get(letter, "()"[ord(letter) % 2] if letter in "\x00\x01\x10\x11\x12\x13" else "")
    if letter in SYMBOLS and SYMBOL_FONT.search(font):
        return SYMBOLS[letter]
    if glyphs.size(index) < 0.85 * size and abs(rise := (glyphs.origin(index)[1] - y) / size) > 0.08:
        return (RAISED if rise > 0 else LOWERED).get(letter, letter)
    return letter
