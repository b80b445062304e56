"""One runner per thread. The system or the database frees a lock when its process dies, so none goes stale."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from tutorgraph.checkpoints.database import connect_postgres, database_url, storage_errors
from tutorgraph.checkpoints.threads import Thread, find_thread
from tutorgraph.errors import InputError
from tutorgraph.home import run_folder

PATIENCE = 0.3  # seconds: enough to outwait `runs`, which takes a lock for an instant to see whether it is free


class Busy(InputError):
    def __init__(self, thread: Thread) -> None:
        super().__init__(
            f"Thread {thread.id} is already running in another process. Wait for that one to end, or stop it."
        )


@contextmanager
def locked(thread: Thread, patience: float = PATIENCE) -> Iterator[Any]:
    """On PostgreSQL, yields the connection that holds the lock: a runner that saves through it cannot outlive it."""
    if url := database_url():
        with storage_errors():
            connection = connect_postgres(url)
        with closing(connection):
            if not advisory_lock(connection, int(thread.run_id[:15], 16), patience):
                raise Busy(thread)
            yield connection
        return

    from filelock import FileLock, Timeout

    lock = FileLock(run_folder(thread.run_id) / "lock")
    with storage_errors():
        try:
            lock.acquire(timeout=patience, poll_interval=0.01)
        except Timeout:
            raise Busy(thread) from None
    try:
        yield None
    finally:
        lock.release()


@contextmanager
def taken_over(thread: Thread) -> Iterator[Any]:
    """Locks a listed thread, unless it has moved on since it was read: an answer would meet the wrong question."""
    with locked(thread) as connection:
        if find_thread(thread.id) != thread:
            raise Busy(thread)
        yield connection


def advisory_lock(connection: Any, key: int, patience: float) -> bool:
    # Polled, because a session that waits in pg_advisory_lock deadlocks with the holder's CREATE INDEX CONCURRENTLY.
    deadline = time.monotonic() + patience
    with storage_errors():
        while not connection.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()[0]:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.01)
    return True


def truthful(thread: Thread) -> Thread:
    """The thread as it stands now. One that is listed as running, but that nobody holds, was interrupted."""
    if thread.status != "running":
        return thread
    try:
        with locked(thread, patience=0.02):
            latest = find_thread(thread.id)  # its runner may have finished a moment ago
    except InputError:  # held, or just deleted
        return thread
    return replace(latest, status="interrupted") if latest.status == "running" else latest
