"""Quoting the sources: their paragraphs under their own headings, with exact citations."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tutorgraph.extractive.headings import by_source, is_bare, title_depth
from tutorgraph.extractive.paragraphs import PICTURE, Paragraph, paragraphs_of, plain
from tutorgraph.sources.names import tidy
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Citation
from tutorgraph.state.passages import Passage
from tutorgraph.text.identifiers import digest
from tutorgraph.text.markdown import CITATION_MARK, parser
from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import LINE, replace_in_prose

SHORT_WORDS = 12  # so short a line shares the citation that follows it
TOP_LEVEL = 3  # the chapter and the block have the first two


class Citer:
    def __init__(self, block_id: str) -> None:
        self.block_id = block_id
        self.citations: dict[str, Citation] = {}

    def mark(self, passage: Passage, quote: str) -> str:
        name = f"{self.block_id}-{digest(passage.id, quote, length=8)}"
        self.citations[name] = Citation(
            id=name,
            source=passage.source,
            page=passage.page,
            quote=quote,
            claim=plain(quote),
            verdict="supported",
            passage=passage.id,
        )
        return f"[^{name}]"

    def cited(self, text: str, passage: Passage, quote: str) -> str:
        return inert(text) + self.mark(passage, quote)


def inert(text: str) -> str:
    """A source's own [^1] is not one of our citations."""
    return replace_in_prose(text, CITATION_MARK, r"(\1)")


def section_markdown(block: Block, title: str, passages: list[Passage], citer: Citer) -> str:
    sources = list(dict.fromkeys(passage.source for passage in passages))
    # An evidence brief's passages come in order of relevance.
    passages = sorted(passages, key=lambda passage: (sources.index(passage.source), passage.position))
    files, lines = by_source(passages), list[str]()
    for file in files:
        depth, shown = outer_headings(file, title, is_alone=len(files) == 1 and not block.words), tuple[str, ...]()
        for passage in file:
            lines += new_headings(passage.headings[depth:], shown, title)
            lines += printed(passage, block, passages, citer)
            shown = passage.headings[depth:]
    return "\n\n".join(lines)


def outer_headings(passages: list[Passage], title: str, *, is_alone: bool) -> int:
    """Return how many levels of heading the title stands for. In a brief, only those down to the title itself."""
    depth = title_depth(passages)
    shared = [tidy(heading) for heading in passages[-1].headings[:depth]]
    if title in shared:
        return shared.index(title) + 1
    return min(depth, 1) if is_alone else 0


def new_headings(headings: tuple[str, ...], shown: tuple[str, ...], title: str) -> Iterator[str]:
    for level, heading in enumerate(headings):
        if shown[: level + 1] != headings[: level + 1] and (shown or tidy(heading) != title):
            yield f"{'#' * min(TOP_LEVEL + level, 6)} {inert(tidy(heading))}"


def printed(passage: Passage, block: Block, passages: list[Passage], citer: Citer) -> Iterator[str]:
    """Yield its paragraphs and pictures. One that has no prose to carry a citation gets a line for it."""
    found = [] if is_bare(passage) else beside_listing(paragraphs_of(passage), block, passages)
    # A crop is in the text already, and a captioned figure goes with its caption's citation.
    pictures = [one for one in passage.images if one.markdown not in passage.text and one.caption != passage.text]
    places, end = [mark_place(paragraph) for paragraph in found], 0
    for number, (paragraph, place) in enumerate(zip(found, places, strict=True)):
        start = passage.text.find(paragraph.text, end)
        end = start + len(paragraph.text)
        while pictures and pictures[0].offset is not None and pictures[0].offset <= start:
            yield pictures.pop(0).markdown
        if place and (count_words(paragraph.text) > SHORT_WORDS or not any(places[number + 1 :])):
            # The mark goes in last, since `inert` would disarm it.
            text = inert(f"{paragraph.text[:place]}\0{paragraph.text[place:]}")
            yield text.replace("\0", citer.mark(passage, paragraph.text))
        else:
            yield inert(paragraph.text)
    yield from (image.markdown for image in pictures)
    if (found or passage.images) and not any(places):
        yield citer.mark(passage, passage.text)


def mark_place(paragraph: Paragraph) -> int:
    """Return where its last run of prose ends, or 0. A mark would break a listing, table or formula."""
    if paragraph.kind not in ("list", "quote"):
        return len(paragraph.text) if paragraph.kind == "prose" else 0
    tokens = parser(inline=False).parse(paragraph.text)
    texts = [text for token, text in pairwise(tokens) if token.type == "paragraph_open"]
    ends = [text.map[1] for text in texts if text.map and not PICTURE.fullmatch(text.content)]
    return len("".join(LINE.findall(paragraph.text)[: ends[-1]]).rstrip()) if ends else 0


def first_listing(found: Sequence[Paragraph]) -> Paragraph | None:
    return next((one for one in found if re.match(r"[`~]{3,}(?!text|output)\w.*\n\s*[^\s`~]", one.text)), None)


def beside_listing(found: list[Paragraph], block: Block, passages: list[Passage]) -> list[Paragraph]:
    """In a stored format-1 book, two sections share the passage whose listing is the code block between them."""
    shared = {"before_code": passages[-1], "after_code": passages[0]}.get(block.role)
    if not (found and found[0].passage is shared and (listing := first_listing(found))):
        return found
    return found[: found.index(listing)] if block.role == "before_code" else found[found.index(listing) + 1 :]
