"""The visible characters of a page, in spans of one font, size and baseline."""

import ctypes
import math
import re
import string
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, groupby, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from tutorgraph.sources.readers.pdf.boxes import Rect
from tutorgraph.sources.readers.pdf.objects import Handle, PageObjects, placed, typed, unchecked

BREAK_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
UNKNOWN = "\ufffd"
SMALLEST_TYPE = 2  # points
UNNAMED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
# Besides those with no name: the letters that stand for Calibri's ligatures, and signs in the middle of a word.
MISNAMED = re.compile(r"(?<=[a-z])[ŌƞƟƩƫ]|[ŌƞƟƩƫ](?=[a-z])|(?<=[a-z]{2})[!-&(-+0-9;-Z](?=[a-z]{2})")
TEX_LIGATURES = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ" * 2, strict=True))
SYMBOL_FONT = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY-£¥¬®±³´¶·¸¹º»ÎÑÖ×å",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ−≤∞←→±≥×∂•÷≠≡≈∈∇√⋅∑",
        strict=True,
    )
) | {sign: sign for sign in " !%()+,./0123456789:;<=>[]{|}°"}
ACCENTS = dict(zip("´¨ˆ˜ˇ¯˙˘˚¸˝", "\u0301\u0308\u0302\u0303\u030c\u0304\u0307\u0306\u030a\u0327\u030b", strict=True))
LOOSE_ACCENT = re.compile(f"[{''.join(ACCENTS)}\u20d7\u0300-\u030c]")
RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]")
WORD, WHOLE = re.compile(r"[^ \t\xa0]+"), re.compile(r"[^ ](?:.*[^ ])?", re.DOTALL)
ASTRAL = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\U0001d400-\U0001d7ffℎ]")

GET_ORIGIN, GET_BOX = unchecked(raw.FPDFText_GetCharOrigin), unchecked(raw.FPDFText_GetCharBox)
GET_SIZE, GET_MATRIX = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double), unchecked(raw.FPDFText_GetMatrix)
GET_FONT, GET_CODE = unchecked(raw.FPDFText_GetFontInfo), unchecked(raw.FPDFText_GetUnicode)
GET_OWNER, IS_UNMAPPED = (
    unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p),
    unchecked(raw.FPDFText_HasUnicodeMapError),
)
GET_CONTENT_ID = unchecked(raw.FPDFPageObj_GetMarkedContentID)
GET_ROOM, IS_HYPHEN = unchecked(raw.FPDFText_GetLooseCharBox), unchecked(raw.FPDFText_IsHyphen)
GET_TYPEFACE = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)


class Font(NamedTuple):
    name: str = ""
    bold: bool = False
    mono: bool = False
    italic: bool = False
    math: bool = False


@lru_cache(maxsize=1000)
def font_named(written: bytes) -> Font:
    name = written.decode("latin-1").lower()
    bold = re.search(r"bold|black|heavy|demi|medi(?!um)|cmbx|cmb10|sfbx|[-.]b$|tb$|simhei", name)
    mono = re.search("mono(?!type)|monl|courier|consol|cmtt|menlo|monaco|sftt|code", name)
    italic = re.search("(?<!math)ital|oblique|cmti|sfti|-it$", name)
    is_math = re.search("math|cm(?:b?sy|mi|ex)|ms[ab]m|symbol|mt(?:mi|sy|ex)|[tp]x(?:mi|sy|ex)", name)
    return Font(name, bool(bold), bool(mono), bool(italic), bool(is_math))


def is_monospaced(typeface: Any) -> bool:
    """For a font that has no name to tell by. A letter that it lacks has no width."""
    widths, width = [], ctypes.c_float()
    for letter in string.ascii_lowercase:
        raw.FPDFFont_GetGlyphWidth(ctypes.cast(typeface, raw.FPDF_FONT), ord(letter), 1, width)
        widths += [width.value] if width.value else []
    return len(widths) > 3 and len(set(widths)) == 1


def keeps_to_ascii(codes: list[str]) -> bool:
    """Bitmap fonts name nothing. Where their codes are ASCII, running text has the vowels that it should."""
    strays, vowels = sum(not " " <= code <= "~" for code in codes), sum(code in "aeiou" for code in codes)
    return strays < 0.1 * len(codes) and (len(codes) < 200 or vowels > 0.2 * len(codes))


@dataclass(slots=True)
class Span:
    text: str
    box: Rect
    y: float  # of the baseline, upwards
    size: float
    font: Font
    spaced: bool = False  # a space comes before it
    level: int = 0  # of the heading that it is tagged as
    turn: int = 0  # degrees from upright, anticlockwise
    stacked: bool = False  # a fraction or a root, written on one line
    scanned: bool = False  # its place is only roughly known


class Glyphs:
    def __init__(self, objects: PageObjects, textpage: Any, ligatures: dict[object, str]) -> None:
        """`ligatures` holds those that earlier pages have shown."""
        self.objects, self.page, self.ligatures = objects, textpage, ligatures
        self.numbers, self.matrix = (ctypes.c_double * 4)(), (ctypes.c_float * 6)()
        self.room = (ctypes.c_float * 4)()
        self.places = [ctypes.byref(self.numbers, 8 * place) for place in range(4)]
        self.name, self.name_size = ctypes.create_string_buffer(128), ctypes.c_ulong(128)
        self.is_plain = objects.matrix.get() == (1, 0, 0, 1, 0, 0)
        self.heights: dict[int, float] = {}
        self.outlines = {ink.handle.value: ink.box for ink in objects.texts}
        self.fonts: dict[int | None, Font] = {None: Font()}  # by the address of the font, and of each object in it
        indices = range(max(0, raw.FPDFText_CountChars(textpage)))
        self.owners = list(map(GET_OWNER, repeat(textpage), indices))
        self.text = array("I", map(GET_CODE, repeat(textpage), indices)).tobytes().decode("utf-32-le", "surrogatepass")
        self.letters, self.is_bidirectional = list(self.text), bool(RIGHT_TO_LEFT.search(self.text))
        unmapped = compress(indices, map(IS_UNMAPPED, repeat(textpage), indices))
        self.name_glyphs({*unmapped, *(match.start() for match in UNNAMED.finditer(self.text))})
        for match in ASTRAL.finditer(self.text):  # a mathematical 𝑥 becomes the plain letter
            letter = match[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le")
            self.letters[match.start() : match.end()] = [unicodedata.normalize("NFKC", letter), ""][: len(match[0])]
        for match in LOOSE_ACCENT.finditer(self.text):
            self.place_accent(match.start())
        if re.search("Distiller|Ghostscript", objects.page.pdf.get_metadata_value("Producer")):
            self.add_spaces()

    def add_spaces(self) -> None:
        """Converters of PostScript make some spaces by letter spacing, which PDFium misses. Looking is slow."""
        for at in (match.start() for match in re.finditer(r"[a-z,.](?=\w)", self.text)):
            gap = self.sides(at + 1)[0] - self.sides(at)[1] if self.owners[at] == self.owners[at + 1] else 0
            if gap > 1 and self.font(at).name and gap > 0.2 * self.size(at):
                self.letters[at] += " "

    def name_glyphs(self, unnamed: set[int]) -> None:
        bitmaps: defaultdict[int, list[int]] = defaultdict(list)
        for index in unnamed:
            if self.owners[index] and not self.font(index).name:
                bitmaps[GET_TYPEFACE(Handle(self.owners[index]))].append(index)
        trusted = {at for own in bitmaps.values() if keeps_to_ascii([self.text[at] for at in own]) for at in own}
        for index in unnamed:
            code, font = self.text[index], self.font(index).name
            if code == "\x02" and IS_HYPHEN(self.page, index):
                self.letters[index] = BREAK_HYPHEN
            elif "symbol" in font and code > "\uf000":
                self.letters[index] = SYMBOL_FONT.get(chr(ord(code) & 0xFF), UNKNOWN)
            elif index in trusted and " " <= code <= "z":
                continue
            elif not font and code in TEX_LIGATURES and self.is_in_word(index):
                self.letters[index] = TEX_LIGATURES[code]
            elif self.owners[index] and code != " " and self.box(index).area:
                self.letters[index] = (font != "" and self.is_in_word(index) and self.ligature(index)) or UNKNOWN
            else:
                self.letters[index] = " "
        for match in re.finditer("\r(?!\n)", self.text):  # Ghostscript's tables give this for a bitmap font's "c"
            if match.start() not in unnamed and self.owners[match.start()] and not self.font(match.start()).name:
                self.letters[match.start()] = "c"
        for match in MISNAMED.finditer(self.text):
            if re.search("calibri|carlito|lato", self.font(match.start()).name):
                self.letters[match.start()] = self.ligature(match.start()) or match[0]

    def is_in_word(self, index: int) -> bool:
        near = (other for other in (index - 1, index + 1) if self.text[other : other + 1].islower())
        return any(self.font(other) == self.font(index) for other in near) and not self.font(index).math

    def ligature(self, index: int) -> str:
        from tutorgraph.sources.readers.pdf.ligatures import recognise  # few files need the imaging library

        box, owner = self.box(index), self.owners[index]
        whole, size = self.outlines.get(owner, box), max(self.size(index), box.height / 2, 1)
        return recognise(self.objects.page, typed(Handle(owner)), whole, box, size, self.ligatures)

    def place_accent(self, index: int) -> None:
        """An accent is drawn apart from its letter, and often comes out at the end of the phrase."""
        accent = self.box(index)
        for under in range(min(index + 3, len(self.text) - 1), max(-1, index - 60), -1):
            if self.letters[under].isalpha() and self.text[under] not in ACCENTS:
                box = self.box(under)
                if box.grown(0, 0.6 * self.size(under)).holds(accent):
                    mark = ACCENTS.get(self.text[index], self.text[index])
                    self.letters[under], self.letters[index] = self.letters[under].replace("ı", "i") + mark, ""
                    return

    def spans(self, levels: dict[int, int]) -> Iterator[Span]:
        """`levels` has the level of each piece of content that is tagged as a heading."""
        end, rotation = 0, self.objects.page.get_rotation()
        for owner, run in groupby(self.owners):
            start, end = end, end + len(list(run))
            if not owner:  # a space or a line's end that PDFium has added
                continue
            size, font, outline = self.size(start), self.font(start), self.outlines.get(owner, self.objects.box)
            turn = round((math.degrees(math.atan2(self.matrix[1], self.matrix[0])) - rotation) / 30) * 30 % 360
            level = levels.get(GET_CONTENT_ID(Handle(owner)), 0) if levels else 0
            for first, stop, left, right in self.pieces(start, end, owner, size) if size > SMALLEST_TYPE else ():
                box = outline if turn else Rect(left, outline.bottom, right, outline.top)
                spaced = self.text[first - 1].isspace() and self.letters[first - 2] != ""
                text = "".join(self.letters[first:stop])
                yield Span(text, box, self.baseline(first), size, font, spaced, level, turn)

    def pieces(self, start: int, end: int, owner: int, size: float) -> list[list[Any]]:
        """The start, end, left and right of what can be seen of one text object, divided at wide gaps."""
        text = self.text[start:end]
        if owner in self.objects.suspects and not self.objects.is_scan:
            text = "".join(one if self.objects.can_see(self.box(at)) else " " for at, one in enumerate(text, start))
        # Word writes a space for each letter of its formulas. A real space has no ink.
        if " " in text and self.font(start).math and (outline := self.outlines.get(owner)):
            inked = [
                at for at, one in enumerate(text, start) if one == self.text[at] == " " and self.box(at).height > 1
            ]
            for at in inked:
                self.letters[at] = UNKNOWN
            if inked:
                return [[start, end, outline.left, outline.right]]
        for stroke in self.objects.strokes.get(owner, ()):
            if 0.15 < (stroke.centre[1] - self.baseline(start)) / size < 0.45:
                text = "".join(
                    " " if stroke.grown(0, size).holds(self.box(at)) else one for at, one in enumerate(text, start)
                )
        if text == " " or (self.is_bidirectional and RIGHT_TO_LEFT.search(self.line_at(start))):
            # PDFium's order cannot be trusted, so each letter is placed.
            return [[at, at + 1, *self.sides(at)] for at, one in enumerate(text, start) if one == self.text[at]]
        if " " not in text and len(text) < 9:  # most objects, in a page with formulas
            left, right = self.sides(start)
            return [[start, end, left, self.sides(end - 1)[1] if text[1:] else right]]
        found: list[list[Any]] = []
        # Looking at each word costs, and a long run that is as dense as prose has no room for a gap.
        dense = len(text) > 30 and self.outlines.get(owner, self.objects.box).width < 0.46 * size * len(text)
        for word in (WHOLE if dense and "  " not in text else WORD).finditer(text):
            first, stop = start + word.start(), start + word.end()
            left, right = self.sides(first)
            right = self.sides(stop - 1)[1] if stop > first + 1 else right
            if found and left - found[-1][3] < 0.7 * size and first - found[-1][1] < 2:
                found[-1][1::2] = stop, right
            else:
                found.append([first, stop, left, right])
        return found

    def line_at(self, index: int) -> str:
        return self.text[self.text.rfind("\n", 0, index) + 1 : index + 200].partition("\n")[0]

    def baseline(self, index: int) -> float:
        GET_ORIGIN(self.page, index, self.places[0], self.places[1])
        return float(self.numbers[1] if self.is_plain else self.objects.matrix.on_point(*self.numbers[:2])[1])

    def box(self, index: int) -> Rect:
        GET_BOX(self.page, index, *self.places)
        left, right, bottom, top = self.numbers[:]
        return placed(self.objects.matrix, left, bottom, right, top)

    def sides(self, index: int) -> tuple[float, float]:
        """The left and right of the room that a letter takes up in its line."""
        GET_ROOM(self.page, index, self.room)
        left, top, right, bottom = self.room[:]
        return (left, right) if self.is_plain else placed(self.objects.matrix, left, bottom, right, top)[::2]

    def size(self, index: int) -> float:
        GET_MATRIX(self.page, index, self.matrix)
        stated = abs(float(GET_SIZE(self.page, index)) * math.hypot(self.matrix[2], self.matrix[3]))
        if self.font(index).name or not self.owners[index]:
            return stated
        # A bitmap font's stated size may mean nothing, and is then judged by its tallest letters on the page.
        if not self.heights:
            for ink in sorted(self.objects.texts, key=lambda ink: ink.box.height):
                self.heights[GET_TYPEFACE(ink.handle)] = ink.box.height / 0.92
        seen = self.heights.get(GET_TYPEFACE(Handle(self.owners[index])), stated)
        return stated if seen / 2 < stated < max(3 * seen, 30) and stated > 3 else seen

    def font(self, index: int) -> Font:
        if (owner := self.owners[index]) in self.fonts:
            return self.fonts[owner]
        if (typeface := GET_TYPEFACE(Handle(owner))) not in self.fonts:
            known = GET_FONT(self.page, index, self.name, self.name_size, None)
            name = self.name.value if known else b""
            self.fonts[typeface] = font_named(name) if name else Font(mono=is_monospaced(typeface))
        return self.fonts.setdefault(owner, self.fonts[typeface])
