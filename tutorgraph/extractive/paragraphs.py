"""A passage's paragraphs, and which of them are fit to print."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tutorgraph.state.passages import Passage
from tutorgraph.text import CJK, count_words

PARAGRAPH = re.compile(
    r"""^(?P<fence>`{3,}|~{3,}).*?(?:^(?P=fence)[`~]*[ \t]*$|\Z)
       |^\$\$(?:(?!\$\$).)+\$\$[ \t]*$
       |^[^\n]*\S[^\n]*(?:\n(?!```|~~~)[^\n]*\S[^\n]*|\n\n+[ ]{2,}\S[^\n]*)*""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
KINDS = {
    "code": re.compile(r"```|~~~"),
    "formula": re.compile(r"\$\$.*\$\$[.,]?\s*\Z", re.DOTALL),
    "table": re.compile(r"\|.*\n\|?[ :|-]+\n"),
    "list": re.compile(r"\s*(?:[-*+]|\d+[.)]) "),
}
FORMULA = re.compile(r"```.*?```|`[^`\n]+`|\$\$.+?\$\$|(?<!\\)\$(?=\S)[^$]{1,400}(?<=\S)\$(?!\d)", re.DOTALL)
FULL_STOP = re.compile(r"""[.!?。！？…](?:["”’'」）)\]*_$]|\d{1,2}$)*\s*$""")
LEADS_IN = re.compile(r"[:：][*_]*\s*$")
REAL_WORD = re.compile(
    rf"[^\W\d_]{{3,}}|[{CJK}]|\b(?:a|an|as|at|be|by|if|in|is|it|of|on|or|to|we|de|la|le|el|en)\b", re.I
)
UNREADABLE = re.compile("[\ue000-\uf8ff\ufffd\x00-\x08\x0e-\x1f\u239b-\u23b3]")


@dataclass(frozen=True)
class Paragraph:
    text: str  # an exact part of the passage
    kind: str  # prose, or a key of KINDS
    passage: Passage

    @property
    def is_caption(self) -> bool:
        """A bold line that names the box or table after it."""
        return bool(re.fullmatch(r"\*\*(?:[^*]|\*[^*]+\*){1,150}(?<![.。])\*\*", self.text))

    @property
    def finished(self) -> bool:
        return self.kind != "prose" or bool(FULL_STOP.search(self.text))


def paragraphs(passage: Passage) -> list[Paragraph]:
    return [Paragraph(text, kind, passage) for text, kind in split(passage.text)]


@lru_cache(maxsize=32768)
def split(text: str) -> tuple[tuple[str, str], ...]:
    found = (match[0].strip() for match in PARAGRAPH.finditer(text))
    return tuple((part, next((kind for kind, start in KINDS.items() if start.match(part)), "prose")) for part in found)


def without_formulas(text: str) -> str:
    return FORMULA.sub(" ", text)


def plain(text: str) -> str:
    """On one line and without emphasis; a displayed formula is set in the line."""
    bare = re.sub(rf"({FORMULA.pattern})|(?<!\\)\*+", lambda found: found[1] or "", text, flags=re.DOTALL)
    return " ".join(re.sub(r"\$\$\s*(.+?)\s*\$\$", r"$\1$", bare, flags=re.DOTALL).split())


@lru_cache(maxsize=32768)
def length(text: str) -> int:
    return count_words(text)


def words_in(passages: list[Passage]) -> int:
    return sum(length(passage.text) for passage in passages)


@lru_cache(maxsize=32768)
def garbled(text: str, tolerance: float = 0.33) -> bool:
    """A PDF's formulas, tables and axis labels come out as runs of symbols, numbers and single letters."""
    tokens = without_formulas(text).split()
    odd = [not REAL_WORD.search(token) for token in tokens]
    longest_run = max(map(len, "".join("x" if flag else " " for flag in odd).split()), default=0)
    return bool(UNREADABLE.search(text)) or sum(odd) > tolerance * len(tokens) or longest_run > 11
