"""One way to SQLite and PostgreSQL, for the few statements that read the same in both."""

import os
import re
import sqlite3
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tutorgraph.errors import InputError, RunFailed
from tutorgraph.home import home

FORMAT = 1
SCHEMA_LOCK = 0x7475746F72  # any fixed number: PostgreSQL's CREATE TABLE IF NOT EXISTS is not safe from races
Statement = tuple[str, Sequence[Any]]


class StorageFailed(RunFailed):
    """The disk or the database cannot be used for now. What was saved before is intact."""


def database_url() -> str | None:
    return os.environ.get("TUTORGRAPH_DATABASE_URL") or None


def check_format(found: int, what: str) -> None:
    if found > FORMAT:
        raise InputError(f"{what} was made by a newer tutorgraph (format {found}). Upgrade tutorgraph to open it.")


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise StorageFailed(
            f"Cannot use the data in {home()}: {error}. Check that the disk has room and that the folder is writable."
        ) from error
    except postgres_errors() as error:
        raise StorageFailed(f"Cannot use the database of TUTORGRAPH_DATABASE_URL: {first_line(error)}") from None


def postgres_errors() -> tuple[type[Exception], ...]:
    return (sys.modules["psycopg"].Error,) if "psycopg" in sys.modules else ()


def first_line(error: Exception) -> str:
    return re.sub(r"\s+", " ", str(error).partition("\n")[0])


def connect_postgres(url: str) -> Any:
    try:
        import psycopg
    except ImportError:
        raise InputError('TUTORGRAPH_DATABASE_URL needs the postgres extra: pip install ".[postgres]"') from None
    # libpq's complaints about a malformed address quote it, password and all.
    try:
        given = psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.Error:
        given = None
    if given is None or re.search(r"@[^/?]*@|://[^@/]*:[^@/]*/[^?]*@", url):
        raise InputError(
            "TUTORGRAPH_DATABASE_URL must look like postgresql://user:password@host/database, "
            "with @, / and % in the password written as %40, %2F and %25."
        )
    return psycopg.connect(url, autocommit=True, connect_timeout=int(given.get("connect_timeout") or 10))


def connect_sqlite(path: Path, *, shared: bool = False) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
    found = connection.execute("PRAGMA user_version").fetchone()[0]
    check_format(found, str(path))
    # A write-ahead log makes a commit one write with no fsync, which outlives the process. Switching to it does not
    # wait for other writers, though, so a file that many processes create at once does without.
    if not shared:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA journal_mode = WAL")
    if not found:
        connection.execute(f"PRAGMA user_version = {FORMAT}")
    return connection


class Database:
    """Tables in the file at `path` or, under TUTORGRAPH_DATABASE_URL, in PostgreSQL. Opens on first use."""

    def __init__(self, path: Path, schema: Sequence[str], *, shared: bool = False) -> None:
        self.path, self.schema, self.shared = path, schema, shared
        self.url = database_url()
        self.connection: Any = None
        self.lock = threading.Lock()

    def read(self, sql: str, *values: Any) -> list[Any]:
        with self.lock, storage_errors():
            if not (self.connection or self.url or self.path.exists()):
                return []
            return list(self.execute(sql, values).fetchall())

    def write(self, *statements: Statement) -> int:
        """Runs the statements as one transaction, and returns the number of rows that they changed."""
        with self.lock, storage_errors(), self.transaction():
            return sum(self.execute(sql, values).rowcount for sql, values in statements)

    def close(self) -> None:
        with self.lock:
            if self.connection:
                self.connection.close()
                self.connection = None

    def execute(self, sql: str, values: Sequence[Any]) -> Any:
        return self.connected().execute(sql.replace("?", "%s") if self.url else sql, values)

    def transaction(self) -> Any:
        return self.connected().transaction() if self.url else self.connected()

    def connected(self) -> Any:
        if self.connection is None or (self.url and self.connection.closed):
            if self.url:
                connection = connect_postgres(self.url)
                connection.execute(";".join([f"SELECT pg_advisory_xact_lock({SCHEMA_LOCK})", *self.schema]))
            else:
                connection = connect_sqlite(self.path, shared=self.shared)
                connection.executescript(";".join(self.schema))
            self.connection = connection
        return self.connection
