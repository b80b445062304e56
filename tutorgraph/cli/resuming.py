"""`resume`, `update`, `revise`, `correct` and `restore`: more work on a listed thread."""

import argparse
from copy import deepcopy
from pathlib import Path
from typing import Any

from tutorgraph.checkpoints.locks import taken_over
from tutorgraph.checkpoints.threads import Thread, find_thread, save_thread
from tutorgraph.cli.confirmations import ACCEPT, checked, edited
from tutorgraph.cli.console import Result, say
from tutorgraph.cli.outcome import outcome
from tutorgraph.cli.runner import run_thread
from tutorgraph.cli.settings import check_settings, given_settings
from tutorgraph.errors import InputError


def resume(arguments: argparse.Namespace) -> Result:
    thread = find_thread(arguments.thread)
    with taken_over(thread) as connection:
        take_answer(thread, arguments)
        if thread.finished and thread.status in ("complete", "cancelled"):
            return outcome(thread)
        return go_on(thread, connection, arguments, {"action": "retry"} if thread.finished else None)


def update(arguments: argparse.Namespace) -> Result:
    options = {name: getattr(arguments, name) for name in ("exclude", "include", "notes", "depth")}
    return change(arguments, {"action": "update", **options})


def restore(arguments: argparse.Namespace) -> Result:
    return change(arguments, {"action": "restore", "to": arguments.to})


def correct(arguments: argparse.Namespace) -> Result:
    authors = arguments.authors and [name.strip() for name in arguments.authors if name.strip()]
    correction = {"title": arguments.title, "authors": authors, "year": arguments.year}
    return change(arguments, {"action": "correct", "source": arguments.source, "correction": correction})


def revise(arguments: argparse.Namespace) -> Result:
    request = {name: getattr(arguments, name) for name in ("chapter", "block", "title", "move_to", "delete")}
    request |= {"action": "revise", "instruction": (arguments.instruction or "").strip()}
    given = {arguments.text, arguments.title, arguments.move_to, arguments.delete or request["instruction"] or None}
    if given == {None}:
        raise InputError("Give an instruction for the model, or one of --text, --title, --move-to and --delete.")
    if arguments.text is not None:
        from tutorgraph.sources.user_files import read_text

        request |= {"text": read_text(file := Path(arguments.text)), "folder": str(file.absolute().parent)}
    return change(arguments, request)


def change(arguments: argparse.Namespace, request: dict[str, Any]) -> Result:
    thread = find_thread(arguments.thread)
    with taken_over(thread) as connection:
        if not thread.finished:
            raise InputError(f"Thread {thread.id} has work under way. Finish it with `tutorgraph resume {thread.id}`.")
        return go_on(thread, connection, arguments, request)


def go_on(thread: Thread, connection: Any, arguments: argparse.Namespace, change: dict[str, Any] | None) -> Result:
    before = deepcopy(thread)
    if change:
        thread.request, thread.request_follows, thread.finished = {"change": change}, None, False
        thread.settings.pop("yes", None)  # it was given for the first plan; an update may cost as much again
    if overrides := given_settings(arguments):
        thread.settings |= overrides
        check_settings(thread.settings)
    thread.status, thread.reason = "running", None
    save_thread(thread)
    try:
        return run_thread(thread, connection, ask=not getattr(arguments, "json", False), refusable=bool(change))
    except InputError:
        before.answer = None  # it may be what was refused
        save_thread(before)
        raise


def take_answer(thread: Thread, arguments: argparse.Namespace) -> None:
    """An answer is only ever for the question that was last shown."""
    answer: dict[str, Any]
    if arguments.edit is not None:
        answer = edited(Path(arguments.edit))
    elif arguments.feedback is not None:
        answer = {"action": "feedback", "text": arguments.feedback}
    elif arguments.accept or arguments.cancel:
        answer = ACCEPT if arguments.accept else {"action": "cancel"}
    else:
        return
    if thread.question and thread.status == "waiting":
        thread.answer = checked(thread.question, answer)
    elif answer in (ACCEPT, thread.answer):  # the same command again, after a crash or a pause
        say(f"Thread {thread.id} is not waiting for an answer, so none was given.")
    else:
        raise InputError(
            f"Thread {thread.id} is not waiting for an answer. Go on with `tutorgraph resume {thread.id}`, "
            f"or remove it with `tutorgraph delete {thread.id}`."
        )
