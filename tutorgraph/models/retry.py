"""Get one reply for a call, whatever the server does: adapt, send less, wait, try again, or pause the run."""

import random
import re
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from tutorgraph.checkpoints.journal import Usage
from tutorgraph.errors import CallFailed
from tutorgraph.models.dialect import Changes, lesson, trials
from tutorgraph.models.failures import Failure
from tutorgraph.models.pending import PendingCall
from tutorgraph.models.replies import UNFINISHED
from tutorgraph.models.server import Server
from tutorgraph.models.transport import Transport
from tutorgraph.models.wire import Reply, Request

FIRST_WAIT_S = 0.25
TRIES = 5  # in a row, over about four seconds, before asking whether the server is down
UNREACHABLE_S = 8
RATE_PATIENCE_S = 75  # most limits are by the minute
LONGEST_WAIT_S = 120
MOST_ADAPTATIONS = 16
# Of the model, not of one picture that is too large or damaged.
NO_PICTURES = re.compile(r"image.input|image_url(?!\.url)|multi-?modal|\bvision\b|support (for )?images?\b", re.I)
PAUSES = {
    "key": "{server} refused the key ({failure}). Set a valid one (OPENAI_API_KEY for a named model), then resume.",
    "credit": "{server} has no credit or quota left ({failure}). Top up or raise its limit, or use another --model."
    " Then resume.",
    "model": "{server} cannot be used ({failure}). Check the name and address, and resume with --model or --base-url.",
    "outage": "{server} is not answering ({failure}). Resume when it is back, or with another --model or --base-url.",
}


@dataclass
class Setbacks:
    began: float
    adaptations: int = 0
    errors: int = 0
    waits: int = 0
    refused_since: float = 0.0
    trials: list[Changes] | None = None  # those still to make, after a refusal that named nothing
    lesson: Changes = field(default_factory=dict)  # what it means if the present trial is answered


class Retrier:
    def __init__(self, transport: Transport, warn: Callable[[str], None]) -> None:
        self._transport, self._limiter, self._warn = transport, transport.limiter, warn
        self._warned: set[str] = set()

    async def deliver(self, pending: PendingCall) -> Reply:
        """The reply is journaled under the call's key. Raises CallFailed or Paused."""
        await pending.slot.enter()
        setbacks = Setbacks(time.monotonic())
        while setbacks.adaptations < MOST_ADAPTATIONS:
            await pending.slot.enter()
            request, alone = pending.request(), self._limiter.active == 1
            try:
                reply = await self._send(pending, request)
            except Failure as failure:
                reply = await self._recover(pending, request, failure, setbacks, alone and self._limiter.active == 1)
            else:
                setbacks.adaptations += reply is None
                pending.server.learn(**setbacks.lesson)
            await self._transport.remember(pending.server)
            if reply:
                return reply
        raise CallFailed(f"{pending.server} accepted no form of the request.")

    async def _send(self, pending: PendingCall, request: Request) -> Reply | None:
        """None if the server ran out of context in silence: a reply to part of the evidence is no reply."""

        def entry(reply: Reply) -> tuple[str, Any] | None:
            if pending.server.window.overflowed(request, reply):
                pending.too_large = request
                return None
            return pending.key, {
                "text": reply.text,
                "finish": reply.finish,
                "context": pending.context,
                "attempt": pending.attempt,
                "confirmed": pending.reason == UNFINISHED,
            }

        reply = await self._transport.send(pending.server, request, entry)
        if pending.too_large is request:
            self._warn_of_context(pending.server)
            return None
        pending.make_room(request, reply)
        if reply.cache_writes:
            pending.server.mark_cached_openings()
        if pending.reasoning and pending.reasoning in request.dialect.refused_efforts:
            instead = request.dialect.nearest_effort(pending.reasoning) or "its own default"
            self._warn_once(f"The model {pending.server} refused --reasoning {pending.reasoning}, so it has {instead}.")
        return reply

    async def _recover(
        self, pending: PendingCall, request: Request, failure: Failure, setbacks: Setbacks, alone: bool
    ) -> Reply | None:
        """Prepare the next try. Some errors are really replies, and come back as such."""
        server, kind = pending.server, failure.kind
        if kind == "filtered":
            return Reply("", "refused", Usage())
        if kind == "spent":
            pending.make_room(request, spent := Reply("", "length", Usage()))
            return spent
        if kind == "rate" or (kind in ("crowded", "unreachable") and not alone):
            await self._wait_for_room(pending, failure, setbacks)
        elif kind == "overflow" or (kind == "crowded" and "context size" in failure.body.lower()):
            server.window.refused(request, failure.body)
            pending.too_large = request
            setbacks.adaptations += 1
            self._warn_of_context(server)
        elif kind in ("rejected", "down", "model") and (changes := adaptation(server, request, failure)):
            # Another call may have learned more since this one was sent.
            server.learn(
                **{k: v for k, v in changes.items() if getattr(server.dialect, k) == getattr(request.dialect, k)}
            )
            setbacks.adaptations += 1
        elif kind in PAUSES or kind == "silent":
            self._pause(server, failure)
        elif kind == "rejected":
            if setbacks.trials is None:
                setbacks.trials = trials(request.dialect, request.options()) if server.client.takes_options else []
            if not setbacks.trials:
                await self._check_health(server, request, failure)
                raise CallFailed(f"{server} rejected the request ({failure}).")
            setbacks.lesson = setbacks.trials.pop(0)
            pending.trial = setbacks.lesson | ({"format": None} if "format" in setbacks.lesson else {})
        else:
            await self._wait_for_recovery(pending, request, failure, setbacks)
        return None

    async def _wait_for_room(self, pending: PendingCall, failure: Failure, setbacks: Setbacks) -> None:
        now = time.monotonic()
        setbacks.refused_since = max(setbacks.refused_since or now, self._transport.last_reply)
        wait = failure.wait or backoff(min(setbacks.waits + 1, 6) if failure.kind == "rate" else 0)
        if wait > LONGEST_WAIT_S or (now - setbacks.refused_since > RATE_PATIENCE_S and self._limiter.active == 1):
            self._pause(pending.server, failure)
        setbacks.waits += 1
        self._tell_of_wait(pending.server, failure, setbacks, wait)
        self._limiter.refused(wait)
        pending.slot.leave()
        await self._limiter.sleep(wait)

    async def _wait_for_recovery(
        self, pending: PendingCall, request: Request, failure: Failure, setbacks: Setbacks
    ) -> None:
        """The call keeps its slot meanwhile, so that an outage is not met by every call in the queue."""
        setbacks.errors += 1
        round_over = setbacks.errors % TRIES == 0
        overdue = setbacks.errors > 1 and time.monotonic() - setbacks.began > UNREACHABLE_S
        if (failure.kind == "unreachable" and (round_over or overdue)) or (failure.wait or 0) > LONGEST_WAIT_S:
            self._pause(pending.server, failure)
        if round_over:
            await self._check_health(pending.server, request, failure)
            if setbacks.errors > TRIES:
                raise CallFailed(f"{pending.server} answers others, but fails on this request ({failure}).")
            pending.trial = {"format": None}
        else:
            wait = failure.wait or backoff(setbacks.errors % TRIES - 1)
            self._tell_of_wait(pending.server, failure, setbacks, wait)
            await self._limiter.sleep(wait)

    def _tell_of_wait(self, server: Server, failure: Failure, setbacks: Setbacks, wait: float) -> None:
        message = f"Waiting {wait:.0f} s for the model {server}, to ask it again ({failure})."
        self._transport.tell_of_wait(setbacks.began, message, still_to_come=wait)

    async def _check_health(self, server: Server, request: Request, failure: Failure) -> None:
        """A request that always fails must not pause the run for ever, so the simplest one decides."""
        simplest = replace(request, stage="health_check", system="", user=f"Say OK. ({uuid.uuid4().hex[:8]})")
        try:
            await self._transport.send(server, replace(simplest, max_tokens=16, schema=None, images=()), lambda _: None)
        except Failure as second:
            if second.kind not in ("rate", "spent"):
                self._pause(server, second if second.kind in PAUSES else failure)

    def _pause(self, server: Server, failure: Failure) -> NoReturn:
        cause = "model" if failure.kind == "rejected" else failure.kind if failure.kind in PAUSES else "outage"
        asked = f"; it asks for a wait of {failure.wait:.0f} s" if failure.wait else ""
        message = PAUSES[cause].format(server=f"The model {server}", failure=f"{failure}{asked}")
        self._transport.pause(cause, message)

    def _warn_of_context(self, server: Server) -> None:
        size = server.window.size or server.window.context()
        self._warn_once(
            f"The model {server.client.name} takes about {size:,} tokens at once, so it is shown less evidence."
            " A larger context on its server would give fuller text.",
            about=str(server),
        )

    def _warn_once(self, message: str, about: str = "") -> None:
        if (about or message) not in self._warned:
            self._warned.add(about or message)
            self._warn(message)


def adaptation(server: Server, request: Request, failure: Failure) -> Changes:
    if request.images and NO_PICTURES.search(failure.body):
        return {"pictures": False}
    if failure.kind != "model":
        return lesson(failure.body, request.dialect, request.options())
    bare = (server.client.address or "").count("/") == 2
    return {"add_version": True} if bare and not request.dialect.add_version else {}


def backoff(step: int) -> float:
    return FIRST_WAIT_S * 2.0**step * random.uniform(0.8, 1.2)
