"""The order in which a slide's shapes are read."""

from typing import Any

SLACK = 0.1  # of a shape's size; text boxes are drawn larger than their text, and often overlap


def reading_order(shapes: list[Any]) -> list[Any]:
    """Go from the top down, but through one column after the other where shapes stand under their own headings."""
    blocks: list[list[list[Any]]] = []  # each a run of rows
    for row in runs(shapes, "top", "height"):
        above = [shape for earlier in blocks[-1] for shape in earlier] if blocks else []
        headed = above and all(map(is_label, blocks[-1][0]))
        if headed and len(runs(above + row, "left", "width")) >= len(runs(above, "left", "width")) > 1:
            blocks[-1].append(row)
        else:
            blocks.append([row])
    ordered = []
    for block in blocks:
        members = [shape for row in block for shape in row]
        if len(columns := runs(members, "left", "width")) > 1:
            ordered += [shape for column in columns for shape in reading_order(column)]
        else:
            ordered += members
    return ordered


def is_label(shape: Any) -> bool:
    text = shape.text_frame.text.strip() if shape.has_text_frame else ""
    return "\n" not in text and len(text) < 45


def runs(shapes: list[Any], start: str, length: str) -> list[list[Any]]:
    """Group the shapes between which no gap runs across this axis."""
    groups: list[list[Any]] = []
    reach = -float("inf")
    spans = [(getattr(shape, start) or 0, getattr(shape, length) or 0, shape) for shape in shapes]
    for place, size, shape in sorted(spans, key=lambda span: span[0] + SLACK * span[1]):
        if place + SLACK * size > reach:
            groups.append([])
        groups[-1].append(shape)
        reach = max(reach, place + (1 - SLACK) * size)
    return groups
