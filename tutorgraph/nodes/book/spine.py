"""draft -> critique -> revise -> repair -> confirm"""

import asyncio
import json
from typing import Annotated, Any

from pydantic import Field

from tutorgraph.errors import BadReply
from tutorgraph.extractive.places import file_of
from tutorgraph.extractive.planning import derive_spine as spine_from_sources
from tutorgraph.models.call import Prompt
from tutorgraph.nodes.book.proposing import brief_of
from tutorgraph.nodes.ingest import some_of
from tutorgraph.nodes.writing import reply
from tutorgraph.runtime.confirmations import NEEDS_MODEL, answered, confirm, estimate_for, feedback_of, waiting
from tutorgraph.runtime.searching import file_outlines
from tutorgraph.runtime.session import Session, emit, phase, warn
from tutorgraph.state.bounds import FEW, MEDIUM, SHORT, Phrase, counted
from tutorgraph.state.record import Record
from tutorgraph.state.repair import broken_prerequisites, mend_concepts, sort_chapters
from tutorgraph.state.spine import MAX_CHAPTERS, ChapterPlan, Concept, ConceptGraph, Prerequisite, Spine
from tutorgraph.state.templates import TEMPLATES
from tutorgraph.state.threads import BookState, Update
from tutorgraph.text.identifiers import slug


class DraftChapter(Record):
    title: Phrase
    summary: Annotated[str, MEDIUM]
    objectives: Annotated[list[Annotated[str, SHORT]], FEW]
    content_type: Annotated[str, Field(json_schema_extra={"enum": list(TEMPLATES)})]
    covers: Annotated[list[Phrase], FEW]
    files: Annotated[list[int], Field(json_schema_extra={"maxItems": 50})] = []


class DraftEdge(Record):
    before: Phrase
    after: Phrase
    rationale: Annotated[str, SHORT] = ""


class DraftSpine(Record):
    """Concepts go by their labels and files by their numbers: fewer tokens, and fewer ways to be inconsistent."""

    chapters: list[DraftChapter] = Field(min_length=1, max_length=MAX_CHAPTERS)
    edges: list[DraftEdge] = []
    notation: Annotated[str, MEDIUM] = ""


class Review(Record):
    verdict: Annotated[str, SHORT]
    issues: Annotated[list[Annotated[str, MEDIUM]], FEW] = []


def from_draft(draft: DraftSpine, title: str, names: list[str]) -> Spine:
    labels = [label for chapter in draft.chapters for label in chapter.covers]
    labels += [label for edge in draft.edges for label in (edge.before, edge.after)]
    concepts: dict[str, Concept] = {}
    for label in labels:
        name = slug(label.replace("+", "p").replace("#", "s")) or label
        concepts.setdefault(name, Concept(id=name, label=label))
    chapters = [
        ChapterPlan.model_validate(
            chapter.dump()
            | {"content_type": kind if (kind := chapter.content_type.strip().lower()) in TEMPLATES else "theory"}
            | {"sources": [names[number - 1] for number in chapter.files if 1 <= number <= len(names)]}
        )
        for chapter in draft.chapters
    ]
    edges = [Prerequisite(**edge.dump()) for edge in draft.edges]
    graph = ConceptGraph(nodes=list(concepts.values()), edges=edges, notation=draft.notation)
    return Spine(title=title, chapters=chapters, concept_graph=graph)


def as_draft(spine: Spine, names: list[str]) -> str:
    numbers = {name: number for number, name in enumerate(names, 1)}
    labels = {node.id: node.label for node in spine.concept_graph.nodes}
    chapters = [
        chapter.model_dump(exclude={"id", "sources"})
        | {"covers": [labels.get(name, name) for name in chapter.covers]}
        | {"files": sorted({numbers[name] for place in chapter.sources if (name := file_of(place, numbers))})}
        for chapter in spine.chapters
    ]
    edges = [
        edge.dump() | {"before": labels.get(edge.before, edge.before), "after": labels.get(edge.after, edge.after)}
        for edge in spine.concept_graph.edges
    ]
    return json.dumps({"chapters": chapters, "edges": edges}, ensure_ascii=False, separators=(",", ":"))


async def planning_values(state: BookState, session: Session) -> tuple[dict[str, Any], list[str]]:
    names = await asyncio.to_thread(lambda: [source.source for source in session.library.sources()])
    values = {
        "proposal": brief_of(state.proposal),
        "about": state.run.about,
        "themes": "; ".join(state.exploration.themes),
        "concepts": ", ".join(state.exploration.concepts),
        "feedback": feedback_of(state),
        "previous": as_draft(state.plan, names) if state.plan else "",
        "issues": " ".join(state.issues),
        "no_sources": "" if names else session.phrase("no_sources"),
    }
    return values, names


async def ask_for_spine(state: BookState, session: Session, count: int | None, fallback: str) -> Spine | None:
    assert state.proposal
    title = state.plan.title if state.plan else state.proposal.title
    values, names = await planning_values(state, session)

    def read(draft: DraftSpine, _: Prompt) -> Spine:
        if count and len(draft.chapters) != count:
            raise BadReply(f"It has {len(draft.chapters)} chapters. Give exactly {count}.")
        if len({chapter.title.casefold() for chapter in draft.chapters}) < len(draft.chapters):
            raise BadReply("Two chapters have the same title.")
        return from_draft(draft, title, names)

    cap = 1000 + 350 * (count or len(state.plan.chapters if state.plan else []) + 4)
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
    values, _ = await planning_values(state, session)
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
    names = [source.source for source in session.library.sources()]
    used = {file_of(place, set(names)) for chapter in spine.chapters for place in chapter.sources}
    unused, expected = [name for name in names if name not in used], estimate_for(spine.chapters, [], session)
    summary = [spine.title, ""]
    summary += [f"{n}. {c.title} ({c.content_type})\n   {c.summary}".strip() for n, c in enumerate(spine.chapters, 1)]
    summary += [
        "",
        *(f"Repair: {change}" for change in state.summary[:20]),
        *(f"Note: {w}" for w in state.warnings[-10:]),
    ]
    summary += [f"No chapter uses: {some_of(unused)}"] if unused else []
    details = {
        "repairs": state.summary,
        "warnings": state.warnings,
        "unused_files": unused,
        "estimate": expected.dump(),
    }
    value = spine.model_dump(mode="json", exclude={"chapters": {"__all__": {"id"}}})
    answer = confirm(state, session, "spine", [*summary, str(expected)], value, **details)
    edit = {"plan": edited(spine, answer.value).dump()} if answer.action == "edit" else {}
    return answered(state, answer) | edit


def edited(spine: Spine, value: Any) -> Spine:
    """What an edit leaves out stays as it was, but for the concepts of chapters that it deletes."""
    new, old = Spine.model_validate(value), {chapter.title: chapter for chapter in spine.chapters}
    new.chapters = [old.get(c.title, c).model_copy(update=c.model_dump(exclude_unset=True)) for c in new.chapters]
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
