"""Ligatures that their font does not name, recognised by comparing each with the font's own letters."""

import ctypes
from contextlib import closing
from typing import Any

import numpy
import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]
from PIL import Image, ImageFilter

from tutorgraph.sources.readers.pdf.boxes import Rect

LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "-")
RARER = ("ti", "tt", "ft", "tf", "tti", "Th")
PLAIN_FONTS = (b"Helvetica", b"Helvetica-Bold", b"Times-Roman", b"Times-Bold", b"Times-Italic")
TYPE_SIZE = 48  # pixels
LEAST_LIKENESS = 0.6
MOST_SHAPES = 100  # a file with more is not merely lacking ligatures


def recognise(page: Any, text_object: Any, whole: Rect, glyph: Rect, size: float, known: dict[object, str]) -> str:
    """The letters that a glyph looks like, if any. `whole` is its text object's box, and `known` remembers."""
    own_width = Rect(*pypdfium2.PdfObject(text_object, page).get_bounds()).width  # before a form scales it
    if not whole.area or not (picture := drawn(page.pdf, text_object, TYPE_SIZE / size * whole.width / own_width)):
        return ""
    across, down = picture.width / whole.width, picture.height / whole.height
    left, top = (glyph.left - whole.left) * across, (whole.top - glyph.top) * down
    unknown = picture.crop((left, top, left + glyph.width * across, top + glyph.height * down))
    # "fi" and "fl" may have the same box, and differ in little but the gap over the stem of the i.
    stem = numpy.asarray(unknown.resize((20, 40)))[5:18, 13:].sum(axis=1)
    has_gap = bool(stem.min() < 0.6 * numpy.median(stem))
    key = (round(glyph.width / size, 3), round(glyph.height / size, 3), has_gap)
    if key not in known and len(known) < MOST_SHAPES:
        best = likest(unknown, page.pdf, raw.FPDFTextObj_GetFont(text_object))
        known[key] = f"{best[:-1]}i" if best.endswith("fl") and has_gap else best
    return known.get(key, "")


def likest(unknown: Image.Image, document: Any, own: Any) -> str:
    for font in (own, *PLAIN_FONTS):  # the file may hold its font without the separate letters
        scores = {letters: likeness(unknown, typeset(document, font, letters)) for letters in LIGATURES + RARER}
        best = max(scores, key=lambda letters: scores[letters] - 0.15 * (letters in RARER))
        if scores[best] - 0.15 * (best in RARER) > LEAST_LIKENESS:
            return best
    return ""


def typeset(document: Any, font: Any, letters: str) -> Image.Image | None:
    create = raw.FPDFPageObj_NewTextObj if isinstance(font, bytes) else raw.FPDFPageObj_CreateTextObj
    with closing(pypdfium2.PdfObject(create(document, font, TYPE_SIZE))) as text_object:
        raw.FPDFText_SetText(text_object, (ctypes.c_ushort * 4)(*map(ord, letters)))
        return drawn(document, text_object, 1)


def drawn(document: Any, text_object: Any, scale: float) -> Image.Image | None:
    bitmap = raw.FPDFTextObj_GetRenderedBitmap(document, None, text_object, scale)
    return pypdfium2.PdfBitmap.from_raw(bitmap).to_pil().getchannel("A") if bitmap else None


def likeness(one: Image.Image, other: Image.Image | None) -> float:
    """The correlation of the two shapes, less for a difference in size."""
    if not other or not one.getbbox() or not other.getbbox():
        return 0
    shapes = [shape.crop(shape.getbbox()) for shape in (one, other)]
    pixels = [numpy.asarray(shape.resize((32, 32)).filter(ImageFilter.GaussianBlur(1.5))).ravel() for shape in shapes]
    if not all(map(numpy.ptp, pixels)):
        return 0
    return float(
        numpy.corrcoef(pixels[0], pixels[1])[0, 1] - abs(numpy.log(numpy.divide(shapes[0].size, shapes[1].size))).sum()
    )
