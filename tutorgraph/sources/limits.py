"""What one file may cost."""

import faulthandler
import os
import sys
import threading
from pathlib import Path

from tutorgraph.errors import InputError

MAX_FILE_BYTES = 500_000_000
MAX_TEXT_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PAGES = 10_000
MAX_MARKDOWN_ITEMS = 150_000  # table cells and list items
MAX_NESTING = 50
MAX_PICTURE_BYTES = 10_000_000
MAX_PARSER_MEMORY = 4_000_000_000
TIMEOUT_VARIABLE = "TUTORGRAPH_READ_TIMEOUT"
is_worker = threading.Event()  # set in a process that exists only to parse


def patience(size: int = 0) -> float:
    """Seconds that a parser may spend on a file of this size, or on ten pages of a PDF."""
    chosen = os.environ.get(TIMEOUT_VARIABLE)
    try:
        seconds = float(chosen) if chosen else 30 + size / 100_000
    except ValueError:
        seconds = 0
    if not 0 < seconds < 1e6:
        raise InputError(f"{TIMEOUT_VARIABLE} must be a number of seconds above 0, not '{chosen}'.")
    return seconds


def restart_watchdog(size: int = 0) -> None:
    """The watchdog is a C thread, so it ends a parser that is stuck in native code too. It ends only a worker."""
    if is_worker.is_set():
        faulthandler.dump_traceback_later(patience(size), exit=True, file=2)


def worker_environment() -> dict[str, str]:
    """A worker finds the modules that this process does, and computes on one thread."""
    places = [*filter(None, sys.path), str(Path(__file__).parents[2])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(places), "OPENBLAS_NUM_THREADS": "1"}
