"""Removing what is no longer wanted."""

import shutil
import time
from contextlib import closing, suppress
from pathlib import Path

from tutorgraph.checkpoints.database import database_url, storage_errors
from tutorgraph.checkpoints.journal import Journal
from tutorgraph.checkpoints.threads import LISTED, Thread, unlist_thread
from tutorgraph.home import run_folder

KEPT_SECONDS = 90 * 24 * 3600


def erase(thread: Thread) -> None:
    """Removes all that is stored for a thread, which the caller has locked. Its output folder is the user's."""
    unlist_thread(thread)
    if database_url():
        from tutorgraph.checkpoints.savers import open_saver

        with open_saver(thread) as saver, closing(Journal(thread.run_id)) as journal, storage_errors():
            saver.delete_thread(thread.run_id)
            journal.erase()
    # Windows cannot remove the lock while it is held; a later sweep will.
    shutil.rmtree(run_folder(thread.run_id), ignore_errors=True)


def sweep() -> None:
    """Removes the folders of embedded and Studio runs, which no thread owns, once they have long lain untouched."""
    oldest = time.time() - KEPT_SECONDS
    for folder in run_folder("").glob("*"):
        if not (folder / LISTED).exists() and untouched_since(folder, oldest):
            shutil.rmtree(folder, ignore_errors=True)


def untouched_since(folder: Path, moment: float) -> bool:
    with suppress(OSError):  # not a folder, or another process is sweeping it
        return folder.stat().st_mtime < moment and all(file.stat().st_mtime < moment for file in folder.iterdir())
    return False
