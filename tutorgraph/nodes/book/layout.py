"""From a confirmed spine to a book whose chapters are ready to be written."""

import asyncio
from collections.abc import Mapping

from tutorgraph.errors import BadReply
from tutorgraph.extractive.chapters import share_out
from tutorgraph.models.call import Prompt
from tutorgraph.nodes.book.exploring import Queries
from tutorgraph.nodes.book.proposing import proposal_from_sources
from tutorgraph.nodes.book.spine import as_the_user_ordered
from tutorgraph.nodes.writing import begin_writing, model_label, with_overview, working_document
from tutorgraph.prompts.composing import Piece, language_name
from tutorgraph.render.works import read_style
from tutorgraph.retrieval.chapter_evidence import chapter_pools, subject_of
from tutorgraph.runtime.publishing import output_folder, write_out
from tutorgraph.runtime.searching import retrieve
from tutorgraph.runtime.session import Session, warn
from tutorgraph.state.bounds import counted
from tutorgraph.state.changes import body, with_ids
from tutorgraph.state.document import Book, Chapter
from tutorgraph.state.repair import mend_concepts
from tutorgraph.state.spine import ChapterPlan, Spine
from tutorgraph.state.threads import BookState, Update
from tutorgraph.text.language import detect_language
from tutorgraph.updates.plan_edits import check_sources


def adopt_spine(state: BookState, session: Session) -> Update:
    """A spine that the user gave counts as confirmed."""
    assert state.plan
    if not session.environment.retrievers:  # whose documents have no names yet
        check_sources(state.plan.chapters, session.library)
    spine = as_the_user_ordered(state.plan.model_copy(deep=True))
    if not spine.title:
        has_sources = bool(session.library.sources())
        derived = proposal_from_sources(state, session, None).title if has_sources else state.run.about[:120]
        spine.title = derived or spine.chapters[0].title
    return {"plan": spine.dump()}


def overview(state: BookState, session: Session) -> Update:
    """The book as an outline, led by the chapter that code writes."""
    assert state.plan
    spine = state.plan.model_copy(deep=True)
    mend_concepts(spine)  # a fork in Studio may have edited the plan after its repair
    book = Book(
        id=state.owner,
        title=spine.title,
        description=state.proposal.description if state.proposal else "",
        language=state.run.language,
        pictures=state.run.pictures,
        citation_style=read_style(state.run.citation_style),
        model=model_label(session),
        chapters=with_ids(spine.chapters, set()),
        concept_graph=spine.concept_graph,
        sources=session.library.sources(),
    )
    with_overview(book)
    language = session.source_language()
    if not book.model and language and language != book.language[:2]:
        warn(f"With no model nothing is translated: the text stays in its sources' language ({language}).")
    return {"work": book.dump()}


def unplanned(state: BookState) -> tuple[Book, list[Chapter], list[str]]:
    """The book, its chapters that have no passages yet, and the subject of each."""
    book = working_document(state)
    assert isinstance(book, Book)
    labels = {node.id: node.label for node in book.concept_graph.nodes}
    chapters = [chapter for chapter in body(book) if not chapter.blocks and chapter.id not in state.pools]
    return book, chapters, [state.queries.get(chapter.id) or subject_of(chapter, labels) for chapter in chapters]


async def translate_chapters(state: BookState, session: Session) -> Update:
    """Word search cannot find English passages from a Chinese title."""
    book, chapters, subjects = await asyncio.to_thread(unplanned, state)
    language = await asyncio.to_thread(session.source_language)
    planned_in = await asyncio.to_thread(detect_language, " ".join(subjects)) or book.language[:2]
    if not (chapters and book.model and language and language != planned_in):
        return {"queries": {}}
    await session.need_model()

    def read(reply: Queries, prompt: Prompt) -> list[str]:
        if len(reply.queries) < prompt.shown:
            raise BadReply(f"Give exactly {prompt.shown} queries, one for each chapter.")
        return reply.queries

    lines = [Piece(f"{n}. {chapter.title}: {chapter.summary}") for n, chapter in enumerate(chapters, 1)]
    values = {"count": len(chapters), "source_language": language_name(language)}
    composer = session.composer("translate_chapters", values, 300 + 50 * len(chapters), lines)
    shape = counted(Queries, "queries", 1, len(chapters))
    queries = await session.try_ask("Chapters are matched to passages untranslated", composer, read, shape=shape)
    return {"queries": dict(zip((chapter.id for chapter in chapters), queries or [], strict=False))}


async def share_passages(state: BookState, session: Session) -> Update:
    book, chapters, subjects = await asyncio.to_thread(unplanned, state)
    await asyncio.gather(*(retrieve(session, subject) for subject in subjects))

    def share() -> Update:
        library, out_dir = session.library, state.out_dir
        book.sources = library.sources()
        if not chapters:
            pools: Mapping[str, list[str]] = {}
        elif book.model:
            used = {key for block in book.blocks() for key in block.evidence}
            given = chapter_pools(library, chapters, subjects, state.run.depth, used)
            pools = {chapter.id: [p.id for p in pool] for chapter, pool in zip(chapters, given, strict=True)}
        else:
            plans = [ChapterPlan.model_validate(chapter.model_dump(exclude={"blocks"})) for chapter in body(book)]
            pools = share_out(library, Spine(chapters=plans, concept_graph=book.concept_graph))
        if not state.task and (out := output_folder(session, book.title, book.id)):
            write_out(book, out, [])
            out_dir = str(out)
        return begin_writing(book, out_dir) | {"pools": {**pools, **state.pools}}

    return await asyncio.to_thread(share)
