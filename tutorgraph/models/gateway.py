"""The one way to a model: replay what was paid for; else ask until a reply passes every check."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from tutorgraph.checkpoints.journal import Journal
from tutorgraph.errors import BadReply, CallFailed, Paused
from tutorgraph.models.address import model_name
from tutorgraph.models.budget import Budget
from tutorgraph.models.call import Call, Prompt
from tutorgraph.models.dialect import REASONING_ROOM
from tutorgraph.models.limiter import Limiter, Slot
from tutorgraph.models.pending import PendingCall
from tutorgraph.models.replies import UNFINISHED, Unusable, read_reply, unwrapped, without_thoughts
from tutorgraph.models.retry import Retrier
from tutorgraph.models.server import Server, open_server
from tutorgraph.models.transport import Transport
from tutorgraph.models.width import USUAL_WIDTH
from tutorgraph.models.window import UNLIMITED
from tutorgraph.models.wire import Finish
from tutorgraph.text.identifiers import digest

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

__all__ = ["Gateway", "model_name", "pause_all"]

T = TypeVar("T")
MOST_AT_ONCE = 128  # well within the 256 open files that macOS allows a process
ATTEMPTS = 5
WRONG_ANSWERS = 3  # of those attempts: a model that has been told twice what is wrong will not learn

_limiters: WeakKeyDictionary[asyncio.AbstractEventLoop, WeakSet[Limiter]] = WeakKeyDictionary()
_halts: WeakKeyDictionary[asyncio.AbstractEventLoop, Paused] = WeakKeyDictionary()


def pause_all(cause: str, message: str) -> None:
    """Pause every gateway of this event loop for good, as the process is about to end. Calls in flight finish."""
    loop = asyncio.get_running_loop()
    _halts[loop] = Paused(cause, message)
    for limiter in _limiters.get(loop, ()):
        limiter.pause(_halts[loop])


class Gateway:
    """One for each run and event loop. Making one does no I/O."""

    def __init__(
        self,
        model: "str | BaseChatModel",
        *,
        journal: Journal,
        base_url: str | None = None,
        judge_model: str | None = None,
        concurrency: int | None = None,
        reasoning: str | None = None,
        max_tokens: int | None = None,
        max_cost: float | None = None,
        warn: Callable[[str], None],
        notify: Callable[[str], None] | None = None,  # told of long waits, which are not worth keeping; else `warn`
    ) -> None:
        self._model, self._judge_model, self._base_url, self._reasoning = model, judge_model, base_url, reasoning
        self._journal = journal
        self._limiter = Limiter(concurrency or MOST_AT_ONCE)
        self._transport = Transport(journal, self._limiter, Budget(max_tokens, max_cost), notify or warn)
        self._retrier = Retrier(self._transport, warn)
        self._servers: dict[bool, Server] = {}
        self._opening = asyncio.Lock()
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def ask(self, call: Call[T]) -> T:
        """Raises CallFailed or Paused."""
        loop = asyncio.get_running_loop()
        _limiters.setdefault(loop, WeakSet()).add(self._limiter)
        if loop in _halts:
            self._limiter.pause(_halts[loop])
        fullest = call.compose(UNLIMITED)
        key = digest(call.stage, fullest.system, fullest.user, *fullest.images, length=32)
        # A twin waits, then finds the reply in the journal.
        async with self._asking.setdefault(key, asyncio.Lock()), self._transport.openings.turn(fullest.user):
            slot = Slot(self._limiter, call.priority)
            try:
                server = await self._server(call.judge)
                return await self._answer(
                    call, PendingCall(call, key, slot, server, fullest, reasoning=self._reasoning)
                )
            finally:
                slot.leave()

    async def context(self) -> int:
        """Return the writer's room for a prompt and its reply as known now, in our tokens; UNLIMITED if unknown."""
        return (await self._server(for_judge=False)).window.context()

    def idle(self) -> None:
        """No step is running: forget a pause, so that the next call tries again."""
        self._limiter.reopen()

    async def aclose(self) -> None:
        await self._transport.aclose()
        for server in self._servers.values():
            await server.client.aclose()

    async def _answer(self, call: Call[T], pending: PendingCall) -> T:
        # A reply is journaled before it is checked, so a replayed one must pass the checks again.
        if kept := await self._transport.on_disk(self._journal.recall, pending.key):
            pending.slot.leave()
            prompt = pending.prompt if kept["context"] == pending.context else call.compose(kept["context"])
            try:
                return await asyncio.to_thread(
                    accept, call, prompt, kept["text"], kept["finish"], kept.get("confirmed", False)
                )
            except BadReply as bad:
                pending.attempt, pending.reason = kept["attempt"] + 1, str(bad)
        attempts = wrong_answers = 0
        while attempts < ATTEMPTS and wrong_answers < WRONG_ANSWERS:
            reply = await self._retrier.deliver(pending)
            pending.slot.leave()
            try:
                return await asyncio.to_thread(
                    accept, call, pending.prompt, reply.text, reply.finish, pending.reason == UNFINISHED
                )
            except BadReply as bad:
                attempts += 1
                wrong_answers += not isinstance(bad, Unusable)
                pending.attempt, pending.reason = pending.attempt + 1, str(bad)
        raise CallFailed(f"No usable reply in {attempts} attempts. {pending.reason}")

    async def _server(self, for_judge: bool) -> Server:
        judge = self._judge_model if for_judge and self._judge_model != self._model else None
        if bool(judge) not in self._servers:
            async with self._opening:
                if bool(judge) not in self._servers:
                    await self._open(judge)
        return self._servers[bool(judge)]

    async def _open(self, judge: str | None) -> None:
        model, budget = judge or self._model, self._transport.budget
        server = await asyncio.to_thread(open_server, model, self._base_url, self._journal, bool(budget.max_cost))
        if not self._servers:
            for usage in (await self._transport.on_disk(self._journal.usage)).values():
                budget.spend(usage if usage.cost else server.priced(usage))  # unpriced before there was a cap
        self._servers[bool(judge)] = server
        if self._reasoning not in (None, "none"):
            server.learn(reasoning_room=max(server.dialect.reasoning_room, REASONING_ROOM))
        if not self._limiter.width.peak and (server.client.address or "").startswith("https:"):
            self._limiter.width.limit = USUAL_WIDTH  # a hosted service has more than a few slots
        if server.dialect.opaque:
            self._limiter.width.turn_opaque()
        if server.saved:
            self._limiter.scouted()


def accept(call: Call[T], prompt: Prompt, text: str, finish: Finish, confirmed: bool) -> T:
    if call.as_is:
        return call.read(
            "" if finish in ("length", "refused", "recited") else unwrapped(without_thoughts(text)), prompt
        )
    return call.read(read_reply(text, finish, call.shape, words=prompt.words, confirmed=confirmed), prompt)
