"""Writes each kind of block from its passages alone."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tutorgraph.extractive.citing import Citer
from tutorgraph.extractive.comparison import comparison_markdown
from tutorgraph.extractive.definitions import definitions
from tutorgraph.extractive.events import dated_events
from tutorgraph.extractive.headings import capital
from tutorgraph.extractive.paragraphs import plain
from tutorgraph.extractive.practice import TERM_SEPARATOR, card_definitions, term_clozes, year_clozes
from tutorgraph.extractive.prose import inert, listing, section_markdown
from tutorgraph.extractive.similarity import Key, key_of
from tutorgraph.render.labels import label
from tutorgraph.render.still import still_markdown
from tutorgraph.state.blocks import PROSE, Block, Card, Cards, Code, Event, Figure, Link, Question, Quiz, Timeline
from tutorgraph.state.document import Written
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Record
from tutorgraph.state.spine import ChapterPlan, ConceptGraph

MOST_EVENTS = 16
MOST_ARROWS = 14


@dataclass
class Job:
    block: Block
    passages: list[Passage]
    chapter: ChapterPlan
    concepts: ConceptGraph
    language: str
    citer: Citer

    @property
    def terms(self) -> list[Key]:
        return [key_of(term) for term in self.block.focus.split(TERM_SEPARATOR) if term]

    def cited(self, text: str, passage: Passage, quote: str) -> str:
        return inert(text) + self.citer.mark(passage, quote)


def write_block(
    block: Block, passages: list[Passage], chapter: ChapterPlan, concepts: ConceptGraph, language: str
) -> Written | None:
    job = Job(block, passages, chapter, concepts, language, Citer(block.id))
    done = block.model_copy(update={"status": "ready", "origin": "source", "problem": ""})
    if block.role == "comparison_table":
        done.markdown = comparison_markdown(block.focus, passages, job.citer, language)
    elif block.type in PROSE and passages:
        done.markdown = section_markdown(block, block.title or chapter.title, passages, job.citer, language)
    elif block.type in WRITERS and (data := WRITERS[block.type](job)):
        done.data = data.dump()
        done.markdown = still_markdown(done, language)
    else:
        return None
    return Written(block=done, citations=list(job.citer.citations.values())) if done.markdown else None


def quiz(job: Job) -> Quiz | None:
    clozes = [("term", cloze) for cloze in term_clozes(definitions(job.passages), job.terms or None).values()]
    clozes += [("year", cloze) for cloze in year_clozes(job.passages)]
    questions = [
        Question(
            question=f"{label(job.language, f'edition_blank_{kind}')}\n\n{inert(cloze.text)}",
            options=cloze.options(),
            answer=cloze.options().index(cloze.answer),
            explanation=job.cited(cloze.explanation, cloze.passage, cloze.quote),
        )
        for kind, cloze in clozes[: min(job.block.count or 5, 12)]
    ]
    return Quiz(questions=questions) if questions else None


def flash_cards(job: Job) -> Cards | None:
    wanted = job.terms
    found = [definition for definition in definitions(job.passages) if not wanted or definition.key in wanted]
    chosen = card_definitions(found, wanted, min(job.block.count or 12, 24))
    chosen.sort(key=lambda definition: wanted.index(definition.key) if wanted else 0)
    cards = [
        Card(
            front=capital(one.term) if one.term.islower() else one.term,
            back=job.cited(one.meaning, one.passage, one.quote),
        )
        for one in chosen
    ]
    return Cards(cards=cards) if cards else None


def timeline(job: Job) -> Timeline | None:
    found = dated_events(job.passages)
    if len(found) > MOST_EVENTS:
        found = [found[index * (len(found) - 1) // (MOST_EVENTS - 1)] for index in range(MOST_EVENTS)]
    events = [Event(date=one.date, text=job.cited(plain(one.quote), one.passage, one.quote)) for one in found]
    return Timeline(events=events) if events else None


def figure(job: Job) -> Figure | None:
    """The prerequisites of the chapter's concepts, its own first."""
    labels = {concept.id: concept.label for concept in job.concepts.nodes}
    covered = job.chapter.covers
    edges = [edge for edge in job.concepts.edges if edge.after in covered and edge.before in labels]
    edges.sort(key=lambda edge: edge.before not in covered)
    links = [Link(start=labels[edge.before], end=labels[edge.after]) for edge in edges[:MOST_ARROWS]]
    if len(links) < 3:
        return None
    alt = label(job.language, "separator").join(f"{link.start} → {link.end}" for link in links)
    return Figure(kind="diagram", caption=label(job.language, "edition_terms_caption"), alt=alt, links=links)


def code(job: Job) -> Code | None:
    found = next(filter(None, map(listing, job.passages)), None)
    if not found:
        return None
    opening, _, rest = found.text.partition("\n")
    return Code(
        language=re.findall(r"\w[\w+#-]*", opening)[0],
        code=re.sub(r"\n[`~]{3,}\s*\Z", "", rest),
        explanation=f"*{label(job.language, 'edition_source_line')}*{job.citer.mark(found.passage, found.text)}",
        not_run_because=label(job.language, "edition_quoted_code"),
    )


WRITERS: dict[str, Callable[[Job], Record | None]] = {
    "quiz": quiz,
    "flash_cards": flash_cards,
    "timeline": timeline,
    "figure": figure,
    "code": code,
}
