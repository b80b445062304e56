"""Writing to a terminal that may be narrow in encoding, gone, or easily told what to do."""

import re
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# What every command returns: its JSON value, the same for people, and the exit code.
Result = tuple[Any, str, int]

# Escape and the other controls, and the marks that reorder a line.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 70) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def say(message: str, end: str = "\n") -> None:
    with suppress(OSError):  # a closed pipe, or a log on a full disk, must not stop a run
        print(harmless(message), file=sys.stderr, end=end, flush=True)


def say_wrapped(text: str) -> None:
    """On a terminal, long lines break between words and keep their indent."""
    width = shutil.get_terminal_size().columns - 1 if sys.stderr.isatty() else sys.maxsize
    for line in text.split("\n"):
        indent = " " * (len(line) - len(line.lstrip()))
        say(textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False))


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def table(rows: Sequence[Sequence[str]], *, figures: bool = False) -> str:
    """With `figures`, every column but the first is set flush right."""
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, cell: str) -> str:
        room = " " * (widths[place] - columns(cell))
        return room + cell if figures and place else cell + room

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)
