"""What a run has already paid for. It is written as each reply arrives, ahead of the checkpoint that will hold it."""

import json
from dataclasses import astuple, dataclass
from typing import Any

from tutorgraph.checkpoints.database import Database, Statement
from tutorgraph.home import run_folder

SCHEMA = [
    "CREATE TABLE IF NOT EXISTS tutorgraph_journal (run_id TEXT, key TEXT, value TEXT, PRIMARY KEY (run_id, key))",
    """CREATE TABLE IF NOT EXISTS tutorgraph_usage (
        run_id TEXT, stage TEXT, position BIGINT, calls BIGINT, input_tokens BIGINT, cached_tokens BIGINT,
        output_tokens BIGINT, cost DOUBLE PRECISION, PRIMARY KEY (run_id, stage))""",
]
KEEP = "INSERT INTO tutorgraph_journal VALUES (?, ?, ?) ON CONFLICT (run_id, key) DO UPDATE SET value = excluded.value"
CHARGE = """
    INSERT INTO tutorgraph_usage AS so_far
    VALUES (?, ?, (SELECT count(*) FROM tutorgraph_usage WHERE run_id = ?), ?, ?, ?, ?, ?)
    ON CONFLICT (run_id, stage) DO UPDATE SET
        calls = so_far.calls + excluded.calls,
        input_tokens = so_far.input_tokens + excluded.input_tokens,
        cached_tokens = so_far.cached_tokens + excluded.cached_tokens,
        output_tokens = so_far.output_tokens + excluded.output_tokens,
        cost = so_far.cost + excluded.cost"""
USAGE = """SELECT stage, calls, input_tokens, cached_tokens, output_tokens, cost
    FROM tutorgraph_usage WHERE run_id = ? ORDER BY position"""


@dataclass
class Usage:
    calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


class Journal:
    """Safe to share between threads. It opens on first use, and again after `close`."""

    def __init__(self, run_id: str) -> None:
        self.run_id = run_id
        self.database = Database(run_folder(run_id) / "journal.sqlite", SCHEMA)

    def recall(self, key: str) -> Any | None:
        rows = self.database.read("SELECT value FROM tutorgraph_journal WHERE run_id = ? AND key = ?", self.run_id, key)
        return json.loads(rows[0][0]) if rows else None

    def keep(self, key: str, value: Any) -> None:
        self.database.write(self.keeping(key, value))

    def charge(self, stage: str, usage: Usage, keep: tuple[str, Any] | None = None) -> None:
        """Adds to a stage's usage and keeps the reply, both or neither."""
        charging = (CHARGE, (self.run_id, stage, self.run_id, *astuple(usage)))
        self.database.write(charging, *([self.keeping(*keep)] if keep else []))

    def usage(self) -> dict[str, Usage]:
        """By stage, in the order in which the stages began."""
        return {stage: Usage(*figures) for stage, *figures in self.database.read(USAGE, self.run_id)}

    def erase(self) -> None:
        tables = ("tutorgraph_journal", "tutorgraph_usage")
        self.database.write(*((f"DELETE FROM {table} WHERE run_id = ?", [self.run_id]) for table in tables))

    def close(self) -> None:
        self.database.close()

    def keeping(self, key: str, value: Any) -> Statement:
        # Escaped to ASCII, since a reply may hold a NUL or half a surrogate pair, which the databases refuse.
        return KEEP, (self.run_id, key, json.dumps(value))
