"""What `doctor` says of a model: two small calls through the same gateway that a run uses."""

import asyncio
import shutil
import time
import uuid
from typing import Any, Literal

from pydantic import BaseModel

from tutorgraph.checkpoints.journal import Journal
from tutorgraph.errors import CallFailed, InputError, Paused
from tutorgraph.home import run_folder
from tutorgraph.models.address import parse_address, shown
from tutorgraph.models.call import Call, Prompt
from tutorgraph.models.gateway import Gateway
from tutorgraph.models.prices import HOW, price_of
from tutorgraph.state.record import Record

Finding = tuple[str, bool, str]
PROSE = Prompt("You are concise.", 'Say in one short sentence that you are ready.\n<task name="doctor"></task>', 200)
JSON = Prompt("You reply in JSON.", 'Reply with {"status": "ready"}.\n<task name="doctor_json"></task>', 200)


class Readiness(Record):
    status: Literal["ready"]


async def diagnose(model: str, base_url: str | None) -> list[Finding]:
    run_id = uuid.uuid4().hex
    journal = Journal(run_id)
    gateway = Gateway(model, journal=journal, base_url=base_url, warn=lambda _: None)
    try:
        address = shown(parse_address(base_url))
        began = time.monotonic()
        if problem := await attempt(gateway, PROSE, None):
            return [("model", False, problem)]
        answered = f"{model} at {address} answered in {time.monotonic() - began:.1f} s"
        problem = await attempt(gateway, JSON, Readiness)
        priced = await asyncio.to_thread(price_of, model, address)
        return [
            ("model", True, answered),
            ("structured output", not problem, f"{problem} Try a larger model." if problem else "valid JSON came back"),
            ("price", True, "known, so --max-cost works" if priced else f"unknown, which only --max-cost minds. {HOW}"),
        ]
    except InputError as error:
        return [("model", False, str(error))]
    finally:
        await gateway.aclose()
        await asyncio.to_thread(journal.close)
        await asyncio.to_thread(shutil.rmtree, run_folder(run_id), ignore_errors=True)


async def attempt(gateway: Gateway, prompt: Prompt, shape: type[BaseModel] | None) -> str | None:
    call: Call[Any] = Call("doctor", lambda _: prompt, lambda reply, _: reply, shape)
    try:
        await gateway.ask(call)
    except (Paused, CallFailed) as error:
        return str(error)
    return None
