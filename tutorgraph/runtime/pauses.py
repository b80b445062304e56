"""A pause as a program or a chat meets it: one interrupt with advice, and an input that goes on from it."""

import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, convert_to_messages
from langgraph.types import Command, Interrupt, StateSnapshot

from tutorgraph.errors import InputError
from tutorgraph.runtime.chat import CANCELS, GOES_ON, SMALL_TALK, attachments, last_message
from tutorgraph.state.options import Hold, Settings
from tutorgraph.state.record import Json

OPTION = re.compile(r"--(max-tokens|max-cost|model|base-url)\b")
FROM_PYTHON = (
    "The work so far is saved. To go on, run this thread again with the input None, and any new limit or model in "
    "the context."
)
FROM_CHAT = (
    'The work so far is saved. Reply "continue" once that is mended, or "cancel". A limit or a model is changed in '
    "the context (in Studio, the assistant's settings), and never by a message."
)
FROM_HOST = (
    "The work so far is saved. To go on, run your graph's thread again with the input None, or with "
    "Command(update=...) to give its state a new limit or model."
)


def is_pause(stop: Interrupt) -> bool:
    return isinstance(stop.value, dict) and stop.value.get("kind") == "paused"


def one_pause(stops: Sequence[Interrupt], advice: str) -> Interrupt | None:
    """Each step that was under way stops on its own, and all for the same cause."""
    if not (stop := next(filter(is_pause, stops), None)):
        return None
    reason = OPTION.sub(lambda found: found[1].replace("-", "_"), stop.value.get("reason", stop.value["summary"]))
    return Interrupt(stop.value | {"reason": reason, "summary": f"{reason} {advice}"}, stop.id)


def paused_values(values: Json, pause: Interrupt) -> Json:
    """Return the state as callers see it. To store this would make a checkpoint, which drops the steps under way."""
    messages = values.get("messages") or []
    reply = [AIMessage(f"Paused. {pause.value['summary']}", id=f"paused-{len(messages)}")] if messages else []
    return values | {"status": "paused", "messages": [*messages, *reply]}


def going_on(given: Any, settings: Json, state: StateSnapshot) -> tuple[Any, Json | Hold]:
    """Return the input and context to run with. As it came, new input would drop the steps that are under way."""
    pause = next(filter(is_pause, state.interrupts), None)
    if isinstance(given, Command):
        if not pause or given.resume is None:
            return given, settings
        answer = given.resume.get(pause.id, given.resume) if isinstance(given.resume, dict) else given.resume
        if answer in ("cancel", {"action": "cancel"}):
            return {"messages": "cancel"}, settings
        return None, settings | limits_in(answer)
    if not state.next or state.next[0] in ("__start__", "begin"):
        return given, settings
    sent = given.get("messages") or []
    messages = convert_to_messages(sent if isinstance(sent, list) else [sent])
    said, others = last_message(messages), given.keys() - {"messages", *Settings.model_fields}
    if pause and CANCELS.fullmatch(said.text):
        return given, settings
    if pause and (others := {key for key in others if given[key] not in (None, "", [])}) and not messages:
        raise InputError(f"This thread is paused, so it takes no new {min(others)}. {FROM_PYTHON} Or use a new thread.")
    if state.interrupts and given.get("change") and not (state.values.get("book") or state.values.get("report")):
        raise InputError("This thread has nothing finished to change. Answer its interrupt first.")
    goes_on = not messages or (bool(GOES_ON.search(said.text)) and not attachments(said))
    is_waiting = bool(state.interrupts) and not pause
    if not pause and (others or (messages and not (SMALL_TALK.fullmatch(said.text) if is_waiting else goes_on))):
        return given, settings  # a new request, or an answer
    history = state.values.get("messages", [])[-1:] if pause else []
    resumed: Any = Command(update={"messages": [*history, *messages]}) if messages else None
    if pause and not goes_on:
        return resumed, Hold(cause=pause.value["cause"], reason=pause.value["reason"])
    return resumed, settings | limits_in(given)


def limits_in(given: Any) -> Json:
    items = given.items() if isinstance(given, dict) else ()
    return {key: value for key, value in items if key in Settings.model_fields and value not in (None, False)}
