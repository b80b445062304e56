"""Chapter 0 of a book, built from its plan alone."""

from collections import defaultdict

from tutorgraph.render.labels import label, lead_in
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Book, Chapter
from tutorgraph.state.spine import Concept
from tutorgraph.text.markup import bullets, numbered, one_line, paragraphs, strong

OVERVIEW = "overview"


def overview_chapter(book: Book) -> Chapter:
    language = book.language
    guide = ["overview_order"]
    if book.concept_graph.edges:
        guide.append("overview_map")
    if book.sources:
        guide.append("overview_citations")
    blocks = [generated("text", "guide", "", paragraphs(label(language, key) for key in guide))]
    index = numbered(paragraphs([strong(chapter.title), one_line(chapter.summary)]) for chapter in body(book))
    blocks.append(generated("text", "chapter_index", label(language, "chapter_index"), index))
    if concepts := concept_list(book):
        blocks.append(generated("figure", "concept_map", label(language, "concept_map"), concepts))
    return Chapter(id=OVERVIEW, title=label(language, "overview"), content_type="overview", blocks=blocks)


def generated(kind: str, role: str, title: str, markdown: str) -> Block:
    return Block(
        id=f"{OVERVIEW}-{role}",
        type=kind,
        role=role,
        title=title,
        markdown=markdown,
        status="ready",
        origin="generated",
    )


def body(book: Book) -> list[Chapter]:
    """The numbered chapters."""
    return [chapter for chapter in book.chapters if chapter.id != OVERVIEW]


def concepts_taught(book: Book) -> list[list[Concept]]:
    """For each numbered chapter, the concepts that it is the first to cover."""
    waiting = {concept.id: concept for concept in book.concept_graph.nodes}
    return [[waiting.pop(name) for name in chapter.covers if name in waiting] for chapter in body(book)]


def prerequisites(book: Book) -> dict[str, list[Concept]]:
    concepts = {concept.id: concept for concept in book.concept_graph.nodes}
    needed = defaultdict(list)
    for edge in book.concept_graph.edges:
        if edge.before in concepts:
            needed[edge.after].append(concepts[edge.before])
    return needed


def concept_list(book: Book) -> str:
    """The concept map in words."""
    needed, separator = prerequisites(book), label(book.language, "separator")

    def entry(concept: Concept) -> str:
        before = separator.join(one.label for one in needed[concept.id])
        return f"{concept.label} (← {before})" if before else concept.label

    return bullets(
        lead_in(book.language, "chapter_number", number=number) + separator.join(map(entry, concepts))
        for number, concepts in enumerate(concepts_taught(book), 1)
        if concepts
    )
