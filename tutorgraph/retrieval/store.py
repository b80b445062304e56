"""An index on disk: one SQLite file, changed only in whole transactions."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tutorgraph.errors import InputError, RunFailed
from tutorgraph.sources.records import passage_from
from tutorgraph.state.passages import Passage

FORMAT = 2
WAIT_SECONDS = 600  # for another process that is writing
# What reading each file showed, so that one which is not used need not be read again to be sorted.
SURVEYS = "CREATE TABLE surveys (key TEXT PRIMARY KEY, facts TEXT NOT NULL, shingles BLOB NOT NULL)"
SCHEMA = [
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL)",
    # What was last seen at each path, so that an unchanged file need not be opened.
    "CREATE TABLE files (place BLOB PRIMARY KEY, stamp TEXT NOT NULL, digest TEXT NOT NULL)",
    # Material that was remembered, not read from a file, has no digest.
    """CREATE TABLE documents (number INTEGER PRIMARY KEY, name TEXT NOT NULL, digest TEXT, listed INTEGER NOT NULL,
        about TEXT NOT NULL, note TEXT NOT NULL DEFAULT '', linked TEXT NOT NULL DEFAULT '{}',
        read_with TEXT NOT NULL DEFAULT '')""",
    # `extra` is a JSON object of the passage's other fields, so that a new field needs no new column.
    """CREATE TABLE passages (row INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL, id TEXT NOT NULL,
        position INTEGER NOT NULL, page INTEGER, kind TEXT NOT NULL, headings TEXT NOT NULL, images TEXT NOT NULL,
        text TEXT NOT NULL, extra TEXT NOT NULL)""",
    "CREATE INDEX passages_by_id ON passages (id)",
    "CREATE INDEX passages_by_document ON passages (document, position)",
    "CREATE TABLE postings (term TEXT, batch INTEGER, entries BLOB NOT NULL, PRIMARY KEY (term, batch)) WITHOUT ROWID",
    "CREATE TABLE vectors (id TEXT PRIMARY KEY, vector BLOB NOT NULL)",
    SURVEYS,
]
# Format 1 can be read as it is. No passage changes here: its documents merely count as read by older readers.
UPGRADE_FROM_1 = ["ALTER TABLE documents ADD COLUMN read_with TEXT NOT NULL DEFAULT ''", SURVEYS]
OWN_COLUMNS = ("id", "source", "position", "page", "kind", "headings", "images", "text")


def connect(index: Path) -> sqlite3.Connection:
    database = sqlite3.connect(index, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        version = stored_format(database)
    except sqlite3.DatabaseError:
        database.close()
        raise
    if version > FORMAT:
        database.close()
        raise InputError(f"{index} was written by a newer tutorgraph (format {version}). Upgrade tutorgraph.")
    return database


@contextmanager
def explained(index: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise RunFailed(f"Cannot use the index {index}: {error}. Check free space and permissions.") from None
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise InputError(f"The index {index} is damaged ({error}). Remove it and add its files again.") from None


@contextmanager
def writing(index: Path) -> Iterator[sqlite3.Connection]:
    """Readers see the old index until this ends well."""
    from filelock import FileLock

    index.parent.mkdir(parents=True, exist_ok=True)
    # SQLite does not wait for its own lock while a new file changes to write-ahead logging.
    with FileLock(f"{index}.lock"), explained(index), closing(connect(index)) as database:
        # With a database server, several machines share this folder, and a write-ahead log needs shared memory.
        if not os.environ.get("TUTORGRAPH_DATABASE_URL"):
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
        elif database.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            database.execute("PRAGMA journal_mode = DELETE")
        database.execute("BEGIN IMMEDIATE")
        if (version := stored_format(database)) < FORMAT:
            for statement in UPGRADE_FROM_1 if version else SCHEMA:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {FORMAT}")
        yield database
        database.execute("COMMIT")


def stored_format(database: sqlite3.Connection) -> int:
    """0 for an index that was never completed."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def setting(database: sqlite3.Connection, name: str, default: Any = None) -> Any:
    found = database.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    if not found:
        return default
    return found[0] if isinstance(found[0], bytes) else json.loads(found[0])


def put_setting(database: sqlite3.Connection, name: str, value: object) -> None:
    stored = value if isinstance(value, bytes) else json.dumps(value)
    database.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, stored])


def add_passages(database: sqlite3.Connection, document: int, passages: Sequence[Passage]) -> None:
    rows = [(document, *columns(passage)) for passage in passages]
    database.executemany("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def columns(passage: Passage) -> tuple[object, ...]:
    place = (passage.id, passage.position, passage.page, passage.kind, json.dumps(passage.headings))
    images = json.dumps([asdict(image) for image in passage.images])
    extra = {name: value for name, value in vars(passage).items() if name not in OWN_COLUMNS}
    return *place, images, storable(passage.text), json.dumps(extra)


def stored_passage(source: str, stored: Sequence[Any]) -> Passage:
    """The inverse of `columns`."""
    key, position, page, kind, headings, images, text, extra = stored
    fields = {"id": key, "source": source, "text": text, "page": page, "position": position, "kind": kind}
    stated = json.loads(extra) if extra.startswith("{") else {}  # format 1 has a list here, of no use now
    others = {name: value for name, value in stated.items() if hasattr(Passage, name)}
    return passage_from(fields | others | {"headings": json.loads(headings), "images": json.loads(images)})


def storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def remove_document(database: sqlite3.Connection, number: int) -> None:
    database.execute("DELETE FROM passages WHERE document = ?", [number])
    database.execute("DELETE FROM documents WHERE number = ?", [number])
