"""Send a book's worth of calls through the gateway to a faulty loopback server; count what gets through, and the CPU.

python -m benchmarks.gateway [--seeds 10]
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import socket
import tempfile
import time
import uuid
from collections import Counter

from aiohttp import web

from tutorgraph.blocks.flash_cards import Cards
from tutorgraph.checkpoints.journal import Journal
from tutorgraph.models.call import Call, Prompt
from tutorgraph.models.gateway import Gateway
from tutorgraph.text.measures import count_tokens

CALLS = 130
EVIDENCE = "The Moon pulls harder on the near side of the Earth than on the far side. " * 160
PROSE = ("Its pull falls as $1/r^3$, and so two bulges form [P1]. " * 50).strip()
CARDS = {"cards": [{"front": "Why two bulges?", "back": r"The pull varies as $\frac{1}{r^3}$ [P1]."}] * 8}
FAULTS = ("429", "500", "drop", "cut", "refusal", "think", "fence", "empty")


def serve(listener: socket.socket, rate: float, seed: int) -> None:
    dice = random.Random(seed)

    async def chat(request: web.Request) -> web.Response:
        body = await request.json()
        text = json.dumps(CARDS) if "response_format" in body else PROSE
        fault = dice.choice(FAULTS) if dice.random() < rate else ""
        if fault == "drop":
            request.transport.abort()
        if fault in ("429", "500"):
            return web.Response(status=int(fault), headers={"Retry-After": "1"} if fault == "429" else {})
        spoiled = {
            "cut": text[: len(text) // 2],
            "refusal": "Sorry, I cannot write that.",
            "think": f"<think>Is {{}} enough?</think>{text}",
            "fence": f"```\n{text}\n```",
            "empty": "",
        }.get(fault, text)
        choice = {"message": {"content": spoiled}, "finish_reason": "length" if fault == "cut" else "stop"}
        usage = {"prompt_tokens": count_tokens(str(body["messages"])), "completion_tokens": count_tokens(spoiled)}
        await asyncio.sleep(0.02)
        if not body.get("stream"):
            return web.json_response({"choices": [choice], "usage": usage})
        pieces = [{"delta": {"content": spoiled[start : start + 6]}} for start in range(0, len(spoiled), 6)]
        chunks = [{"choices": [piece]} for piece in (*pieces, {"finish_reason": choice["finish_reason"]})]
        events = [*map(json.dumps, (*chunks, {"choices": [], "usage": usage})), "[DONE]"]
        return web.Response(text="".join(f"data: {event}\n\n" for event in events), content_type="text/event-stream")

    app = web.Application()
    app.router.add_post("/v1/chat/completions", chat)
    web.run_app(app, sock=listener, print=None, access_log=None)


def call(number: int) -> Call:
    prompt = Prompt("You write textbooks.", f"{EVIDENCE}Block {number}", 1200)

    def read(reply: Cards | str, _: Prompt) -> str:
        return "good" if (reply.dump() if number % 2 else reply) in (PROSE, CARDS) else "bad text"

    return Call("write", lambda _: prompt, read, Cards if number % 2 else None)


async def book(address: str) -> tuple[Counter, float]:
    journal = Journal(uuid.uuid4().hex)
    gateway = Gateway("simulated", journal=journal, base_url=address, warn=print)
    await gateway.ask(call(-1))  # imports and opening are paid once a run
    began = time.process_time()
    results = await asyncio.gather(*(gateway.ask(call(number)) for number in range(CALLS)), return_exceptions=True)
    cpu = time.process_time() - began
    await gateway.aclose()
    journal.close()
    return Counter(result if isinstance(result, str) else type(result).__name__ for result in results), cpu


def run(rate: float, seed: int) -> tuple[Counter, float]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = multiprocessing.Process(target=serve, args=(listener, rate, seed))
        server.start()
        try:
            return asyncio.run(book(f"http://127.0.0.1:{listener.getsockname()[1]}/v1"))
        finally:
            server.kill()
            server.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = parser.parse_args().seeds
    with tempfile.TemporaryDirectory() as home:
        os.environ["TUTORGRAPH_HOME"] = home
        print(f"CPU per call, no faults: {run(0, 0)[1] / CALLS * 1000:.1f} ms")
        outcomes = sum((run(0.2, seed)[0] for seed in range(seeds)), Counter())
        print(f"One request in five faulty, {seeds} seeds of {CALLS} calls: {dict(outcomes)}")


if __name__ == "__main__":
    main()
