"""From the lines of all pages to headings, paragraphs, tables and listings in reading order."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from tutorgraph.sources.readers.pdf.boxes import Rect, around
from tutorgraph.sources.readers.pdf.glyphs import BREAK_HYPHEN
from tutorgraph.sources.readers.pdf.lines import Line
from tutorgraph.sources.readers.pdf.scripts import UP
from tutorgraph.sources.sections import section_kind

CAPTION = re.compile(
    r"(?:(?i:(Fig(?:ure|ura|uur|\.)|Abb(?:ildung|\.)|Рис(?:унок|\.)|[图圖図]|그림|شكل)|Tab(?:le|leau|elle|la)|Algorithm|表))"
    r"\s*[A-Z]?\d+(?:[.–-]\d+)*+(?:[:：|]|\.?\s+(?![a-z(])|\.\s|\.?$)"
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
FOOTNOTE_MARK = re.compile(f"(?:{UP}[\\d∗*†‡§])+|[∗*†‡§]")
ALGORITHM = re.compile(r"Algorithm \d+(?:[:.]| [A-Z]|$)")


@dataclass(eq=False)
class TextBox:
    lines: list[Line]
    page: int
    role: str = "text"  # or: heading, caption, footnote, code, display; table_text; figure, formula, table

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def box(self) -> Rect:
        return around(line.box for line in self.lines)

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
        round(line.cells[1].left / 5)
        for line in lines
        if len(line.cells) == 2 and min(cell.words for cell in line.cells) > 3
    )
    gutter, rows = max(gutters.items(), key=lambda entry: entry[1], default=(0, 0))
    if rows < max(3, len(lines) / 3):
        return lines
    return left_then_right([piece for line in lines for piece in line.cells or [line]], gutter * 5 - 4)


def left_then_right(pieces: list[Line], edge: float) -> list[Line]:
    """Lines that cross the gutter keep their places, and the columns between them are read in turn."""
    runs = groupby(pieces, lambda piece: piece.left < edge - 10 and piece.right > edge + 10)
    return [piece for _, run in runs for piece in sorted(run, key=lambda piece: piece.left >= edge)]


def page_blocks(lines: list[Line], page: int, body: float) -> list[TextBox]:
    steps = Counter(round((a.y - b.y) / a.size, 1) for a, b in pairwise(lines) if a.size)
    leading = max((step for step in steps if 0.9 < step < 2.6 and steps[step] > 2), key=steps.__getitem__, default=1.25)
    blocks: list[TextBox] = []
    for place, line in enumerate(lines):
        if line.role:
            blocks.append(TextBox([line], page, line.role))
        elif ALGORITHM.match(line.text) and (line.bold or line.lead):
            blocks.append(TextBox([line], page, "code"))
        elif (
            blocks
            and not blocks[-1].lines[0].role
            and (
                in_same_box(blocks[-1].lines[-1], line)
                if blocks[-1].role == "code"
                else not starts_block(blocks[-1].lines, line, lines[max(0, place - 4) : place + 4], leading, body)
            )
        ):
            blocks[-1].lines.append(line)
        else:
            blocks.append(TextBox([line], page))
    for block in blocks:
        block.role = role(block, lines, body) if block.role == "text" else block.role
    return blocks


def in_same_box(last: Line, line: Line) -> bool:
    step = (last.y - line.y) / (max(last.size, line.size) or 1)
    return -2 < step < 2 or (
        bool(re.match(rf"(?:{UP}?\d)+:? |(?i:end|return|input|output|require|data)\b", line.text))
        and not line.text.isupper()
        and 0 < step < 4
    )


def ends_list(block: list[Line], line: Line) -> bool:
    """Whether the line stands under a list's item, and further left than its mark."""
    is_outdented = 0.8 * line.size < block[0].left - line.left < 5 * line.size
    return is_outdented and line.text[0].isupper() and bool(ITEM.match(block[0].text))


def starts_block(block: list[Line], line: Line, near: list[Line], leading: float, body: float) -> bool:
    last = block[-1]
    step = (last.y - line.y) / (max(last.size, line.size) or 1)
    if line.size < 0.93 * body and FOOTNOTE_MARK.match(line.text):
        return True
    if line.level or last.level:
        return line.level != last.level or not 0 < step < 1.7 or bool(NUMBERED.match(line.text))
    if CAPTION.match(line.text) and (line.lead or not last.words or step > leading + 0.2):
        return True
    if abs(last.size - line.size) > 0.07 * line.size and last.words and line.words:
        return True
    if step < -0.7 or (step > leading + 0.25 and (step > leading + 0.45 or last.bold or has_ended(last))):
        return not (last.mono and line.mono and 0 < step < 2.2 * leading)
    if line.size > 1.3 * body and line.size == last.size:
        return bool(NUMBERED.match(line.text))
    if last.text.endswith(BREAK_HYPHEN) or (last.mono and line.mono) or (len(last.cells) > 1 and line.cells):
        return False
    if (last.bold and len(block) < 4 and not line.bold and not line.lead and not STATEMENT.match(block[0].text)) or (
        line.bold and not last.bold and line.words
    ):
        return True
    if ends_list(block, line):
        return True
    if line.text[0].islower() or (len(block) == 1 and CAPTION.fullmatch(last.text)):
        return False
    column = [other for other in near if other.left < last.right and other.right > last.left]
    right = max((other.right for other in column), default=last.right)
    # A line is the last of its paragraph if the next word would have fitted on it.
    fitted = right - last.right > (min(len(line.text.split()[0]), 14) * 0.6 + 1) * line.size
    if ITEM.match(line.text) and (line.text[0] not in "–-" or fitted or ITEM.match(block[0].text)):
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
    if block.lines[0].level and len(text) < 300:
        return "heading"
    if all(line.mono for line in block.lines) and not all(line.mono for line in lines):
        return "code"
    if len(text) < 200 and len(block.lines) < 4 and is_heading(block, body):
        return "heading"
    last = block.lines[-1]
    marked = FOOTNOTE_MARK.match(text) or (block.lines[0].words > 4 and not last.cells)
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
        block.role in ("text", "footnote")
        and block.size < 0.95 * body
        and len(block.text) < 700
        and bool(IMPRINT.search(block.text))
    )
