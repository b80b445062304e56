"""Taking a locked thread as far as it will go, and recording how it stands."""

import errno
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tutorgraph.checkpoints.database import StorageFailed
from tutorgraph.checkpoints.threads import Thread, save_thread
from tutorgraph.cli.confirmations import ACCEPT, ask_in_place, has_terminal
from tutorgraph.cli.console import Result, one_line, say
from tutorgraph.cli.outcome import outcome, total_usage
from tutorgraph.cli.settings import check_options, check_settings
from tutorgraph.cli.signals import Stopped
from tutorgraph.errors import InputError, RunFailed

if TYPE_CHECKING:
    from langgraph.types import StateSnapshot

NO_MODEL = (
    "No model is named, so the {product} will be in its sources' own words. To have a model write it, add "
    "--model NAME (and --base-url URL), or set TUTORGRAPH_MODEL."
)


def run_thread(thread: Thread, connection: Any, *, ask: bool, refusable: bool) -> Result:
    """With `refusable`, bad input that is found before any call or answer raises InputError, and leaves no trace."""
    said: set[str] = set()
    try:
        if thread.request and "change" not in thread.request and thread.request_follows is None:
            check_new(thread)
        advance(thread, connection, said, ask=ask and has_terminal(), refusable=refusable)
    except Stopped as stopped:
        if thread.status == "running":
            thread.status = "interrupted"
            return outcome(thread, said, stopped.exit_code)
    except RunFailed as error:
        fail(thread, str(error))
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fail(thread, f"{error}. The disk is full: make room on it." if full else f"{error}.")
    return outcome(thread, said)


def check_new(thread: Thread) -> None:
    from tutorgraph.state.options import BookOptions, ResearchOptions

    check_options(BookOptions if thread.kind == "book" else ResearchOptions, thread.request or {})
    check_settings(thread.settings)
    if not thread.settings.get("model"):
        say(NO_MODEL.format(product=thread.product))


def advance(thread: Thread, connection: Any, said: set[str], *, ask: bool, refusable: bool) -> None:
    from pydantic import ValidationError

    from tutorgraph.cli.invoking import open_graph

    calls_before, was_asked = total_usage(thread).calls, False
    with open_graph(thread, connection, said) as graph:
        while True:
            try:
                record(thread, graph.invoke())
            except ValidationError as error:
                if not (thread.question and thread.answer):
                    raise
                # The graph refused an edit for what only it can know, and still waits.
                problem = error.errors()[0]["msg"].removeprefix("Value error, ")
                thread.answer, thread.status = None, "waiting"
                save_thread(thread)
                if not was_asked:
                    raise InputError(problem) from None
                say(problem)
            except InputError as error:
                if not refusable or total_usage(thread).calls > calls_before:
                    raise RunFailed(str(error)) from None
                graph.withdraw_request()
                raise
            if not thread.question or thread.status != "waiting":
                return
            is_accepted = thread.settings.get("yes") and not thread.question.get("needs_answer")
            answer = ACCEPT if is_accepted else ask_in_place(thread) if ask else None
            if answer is None:
                return
            thread.answer, thread.status, refusable = answer, "running", False
            was_asked = ask
            save_thread(thread)


def record(thread: Thread, state: "StateSnapshot") -> None:
    values = state.values
    # A step that paused once keeps that interrupt beside the result that it has had since.
    stops = [stop for task in state.tasks if task.result is None for stop in task.interrupts]
    pauses = [stop.value["summary"] for stop in stops if stop.value["kind"] == "paused"]
    thread.request = thread.question = None
    if pauses:
        thread.status, thread.reason = "paused", pauses[0]
    elif stops:
        thread.status, thread.question, thread.answer = "waiting", {**stops[0].value, "id": stops[0].id}, None
    else:
        thread.status, thread.reason = values["status"], values.get("error")
        thread.finished = True
    document = values.get(thread.product) or {}
    proposed = (thread.question or {}).get("value")
    titled = document or (proposed if isinstance(proposed, dict) else {})
    thread.title = one_line(titled.get("title") or thread.title)
    thread.warnings = values.get("warnings", [])
    thread.version = values.get("version", 0)
    thread.out_dir = values.get("out_dir") or thread.out_dir
    thread.counts = {name: document[name] for name in ("block_count", "citation_count") if name in document}
    save_thread(thread)


def fail(thread: Thread, reason: str) -> None:
    thread.status, thread.reason, thread.finished = "failed", reason, False
    with suppress(StorageFailed):  # it is then listed as interrupted, and resumes all the same
        save_thread(thread)
