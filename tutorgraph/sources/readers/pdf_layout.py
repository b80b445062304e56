"""From the lines of all pages to headings, paragraphs, tables and listings in reading order."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from tutorgraph.sources.readers.pdf_glyphs import BREAK_HYPHEN
from tutorgraph.sources.readers.pdf_lines import Line
from tutorgraph.sources.readers.pdf_scripts import UP
from tutorgraph.sources.sections import section_kind

CAPTION = re.compile(
    r"(?:(Figure|Fig\.|Abbildung|图)|Table|Tabelle|Algorithm|表)\s*[A-Z]?\d+(?:[.-]\d+)*(?:[:：|]|\.?\s+(?![a-z(]))"
)
ITEM = re.compile(
    r"([•●○◦▪■□➢►‣·\uf0a7\uf0b7\uf0d8\uf0fc]\s*|[-–*]\s+)|(\d{1,2})[.)]\s+(?=\D)|\((?:[a-h]|[ivx]{1,4})\)\s"
)
NUMBERED = re.compile(
    r"((?:\d{1,2}|[A-H])(?:\.\d{1,2})*)\.?\s+(?=[^\W\d_a-z])|[IVX]+\.\s|第[\d一二三四五六七八九十]+[章节]|[一二三四五六七八九十]+、"
)
STATEMENT = re.compile(
    r"(?:Theorem|Lemma|Definition|Proposition|Corollary|Remark|Example|Assumption|Proof|Algorithm)\b"
)
IMPRINT = re.compile(
    r"^Proceedings of|^Preprint|^Published (?:as|in|by)|©|\bCopyright\b|All rights reserved|^arXiv:|^Permission to make"
    r"|^\W*(?:Corresponding author|Equal contribution|Correspondence|E-?mail|Received:? \d)|\w@\w+\.",
    re.IGNORECASE,
)
ENDED = re.compile(r"[.!?。！？:：□∎][\"”’)]?(?:\ue00a.)*$")
WORD = re.compile(r"[A-Za-zÀ-ɏα-ωА-я]{2,}|[^\W\d_]{2}")
FOOTNOTE_MARK = re.compile(f"(?:{UP}[\\d∗*†‡§])+|[∗*†‡§]")
ALGORITHM = re.compile(r"Algorithm \d+(?:[:.]| [A-Z]|$)")


@dataclass
class TextBox:
    lines: list[Line]
    page: int
    role: str = "text"  # or: heading, caption, footnote, table, code

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size


def has_ended(line: Line) -> bool:
    return ENDED.search(line.text[-12:]) is not None


def body_size(pages: list[list[Line]]) -> float:
    sizes = Counter[float]()
    for line in (line for lines in pages for line in lines):
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def in_columns(lines: list[Line]) -> list[Line]:
    """Some programs draw two columns a row at a time."""
    gutters = Counter(
        round(line.cells[1].left / 5) for line in lines if len(line.cells) == 2 and min(map(words, line.cells)) > 3
    )
    gutter, rows = max(gutters.items(), key=lambda entry: entry[1], default=(0, 0))
    if rows < max(3, len(lines) / 3):
        return lines
    return left_then_right([piece for line in lines for piece in line.cells or [line]], gutter * 5 - 4)


def left_then_right(pieces: list[Line], edge: float) -> list[Line]:
    """Lines that cross the gutter keep their places, and the columns between them are read in turn."""
    runs = groupby(pieces, lambda piece: piece.left < edge - 10 and piece.right > edge + 10)
    return [piece for _, run in runs for piece in sorted(run, key=lambda piece: piece.left >= edge)]


def words(line: Line) -> int:
    return len(WORD.findall(line.text))


def page_blocks(lines: list[Line], page: int, body: float) -> list[TextBox]:
    lines = in_columns(lines)
    steps = Counter(round((a.y - b.y) / a.size, 1) for a, b in pairwise(lines) if a.size)
    leading = max((step for step in steps if 0.9 < step < 2.6 and steps[step] > 2), key=steps.__getitem__, default=1.25)
    blocks: list[TextBox] = []
    for place, line in enumerate(lines):
        if ALGORITHM.match(line.text) and (line.bold or line.lead):
            blocks.append(TextBox([line], page, "code"))
        elif blocks and (
            in_same_box(blocks[-1].lines[-1], line)
            if blocks[-1].role == "code"
            else not starts_block(blocks[-1].lines, line, lines[max(0, place - 4) : place + 4], leading, body)
        ):
            blocks[-1].lines.append(line)
        else:
            blocks.append(TextBox([line], page))
    for block in blocks:
        block.role = role(block, lines, body) if block.role == "text" else block.role
    return [block for block in without_figure_labels(joined_rows(blocks)) if not is_imprint(block, body)]


def in_same_box(last: Line, line: Line) -> bool:
    step = (last.y - line.y) / (max(last.size, line.size) or 1)
    return -2 < step < 2 or (
        bool(re.match(rf"(?:{UP}?\d)+:? |(?i:end|return|input|output|require|data)\b", line.text))
        and not line.text.isupper()
        and 0 < step < 4
    )


def starts_block(block: list[Line], line: Line, near: list[Line], leading: float, body: float) -> bool:
    last = block[-1]
    step = (last.y - line.y) / (max(last.size, line.size) or 1)
    if abs(last.size - line.size) > 0.07 * line.size and words(last) and words(line):
        return True
    if step < -0.7 or (step > leading + 0.25 and (step > leading + 0.45 or last.bold or has_ended(last))):
        return not (last.mono and line.mono and 0 < step < 2.2 * leading)
    if line.size < 0.93 * body and FOOTNOTE_MARK.match(line.text):
        return True
    if line.size > 1.3 * body and line.size == last.size:
        return bool(NUMBERED.match(line.text))
    if last.text.endswith(BREAK_HYPHEN) or (last.mono and line.mono) or (len(last.cells) > 1 and line.cells):
        return False
    if (last.bold and len(block) < 4 and not line.bold and not line.lead and not STATEMENT.match(block[0].text)) or (
        line.bold and not last.bold and words(line)
    ):
        return True
    if line.text[0].islower():
        return False
    column = [other for other in near if other.left < last.right and other.right > last.left]
    right = max((other.right for other in column), default=last.right)
    # A line is the last of its paragraph if the next word would have fitted on it.
    fitted = right - last.right > (min(len(line.text.split()[0]), 14) * 0.6 + 1) * line.size
    if ITEM.match(line.text):
        return fitted or bool(has_ended(last) or ITEM.match(block[0].text) or not line.text[0].isalnum())
    if last.bold and line.bold:
        return bool(NUMBERED.match(line.text))
    indented = line.left - last.left > 0.8 * line.size and not (len(block) == 1 and ITEM.match(last.text))
    far_short = abs(line.left - last.left) < 1 and line.right - last.right > 12 * line.size
    return far_short or ((fitted or indented) and has_ended(last))


def role(block: TextBox, lines: list[Line], body: float) -> str:
    text, size = block.text, block.size
    if CAPTION.match(text):
        return "caption"
    if all(line.mono for line in block.lines) and not all(line.mono for line in lines):
        return "code"
    if len(text) < 200 and len(block.lines) < 4 and is_heading(block, body):
        return "heading"
    last = block.lines[-1]
    marked = FOOTNOTE_MARK.match(text) or (words(block.lines[0]) > 4 and not last.cells)
    below = (line for line in lines if line.y < last.y and line.left < last.right and line.right > last.left)
    return "footnote" if size < 0.93 * body and marked and all(line.size < 0.93 * body for line in below) else "text"


def is_heading(block: TextBox, body: float) -> bool:
    text, size = block.text, block.size
    if size <= 1.14 * body and not block.lines[0].bold and len(text) > 40 and not text.isupper():
        return False
    named = section_kind(text) or text.lower() == "abstract"
    prominent = size > 1.14 * body or (all(line.bold for line in block.lines) and size > 0.93 * body)
    capitals = text.isupper() and NUMBERED.match(text) and size > 0.75 * body
    short = (size > 1.14 * body or len(text) < 110) and not STATEMENT.match(text)
    worded = 2 * len(re.findall(r"[^\W\d_]", text)) > len(text) and re.search(r"[^\W\d_]{3}|[一-鿿]{2}", text)
    sentence = re.search(r"[.,;。，；=]$| = |^(?:\d+ )?(?:end|else|then|while|for(?:each)?|if|return)\b", text) or (
        ITEM.match(text) and not NUMBERED.match(text)
    )
    subsection = re.match(r"\d+(?:\.\d+)+ [A-Z]", text) and block.lines[0].bold and len(block.lines) < 3
    looks_it = short and worded and not sentence and (prominent or capitals) and len(block.lines[0].cells) < 3
    return bool(named or subsection or looks_it)


def is_imprint(block: TextBox, body: float) -> bool:
    return (
        block.role != "heading"
        and block.size < 0.95 * body
        and len(block.text) < 700
        and bool(IMPRINT.search(block.text))
    )


def joined_rows(blocks: list[TextBox]) -> list[TextBox]:
    """Neighbouring lines that gaps divide into cells are a table."""
    joined: list[TextBox] = []
    for tabular, group in groupby(blocks, is_tabular):
        run = list(group)
        rows = [line for block in run for line in block.lines]
        joined += [TextBox(rows, run[0].page, "table")] if tabular and len(rows) > 2 else run
    return joined


def is_tabular(block: TextBox) -> bool:
    divided = [line for line in block.lines if len(line.cells) > 1 and not re.search(r" = |\(\d+\)$", line.text)]
    return block.role == "text" and len(divided) > 0.7 * len(block.lines) and not ITEM.match(block.text)


def without_figure_labels(blocks: list[TextBox]) -> list[TextBox]:
    """The words on a figure's nodes and axes mean nothing without the drawing."""
    kept: list[TextBox] = []
    for block in blocks:
        if block.role == "caption" and (match := CAPTION.match(block.text)) and match[1]:
            while kept and is_label(kept[-1], block):
                kept.pop()
        kept.append(block)
    return kept


def is_label(block: TextBox, caption: TextBox) -> bool:
    if block.role in ("caption", "footnote") or (block.role == "heading" and NUMBERED.match(block.text)):
        return False
    prose = max(map(words, block.lines)) > 5 or (has_ended(block.lines[-1]) and words(block.lines[-1]))
    return not prose or block.size < 0.8 * caption.size or bool(re.match(r"\([a-h]\)", block.text))
