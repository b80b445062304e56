"""The characters of a PDF page. Each question to PDFium costs, so the rest of the reader asks about few of them."""

import ctypes
import math
import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2.raw as raw  # type: ignore[import-untyped]

BREAK_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
FILLER = "\u200b"
SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\U0001d400-\U0001d7ff]")
UNNAMED_GLYPH = re.compile(f"{BREAK_HYPHEN}(?<=[a-z ].)(?=[a-z])")


class Font(NamedTuple):
    name: str
    bold: bool
    mono: bool
    italic: bool


@lru_cache(maxsize=1000)
def font_named(written: bytes) -> Font:
    name = written.decode("latin-1").lower()
    bold = re.search(r"bold|black|heavy|demi|medi(?!um)|cmbx|cmb10|sfbx|[-.]b$|tb$|simhei", name)
    mono = re.search("mono(?!type)|monl|courier|consol|cmtt|menlo|sftt", name)
    italic = re.search("(?<!math)ital|oblique|cmti|sfti|-it$", name)
    return Font(name, bool(bold), bool(mono), bool(italic))


def one_letter(match: re.Match[str]) -> str:
    """A mathematical letter such as 𝑥 as the plain one. PDFium may count it twice, so it must keep its length."""
    letter = match[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le")
    return unicodedata.normalize("NFKC", letter)[0].ljust(len(match[0]), FILLER)


def unchecked(function: Any) -> Any:
    """The same C function without the checks on its arguments, which cost more than the call does."""
    bare = ctypes.PYFUNCTYPE(function.restype)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


GET_ORIGIN, GET_BOX = unchecked(raw.FPDFText_GetCharOrigin), unchecked(raw.FPDFText_GetCharBox)
GET_SIZE, GET_MATRIX = unchecked(raw.FPDFText_GetFontSize), unchecked(raw.FPDFText_GetMatrix)
GET_FONT = unchecked(raw.FPDFText_GetFontInfo)


class Glyphs:
    def __init__(self, textpage: Any, rotation: int) -> None:
        self.page, self.rotation = textpage, rotation
        self.numbers, self.matrix = (ctypes.c_double * 4)(), (ctypes.c_float * 6)()
        self.places = [ctypes.byref(self.numbers, 8 * place) for place in range(4)]
        self.name, self.name_size = ctypes.create_string_buffer(128), ctypes.c_ulong(128)
        count = max(0, raw.FPDFText_CountChars(textpage))
        units = (ctypes.c_ushort * (2 * count + 2))()
        length = raw.FPDFText_GetText(textpage, 0, count, units) - 1 if count else 0
        self.text = bytes(units)[: 2 * length].decode("utf-16-le", "replace")
        if len(self.text) != count:  # places in the text would not be the characters' numbers
            get_code = unchecked(raw.FPDFText_GetUnicode)
            codes = [get_code(textpage, index) for index in range(count)]
            self.text = "".join([BREAK_HYPHEN if code == 2 else chr(min(code, 0x10FFFF)) for code in codes])
        self.text = SURROGATES.sub(one_letter, self.text)
        self.text = UNNAMED_GLYPH.sub(self.ligature, self.text)
        # Some programs set all type at one size, and scale it.
        samples = range(0, count, count // 9 + 1)
        self.scaled = sum(abs(self.size(index) - GET_SIZE(textpage, index)) > 0.01 for index in samples) > 2

    def ligature(self, mark: re.Match[str]) -> str:
        """PDFium gives its mark for a glyph that it cannot name too, and inside a word that is a ligature."""
        if raw.FPDFText_IsHyphen(self.page, mark.start()):
            return mark[0]
        left, right = self.edges(mark.start())
        return "ﬃ" if right - left > 0.7 * self.size(mark.start()) else "ﬁ"

    def turned(self, x: float, y: float) -> tuple[float, float]:
        return (x, y) if not self.rotation else {90: (y, -x), 180: (-x, -y), 270: (-y, x)}[self.rotation]

    def origin(self, index: int) -> tuple[float, float]:
        GET_ORIGIN(self.page, index, self.places[0], self.places[1])
        return self.turned(self.numbers[0], self.numbers[1])

    def edges(self, index: int) -> tuple[float, float]:
        GET_BOX(self.page, index, *self.places)
        left, right, bottom, top = self.numbers[:]
        if not self.rotation:
            return left, right
        one, other = self.turned(left, bottom)[0], self.turned(right, top)[0]
        return min(one, other), max(one, other)

    def size(self, index: int) -> float:
        GET_MATRIX(self.page, index, self.matrix)
        return abs(float(GET_SIZE(self.page, index)) * math.hypot(self.matrix[2], self.matrix[3]))

    def rough_size(self, index: int) -> float:
        """Quicker, and right but for text inside drawings."""
        return self.size(index) if self.scaled else GET_SIZE(self.page, index)

    def is_sideways(self, index: int) -> bool:
        GET_MATRIX(self.page, index, self.matrix)
        along, across = self.turned(self.matrix[0], self.matrix[1])
        return abs(across) > 0.3 * abs(along)

    def font(self, index: int) -> Font:
        known = GET_FONT(self.page, index, self.name, self.name_size, None)
        return font_named(self.name.value if known else b"")
