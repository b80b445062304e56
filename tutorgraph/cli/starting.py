"""`book` and `research`: list a new thread, then run it."""

import argparse
import json
import os
import re
import secrets
from pathlib import Path
from typing import Any

from tutorgraph.checkpoints.housekeeping import erase
from tutorgraph.checkpoints.locks import locked
from tutorgraph.checkpoints.threads import Thread, add_thread
from tutorgraph.cli.arguments import check_text
from tutorgraph.cli.console import Result, one_line
from tutorgraph.cli.runner import run_thread
from tutorgraph.cli.settings import NAMES, first_settings
from tutorgraph.errors import InputError

NOT_FOR_THE_GRAPH = {"handler", "json", "version", "thread", "config_json", *NAMES}
PATHS = ("out", "prompts", "spine", "outline")
CONFIG_KEYS = ("mode", "depth", "manual_subtopics", "manual_max_iterations", "confirmed_outline")


def book(arguments: argparse.Namespace) -> Result:
    names = [Path(source).absolute().name for source in arguments.sources] + (arguments.kb or [])
    return start("book", arguments.about or ", ".join(names), arguments, {})


def research(arguments: argparse.Namespace) -> Result:
    return start("research", arguments.question, arguments, read_config(arguments.config_json))


def start(kind: str, title: str, arguments: argparse.Namespace, defaults: dict[str, Any]) -> Result:
    thread_id = f"{kind}-{secrets.token_hex(3)}" if arguments.thread is None else arguments.thread
    thread = Thread(thread_id, kind, one_line(title), first_settings(arguments))
    thread.request = defaults | graph_input(arguments) | thread.settings | {"run_id": thread.run_id}
    with locked(thread) as connection:
        try:
            # Listed before the slow imports, so that it can be resumed almost from the moment it was asked for.
            add_thread(thread)
            return run_thread(thread, connection, ask=not getattr(arguments, "json", False), refusable=True)
        except InputError:
            erase(thread)
            raise


def graph_input(arguments: argparse.Namespace) -> dict[str, Any]:
    """Paths are made absolute, since the thread may be resumed from another folder."""
    options = {name: value for name, value in vars(arguments).items() if value is not None}
    options = {name: value for name, value in options.items() if name not in NOT_FOR_THE_GRAPH}
    options |= {name: absolute(options[name]) for name in PATHS if name in options}
    if options.get("citation_style", "").lower().endswith(".csl"):
        options["citation_style"] = absolute(options["citation_style"])
    options["sources"] = [
        source if re.match("https?://", source, re.IGNORECASE) else absolute(source)
        for source in options.get("sources", [])
    ]
    return options if "out" in options else options | {"out_parent": absolute(".")}


def absolute(path: str) -> str:
    if not path.strip():
        raise InputError("A path is empty. For the working folder, write a full stop.")
    # Unlike pathlib's, these leave a link its name, and an unknown ~name as it is.
    return check_text(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def read_config(text: str | None) -> dict[str, Any]:
    remedy = f'It takes an object such as {{"mode": "notes"}}, with any of: {", ".join(CONFIG_KEYS)}.'
    try:
        config = {} if text is None else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"--config-json is not JSON ({error}). {remedy}") from None
    if not isinstance(config, dict):
        raise InputError(f"--config-json is not an object. {remedy}")
    if unknown := [key for key in config if key not in CONFIG_KEYS]:
        raise InputError(f"--config-json has no setting {unknown[0]!r}. {remedy}")
    return {key: value for key, value in config.items() if value is not None}
