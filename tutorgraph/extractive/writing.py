"""Writes each kind of block from its passages alone."""

from collections.abc import Iterator
from typing import TypeVar

from tutorgraph.blocks.code import Code
from tutorgraph.blocks.flash_cards import Card, Cards
from tutorgraph.blocks.quiz import Question, Quiz
from tutorgraph.blocks.registry import block_markdown
from tutorgraph.extractive.clozes import cloze
from tutorgraph.extractive.definitions import definitions
from tutorgraph.extractive.paragraphs import paragraphs_of
from tutorgraph.extractive.questions import own_questions
from tutorgraph.extractive.quoting import Citer, first_listing, inert, section_markdown
from tutorgraph.extractive.subtopics import comparison_markdown
from tutorgraph.render.labels import label
from tutorgraph.sources.names import capital
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Written
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan

AUTHORS_OWN = "authors_own"  # the role of a quiz that the sources set; its focus is the index of its first question
MOST_QUESTIONS, MOST_CARDS = 12, 24  # that one block can hold
Item = TypeVar("Item")


def write_block(block: Block, passages: list[Passage], chapter: ChapterPlan, language: str) -> Written | None:
    """Return None if the passages give nothing for it."""
    citer, done = Citer(block.id), block.model_copy(update={"status": "ready", "origin": "source", "problem": ""})
    done.markdown, done.data = "", None
    if block.role == "comparison_table":
        done.markdown = comparison_markdown(block.focus, passages, citer, language)
    elif block.kind.is_prose:
        done.markdown = section_markdown(block, block.title or chapter.title, passages, citer)
    elif block.type in WRITERS and (data := WRITERS[block.type](block, passages, citer, language)):
        done.data = data
        done.markdown = block_markdown(done, language)
    used = set(done.marks())
    citations = [citation for citation in citer.citations.values() if citation.id in used]
    return Written(block=done, citations=citations) if done.markdown else None


def spread(items: list[Item], most: int) -> list[Item]:
    """Return at most so many, from the whole of the list and not only its start."""
    return [items[place * len(items) // most] for place in range(most)] if items[most:] else items


def quiz(block: Block, passages: list[Passage], citer: Citer, language: str) -> Quiz | None:
    if block.role == AUTHORS_OWN:
        questions = list(set_questions(passages, citer))[int(block.focus) :][:MOST_QUESTIONS]
    else:
        questions = spread(list(term_questions(passages, citer, language)), min(block.count or 5, MOST_QUESTIONS))
    return Quiz(questions=questions) if questions else None


def set_questions(passages: list[Passage], citer: Citer) -> Iterator[Question]:
    for own in own_questions(passages):
        last, options = own.paragraphs[-1], list(map(inert, own.options))
        explanation = citer.cited(own.explanation or own.options[own.answer], last.passage, last.text)
        yield Question(question=inert(own.stem), options=options, answer=own.answer, explanation=explanation)


def term_questions(passages: list[Passage], citer: Citer, language: str) -> Iterator[Question]:
    found = definitions(passages)
    for one in found:
        if asked := cloze(one, found):
            text, options = f"{label(language, 'edition_blank_term')}\n\n{inert(asked[0])}", asked[1]
            reason = citer.cited(one.quote, one.passage, one.quote)
            yield Question(question=text, options=options, answer=options.index(capital(one.term)), explanation=reason)


def flash_cards(block: Block, passages: list[Passage], citer: Citer, language: str) -> Cards | None:
    chosen = spread(definitions(passages), min(block.count or 12, MOST_CARDS))
    cards = [Card(front=capital(one.term), back=citer.cited(one.meaning, one.passage, one.quote)) for one in chosen]
    return Cards(cards=cards) if cards else None


def code(block: Block, passages: list[Passage], citer: Citer, language: str) -> Code | None:
    """Only a stored format-1 book has such a block. Listings now stay in their sections."""
    if not (listing := first_listing([paragraph for passage in passages for paragraph in paragraphs_of(passage)])):
        return None
    fence, *lines = listing.text.split("\n")
    return Code(
        language=fence.strip("`~ "),
        code="\n".join(lines[:-1]) or lines[0],
        explanation=citer.mark(listing.passage, listing.text),
        not_run_because=label(language, "edition_quoted_code"),
    )


WRITERS = {"quiz": quiz, "flash_cards": flash_cards, "code": code}
