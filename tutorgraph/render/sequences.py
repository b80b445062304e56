"""Sequence diagrams: a line down the page for each party, and their messages in order of time."""

from collections.abc import Sequence

from tutorgraph.render import svg
from tutorgraph.render.diagrams import MARGIN, box_size, indexed, labelled_box
from tutorgraph.state.drawings import Message

NARROWEST_LANE, WIDEST_LANE = 100, 300
LOST_AT = 0.7  # of the way


def sequence_svg(messages: Sequence[Message], description: str, width: int) -> str:
    names, pairs = indexed(messages)
    lane = min(max((width - 2 * MARGIN) / len(names), NARROWEST_LANE), WIDEST_LANE)
    xs = [MARGIN + lane * (index + 0.5) for index in range(len(names))]
    heads = [svg.lettering(name, 14, lane - 30, bold=True) for name in names]
    head = max(box_size(words)[1] for words in heads)
    parts, y = [], MARGIN + head + 8
    for message, (start, end) in zip(messages, pairs, strict=True):
        if start == end:  # what a party does by itself is a note on its line
            words = svg.lettering(message.label, 12, lane - 24)
            parts.append(labelled_box(words, (xs[start], y + box_size(words)[1] / 2 + 2), start))
            y += box_size(words)[1] + 10
            continue
        way = 1 if start < end else -1
        words = svg.lettering(message.label, 12, lane - 12)
        # The label keeps to the first lane, so that no party's line runs through it.
        parts.append(words.at(xs[start] + way * lane / 2, y + words.height / 2))
        y += words.height + 4
        tip = xs[start] + (xs[end] - xs[start]) * (LOST_AT if message.lost else 1)
        parts.append(svg.coloured_line(svg.polyline([(xs[start], y), (tip - way * 8, y)]), start, 1.6))
        if message.lost:
            cross = "".join(svg.polyline([(tip - 5, y + side), (tip + 5, y - side)]) for side in (5, -5))
            parts.append(svg.coloured_line(cross, svg.RED))
        else:
            parts.append(svg.solid("path", start, d=svg.arrow_head((tip - way * 9, y), (tip, y))))
        y += 10
    lines = [svg.rule((x, MARGIN + head / 2), (x, y + 4), strong=True, dashes="4 4") for x in xs]
    boxes = [labelled_box(words, (xs[index], MARGIN + head / 2), index) for index, words in enumerate(heads)]
    return svg.drawing([*lines, *boxes, *parts], lane * len(names) + 2 * MARGIN, y + 4 + MARGIN, description)
