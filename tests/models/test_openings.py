import asyncio

from tutorgraph.models.caching import Openings


async def test_calls_that_share_an_opening_wait_until_the_first_has_been_read():
    openings, sent, finish = Openings(), [], asyncio.Event()

    async def call(name, opening):
        async with openings.turn(f"{opening}<task {name}"):
            sent.append(name)
            await finish.wait()

    shared = "prose " * 1000
    calls = asyncio.gather(call("quiz", shared), call("cards", shared), call("other", "a" * 5000), call("short", "a"))
    await asyncio.sleep(0)
    assert sent == ["quiz", "other", "short"]
    openings.mark_read(f"{shared}<task quiz")
    await asyncio.sleep(0)
    assert sent[-1] == "cards"
    finish.set()
    await calls
