import random

import pytest
from aiohttp import web

from tests.models.mock import PASSAGE, PROSE, Mock, call, completion, error, text_of
from tutorgraph.errors import CallFailed
from tutorgraph.text.measures import count_tokens

CHINESE = "月球对地球近侧的引力更大，所以潮水每天涨落两次。" * 6
OVERFLOWS = {
    "openai": lambda n: error(400, "This model's maximum context length is 4096 tokens.", "context_length_exceeded"),
    "openai rate": lambda n: error(429, f"Request too large on tokens per min (TPM): Limit 4096, Requested {n}."),
    "vllm": lambda n: error(400, f"'max_tokens' is too large. The maximum context length is 4096: {n} input tokens"),
    "llama.cpp": lambda n: error(400, "exceeds the available context size", 400, n_prompt_tokens=n, n_ctx=4096),
    "dashscope": lambda n: error(400, "Range of input length should be [1, 4096]"),
    "anthropic": lambda n: error(400, f"prompt is too long: {n} tokens > 4096 maximum"),
    "lm studio": lambda n: web.json_response({"error": "loaded with context length of only 4096 tokens"}, status=400),
    "proxy": lambda n: web.Response(status=413),
}


def shown(_, prompt):
    return prompt.shown


@pytest.mark.parametrize("density", [0.8, 1.6])
@pytest.mark.parametrize("overflow", OVERFLOWS)
async def test_an_overflow_is_met_with_less_evidence_and_remembered(overflow, density):
    def small(body):
        read = int(count_tokens(text_of(body)) * density)
        return OVERFLOWS[overflow](read) if read + body["max_tokens"] > 4096 else completion(body, read=read)

    async with Mock(small) as mock:
        counts = await mock.ask_all([call(n, passages=100, read=shown) for n in range(16)])
        assert all(1500 < count * count_tokens(PASSAGE) * density < 4096 for count in counts)
        assert len({text_of(body) for body in mock.bodies}) == len(mock.bodies)
        assert len(mock.warnings) == 1

        before = len(mock.bodies)
        assert await mock.ask(call(0, passages=100, read=shown)) == counts[0]
        await mock.ask(call("new", passages=100))
        assert len(mock.bodies) == before + 1


@pytest.mark.parametrize(("passage", "passages"), [(PASSAGE, 33), (PASSAGE, 100), (CHINESE, 40)], ids=range(3))
@pytest.mark.parametrize("kept", [4096, 2050])
async def test_silent_truncation_is_noticed_from_the_usage(kept, passage, passages):
    def ollama(body):
        return completion(body, "What a snippet!", read=kept) if count_tokens(text_of(body)) > 4096 else None

    async with Mock(ollama) as mock:
        assert await mock.ask(call(passages=passages, passage=passage)) == PROSE
        assert len(mock.bodies) == mock.journal.usage()["write"].calls == 2
        assert "4,096" in mock.warnings[0]


@pytest.mark.parametrize(
    ("passage", "density"),
    [(PASSAGE, 0.75), (PASSAGE, 1.5), (CHINESE, 0.5), (f"| a{' ' * 90}|{'-' * 90}|\n", 0.2)],
    ids=range(4),
)
async def test_a_thrifty_tokenizer_is_not_taken_for_truncation(passage, density):
    dice = random.Random(1)

    def answer(body):
        return completion(body, read=int(count_tokens(text_of(body)) * density * dice.uniform(0.95, 1.05)))

    async with Mock(answer) as mock:
        await mock.ask_all([call(n, passages=n, passage=passage) for n in range(1, 130, 2)], concurrency=4)
        assert (mock.warnings, len(mock.bodies)) == ([], 65)


async def test_a_reply_that_runs_into_the_end_of_the_context_gets_a_shorter_prompt():
    def llama(body):
        room = 4096 - count_tokens(text_of(body))
        return completion(body, "The Moon", "length", written=room) if room < 800 else None

    async with Mock(llama) as mock:
        assert await mock.ask(call(passages=28, cap=1000)) == PROSE
        assert len(mock.bodies) == 2


async def test_a_prompt_that_cannot_shrink_fails_alone():
    async with Mock(lambda body: OVERFLOWS["openai"](0) if len(text_of(body)) > 16_000 else None) as mock:
        with pytest.raises(CallFailed, match="too long for the context"):
            await mock.ask(call(passage=PASSAGE * 50))
        assert len(mock.bodies) == 1
        assert await mock.ask(call(passages=20, read=shown)) == 20


async def test_the_context_can_be_given(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_CONTEXT", "4096")
    async with Mock() as mock:
        assert await mock.ask(call(passages=100, read=shown)) < 30
