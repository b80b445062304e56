"""What a page draws: its graphics, and which of its text can be seen."""

import ctypes
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy
import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from tutorgraph.sources.readers.pdf.boxes import Rect, around

Colour = tuple[float, ...]
WHITE, MANY_COLOURS = (255, 255, 255), (-999, -999, -999)
FAINT = 24  # a difference of colour, out of 255, that nobody can read
SCALE = 1.5


def unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """The same C function without the checks on its arguments, which cost more than the call does."""
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


class Handle(ctypes.c_void_p):
    """A subclass, since ctypes would return a plain pointer as a number, and pass that on cut to 32 bits."""


GET_TYPE, GET_BOUNDS = unchecked(raw.FPDFPageObj_GetType), unchecked(raw.FPDFPageObj_GetBounds)
GET_FILL, GET_MODE = unchecked(raw.FPDFPageObj_GetFillColor), unchecked(raw.FPDFTextObj_GetTextRenderMode)
GET_CLIP, COUNT_CLIPS = unchecked(raw.FPDFPageObj_GetClipPath, Handle), unchecked(raw.FPDFClipPath_CountPaths)
COUNT_SEGMENTS, COUNT_MARKS = unchecked(raw.FPDFPath_CountSegments), unchecked(raw.FPDFPageObj_CountMarks)
GET_OBJECT, GET_PART = unchecked(raw.FPDFPage_GetObject, Handle), unchecked(raw.FPDFFormObj_GetObject, Handle)
GET_DRAW_MODE, GET_SEGMENT = unchecked(raw.FPDFPath_GetDrawMode), unchecked(raw.FPDFClipPath_GetPathSegment, Handle)
GET_POINT = unchecked(raw.FPDFPathSegment_GetPoint)


class Graphic(NamedTuple):
    box: Rect
    kind: str  # image, rule, frame (a rectangle) or curve
    size: int = 0  # of its data, which tells apart two that are drawn in the same place


class Ink(NamedTuple):
    handle: Handle
    box: Rect
    colour: Colour


@dataclass
class PageObjects:
    page: Any
    graphics: list[Graphic] = field(default_factory=list)
    texts: list[Ink] = field(default_factory=list)
    fills: list[tuple[int, Rect, Colour]] = field(default_factory=list)  # each with the count of texts beneath it
    suspects: dict[int | None, Ink] = field(default_factory=dict)  # text that may be hidden, by its address
    strokes: dict[int | None, list[Rect]] = field(default_factory=dict)  # that may strike a text out, by its address
    is_scan: bool = False

    def __post_init__(self) -> None:
        self.box = Rect(0, 0, *self.page.get_size())
        self.numbers, self.colour = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
        self.sides = [ctypes.byref(self.numbers, 4 * place) for place in range(4)]
        self.channels = [ctypes.byref(self.colour, 4 * place) for place in range(4)]
        self.outlines: dict[int | None, Rect] = {}
        left, bottom, right, top = self.page.get_bbox()
        turns = {90: (0, -1, 1, 0, -bottom, right), 180: (-1, 0, 0, -1, right, top), 270: (0, 1, -1, 0, top, -left)}
        self.matrix = pypdfium2.PdfMatrix(*turns.get(self.page.get_rotation(), (1, 0, 0, 1, -left, -bottom)))
        count = raw.FPDFPage_CountObjects(self.page)
        self.visit([GET_OBJECT(self.page.raw, index) for index in range(count)], self.matrix, self.box)
        self.suspect_covered_text()
        # Scanning programs lay what they recognised over the picture, or under it, unseen.
        pictured = sum(one.box.area for one in self.graphics if one.kind == "image") > 0.6 * self.box.area
        unseen = sum(ink.box.width for ink in self.suspects.values())
        self.is_scan = pictured and unseen > 0.8 * sum(ink.box.width for ink in self.texts)
        self.seen: Any = self.pixels_of_suspects() if self.suspects and not self.is_scan else None

    def visit(self, handles: list[Handle], matrix: Any, view: Rect) -> None:
        is_plain = matrix.get() == (1, 0, 0, 1, 0, 0)
        for handle in handles:
            GET_BOUNDS(handle, *self.sides)
            box = Rect(*self.numbers[:]) if is_plain else placed(matrix, *self.numbers[:])
            kind, paths = GET_TYPE(handle), GET_CLIP(handle)
            clip = self.clip(paths, matrix, view) if COUNT_CLIPS(paths) > 0 else view
            is_whole = clip.covers(box)
            if not (is_whole or box.touches(clip)) or (clip is not view and not clip.area):
                raw.FPDFPageObj_SetIsActive(typed(handle), False)
            elif kind == raw.FPDF_PAGEOBJ_TEXT:
                self.add_text(handle, box, is_whole or (clip.holds(box) and clip.grown(0, box.height).covers(box)))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inner = pypdfium2.PdfObject(typed(handle), self.page).get_matrix().multiply(matrix)
                count, first = raw.FPDFFormObj_CountObjects(typed(handle)), len(self.texts)
                self.visit([GET_PART(handle, ctypes.c_ulong(index)) for index in range(count)], inner, clip)
                if is_optional(handle) or (GET_FILL(handle, *self.channels) and self.colour[3] < FAINT):
                    self.suspects |= {ink.handle.value: ink for ink in self.texts[first:]}
            else:
                self.add_graphic(handle, kind, box.within(clip))

    def clip(self, clip: Handle, matrix: Any, view: Rect) -> Rect:
        for path in range(COUNT_CLIPS(clip)):
            key = GET_SEGMENT(clip, path, 0).value  # objects share their clipping paths
            if key and key not in self.outlines:
                corners: list[Rect] = []
                while segment := GET_SEGMENT(clip, path, len(corners)):
                    GET_POINT(segment, *self.sides[:2])
                    corners.append(Rect(*self.numbers[:2] * 2))
                self.outlines[key] = placed(matrix, *around(corners))
            view = self.outlines[key].within(view) if key else view
        return view

    def add_text(self, handle: Handle, box: Rect, in_view: bool) -> None:
        known, mode = GET_FILL(handle, *self.channels), GET_MODE(handle)
        self.texts.append(ink := Ink(handle, box, tuple(self.colour[:3]) if known else WHITE))
        unpainted = mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP) or self.colour[3] < FAINT
        if not in_view or unpainted or (COUNT_MARKS(handle) and is_optional(handle)):
            self.suspects[handle.value] = ink

    def add_graphic(self, handle: Handle, kind: int, box: Rect) -> None:
        thin = min(box.width, box.height) < 2.5
        if kind != raw.FPDF_PAGEOBJ_PATH:
            size = raw.FPDFImageObj_GetImageDataRaw(typed(handle), None, 0)
            self.graphics.append(Graphic(box, "rule" if thin else "image" if size else "frame", size))
            self.fills += [] if thin else [(len(self.texts), box, MANY_COLOURS)]
            return
        GET_DRAW_MODE(handle, *self.channels[:2])
        (filled, stroked), segments = self.colour[:2], COUNT_SEGMENTS(handle)
        colour = tuple(self.colour[:3]) if GET_FILL(handle, *self.channels) else MANY_COLOURS
        if filled and not thin:
            self.fills.append((len(self.texts), box, colour))
        if stroked or colour != WHITE:
            self.graphics.append(Graphic(box, "rule" if thin else "frame" if segments == 5 else "curve", segments))

    def suspect_covered_text(self) -> None:
        """Text that something is painted over, that has the colour of its ground, or that a line crosses."""
        if not self.texts:
            return
        left, bottom, right, top = numpy.fromiter(chain(*(ink.box for ink in self.texts)), float).reshape(-1, 4).T
        middle, ground = (bottom + top) / 2, numpy.full((len(self.texts), 3), 255.0)
        doubted = numpy.zeros(len(self.texts), bool)
        for earlier, box, colour in self.fills:
            met = (left < box.right - 1) & (right > box.left + 1) & (middle > box.bottom) & (middle < box.top)
            doubted[:earlier] |= met[:earlier]
            ground[earlier:][met[earlier:]] = colour
        for rule in (one.box for one in self.graphics if one.kind == "rule" and one.box.width > 5):
            crossed = (left < rule.right) & (right > rule.left) & (bottom < rule.bottom) & (top > rule.top)
            # A line that runs on beyond the words is part of a drawing or a table.
            if crossed.any() and left[crossed].min() - 5 < rule.left and rule.right < right[crossed].max() + 5:
                for index in crossed.nonzero()[0]:
                    self.strokes.setdefault(self.texts[index].handle.value, []).append(rule)
        doubted |= abs(ground - [ink.colour for ink in self.texts]).max(axis=1) < FAINT
        self.suspects |= {self.texts[index].handle.value: self.texts[index] for index in doubted.nonzero()[0]}

    def pixels_of_suspects(self) -> Any:
        """Where the page looks different without them, with rows from the bottom."""
        pictures, self.scale = [], min(SCALE, 2000 / max(self.box))
        self.part = part = around(ink.box for ink in self.suspects.values()).grown(5, 5).within(self.box)
        margins = (part.left, part.bottom, self.box.right - part.right, self.box.top - part.top)
        for shown in (False, True):
            for ink in self.suspects.values():
                raw.FPDFPageObj_SetIsActive(typed(ink.handle), shown)
            pictures.append(
                self.page.render(self.scale, crop=margins, draw_annots=False).to_numpy().astype(numpy.int16)
            )
        return (abs(pictures[0] - pictures[1]) > FAINT / 2)[::-1]

    def can_see(self, letter: Rect) -> bool:
        """For a letter of the suspects."""
        left, bottom, right, top = (
            max(0, int((side - start) * self.scale)) for side, start in zip(letter, self.part[:2] * 2, strict=True)
        )
        inset = int(right - left > 2)  # a neighbour may reach into its edge
        return bool(self.seen[max(0, bottom - 1) : top + 2, left + inset : right + 1 - inset].any())


def placed(matrix: Any, left: float, bottom: float, right: float, top: float) -> Rect:
    if matrix.b or matrix.c or matrix.a < 0 or matrix.d < 0:
        return Rect(*matrix.on_rect(left, bottom, right, top))
    a, d, e, f = matrix.a, matrix.d, matrix.e, matrix.f  # many times quicker, for the usual case
    return Rect(a * left + e, d * bottom + f, a * right + e, d * top + f)


def typed(handle: Handle) -> Any:
    return ctypes.cast(handle, raw.FPDF_PAGEOBJECT)


def is_optional(handle: Handle) -> bool:
    """Whether it is in a layer, which may be switched off."""
    name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
    for index in range(COUNT_MARKS(handle)):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(typed(handle), index), name, 6, length)
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False
