"""The list of threads: what each was asked to do, and how it last stood."""

import json
import re
import uuid
from contextlib import closing
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from tutorgraph.checkpoints.database import FORMAT, Database, Statement, check_format, storage_errors
from tutorgraph.errors import InputError
from tutorgraph.home import home, run_folder

SCHEMA = ["CREATE TABLE IF NOT EXISTS tutorgraph_threads (id TEXT PRIMARY KEY, run_id TEXT, record TEXT)"]
THREAD_ID = re.compile(r"\w[\w.-]{0,99}")
LISTED = "listed"  # marks the folder of a thread, whichever database lists it, as not to be swept


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass
class Thread:
    id: str
    kind: str  # book or research
    title: str
    settings: dict[str, Any] = field(default_factory=dict)  # the graph's context, with every override so far
    # What the user asked for is noted here before the graph hears of it, so that no crash can lose it.
    request: dict[str, Any] | None = None  # the graph's input: a new run, or a change
    request_follows: str | None = None  # the checkpoint that was the latest when it was first sent; "" for none
    question: dict[str, Any] | None = None  # the confirmation last shown: id, kind, summary, value
    answer: dict[str, Any] | None = None  # the answer to that one
    status: str = "running"  # stays so after a crash; `truthful` tells the two apart
    finished: bool = False  # whether the graph has reached its end, so that only a new request can move it
    reason: str | None = None  # why it paused or failed
    warnings: list[str] = field(default_factory=list)
    out_dir: str | None = None
    counts: dict[str, int] = field(default_factory=dict)  # a report's block_count and citation_count
    version: int = 0  # which of its versions the finished document is
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)  # names all that is stored; the id names no file
    created: str = field(default_factory=now)
    updated: str = field(default_factory=now)
    format: int = FORMAT

    @property
    def product(self) -> str:
        return "book" if self.kind == "book" else "report"


def thread_list() -> closing[Database]:
    return closing(Database(home() / "threads.sqlite", SCHEMA, shared=True))


def write(statement: Statement) -> int:
    with thread_list() as database:
        return database.write(statement)


def parse(record: str) -> Thread:
    fields = json.loads(record)
    check_format(fields["format"], f"Thread {fields['id']}")
    return Thread(**fields)


def add_thread(thread: Thread) -> None:
    if not THREAD_ID.fullmatch(thread.id):
        raise InputError(
            f"{thread.id!r} cannot be a thread id. Use up to 100 letters, digits, dots, hyphens and underscores, "
            "starting with a letter or digit."
        )
    with storage_errors():
        (run_folder(thread.run_id) / LISTED).mkdir(parents=True)
    row = (thread.id, thread.run_id, json.dumps(asdict(thread)))
    if not write(("INSERT INTO tutorgraph_threads VALUES (?, ?, ?) ON CONFLICT DO NOTHING", row)):
        raise InputError(
            f"Thread {thread.id} already exists, and was left as it is. Go on with `tutorgraph resume {thread.id}`, "
            f"choose another --thread, or remove it with `tutorgraph delete {thread.id}`."
        )


def save_thread(thread: Thread) -> None:
    thread.updated = now()
    write(("UPDATE tutorgraph_threads SET record = ? WHERE run_id = ?", (json.dumps(asdict(thread)), thread.run_id)))


def unlist_thread(thread: Thread) -> None:
    write(("DELETE FROM tutorgraph_threads WHERE run_id = ?", [thread.run_id]))


def find_thread(thread_id: str) -> Thread:
    with thread_list() as database:
        valid = THREAD_ID.fullmatch(thread_id)
        if valid and (rows := database.read("SELECT record FROM tutorgraph_threads WHERE id = ?", thread_id)):
            return parse(rows[0][0])
    raise InputError(f"There is no thread {thread_id!r}. `tutorgraph runs` lists the threads.")


def all_threads() -> list[Thread]:
    """The most recently active first."""
    with thread_list() as database:
        threads = [parse(record) for (record,) in database.read("SELECT record FROM tutorgraph_threads")]
    return sorted(threads, key=lambda thread: thread.updated, reverse=True)
