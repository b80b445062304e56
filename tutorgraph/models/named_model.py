"""A model's name and address become a ChatOpenAI. Importing this module takes a second: keep it off the event loop."""

import os
from urllib.parse import parse_qsl, unquote

import httpx
import httpx2
import openai
from langchain_openai import ChatOpenAI

from tutorgraph.errors import Paused
from tutorgraph.fetching import proxy_for, trusted_roots
from tutorgraph.models.address import LOOPBACK, is_azure, parse_address, shown
from tutorgraph.models.client import ModelClient

CONNECT_S = 5


def without_key(request: httpx2.Request) -> httpx2.Request:
    """The SDK insists on a key, which a local server does without."""
    del request.headers["Authorization"]
    return request


def named_client(name: str, base_url: str | None) -> ModelClient:
    url, key = parse_address(base_url), os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Paused("key", "OPENAI_API_KEY holds characters that no key has. Set a valid one, then resume.")
    query, password = dict(parse_qsl(url.query)), unquote(url.password or "")
    proxy = None if url.hostname in LOOPBACK else proxy_for(httpx.URL(shown(url)))
    login = (unquote(url.username or ""), password)
    http = openai.DefaultAioHttpClient(  # it reads a stream for a fraction of the default transport's CPU
        auth=login if any(login) else None if key else without_key,
        verify=trusted_roots(),
        proxy=proxy,
        trust_env=False,
        follow_redirects=False,  # a redirect would carry the key elsewhere
    )
    root = openai.AsyncOpenAI(
        api_key=key or "none",
        base_url=shown(url),
        default_query=query,
        default_headers={"api-key": key} if key and is_azure(url) else None,
        http_client=http,
        max_retries=0,
        timeout=openai.Timeout(None, connect=CONNECT_S),  # the transport times silence, over all requests
    )
    # Given a `client`, ChatOpenAI opens no synchronous one of its own.
    model = ChatOpenAI(model=name, use_responses_api=False, root_async_client=root, async_client=root, client=root)
    secrets = [key, password, proxy or "", *(value for option, value in query.items() if option != "api-version")]
    return ModelClient(model, url, secrets)
