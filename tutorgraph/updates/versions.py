"""Every finished version of a document. They are kept in the journal, so that checkpoints do not grow with them."""

from datetime import UTC, datetime
from typing import Any

from tutorgraph.checkpoints.journal import Journal

Stored = dict[str, Any]


def list_versions(journal: Journal) -> list[Stored]:
    return journal.recall("versions") or []


def load_version(journal: Journal, number: int) -> Stored | None:
    """Return its `document`, the passages that were `known` then, and its `depth`."""
    return journal.recall(f"version {number}")


def save_version(journal: Journal, version: Stored, made_by: str, change: int, number: int = 0) -> int:
    """Keep a version, in place of `number` if given. A step that runs again finds its `change`, and adds none."""
    listed, document = list_versions(journal), version["document"]
    repeated = (entry["number"] for entry in listed[-1:] if entry["change"] == change)
    number = number or next(repeated, len(listed) + 1)
    entry = {
        "number": number,
        "made_by": made_by,
        "change": change,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "chapters": sum(chapter["content_type"] != "overview" for chapter in document["chapters"]),
    }
    journal.keep(f"version {number}", version)
    journal.keep("versions", [*listed[: number - 1], entry, *listed[number:]])
    return number
