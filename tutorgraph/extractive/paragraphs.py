"""A passage's paragraphs, and which of them are fit to print."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tutorgraph.state.passages import Passage
from tutorgraph.text.measures import CJK, count_words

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
LEANS_BACK = re.compile(
    r"(?i)^\W*(?:(?:this|these|that|those|such|it|they|he|she|here|where|which|thus|hence|therefore|then|so|but|and|however"
    r"|instead|similarly|likewise|conversely|moreover|furthermore|also|again|next|now|second|third|finally|another|step|formally"
    r"|consequently|as a result|in other words|in (?:this|that) case|(?:by|in) contrast|on the other hand"
    r"|for (?:example|instance)|the (?:latter|former|same|other)|dies\w*|daher|cela|donc|esto)\b"
    r"|这|其中|它|他|因此|所以|于是|但|然而|此外|同样|接下来|然后|最后|例如|也就是|换句话|上述|上面|これ|その|しかし)"
)
REAL_WORD = re.compile(
    rf"[^\W\d_]{{3,}}|[{CJK}]|\b(?:a|an|as|at|be|by|if|in|is|it|of|on|or|to|we|de|la|le|el|en)\b", re.I
)
UNREADABLE = re.compile("[\ue000-\uf8ff\ufffd\x00-\x08\x0e-\x1f\u239b-\u23b3∑∏∫]")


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
def garbled(text: str) -> bool:
    """A PDF's formulas, tables and axis labels come out as runs of symbols, numbers and single letters."""
    tokens = without_formulas(text).split()
    odd = "".join(" " if REAL_WORD.search(token) else "x" for token in tokens)
    return bool(UNREADABLE.search(text)) or odd.count("x") > 0.58 * len(tokens) or "x" * 15 in odd


def is_pdf(passage: Passage) -> bool:
    return passage.page is not None and not passage.source.lower().endswith((".pptx", ".ppt", ".odp"))


def follows(earlier: Passage, later: Passage) -> bool:
    same_place = (earlier.source, earlier.headings) == (later.source, later.headings)
    return same_place and 0 <= later.position - earlier.position <= 1
