"""Displayed formulas. One that fits a line of text is kept as text; any other is shown as it is drawn."""

import re
from itertools import pairwise

from tutorgraph.sources.readers.pdf.boxes import around
from tutorgraph.sources.readers.pdf.glyphs import UNKNOWN
from tutorgraph.sources.readers.pdf.layout import CAPTION, ITEM
from tutorgraph.sources.readers.pdf.lines import Line

PLAIN_WORD = re.compile(r"(?<![^\s“\"])[^\W\d_]{2,}(?=[\s,.:;”\"\ufffe]|$|(?<=[a-z]{4})\ue00a[∗*†])|[一-鿿぀-ヿ]{2}")
FUNCTION = re.compile("log|ln|exp|sin|cos|tan|max|min|arg|argm..|lim|sup|inf|det|d[a-z]|[A-Z]+")
RELATION = re.compile("[=≈≤≥≠∈∝→⇒]")


def is_wordy(line: Line) -> bool:
    words = [word for word in PLAIN_WORD.findall(line.text) if not FUNCTION.fullmatch(word)]
    if line.text.count(UNKNOWN) > max(2, len(words)):
        return False
    return len(words) > 2 + 2 * line.stacked or 2 * len("".join(words)) > len(line.text) > 3


def is_apart(line: Line, before: Line | None) -> bool:
    """Whether it may be part of a displayed formula, and not the next line of a paragraph."""
    if line.role or line.level or line.mono or CAPTION.match(line.text) or ITEM.match(line.text) or is_wordy(line):
        return False
    follows = before and abs(line.left - before.left) < 1.5 * line.size and 0.9 < (before.y - line.y) / line.size < 1.6
    return not follows


def formula_runs(lines: list[Line]) -> list[list[Line]]:
    """Neighbouring lines that are not prose, and any words that stand level with them, such as the cases of a brace."""
    runs: list[list[Line]] = [[]]
    before = None
    for line in lines:
        box = around(one.box for one in runs[-1]) if runs[-1] else None
        level = box is not None and box.grown(line.box.width / 2 + 2 * line.size, 0).holds(line.box) and not line.role
        if not level and not is_apart(line, before):
            runs.append([])
            before = line
        elif level or (box and box.grown(30 * line.size, 0.9 * line.size).touches(line.box)):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [run for run in runs if any(line.math or line.stacked or RELATION.search(line.text) for line in run)]


def is_untrusted(run: list[Line]) -> bool:
    """Whether its text has a gap, or leaves out how the parts stand over each other."""
    crowded = any(abs(one.y - other.y) < 0.95 * one.size for one, other in pairwise(run))
    return crowded or any(line.stacked or UNKNOWN in line.text for line in run)
