"""Streams a chat completion for ChatOpenAI, in place of the SDK's `chat.completions`.

ChatOpenAI still builds the request and reports the reply. Its own streaming builds several objects for every token,
at ten times the CPU, and drops the reasoning text that shows a thinking model to be alive.
"""

import json
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import httpx2
import openai

from tutorgraph.models.failures import Failure, failure_from
from tutorgraph.models.wire import PartialReply
from tutorgraph.state.record import Json

WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
BROKEN_STREAM = "its stream ended before the reply did"
NOT_A_COMPLETION = "its answer is not a chat completion; the address usually ends in /v1"


@dataclass
class StreamedCompletions:
    """One for each request."""

    root: openai.AsyncOpenAI
    version: str  # what the address lacks, such as /v1
    partial: PartialReply
    secrets: list[str]
    choice: Json = field(default_factory=dict)  # what the chunks have said, besides their text
    usage: Any = None
    fingerprint: str | None = None

    @property
    def with_raw_response(self) -> "StreamedCompletions":
        return self

    async def create(self, *, extra_body: Json, extra_headers: Json, **payload: Any) -> SimpleNamespace:
        response = await self.root.post(
            f"{self.version}/chat/completions",
            body=payload | extra_body,
            options={"headers": extra_headers, "params": payload.pop("extra_query", {})},
            cast_to=httpx2.Response,
            stream=True,
        )
        try:
            async with aclosing(response):
                if "event-stream" in response.headers.get("content-type", ""):
                    await self.read_events(response)
                else:
                    self.read_chunk(json.loads((await response.aread()).decode(errors="replace")), "message")
                    self.choice.setdefault("finish_reason", None)
            completion = self.completion()
        except WRONG_SHAPE:
            raise Failure("down", NOT_A_COMPLETION) from None
        if self.fingerprint == "fp_ollama":
            await self.ask_ollama_for_context(payload["model"])
        return SimpleNamespace(parse=lambda: completion, headers=response.headers)

    async def read_events(self, response: httpx2.Response) -> None:
        rest, done = b"", False
        async for data in response.aiter_bytes():
            *lines, rest = (rest + data).split(b"\n")
            for line in lines:
                event = line[5:].strip() if line.startswith(b"data:") else b""
                if event == b"[DONE]":
                    done = True
                elif event:
                    self.read_chunk(json.loads(event.decode(errors="replace")), "delta")
        self.partial.ended = True
        if not done and "finish_reason" not in self.choice:
            raise Failure("down", BROKEN_STREAM)

    def read_chunk(self, chunk: Json, key: str) -> None:
        self.usage = chunk.get("usage") or self.usage
        self.fingerprint = chunk.get("system_fingerprint") or self.fingerprint
        choice = (chunk.get("choices") or [{}])[0]
        # OpenRouter reports an error during generation inside a 200.
        if error := chunk.get("error") or choice.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise failure_from(code if isinstance(code, int) else 502, json.dumps(error), {}, self.secrets)
        if key == "message" and not choice:
            raise Failure("down", NOT_A_COMPLETION)
        message = choice.get(key) or {}
        text, thought = message.get("content") or "", message.get("reasoning_content") or message.get("reasoning")
        if not isinstance(text, str):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        if text or thought:
            self.partial.add(text, str(thought or ""))
        if message.get("refusal"):
            self.choice["finish_reason"] = "refusal"
        if reason := choice.get("finish_reason"):
            self.choice.setdefault("finish_reason", str(reason))

    def completion(self) -> Json:
        """Return the whole reply, with its usage as OpenAI would report it."""
        if self.choice.get("finish_reason") == "error":
            raise Failure("down", "it failed while writing")
        counts = self.usage or {}
        read, written = count(counts, "prompt_tokens"), count(counts, "completion_tokens")
        details = counts.get("prompt_tokens_details")
        cached = count(details, "cached_tokens") or count(counts, "prompt_cache_hit_tokens")
        cache_writes = count(details, "cache_write_tokens") or count(counts, "cache_creation_input_tokens")
        hidden = max(0, count(counts, "total_tokens") - read - written) if read else 0  # Gemini's thinking
        thought = count(counts.get("completion_tokens_details"), "reasoning_tokens") or hidden
        usage = {
            "prompt_tokens": read + (cached if cached > read else 0),
            "completion_tokens": written + hidden,
            "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": cache_writes},
            "completion_tokens_details": {"reasoning_tokens": thought},
        }
        message = {"role": "assistant", "content": "".join(self.partial.texts)}
        return {"choices": [self.choice | {"message": message}], "usage": usage}

    async def ask_ollama_for_context(self, name: str) -> None:
        """Ollama drops the start of a prompt when the reply fills its context, and states that size only here."""
        with suppress(openai.APIError, *WRONG_SHAPE):
            url = self.root.base_url.join("../api/ps" if not self.version else "api/ps")
            response = await self.root.get(str(url), cast_to=httpx2.Response, options={"timeout": 2, "max_retries": 0})
            loaded = {model["name"]: model["context_length"] for model in response.json()["models"]}
            self.partial.context = int(loaded.get(name) or loaded[f"{name}:latest"])


def count(counts: Any, name: str) -> int:
    return max(0, int((counts or {}).get(name) or 0))
