"""What became of each file, and how to tell the user in a few lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tutorgraph.sources.discovery import FileKind, Found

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
    return [f"Skipped {item.source}: {item.reason}" for item in skipped if item.kind == "unreadable"]


def some_of(names: Sequence[str], most: int = 30) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
