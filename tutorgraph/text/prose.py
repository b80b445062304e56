"""The one way to edit Markdown's prose. The parser that renders it says where the code and formulas are."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from tutorgraph.text.markdown import parser

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
MAY_HOLD_VERBATIM = re.compile(r"[`$\\\t]|~~~|    ")
FIRST_PLACEHOLDER = 0xF0000
PLACEHOLDER = re.compile("[\U000f0000-\U0010ffff]")  # the private planes, to which no text gives a meaning


class Verbatim(NamedTuple):
    """A stretch of code or a formula, with its delimiters."""

    start: int
    end: int
    kind: str  # the parser's token: fence, code_block, code_inline, math_block or math_inline


def line_starts(markdown: str) -> list[int]:
    return [0, *accumulate(map(len, LINE.findall(markdown)))]


@lru_cache(maxsize=2048)
def verbatim_spans(markdown: str) -> tuple[Verbatim, ...]:
    if not MAY_HOLD_VERBATIM.search(markdown):
        return ()
    starts, spans = line_starts(markdown), []
    # Inline positions are known only within a block, so each block's own lines are read once more.
    for token in parser(inline=False).parse(markdown):
        if not token.map:
            continue
        start, end = starts[token.map[0]], starts[token.map[1]]
        lines = markdown[start:end].rstrip("\r\n")
        if token.type in ("fence", "code_block"):
            spans.append(Verbatim(start, start + len(lines), token.type))
        elif token.type == "math_block":
            opening, closing = lines.index(token.markup), lines.rindex(token.info, 0, len(lines) - token.meta["rest"])
            spans.append(Verbatim(start + opening, start + closing + len(token.info), token.type))
            spans += inline_spans(markdown, spans[-1].end, end)
        elif token.type in ("paragraph_open", "heading_open", "tr_open"):
            spans += inline_spans(markdown, start, end)
    return tuple(spans)


def inline_spans(markdown: str, start: int, end: int) -> list[Verbatim]:
    if not MAY_HOLD_VERBATIM.search(markdown, start, end):
        return []
    tokens = parser().inline.parse(markdown[start:end], parser(), {}, [])
    return [Verbatim(start + t.meta["span"][0], start + t.meta["span"][1], t.type) for t in tokens if "span" in t.meta]


def mask(markdown: str) -> str:
    """Return the text with each character of code as ` and each of a formula as $, so that positions hold."""
    pieces, done = [], 0
    for start, end, kind in verbatim_spans(markdown):
        pieces += [markdown[done:start], ("$" if kind.startswith("math") else "`") * (end - start)]
        done = end
    return "".join([*pieces, markdown[done:]])


def edit_prose(markdown: str, change: Callable[[str], str]) -> str:
    """Apply `change` to the text, in which each piece of code and each formula is one placeholder character."""
    kept: list[str] = []

    def hide(text: str) -> str:
        kept.append(text)
        return chr(FIRST_PLACEHOLDER + len(kept) - 1)

    pieces, done = [], 0
    for start, end, _ in (*verbatim_spans(markdown), (len(markdown), len(markdown), "")):
        pieces.append(PLACEHOLDER.sub(lambda own: hide(own[0]), markdown[done:start]))
        pieces.append(hide(markdown[start:end]) if end > start else "")
        done = end
    return PLACEHOLDER.sub(lambda found: kept[ord(found[0]) - FIRST_PLACEHOLDER], change("".join(pieces)))


def replace_in_prose(markdown: str, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> str:
    return edit_prose(markdown, lambda text: pattern.sub(new, text)) if pattern.search(markdown) else markdown


def find_in_prose(markdown: str, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    return list(pattern.finditer(mask(markdown))) if pattern.search(markdown) else []


def top_blocks(markdown: str) -> list[tuple[str, str]]:
    """Return the kind and text of each outermost block: paragraph_open, heading_open, fence, table_open and so on."""
    starts = line_starts(markdown)
    found = [(t.type, starts[t.map[0]]) for t in parser(inline=False).parse(markdown) if t.map and not t.level]
    distinct = {start: kind for kind, start in reversed(found)}
    edges = [*sorted(distinct), len(markdown)]
    return [(distinct[start], markdown[start:end].rstrip("\r\n")) for start, end in pairwise(edges)]
