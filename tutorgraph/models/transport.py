"""One request, from setting money aside to writing the reply down."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NoReturn, TypeVar

from tutorgraph.checkpoints.journal import Journal, Usage
from tutorgraph.errors import Paused
from tutorgraph.models.budget import Budget
from tutorgraph.models.caching import HEAD_START_S, Openings
from tutorgraph.models.failures import Failure, Kind
from tutorgraph.models.limiter import Limiter
from tutorgraph.models.prices import no_price
from tutorgraph.models.server import Server
from tutorgraph.models.wire import PartialReply, Reply, Request
from tutorgraph.text.measures import count_tokens

T = TypeVar("T")
Entry = Callable[[Reply], tuple[str, Any] | None]
GRACE_S = 0.05
NOTICE_S, NOTICE_AGAIN_S = 20, 60  # of silence, before the user is told what is being waited for
GATEWAY_TIMEOUTS = (504, 524)  # the model behind the gateway has read the prompt, and bills for it
OVERLAP_S = 0.1  # two streams that overlap for this long have a slot each
FEW_TOKENS, FASTEST_TOKENS_PER_S = 50, 3000  # a longer reply that comes faster than this was not streamed


class Transport:
    def __init__(self, journal: Journal, limiter: Limiter, budget: Budget, notify: Callable[[str], None]) -> None:
        self.journal, self.limiter, self.budget, self._notify = journal, limiter, budget, notify
        self.last_reply = 0.0
        self.openings = Openings()
        self._next_notice = 0.0
        self._writer: ThreadPoolExecutor | None = None
        self._tasks: dict[asyncio.Task[Reply], PartialReply] = {}

    def pause(self, cause: str, message: str) -> NoReturn:
        self.limiter.pause(Paused(cause, message))
        raise Paused(cause, message)

    async def on_disk(self, work: Callable[..., T], *arguments: Any) -> T:
        """On a thread of its own, where a reply never waits behind a search; and finished even if we are cancelled."""
        self._writer = self._writer or ThreadPoolExecutor(1, "tutorgraph-journal")
        done = asyncio.get_running_loop().run_in_executor(self._writer, work, *arguments)
        try:
            return await asyncio.shield(done)
        except asyncio.CancelledError:
            await asyncio.wait([done])
            raise

    async def remember(self, server: Server) -> None:
        if news := server.news():
            await self.on_disk(self.journal.keep, *news)

    async def send(self, server: Server, request: Request, entry: Entry) -> Reply:
        """Raises Failure or Paused. `entry` says what to journal along with the charge."""
        most = await self._set_aside(server, request)
        partial = PartialReply(lambda partial: self._stream_began(request, partial))
        task = asyncio.create_task(self._send(server, request, entry, partial))
        self._tasks[task] = partial
        task.add_done_callback(lambda _: self._release(task, most))
        self.limiter.sent(task)
        asyncio.get_running_loop().call_later(HEAD_START_S, self.openings.mark_read, request.user)
        try:
            while not task.done():
                await asyncio.wait([task], timeout=self._patience(server, partial))
            return task.result()
        finally:
            if not task.done():
                # The reply may be in the socket already, and it has been paid for.
                asyncio.get_running_loop().call_later(GRACE_S, task.cancel)
                await asyncio.wait([task])

    def tell_of_wait(self, since: float, message: str, still_to_come: float = 0) -> None:
        """Tell the user, if nothing has been heard for a while, and no other call has just said so."""
        now = time.monotonic()
        if now + still_to_come - max(since, self._last_token()) >= NOTICE_S and now >= self._next_notice:
            self._next_notice = now + NOTICE_AGAIN_S
            self._notify(message)

    async def aclose(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2 * GRACE_S)
        if self._writer:
            await self.on_disk(lambda: None)
            self._writer.shutdown(wait=False)
            self._writer = None

    def _last_token(self) -> float:
        return max([self.last_reply, *(partial.last_token for partial in self._tasks.values())])

    def _patience(self, server: Server, partial: PartialReply) -> float:
        """Return the seconds until a silence is next looked at. Raises Failure if it has lasted too long."""
        # A server with one slot keeps a request waiting for as long as it is answering others.
        heard = partial.last_token or max(partial.sent, self._last_token())
        silence = time.monotonic() - heard
        limit = f"{server.silence_s:g} s"
        if silence >= server.silence_s:
            kind: Kind = "down" if self._last_token() > heard + server.silence_s / 2 else "silent"
            raise Failure(kind, f"no token in {limit}; TUTORGRAPH_TIMEOUT sets that limit")
        self.tell_of_wait(
            heard,
            f"Waiting for the model {server}, which has sent nothing for {silence:.0f} s."
            f" The run pauses after {limit} (TUTORGRAPH_TIMEOUT).",
        )
        return min(server.silence_s - silence, NOTICE_S / 4)

    def _stream_began(self, request: Request, partial: PartialReply) -> None:
        self.openings.mark_read(request.user)
        self.limiter.width.stream_began(partial.first_token - partial.sent, request.prompt_tokens)
        self.limiter.scouted()
        asyncio.get_running_loop().call_later(OVERLAP_S, self._count_streams, partial.first_token)

    def _count_streams(self, at: float) -> None:
        """Count afterwards, since the start of one stream may be read just before the end of the last."""
        self.limiter.width.streaming(
            sum(0 < partial.first_token <= at and not partial.ended for partial in self._tasks.values())
        )
        self.limiter.scouted()

    def _time_reply(self, server: Server, request: Request, partial: PartialReply, reply: Reply) -> None:
        """Judge by its whole wait a reply that arrived at once, or after reasoning that was not shown."""
        width, tokens = self.limiter.width, reply.usage.output_tokens or count_tokens(reply.text)
        at_once = partial.last_token - partial.first_token < tokens / FASTEST_TOKENS_PER_S
        unseen = tokens if at_once else 0 if any(partial.thoughts) else reply.reasoning_tokens
        if tokens > FEW_TOKENS:
            server.learn(opaque=unseen > FEW_TOKENS)
        if server.dialect.opaque:
            width.turn_opaque()
        if unseen or width.opaque:
            wait = (partial.first_token or self.last_reply) - partial.sent
            width.answered_unseen(wait, request.prompt_tokens, unseen, self.limiter.active)

    async def _set_aside(self, server: Server, request: Request) -> Usage:
        most = Usage(1, server.window.most_tokens(request), 0, request.max_tokens)
        if self.budget.max_cost:
            if not server.price:
                self.pause("budget", no_price(server.client.name))
            most = server.priced(most, cache_writes=most.input_tokens)
        while objection := self.budget.objection(most):
            if not self.budget.in_flight:
                self.pause("budget", objection)
            await self.limiter.doze()  # calls in flight seldom use all that they set aside
        self.limiter.check()
        self.budget.in_flight.append(most)
        return most

    def _release(self, task: asyncio.Task[Reply], most: Usage) -> None:
        del self._tasks[task]
        self.budget.in_flight.remove(most)
        self.limiter.wake()
        if not task.cancelled():
            task.exception()  # a cancelled caller never looks, and asyncio would log that

    async def _send(self, server: Server, request: Request, entry: Entry, partial: PartialReply) -> Reply:
        try:
            reply = await server.client.send(request, partial)
        except (Failure, asyncio.CancelledError) as error:
            if partial.first_token or getattr(error, "status", 0) in GATEWAY_TIMEOUTS:
                # Reasoning that was not shown is taken to be as long as the longest so far.
                thought = count_tokens("".join(partial.thoughts)) or request.dialect.reasoning_room // 2
                written = request.prompt_tokens if request.dialect.cache and request.shares_prefix else 0
                broken = Reply("".join(partial.texts), "length", Usage(1), thought, written)
                await self._charge(server, request, broken, None)
            raise
        self.last_reply = time.monotonic()
        self._time_reply(server, request, partial, reply)
        self.limiter.answered()
        # Lone surrogates and NUL can be stored nowhere.
        reply = replace(reply, text=reply.text.encode(errors="ignore").decode().replace("\0", ""))
        if reply.finish in ("stop", "unknown") and reply.usage.output_tokens >= request.max_tokens:
            reply = replace(reply, finish="capped")
        await self._charge(server, request, reply, entry(reply))
        return reply

    async def _charge(self, server: Server, request: Request, reply: Reply, kept: tuple[str, Any] | None) -> None:
        """Count a reply's tokens, by our own estimate where the server reports none."""
        read = reply.usage.input_tokens or request.prompt_tokens
        written = reply.usage.output_tokens or count_tokens(reply.text) + reply.reasoning_tokens
        cache_writes = min(reply.cache_writes, max(0, read - reply.usage.cached_tokens))
        usage = server.priced(replace(reply.usage, input_tokens=read, output_tokens=written), cache_writes)
        self.budget.spend(usage)
        await self.on_disk(self.journal.charge, request.stage, usage, kept)
