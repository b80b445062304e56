"""Which of a chapter's passages each of its blocks is written from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from tutorgraph.retrieval.allocation import Need, allocate
from tutorgraph.retrieval.chapter_evidence import MOST_PER_WORD
from tutorgraph.retrieval.source_sections import SourceSection, batches, passages_of, source_sections, words_in
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage
from tutorgraph.text.identifiers import digest
from tutorgraph.text.measures import count_tokens

LEAST_LISTED, MOST_LISTED = 3, 60
INSTRUCTION_TOKENS = 1500  # in a writer's prompt, besides its passages
TAG_TOKENS = 30  # around each passage
REPLY_TOKENS_PER_WORD = 3.5  # the most that a writer is allowed, in any language
EVIDENCE_SHARE = 0.4  # of a small window; a prompt keeps this much for evidence however long a reply it wants
LEAST_WORDS = 120
SMALL_CONTEXT = "The model's context is small, so the text is written in more and shorter sections."


def listed_headings(pool: Sequence[Passage]) -> list[SourceSection]:
    """Return the headings that a planner chooses among. Neighbours are joined when there are too many, as on slides."""
    sections = source_sections(pool, LEAST_LISTED)
    if len(sections) <= MOST_LISTED:
        return sections
    most = 2 * words_in(pool) / MOST_LISTED
    files = (list(group) for _, group in groupby(sections, lambda section: section.source))
    joined = (group for file in files for group in batches(file, lambda section: section.words, most))
    return [SourceSection(tuple(passages_of(group))) for group in joined]


def assign_evidence(blocks: Sequence[Block], pool: Sequence[Passage], context: int) -> list[Block]:
    """Return the blocks with their evidence, which for each section starts as what its plan names.

    Every passage of the pool goes to a section. Any other block gets the evidence of the section that it follows, which
    the provider has cached. A section that is too much for the model's context becomes several.
    """
    sections = [block for block in blocks if block.type == "section"]
    needs = [Need(f"{s.title} {s.focus}", s.words, set(s.evidence), most=MOST_PER_WORD * s.words) for s in sections]
    is_planned = any(section.evidence for section in sections)
    headings = listed_headings(pool) if is_planned else source_sections(pool, len(sections))
    for section, given in zip(sections, allocate(headings, needs), strict=True):
        section.evidence = [passage.id for passage in passages_of(given)]
        section.focus = section.focus or focus_of(passages_of(given))
    passages = {passage.id: passage for passage in pool}
    if is_planned:
        size_to_material(sections, passages)
    fitted = [part for b in blocks for part in (split_to_fit(b, passages, context) if b.type == "section" else [b])]
    followed = next(block for block in fitted if block.type == "section")
    for block in fitted:
        if block.type == "section":
            followed = block
        else:
            block.evidence = followed.evidence
            # Questions and cards, which have a count, need no focus.
            block.focus = block.focus or ("" if block.count else followed.title or followed.focus)
    return fitted


def focus_of(passages: Iterable[Passage]) -> str:
    return "; ".join(list(dict.fromkeys(passage.headings[-1] for passage in passages if passage.headings))[:8])


def size_to_material(sections: Sequence[Block], passages: Mapping[str, Passage]) -> None:
    """Lengthen a section that has more than it can teach, at most halfway to its share of the material.

    None is shortened, since a main subject may have little material.
    """
    held = [words_in(passages[key] for key in section.evidence) for section in sections]
    total = sum(section.words for section in sections)
    for section, words in zip(sections, held, strict=True):
        if words > MOST_PER_WORD * section.words:
            halfway = (section.words + total * words / sum(held)) / 2
            section.words = max(section.words, math.ceil(min(halfway, words / MOST_PER_WORD)))


def tokens_of(passages: Iterable[Passage]) -> int:
    return sum(count_tokens(passage.text) + TAG_TOKENS for passage in passages)


def split_to_fit(section: Block, passages: Mapping[str, Passage], context: int) -> list[Block]:
    """Return the section, or consecutive shorter ones whose passages each fit in the model's context."""
    own, room = [passages[key] for key in section.evidence], context - INSTRUCTION_TOKENS
    if not own or tokens_of(own) + REPLY_TOKENS_PER_WORD * section.words <= room:
        return [section]
    most = EVIDENCE_SHARE * room
    pieces = [
        piece
        for heading in source_sections(own)
        for piece in batches(heading.passages, lambda passage: tokens_of([passage]), most)
    ]
    parts: list[Block] = []
    for group in batches(pieces, tokens_of, most):
        part = [passage for piece in group for passage in piece]
        words = max(LEAST_WORDS, round(section.words * tokens_of(part) / tokens_of(own)))
        changes = {"evidence": [passage.id for passage in part], "words": words, "focus": focus_of(part)}
        # Each later part is given a heading by its writer.
        parts.append(section.model_copy(update=changes | ({"title": ""} if parts else {})))
    return parts


def further_sections(planned: Block, unseen: Mapping[str, Passage], context: int) -> list[Block]:
    """Return sections for the passages that a section's writer could not be shown."""
    words = max(LEAST_WORDS, planned.words * len(unseen) // len(planned.evidence))
    changes = {"title": "", "focus": focus_of(unseen.values()), "evidence": list(unseen), "words": words}
    parts = split_to_fit(planned.model_copy(update=changes), unseen, context)
    return [part.model_copy(update={"id": f"b{digest(planned.id, part.evidence[0], length=8)}"}) for part in parts]
