"""Boxes and arrows. Graphviz places blank shapes of our measuring, so no label ever reaches its parser."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tutorgraph.render import svg
from tutorgraph.state.drawings import Link

GRAPHVIZ = threading.Lock()  # the library keeps global state
MARGIN, INDENT = 6, 28
POINTS_PER_INCH = 72
ENTRY = "●"  # the dot from which a state diagram starts
Size = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    centres: list[svg.Point]
    edges: list[tuple[list[svg.Point], svg.Point | None, svg.Point | None]]  # control points, tip, label's centre


def diagram_svg(links: Sequence[Link], description: str, width: int, initial: str | None = None) -> str:
    """With `initial`, even an empty one, the boxes are rounded states, and an arrow from a dot leads to that one."""
    links = [Link(start=ENTRY, end=initial), *links] if initial else links
    boxes, layout, notes = placed(links, width)
    parts = [
        svg.arrow(points, tip or points[-1]) + note_at(note, place)
        for (points, tip, place), note in zip(layout.edges, notes, strict=True)
    ]
    hue, radius = (0, 8) if initial is None else (2, 16)
    for words, (x, y) in zip(boxes, layout.centres, strict=True):
        is_entry = words.lines == (ENTRY,)
        parts.append(
            svg.solid("circle", hue, cx=x, cy=y, r=7) if is_entry else labelled_box(words, (x, y), hue, radius)
        )
    return svg.drawing(parts, layout.width, layout.height, description)


def placed(links: Sequence[Link], width: int) -> tuple[list[svg.Lettering], Layout, list[svg.Lettering | None]]:
    """Return the boxes' words, their layout and the arrows' words. It runs down the page if it is too wide across."""
    names, pairs = indexed(links)
    boxes = [svg.lettering(name, 14, 140 if width == svg.WIDE else 104) for name in names]
    notes = [svg.lettering(link.label, 12, 116 if width == svg.WIDE else 72) if link.label else None for link in links]
    layout = arrange(boxes, pairs, notes, "LR")
    if layout.width > width * 1.08:
        layout = min(layout, arrange(boxes, pairs, notes, "TB"), key=lambda one: one.width)
    return boxes, layout, notes


def mindmap_svg(links: Sequence[Link], description: str, width: int) -> str:
    """A colour for each main branch, and half of them to the left of the root if there is room."""
    names, pairs = indexed(links)
    ends = {end for _, end in pairs}
    root = next((start for start, _ in pairs if start not in ends), 0)
    branch = {end: number for number, end in enumerate((end for start, end in pairs if start == root), 1)} | {root: 0}
    for _ in names:
        branch = {end: branch[start] for start, end in pairs if start in branch} | branch
    limit = 120 if width == svg.WIDE else 84
    boxes = [svg.lettering(name, 13, limit, bold=index == root) for index, name in enumerate(names)]
    notes = [svg.lettering(link.label, 11, 64) if link.label else None for link in links]
    both_sides = [(start, end) if branch.get(end, 1) % 2 else (end, start) for start, end in pairs]
    layout = arrange(boxes, both_sides, notes, "LR", heads=False)
    if layout.width > width * 1.08:
        layout = arrange(boxes, pairs, notes, "LR", heads=False)
    is_tree = len(branch) == len(names) == len(pairs) + 1
    if is_tree and layout.width > width * 1.15:
        return outline_svg(links, names[root], description, width)
    parts = []
    for (points, _, place), (_, end), note in zip(layout.edges, pairs, notes, strict=True):
        (x0, y0), (x1, y1) = points[0], points[-1]
        if is_tree and not any(notes):  # in a tree, nothing stands in the way of a plain curve
            points = [(x0, y0), ((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1), (x1, y1)]
        parts.append(svg.coloured_line(svg.curve(points), branch.get(end, 0), 1.6) + note_at(note, place))
    parts += [labelled_box(boxes[index], centre, branch.get(index, 0)) for index, centre in enumerate(layout.centres)]
    return svg.drawing(parts, layout.width, layout.height, description)


def outline_svg(links: Sequence[Link], root: str, description: str, width: int) -> str:
    """A tree that is too wide to spread out runs down the page, indented."""
    parts, right, bottom = [], 0.0, 0.0

    def add(name: str, text: str, left: float, hue: int, stem: svg.Point | None) -> float:
        nonlocal right, bottom
        words = svg.lettering(text, 13, max(width - left - 30, 100), bold=not stem)
        box_width, height = box_size(words)
        middle = bottom + MARGIN + height / 2
        right, bottom = max(right, left + box_width), middle + height / 2
        if stem:
            parts.append(svg.coloured_line(svg.polyline([stem, (stem[0], middle), (left, middle)]), hue, 1.6))
        parts.append(labelled_box(words, (left + box_width / 2, middle), hue))
        foot = left + INDENT / 2, bottom
        for number, link in enumerate((link for link in links if link.start == name), 1):
            child = f"{link.end} ({link.label})" if link.label else link.end
            foot = foot[0], add(link.end, child, left + INDENT, hue or number, foot)
        return middle

    add(root, root, MARGIN, 0, None)
    return svg.drawing(parts, right + MARGIN, bottom + MARGIN, description)


def indexed(links: Sequence[Link]) -> tuple[list[str], list[tuple[int, int]]]:
    if not links:
        raise ValueError("A diagram or mind map needs at least one link.")
    names = list(dict.fromkeys(name for link in links for name in (link.start, link.end)))
    return names, [(names.index(link.start), names.index(link.end)) for link in links]


def box_size(words: svg.Lettering) -> Size:
    return (14, 14) if words.lines == (ENTRY,) else (max(words.width + 20, 44), words.height + 16)


def labelled_box(words: svg.Lettering, centre: svg.Point, hue: int, radius: float = 8) -> str:
    (x, y), (width, height) = centre, box_size(words)
    return svg.box(x - width / 2, y - height / 2, width, height, hue, radius) + words.at(x, y)


def note_at(note: svg.Lettering | None, place: svg.Point | None) -> str:
    return note.at(*place, muted=True) if note and place else ""


def arrange(
    boxes: list[svg.Lettering],
    pairs: list[tuple[int, int]],
    notes: list[svg.Lettering | None],
    direction: str,
    *,
    heads: bool = True,
) -> Layout:
    gap = 0.3 if any(notes) else 0.45
    lines = [
        f"digraph {{ rankdir={direction}; nodesep={0.25 if heads else 0.12}; ranksep={gap}",
        f'node [shape=box, fixedsize=true, label=""]; edge [arrowsize=0.75, dir={"forward" if heads else "none"}]',
    ]
    if not heads:
        lines.append("edge [tailport=e, headport=w]")
    for index, (width, height) in enumerate(map(box_size, boxes)):
        lines.append(f"{index} [width={width / POINTS_PER_INCH:.3f}, height={height / POINTS_PER_INCH:.3f}]")
    straight = chained(pairs) if heads else set()
    for index, ((start, end), note) in enumerate(zip(pairs, notes, strict=True)):
        size = f'WIDTH="{note.width + 10:.0f}" HEIGHT="{note.height + 4:.0f}"' if note else ""
        blank = f', label=<<TABLE BORDER="0" {size}><TR><TD></TD></TR></TABLE>>' if note else ""
        weight = 6 if (start, end) in straight else 1
        lines.append(f"{start} -> {end} [id={index}, weight={weight}{blank}]")
    return read_layout(run_dot("\n".join([*lines, "}"])))


def chained(pairs: list[tuple[int, int]]) -> set[tuple[int, int]]:
    """The arrows that neither fork nor merge, leaving aside those that loop back to an earlier box."""
    reached = {end for _, end in pairs}
    onward = [(start, end) for start, end in pairs if start < end or start not in reached]
    starts, ends = Counter(start for start, _ in onward), Counter(end for _, end in onward)
    return {(start, end) for start, end in onward if starts[start] == ends[end] == 1}


@lru_cache(maxsize=512)
def run_dot(source: str) -> Any:
    import pygraphviz  # type: ignore[import-untyped]

    with GRAPHVIZ:
        graph = pygraphviz.AGraph(string=source)
        try:
            return json.loads(graph.draw(format="json0", prog="dot"))
        finally:
            graph.close()


def read_layout(placed: Any) -> Layout:
    left, bottom, right, top = map(float, placed["bb"].split(","))

    def point(text: str) -> svg.Point:
        x, y = text.split(",")[-2:]
        return float(x) - left + MARGIN, top - float(y) + MARGIN

    edges = []
    for edge in sorted(placed["edges"], key=lambda edge: int(edge["id"])):
        if "pos" not in edge:
            raise ValueError("The links are too tangled to draw.")
        points = edge["pos"].split()
        tip = point(points.pop(0)) if points[0].startswith("e,") else None
        edges.append(([*map(point, points)], tip, point(edge["lp"]) if "lp" in edge else None))
    centres = [point(node["pos"]) for node in sorted(placed["objects"], key=lambda node: int(node["name"]))]
    return Layout(right - left + 2 * MARGIN, top - bottom + 2 * MARGIN, centres, edges)
