"""The `tutorgraph` command. Each handler imports what it needs, so that the light commands start at once."""

import atexit
import gc
import io
import json
import os
import sys
from contextlib import redirect_stdout
from itertools import takewhile
from typing import NoReturn

from tutorgraph.cli.arguments import parse
from tutorgraph.cli.console import Result, harmless, say
from tutorgraph.cli.signals import Stopped, on_signal, stop
from tutorgraph.errors import InputError, RunFailed, ServiceError

CRASH: Result = ({"status": "failed", "error": "An unexpected error; its traceback is on standard error."}, "", 1)


def main() -> NoReturn:
    # Nearly all that a run allocates stays alive, and looking for cycles in it took a seventh of a short run's CPU.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    words = sys.argv[1:]
    as_json = "--json" in takewhile("--".__ne__, words)
    value, text, exit_code = CRASH
    try:
        with on_signal(stop):
            value, text, exit_code = perform(words)
    finally:
        if as_json or text:
            print_result(json.dumps(value) if as_json else text, exit_code)
    if exit_code > 128:
        os._exit(exit_code)  # all is saved, and a worker thread that is reading a long file would hold us up
    sys.exit(exit_code)


def print_result(text: str, exit_code: int) -> None:
    try:
        print(harmless(text), flush=True)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            say(f"tutorgraph: Cannot write to standard output: {error}")
        os._exit(exit_code or 1)  # an orderly exit would try to flush it again


def perform(words: list[str]) -> Result:
    try:
        arguments = parse(words)
        with redirect_stdout(sys.stderr):  # whatever a library prints must not get into the result
            result: Result = arguments.handler(arguments)
    except InputError as error:
        return refusal(str(error), None, 2)
    except (RunFailed, ServiceError, OSError) as error:
        return refusal(str(error), "failed", 1)
    except Stopped as stopped:
        return refusal("Stopped.", "interrupted", stopped.exit_code)
    return result


def refusal(message: str, status: str | None, exit_code: int) -> Result:
    say(f"tutorgraph: {message}")
    return {"status": status, "error": message}, "", exit_code
