"""The steps of one topic: THINK, TOOL and APPEND in turn, then FINISH."""

import asyncio
import json
from typing import Annotated

from tutorgraph.errors import BadReply, CallFailed
from tutorgraph.extractive.subtopics import subtopics
from tutorgraph.models.call import Prompt
from tutorgraph.prompts.composing import Composer, Piece, as_material, language_name, passage_piece
from tutorgraph.retrieval.merging import best_of_each
from tutorgraph.runtime.session import Session, emit, run_in_pool
from tutorgraph.runtime.tool_calls import call_tool, search_tools
from tutorgraph.state.bounds import MANY, MEDIUM, SHORT
from tutorgraph.state.document import ToolTrace
from tutorgraph.state.events import ToolCalled
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Record
from tutorgraph.state.threads import Researched, ToolCall, TopicState, Turn, Update
from tutorgraph.state.topics import evidence_label, preset, refusal
from tutorgraph.text.terms import terms
from tutorgraph.tools.sandbox import sandbox_limits
from tutorgraph.tools.traces import cut

MAX_CALLS = 4
PASSAGES_PER_CALL = 5
PASSAGES_WITHOUT_MODEL = 15  # for the one search that each tool then gets


class Closing(Record):
    thought: Annotated[str, MEDIUM]
    discard: Annotated[list[Annotated[str, SHORT]], MANY] = []


def so_far(state: TopicState) -> Researched:
    return state.found.model_copy(deep=True) if state.found else Researched(topic=state.topic)


async def turn_prompt(name: str, state: TopicState, session: Session) -> Composer:
    await session.need_model()
    run, evidence = state.run, so_far(state).evidence
    passages = await session.passages(evidence)
    language = await asyncio.to_thread(session.source_language)
    sandbox = await run_in_pool(sandbox_limits) if "code_execution" in run.tools else ""
    needs_translating = "rag" in run.tools and language and language != run.language[:2]
    values = {
        "tools": "\n".join(f"- {session.phrase(f'tool_{tool}', sandbox=sandbox or ' ')}" for tool in run.tools),
        "question": state.subject,
        "queued": "; ".join(state.queued),
        "topic": f"{state.topic.title}. {state.topic.overview}".strip(),
        "turn": state.turns + 1,
        "turns": preset(run).iterations,
        "source_language": needs_translating
        and session.phrase("search_language", source_language=language_name(language or "")),
        "rework": session.phrase("attempt", number=state.attempt + 1) if state.attempt else "",
    }
    # Shown in the order it happened, so that each prompt begins as the last did. The newest passages fit first.
    lines = [Piece(entry, (place,)) for place, entry in enumerate(state.log) if entry not in evidence]
    shown = [
        Piece(passage_piece(evidence[key], passages[key]).text, (place,))
        for place, key in enumerate(state.log)
        if key in passages
    ]
    return session.composer(name, values, 900, [*lines, *reversed(shown)])


async def think(state: TopicState, session: Session) -> Update:
    if not state.turns:
        emit({"event": "topic_started", "topic": state.topic.id, "title": state.topic.title})
    query = f"{state.topic.title} {state.subject}"[:380]
    plain_searches = [ToolCall(tool=tool, query=query) for tool in search_tools(state.run.tools)]
    if session.model is None:
        return {"turn": Turn(calls=plain_searches, finish=True).dump(), "turns": 1}

    def read(turn: Turn, _: Prompt) -> Turn:
        calls = dict.fromkeys((call.tool.strip(), call.query.strip()) for call in turn.calls if call.query.strip())
        turn.calls = [ToolCall(tool=tool, query=query) for tool, query in calls][:MAX_CALLS]
        if not state.turns and all(call.tool not in state.run.tools for call in turn.calls):
            turn.calls += plain_searches  # a small model may answer from memory, however often it is asked
        if not (turn.calls or turn.append or turn.finish):
            raise BadReply('Either give some "calls", or set "finish".')
        turn.finish &= not turn.calls  # it has yet to see what they find
        return turn

    try:
        turn = await session.ask(
            await turn_prompt("research_turn", state, session), read, shape=Turn, shares_prefix=True
        )
    except CallFailed as failure:
        return {"problem": str(failure)}
    return {"turn": turn.dump(), "turns": state.turns + 1}


async def use_tools(state: TopicState, session: Session) -> Update:
    assert state.turn
    found, log, calls = so_far(state), list(state.log), state.turn.calls
    size = PASSAGES_PER_CALL if session.model else PASSAGES_WITHOUT_MODEL
    seen = len(found.evidence) + size * (len(calls) - 1)
    results = await asyncio.gather(*(call_tool(session, c.tool, c.query, size, seen) for c in calls))
    for call, (findings, error) in zip(calls, results, strict=True):
        new = list({p.id: p for p in findings.passages if p.id not in found.evidence}.values())[:size]
        for passage in new:
            found.evidence[passage.id] = evidence_label(state.topic.id, len(found.evidence) + 1)
        found.traces.append(trace_of(state, call, new, found, error or "; ".join(findings.problems)))
        if call.tool in search_tools(state.run.tools):
            found.problems += [*findings.problems, *([error] if error else [])]
        outcome = f"failed: {error[:1500]}" if error else "found:" if new else "found nothing new."
        log += [as_material(f"{call.tool}({call.query[:300]!r}) {outcome}"), *(passage.id for passage in new)]
        tool, query, topic = call.tool, call.query, state.topic.id
        emit(ToolCalled(event="tool_call", topic=topic, tool=tool, query=query, passages=len(new), error=error))
    return {"found": found.dump(), "log": log}


def trace_of(state: TopicState, call: ToolCall, passages: list[Passage], found: Researched, error: str) -> ToolTrace:
    items = [{"id": found.evidence[p.id], "source": p.source, "page": p.page, "text": p.text} for p in passages]
    result, truncated = cut(json.dumps(items, ensure_ascii=False))
    labels = [found.evidence[passage.id] for passage in passages]
    facts = {"result": result, "truncated": truncated, "citation_ids": labels, "error": error}
    return ToolTrace.model_validate({"block_id": state.topic.id, **call.dump(), **facts})


async def append(state: TopicState, session: Session) -> Update:
    """Topics beside this one cannot see these, so the queue rules on each again when the wave ends."""
    assert state.turn
    found, log, queued = so_far(state), list(state.log), list(state.queued)
    for item in state.turn.append:
        if reason := refusal(item.title, queued, preset(state.run).cap):
            emit({"event": "topic_refused", "topic": state.topic.id, "title": item.title})
        else:
            queued.append(item.title)
            found.appended.append(item)
        log.append(as_material(f"append({item.title!r}) {f'was refused: {reason}' if reason else 'was accepted'}."))
    return {"found": found.dump(), "log": log, "queued": queued}


async def closing_turn(state: TopicState, session: Session) -> Update:
    try:
        closing: Closing = await session.ask(
            await turn_prompt("closing_turn", state, session), shape=Closing, shares_prefix=True
        )
    except CallFailed as failure:
        return {"problem": str(failure)}
    return {"turn": Turn(thought=closing.thought, discard=closing.discard, finish=True).dump()}


def answers(state: TopicState, passages: list[Passage]) -> bool:
    """With no model the search holds the whole question, so it finds something even for a topic that has nothing."""
    topic = state.topic
    if topic.title == state.run.question:  # no heading of the sources was found to answer it
        return bool(subtopics(topic.title, passages, 1))
    wanted = set(terms(f"{topic.title} {topic.overview}"))
    return not wanted or any(wanted.intersection(terms(" ".join([p.source, *p.headings, p.text]))) for p in passages)


async def finish_topic(state: TopicState, session: Session) -> Update:
    found, turn = so_far(state), state.turn or Turn()
    keys = {label: key for key, label in found.evidence.items() if label not in turn.discard}
    found.discarded = [key for key, label in found.evidence.items() if label in turn.discard]
    best_first = best_of_each(trace.citation_ids for trace in found.traces)
    found.evidence, found.finding = {keys[label]: label for label in best_first if label in keys}, turn.thought
    if session.model is None and not answers(state, list((await session.passages(found.evidence)).values())):
        found.evidence = {}
    if state.problem:
        problem = f"The model did not finish it. {state.problem}"
    elif not found.evidence:
        problem = f"A search failed. {found.problems[0]}" if found.problems else "No evidence was found."
    else:
        problem = ""
    found.topic = state.topic.model_copy(update={"status": "failed" if problem else "completed", "problem": problem})
    emit(
        {"event": "topic_failed" if problem else "topic_completed", "topic": state.topic.id, "title": state.topic.title}
    )
    return {"wave": [found.dump()]}
