"""draft -> critique -> revise -> repair -> confirm"""

import asyncio
from typing import Annotated, Any

from tutorgraph.errors import BadReply
from tutorgraph.extractive.planning import derive_spine as spine_from_sources
from tutorgraph.models.call import Prompt
from tutorgraph.nodes.book.proposing import brief_of
from tutorgraph.planning.spine_draft import DraftSpine, as_draft, from_draft
from tutorgraph.prompts.composing import as_material, clip
from tutorgraph.retrieval.account import some_of
from tutorgraph.retrieval.chapter_evidence import CHAPTER_WORDS, MOST_PER_WORD
from tutorgraph.retrieval.coverage import planned_coverage
from tutorgraph.runtime.confirmations import NEEDS_MODEL, answered, confirm, estimate_for, feedback_of, waiting
from tutorgraph.runtime.requests import reply
from tutorgraph.runtime.searching import file_outlines
from tutorgraph.runtime.session import Session, emit, phase, warn
from tutorgraph.state.bounds import FEW, MEDIUM, SHORT, counted
from tutorgraph.state.coverage import Coverage, left_out
from tutorgraph.state.record import Record
from tutorgraph.state.repair import broken_prerequisites, mend_concepts, sort_chapters
from tutorgraph.state.spine import ChapterPlan, Spine
from tutorgraph.state.templates import DEPTH_SCALE
from tutorgraph.state.threads import BookState, Update
from tutorgraph.updates.plan_edits import check_sources, struck_by_edit
from tutorgraph.updates.struck import strike, struck_lines

LEFT_OUT_TOKENS = 600
SHOWN_LINES = 20


class Review(Record):
    verdict: Annotated[str, SHORT]
    issues: Annotated[list[Annotated[str, MEDIUM]], FEW] = []


def plan_coverage(state: BookState, session: Session) -> list[Coverage]:
    """Does blocking I/O."""
    return planned_coverage(session.library, state.plan, state.run.depth, bool(session.model)) if state.plan else []


def omissions(coverage: list[Coverage]) -> list[str]:
    """Return a line for each file of which something is left out."""
    lines = []
    for source, entries in left_out(coverage).items():
        headings = some_of([entry.heading for entry in entries if entry.heading]) or "all of it"
        lines.append(f"{source} ({sum(entry.words for entry in entries):,} words): {headings}")
    return lines


async def planning_values(state: BookState, session: Session) -> dict[str, Any]:
    names = await asyncio.to_thread(lambda: [source.source for source in session.library.sources()])
    coverage = await asyncio.to_thread(plan_coverage, state, session)
    return {
        "proposal": brief_of(state.proposal),
        "about": state.run.about,
        "themes": "; ".join(state.exploration.themes),
        "concepts": ", ".join(state.exploration.concepts),
        "feedback": feedback_of(state),
        "previous": as_draft(state.plan, names) if state.plan else "",
        "issues": " ".join(state.issues),
        "no_sources": "" if names else session.phrase("no_sources"),
        "left_out": clip(as_material("; ".join(omissions(coverage))), LEFT_OUT_TOKENS),
        "most_words": round(MOST_PER_WORD * CHAPTER_WORDS * DEPTH_SCALE[state.run.depth]),
    }


async def ask_for_spine(state: BookState, session: Session, count: int | None, fallback: str) -> Spine | None:
    assert state.proposal
    title = state.plan.title if state.plan else state.proposal.title
    values = await planning_values(state, session)

    def read(draft: DraftSpine, _: Prompt) -> Spine:
        if count and len(draft.chapters) != count:
            raise BadReply(f"It has {len(draft.chapters)} chapters. Give exactly {count}.")
        if len({chapter.title.casefold() for chapter in draft.chapters}) < len(draft.chapters):
            raise BadReply("Two chapters have the same title.")
        return from_draft(draft, title, session.library)

    cap = 1000 + 400 * (count or len(state.plan.chapters if state.plan else []) + 4)
    composer = session.composer("draft_spine", values | {"count": count}, cap, await file_outlines(session))
    shape = counted(counted(DraftSpine, "chapters", count, count), "edges", 0, 4 * count) if count else DraftSpine
    return await session.try_ask(fallback, composer, read, shape=shape)


async def draft_spine(state: BookState, session: Session) -> Update:
    assert state.proposal
    phase("spine")
    if not await session.has_model():
        return {}
    spine = await ask_for_spine(state, session, state.proposal.chapters, "The spine is derived from the sources")
    emit({"event": "spine_round", "round": 1, "step": "draft", "issues": []})
    return {"plan": spine.dump(), "round": 1} if spine else {}


def derive_spine(state: BookState, session: Session) -> Update:
    proposal, run = state.proposal, state.run
    assert proposal
    if not session.library.sources():
        error = "The model could not plan the book, and there are no sources to derive a plan from."
        return {"status": "failed", "error": error, **reply(state, error)}
    spine = spine_from_sources(session.library, proposal, run.about, run.language)
    if len(spine.chapters) != proposal.chapters:
        warn(f"The sources give {len(spine.chapters)} chapters, not the {proposal.chapters} asked for.")
    emit({"event": "spine_round", "round": 1, "step": "draft", "issues": []})
    return {"plan": spine.dump() | {"title": proposal.title}}


async def critique(state: BookState, session: Session) -> Update:
    await session.need_model()
    values = await planning_values(state, session)
    composer = session.composer("critique_spine", values, 700, await file_outlines(session))
    review: Review | None = await session.try_ask("The spine was not reviewed", composer, shape=Review)
    issues = (
        [text for text in review.issues if text.strip()] if review and review.verdict.strip().lower() != "ok" else []
    )
    emit({"event": "spine_round", "round": state.round, "step": "critique", "issues": issues})
    return {"issues": issues}


async def revise_spine(state: BookState, session: Session) -> Update:
    assert state.plan
    by_user = state.answer == "feedback"  # which may change the number of chapters, and ends the critic's rounds
    if not await session.has_model():
        warn(NEEDS_MODEL)
        return {"round": state.run.max_rounds}
    count = None if by_user else len(state.plan.chapters)
    spine = await ask_for_spine(state, session, count, "The spine stays as it was, since its revision failed")
    emit({"event": "spine_round", "round": state.round + 1, "step": "revise", "issues": state.issues})
    rounds = state.round + 1 if spine and not by_user else state.run.max_rounds
    return {"plan": (spine or state.plan).dump(), "round": rounds, "issues": []}


def repair(state: BookState, session: Session) -> Update:
    assert state.plan
    spine = state.plan.model_copy(deep=True)
    repairs = mend_concepts(spine) + sort_chapters(spine)
    return {"plan": spine.dump(), "summary": [str(change) for change in repairs], **waiting(session)}


def confirm_spine(state: BookState, session: Session) -> Update:
    spine = state.plan
    assert spine
    # With `yes` nobody is asked, and the finished book lists what it leaves out.
    coverage = [] if session.run.yes else plan_coverage(state, session)
    omitted, expected = omissions(coverage), estimate_for(spine.chapters, [], session)
    summary = [spine.title, ""]
    summary += [f"{n}. {c.title} ({c.content_type})\n   {c.summary}".strip() for n, c in enumerate(spine.chapters, 1)]
    summary += [
        "",
        *(f"Repair: {change}" for change in state.summary[:SHOWN_LINES]),
        *(f"Note: {w}" for w in state.warnings[-10:]),
    ]
    summary += [f"Left out: {line}" for line in omitted[:SHOWN_LINES]]
    summary += [f"Left out: parts of {len(omitted) - SHOWN_LINES} more files"] if omitted[SHOWN_LINES:] else []
    details = {
        "repairs": state.summary,
        "warnings": state.warnings,
        "unused_files": [entry.source for entry in coverage if not entry.heading],
        "left_out": [entry.dump() for entry in coverage if not entry.chapters],
        "estimate": expected.dump(),
    }
    value = spine.dump() | {"chapters": [chapter.dump() | {"id": key} for key, chapter in by_id(spine).items()]}

    def check(edit: Any) -> None:
        check_sources(Spine.model_validate(edit).chapters, session.library, spine.chapters)

    answer = confirm(state, session, "spine", [*summary, str(expected)], value, check=check, **details)
    if answer.action != "edit":
        return answered(state, answer)
    new = edited(spine, answer.value)
    struck = strike(struck_by_edit(spine.chapters, new.chapters, session.library), session.library)
    for message in struck_lines(struck):
        warn(message)
    return answered(state, answer) | {
        "plan": new.dump(),
        "run": state.run.dump() | {"struck": state.run.struck | struck},
    }


def by_id(spine: Spine) -> dict[str, ChapterPlan]:
    """These ids serve the confirmation alone. The lasting ones are given after it."""
    return {f"c{number}": chapter for number, chapter in enumerate(spine.chapters, 1)}


def edited(spine: Spine, value: Any) -> Spine:
    """What an edit leaves out stays as it was, but for the concepts of chapters that it deletes."""
    new, old = Spine.model_validate(value), {chapter.title: chapter for chapter in spine.chapters}
    new.chapters = [
        by_id(spine).get(c.id, old.get(c.title, c)).model_copy(update=c.model_dump(exclude_unset=True, exclude={"id"}))
        for c in new.chapters
    ]
    graph = (new if "concept_graph" in new.model_fields_set else spine).concept_graph.model_copy(deep=True)
    gone = {name for c in spine.chapters for name in c.covers} - {name for c in new.chapters for name in c.covers}
    graph.nodes = [node for node in graph.nodes if node.id not in gone]
    graph.edges = [edge for edge in graph.edges if not {edge.before, edge.after} & gone]
    new.title, new.concept_graph = new.title or spine.title, graph
    return as_the_user_ordered(new)


def as_the_user_ordered(spine: Spine) -> Spine:
    spine.chapters = [chapter for chapter in spine.chapters if chapter.content_type != "overview"] or spine.chapters
    for message in [*map(str, mend_concepts(spine)), *broken_prerequisites(spine)]:
        warn(message)
    return spine
