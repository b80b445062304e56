"""What the user chose to read, to leave out and to let in."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from itertools import chain, islice
from pathlib import Path

from tutorgraph.errors import InputError
from tutorgraph.sources.discovery import Found, files_in

MOST_NEARBY = 10_000


@dataclass(frozen=True)
class Selection:
    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    struck: Sequence[str] = ()  # exact names
    folders: Mapping[str, str] = field(default_factory=dict)  # each folder given, and what its files' names start with

    def names(self, place: str) -> list[str]:
        """Return what a file is called in each folder given, both as it was reached and where its links lead."""
        names = []
        for path in dict.fromkeys([Path(os.path.normpath(place)), Path(os.path.realpath(place))]):
            homes = [folder for folder in self.folders if path.is_relative_to(folder)]
            names += [self.folders[home] + path.relative_to(home).as_posix() for home in homes]
            if not homes:  # only the folders that it does not share with those given can say what it is
                shared = [
                    parent for parent in path.parents if any(Path(f).is_relative_to(parent) for f in self.folders)
                ]
                names.append(path.relative_to(shared[0] if shared else path.parent).as_posix())
        return list(dict.fromkeys(names))

    def matches(self, place: str, patterns: Sequence[str]) -> bool:
        if not patterns or not os.path.isabs(place):  # noqa: PTH117
            return matches_name(place, patterns)
        return any(matches_name(name, patterns) for name in self.names(place)) or matches_path(place, patterns)

    def singles_out(self, place: str, *, exactly: bool = False) -> bool:
        """Return whether an `include` pattern asks for this file by its name, and not just for all in its folder."""
        ends = {pattern: pattern.rpartition("/")[2] for pattern in self.include}
        own = [p for p, end in ends.items() if end.strip("*") and matches_name(Path(place).name, [end])]
        return self.matches(place, [pattern for pattern in own if not (exactly and "*" in ends[pattern])])


def select(
    files: Sequence[Found], exclude: Sequence[str], include: Sequence[str], struck: Sequence[str], root: Path | None
) -> Selection:
    folders = {str(file.top): file.prefix for file in files if file.top}
    return Selection(with_paths(exclude, root), with_paths(include, root), list(struck), folders)


def checked_patterns(option: str, patterns: Sequence[str], files: Sequence[Found], root: Path | None) -> list[str]:
    """Refuse a pattern that matches nothing. One that is a path is made absolute, to hold from any working folder."""
    selection, checked = select(files, (), (), (), root), []
    # A file that was given by name may show or include those around it.
    around = {file.top for file in files if file.is_named and file.top}
    for pattern in patterns:
        forms = with_paths([pattern], root)
        nearby = (file for folder in around for file in islice(files_in(folder, root), MOST_NEARBY))
        if not any(selection.matches(file.place, forms) for file in chain(files, nearby)):
            guess = suggestion(pattern, {step for file in files for step in (file.name, *file.name.split("/"))})
            raise InputError(f"{option} '{pattern}' matches no file among the sources.{guess}")
        checked += [form for form in forms if any(selection.matches(file.place, [form]) for file in files)] or forms
    return checked


def suggestion(given: str, names: Iterable[str]) -> str:
    return "".join(f" Did you mean '{name}'?" for name in get_close_matches(given, sorted(names), 1))


def matches_name(name: str, patterns: Sequence[str]) -> bool:
    """A pattern may match the whole name or any run of its folders, in either case."""
    steps = name.casefold().split("/") if patterns else []
    runs = ["/".join(steps[start:end]) for start in range(len(steps)) for end in range(start + 1, len(steps) + 1)]
    globs = [pattern.casefold().replace("\\", "/").removeprefix("./").removeprefix("**/") for pattern in patterns]
    return any(run == glob or fnmatchcase(run, glob.rstrip("/")) for glob in globs for run in runs)


def matches_path(place: str, patterns: Sequence[str]) -> bool:
    globs = [pattern for pattern in patterns if os.path.isabs(pattern)]  # noqa: PTH117
    paths = {Path(place).as_posix(), Path(os.path.realpath(place)).as_posix()} if globs else ()
    return any(
        path == glob or path.startswith(f"{glob}/") or fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*")
        for path in paths
        for glob in globs
    )


def with_paths(patterns: Sequence[str], root: Path | None) -> list[str]:
    """Return the patterns and their absolute forms, since one with a slash may be a path from the working folder."""
    paths = [os.path.realpath((root or Path()) / os.path.expanduser(p)) for p in patterns if "/" in p]  # noqa: PTH111
    return list(dict.fromkeys([*patterns, *(Path(path).as_posix() for path in paths)]))
