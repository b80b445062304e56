"""A book's glossary: the terms that its chapters define, and the block that teaches each."""

from dataclasses import dataclass

from tutorgraph.blocks.key_terms import KeyTerms
from tutorgraph.render.layout import Marker, in_words, with_flags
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
            if term.casefold() not in terms and (block := where_taught(term, chapter)):
                terms[term.casefold()] = Term(term, definition, number, chapter, block, before.get(term.casefold(), []))
    if book.language.startswith(UNALPHABETIC):  # the order of their code points means nothing to a reader
        return list(terms.values())
    return sorted(terms.values(), key=lambda term: plain_text(term.term).casefold())


def glossary_entries(book: Book) -> list[GlossaryEntry]:
    return [
        GlossaryEntry(term=one.term, definition=replace_in_prose(one.definition, CITATION_MARK, ""), block=one.block.id)
        for one in glossary(book, lambda *_: "")
    ]


def where_taught(term: str, chapter: Chapter) -> Block | None:
    """Return the block that stresses the term, else is titled by it, else uses it most."""
    name = term.casefold().partition(" (")[0]

    def fit(block: Block) -> tuple[bool, bool, int]:
        text = block.markdown.casefold()
        return f"*{name}" in text, name in block.title.casefold(), text.count(name)

    return max((block for block in chapter.blocks if block.kind.is_prose and not block.reviews), key=fit, default=None)
