"""What a document holds of its sources apart from its blocks, brought up to date."""

import re

from tutorgraph.extractive.concepts import concept_graph
from tutorgraph.extractive.definitions import definitions
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.places import file_of
from tutorgraph.retrieval.similarity import key_of
from tutorgraph.sources.names import tidy
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book, Report
from tutorgraph.state.passages import Passage
from tutorgraph.state.repair import broken_prerequisites, mend_concepts
from tutorgraph.state.spine import Spine
from tutorgraph.updates.plan_edits import files_named


def follow_renames(document: Book | Report, renamed: dict[str, str]) -> None:
    document.corrections |= {new: one for old, new in renamed.items() if (one := document.corrections.pop(old, None))}
    for chapter in body(document):
        named = [(place, file_of(place, renamed)) for place in chapter.sources]
        chapter.sources = [renamed[old] + place[len(old) :] if old else place for place, old in named]


def forget_gone(document: Book | Report, library: Library) -> None:
    """Remove the names and words of files that have left the sources."""
    names = {source.source for source in document.sources}
    for chapter in body(document):
        chapter.sources = [place for place in chapter.sources if file_of(place, names)]
    if isinstance(document, Report):
        for trace in (trace for trace in document.traces if trace.tool == "rag"):
            trace.result = ""
    else:
        keep_definitions_current(document, library)


def follow_headings(document: Book | Report, present: dict[str, Passage]) -> list[str]:
    """A passage is known by its text, so it outlives an edit to its heading. Quoted sections show that heading."""
    cited, notes = {citation.id: citation.passage for citation in document.citations}, []
    for block in (block for block in document.blocks() if block.origin == "source" and block.type == "section"):
        keys = [cited[mark] for mark in block.marks() if cited.get(mark) in present]
        paths = [(document.passages[key].headings, present[key].headings) for key in keys]
        edits = {tidy(a): tidy(b) for old, new in paths if len(old) == len(new) for a, b in zip(old, new, strict=True)}
        standing = {tidy(heading) for _, new in paths for heading in new}
        for old, new in edits.items():
            parts = re.split(rf"(?m)(?<=## ){re.escape(old)}$", block.markdown)
            shown = new if block.title == old else block.title, new.join(parts)
            if old not in standing and shown != (block.title, block.markdown):
                block.title, block.markdown = shown
                notes.append(f"Heading: '{old}' is now '{new}'")
    return notes


def keep_definitions_current(book: Book, library: Library) -> None:
    """A source edition's glossary quotes the sources too."""
    if defined := [node for node in book.concept_graph.nodes if node.definition and not book.model]:
        found = [one for source in book.sources for one in definitions(library.passages(source.source))]
        meanings, best = {one.meaning for one in found}, {one.key: one for one in reversed(found)}
        for node in (node for node in defined if node.definition not in meanings):
            node.definition = best[key].meaning if (key := key_of(node.label)) in best else ""


def add_concepts(book: Book, library: Library) -> None:
    """Give a source edition's new chapters the terms that they define."""
    graph, names = book.concept_graph, {source.source for source in book.sources}
    for chapter in (chapter for chapter in body(book) if not chapter.blocks and not chapter.covers):
        passages = [passage for name in sorted(files_named([chapter], names)) for passage in library.passages(name)]
        found, known = concept_graph([passages], book.language)[0], {node.id for node in graph.nodes}
        chapter.covers = [node.id for node in found.nodes if node.id not in known]
        graph.nodes += [node for node in found.nodes if node.id not in known]
        graph.edges += [edge for edge in found.edges if edge.after not in known]


def keep_concepts_covered(book: Book) -> list[str]:
    """Drop the concepts that no chapter covers, and return a warning for each prerequisite that comes too late."""
    graph, covered = book.concept_graph, {name for chapter in body(book) for name in chapter.covers}
    graph.nodes = [node for node in graph.nodes if node.id in covered]
    graph.edges = [edge for edge in graph.edges if {edge.before, edge.after} <= covered]
    spine = Spine.model_construct(chapters=list(body(book)), concept_graph=graph)
    mend_concepts(spine)
    return broken_prerequisites(spine)
