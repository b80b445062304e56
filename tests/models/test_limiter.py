import asyncio
import random

from tests.models.mock import PROSE, Mock, call, error, text_of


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

    async with Mock(limited) as mock, mock.gateway() as gateway:
        assert await asyncio.gather(*(gateway.ask(call(n)) for n in range(80))) == [PROSE] * 80
        assert mock.statuses.count(429) <= 32

        slots, mock.peak = 100, 0
        await asyncio.gather(*(gateway.ask(call(n)) for n in range(100, 300)))
        assert 12 <= mock.peak <= 16


async def test_slots_that_share_one_context_take_turns_instead_of_shrinking_prompts():
    async def shared(body):
        crowded = mock.in_flight > 1
        await asyncio.sleep(0.005)
        return error(500, "Context size has been exceeded.") if crowded else None

    async with Mock(shared) as mock:
        assert await mock.ask_all([call(n) for n in range(20)], concurrency=4) == [PROSE] * 20
        assert mock.warnings == []
