"""The pictures that stand for a block on paper."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from tutorgraph.blocks.animation import Animation
from tutorgraph.render import svg
from tutorgraph.render.concept_map import concept_map_svg
from tutorgraph.render.labels import label
from tutorgraph.render.plain import plain_text
from tutorgraph.state.blocks import Block
from tutorgraph.state.content import Content
from tutorgraph.state.document import Book, Report
from tutorgraph.text.identifiers import digest

SLICE_HEIGHT = 420  # two fit on a page


@dataclass(frozen=True)
class Picture:
    name: str  # a digest of the data, with its suffix
    data: bytes
    alt: str
    style: str = "picture"  # or: captioned (a caption follows), continued (a slice, with no space around it)


def drawings(block: Block, document: Book | Report) -> list[Picture]:
    """None where nothing can be drawn: the block's Markdown then says the same in words."""
    with suppress(ValueError):
        if block.role == "concept_map" and isinstance(document, Book):
            alt = label(document.language, "concept_map")
            return [on_white(part, alt, "continued") for part in slices(concept_map_svg(document))]
        if block.data:
            return drawn(block.kind, block.data.model_dump_json(), document.language)
    return []


@lru_cache(maxsize=1024)  # a book is published again after every chapter
def drawn(kind: type[Content], stored: str, language: str) -> list[Picture]:
    data = kind.model_validate_json(stored)
    drawing, style = data.drawing(language, svg.WIDE), "captioned" if kind.name == "figure" else "picture"
    return [on_white(drawing, data.description(language), style)] if drawing else []


def step_pictures(animation: Animation, number: int, language: str) -> list[Picture]:
    with suppress(ValueError):
        if drawing := animation.step_drawing(number, language, svg.WIDE):
            return [on_white(drawing, animation.step_description(number, language))]
    return []


def on_white(drawing: str, alt: str, style: str = "picture") -> Picture:
    """Dark ink on a clear ground would vanish in a viewer's dark theme."""
    opening, _, rest = drawing.partition(">")
    ground = svg.element("rect", width="100%", height=100_000, fill=svg.PAPER)
    return Picture(f"{digest(drawing)}.svg", f"{opening}>{ground}{rest}".encode(), plain_text(alt), style)


def slices(concept_map: str) -> list[str]:
    """A long map is cut at the rules between its chapters, so that it runs over pages at full size."""
    opening, _, rest = concept_map.partition(">")
    width, height = map(int, re.findall(r'viewBox="0 0 (\d+) (\d+)"', opening)[0])
    rules = [int(y) - 1 for y in re.findall(r'<path d="M0\.0,(\d+)[^>]*class="rule"', rest)]
    cuts = [0]
    for start, end in pairwise([*rules, height]):
        if end - cuts[-1] > SLICE_HEIGHT and start > cuts[-1]:
            cuts.append(start)
    whole = f'viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    return [
        opening.replace(whole, f'viewBox="0 {top} {width} {bottom - top}" width="{width}" height="{bottom - top}"')
        + f">{rest}"
        for top, bottom in pairwise([*cuts, height])
    ]
