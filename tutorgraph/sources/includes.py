"""Which other files a document may include or show."""

import os
from pathlib import Path
from stat import S_ISREG

from tutorgraph.paths import real_path_inside
from tutorgraph.sources.limits import MAX_TEXT_BYTES
from tutorgraph.sources.parts import SourceFile, stamp
from tutorgraph.sources.selection import Selection
from tutorgraph.sources.staff import has_doubtful_folder, is_staff_name, is_staff_text

OUTSIDE = "lies outside the folder given"
WITHHELD = "is hidden, excluded or held back"
MISSING = "is missing"
LOCKED = "cannot be opened"
TOO_LARGE = "is too large"
REFUSALS = (OUTSIDE, WITHHELD, MISSING, LOCKED, TOO_LARGE)
SAMPLE_BYTES = 20_000


def linked_file(address: str | Path, upload: SourceFile) -> Path | None:
    """Return the real path of a file that the document may use, or None. An address starts at the document's folder."""
    if not upload.folder or "\0" in str(address):
        return None
    path = upload.folder / address
    upload.linked[str(path)] = mark = link_stamp(path, upload)
    return None if mark in REFUSALS else Path(os.path.realpath(path))


def included_file(address: str | Path, upload: SourceFile) -> Path | None:
    """Return what `linked_file` does, with a warning for a file that is left out."""
    if not (path := linked_file(address, upload)):
        reason = upload.linked.get(str((upload.folder or Path()) / address), OUTSIDE)
        upload.warnings.append(f"it includes {Path(address).name}, which {reason}, so that part is left out")
    return path


def link_stamp(path: Path, upload: SourceFile) -> str:
    """Return why a linked file may not be used, or else a mark that changes when the file does."""
    selection = upload.selection
    if upload.top and not selection.folders:
        selection = Selection(folders={str(upload.top): ""})
    if not any(real_path_inside(path, Path(folder)) for folder in selection.folders):
        return OUTSIDE
    names = selection.names(str(path))
    if any(step.startswith(".") for name in names for step in name.split("/")):
        return WITHHELD
    if selection.matches(str(path), selection.exclude) or {*names} & {*selection.struck}:
        return WITHHELD
    try:
        if not S_ISREG((status := path.stat()).st_mode):
            return MISSING
        if is_staff_link(path, upload.folder or path.parent) and not selection.matches(str(path), selection.include):
            return WITHHELD
    except OSError as error:
        return LOCKED if isinstance(error, PermissionError) else MISSING
    return TOO_LARGE if status.st_size > MAX_TEXT_BYTES else stamp(path)


def is_staff_link(path: Path, folder: Path) -> bool:
    """The folders that a file shares with the document have been let in with it."""
    routes = [(path, folder), (path.resolve(), folder.resolve())]
    names = {Path(os.path.relpath(*route)).as_posix().replace("../", "") for route in routes}
    if any(map(is_staff_name, names)):
        return True
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    if b"\0" in sample or path.suffix.lower() in (".svg", ".pdf", ".eps"):
        return any(map(has_doubtful_folder, names))
    text = sample.decode(errors="replace")
    title = text.partition("\n")[0] if text.startswith("# ") else ""
    return any(is_staff_text(name, title, text) for name in names)
