"""`export`, which reads a thread's checkpoint or a JSON file, and calls no model."""

import argparse
from pathlib import Path

from tutorgraph.checkpoints.savers import stored_document
from tutorgraph.checkpoints.threads import find_thread
from tutorgraph.cli.console import Result, say
from tutorgraph.cli.starting import absolute
from tutorgraph.errors import InputError
from tutorgraph.render.exports import formats

OPTIONS = ("citation_style", "author", "course", "term", "cover", "paper", "copy")


def export(arguments: argparse.Namespace) -> Result:
    out, stored = absolute(arguments.out), None
    is_file = arguments.thread.lower().endswith(".json") or Path(arguments.thread).name != arguments.thread
    thread = None if is_file else find_thread(arguments.thread)
    if thread and (not (stored := stored_document(thread)) or stored["status"] not in ("complete", "partial")):
        raise InputError(
            f"Thread {thread.id} has no finished {thread.product} to export. See `tutorgraph show {thread.id}`."
        )
    options = {name: getattr(arguments, name) for name in OPTIONS}
    warnings = formats.export(stored or absolute(arguments.thread), arguments.format, out, **options)
    if thread and stored and stored["status"] == "partial":
        warnings.append(f"The {thread.product} has gaps, which it names. `tutorgraph resume {thread.id}` retries them.")
    for warning in warnings:
        say(f"Warning: {warning}")
    value = {"thread_id": thread and thread.id, "format": arguments.format, "out": out, "warnings": warnings}
    return value, f"Wrote {out}", 0
