"""Scanned pages, with the `ocr` extra. Its models come in the package, and nothing leaves the machine."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from statistics import median
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tutorgraph.sources.readers.pdf.lines import Line

LONGEST_SIDE = 2000  # pixels


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


@cache
def engine() -> Any:
    return import_module("rapidocr").RapidOCR(params={"Global.log_level": "error"})


def page_lines(page: Any) -> list["Line"]:
    from tutorgraph.sources.readers.pdf.boxes import Rect
    from tutorgraph.sources.readers.pdf.lines import Line

    scale = LONGEST_SIDE / max(page.get_size())
    found = engine()(page.render(scale=scale).to_numpy())
    if not found.txts:
        return []
    boxes = found.boxes / scale
    heights = [float(box[3, 1] - box[0, 1] + box[2, 1] - box[1, 1]) / 2 for box in boxes]
    usual = median(heights)
    lines: list[Line] = []
    for text, box, height in zip(found.txts, boxes, heights, strict=True):
        # A box's height depends on the letters in it, so only a large difference is a change of size.
        size = 0.8 * (height if height > 1.4 * usual else usual)
        left, right, y = float(box[:, 0].min()), float(box[:, 0].max()), page.get_height() - float(box[:, 1].mean())
        if text.strip():
            lines.append(Line(text.strip(), Rect(left, y - height / 2, right, y + height / 2), y, round(size, 1)))
    return by_column(lines)


def by_column(lines: list["Line"]) -> list["Line"]:
    """OCR gives rows from the top, across both columns."""
    from tutorgraph.sources.readers.pdf.layout import left_then_right

    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2 if lines else 0
    on_the_right = [line for line in lines if line.left > middle - 5 and len(line.text) > 15]
    return left_then_right(lines, middle - 5) if len(on_the_right) > len(lines) / 5 else lines
