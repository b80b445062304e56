"""Which other files a document may include."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from tutorgraph.paths import real_path_inside
from tutorgraph.sources.discovery import is_excluded
from tutorgraph.sources.limits import MAX_TEXT_BYTES
from tutorgraph.sources.parts import SourceFile, stamp


def included_file(address: str | Path, upload: SourceFile) -> Path | None:
    """Return the real path of a file to include, or None with a warning. An address starts at the document's folder."""
    path = None
    if upload.folder and upload.top and "\0" not in str(address):
        path = real_path_inside(upload.folder / address, upload.top)
    if not path or not upload.top:
        reason = "lies outside the folder given"
    else:
        upload.linked[str(path)] = link_stamp(path, upload)
        if is_withheld(path, upload) or any(name.startswith(".") for name in path.relative_to(upload.top).parts):
            reason = "is hidden, excluded or held back"
        elif not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113
            reason = "is missing or cannot be opened"
        elif path.stat().st_size > MAX_TEXT_BYTES:
            reason = "is too large"
        else:
            return path
    upload.warnings.append(f"it includes {Path(address).name}, which {reason}, so that part is left out")
    return None


def is_withheld(path: Path, upload: SourceFile) -> bool:
    name = path.relative_to(upload.top).as_posix() if upload.top and path.is_relative_to(upload.top) else path.name
    # A pattern with a slash may also be a path from the working folder.
    places = [Path(os.path.realpath(glob)).as_posix() for glob in upload.exclude if "/" in glob]
    named = any(fnmatchcase(path.as_posix(), place + ending) for place in places for ending in ("", "/*"))
    return named or is_excluded(name, upload.exclude) or str(path) in upload.held_back


def link_stamp(path: Path, upload: SourceFile) -> str:
    """Return a mark that changes when a linked file does, or when it becomes excluded or allowed."""
    return "withheld" if is_withheld(path, upload) else stamp(path)
