"""From the request to a confirmed proposal."""

import asyncio
import re
from pathlib import Path
from typing import Annotated

from tutorgraph.errors import InputError
from tutorgraph.extractive.planning import propose as propose_from_sources
from tutorgraph.retrieval.account import some_of
from tutorgraph.runtime.confirmations import NEEDS_MODEL, answered, confirm, feedback_of, waiting
from tutorgraph.runtime.requests import begin_run, continued, read_plan
from tutorgraph.runtime.searching import file_outlines, retrieve
from tutorgraph.runtime.session import Session, phase, warn
from tutorgraph.state.bounds import MEDIUM, SHORT, Phrase
from tutorgraph.state.options import BookOptions
from tutorgraph.state.record import Record
from tutorgraph.state.spine import MAX_CHAPTERS, Proposal, Spine
from tutorgraph.state.threads import BookState, Update
from tutorgraph.updates.struck import strike

CHAPTER_COUNT = re.compile(r"(\d{1,3})\s*(?:chapters?|个?章)", re.IGNORECASE)
ABOUT_CHAPTERS = re.compile(r"\d|chapter|short|long|章", re.IGNORECASE)


class Proposed(Record):
    title: Phrase
    description: Annotated[str, MEDIUM]
    scope: Annotated[str, MEDIUM]
    level: Annotated[str, SHORT]
    chapters: int


def begin(state: BookState, session: Session) -> Update:
    if update := continued(state, session, BookOptions, "about"):
        return update
    update, run = begin_run(state, session, BookOptions, "about")
    environment = session.environment
    if run["spine"] is not None:
        update["plan"] = read_plan(Spine, run["spine"], "spine", environment).dump()
    if not (run["sources"] or run["kb"]):
        if not (run["about"] or update["plan"]):
            raise InputError("Name the files or folders to make the book from, or say what it is about (--about).")
        if not (run["model"] or environment.model or environment.retrievers):
            raise InputError("With no sources, a book needs a model. Name some files or folders, or a model.")
    return update | {"run": run | {"spine": None}}


async def propose(state: BookState, session: Session) -> Update:
    phase("propose")
    run, previous = state.run, state.proposal
    await retrieve(session, run.about)
    if not await session.has_model():
        return {"drafted": False}
    files = await file_outlines(session)
    values = {
        "about": run.about,
        "count": "" if previous else run.chapters,
        "previous": previous and previous.model_dump_json(exclude={"files"}),
        "feedback": feedback_of(state),
        "no_sources": "" if files else session.phrase("no_sources"),
    }
    fallback = "The proposal is unchanged" if previous else "The proposal is derived from the sources"
    composer = session.composer("propose", values, 700, files)
    reply: Proposed | None = await session.try_ask(f"{fallback}, as the model's failed", composer, shape=Proposed)
    if reply is None:
        return {"drafted": previous is not None, **waiting(session)}
    if run.chapters and not ABOUT_CHAPTERS.search(" ".join(state.feedback)):
        reply.chapters = run.chapters
    reply.chapters = min(max(reply.chapters, 1), MAX_CHAPTERS)
    names = await asyncio.to_thread(lambda: [source.source for source in session.library.sources()])
    return {"proposal": reply.dump() | {"files": names}, "drafted": True, **waiting(session)}


def derive_proposal(state: BookState, session: Session) -> Update:
    run, proposal = state.run, state.proposal
    if proposal and (count := CHAPTER_COUNT.search(state.feedback[-1])):
        proposal = proposal.model_copy(update={"chapters": min(max(int(count[1]), 1), MAX_CHAPTERS)})
    elif proposal:
        warn(NEEDS_MODEL)
    elif session.library.sources():
        proposal = proposal_from_sources(state, session, run.chapters)
    elif session.model:
        proposal = Proposal(title=run.about[:120], chapters=run.chapters or 6)
    else:
        raise InputError("The retrievers found nothing on this subject, and with no sources a book needs a model.")
    return {"proposal": proposal.dump(), **waiting(session)}


def proposal_from_sources(state: BookState, session: Session, chapters: int | None) -> Proposal:
    run = state.run
    folder = next((Path(name).stem for name in [*run.sources, *run.kb]), "")
    return propose_from_sources(session.library, run.about, run.language, chapters, folder=folder)


def confirm_proposal(state: BookState, session: Session) -> Update:
    proposal = state.proposal
    assert proposal
    facts = {"Scope": proposal.scope, "Level": proposal.level, "Chapters": proposal.chapters}
    summary = [proposal.title, proposal.description, "", *(f"{name}: {fact}" for name, fact in facts.items() if fact)]
    summary.append(f"Files ({len(proposal.files)}): {some_of(proposal.files)}" if proposal.files else "No sources.")
    notes = [f"Note: {note}" for note in state.warnings if note not in state.sorting][-10:]
    answer = confirm(state, session, "proposal", [*summary, *notes], proposal.dump())
    if answer.action != "edit":
        return answered(state, answer)
    changes = Proposal.model_validate({"title": proposal.title, "chapters": proposal.chapters} | answer.value)
    edited = proposal.model_copy(update=changes.model_dump(exclude_unset=True))
    names = {source.source for source in session.library.sources()}
    if unknown := [name for name in edited.files if name not in names]:
        warn(f"These are not among the sources, and are left out: {some_of(unknown)}.")
    edited.files = [name for name in edited.files if name in names] or proposal.files
    # A file struck from the list is kept out of everything that follows, updates included.
    struck = strike((name for name in proposal.files if name not in edited.files), session.library)
    run = state.run.dump() | {"struck": state.run.struck | struck}
    return answered(state, answer) | {"proposal": edited.dump(), "run": run}


def brief_of(proposal: Proposal | None) -> str:
    return (
        " | ".join(filter(None, [proposal.title, proposal.description, proposal.scope, proposal.level]))
        if proposal
        else ""
    )
