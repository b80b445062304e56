"""An output folder, and the manifest that says which of its files are ours.

The manifest is written ahead: it lists a file's old and new digests before the file is replaced. Wherever a crash
falls, each of our files still matches a listed digest, so none is mistaken for a stranger's or for a hand edit.
"""

import hashlib
import itertools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import Field, ValidationError

from tutorgraph.errors import InputError
from tutorgraph.paths import real_path_inside
from tutorgraph.state.record import Record

MANIFEST = ".tutorgraph.json"
UNFINISHED = ".tutorgraph.part"
FORMAT = 1
RESERVED = re.compile(r"(book|report)\.(md|json)|(index|glossary|chapter-\d+)\.html|reader", re.IGNORECASE)


class Manifest(Record):
    format: int = FORMAT
    owner: str = ""
    files: dict[str, list[str]] = Field(default_factory=dict)  # path -> the digests that it may have


def read_manifest(out: Path, owner: str) -> Manifest:
    """The owner's record of this folder; an empty one if the folder is free to use."""
    nearest = next(path for path in (out, *out.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. Choose another with --out.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} cannot be written to. Choose another folder with --out.")
    if not (out / MANIFEST).exists():
        if taken := sorted(path.name for path in out.glob("*") if RESERVED.fullmatch(path.name)):
            raise InputError(f"{out} already holds {taken[0]}, which is not this run's. Move it, or use another --out.")
        return Manifest(owner=owner)
    try:
        manifest = Manifest.model_validate_json((out / MANIFEST).read_bytes())
    except ValidationError:
        raise InputError(f"{out / MANIFEST} is damaged. Move the folder away, or use another --out.") from None
    if manifest.format > FORMAT:
        raise InputError(f"{out} was written by a newer tutorgraph (format {manifest.format}). Upgrade to change it.")
    if manifest.owner != owner:
        raise InputError(f"{out} holds the output of another thread. Delete that folder, or use another --out.")
    return manifest


def write_files(
    out: Path, manifest: Manifest, files: Mapping[str, bytes], is_stale: Callable[[str], bool] = lambda name: False
) -> list[str]:
    """Writes the files in order, then removes our stale ones. Returns a warning for each file that was set aside."""
    out.mkdir(parents=True, exist_ok=True)
    known = manifest.files
    for parent in {(out / name).parent for name in files}:
        if not real_path_inside(parent.absolute(), out):
            raise InputError(f"{parent} leads outside {out}. Remove that link, or use another --out.")
    digests = {name: fingerprint(content) for name, content in files.items()}
    ahead = known | {name: sorted({*known.get(name, []), digest}) for name, digest in digests.items()}
    save_manifest(out, manifest.owner, ahead)

    warnings = []
    for name, content in files.items():
        present = fingerprint_of(out / name)
        if present != digests[name]:
            if present and present not in known.get(name, []):
                warnings.append(set_aside(out, name))
            replace(out, name, content)
    stale = {name for name in known if name not in files and is_stale(name)}
    for name in sorted(stale):
        if real_path_inside(Path(name).parent, out) and (present := fingerprint_of(out / name)):
            if present in known[name]:
                (out / name).unlink()
            else:
                warnings.append(set_aside(out, name))
    kept = {name: listed for name, listed in known.items() if name not in stale}
    save_manifest(out, manifest.owner, kept | {name: [digest] for name, digest in digests.items()})
    return warnings


def save_manifest(out: Path, owner: str, files: dict[str, list[str]]) -> None:
    replace(out, MANIFEST, Manifest(owner=owner, files=files).model_dump_json().encode(), durable=True)


def replace(out: Path, name: str, content: bytes, *, durable: bool = False) -> None:
    part = out / UNFINISHED  # always the same name, so that the next write clears up after a crash
    part.unlink(missing_ok=True)
    try:
        with part.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        part.replace(out / name)
    finally:
        part.unlink(missing_ok=True)


def set_aside(out: Path, name: str) -> str:
    path = out / name
    names = (path.with_stem(f"{path.stem}.edited{f'-{n}' if n > 1 else ''}") for n in itertools.count(1))
    kept = next(candidate for candidate in names if not os.path.lexists(candidate))
    path.rename(kept)
    return f"{name} was changed by hand. Your version is kept as {kept.relative_to(out).as_posix()}."


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def fingerprint_of(path: Path) -> str | None:
    if path.is_file():
        return fingerprint(path.read_bytes())
    return "not a file" if os.path.lexists(path) else None
