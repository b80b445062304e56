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
from tutorgraph.models.failures import Failure, Kind
from tutorgraph.models.limiter import Limiter
from tutorgraph.models.prices import no_price
from tutorgraph.models.server import Server
from tutorgraph.models.wire import Reply, Request
from tutorgraph.text.measures import count_tokens

T = TypeVar("T")
Entry = Callable[[Reply], tuple[str, Any] | None]
GRACE_S = 0.05


class Transport:
    def __init__(self, journal: Journal, limiter: Limiter, budget: Budget) -> None:
        self.journal, self.limiter, self.budget = journal, limiter, budget
        self.last_reply = 0.0
        self._writer: ThreadPoolExecutor | None = None
        self._tasks: set[asyncio.Task[Reply]] = set()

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
        task = asyncio.create_task(self._send(server, request, entry))
        self._tasks.add(task)
        task.add_done_callback(lambda _: self._release(task, most))
        self.limiter.sent(task)
        sent = time.monotonic()
        try:
            # A server with one slot keeps a request waiting for as long as it is answering others.
            while not task.done():
                if (patience := max(sent, self.last_reply) + server.silence_s - time.monotonic()) <= 0:
                    kind: Kind = "down" if self.last_reply > sent else "silent"
                    raise Failure(kind, f"no answer in {server.silence_s:g} s; TUTORGRAPH_TIMEOUT sets that limit")
                await asyncio.wait([task], timeout=patience)
            return task.result()
        finally:
            if not task.done():
                # The reply may be in the socket already, and it has been paid for.
                asyncio.get_running_loop().call_later(GRACE_S, task.cancel)
                await asyncio.wait([task])

    async def aclose(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2 * GRACE_S)
        if self._writer:
            await self.on_disk(lambda: None)
            self._writer.shutdown(wait=False)
            self._writer = None

    async def _set_aside(self, server: Server, request: Request) -> Usage:
        most = Usage(1, server.window.most_tokens(request), 0, request.max_tokens)
        if self.budget.max_cost:
            if not server.price:
                self.pause("budget", no_price(server.client.name))
            most = server.priced(most)
        while objection := self.budget.objection(most):
            if not self.budget.in_flight:
                self.pause("budget", objection)
            await self.limiter.doze()  # calls in flight seldom use all that they set aside
        self.limiter.check()
        self.budget.in_flight.append(most)
        return most

    def _release(self, task: asyncio.Task[Reply], most: Usage) -> None:
        self._tasks.discard(task)
        self.budget.in_flight.remove(most)
        self.limiter.wake()
        if not task.cancelled():
            task.exception()  # a cancelled caller never looks, and asyncio would log that

    async def _send(self, server: Server, request: Request, entry: Entry) -> Reply:
        reply = await server.client.send(request)
        self.last_reply = time.monotonic()
        self.limiter.answered()
        # Lone surrogates and NUL can be stored nowhere.
        reply = replace(reply, text=reply.text.encode(errors="ignore").decode().replace("\0", ""))
        if reply.finish == "stop" and reply.usage.output_tokens >= request.max_tokens:
            reply = replace(reply, finish="unknown")  # some proxies say "stop" at the cap too
        usage = server.priced(
            replace(
                reply.usage,
                input_tokens=reply.usage.input_tokens or request.prompt_tokens,
                output_tokens=reply.usage.output_tokens or count_tokens(reply.text) + reply.reasoning_tokens,
            )
        )
        self.budget.spend(usage)
        await self.on_disk(self.journal.charge, request.stage, usage, entry(reply))
        return reply
