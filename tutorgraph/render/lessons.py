"""The paragraph of a chapter that teaches a term, and the anchors by which paragraphs are reached."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tutorgraph.render.layout import on_a_page, with_flags
from tutorgraph.render.plain import plain_text
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Chapter
from tutorgraph.text.identifiers import digest, letters_of, slug
from tutorgraph.text.markdown import CITATION_MARK, parser

SHORTEST_LESSON = 60  # bytes; less is a label or a caption


class Lesson(NamedTuple):
    block: Block
    href: str


def paragraph_anchor(markdown: str) -> str:
    """It depends on the words alone, so a link or a reader's place outlasts edits around it."""
    return f"p_{digest(letters_of(CITATION_MARK.sub('', markdown)), length=8)}"


def where_taught(term: str, definition: str, chapter: Chapter, number: int, language: str) -> Lesson | None:
    """Prefer the paragraph that is quoted as the definition, opens a part named for the term, or stresses it."""
    name = re.split(r" \(|（", plain_text(term))[0]
    words = r"[\s*_-]*".join(map(re.escape, re.split(r"[\s-]+", re.sub("(?<=[a-z]{3})s$", "", name))))
    mention = re.compile(rf"(?<![a-z]){words}(?:e?s)?(?![a-z])", 0 if name.isupper() else re.IGNORECASE)
    defining = CITATION_MARK.sub("", definition).strip()[:80]

    def fit(heading: str, place: int, text: str) -> float:
        found = list(mention.finditer(text))
        is_stressed = any(text.endswith(("*", "_"), 0, one.start()) for one in found)
        titled = 6 if mention.fullmatch(heading.strip("*_ ")) else 3 if mention.search(heading) else 0
        is_defined = bool(defining) and defining in text
        score = 5 * is_defined + 4 * is_stressed + titled / (1 + place / 4) + 2 * bool(found) + min(len(found), 3) / 4
        return score if len(text.encode()) >= SHORTEST_LESSON else score / 2

    blocks = [block for block in chapter.blocks if block.kind.is_prose and not block.reviews]
    candidates = [
        (fit(heading or block.title, place, text), block, text)
        for block in blocks
        for heading, place, text in paragraphs(with_flags(block, language, on_a_page).markdown)
    ]
    if not blocks:
        return None
    _, block, text = max(candidates, key=lambda candidate: candidate[0], default=(0, blocks[0], ""))
    anchor = paragraph_anchor(text) if text else slug(block.id)
    return Lesson(block, f"chapter-{number}.html#{anchor}")


@lru_cache(maxsize=2048)  # a book is published again after every chapter
def paragraphs(markdown: str) -> list[tuple[str, int, str]]:
    """Each paragraph of words, with its heading and its place under that heading."""

    def walk() -> Iterator[tuple[str, int, str]]:
        heading, place = "", 0
        for token, inline in pairwise(parser(inline=False).parse(markdown)):
            if token.type == "heading_open":
                heading, place = inline.content, 0
            elif token.type == "paragraph_open" and not inline.content.startswith(("![", "[^")):
                yield heading, place, inline.content
                place += 1

    return list(walk())
