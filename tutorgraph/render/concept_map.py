"""The concept map: a band for each chapter, holding its concepts, with arrows between them.

A free layout of a hundred concepts must shrink past reading. Bands grow downwards instead, at one size of type.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from tutorgraph.render import svg
from tutorgraph.render.labels import label
from tutorgraph.render.overview import body, concepts_taught
from tutorgraph.state.document import Book

TITLE_COLUMN = 176
GAP, ROW_GAP, BAND_PADDING, HEAD = 22, 20, 18, 6
FAINT_FROM = 25  # this many arrows are drawn faintly, to keep the labels legible
PLAN: Any = {"title": True, "language": True, "concept_graph": True, "chapters": {"__all__": {"id", "title", "covers"}}}


class Pill(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def concept_map_svg(book: Book, hrefs: Mapping[str, str] | None = None, width: int = svg.WIDE) -> str:
    """`hrefs` maps chapter ids to the addresses that their concepts link to."""
    return draw(book.model_dump_json(include=PLAN), tuple((hrefs or {}).items()), width)


@lru_cache(maxsize=12)  # a book is published again after every chapter, with the same plan
def draw(plan: str, addresses: tuple[tuple[str, str], ...], width: int) -> str:
    book, hrefs = Book.model_validate_json(plan), dict(addresses)
    shapes: list[str] = []
    bands, pills, y = [], {}, 1.0
    beside = width > 2 * TITLE_COLUMN
    left = TITLE_COLUMN if beside else 2
    for number, (chapter, concepts) in enumerate(zip(body(book), concepts_taught(book), strict=True), 1):
        if not concepts:
            continue
        bands.append(svg.rule((0, y), (width, y)))
        y += BAND_PADDING
        title = svg.lettering(chapter.title, 13, (TITLE_COLUMN - 40) if beside else width - 30, bold=True)
        bands.append(svg.Lettering((str(number),), 13).at(2, y + 14, "start", muted=True))
        bands.append(title.at(28, y + 5.5 + title.height / 2, "start"))
        bottom = y + title.height + 6
        x, y, row_height = float(left), y if beside else bottom + 8, 0.0
        for concept in concepts:
            words = svg.lettering(concept.label, 13, min(width - left - 30, 300))
            if x > left and x + words.width + 22 > width:
                x, y, row_height = left, y + row_height + ROW_GAP, 0
            pill = pills[concept.id] = Pill(x, y, words.width + 20, words.height + 11)
            shape = svg.box(*pill, number - 1, 14) + words.at(x + pill.width / 2, y + pill.height / 2)
            href = hrefs.get(chapter.id)
            shapes.append(svg.element("a" if href else "g", shape, href=href, data_concept=len(shapes)))
            x, row_height = x + pill.width + GAP, max(row_height, pill.height)
        y = max(y + row_height, bottom) + BAND_PADDING
    if not pills:
        raise ValueError("No chapter covers a concept, so there is no map to draw.")
    place = {name: index for index, name in enumerate(pills)}
    edges = [edge for edge in book.concept_graph.edges if edge.before in pills and edge.after in pills]
    arrows = [
        svg.element(
            "g",
            connect(pills[edge.before], pills[edge.after]),
            opacity="0.7" if len(edges) < FAINT_FROM else "0.25",
            data_before=place[edge.before],
            data_after=place[edge.after],
        )
        for edge in edges
    ]
    title_text = label(book.language, "concept_map")
    return svg.drawing([*arrows, *bands, *shapes], width, y, title_text, "group" if hrefs else "img")


def connect(before: Pill, after: Pill) -> str:
    start_x, end_x = before.x + before.width / 2, after.x + after.width / 2
    if before.y == after.y and abs(after.x - before.x - before.width - GAP) < 1:
        y = before.y + min(before.height, after.height) / 2
        start, end = (before.x + before.width, y), (after.x - HEAD, y)
        return svg.arrow([start, start, end, end], (after.x, y))
    leaves = 1 if after.y >= before.y else -1  # 1: from the lower side
    enters = -1 if after.y > before.y else 1
    start_y, tip_y = before.y + before.height * (leaves > 0), after.y + after.height * (enters > 0)
    bend = min(max(abs(tip_y - start_y) / 2, 16), 70)
    points = [(start_x, start_y), (start_x, start_y + leaves * bend), (end_x, tip_y + enters * (bend + HEAD))]
    return svg.arrow([*points, (end_x, tip_y + enters * HEAD)], (end_x, tip_y))
