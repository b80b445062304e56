"""A section: the sources' paragraphs under their own headings, each with its citation."""

import re
from itertools import groupby

from tutorgraph.extractive.citing import Citer
from tutorgraph.extractive.flow import readable
from tutorgraph.extractive.headings import shared_depth, tidy
from tutorgraph.extractive.paragraphs import FORMULA, Paragraph, paragraphs
from tutorgraph.render.labels import label
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage
from tutorgraph.text.measures import CJK_CHARACTER

# Roles of the two halves of a section that a code block divides. They share the passage with the listing.
BEFORE_CODE, AFTER_CODE = "before_code", "after_code"


def listing(passage: Passage) -> Paragraph | None:
    """The first fenced code that names its language."""
    fenced = (paragraph for paragraph in paragraphs(passage) if paragraph.kind == "code")
    return next((code for code in fenced if re.match(r"[`~]+(?!text|output)\w.*\n\s*[^\s`~]", code.text)), None)


def printed(block: Block, passages: list[Passage]) -> list[list[Paragraph]]:
    found = readable(passages)
    if block.role in (BEFORE_CODE, AFTER_CODE):
        code = listing(passages[-1 if block.role == BEFORE_CODE else 0])
        if code and [code] in found:
            at = found.index([code])
            return found[:at] if block.role == BEFORE_CODE else found[at + 1 :]
    return found


def section_markdown(block: Block, title: str, passages: list[Passage], citer: Citer, language: str) -> str:
    sources = list(dict.fromkeys(passage.source for passage in passages))
    # An evidence brief's passages come in order of relevance.
    passages = sorted(passages, key=lambda passage: (sources.index(passage.source), passage.position))
    found = printed(block, passages)
    if block.role == BEFORE_CODE and found and found[-1][0].passage.headings != passages[-1].headings:
        found.append([Paragraph("", "code", passages[-1])])  # so that the listing's heading is printed
    depth = outer_headings(block, passages)
    shown = passages[0].headings if block.role == AFTER_CODE else passages[0].headings[:depth]
    lines = []
    for passage, run in groupby(found, lambda parts: parts[0].passage):
        for level, heading in enumerate(passage.headings[depth:], depth):
            if shown[: level + 1] != passage.headings[: level + 1] and tidy(heading) not in ("", title):
                lines.append(f"{'#' * min(3 + level - depth, 5)} {tidy(heading)}")
        shown = passage.headings
        own = list(run)
        # A slide that holds only a picture has its title for text, and that has just been printed.
        bare = bool(passage.images) and passage.headings[-1:] == (passage.text,)
        lines += [] if bare else [cited(parts, citer) for parts in own]
        exhibits = [parts[0] for parts in own if parts[0].text and not parts[0].is_caption]
        if exhibits and (bare or not any(map(takes_mark, exhibits))):
            lines.append(f"*{label(language, 'edition_source_line')}*{citer.mark(passage, exhibits[0].text)}")
    return "\n\n".join(filter(None, lines))


def outer_headings(block: Block, passages: list[Passage]) -> int:
    """How many levels of heading the block's own title, or its chapter's, already stands for."""
    titles = [tidy(heading) for heading in passages[0].headings]
    if block.title in titles:
        return min(titles.index(block.title) + 1, shared_depth(passages))
    return min(1, len(titles)) if block.role == AFTER_CODE else shared_depth(passages)


def takes_mark(paragraph: Paragraph) -> bool:
    return paragraph.kind in ("prose", "list") and not paragraph.is_caption


def cited(parts: list[Paragraph], citer: Citer) -> str:
    if not takes_mark(parts[0]):
        return parts[0].text
    text = ""
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        mark = citer.mark(part.passage, part.text)
        body = inert(part.text)
        if following and re.search(r"[a-z]-$", body):
            # The page ended inside a word, so the mark goes before that word.
            start, _, broken = body.rpartition(" ")
            text += f"{start}{mark} {broken[:-1]}"
        elif re.search(r"(?:\$\$|```|\|)\Z", body):
            # A mark would break the formula, listing or table that ends this list, so it ends the first line.
            first, newline, rest = body.partition("\n")
            text += first + mark + newline + rest
        else:
            text += body + mark + (" " if following and not CJK_CHARACTER.match(following.text) else "")
    return text


def inert(text: str) -> str:
    """A source's own [^1] is not one of our citations."""
    return re.sub(rf"({FORMULA.pattern})|\[\^[\w-]+\]:?", lambda found: found[1] or "", text, flags=re.DOTALL)
