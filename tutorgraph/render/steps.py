"""The state at one step of an animation, with what the step changed marked. Every step has the same layout."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from tutorgraph.render import svg
from tutorgraph.render.charts import DASHED
from tutorgraph.render.diagrams import MARGIN, indexed, labelled_box, note_at, placed
from tutorgraph.render.formulas import check_formula
from tutorgraph.state.drawings import Link, Step

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
OPENERS, CLOSERS = ("{", "(", "[", r"\left", r"\begin"), ("}", ")", "]", r"\right", r"\end")
RELATIONS = ("=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\approx", r"\to", r"\rightarrow", r"\Rightarrow")
CELL_HEIGHT = 34


def terms(latex: str) -> list[str]:
    """Split a formula, outside all brackets, around each relation and before each plus or minus."""
    found, depth = [""], 0
    for token in TOKEN.findall(latex):
        depth += (token in OPENERS) - (token in CLOSERS)
        if not depth and token in (*RELATIONS, "+", "-"):
            found += [token, ""] if token in RELATIONS else [token]
        else:
            found[-1] += token
    return [term.strip() for term in found if term.strip()]


def marked_formula(steps: Sequence[Step], number: int) -> str:
    """Return the step's formula with a box around each run of terms that the formula before it lacked."""
    formula = steps[number].formula
    before = next((step.formula for step in reversed(steps[:number]) if step.formula), "")
    if not before or r"\boxed" in formula:
        return formula
    old, new = ([term.replace(" ", "") for term in terms(one)] for one in (before, formula))
    pieces = []
    for change, _, _, start, end in SequenceMatcher(None, old, new).get_opcodes():
        run = " ".join(terms(formula)[start:end])
        pieces.append(rf"\boxed{{{run}}}" if run and change != "equal" else run)
    return formula if check_formula(marked := " ".join(filter(None, pieces))) else marked


def marked_cells(steps: Sequence[Step], number: int) -> list[tuple[str, list[tuple[str, bool]]]]:
    """Return each row's label and cells, and for each cell whether it changed. A row stays until it is given again."""
    before = {row.label: row.cells for step in steps[:number] for row in step.rows}
    now = before | {row.label: row.cells for row in steps[number].rows}
    pairs = {name: zip_longest(cells, before.get(name, []), fillvalue="") for name, cells in now.items()}
    return [(name, [(new, bool(before) and new != old) for new, old in row]) for name, row in pairs.items()]


def cells_svg(steps: Sequence[Step], number: int, description: str, width: int) -> str:
    rows = [row for step in steps for row in step.rows]
    left = MARGIN + max(svg.lettering(row.label, 12, width / 4).width for row in rows) + 8
    sizes = {
        name: max([28, *(svg.lettering(cell).width + 14 for row in rows if row.label == name for cell in row.cells)])
        for name in {row.label for row in rows}
    }
    parts = []
    for line, (name, cells) in enumerate(marked_cells(steps, number)):
        top, size = MARGIN + line * (CELL_HEIGHT + 8), sizes[name]
        parts.append(svg.lettering(name, 12, width / 4).at(left - 8, top + CELL_HEIGHT / 2, "end", muted=True))
        for place, (cell, has_changed) in enumerate(cells):
            x = left + place * (size + 3)
            parts.append(svg.box(x, top, size, CELL_HEIGHT, svg.ORANGE if has_changed else 0, 4))
            parts.append(svg.lettering(cell, bold=has_changed).at(x + size / 2, top + CELL_HEIGHT / 2))
    right = left + max(len(row.cells) * (sizes[row.label] + 3) for row in rows)
    return svg.drawing(parts, right + MARGIN, len(sizes) * (CELL_HEIGHT + 8) + MARGIN, description)


def links_at(steps: Sequence[Step], number: int) -> tuple[list[Link], list[Link]]:
    """Return the arrows that stand after the step, and those that it took away."""
    standing: list[Link] = []
    gone: list[Link] = []
    for step in steps[: number + 1]:
        ends = {(link.start, link.end) for link in step.removed}
        gone = [link for link in standing if (link.start, link.end) in ends and link not in step.links]
        standing = [link for link in standing if link not in gone and link not in step.links] + step.links
    return standing, gone


def links_svg(steps: Sequence[Step], number: int, description: str, width: int) -> str:
    links = list({link.model_dump_json(): link for step in steps for link in step.links}.values())
    boxes, layout, notes = placed(links, width)
    standing, gone = links_at(steps, number)
    added, parts = steps[number].links if number else [], []
    for link, (points, tip, place), note in zip(links, layout.edges, notes, strict=True):
        if link in gone:
            parts.append(svg.coloured_line(svg.curve(points), svg.RED, 1.2, DASHED))
        elif link in added:
            parts.append(svg.coloured_line(svg.curve(points), svg.ORANGE) + note_at(note, place))
            parts.append(svg.solid("path", svg.ORANGE, d=svg.arrow_head(points[-1], tip or points[-1])))
        elif link in standing:
            parts.append(svg.arrow(points, tip or points[-1]) + note_at(note, place))
    earlier = {name for step in steps[:number] for link in step.links for name in (link.start, link.end)}
    for name, words, centre in zip(indexed(links)[0], boxes, layout.centres, strict=True):
        if any(name in (link.start, link.end) for link in (*standing, *gone)):
            parts.append(labelled_box(words, centre, svg.ORANGE if number and name not in earlier else 0))
    return svg.drawing(parts, layout.width, layout.height, description)
