"""A book's glossary: the terms that its chapters define, and the block that teaches each."""

from dataclasses import dataclass

from tutorgraph.blocks.key_terms import KeyTerms
from tutorgraph.render.layout import Marker, in_words, with_flags
from tutorgraph.render.lessons import where_taught
from tutorgraph.render.overview import body, concepts_taught, prerequisites
from tutorgraph.render.plain import plain_text
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Book, Chapter, GlossaryEntry
from tutorgraph.state.spine import Concept
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.prose import replace_in_prose

UNALPHABETIC = ("zh", "ja")


@dataclass
class Term:
    term: str
    definition: str  # Markdown, with its marks
    number: int  # of the chapter that teaches it
    chapter: Chapter
    block: Block
    href: str  # of the paragraph
    builds_on: list[Concept]


def glossary(book: Book, marker: Marker = in_words) -> list[Term]:
    needed, terms = prerequisites(book), dict[str, Term]()
    for number, (chapter, concepts) in enumerate(zip(body(book), concepts_taught(book), strict=True), 1):
        defined = (
            with_flags(block, book.language, marker).data for block in chapter.blocks if not block.kind.in_chapter
        )
        entries = [(one.term, one.definition) for data in defined if isinstance(data, KeyTerms) for one in data.terms]
        entries += [(concept.label, concept.definition) for concept in concepts if concept.definition]
        before = {concept.label.casefold(): needed[concept.id] for concept in concepts}
        for term, definition in entries:
            key = term.casefold()
            if key not in terms and (lesson := where_taught(term, definition, chapter, number, book.language)):
                terms[key] = Term(term, definition, number, chapter, *lesson, before.get(key, []))
    if book.language.startswith(UNALPHABETIC):  # the order of their code points means nothing to a reader
        return list(terms.values())
    return sorted(terms.values(), key=lambda term: plain_text(term.term).casefold())


def glossary_entries(book: Book) -> list[GlossaryEntry]:
    return [
        GlossaryEntry(term=one.term, definition=replace_in_prose(one.definition, CITATION_MARK, ""), block=one.block.id)
        for one in glossary(book, lambda *_: "")
    ]


def concept_links(book: Book, terms: list[Term]) -> dict[str, str]:
    """Return, by id, the address of the paragraph that teaches each concept, or else of its chapter."""
    known, links = {term.term.casefold(): term.href for term in terms}, {}
    for number, (chapter, concepts) in enumerate(zip(body(book), concepts_taught(book), strict=True), 1):
        for concept in concepts:
            href = known.get(concept.label.casefold())
            lesson = None if href else where_taught(concept.label, "", chapter, number, book.language)
            links[concept.id] = href or (lesson.href if lesson else f"chapter-{number}.html")
    return links
