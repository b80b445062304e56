"""Which passages each chapter gets, and which blocks can be made from them."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from tutorgraph.extractive.definitions import definitions
from tutorgraph.extractive.events import dated_events
from tutorgraph.extractive.headings import role, tidy
from tutorgraph.extractive.practice import TERM_SEPARATOR, card_definitions, quiz_passages
from tutorgraph.extractive.prose import AFTER_CODE, BEFORE_CODE, listing, printed
from tutorgraph.extractive.relevance import subjects
from tutorgraph.extractive.sections import DEPTHS, abridged, is_glossary, sections
from tutorgraph.extractive.sharing import shares
from tutorgraph.extractive.similarity import Phrases, key_of
from tutorgraph.extractive.topics import read_files, teachable
from tutorgraph.extractive.writing import write_block
from tutorgraph.render.labels import label
from tutorgraph.retrieval.library import Library
from tutorgraph.state.blocks import Block, BlockType
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan, ConceptGraph, Spine

QUESTIONS = {"brief": 3, "standard": 5, "deep": 8}
CARDS = {"brief": 6, "standard": 12, "deep": 24}


def share_out(library: Library, spine: Spine) -> dict[str, list[str]]:
    given = shares(read_files(library), spine)
    return {chapter.id: [p.id for p in passages] for chapter, passages in zip(spine.chapters, given, strict=True)}


def plan_blocks(
    chapter: ChapterPlan, passages: list[Passage], concepts: ConceptGraph, depth: str, language: str, *, about: str = ""
) -> list[Block]:
    passages = list(filter(teachable, passages))
    glossary = list(filter(is_glossary, passages))
    body = [passage for passage in passages if not is_glossary(passage)] or glossary
    blocks, kept = [], []
    for title, run in sections(body):
        chosen = abridged(run, depth_for(title, chapter, about, depth))
        blocks += reading(title if title != chapter.title else "", chosen)
        kept += chosen
    blocks += review(kept, glossary, chapter, concepts, depth, language)
    by_id = {passage.id: passage for passage in passages}
    return [
        block
        for block in blocks
        if block.type == "section"
        or write_block(block, [by_id[i] for i in block.evidence], chapter, concepts, language)
    ]


def depth_for(title: str, chapter: ChapterPlan, about: str, depth: str) -> str:
    """A section whose title names what the user asked about is kept one step more fully."""
    named = set(key_of(title or chapter.title))
    steps = list(DEPTHS)
    wanted = any(named >= set(subject) for subject in subjects(about))
    return steps[min(steps.index(depth) + wanted, len(steps) - 1)]


def pending(kind: BlockType, title: str, passages: Iterable[Passage], **fields: Any) -> Block:
    evidence = list(dict.fromkeys(passage.id for passage in passages))
    return Block(type=kind, title=title, evidence=evidence, origin="source", **fields)


def reading(title: str, passages: list[Passage]) -> list[Block]:
    """A section, with its first listing as a code block and its closing summary as a callout."""
    if not passages:
        return []
    closing = [list(run) for _, run in groupby(passages, lambda passage: passage.headings)][-1]
    heading = "".join(closing[0].headings[-1:])
    if role(heading) == "summary" and len(closing) < len(passages):
        callout = pending("callout", tidy(heading), closing, role="key_idea")
        return [*reading(title, passages[: -len(closing)]), callout]
    at = next((index for index, passage in enumerate(passages) if listing(passage)), None)
    if at is None:
        return section(title, passages)
    before = section(title, passages[: at + 1], BEFORE_CODE)
    return [*before, pending("code", "" if before else title, [passages[at]]), *section("", passages[at:], AFTER_CODE)]


def section(title: str, passages: list[Passage], part: str = "") -> list[Block]:
    block = pending("section", title, passages, role=part)
    return [block] if printed(block, passages) else []


def review(
    kept: list[Passage],
    glossary: list[Passage],
    chapter: ChapterPlan,
    concepts: ConceptGraph,
    depth: str,
    language: str,
) -> list[Block]:
    """What closes a chapter. It asks only about terms that the chapter, as abridged, uses."""
    found = definitions(list(dict.fromkeys(kept + glossary)))
    uses = Phrases(definition.key for definition in found).count(passage.text for passage in kept)
    covered = {key_of(concept.label) for concept in concepts.nodes if concept.id in chapter.covers}
    taught = [definition for definition in found if uses[definition.key] or depth == "deep"]
    cards = card_definitions(taught, covered, CARDS[depth])
    asked, evidence = quiz_passages(taught, kept, covered, QUESTIONS[depth])
    return [
        pending("timeline", label(language, "type_timeline"), (event.passage for event in dated_events(kept))),
        pending("figure", label(language, "edition_terms_figure"), []),
        pending(
            "flash_cards",
            label(language, "type_flash_cards"),
            (card.passage for card in cards),
            focus=TERM_SEPARATOR.join(card.term for card in cards),
            count=len(cards),
        ),
        pending(
            "quiz", label(language, "type_quiz"), evidence, focus=TERM_SEPARATOR.join(asked), count=QUESTIONS[depth]
        ),
    ]
