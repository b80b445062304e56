"""A passage's paragraphs, lists, tables, formulas and listings."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tutorgraph.state.passages import Passage
from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import replace_in_prose, top_blocks

FULL_STOP = re.compile(r"""[.!?。！？]["”’'」）)\]*_$]*\s*$""")
PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")
STARS = re.compile(r"(?<![\\\s])\*+|(?<!\\)\*+(?=\S)")
KINDS = {"paragraph_open": "prose", "bullet_list_open": "list", "ordered_list_open": "list", "blockquote_open": "quote"}


class Paragraph(NamedTuple):
    text: str  # an exact part of the passage
    kind: str  # prose, list, quote, picture, or the parser's name: fence, table_open, math_block
    passage: Passage


def paragraphs_of(passage: Passage) -> list[Paragraph]:
    return [Paragraph(text, kind, passage) for kind, text in kinds_and_texts(passage.text)]


@lru_cache(maxsize=32768)
def kinds_and_texts(text: str) -> list[tuple[str, str]]:
    found = [(kind, part.rstrip()) for kind, part in top_blocks(text) if part.strip()]
    return [("picture" if PICTURE.fullmatch(part) else KINDS.get(kind, kind), part) for kind, part in found]


def plain(text: str) -> str:
    """Return it on one line and without emphasis."""
    return " ".join(replace_in_prose(text, STARS, "").split())


def words_in(passages: Iterable[Passage]) -> int:
    return sum(count_words(passage.text) for passage in passages)
