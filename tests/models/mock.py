"""A chat server on loopback whose behaviour each test scripts, and a caller for it."""

import asyncio
import inspect
import json
import time
import uuid
from contextlib import asynccontextmanager

from aiohttp import web
from pydantic import Field

from benchmarks.scripted_model.server import text_of as message_text
from tutorgraph.checkpoints.journal import Journal
from tutorgraph.models.call import Call, Prompt
from tutorgraph.models.gateway import Gateway
from tutorgraph.state.record import Record
from tutorgraph.text.measures import count_tokens

PROSE = "The Moon raises two bulges of water. The Earth turns through both each day [P1]."
PASSAGE = "The tide rises twice a day because the Moon pulls harder on the near side of the Earth. " * 6


class Answer(Record):
    text: str
    tags: list[str] = Field([], max_length=3)


def text_of(body):
    return "".join(map(message_text, body["messages"]))


def good(body):
    return json.dumps({"text": PROSE}) if "JSON" in text_of(body) else PROSE


def completion(body, content=None, finish="stop", read=None, written=None, **message):
    content = good(body) if content is None else content
    usage = {
        "prompt_tokens": read or count_tokens(text_of(body)),
        "completion_tokens": written or count_tokens(content),
    }
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return web.json_response({"id": "1", "model": body["model"], "choices": [choice], "usage": usage})


def event(choice=None, **more):
    chunk = {"id": "1", "model": "some-model", "choices": [{"index": 0, **choice}] if choice else [], **more}
    return f"data: {json.dumps(chunk)}\n\n".encode()


def delta(content="", **more):
    return event({"delta": {"role": "assistant", "content": content, **more}})


def ending(finish="stop", **usage):
    return event({"delta": {}, "finish_reason": finish}) + event(usage=usage or None) + b"data: [DONE]\n\n"


async def paced(*steps):
    """A stream of these bytes, with a wait at each number."""
    for step in steps:
        if isinstance(step, bytes):
            yield step
        else:
            await asyncio.sleep(step)


def error(status, message, code=None, headers=None, **more):
    return web.json_response({"error": {"message": message, "code": code, **more}}, status=status, headers=headers)


def call(topic="tides", *, shape=None, passages=1, cap=300, read=lambda reply, _: reply, passage=PASSAGE, **options):
    def compose(context):
        shown = min(passages, max(1, (context - cap - 50) // count_tokens(passage)))
        task = f'<task name="write">{topic}{" as JSON" if shape else ""}</task>'
        return Prompt("You write textbooks.", passage * shown + task, cap, shown)

    return Call("write", compose, read, shape, **options)


class Mock:
    """`answer` takes the request's body and gives a response, a stream of bytes, or None for a good reply."""

    def __init__(self, answer=None, path="/v1"):
        self.answer, self.path = answer or (lambda body: None), path
        self.bodies, self.requests, self.statuses, self.times, self.warnings = [], [], [], [], []
        self.in_flight = self.peak = 0
        self.loaded = []  # as Ollama lists its models
        self.journal = Journal(uuid.uuid4().hex)

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/api/ps", self.list_loaded)
        app.router.add_post(f"{self.path}/chat/completions", self.chat)
        self.runner = web.AppRunner(app, handler_cancellation=True, access_log=None)
        await self.runner.setup()
        await web.TCPSite(self.runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self.runner.addresses[0][1]}{self.path}"
        return self

    async def __aexit__(self, *_):
        await self.runner.cleanup()
        await asyncio.to_thread(self.journal.close)

    async def list_loaded(self, _):
        return web.json_response({"models": self.loaded})

    async def chat(self, request):
        body = await request.json()
        self.bodies.append(body)
        self.requests.append(request)
        self.times.append(time.monotonic())
        self.in_flight += 1
        self.peak = max(self.peak, self.in_flight)
        try:
            response = self.answer(body)
            response = await response if inspect.isawaitable(response) else response
            if response is None and body["stream"]:
                read, text = count_tokens(text_of(body)), good(body)
                end = ending(prompt_tokens=read, completion_tokens=count_tokens(text))
                response = paced(delta(text[:9]), delta(text[9:]), end)
            if inspect.isasyncgen(response):
                response = await self.stream(request, response)
        finally:
            self.in_flight -= 1
        response = completion(body) if response is None else response
        self.statuses.append(response.status)
        return response

    async def stream(self, request, chunks):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        async for chunk in chunks:
            await response.prepare(request)
            await response.write(chunk)
        return response

    @asynccontextmanager
    async def gateway(self, model="some-model", **options):
        """Each one is like a new process on the same thread."""
        gateway = Gateway(model, **{"base_url": self.url, **options}, journal=self.journal, warn=self.warnings.append)
        try:
            yield gateway
        finally:
            await gateway.aclose()

    async def ask(self, one=None, **options):
        async with self.gateway(**options) as gateway:
            return await gateway.ask(one or call())

    async def ask_all(self, calls, **options):
        async with self.gateway(**options) as gateway:
            return await asyncio.gather(*map(gateway.ask, calls), return_exceptions=True)


def in_turn(*answers):
    """Each is used once, and good replies follow."""
    remaining = list(answers)
    return lambda body: remaining.pop(0)(body) if remaining else None
