"""Which passages each chapter gets, and which blocks are made from them."""

from collections.abc import Iterable, Sequence
from typing import Any

from tutorgraph.extractive.definitions import defined_in
from tutorgraph.extractive.outline import documents
from tutorgraph.extractive.paragraphs import paragraphs_of
from tutorgraph.extractive.questions import own_questions
from tutorgraph.extractive.sections import abridged, sections
from tutorgraph.extractive.sharing import shares
from tutorgraph.extractive.titles import running_titles
from tutorgraph.extractive.writing import AUTHORS_OWN, MOST_QUESTIONS, write_block
from tutorgraph.render.labels import label
from tutorgraph.retrieval.library import Library
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage, Source
from tutorgraph.state.spine import ChapterPlan, Spine

QUESTIONS = {"brief": 3, "standard": 5, "deep": 8}  # made from definitions; the author's own are all kept
CARDS = {"brief": 6, "standard": 12, "deep": 24}


def share_out(library: Library, spine: Spine) -> dict[str, list[str]]:
    given = shares({file.source.source: file.passages for file in documents(library)}, spine)
    return {chapter.id: [p.id for p in passages] for chapter, passages in zip(spine.chapters, given, strict=True)}


def plan_blocks(
    chapter: ChapterPlan, passages: list[Passage], sources: Sequence[Source], depth: str, language: str
) -> list[Block]:
    """Return its sections and then its review. `sources` are all the library's, which give the files' titles."""
    kept = abridged(passages) if depth == "brief" and passages else passages
    questions = list(own_questions(kept))
    # An exercise that is wholly in a quiz would only give its answers away above it.
    asked = {paragraph for question in questions for paragraph in question.paragraphs}
    setting = {passage for question in questions for passage in question.passages}
    quiz = pending("quiz", label(language, "edition_own_quiz"), filter(setting.__contains__, kept), role=AUTHORS_OWN)
    text = [p for p in kept if p.kind != "exercise" or not asked.issuperset(paragraphs_of(p))]
    found = sections(text, chapter.title, {one.source: one for one in sources}, running_titles(sources), language)
    defining = list(filter(defined_in, kept))
    review = [
        pending("flash_cards", label(language, "key_terms"), defining, count=CARDS[depth]),
        pending("quiz", label(language, "edition_terms_quiz"), defining, count=QUESTIONS[depth]),
    ]
    return [
        *(pending("section", title if title != chapter.title or found[1:] else "", run) for title, run in found),
        *(block for block in review if write_block(block, defining, chapter, language)),
        *(quiz.model_copy(update={"focus": str(first)}) for first in range(0, len(questions), MOST_QUESTIONS)),
    ]


def pending(kind: str, title: str, passages: Iterable[Passage], **fields: Any) -> Block:
    evidence = list(dict.fromkeys(passage.id for passage in passages))
    return Block(type=kind, title=title, evidence=evidence, origin="source", **fields)
