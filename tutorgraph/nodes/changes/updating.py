"""The plan of an update, and its confirmation."""

import re
from typing import Any

from tutorgraph.errors import InputError
from tutorgraph.extractive.definitions import definitions
from tutorgraph.extractive.headings import tidy
from tutorgraph.extractive.paragraphs import plain
from tutorgraph.nodes.writing import snapshot, with_overview, working_document
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.similarity import key_of
from tutorgraph.runtime.confirmations import confirm, estimate_for, waiting
from tutorgraph.runtime.publishing import departed
from tutorgraph.runtime.session import Session, phase, warn
from tutorgraph.state.blocks import FRAMING
from tutorgraph.state.changes import body, with_ids
from tutorgraph.state.document import Book, Report
from tutorgraph.state.passages import Passage
from tutorgraph.state.repair import broken_prerequisites, mend_concepts
from tutorgraph.state.spine import Spine
from tutorgraph.state.threads import ThreadState, Update
from tutorgraph.updates.differences import differences
from tutorgraph.updates.placement import Placing

PLAN_FIELDS = {"id", "title", "summary", "objectives", "content_type", "covers", "sources"}
MENDED_SHARE = 0.2  # of a section's words, when it is mended by the paragraph


def compare(state: ThreadState, session: Session) -> Update:
    phase("compare")
    document, library = state.finished_document(), session.library
    found = differences(state.known, snapshot(library))
    needed = {key for block in document.blocks() if block.status == "failed" for key in block.evidence}
    if missed := (departed(document, library) | (needed - library.get(needed).keys())) - found.gone:
        found.gone |= missed
        found.notes.append(f"Passages that went while the {state.result_key} was being written: {len(missed)}")
    placing = Placing(document, library, found)
    placing.run()
    if found.gone and not placing.pools and all(b.role in FRAMING for c in body(document) for b in c.blocks):
        raise InputError(
            f"All that the {state.result_key} rests on has left the sources, so it was left as it is. "
            "Put the files back, or start a new thread."
        )
    for message in placing.warnings:
        warn(message)
    quoted = list(document.passages.values())
    present = library.get(document.passages)  # a rename or an edit above it moves a passage
    found.notes += follow_headings(document, present)
    document.passages |= present
    document.sources = library.sources()
    for chapter in body(document):
        for old, new in found.renamed.items():
            chapter.sources = [
                new + place[len(old) :] if place.split("#")[0] == old else place for place in chapter.sources
            ]
    if isinstance(document, Book) and found.gone:
        keep_definitions_current(document, library)
        keep_ledes_current(document, library, quoted)
    notes = [*found.notes, "", *(placing.notes or ["No block needs writing again."]), *placing.warnings]
    return {
        "work": document.dump(),
        "reworks": {name: rework.dump() for name, rework in placing.reworks.items()},
        "pools": placing.pools,
        "summary": notes if found.notes else ["The sources are unchanged. You can still edit the plan."],
        **waiting(session),
    }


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


def keep_ledes_current(book: Book, library: Library, quoted: list[Passage]) -> None:
    """So may a chapter's summary, which goes when its sentence does."""
    if not book.model:
        present = [passage for source in book.sources for passage in library.passages(source.source)]
        before, now = (" ".join(plain(passage.text) for passage in passages) for passages in (quoted, present))
        for chapter in book.chapters:
            if chapter.summary in before and chapter.summary not in now:
                chapter.summary = ""


def confirm_update(state: ThreadState, session: Session) -> Update:
    document = working_document(state)
    chapters = body(document)
    blocks = [
        block.model_copy() for block in document.blocks() if block.status == "pending" and block.origin == "model"
    ]
    mended = {name for name, rework in state.reworks.items() if rework.mend}
    for block in (block for block in blocks if block.id in mended):
        block.words = round(block.words * MENDED_SHARE)
    expected = estimate_for([chapter for chapter in chapters if not chapter.blocks and document.model], blocks, session)
    plan = {"title": document.title, "chapters": [c.model_dump(mode="json", include=PLAN_FIELDS) for c in chapters]}
    details = {"estimate": expected.dump(), "blocks": [b.id for b in document.blocks() if b.status == "pending"]}
    answer = confirm(state, session, "update", [*state.summary, "", str(expected)], plan, **details)
    if answer.action == "feedback":
        warn("An update's plan takes edits, not feedback. Use `revise` to give an instruction.")
        return {"answer": answer.action}
    if answer.action == "edit":
        edit_plan(document, answer.value)
    if isinstance(document, Book) and body(document):
        keep_concepts_covered(document)
        with_overview(document)
    return {"answer": answer.action, "status": "running", "work": document.dump()}


def edit_plan(document: Book | Report, value: Any) -> None:
    """A chapter that stays, known by its id or else its title, keeps its blocks."""
    spine, left = Spine.model_validate(value), body(document)
    taken, chapters = {chapter.id for chapter in document.chapters}, []
    for plan in (plan for plan in spine.chapters if plan.content_type != "overview"):
        matches = [c for c in left if c.id == plan.id] or [c for c in left if c.title == plan.title]
        if matches:
            left.remove(matches[0])
            chapters.append(matches[0].model_copy(update=plan.model_dump(exclude_unset=True, exclude={"id"})))
        else:
            chapters += with_ids([plan], taken)
    document.title, document.chapters = spine.title or document.title, chapters


def keep_concepts_covered(book: Book) -> None:
    graph, covered = book.concept_graph, {name for chapter in body(book) for name in chapter.covers}
    graph.nodes = [node for node in graph.nodes if node.id in covered]
    graph.edges = [edge for edge in graph.edges if {edge.before, edge.after} <= covered]
    spine = Spine.model_construct(chapters=list(body(book)), concept_graph=graph)
    mend_concepts(spine)
    for message in broken_prerequisites(spine):
        warn(message)
