"""What became of each file, and how to tell the user in a few lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tutorgraph.errors import InputError
from tutorgraph.sources.discovery import FileKind, Found
from tutorgraph.sources.formats import NO_TEXT, SUFFIXES
from tutorgraph.sources.triage import suffix_of

REASONS: dict[FileKind, str] = {
    "staff": "it is held back as staff material; --include lets it in",
    "copy": "it is a duplicate of {original}",
    "output": "it is tutorgraph's own output",
    "data": "it is data; --include lets it in",
    "picture": "it is a picture that no document shows",
    "build": "it is a build or style file",
    "unknown": "unsupported format; convert it to PDF, DOCX, PPTX, HTML or Markdown",
    "code": "it is code that belongs to no lecture; --include lets it in",
}
COUNTED: dict[FileKind, str] = {
    "picture": "pictures that no document shows",
    "build": "build and style",
    "code": "code",
}
BLANK = (NO_TEXT, "it is empty")
MANY_FAILURES, FAILURES_PER_DOCUMENT = 10, 3
HELD_BACK = "Held back as staff material"


@dataclass(frozen=True)
class Skipped:
    source: str
    reason: str
    kind: FileKind = "unreadable"


@dataclass
class Account:
    indexed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # files that were read in part


def skipped_files(files: Sequence[Found]) -> list[Skipped]:
    """Return the files that gave no text, apart from hidden and excluded ones and the parts of documents."""
    return [
        Skipped(file.name, file.problem or REASONS[file.kind].format(original=file.original), file.kind)
        for file in files
        if file.kind in (*REASONS, "unreadable")
    ]


def sorting_lines(skipped: Sequence[Skipped]) -> list[str]:
    """Return one line for each kind of file that is left out on purpose. All that is held back is named."""

    def line(heading: str, kind: FileKind, most: int, remedy: str = "") -> str:
        names = [item.source for item in skipped if item.kind == kind]
        return f"{heading} ({len(names)}): {some_of(names, most)}.{remedy}" if names else ""

    counts = Counter(item.kind for item in skipped)
    others = ", ".join(f"{what} ({counts[kind]})" for kind, what in COUNTED.items() if counts[kind])
    lines = [
        line(HELD_BACK, "staff", len(skipped), " To use one, give --include NAME."),
        line("Copies of other files, so not used", "copy", 5),
        line("Data, so not used", "data", 5, " To use one, give --include NAME."),
        line("Made by tutorgraph, so not used", "output", 5),
        line("In an unsupported format, so not used", "unknown", 5),
        f"Other files that are not teaching text: {others}." if others else "",
    ]
    return list(filter(None, lines))


def failure_lines(skipped: Sequence[Skipped]) -> list[str]:
    """Return one line for each reason why files could not be read, the commonest first."""
    groups: defaultdict[str, list[Skipped]] = defaultdict(list)
    for item in (item for item in skipped if item.kind == "unreadable"):
        groups[re.sub(r" on pages? \d+(?:(?:-|, )\d+)*", "", item.reason)].append(item)
    return [
        f"Skipped {len(items)} files ({some_of([item.source for item in items], 10)}), each for this reason: {reason}"
        if items[1:]
        else f"Skipped {items[0].source}: {items[0].reason}"
        for reason, items in sorted(groups.items(), key=lambda group: -len(group[1]))
    ]


def check_most_is_read(given: Sequence[Found], files: Sequence[Found]) -> None:
    """Refuse to work from the few strays of a folder that could not be read. A blank file loses nothing."""
    failed = [item for item in skipped_files(given) if item.kind == "unreadable" and item.reason not in BLANK]
    read = sum(file.kind == "text" or (file.kind == "part" and suffix_of(file) in SUFFIXES) for file in files)
    if read and len(failed) >= max(MANY_FAILURES, FAILURES_PER_DOCUMENT * read):
        raise InputError(
            f"{len(failed)} documents could not be read, and only {read} could. {failure_lines(failed)[0]}. "
            "Convert or replace them, or leave them out with --exclude to go on with the rest."
        )


def some_of(names: Sequence[str], most: int = 30) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
