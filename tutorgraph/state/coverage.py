"""What a book or report makes of each part of its sources."""

from collections.abc import Iterable

from tutorgraph.state.record import Record


class Coverage(Record):
    source: str
    heading: str = ""  # empty for a whole file
    words: int = 0
    chapters: list[str] = []  # the ids of those that teach it; empty if it is left out
    reason: str = ""  # why a report leaves it out


def left_out(coverage: Iterable[Coverage]) -> dict[str, list[Coverage]]:
    """Return the entries that no chapter teaches, by source."""
    found: dict[str, list[Coverage]] = {}
    for entry in coverage:
        if not entry.chapters:
            found.setdefault(entry.source, []).append(entry)
    return found
