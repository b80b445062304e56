"""What the user chose to read, to leave out and to let in."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path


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
                shared = [parent for parent in path.parents if any(Path(f).is_relative_to(parent) for f in self.folders)]
                names.append(path.relative_to(shared[0] if shared else path.parent).as_posix())
        return list(dict.fromkeys(names))

    def matches(self, place: str, patterns: Sequence[str]) -> bool:
        return bool(patterns) and (
            any(matches_name(name, patterns) for name in self.names(place)) or matches_path(place, patterns)
        )


def matches_name(name: str, patterns: Sequence[str]) -> bool:
    """A pattern may match the whole name or any run of its folders, in either case."""
    steps = name.casefold().split("/") if patterns else []
    runs = ["/".join(steps[start:end]) for start in range(len(steps)) for end in range(start + 1, len(steps) + 1)]
    globs = [pattern.casefold().replace("\\", "/").removeprefix("./").removeprefix("**/") for pattern in patterns]
    return any(run == glob or fnmatchcase(run, glob.rstrip("/")) for glob in globs for run in runs)


def matches_path(place: str, patterns: Sequence[str]) -> bool:
    """A pattern with a slash may also be a path, which starts at the working folder."""
    globs = [Path(os.path.realpath(pattern)).as_posix() for pattern in patterns if "/" in pattern]
    paths = {Path(place).as_posix(), Path(os.path.realpath(place)).as_posix()} if globs else ()
    return any(path == glob or fnmatchcase(path, glob + end) for path in paths for glob in globs for end in ("", "/*"))
