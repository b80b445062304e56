"""Asking the user."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from langgraph.types import interrupt

from tutorgraph.runtime.session import Session
from tutorgraph.runtime.transcribing import INLINE, unread_crops, with_pictures
from tutorgraph.state.answers import ANSWERS, Answer
from tutorgraph.state.blocks import Block
from tutorgraph.state.estimate import Estimate, estimate
from tutorgraph.state.options import BookRun
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.state.templates import template_blocks
from tutorgraph.state.threads import ThreadState, Update

NEEDS_MODEL = "Feedback needs a model, so this plan is unchanged. Edit it instead, or name a model."


def confirm(
    state: ThreadState,
    session: Session,
    kind: str,
    summary: list[str],
    value: Any,
    *,
    check: Callable[[Any], object] | None = None,
    **details: Any,
) -> Answer:
    """Ask, unless `yes` answers. If `check` refuses an edit with InputError, the question stays open."""
    if state.typed:
        return ANSWERS[kind].model_validate(state.typed)
    if session.run.yes and not details.get("needs_answer"):
        return Answer(action="accept")
    sorting = [] if kind == "spine" else ["", *state.sorting]  # the proposal has shown it
    question = {"kind": kind, "summary": "\n".join([*summary, *sorting]).strip(), "value": value, **details}
    return interrupt(question, response_schema=ANSWERS[kind].checked_by(check) if check else ANSWERS[kind])


def answered(state: ThreadState, answer: Answer) -> Update:
    """Feedback accumulates over rounds."""
    feedback = [*state.feedback, answer.text] if answer.action == "feedback" else state.feedback
    return {"answer": answer.action, "feedback": feedback, "status": "running"}


def feedback_of(state: ThreadState) -> str:
    return " ".join(f"({number}) {text}" for number, text in enumerate(state.feedback, 1))


def waiting(session: Session) -> Update:
    """For the step before a confirmation, which cannot itself write to the state until it is answered."""
    return {"status": "running" if session.run.yes else "waiting"}


def by_answer(state: ThreadState) -> str:
    return state.answer


def estimate_for(
    chapters: Sequence[ChapterPlan], blocks: Sequence[Block], session: Session, depth: str = ""
) -> Estimate:
    """For these chapters, which are still to be planned, and these blocks besides."""
    run = session.run
    if session.model is None:
        return Estimate()
    depth, planner = (depth or run.depth, run.planner) if isinstance(run, BookRun) else ("brief", "model")
    planned = [block for chapter in chapters for block in template_blocks(chapter.content_type, depth)]
    words = sum(source.words for source in session.library.sources()) // (3 * len(chapters) or 1)
    plans = len(chapters) if planner == "model" else 0
    expected = estimate([*planned, *blocks], plans=plans, source_words=words, concurrency=session.concurrency)
    # Crops are transcribed as their passages are used, which is about as many words as are written.
    crops = [one for found in unread_crops(session, *INLINE) for one in found if not session.journal.recall(one.asset)]
    used = sum(block.words for block in (*planned, *blocks)) / (sum(s.words for s in session.library.sources()) or 1)
    return with_pictures(expected, crops[: math.ceil(len(crops) * used)], session)
