"""Lines with Arabic or Hebrew in them, put in the order in which they are read."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

from tutorgraph.sources.readers.pdf.boxes import around
from tutorgraph.sources.readers.pdf.glyphs import RIGHT_TO_LEFT, Span

BRACKETS = {sign: pair for pair in ("()", "[]", "«»") for sign in pair}


def in_logical_order(spans: list[Span]) -> Span:
    """One span, from the places of the letters alone: programs store them in every order."""
    marks = [span for span in spans if span.text and unicodedata.combining(span.text[0])]
    # The letters of a ligature share one box. PDFium has turned them round with the rest, and lam precedes alef.
    letters = sorted((one for one in spans if one not in marks), key=lambda one: (one.box.centre[0], one.text == "ل"))
    for mark in marks if letters else ():
        min(letters, key=lambda one: (one.text == " ", abs(one.box.centre[0] - mark.box.centre[0]))).text += mark.text
    widest_gap = spans[0].size * 0.2
    visual = [letters[0].text] if letters else []
    for before, span in pairwise(letters):
        visual += [" "] * (span.box.left - before.box.right > widest_gap) + [span.text]
    kinds = "".join(kind_of(text) for text in visual)
    is_right_to_left = kinds.count("R") >= sum(len(text) for text in visual if kind_of(text) == "L") / 2
    if is_right_to_left:
        visual, kinds = visual[::-1], kinds[::-1]
    for run in re.finditer(r"[N ]*L(?:[^R]*L)?|%?N(?:[.N]*N)?" if is_right_to_left else "R(?:[^L]*R)?", kinds):
        start = run.end() - len(run[0].lstrip())
        visual[start : run.end()] = visual[start : run.end()][::-1]
    text = " ".join(unicodedata.normalize("NFKC", "".join(visual)).split())
    # Whether a bracket is stored mirrored varies too; it opens if a word follows.
    text = re.sub(r"[()\[\]«»]", lambda m: BRACKETS[m[0]][not text[m.end() : m.end() + 1].isalnum()], text)
    return replace(max(spans, key=lambda span: span.size), text=text, box=around(span.box for span in spans))


def kind_of(text: str) -> str:
    """R and L for letters of either direction, N for a number, a full stop for what may stand inside one."""
    if RIGHT_TO_LEFT.search(text):
        return "R"
    if any(map(str.isalpha, text)):
        return "L"
    return "N" if any(map(str.isdigit, text)) else "." if text in ".,:/-٫٬" else "%" if text in "%٪" else " "
