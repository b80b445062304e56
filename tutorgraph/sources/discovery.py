"""Which files a list of paths means, and what each is called."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from tutorgraph.errors import InputError

OWN_OUTPUT = ".tutorgraph.json"
TOOL_FOLDERS = {"node_modules", "__pycache__", "__MACOSX", "site-packages"}


@dataclass
class Found:
    name: str
    place: str  # an absolute path, or a URL
    top: Path | None = None  # the folder that was given, or that holds the file that was given
    problem: str = ""


def is_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def is_excluded(name: str, patterns: Sequence[str]) -> bool:
    """A pattern may match the whole name or any run of its folders, in either case."""
    steps = name.casefold().split("/") if patterns else []
    runs = ["/".join(steps[start:end]) for start in range(len(steps)) for end in range(start + 1, len(steps) + 1)]
    globs = [pattern.casefold().replace("\\", "/").removeprefix("./").removeprefix("**/") for pattern in patterns]
    return any(run == glob or fnmatchcase(run, glob.rstrip("/")) for glob in globs for run in runs)


def natural_order(name: str) -> list[tuple[str, int]]:
    return [(text, int(number or -1)) for text, number in re.findall(r"(\D*)(\d{0,18})", name.casefold())]


def find_files(paths: Sequence[str], exclude: Sequence[str], root: Path | None) -> list[Found]:
    root = root.resolve() if root else None
    found: dict[str, Found] = {}
    places = [Path(os.path.realpath((root or Path()) / glob)).as_posix() for glob in exclude if "/" in glob]
    excluded_paths = [place + ending for place in places for ending in ("", "/*")]
    for given in paths:
        for file in [Found(given, given)] if is_url(given) else files_in(located(given, root), root):
            # A pattern with a slash may also be a path from the working folder.
            whole = Path(file.place).as_posix()
            if not is_excluded(file.name, exclude) and not any(fnmatchcase(whole, path) for path in excluded_paths):
                found.setdefault(file.place, file)
    files = list(found.values())
    # Folders that hold the same name are told apart by as much of their own paths as it takes.
    for depth in range(1, max((len(file.top.parts) for file in files if file.top), default=0) + 1):
        counts = Counter(file.name for file in files)
        clashing = {file.top for file in files if counts[file.name] > 1}
        for file in files:
            if file.top and file.top in clashing and depth < len(file.top.parts):
                file.name = f"{printable(file.top.parts[-depth])}/{file.name}"
    return sorted(files, key=lambda file: (natural_order(file.name), file.name))


def located(given: str, root: Path | None) -> Path:
    if not given.strip() or "\0" in given:
        raise InputError("A source's path is empty or malformed. Name a file, a folder or a URL.")
    path = Path(os.path.realpath(root / given if root else os.path.expanduser(given)))  # noqa: PTH111
    if root and not path.is_relative_to(root):
        raise InputError(f"{given} is outside {root}, the only folder that may be read. Move it there.")
    if root and any(step.startswith(".") for step in path.relative_to(root).parts):
        raise InputError(f"{given} is hidden, and hidden files are never read.")
    if not os.path.exists(path):  # noqa: PTH110
        raise InputError(f"{given} does not exist. Check the path.")
    return path


def printable(name: str) -> str:
    """A name in another encoding than the file system's cannot be stored or shown as it is."""
    return name.encode(errors="replace").decode()


def files_in(top: Path, root: Path | None) -> Iterator[Found]:
    if not top.is_dir():
        problem = "it is hidden; rename it" if top.name.startswith(".") else irregular(top)
        yield Found(printable(top.name), str(top), top.parent, problem)
        return
    waiting, seen = [(top, "")], {top}
    while waiting:
        folder, prefix = waiting.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
        except OSError as error:
            yield Found(prefix or top.name, str(folder), top, f"{error.strerror}; check the folder's permissions")
            continue
        if any(entry.name == OWN_OUTPUT for entry in entries):
            if not prefix:
                yield Found(top.name, str(top), top, "it is tutorgraph's own output; name the sources instead")
            continue
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name in TOOL_FOLDERS:
                continue
            name = prefix + printable(entry.name)
            real = Path(os.path.realpath(entry)) if entry.is_symlink() else folder / entry.name
            if root and not real.is_relative_to(root):
                yield Found(name, entry.path, top, "it links outside the folder that may be read; copy it there")
            elif entry.is_symlink() and leads_to_hidden(real, top):
                yield Found(name, entry.path, top, "it links to a hidden file; copy the file here")
            elif not os.path.isdir(real):  # noqa: PTH112
                yield Found(name, entry.path, top, irregular(real))
            elif real not in seen and not top.is_relative_to(real):
                seen.add(real)
                waiting.append((real, name + "/"))


def leads_to_hidden(real: Path, top: Path) -> bool:
    return any(step.name.startswith(".") for step in (real, *real.parents) if not top.is_relative_to(step))


def irregular(path: Path) -> str:
    return "" if os.path.isfile(path) else "it is a broken link, or not a regular file"  # noqa: PTH113
