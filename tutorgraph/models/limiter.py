"""Who may call the model now: the most urgent first, and no more at once than the server bears."""

import asyncio
import heapq
import itertools
import time
from typing import Any

from tutorgraph.errors import Paused
from tutorgraph.models.width import USUAL_WIDTH, Width

QUIET_S, LONGEST_GATHERING_S = 0.004, 0.05
SCOUT_S = 0.3  # refusals come quickly; a request that has been out this long is being answered
FIRST_STRIDE, LONGEST_STRIDE = 4, 16

Ticket = asyncio.Future[None]


class Limiter:
    def __init__(self, most: int) -> None:
        self.most = self.limit = most  # `limit` falls with refusals; `width` follows latency; the lower holds
        self.width = Width()
        self.active = 0
        self._queue: list[tuple[tuple[int, ...], int, Ticket]] = []
        self._order = itertools.count()
        self._timer: asyncio.TimerHandle | None = None
        self._gathering_since: float | None = None
        self._held_until = 0.0
        self._scouting = True  # one call goes ahead, so that a bad key or a refused option is met once
        self._stride = self._to_go = FIRST_STRIDE  # successes between one rise of the limit and the next
        self._step = 1  # of the next rise; it doubles while rises hold
        self._untried = False  # the last rise is not yet known to hold
        self._probe: Ticket | None = None  # the call that first used all of it
        self._refused_last = False
        self._pause: Paused | None = None
        self._sleepers: list[Ticket] = []

    def join(self, priority: tuple[int, ...]) -> Ticket:
        """The ticket is done when it is its turn, or at a pause. Hand it back to `leave`."""
        self.check()
        ticket = asyncio.get_running_loop().create_future()
        heapq.heappush(self._queue, (priority, next(self._order), ticket))
        # Calls that become ready together arrive one by one: wait for the last, so that priority decides.
        now = time.monotonic()
        self._gathering_since = self._gathering_since or now
        if now < self._gathering_since + LONGEST_GATHERING_S or not self._timer:
            self._admit_in(QUIET_S)
        return ticket

    def leave(self, ticket: Ticket) -> None:
        if not ticket.cancel() and not ticket.cancelled():
            self.active -= 1
            if ticket is self._probe:
                self._probe, self._untried = None, False
                self._step, self._stride = min(self.most, self._step * 2), max(1, self._stride // 2)
            self._admit()

    def scouted(self) -> None:
        """The server takes our requests: let in as many as there is room for."""
        self._scouting = False
        self._admit()

    def sent(self, sending: asyncio.Future[Any]) -> None:
        if self._scouting:
            timer = asyncio.get_running_loop().call_later(SCOUT_S, self.scouted)
            sending.add_done_callback(lambda _: timer.cancel())

    def answered(self) -> None:
        self._refused_last = False
        self._to_go -= 1
        if self._to_go <= 0 and self.limit < self.most and not self._untried:
            self.limit = min(self.most, self.limit + self._step)
            self._untried, self._to_go = True, self._stride
        self.scouted()

    def refused(self, wait: float) -> None:
        """One fewer for each refusal, which lands on the server's own limit. Two in a row make everyone wait."""
        self.limit = max(1, min(self.limit, max(self.width.limit, USUAL_WIDTH)) - 1)
        if self._probe:
            self._probe, self._untried, self._step = None, False, 1
            self._stride = self._to_go = min(LONGEST_STRIDE, max(FIRST_STRIDE, self._stride * 2))
        if self._refused_last or self.active == 1:
            self._held_until = max(self._held_until, time.monotonic() + wait)
        self._refused_last = True

    def pause(self, pause: Paused) -> None:
        self._pause = self._pause or pause
        while self._queue:
            self._let_in(heapq.heappop(self._queue)[-1])
        self.wake()

    def reopen(self) -> None:
        if self._pause:
            self._pause, self.limit, self._held_until, self._scouting = None, self.most, 0.0, True

    def check(self) -> None:
        if self._pause:
            raise Paused(self._pause.cause, str(self._pause))

    async def sleep(self, seconds: float) -> None:
        """Cut short by a pause."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            await self.doze(left)

    async def doze(self, seconds: float | None = None) -> None:
        """Until `wake`, or a pause."""
        self.check()
        alarm = asyncio.get_running_loop().create_future()
        self._sleepers.append(alarm)
        try:
            await asyncio.wait([alarm], timeout=seconds)
        finally:
            self._sleepers.remove(alarm)
        self.check()

    def wake(self) -> None:
        for alarm in self._sleepers:
            if not alarm.done():
                alarm.set_result(None)

    def _admit_in(self, seconds: float) -> None:
        def admit() -> None:
            self._timer = self._gathering_since = None
            self._admit()

        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, admit)

    def _admit(self) -> None:
        if self._gathering_since or not self._queue:
            return
        if (held := self._held_until - time.monotonic()) > 0:
            self._admit_in(held)
            return
        while self._queue and self.active < (1 if self._scouting else min(self.limit, self.width.limit)):
            self._let_in(heapq.heappop(self._queue)[-1])

    def _let_in(self, ticket: Ticket) -> None:
        if ticket.cancelled():
            return
        self.active += 1
        ticket.set_result(None)
        if self._untried and not self._probe and self.active >= self.limit:
            self._probe = ticket


class Slot:
    """One call's standing at the limiter, over all its attempts. It queues from the moment that it is made."""

    def __init__(self, limiter: Limiter, priority: tuple[int, ...]) -> None:
        self._limiter, self._priority = limiter, priority
        self._ticket: Ticket | None = limiter.join(priority)

    async def enter(self) -> None:
        self._ticket = self._ticket or self._limiter.join(self._priority)
        await self._ticket
        self._limiter.check()

    def leave(self) -> None:
        if self._ticket:
            self._limiter.leave(self._ticket)
        self._ticket = None
