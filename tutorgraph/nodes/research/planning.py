"""From a question to a confirmed outline."""

import asyncio
import re
from typing import Annotated

from pydantic import Field

from tutorgraph.errors import BadReply, InputError
from tutorgraph.extractive.subtopics import asked_terms, subtopics
from tutorgraph.models.call import Prompt
from tutorgraph.retrieval.similarity import key_of, term_counts
from tutorgraph.runtime.confirmations import NEEDS_MODEL, answered, confirm, feedback_of, waiting
from tutorgraph.runtime.requests import begin_run, continued, read_plan
from tutorgraph.runtime.searching import file_outlines
from tutorgraph.runtime.session import Session, phase, warn
from tutorgraph.runtime.tool_calls import call_tool, search_tools
from tutorgraph.state.bounds import FEW, MEDIUM, Line, Phrase, counted
from tutorgraph.state.document import TopicBlock
from tutorgraph.state.options import ResearchOptions
from tutorgraph.state.record import Record
from tutorgraph.state.threads import ResearchState, Update
from tutorgraph.state.topics import Outline, Subtopic, enqueue, preset, same_topic

MAX_ROUNDS = MAX_QUESTIONS = 3
SURVEY_PASSAGES = 24


class Rephrased(Record):
    topic: Line
    questions: Annotated[list[Annotated[str, MEDIUM]], FEW] = []


class Decomposed(Record):
    title: Phrase
    subtopics: list[Subtopic] = Field(min_length=1)


def begin(state: ResearchState, session: Session) -> Update:
    if update := continued(state, session, ResearchOptions, "question"):
        return update
    update, run = begin_run(state, session, ResearchOptions, "question")
    if not run["question"]:
        raise InputError("The question is empty. Say what to find out.")
    given = run["confirmed_outline"] if run["outline"] is None else run["outline"]
    if given is not None:
        update["plan"] = read_plan(Outline, given, "outline", session.environment).dump()
    tools, has_own = list(run["tools"]), run["sources"] or run["kb"] or session.environment.retrievers
    if "rag" in tools and not has_own:
        raise InputError("The rag tool searches your own documents. Name them with --source or --kb.")
    if not has_own and not search_tools(tools):
        tools += ["web_search", "paper_search"]
        warn("No sources or search tools were named, so the web and scholarly papers are searched.")
    tools += ["code_execution"] if (run["mode"], run["depth"]) == ("comparison", "deep") else []
    mounted = list(dict.fromkeys(["rag", *tools] if has_own else tools))
    run |= {"tools": mounted, "outline": None, "confirmed_outline": None}
    return update | {"run": run, "subject": run["question"]}


async def rephrase(state: ResearchState, session: Session) -> Update:
    phase("rephrase")
    may_ask = len(state.dialogue) < MAX_ROUNDS and not session.run.yes
    if not (may_ask or state.dialogue) or not await session.has_model():
        return {"questions": []}
    values = {
        "question": state.run.question,
        "dialogue": " ".join(state.dialogue),
        "last_round": "" if may_ask else session.phrase("last_round"),
    }
    composer = session.composer("clarify", values, 600, await file_outlines(session, 600, state.run.question))
    reply: Rephrased | None = await session.try_ask("The question is researched as asked", composer, shape=Rephrased)
    if reply is None:
        return {"questions": [], "subject": " ".join([state.run.question, *state.dialogue])}
    questions = [text for text in reply.questions if text.strip()][:MAX_QUESTIONS] if may_ask else []
    return {"subject": reply.topic, "questions": questions, **(waiting(session) if questions else {})}


def clarify(state: ResearchState, session: Session) -> Update:
    numbered = [f"{number}. {text}" for number, text in enumerate(state.questions, 1)]
    answer = confirm(state, session, "clarification", numbered, None, questions=state.questions)
    said = [f"Q: {' '.join(state.questions)} A: {answer.text}"] if answer.action == "feedback" else []
    return {"answer": answer.action, "dialogue": [*state.dialogue, *said], "status": "running"}


async def decompose(state: ResearchState, session: Session) -> Update:
    phase("decompose")
    if not await session.has_model():
        return {"drafted": False}
    run = state.run
    count = preset(run).subtopics
    is_exact = run.depth == "manual" or run.mode in ("notes", "comparison")
    values = {
        "question": state.subject,
        "count": count,
        "how_many": session.phrase("exactly" if is_exact else "up_to", count=count),
        "mode": session.phrase(f"decompose_{run.mode}"),
        "previous": state.plan and state.plan.model_dump_json(),
        "feedback": feedback_of(state),
    }

    def read(reply: Decomposed, _: Prompt) -> Outline:
        distinct: list[Subtopic] = []
        for item in reply.subtopics:
            distinct += [] if any(same_topic(item.title, other.title) for other in distinct) else [item]
        if is_exact and len(distinct) < count and not state.feedback:
            raise BadReply(f"It has {len(distinct)} distinct subtopics. Give exactly {count}.")
        return Outline(title=reply.title, subtopics=distinct[: 100 if state.feedback else count])

    composer = session.composer("decompose", values, 1500, await file_outlines(session, 1500, state.subject))
    shape = counted(Decomposed, "subtopics", 1, 24 if state.feedback else count)
    fallback = "The outline is unchanged" if state.plan else "The outline is derived from what a search finds"
    outline = await session.try_ask(fallback, composer, read, shape=shape) or state.plan
    return {"drafted": outline is not None, "plan": outline and outline.dump(), **waiting(session)}


async def derive_outline(state: ResearchState, session: Session) -> Update:
    if state.plan:
        warn(NEEDS_MODEL)
        return waiting(session)
    run = state.run
    searches = (call_tool(session, tool, run.question, SURVEY_PASSAGES) for tool in search_tools(run.tools))
    passages = [passage for findings, _ in await asyncio.gather(*searches) for passage in findings.passages]
    found = await asyncio.to_thread(subtopics, run.question, passages, preset(run).subtopics) if passages else []
    missing = asked_terms(run.question) - set(await asyncio.to_thread(term_counts, passages))
    words = [word for word in re.findall(r"[A-Za-z]+", run.question) if missing.intersection(key_of(word))]
    if found and words:
        warn(f"No passage that was found mentions {', '.join(words)}, so the brief may answer only in part.")
    items = [Subtopic(title=title, overview=overview) for title, overview in found] or [Subtopic(title=run.question)]
    return {"plan": Outline(subtopics=items).dump(), **waiting(session)}


def confirm_outline(state: ResearchState, session: Session) -> Update:
    assert state.plan
    items = state.plan.subtopics
    summary = [state.plan.title or state.subject, ""]
    summary += [f"{number}. {item.title}\n   {item.overview}".strip() for number, item in enumerate(items, 1)]
    summary += ["", f"Tools: {', '.join(state.run.tools)}", *(f"Note: {note}" for note in state.warnings[-10:])]
    answer = confirm(state, session, "outline", summary, [item.dump() for item in items])
    if answer.action != "edit":
        return answered(state, answer)
    edited = Outline.model_validate(answer.value)
    return answered(state, answer) | {"plan": edited.dump() | {"title": edited.title or state.plan.title}}


def queue_topics(state: ResearchState, session: Session) -> Update:
    """Every confirmed topic is queued, whatever the cap."""
    assert state.plan
    phase("research")
    queue: list[TopicBlock] = []
    for item in state.plan.subtopics:
        enqueue(queue, item)
    return {"queue": [topic.dump() for topic in queue]}
