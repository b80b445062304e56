import asyncio
import traceback

import pytest
from aiohttp import web

from tests.models.mock import PROSE, Mock, call, completion, error, in_turn, text_of
from tutorgraph.errors import CallFailed, InputError, Paused
from tutorgraph.home import home
from tutorgraph.models.failures import wait_in
from tutorgraph.models.prices import check_money_cap

KEY = "open-sesame-0123456789"


@pytest.mark.parametrize(
    ("status", "message", "code", "cause"),
    [
        (401, f"Incorrect API key provided: {KEY}, or sk-abc*****6789", "invalid_api_key", "key"),
        (400, "API key not valid. Please pass a valid API key.", 400, "key"),
        (402, "Insufficient Balance", None, "credit"),
        (429, "You exceeded your current quota.", "insufficient_quota", "credit"),
        (400, "Access denied, please make sure your account is in good standing.", "Arrearage", "credit"),
        (400, "Your credit balance is too low.", None, "credit"),
        (
            400,
            "You have reached your specified API usage limits.",
            None,
            "credit",
        ),
        (404, 'model "qwen2.5:7b" not found, try pulling it first', None, "model"),
        (400, "Model Not Exist", None, "model"),
        (400, f"Nothing that you send will do, Bearer {KEY}", None, "model"),
        (500, "Internal error", None, "outage"),
        (503, "Overloaded", None, "outage"),
        (429, "Rate limit reached. Please try again in 7m12s.", "rate_limit_exceeded", "outage"),
    ],
)
async def test_a_pause_names_its_cause_hides_the_key_and_can_be_lifted(status, message, code, cause, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    async with Mock() as mock, mock.gateway() as gateway:
        await gateway.ask(call())
        mock.answer = lambda body: error(status, message, code)
        pauses = await asyncio.gather(*(gateway.ask(call(n)) for n in range(60)), return_exceptions=True)
        assert {pause.cause for pause in pauses} == {cause}
        assert not any("6789" in "".join(traceback.format_exception(pause)) for pause in pauses)
        assert len(mock.bodies) < 100

        mock.answer = in_turn()
        with pytest.raises(Paused):
            await gateway.ask(call(1))
        gateway.idle()
        assert await gateway.ask(call(1)) == PROSE
    assert not any(KEY.encode() in path.read_bytes() for path in home().rglob("*") if path.is_file())


async def test_a_dead_server_pauses_without_showing_the_password_in_its_address():
    async with Mock() as mock:
        await mock.runner.cleanup()
        address = mock.url.replace("//", "//me:hunter22@") + "?key=hunter33"
        pauses = await mock.ask_all([call(n) for n in range(20)], base_url=address)
        assert {pause.cause for pause in pauses} == {"outage"}
        assert mock.url in str(pauses[0])
        assert "hunter" not in str(pauses[0])


async def test_no_key_is_made_up_and_none_follows_a_redirect(monkeypatch):
    async with Mock() as mock, Mock() as other:
        await mock.ask()
        assert "Authorization" not in mock.requests[0].headers
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        mock.answer = lambda body: web.Response(status=307, headers={"Location": f"{other.url}/chat/completions"})
        with pytest.raises(Paused, match="307"):
            await mock.ask(call("moved"))
        assert other.bodies == []


@pytest.mark.parametrize("status", [400, 500])
async def test_a_request_that_always_fails_on_a_healthy_server_fails_alone(status):
    async with Mock(lambda body: error(status, "Oops") if "poison" in text_of(body) else None) as mock:
        failed, fine = await mock.ask_all([call("poison"), call()])
        assert isinstance(failed, CallFailed)
        assert fine == PROSE


@pytest.mark.parametrize(
    "passing",
    [
        lambda body: error(429, "Allocated quota exceeded, please increase your quota limit.", "insufficient_quota"),
        lambda body: error(429, "You exceeded your current quota. Please retry in 0.01s.", "RESOURCE_EXHAUSTED"),
        lambda body: error(503, "Loading model"),
    ],
)
async def test_a_passing_limit_is_waited_out(passing):
    async with Mock(in_turn(*[passing] * 7)) as mock:
        assert await mock.ask() == PROSE


async def test_calls_in_flight_at_a_pause_finish_and_are_kept():
    paused = asyncio.Event()

    async def answer(body):
        if "broke" in text_of(body):
            return error(402, "No credit")
        await paused.wait()
        return None

    async with Mock(answer) as mock, mock.gateway() as gateway:
        slow = asyncio.create_task(gateway.ask(call(priority=(0,))))
        with pytest.raises(Paused):
            await gateway.ask(call("broke", priority=(1,)))
        paused.set()
        assert await slow == await mock.ask() == PROSE
        assert len(mock.bodies) == 2


async def test_a_server_that_never_answers_pauses(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_TIMEOUT", "0.1")
    async with Mock(lambda body: asyncio.Event().wait()) as mock:
        with pytest.raises(Paused, match="TUTORGRAPH_TIMEOUT"):
            await mock.ask()


async def test_a_one_slot_server_may_queue_a_request_for_longer_than_the_time_limit(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_TIMEOUT", "1")
    slot = asyncio.Lock()

    async def one_at_a_time(body):
        async with slot:
            await asyncio.sleep(0.1)

    async with Mock(one_at_a_time) as mock:
        assert await mock.ask_all([call(n) for n in range(16)]) == [PROSE] * 16
        assert len(mock.bodies) == 16


async def test_retry_after_is_honoured():
    async with Mock(in_turn(lambda body: error(429, "Slow down", headers={"Retry-After": "0.3"}))) as mock:
        await mock.ask_all([call(n) for n in range(4)], concurrency=1)
        assert mock.times[1] - mock.times[0] >= 0.3


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after-ms": "250", "retry-after": "1"}, "", 0.25),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, "", 0),
        ({"retry-after": "soon"}, "Please try again in 20ms.", 0.02),
        ({}, "Please retry after 12 seconds.", 12),
        ({"retry-after": "-1"}, "", None),
    ],
)
def test_the_wait_is_read_from_headers_or_words(headers, body, seconds):
    assert wait_in(headers, body) == seconds


@pytest.mark.parametrize("limit", [{"max_tokens": 5000}, {"max_cost": 0.005}])
async def test_a_cap_counts_calls_in_flight_and_earlier_runs(limit, monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_PRICE", "1,1")
    async with Mock(lambda body: completion(body, written=300)) as mock:
        for _ in range(2):
            results = await mock.ask_all([call(n) for n in range(30)], **limit)
            assert {result.cause for result in results if result != PROSE} == {"budget"}
            used = mock.journal.usage()["write"]
            assert 4400 < used.input_tokens + used.output_tokens <= 5000
        assert await mock.ask_all([call(n) for n in range(30)]) == [PROSE] * 30
        assert len(mock.bodies) == 30


async def test_calls_wait_for_those_in_flight_rather_than_pause():
    async with Mock() as mock:
        assert await mock.ask_all([call(n, cap=4000) for n in range(16)], max_tokens=9000) == [PROSE] * 16


async def test_a_money_cap_needs_a_price(monkeypatch):
    async with Mock() as mock:
        check_money_cap("gpt-4o-mini", mock.url)
        with pytest.raises(InputError, match="TUTORGRAPH_PRICE"):
            check_money_cap("home-made", mock.url)
        with pytest.raises(Paused, match="No price"):
            await mock.ask(max_cost=1)
        await mock.ask(model="gpt-4o-mini", max_cost=1)
        assert 0 < mock.journal.usage()["write"].cost < 0.001
    for price in ("cheap", "1", "nan,1", "-1,2"):
        monkeypatch.setenv("TUTORGRAPH_PRICE", price)
        with pytest.raises(InputError, match="not a price"):
            check_money_cap("home-made", None)
