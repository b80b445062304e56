"""`export`, which reads the thread's checkpoint and calls no model."""

import argparse
from pathlib import Path

from tutorgraph.checkpoints.savers import stored_document
from tutorgraph.checkpoints.threads import find_thread
from tutorgraph.cli.console import Result, say
from tutorgraph.cli.starting import absolute
from tutorgraph.errors import InputError
from tutorgraph.render.exports import formats
from tutorgraph.state.document import load_document


def export(arguments: argparse.Namespace) -> Result:
    thread, out = find_thread(arguments.thread), Path(absolute(arguments.out))
    stored = stored_document(thread)
    if not stored or stored["status"] not in ("complete", "partial"):
        raise InputError(
            f"Thread {thread.id} has no finished {thread.product} to export. See `tutorgraph show {thread.id}`."
        )
    warnings = formats.export(load_document(stored), arguments.format, out)
    if stored["status"] == "partial":
        warnings.append(f"The {thread.product} has gaps, which it names. `tutorgraph resume {thread.id}` retries them.")
    for warning in warnings:
        say(f"Warning: {warning}")
    value = {"thread_id": thread.id, "format": arguments.format, "out": str(out), "warnings": warnings}
    return value, f"Wrote {out}", 0
