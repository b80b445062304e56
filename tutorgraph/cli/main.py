"""The `tutorgraph` command. Each handler imports what it needs, so that the light commands start at once."""

import io
import json
import os
import sys
from contextlib import redirect_stdout
from itertools import takewhile
from typing import NoReturn

from tutorgraph.cli.arguments import parse
from tutorgraph.cli.console import Result, say, write
from tutorgraph.cli.signals import Stopped, on_signal, stop
from tutorgraph.errors import InputError, RunFailed, ServiceError

CRASH: Result = ({"status": "failed", "error": "An unexpected error; its traceback is on standard error."}, "", 1)


def main() -> NoReturn:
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
            write(json.dumps(value) if as_json else text, sys.stdout)
    if exit_code > 128:
        os._exit(exit_code)  # all is saved, and a worker thread that is reading a long file would hold us up
    try:
        sys.stdout.flush()
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            say(f"tutorgraph: Cannot write to standard output: {error}")
        os._exit(exit_code or 1)
    sys.exit(exit_code)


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
