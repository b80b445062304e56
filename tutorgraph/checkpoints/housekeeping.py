"""Removing what is no longer wanted."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from tutorgraph.checkpoints.threads import listed_run_ids
from tutorgraph.home import run_folder

KEPT_SECONDS = 90 * 24 * 3600


def sweep() -> None:
    """Removes the folders of embedded and Studio runs, which no thread owns, once they have long lain untouched."""
    oldest = time.time() - KEPT_SECONDS
    abandoned = [folder for folder in run_folder("").glob("*/") if untouched_since(folder, oldest)]
    listed = listed_run_ids() if abandoned else set()
    for folder in abandoned:
        if folder.name not in listed:
            shutil.rmtree(folder, ignore_errors=True)


def untouched_since(folder: Path, moment: float) -> bool:
    with suppress(OSError):  # another process is sweeping it
        return folder.stat().st_mtime < moment and all(file.stat().st_mtime < moment for file in folder.iterdir())
    return False
