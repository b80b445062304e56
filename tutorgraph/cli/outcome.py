"""How a thread stands, as JSON, as words and as an exit code."""

from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tutorgraph.checkpoints.database import StorageFailed
from tutorgraph.checkpoints.journal import Journal, Usage
from tutorgraph.checkpoints.threads import Thread
from tutorgraph.cli.confirmations import edit_file, how_to_answer
from tutorgraph.cli.console import Result, say, table

DELIVERED = ("complete", "partial")
EXIT_CODES = {"complete": 0, "failed": 1, "cancelled": 1, "waiting": 3, "paused": 4, "partial": 5}


def usage_by_stage(thread: Thread) -> dict[str, Usage]:
    with closing(Journal(thread.run_id)) as journal:
        return journal.usage()


def total_usage(thread: Thread) -> Usage:
    return sum(usage_by_stage(thread).values(), Usage())


def usage_table(stages: dict[str, Usage]) -> str:
    total = sum(stages.values(), Usage())
    rows = [["Stage", "Calls", "Input", "Cached", "Output", "USD"]]
    for stage, usage in [*stages.items(), ("total", total)]:
        counts = (usage.calls, usage.input_tokens, usage.cached_tokens, usage.output_tokens)
        rows.append([stage, *(f"{count:,}" for count in counts), f"{usage.cost:.4f}"])
    return table([row if total.cost else row[:-1] for row in rows], figures=True)


def waiting_for(thread: Thread) -> str | None:
    return thread.question["kind"] if thread.question and thread.status == "waiting" else None


def run_json(thread: Thread, stages: dict[str, Usage] | None) -> dict[str, Any]:
    file = edit_file(thread)
    counts = {"block_count": 0, "citation_count": 0} | thread.counts if thread.kind == "research" else {}
    return {
        "thread_id": thread.id,
        "status": thread.status,
        "waiting_for": waiting_for(thread),
        "summary": thread.question["summary"] if thread.question and waiting_for(thread) else None,
        "edit_file": str(file) if file else None,
        "out_dir": thread.out_dir,
        "warnings": thread.warnings,
        "error": thread.reason,
        "usage": None if stages is None else asdict(sum(stages.values(), Usage())),
        **counts,
    }


def next_step(thread: Thread) -> str:
    resume = f"  tutorgraph resume {thread.id}"
    reason = f" {thread.reason}" if thread.reason else ""
    match thread.status:
        case "waiting":
            ways = how_to_answer(thread)
            return f"Thread {thread.id} is waiting on the {waiting_for(thread)}. Answer with one of:\n{ways}"
        case "paused":
            overrides = "--model, --base-url, --max-tokens and --max-cost can be changed there"
            return f"Paused.{reason}\nThe work so far is saved. Go on with this ({overrides}):\n{resume}"
        case "partial":
            return f"The {thread.product} has gaps, which it names. Retry only those with:\n{resume}"
        case "failed":
            return f"Failed.{reason}\nThe work so far is saved. Try again with:\n{resume}"
        case "interrupted":
            return f"Interrupted. The work so far is saved. Go on with:\n{resume}"
    return f"Thread {thread.id} is {thread.status}.{reason}"


def file_to_open(thread: Thread) -> str:
    if thread.out_dir and (page := Path(thread.out_dir) / "index.html").exists():
        return f"Open {page}"
    if thread.out_dir and thread.status in DELIVERED:
        return f"{thread.out_dir} is gone. `tutorgraph export {thread.id} --format html --out DIR` writes it again."
    return ""


def outcome(thread: Thread, said: Collection[str] = (), exit_code: int | None = None) -> Result:
    """Tells the user what they have not yet been told. `said` holds the warnings and questions already shown."""
    stages = None
    with suppress(StorageFailed):  # the failure to tell of is the one that stopped the run
        stages = usage_by_stage(thread)
    for warning in thread.warnings:
        if warning not in said:
            say(f"Warning: {warning}")
    value = run_json(thread, stages)
    if value["summary"] and value["summary"] not in said:
        say(f"\n{value['summary']}")
    if stages and thread.status != "waiting":
        say(f"\n{usage_table(stages)}")
    say(f"\n{next_step(thread)}")
    return value, file_to_open(thread) if thread.status in DELIVERED else "", exit_code or EXIT_CODES[thread.status]
