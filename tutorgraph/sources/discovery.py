"""Which files a list of paths means, and what each is called."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tutorgraph.errors import InputError
from tutorgraph.paths import real_path_inside

OWN_OUTPUT = ".tutorgraph.json"
TOOL_FOLDERS = {"node_modules", "__pycache__", "__MACOSX", "site-packages"}
FileKind = Literal[
    "text",
    "code",  # a program that belongs to no lecture
    "part",  # included or shown by a document
    "copy",
    "picture",
    "data",
    "build",
    "output",  # our own
    "staff",
    "excluded",
    "hidden",
    "unknown",  # of a format that is not read
    "unreadable",
]


@dataclass
class Found:
    name: str
    place: str  # an absolute path, or a URL
    top: Path | None = None  # the folder that was given, or that holds the file that was given
    problem: str = ""  # why it cannot be read
    kind: FileKind = "text"
    original: str = ""  # the name of the document of which it is a part or a copy
    is_named: bool = False  # given by its own name, and not as one of a folder's files
    prefix: str = ""  # what its name starts with, to tell its folder from another that was given


def is_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def natural_order(name: str) -> list[tuple[str, int]]:
    return [(text, int(number or -1)) for text, number in re.findall(r"(\D*)(\d{0,18})", name.casefold())]


def find_files(paths: Sequence[str], root: Path | None) -> list[Found]:
    root = root.resolve() if root else None
    found: dict[str, Found] = {}
    for given in paths:
        for file in [Found(given, given, is_named=True)] if is_url(given) else files_in(located(given, root), root):
            found.setdefault(file.place, file).is_named |= file.is_named
    files = list(found.values())
    # Folders that hold the same name are told apart by as much of their own paths as it takes.
    for depth in range(1, max((len(file.top.parts) for file in files if file.top), default=0) + 1):
        counts = Counter(file.name for file in files if file.kind != "hidden")
        clashing = {file.top for file in files if counts[file.name] > 1}
        for file in files:
            if file.top and file.top in clashing and depth < len(file.top.parts):
                step = f"{printable(file.top.parts[-depth])}/"
                file.name, file.prefix = step + file.name, step + file.prefix
    return sorted(files, key=lambda file: (natural_order(file.name), file.name))


def located(given: str, root: Path | None) -> Path:
    if not given.strip() or "\0" in given:
        raise InputError("A source's path is empty or malformed. Name a file, a folder or a URL.")
    path = confined(given, root) if root else Path(os.path.realpath(os.path.expanduser(given)))  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        raise InputError(f"{given} does not exist. Check the path.")
    return path


def confined(given: str, root: Path) -> Path:
    """Return the real path, or refuse one that an untrusted caller may not use."""
    if not (path := real_path_inside(given, root)):
        raise InputError(f"'{given}' is outside the only folder that may be used (TUTORGRAPH_ROOT), or its links loop.")
    if leads_to_hidden(path, root.resolve()):
        raise InputError(f"'{given}' is hidden, and hidden files and folders are never used.")
    return path


def printable(name: str) -> str:
    """A name in another encoding than the file system's cannot be stored or shown as it is."""
    return name.encode(errors="replace").decode()


def files_in(top: Path, root: Path | None) -> Iterator[Found]:
    if not top.is_dir():
        problem = "it is hidden; rename it" if top.name.startswith(".") else irregular(top)
        yield Found(printable(top.name), str(top), top.parent, problem, is_named=True)
        return
    waiting, seen = deque([(top, "")]), set()
    while waiting:
        folder, prefix = waiting.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(prefix or top.name, str(folder), top, f"{error.strerror}; check the folder's permissions")
            continue
        if any(entry.name == OWN_OUTPUT for entry in entries):
            problem = "" if prefix else "it is tutorgraph's own output; name the sources instead"
            yield Found(prefix or top.name, str(folder), top, problem, "output")
            continue
        if not entries and prefix:
            yield Found(prefix, str(folder), top, kind="hidden")
        for entry in entries:
            name = prefix + printable(entry.name)
            target = Path(os.path.realpath(entry) if entry.is_symlink() else entry.path)
            if entry.name.startswith((".", "~$")) or entry.name in TOOL_FOLDERS:
                yield Found(name, entry.path, top, kind="hidden")
            elif root and entry.is_symlink() and not real_path_inside(entry.path, root):
                yield Found(name, entry.path, top, "it links outside the folder that may be read; copy it there")
            elif entry.is_symlink() and leads_to_hidden(target, top):
                yield Found(name, entry.path, top, "it links to a hidden file; copy the file here")
            elif not os.path.isdir(target):  # noqa: PTH112
                yield Found(name, entry.path, top, irregular(target))
            elif not entry.is_symlink():
                waiting.append((target, name + "/"))
            elif not top.is_relative_to(target):  # last, so that a folder goes by its own name where it can
                waiting.appendleft((Path(entry.path), name + "/"))


def leads_to_hidden(real: Path, top: Path) -> bool:
    return any(step.name.startswith(".") for step in (real, *real.parents) if not top.is_relative_to(step))


def irregular(path: Path) -> str:
    return "" if os.path.isfile(path) else "it is a broken link, or not a regular file"  # noqa: PTH113
