"""The concept map: a band for each chapter, holding its concepts, with arrows between them.

A free layout of a hundred concepts must shrink past reading. Bands grow downwards instead, at one size of type, and
arrows keep to the gaps between rows and to lanes at the side, so that none crosses a label.
"""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from tutorgraph.render import svg
from tutorgraph.render.labels import label
from tutorgraph.render.overview import body, concepts_taught
from tutorgraph.render.plain import plain_text
from tutorgraph.state.document import Book

TITLE_COLUMN = 150
GAP, ROW_GAP, BAND_PADDING, HEAD, LANE, CORNER = 20, 26, 24, 5, 6, 7
PLAN: Any = {"title": True, "language": True, "concept_graph": True, "chapters": {"__all__": {"id", "title", "covers"}}}


class Pill(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    row: int  # consecutive only within a band
    order: int
    hue: int


def concept_map_svg(book: Book, hrefs: Mapping[str, str] | None = None, width: int = svg.WIDE) -> str:
    """`hrefs` maps the concepts' ids to the addresses that they link to."""
    return draw(book.model_dump_json(include=PLAN), tuple((hrefs or {}).items()), width)


@lru_cache(maxsize=12)  # a book is published again after every chapter, with the same plan
def draw(plan: str, addresses: tuple[tuple[str, str], ...], width: int) -> str:
    book, hrefs = Book.model_validate_json(plan), dict(addresses)
    beside = width > 3 * TITLE_COLUMN  # else a band's title stands above its concepts
    left = TITLE_COLUMN + 9 * LANE if beside else 6 * LANE
    indent = 2 if beside else left
    pills: dict[str, Pill] = {}
    bands, shapes, y, row = [], [], 1.0, 0
    for number, (chapter, concepts) in enumerate(zip(body(book), concepts_taught(book), strict=True), 1):
        if not concepts:
            continue
        bands.append(svg.rule((0, y), (width, y)))
        y += BAND_PADDING if beside else 8
        title = svg.lettering(chapter.title, 13, (TITLE_COLUMN if beside else width - left) - 26, bold=True)
        bands.append(svg.Lettering((str(number),), 13).at(indent, y + 14, "start", muted=True))
        bands.append(title.at(indent + 24, y + 5.5 + title.height / 2, "start"))
        bottom = y + title.height + 6
        x, y, row_height, row = float(left), y if beside else bottom + 20, 0.0, row + 2
        for concept in concepts:
            words = svg.lettering(concept.label, 13, width - left - 24)
            if x > left and x + words.width + 20 > width:
                x, y, row_height, row = left, y + row_height + ROW_GAP, 0, row + 1
            pill = pills[concept.id] = Pill(x, y, words.width + 18, words.height + 11, row, len(pills), number - 1)
            shape = svg.box(*pill[:4], pill.hue, 14) + words.at(x + pill.width / 2, y + pill.height / 2)
            href = hrefs.get(concept.id)
            name = plain_text(concept.label) if href else None
            shapes.append(svg.element("a" if href else "g", shape, href=href, aria_label=name, data_concept=pill.order))
            x, row_height = x + pill.width + GAP, max(row_height, pill.height)
        y = max(y + row_height, bottom) + BAND_PADDING
    if not pills:
        raise ValueError("No chapter covers a concept, so there is no map to draw.")
    edges = [edge for edge in book.concept_graph.edges if edge.before in pills and edge.after in pills]
    pairs = sorted(((pills[edge.before], pills[edge.after]) for edge in edges), key=lambda pair: pair[0].order)
    lanes = [left - LANE * lane for lane in range(2, 9 if beside else 6)]
    title_text = label(book.language, "concept_map")
    return svg.drawing([*bands, *arrows(pairs, lanes), *shapes], width, y, title_text, "group" if hrefs else "img")


def arrows(pairs: list[tuple[Pill, Pill]], lanes: list[int]) -> Iterator[str]:
    """A concept's long arrows share one lane: the first that is free, else the one that frees soonest."""
    busy_until = dict.fromkeys(lanes, 0)
    lane_of: dict[Pill, int] = {}
    for before, after in pairs:
        lane = None
        if after.row - before.row not in (0, 1):
            lane = lane_of.setdefault(before, min(lanes, key=lambda x: max(busy_until[x], before.row)))
            busy_until[lane] = max(busy_until[lane], after.row)
        shape = arrow(route(before, after, lane), before.hue)
        yield svg.element("g", shape, opacity="0.7", data_before=before.order, data_after=after.order)


def route(before: Pill, after: Pill, lane: int | None) -> list[svg.Point]:
    if after.row == before.row and after.order == before.order + 1:
        y = before.y + min(before.height, after.height) / 2
        return [(before.x + before.width, y), (after.x, y)]
    # Arrows leave to the right of a pill's middle and enter to its left; neighbours take different tracks in a gap.
    start_x, end_x, track = before.x + before.width * 0.6, after.x + after.width * 0.4, before.order % 3 * 3
    below, above = before.y + before.height + 5 + track, after.y - 11 - track
    start = [(start_x, before.y + before.height), (start_x, below)]
    if lane is not None:
        return [*start, (lane, below), (lane, above), (end_x, above), (end_x, after.y)]
    if after.row > before.row:
        return [*start, (end_x, below), (end_x, after.y)]
    return [start[0], (start_x, below + 5), (end_x, below + 5), (end_x, after.y + after.height)]


def arrow(points: list[svg.Point], hue: int) -> str:
    """Through the points, with rounded corners."""
    path = [points[0]]
    for last, corner, following in zip(points, points[1:], points[2:], strict=False):
        enter = towards(corner, last, CORNER)
        path += [enter, enter, enter, corner, corner, towards(corner, following, CORNER)]
    end = towards(points[-1], points[-2], HEAD)
    line = svg.coloured_line(svg.curve([*path, end, end, end]), hue, 1.2)
    return line + svg.solid("path", hue, d=svg.arrow_head(end, points[-1]))


def towards(start: svg.Point, end: svg.Point, distance: float) -> svg.Point:
    """Never past halfway, where the next corner begins."""
    share = min(distance / (math.dist(start, end) or 1), 0.5)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
