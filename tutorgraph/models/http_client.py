"""A named model on an OpenAI-compatible server. Importing this module reads certificates: keep it off the event loop.

The request is one POST, made directly: the OpenAI SDK takes several times the CPU, and retries and rewrites by itself.
"""

import json
import os
import ssl
from typing import Any
from urllib.parse import parse_qsl, unquote
from urllib.request import getproxies, proxy_bypass

import aiohttp

from tutorgraph.checkpoints.journal import Usage
from tutorgraph.models.address import LOOPBACK, parse_address, shown
from tutorgraph.models.failures import Failure, failure_from, scrub
from tutorgraph.models.tracing import traced
from tutorgraph.models.wire import Reply, Request, finish_of
from tutorgraph.state.record import Json
from tutorgraph.text.measures import count_tokens

CONNECT_S = 5


class HttpClient:
    def __init__(self, name: str, base_url: str | None, send_key: bool) -> None:
        self._url = url = parse_address(base_url)
        self.name = name
        self.address: str | None = shown(url)
        host = url.hostname or ""
        self._key = os.environ.get("OPENAI_API_KEY", "").strip() if send_key else ""
        self._azure = host.endswith(".azure.com") or "api-version=" in url.query
        self._proxy = None if host in LOOPBACK or proxy_bypass(host) else getproxies().get(url.scheme)
        in_query = [value for key, value in parse_qsl(url.query) if key != "api-version"]
        self._secrets = [self._key, unquote(url.password or ""), *in_query, self._proxy or ""]
        self._tls = certificates() if url.scheme == "https" else True
        self._session: aiohttp.ClientSession | None = None

    async def send(self, request: Request) -> Reply:
        return await traced(self.name, request, self._post)

    async def aclose(self) -> None:
        if session := self._session:
            self._session = None
            await session.close()

    async def _post(self, request: Request) -> Reply:
        # No limit on reading: a one-slot server queues requests, so the retry watches for silence instead.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=self._tls),
            timeout=aiohttp.ClientTimeout(total=None, connect=CONNECT_S),
        )
        version = ("/openai/v1" if self._azure else "/v1") if request.dialect.add_version else ""
        url = self._url._replace(path=f"{self._url.path}{version}/chat/completions").geturl()
        try:
            async with self._session.post(
                url, json=self._body(request), headers=self._headers(), proxy=self._proxy, allow_redirects=False
            ) as response:
                body = await response.text("utf-8", "replace")
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL) as error:
            raise Failure("unreachable", scrub(str(getattr(error, "os_error", error)), self._secrets)) from None
        except aiohttp.ClientError as error:
            raise Failure("down", f"the connection broke ({type(error).__name__})") from None
        if response.status != 200:
            raise failure_from(response.status, body, response.headers, self._secrets)
        try:
            completion = json.loads(body)
            # OpenRouter reports an error during generation inside a 200.
            if error_body := completion.get("error") or completion["choices"][0].get("error"):
                code = error_body.get("code") if isinstance(error_body, dict) else None
                raise failure_from(code if isinstance(code, int) else 502, json.dumps(error_body), {}, self._secrets)
            return reply_in(completion)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise Failure("down", "its answer is not a chat completion; the address usually ends in /v1") from None

    def _headers(self) -> dict[str, str]:
        if not (self._key.isascii() and self._key.isprintable()):
            raise Failure("key", "OPENAI_API_KEY holds characters that no key has")
        if not self._key or self._url.username or self._url.password:
            return {}
        return {"Authorization": f"Bearer {self._key}"} | ({"api-key": self._key} if self._azure else {})

    def _body(self, request: Request) -> Json:
        dialect = request.dialect
        body = {
            "model": self.name,
            "messages": request.messages(),
            dialect.cap_name: request.max_tokens,
            "temperature": request.temperature if dialect.temperature else None,
            "response_format": request.response_format(),
            "enable_thinking": False if dialect.thinking_off else None,
        }
        return {key: value for key, value in body.items() if value is not None}


def certificates() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()  # certifi's, or SSL_CERT_FILE: Python on macOS has none of its own


def reply_in(completion: Json) -> Reply:
    choice, counts = completion["choices"][0], completion.get("usage") or {}
    message = choice["message"]
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    read, written = count(counts, "prompt_tokens"), count(counts, "completion_tokens")
    cached = count(counts.get("prompt_tokens_details"), "cached_tokens") or count(counts, "prompt_cache_hit_tokens")
    hidden = max(0, count(counts, "total_tokens") - read - written) if read else 0  # Gemini's thinking
    thought = count_tokens(str(message.get("reasoning_content") or message.get("reasoning") or ""))
    reason = choice.get("finish_reason")
    if reason == "error":
        raise Failure("down", "it failed while writing")
    return Reply(
        content,
        "refused" if message.get("refusal") else finish_of(reason),
        Usage(1, read + (cached if cached > read else 0), cached, written + hidden),
        count(counts.get("completion_tokens_details"), "reasoning_tokens") or hidden or thought,
    )


def count(counts: Any, name: str) -> int:
    return max(0, int((counts or {}).get(name) or 0))
