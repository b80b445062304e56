"""One mock for each kind of server. Every one has the same model name, so only its errors can teach anything."""

import json

import pytest
from aiohttp import web

from tests.models.mock import PROSE, Answer, Mock, call, completion, error, good, in_turn
from tutorgraph.errors import CallFailed


def format_of(body):
    return body.get("response_format", {}).get("type")


def openai_reasoning(body):
    if "max_tokens" in body:
        said = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
        return error(400, said, "unsupported_parameter", param="max_tokens")
    if "temperature" in body:
        return error(400, "Unsupported value: 'temperature' does not support 0.3.", "unsupported_value")
    if body["max_completion_tokens"] < 5000:
        return error(400, "Could not finish the message because max_tokens or model output limit was reached.")
    return None


def deepseek(body):
    if format_of(body) == "json_schema":
        return error(400, "This response_format type is unavailable now", "invalid_request_error")
    if body["max_tokens"] > 512:
        return error(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 512]")
    return completion(body, reasoning_content='Maybe {"text": "no"}. ' * 100)


def dashscope(body):
    if body.get("enable_thinking") is not False:
        return error(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    if format_of(body) == "json_schema":
        return error(400, "<400> InternalError.Algo.InvalidParameter: 'json_schema' is not supported")
    return None


def ollama(body):
    assert "max_tokens" in body
    return completion(body, reasoning="Let me see.")


def vllm(body):
    if body["messages"][0]["role"] == "system":
        return web.json_response({"object": "error", "message": "System role not supported"}, status=400)
    return completion(body, "The template opened the tag.\n</think>\n\n" + good(body))


def llama_cpp(body):
    return error(500, "Failed to parse grammar") if format_of(body) == "json_schema" else None


def lm_studio(body):
    refusal = web.json_response({"error": "'response_format.type' must be 'json_schema' or 'text'"}, status=400)
    return refusal if format_of(body) == "json_object" else None


def openrouter(body):
    return error(200, "Provider returned error: response_format is not supported", 400) if format_of(body) else None


def gemini(body):
    refusal = [{"error": {"code": 400, "message": "Request contains an invalid argument."}}]
    return web.json_response(refusal, status=400) if format_of(body) == "json_schema" else None


def anthropic(body):
    return completion(body, f"Here you are:\n```json\n{good(body)}\n```")


@pytest.mark.parametrize(
    ("server", "refusals", "settles_on"),
    [
        (openai_reasoning, 3, "json_schema"),
        (deepseek, 2, "json_object"),
        (dashscope, 2, "json_object"),
        (ollama, 0, "json_schema"),
        (vllm, 1, "json_schema"),
        (llama_cpp, 1, "json_object"),
        (lm_studio, 0, "json_schema"),
        (openrouter, 2, None),
        (gemini, 1, "json_object"),
        (anthropic, 0, "json_schema"),
    ],
)
async def test_a_dialect_is_learned_once_and_remembered(server, refusals, settles_on, monkeypatch):
    monkeypatch.setattr("tutorgraph.models.limiter.SCOUT_S", 30)
    async with Mock(server) as mock:
        assert await mock.ask_all([call(n, shape=Answer) for n in range(2)], concurrency=1) == [Answer(text=PROSE)] * 2
        assert len(mock.bodies) == 2 + refusals
        assert await mock.ask_all([call(n, shape=Answer) for n in range(2, 18)]) == [Answer(text=PROSE)] * 16
        assert len(mock.bodies) == 18 + refusals
        assert format_of(mock.bodies[-1]) == settles_on


async def test_one_call_goes_ahead_to_meet_the_refusals(monkeypatch):
    monkeypatch.setattr("tutorgraph.models.limiter.SCOUT_S", 30)
    async with Mock(dashscope) as mock:
        await mock.ask_all([call(n, shape=Answer) for n in range(16)])
        assert mock.statuses.count(400) == 2


async def test_sixteen_refusals_at_once_teach_one_lesson():
    async with Mock(
        lambda body: error(400, "No response_format") if format_of(body) == "json_schema" else None
    ) as mock:
        await mock.ask()
        assert await mock.ask_all([call(n, shape=Answer) for n in range(16)]) == [Answer(text=PROSE)] * 16
        assert {format_of(body) for body in mock.bodies[1:]} == {"json_schema", "json_object"}


async def test_azure_gets_its_header_and_its_version_and_a_filtered_prompt_is_a_refusal(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "azure-secret\n")
    async with Mock(path="/openai/deployments/mine") as mock:
        address = f"{mock.url}/chat/completions?api-version=2024-10-21"
        assert await mock.ask(base_url=address) == PROSE
        assert mock.requests[0].headers["api-key"] == "azure-secret"
        assert mock.requests[0].query["api-version"] == "2024-10-21"
        mock.answer = lambda body: error(400, "The response was filtered.", "content_filter")
        with pytest.raises(CallFailed, match="refused"):
            await mock.ask(call("other"), base_url=address)


async def test_an_address_without_its_v1_works(monkeypatch):
    async with Mock() as mock:
        monkeypatch.setenv("OPENAI_BASE_URL", mock.url.removesuffix("v1"))
        assert await mock.ask(base_url=None) == PROSE


@pytest.mark.parametrize(
    "oddity",
    [
        {"choices": []},
        {"choices": [{"message": {"content": "Half a"}, "finish_reason": "error"}]},
        {"choices": [{"message": {"content": "Half a"}, "error": {"code": 502, "message": "Provider went away"}}]},
        {"choices": [{"message": {"content": None, "refusal": "No."}}]},
        {"choices": [{"message": {"content": 5}}], "usage": "none"},
        [1, 2],
    ],
)
async def test_an_odd_body_in_a_200_is_asked_again(oddity):
    async with Mock(in_turn(lambda body: web.json_response(oddity))) as mock:
        assert await mock.ask() == PROSE


async def test_content_in_parts_without_usage_is_read_and_its_tokens_are_estimated():
    parts = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": PROSE + "\ud83d\0"}]
    async with Mock(lambda body: web.Response(text=json.dumps({"choices": [{"message": {"content": parts}}]}))) as mock:
        assert await mock.ask() == PROSE
        assert mock.journal.usage()["write"].input_tokens > 100
