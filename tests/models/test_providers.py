"""Streams, caches, reasoning and pictures, each against a mock that behaves as its provider is documented to."""

import asyncio
import json

import pytest
from aiohttp import web
from langchain_core.language_models import FakeListChatModel
from langchain_openai import ChatOpenAI

from tests.models.mock import (
    PASSAGE,
    PROSE,
    Answer,
    Mock,
    call,
    completion,
    delta,
    ending,
    error,
    event,
    in_turn,
    paced,
    text_of,
)
from tutorgraph.errors import CallFailed, Paused, PicturesRefused
from tutorgraph.models import transport
from tutorgraph.models.call import Call, Prompt
from tutorgraph.text.identifiers import digest
from tutorgraph.text.measures import count_tokens

EVIDENCE = "".join(f'<passage id="P{n}">\n{PASSAGE * 3}\n</passage>\n' for n in range(1, 7))


def fixed(stage="write_section", user="Write.", cap=300, images=(), **options):
    return Call(stage, lambda _: Prompt("You teach.", user, cap, images=images), lambda reply, _: reply, **options)


def slowly(body):
    """Thinks, then writes, for longer than the time limit in these tests but never silent for that long."""
    thinking = [step for _ in range(8) for step in (delta(reasoning_content="Hm. "), 0.1)]
    return paced(*thinking, delta(PROSE), ending()) if body["stream"] else web.Response(status=504)


@pytest.mark.parametrize("whose", ["named", "host", "host with token callbacks"])
async def test_a_slow_reply_is_streamed_and_not_cut_off(whose, monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_TIMEOUT", "0.6")
    async with Mock(slowly) as mock:
        hosts = ChatOpenAI(model="m", base_url=mock.url, api_key="k", streaming="callbacks" in whose, top_p=0.5)
        assert await mock.ask(model="m" if whose == "named" else hosts) == PROSE
        assert [body.get("top_p") for body in mock.bodies] == [None if whose == "named" else 0.5]
        await hosts.root_async_client.close()


async def test_any_host_model_is_timed_by_its_silence(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_TIMEOUT", "0.5")
    async with Mock() as mock:
        assert await mock.ask(model=FakeListChatModel(responses=[PROSE], sleep=0.01)) == PROSE


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("end", ["closed", "reset", "error"])
async def test_a_broken_stream_is_counted_and_never_used(end, named):
    async def broken(body):
        yield delta("The Moon pulls. " * 100)
        await asyncio.sleep(0.02)
        if end == "reset":
            mock.requests[0].transport.abort()
        if end == "error":
            yield event(error={"code": 502, "message": "Provider left"}) + ending()

    async with Mock(in_turn(broken)) as mock:
        hosts = ChatOpenAI(model="m", base_url=mock.url, api_key="k", streaming=True)
        assert await mock.ask(model="m" if named else hosts) == PROSE
        await hosts.root_async_client.close()
        used = mock.journal.usage()["write"]
        assert (used.calls, used.output_tokens) == (2, 400 + count_tokens(PROSE))


async def test_streams_that_keep_breaking_stop_at_the_budget():
    async with Mock(lambda body: paced(delta("word " * 200))) as mock:
        with pytest.raises(Paused, match="budget"):
            await mock.ask(max_tokens=1500)
        assert sum(used.input_tokens + used.output_tokens for used in mock.journal.usage().values()) <= 1500


async def test_a_request_that_a_gateway_cut_is_counted():
    async with Mock(in_turn(lambda body: web.Response(status=504))) as mock:
        await mock.ask()
        assert mock.journal.usage()["write"].calls == 2


async def test_a_stream_may_be_split_anywhere():
    text = "潮水上涨\u2028两次。"
    whole = (
        b": keep-alive\r\n\r\n" + f'data:{{"choices":[{{"delta":{{"content":"{text}"}}}}]}}\r\n\r\n'.encode() + ending()
    )
    pieces = [step for start in range(0, len(whole), 7) for step in (whole[start : start + 7], 0.001)]
    async with Mock(lambda body: paced(*pieces)) as mock:
        assert await mock.ask() == text


@pytest.mark.parametrize("first", [b": still here\n\n", delta("The Moon")], ids=["never begins", "stalls"])
async def test_a_silence_is_announced_and_then_pauses(first, monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_TIMEOUT", "0.4")
    monkeypatch.setattr(transport, "NOTICE_S", 0.1)
    async with Mock(lambda body: paced(first, *[0.05, b": still here\n\n"] * 200)) as mock:
        with pytest.raises(Paused, match=r"no token in 0\.4 s"):
            await mock.ask()
        (notice,) = mock.warnings
        assert f"Waiting for the model some-model at {mock.url}" in notice


async def test_a_402_for_too_much_in_flight_is_announced_and_waited_out(monkeypatch):
    monkeypatch.setattr(transport, "NOTICE_S", 0.1)
    said = "This request would exceed your available credits given your current in-flight requests."
    async with Mock(in_turn(lambda body: error(402, said, 402, {"Retry-After": "0.2"}))) as mock:
        assert await mock.ask() == PROSE
        assert "in-flight" in mock.warnings[0]


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
        ("stream_options", "Bad request"),
        ("stream", "Your organization must be verified to stream this model."),
    ],
)
async def test_a_refused_way_of_streaming_is_given_up(option, said):
    async with Mock(lambda body: error(400, said) if body.get(option) else None) as mock:
        assert await mock.ask() == await mock.ask(call("next")) == PROSE
        assert mock.statuses == [400, 200, 200]


class BreakpointCache:
    """OpenAI from GPT-5.6 on: it caches up to breakpoints, by default one at the prompt's end. Dollars a million."""

    def __init__(self):
        self.kept, self.bill = set(), 0.0

    def __call__(self, body):
        so_far, marked = "", []
        for message in body["messages"]:
            for part in message["content"] if isinstance(message["content"], list) else [{"text": message["content"]}]:
                so_far += part["text"]
                marked += [so_far] if part.get("prompt_cache_breakpoint") == {"mode": "explicit"} else []
        marked += [] if body.get("prompt_cache_options") == {"mode": "explicit"} else [so_far]
        entries = [(body.get("prompt_cache_key"), text) for text in marked if count_tokens(text) >= 1024]
        cached = max((count_tokens(text) for key, text in entries if (key, text) in self.kept), default=0)
        written = count_tokens(entries[-1][1]) - cached if entries else 0
        self.kept.update(entries[-4:])
        read = count_tokens(so_far)
        self.bill += (5 * (read - cached - written) + 0.5 * cached + 6.25 * written + 30 * 20) / 1e6
        details = {"cached_tokens": cached, "cache_write_tokens": written}
        return paced(delta(PROSE), ending(prompt_tokens=read, completion_tokens=20, prompt_tokens_details=details))


@pytest.mark.parametrize("known_by", ["price list", "usage"])
async def test_shared_openings_are_cached_at_breakpoints_and_writes_are_priced(known_by, monkeypatch):
    if known_by == "usage":
        monkeypatch.setenv("TUTORGRAPH_PRICE", "5,30,0.5")
    evidence = f"{EVIDENCE}Keep to the passages.\n\n"
    section = f"{evidence}<text>{PASSAGE * 4}</text>\n\n"
    async with Mock(cache := BreakpointCache()) as mock, mock.gateway("gpt-5.6", max_cost=9) as gateway:
        await gateway.ask(fixed("plan", f"Plan. {EVIDENCE}<task >"))
        for stage, opening in (("section", evidence), ("judge", section), ("quiz", section)):
            await gateway.ask(fixed(stage, f"{opening}<task >{stage}</task>", shares_prefix=True))
            assert text_of(mock.bodies[-1]) == f"You teach.{opening}<task >{stage}</task>"
        usage = mock.journal.usage()
    assert usage["judge"].cached_tokens >= count_tokens(evidence)
    assert usage["quiz"].cached_tokens >= count_tokens(section)
    assert sum(used.cost for used in usage.values()) == pytest.approx(cache.bill)


async def test_a_money_cap_allows_for_cache_writes(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_PRICE", "5,30,0.5")
    calls = [fixed(user=f"{n}{EVIDENCE}<task >", cap=20, shares_prefix=True) for n in range(40)]
    async with Mock(cache := BreakpointCache()) as mock:
        await mock.ask_all(calls, max_cost=0.3)
        assert 0.25 < cache.bill <= 0.3


async def test_claude_gets_its_own_marks_and_a_server_that_refuses_marks_gets_none():
    shared = [fixed(user=f"{EVIDENCE}<task >{n}", shares_prefix=True) for n in range(3)]
    async with Mock() as mock:
        await mock.ask(shared[0], model="claude-sonnet-4-5", max_cost=9)
        assert json.dumps(mock.bodies[0]).count("cache_control") == 4
        mock.answer = lambda body: error(400, "No prompt_cache_breakpoint") if "cache" in json.dumps(body) else None
        assert await mock.ask_all(shared[1:], model="gpt-5.6", max_cost=9, concurrency=1) == [PROSE] * 2
        assert mock.statuses == [200, 400, 200, 200]


def thinker(stops):
    return lambda body: None if stops(body) else completion(body, reasoning="Let me see. " * 100)


async def test_a_model_that_thinks_is_asked_to_think_by_task_and_one_that_does_not_is_told_nothing():
    calls = [call("plan", shape=Answer), call("section"), call("quiz", shape=Answer)]
    async with Mock(thinker(lambda body: body.get("reasoning_effort") == "none")) as ollama, Mock() as plain:
        for mock in (ollama, plain):
            await mock.ask_all(calls, concurrency=1)
        assert [body.get("reasoning_effort") for body in ollama.bodies] == [None, "none", "low"]
        assert not any("reasoning_effort" in body for body in plain.bodies)


async def test_a_model_that_ignores_the_level_gets_its_providers_switch():
    async with Mock(thinker(lambda body: body.get("thinking") == {"type": "disabled"})) as deepseek:
        await deepseek.ask_all([fixed(user=f"Write {n}.") for n in range(2)], concurrency=1, reasoning="none")
        assert ["thinking" in body for body in deepseek.bodies] == [False, True]


@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("Unsupported value: 'reasoning_effort' does not support '{}' with this model.", ["none", "minimal", "low"]),
        ('"llama3" does not support thinking', ["none", None]),
    ],
)
async def test_a_refused_level_gives_way_to_the_nearest_and_the_user_is_told(said, sent):
    def answer(body):
        effort = body.get("reasoning_effort")
        return error(400, said.format(effort)) if effort in sent[:-1] else None

    async with Mock(answer) as mock:
        await mock.ask(reasoning="none")
        assert [body.get("reasoning_effort") for body in mock.bodies] == sent
        assert "refused --reasoning none" in mock.warnings[0]


async def test_thinking_that_ollama_counts_as_prompt_does_not_shrink_later_prompts(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_CONTEXT", "8192")

    def ollama(body):
        return completion(body, read=count_tokens(text_of(body)) + 3000, reasoning="Hmm. " * 2400)

    async with Mock(in_turn(ollama)) as mock, mock.gateway() as gateway:
        await gateway.ask(call(shape=Answer, passages=3))
        assert await gateway.context() > 7000


async def test_a_reply_for_which_ollama_shifted_its_context_is_not_used():
    def ollama(body):
        read = count_tokens(text_of(body))
        text = PROSE if read + 900 <= 4096 else "I have forgotten the passages."
        last = event({"delta": {}}, system_fingerprint="fp_ollama")
        return paced(delta(text), last, ending(prompt_tokens=read, completion_tokens=900))

    async with Mock(ollama) as mock:
        mock.loaded = [{"name": "some-model:latest", "context_length": 4096}]
        assert await mock.ask(call(passages=27, cap=1000)) == PROSE
        assert "4,096" in mock.warnings[0]


async def test_vllms_limit_on_the_cap_gives_its_context():
    def vllm(body):
        said = f"max_tokens={body['max_tokens']} cannot be greater than max_model_len=max_total_tokens=8192."
        return error(400, said) if body["max_tokens"] > 8192 else thinker(lambda _: False)(body)

    async with Mock(vllm) as mock, mock.gateway(reasoning="high") as gateway:
        assert await gateway.ask(fixed(cap=4474)) == PROSE
        assert (mock.statuses, "8,192" in mock.warnings[0]) == ([400, 200], True)


@pytest.mark.parametrize("streams", [True, False])
async def test_geminis_recitation_filter_is_a_refusal_and_the_model_is_told(streams):
    choice = {"finish_reason": "content_filter: RECITATION"}
    async with Mock(lambda body: paced(event(choice)) if streams else web.json_response({"choices": [choice]})) as mock:
        with pytest.raises(CallFailed, match="reciting"):
            await mock.ask()
        assert "your own words" in text_of(mock.bodies[-1])


async def test_a_schema_whose_bounds_are_refused_is_sent_without_them():
    said = "response_format.json_schema.schema: For 'array' type, property 'maxItems' is not supported"
    async with Mock(lambda body: error(400, said) if "maxItems" in json.dumps(body) else None) as mock:
        assert await mock.ask(call(shape=Answer)) == Answer(text=PROSE)
        assert mock.bodies[-1]["response_format"]["type"] == "json_schema"


async def test_a_reply_that_an_earlier_release_stored_is_not_paid_for_again():
    async with Mock() as mock:
        key = digest("write_section", "You teach.", "Write.", length=32)
        mock.journal.keep(key, {"text": "Kept.", "finish": "stop", "context": 1_000_000, "attempt": 1})
        assert await mock.ask(fixed()) == "Kept."


async def test_an_ending_that_the_model_repeats_is_believed_also_on_resume():
    async with Mock(lambda body: completion(body, "This gate is the exclusive or")) as mock:
        assert await mock.ask() == await mock.ask() == "This gate is the exclusive or"
        assert len(mock.bodies) == 2


async def test_pictures_are_sent_keyed_and_budgeted():
    first, second = (fixed(images=(f"data:image/png;base64,{data}",)) for data in ("AAAA", "BBBB"))
    async with Mock() as mock:
        with pytest.raises(Paused, match="budget"):
            await mock.ask(first, max_tokens=2000)
        await mock.ask_all([first, second, first], concurrency=1)
        assert [body["messages"][1]["content"][1]["image_url"]["url"][-4:] for body in mock.bodies] == ["AAAA", "BBBB"]


@pytest.mark.parametrize(
    ("status", "said", "remembered"),
    [
        (400, "Invalid content type. image_url is only supported by certain models.", True),
        (404, "No endpoints found that support image input", True),
        (500, "image input is not supported - hint: you may need to provide the mmproj", True),
        (400, "You uploaded an unsupported image. Please make sure your image is below 20 MB.", False),
    ],
)
async def test_a_model_that_takes_no_pictures_is_asked_once(status, said, remembered):
    async with Mock(lambda body: error(status, said) if "image_url" in json.dumps(body) else None) as mock:
        for data in ("AAAA", "BBBB"):
            with pytest.raises(CallFailed) as failure:
                await mock.ask(fixed(images=(f"data:image/png;base64,{data}",)))
            assert isinstance(failure.value, PicturesRefused) == remembered
        assert (len(mock.bodies) == 1) == remembered
        assert await mock.ask() == PROSE
