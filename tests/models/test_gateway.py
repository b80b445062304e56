import asyncio
import json
import random

import pytest
from aiohttp import web

from tests.models.mock import PROSE, Answer, Mock, call, completion, error, good, in_turn, text_of
from tutorgraph.errors import BadReply, CallFailed, Paused
from tutorgraph.models.diagnosis import diagnose
from tutorgraph.models.gateway import pause_all


async def test_a_reply_is_paid_for_once_even_on_another_model():
    async with Mock() as mock:
        assert await mock.ask() == await mock.ask(model="another") == PROSE
        assert len(mock.bodies) == mock.journal.usage()["write"].calls == 1


async def test_twin_calls_share_one_request():
    async with Mock() as mock:
        assert await mock.ask_all([call()] * 5, concurrency=1) == [PROSE] * 5
        assert len(mock.bodies) == 1


@pytest.mark.parametrize(
    ("content", "finish", "said"),
    [
        ('{"text": "The Mo', "length", "cut off"),
        ('{"text": "The Mo', "stop", "cut off"),
        ("", "stop", "empty"),
        ("", "length", "reasoning"),
        ("I'm sorry, I can't help with that.", "stop", "refused"),
        ('{"text": "x"}', "content_filter", "refused"),
        ('{"text": []}', "stop", "wrong shape: text"),
    ],
)
async def test_each_kind_of_bad_reply_fails_with_its_own_message(content, finish, said):
    async with Mock(lambda body: completion(body, content, finish)) as mock:
        with pytest.raises(CallFailed, match=said):
            await mock.ask(call(shape=Answer))
        assert 3 <= len(mock.bodies) <= 5


async def test_a_failed_call_is_tried_afresh_on_resume_and_never_with_the_same_request():
    def read(reply, _):
        if "Sun" not in reply:
            raise BadReply("Mention the Sun.")
        return reply

    async with Mock() as mock:
        for _ in range(2):
            with pytest.raises(CallFailed, match="Mention the Sun"):
                await mock.ask(call(read=read))
        mock.answer = lambda body: completion(body, "The Sun helps.")
        assert await mock.ask(call(read=read)) == "The Sun helps."
        prompts = [text_of(body) for body in mock.bodies]
        assert len(set(prompts)) == len(prompts) == 7
        assert all("Mention the Sun." in prompt.partition("</task>")[2] for prompt in prompts[1:])


async def test_a_cap_spent_on_reasoning_is_raised_for_every_later_call():
    def think(body):
        if body["max_tokens"] < 6000:
            return completion(body, "", "length", written=body["max_tokens"], reasoning_content="Hmm. " * 200)
        return None

    async with Mock(think) as mock:
        assert await mock.ask() == await mock.ask(call("waves")) == PROSE
        assert len(mock.bodies) == 4


async def test_prose_that_overran_its_cap_is_rewritten_with_more_room():
    async with Mock(in_turn(lambda body: completion(body, "The Moon raises.", "length", written=300))) as mock:
        assert await mock.ask() == PROSE
        assert mock.bodies[1]["max_tokens"] > 300


async def test_prose_cut_at_the_cap_is_noticed_even_if_the_server_calls_it_finished():
    async with Mock(in_turn(lambda body: completion(body, "The Moon pulls. The sea ris", written=300))) as mock:
        assert await mock.ask() == PROSE


async def test_a_call_that_shares_a_prefix_sends_its_schema_only_when_asking_again():
    async with Mock(in_turn(lambda body: completion(body, "Fine."))) as mock:
        await mock.ask(call(shape=Answer, shares_prefix=True))
        assert ["response_format" in body for body in mock.bodies] == [False, True]


async def test_the_judge_model_takes_only_the_calls_meant_for_it():
    async with Mock() as mock:
        await mock.ask_all([call("a"), call("b", judge=True)], judge_model="small")
        assert {(text_of(body)[-8], body["model"]) for body in mock.bodies} == {("a", "some-model"), ("b", "small")}


@pytest.mark.parametrize("seed", range(3))
async def test_one_fault_in_five_gives_no_bad_text_no_failure_and_no_repeat(seed):
    answered = []

    def faulty(body):
        text = good(body)
        tries = sum(text_of(earlier) == text_of(body) for earlier in mock.bodies)
        dice = random.Random(f"{seed} {tries} {text_of(body)}")
        if dice.random() > 0.2:
            answered.append(text_of(body))
            return None
        return dice.choice(
            [
                error(429, "Too many requests.", headers={"retry-after-ms": "5"}),
                error(500, "The server had an error."),
                web.Response(text="<html>Bad gateway</html>"),
                completion(body, text[: len(text) // 2], "length"),
                completion(body, "I'm sorry, I can't help with that."),
                completion(body, '<think>Perhaps {"text": "no"}</think>\n' + text),
                completion(body, f"Here it is:\n```{'json' if text[0] == '{' else 'markdown'}\n{text}\n```"),
                completion(body, ""),
            ]
        )

    async with Mock(faulty) as mock:
        results = await mock.ask_all([call(n, shape=Answer if n % 2 else None) for n in range(130)])
        assert results == [PROSE, Answer(text=PROSE)] * 65
        assert len(answered) == len(set(answered))


async def test_a_reply_that_arrives_as_its_task_is_cancelled_is_kept(monkeypatch):
    monkeypatch.setattr("tutorgraph.models.transport.GRACE_S", 5)

    def cancel_and_answer(body):
        asking.cancel()

    async with Mock(cancel_and_answer) as mock:
        asking = asyncio.create_task(mock.ask())
        with pytest.raises(asyncio.CancelledError):
            await asking
        assert await mock.ask() == PROSE
        assert len(mock.bodies) == 1


async def test_cancelled_calls_give_back_their_slots_and_their_budget():
    arrived = asyncio.Event()

    async def never(body):
        arrived.set()
        await asyncio.Event().wait()

    async with Mock(in_turn(never)) as mock, mock.gateway(concurrency=1, max_tokens=800) as gateway:
        tasks = [asyncio.create_task(gateway.ask(call(n))) for n in range(3)]
        await arrived.wait()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        assert await gateway.ask(call()) == PROSE


async def test_pausing_everything_lets_calls_in_flight_finish_and_is_not_lifted():
    async with Mock(lambda body: pause_all("signal", "Stopping.")) as mock, mock.gateway(concurrency=1) as gateway:
        first, second = await asyncio.gather(gateway.ask(call("a")), gateway.ask(call("b")), return_exceptions=True)
        assert (first, second.cause) == (PROSE, "signal")
        gateway.idle()
        with pytest.raises(Paused):
            await gateway.ask(call("c"))


async def test_nothing_blocks_the_event_loop():
    blockbuster = pytest.importorskip("blockbuster")
    async with Mock() as mock:
        with blockbuster.blockbuster_ctx():
            mock.answer = lambda body: completion(body, json.dumps({"text": PROSE})[:-1] + ",}")
            assert await mock.ask(call(shape=Answer), model="gpt-4o-mini", max_cost=1) == Answer(text=PROSE)


async def test_the_doctor_tells_a_model_that_cannot_write_json_from_one_that_is_not_there():
    async with Mock(lambda body: completion(body, "Ready.")) as mock:
        assert [ok for _, ok, _ in await diagnose("tiny", mock.url)] == [True, False, True]
        mock.answer = lambda body: completion(body, '{"status": "ready"}' if "JSON" in text_of(body) else "Ready.")
        assert all(ok for _, ok, _ in await diagnose("tiny", mock.url))
    for address, remedy in ((mock.url, "not answering"), ("localhost:80", "not a URL")):
        ((_, ok, detail),) = await diagnose("tiny", address)
        assert not ok
        assert remedy in detail
