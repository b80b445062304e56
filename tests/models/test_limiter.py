import asyncio
import random

import pytest

from tests.models.mock import PROSE, Mock, call, delta, ending, error, text_of
from tutorgraph.models.width import Width


async def test_calls_that_become_ready_together_go_by_priority():
    numbers = random.Random(0).sample(range(10, 50), 40)
    async with Mock() as mock:
        await mock.ask_all([call(n, priority=(n,)) for n in numbers], concurrency=1)
        assert [int(text_of(body)[-9:-7]) for body in mock.bodies] == sorted(numbers)


async def test_the_limit_falls_to_the_servers_and_recovers():
    slots, busy = 4, 0

    async def limited(body):
        nonlocal busy
        if busy >= slots:
            return error(429, "Too many requests.", headers={"retry-after-ms": "20"})
        busy += 1
        await asyncio.sleep(0.05)
        busy -= 1
        return None

    async with Mock(limited) as mock, mock.gateway(concurrency=16) as gateway:
        assert await asyncio.gather(*(gateway.ask(call(n)) for n in range(80))) == [PROSE] * 80
        assert mock.statuses.count(429) <= 32

        slots, mock.peak = 100, 0
        await asyncio.gather(*(gateway.ask(call(n)) for n in range(100, 300)))
        assert mock.peak > 8


async def test_slots_that_share_one_context_take_turns_instead_of_shrinking_prompts():
    async def shared(body):
        crowded = mock.in_flight > 1
        await asyncio.sleep(0.005)
        return error(500, "Context size has been exceeded.") if crowded else None

    async with Mock(shared) as mock:
        assert await mock.ask_all([call(n) for n in range(20)], concurrency=4) == [PROSE] * 20
        assert mock.warnings == []


@pytest.mark.parametrize(("slots", "ceiling", "most"), [(1, None, 4), (40, None, 60), (6, 6, 6)])
async def test_the_width_follows_the_servers_slots_under_the_ceiling(slots, ceiling, most):
    free, full = asyncio.Semaphore(slots), asyncio.Event()

    async def queueing(body):
        async with free:
            yield delta(PROSE[:9])
            if free.locked():
                full.set()
            await full.wait()  # so the test ends only if every slot is found
            await asyncio.sleep(0.15)
            yield delta(PROSE[9:]) + ending()

    async with Mock(queueing) as mock:
        await mock.ask_all([call(n) for n in range(8 + 2 * slots)], concurrency=ceiling)
        assert slots <= mock.peak <= most


def test_queueing_narrows_to_the_streams_that_the_server_has_borne():
    width = Width()
    width.stream_began(0.8, 3000)
    width.streaming(16)
    assert width.limit == 24
    width.stream_began(20, 3000)
    assert width.limit == 17


def test_a_server_that_does_not_stream_is_judged_by_its_pace():
    width = Width()
    width.turn_opaque()
    for _ in range(20):
        width.answered_unseen(10, 3000, 600, in_flight=width.limit)
    assert width.limit == 36
    for _ in range(34):
        width.answered_unseen(100, 3000, 600, in_flight=width.limit)
    assert width.limit == 2
