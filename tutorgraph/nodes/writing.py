"""Sending the unfinished chapters of a book or report to be written, and finishing the document when they return."""

from collections.abc import Sequence
from typing import Literal

from langgraph.types import Send

from tutorgraph.checks.audit import audit
from tutorgraph.checks.repetition import remove_repetition
from tutorgraph.render.layout import renumber_figures
from tutorgraph.render.markdown import document_markdown
from tutorgraph.render.notices import notices
from tutorgraph.render.overview import overview_chapter
from tutorgraph.reports.findings import uncited_sources
from tutorgraph.retrieval.coverage import book_coverage
from tutorgraph.retrieval.library import Library
from tutorgraph.runtime.history import record_version
from tutorgraph.runtime.publishing import departed, finalize_citations, take_in, write_out
from tutorgraph.runtime.requests import reply
from tutorgraph.runtime.session import Session, emit, phase, warn
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book, Chapter, Report, load_document
from tutorgraph.state.jobs import ChapterJob, Setting, WrittenChapter
from tutorgraph.state.options import BookRun
from tutorgraph.state.spine import ConceptGraph
from tutorgraph.state.threads import ThreadState, Update, replace_with
from tutorgraph.updates.arranging import keep_arrangement
from tutorgraph.updates.reworks import keep_own_blocks

NEAR = 4  # chapters on each side that a writer is told of; more would make prompts grow with the book


def working_document(state: ThreadState) -> Book | Report:
    assert state.work
    return load_document(state.work)


def model_label(session: Session) -> str | None:
    if session.model is None or isinstance(session.model, str):
        return session.model
    from tutorgraph.models.gateway import model_name

    return model_name(session.model)


def with_overview(book: Book) -> None:
    """Idempotent: an overview that is already there is replaced."""
    book.chapters = [overview_chapter(book), *body(book)]


def begin_writing(document: Book | Report, out_dir: str | None) -> Update:
    phase("write")
    unfinished = sum(not chapter.finished for chapter in document.chapters)
    emit({"event": "writing_started", "chapters": unfinished, "out_dir": out_dir})
    return {"work": document.dump(), "out_dir": out_dir, "status": "running"}


def nearby_concepts(graph: ConceptGraph, own: Chapter, near: Sequence[Chapter], with_model: bool) -> ConceptGraph:
    names = {name for chapter in near for name in chapter.covers}
    edges = [] if with_model else [edge for edge in graph.edges if {edge.before, edge.after} & set(own.covers)]
    names |= {name for edge in edges for name in (edge.before, edge.after)}
    return ConceptGraph(nodes=[node for node in graph.nodes if node.id in names], edges=edges, notation=graph.notation)


def chapter_jobs(state: ThreadState, document: Book | Report, wanted: Sequence[Chapter], node: str) -> list[Send]:
    chapters, run, sends = body(document), state.run, []
    passages = {citation.id: citation.passage for citation in document.citations}
    for rank, chapter in enumerate(wanted):
        place = chapters.index(chapter)
        near = chapters[max(0, place - NEAR) : place + NEAR + 1]
        setting = Setting(title=document.title, description=document.description, rank=rank)
        setting.neighbours = [other.title for other in near]
        job = ChapterJob(run=run, setting=setting, chapter=chapter, labels=state.labels.get(chapter.id, {}))
        if isinstance(document, Book) and isinstance(run, BookRun):
            setting.depth, setting.about, setting.number = run.depth, run.about, place + 1
            setting.concepts = nearby_concepts(document.concept_graph, chapter, near, bool(document.model))
            job.planner, job.pool = run.planner if document.model else "sources", state.pools.get(chapter.id, [])
        elif isinstance(document, Report):
            setting.mode = document.mode
        job.reworks = {block.id: state.reworks[block.id] for block in chapter.blocks if block.id in state.reworks}
        marks = (mark for block in chapter.blocks if block.status == "ready" for mark in block.marks())
        job.cited = {mark: passages[mark] for mark in marks if mark in passages}
        # A change appears all at once, so that readers never lose a chapter that they had.
        job.out_dir = None if state.task else state.out_dir
        sends.append(Send(node, job.dump()))
    return sends


def each_chapter(state: ThreadState) -> list[Send] | str:
    document = working_document(state)
    wanted = [chapter for chapter in body(document) if not chapter.finished]
    return chapter_jobs(state, document, wanted, "chapter") or "nothing to write"


def gathered(state: ThreadState) -> Book | Report:
    document = working_document(state)
    take_in(document, [WrittenChapter.model_validate(result) for result in state.chapters_written])
    return document


def snapshot(library: Library) -> dict[str, str]:
    return {name: " ".join(f"{key}:{size}" for key, size in held.items()) for name, held in library.sizes().items()}


def keep_unrevised(document: Book | Report, before: Book | Report, asked: set[str]) -> list[str]:
    """A revision that failed leaves the block as it was. Returns the ids of those."""
    old, kept = {block.id: block for block in before.blocks()}, []
    for chapter in document.chapters:
        for number, block in enumerate(chapter.blocks):
            if block.id in asked and block.status == "failed" and old[block.id].status == "ready":
                chapter.blocks[number] = old[block.id]
                kept.append(block.id)
    return kept


def finish(state: ThreadState, session: Session) -> Update:
    phase("finish")
    action, document = state.task.action if state.task else None, gathered(state)
    settled = {block.id for block in working_document(state).blocks() if block.status != "pending"}
    fresh = {block.id for block in document.blocks()} - settled
    for message in remove_repetition(document, fresh):
        warn(message)
    if action == "update" and state.result:
        keep_own_blocks(document, state.result, departed(document, session.library))
        keep_arrangement(document, state.finished_document())
    if any(rework.instruction for rework in state.reworks.values()):
        action = "revise"  # or the retry of one
    unrevised = (
        keep_unrevised(document, load_document(state.result), fresh) if action == "revise" and state.result else []
    )
    owed = {name: rework.dump() for name, rework in state.reworks.items() if name in unrevised and rework.instruction}
    update: Update = {
        "work": None,
        "chapters_written": replace_with([]),
        "reworks": owed,
        "pools": {},
        "replaced": None,
    }
    renumber_figures(document)
    finalize_citations(document, session)
    if any(block.origin == "model" and block.id in fresh for block in document.blocks()):
        document.model = model_label(session)
    document.audit, document.status = audit(document), status_of(document)
    if isinstance(document, Report):
        document.citation_count = len(document.passages)
        document.coverage = uncited_sources(document, session.library)
    else:
        document.coverage = book_coverage(document, session.library)
    if action in (None, "update"):
        update["known"] = snapshot(session.library)
    update |= delivered(state, session, document)
    update |= record_version(state, session, update[state.result_key], update.get("known", state.known))
    if unrevised:
        error = f"{len(unrevised)} of {len(fresh)} blocks could not be revised, and are as they were."
        warn(error)
        update |= {"status": "failed" if len(unrevised) == len(fresh) else "partial", "error": error}
    return update


def status_of(document: Book | Report) -> Literal["complete", "partial", "failed"]:
    statuses = {block.status for chapter in body(document) for block in chapter.blocks}
    if "ready" not in statuses:
        return "failed"
    lost_topics = isinstance(document, Report) and any(topic.status != "completed" for topic in document.topics)
    return "partial" if "failed" in statuses or lost_topics else "complete"


def delivered(state: ThreadState, session: Session, document: Book | Report) -> Update:
    if gone := departed(document, session.library):
        warn(f"Cited passages that have left the sources: {len(gone)}. Run `update` to mend what rests on them.")
    # Asked of the library each time, so that an older version cannot bring back a file that has been excluded since.
    cited = dict.fromkeys(citation.source for citation in document.citations if session.run.originals)
    document.originals = {source.source: source.pdf for source in map(session.library.describe, cited) if source.pdf}
    if state.out_dir:
        write_out(document, session.environment.path(state.out_dir))
    problems = (block.problem for block in document.blocks() if block.problem)
    error = f"Nothing could be written. {next(problems, '')}" if document.status == "failed" else None
    update: Update = {state.result_key: document.dump(), "status": document.status, "error": error}
    if isinstance(document, Report):
        update |= {"block_count": document.block_count, "citation_count": document.citation_count}
    return update | reply(state, error or as_message(document, state.out_dir)) if state.messages else update


def as_message(document: Book | Report, out_dir: str | None) -> str:
    if isinstance(document, Report):
        return document_markdown(document)[0]
    contents = [f"{n}. **{chapter.title}** {chapter.summary}".strip() for n, chapter in enumerate(body(document), 1)]
    where = [f"Open `{out_dir}/index.html`."] if out_dir else []
    return "\n\n".join(
        filter(None, [f"# {document.title}", document.description, "\n".join(contents), *notices(document), *where])
    )


def cancel(state: ThreadState, session: Session) -> Update:
    if state.result:
        warn(f"The {'update' if state.task else 'run'} was cancelled, and the {state.result_key} is as it was.")
    status = state.result["status"] if state.result else "cancelled"
    return (state.replaced or {}) | {"status": status, "work": None, "replaced": None, **reply(state, "Cancelled.")}
