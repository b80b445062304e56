"""A first look through the sources: queries, their passages, and the themes in them."""

import asyncio
from typing import Annotated

from pydantic import Field

from tutorgraph.nodes.book.proposing import brief_of
from tutorgraph.prompts.composing import language_name, passage_piece
from tutorgraph.prompts.loader import load_prompts
from tutorgraph.retrieval.merging import best_of_each
from tutorgraph.runtime.searching import file_outlines, retrieve
from tutorgraph.runtime.session import Session, emit, phase, warn
from tutorgraph.state.bounds import FEW, MANY, SHORT, Phrase, counted
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Record
from tutorgraph.state.threads import BookState, Exploration, Update


class Queries(Record):
    queries: list[Phrase] = Field(min_length=1)


class Survey(Record):
    themes: Annotated[list[Annotated[str, SHORT]], FEW]
    concepts: Annotated[list[Annotated[str, SHORT]], MANY]


async def design_queries(state: BookState, session: Session) -> Update:
    phase("explore")
    if not await session.has_model():
        return {}
    files = await file_outlines(session, 2000, brief_of(state.proposal))
    if not (files or session.environment.retrievers):
        return {}
    language = await asyncio.to_thread(session.source_language) or state.run.language
    count = state.run.max_queries
    values = {"proposal": brief_of(state.proposal), "count": count, "source_language": language_name(language)}
    composer = session.composer("design_queries", values, 300 + 30 * count, files)
    shape = counted(Queries, "queries", 1, count)
    reply: Queries | None = await session.try_ask("The default queries are used", composer, shape=shape)
    return {"exploration": {"queries": list(dict.fromkeys(reply.queries))[:count]}} if reply else {}


def default_queries(state: BookState, session: Session) -> Update:
    assert state.proposal
    angles = load_prompts(session.source_language() or state.run.language)["phrases"]["default_queries"]
    queries = [f"{state.run.about or state.proposal.title} {angle.strip()}" for angle in angles.split(";")]
    return {"exploration": {"queries": queries[: state.run.max_queries]}}


async def search(state: BookState, session: Session) -> Update:
    size = state.run.chunks_per_query

    async def hits(query: str) -> list[Passage]:
        own = await asyncio.to_thread(lambda: session.library.search_each(query, size))
        return own + (await retrieve(session, query))[:size]

    found = await asyncio.gather(*map(hits, state.exploration.queries))
    # The best of every query first, since a small context keeps only the first few.
    ids = best_of_each([passage.id for passage in some] for some in found)
    if not ids and session.model and state.proposal and state.proposal.files:
        warn("Exploration found no passage, so the book is planned from the proposal and the files' outlines.")
    emit({"event": "exploration_ready", "queries": state.exploration.queries, "passages": len(ids)})
    return {"exploration": Exploration(queries=state.exploration.queries, passages=ids).dump()}


async def sum_up(state: BookState, session: Session) -> Update:
    if not await session.has_model():
        return {}
    passages = (await session.passages(state.exploration.passages)).values()
    evidence = [passage_piece(f"P{number}", passage) for number, passage in enumerate(passages, 1)]
    composer = session.composer("sum_up", {"proposal": brief_of(state.proposal)}, 700, evidence)
    fallback = "The book is planned from the proposal and the files' outlines, as exploration failed"
    survey: Survey | None = await session.try_ask(fallback, composer, shape=Survey)
    return {"exploration": state.exploration.dump() | survey.dump()} if survey else {}
