"""Knowledge bases: named indexes that remember where their files are."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorgraph.errors import InputError
from tutorgraph.home import home
from tutorgraph.retrieval.store import connect, explained, put_setting, setting, stored_format, writing
from tutorgraph.sources.discovery import Found, find_files, is_url, located
from tutorgraph.sources.selection import checked_patterns, select
from tutorgraph.sources.staff import is_staff_name

if TYPE_CHECKING:
    from tutorgraph.retrieval.account import Account
    from tutorgraph.retrieval.vectors import Embedder

NAME = re.compile(r"\w(?:[\w. -]{0,58}\w)?")


def kb_path(name: str) -> Path:
    if not NAME.fullmatch(name):
        raise InputError(f"'{name}' cannot name a knowledge base. Use up to 60 letters, digits, '-', '_' and '.'.")
    return home() / "kb" / f"{name}.sqlite"


def kb_names() -> list[str]:
    return sorted(index.stem for index in (home() / "kb").glob("*.sqlite") if exists(index))


def exists(index: Path) -> bool:
    """A first `kb add` that was interrupted leaves a file with nothing in it. A damaged one is there, to be removed."""
    if not index.exists():
        return False
    try:
        with explained(index), closing(connect(index)) as database:
            return stored_format(database) > 0
    except InputError:
        return True


def kb_index(name: str) -> Path:
    if not exists(kb_path(name)):
        known = f"There are: {', '.join(names)}." if (names := kb_names()) else "There are none yet."
        raise InputError(f"There is no knowledge base '{name}'. {known} Make it with `tutorgraph kb add {name} PATH`.")
    return kb_path(name)


def add_to_kb(
    name: str,
    paths: Sequence[str],
    *,
    exclude: Sequence[str] = (),
    include: Sequence[str] = (),
    notes: bool | None = None,
    forget: Sequence[str] = (),
    embeddings: "Embedder | None" = None,
    drop_embeddings: bool = False,
) -> "Account":
    """Adds paths and patterns to those that it remembers, and brings all of them up to date."""
    from tutorgraph.retrieval.indexing import Mirror
    from tutorgraph.retrieval.vectors import embedder_for, forget_vectors

    added = [path if is_url(path) else str(located(path, None)) for path in paths]
    dropped = {*forget, *(os.path.realpath(path) for path in forget)}
    with writing(kb_path(name) if paths else kb_index(name)) as database:
        places = [place for place in dict.fromkeys([*setting(database, "paths", []), *added]) if place not in dropped]
        gone = [place for place in places if not is_url(place) and not Path(place).exists()]
        if gone and len(gone) == len(places):
            remedy = f"Give the new place with `tutorgraph kb add {name} PATH`."
            raise InputError(f"The files of '{name}' are no longer at {', '.join(gone)}. {remedy}")
        put_setting(database, "paths", places)
        files = find_files([place for place in places if place not in gone], None)
        patterns = {}
        for option, given in {"exclude": exclude, "include": include}.items():
            known = setting(database, option, [])
            new = checked_patterns(f"--{option}", [glob for glob in given if glob not in known], files, None)
            patterns[option] = [glob for glob in dict.fromkeys([*known, *new]) if glob not in dropped]
            put_setting(database, option, patterns[option])
        notes = setting(database, "notes", False) if notes is None else notes
        put_setting(database, "notes", notes)
        if drop_embeddings:
            forget_vectors(database)
        first = not database.execute("SELECT 1 FROM documents").fetchone()
        selection = select(files, patterns["exclude"], patterns["include"], (), None)
        account = Mirror(database, selection, notes=notes).update(files, embeddings or embedder_for(database, None))
        if first and not account.indexed:
            reasons = "".join(f"\n  {skipped.source}: {skipped.reason}" for skipped in account.skipped[:20])
            raise InputError(f"No file could be read in {', '.join(places)}.{reasons}")
        account.notes += [f"{place} is no longer there; drop it with --forget" for place in gone]
        return account


def refresh_kb(name: str, embeddings: "Embedder | None" = None) -> "Account":
    return add_to_kb(name, [], embeddings=embeddings)


def sorted_files(index: Path) -> list[Found]:
    """Return the files that an index last saw, each with its kind. An older index knows only its documents."""
    with explained(index), closing(connect(index)) as database:
        if (stored := setting(database, "sorted")) is None:
            names = [name for (name,) in database.execute("SELECT name FROM documents WHERE digest IS NOT NULL")]
            return [Found(name, name, kind="staff" if is_staff_name(name) else "text") for name in names]
    return [Found(**file | {"top": file["top"] and Path(file["top"])}) for file in stored]


def describe_kb(name: str) -> dict[str, Any]:
    index = kb_index(name)
    with explained(index), closing(connect(index)) as database:
        return {
            "name": name,
            "files": database.execute("SELECT count(*) FROM documents").fetchone()[0],
            "passages": database.execute("SELECT count(*) FROM passages").fetchone()[0],
            "paths": setting(database, "paths", []),
            "exclude": setting(database, "exclude", []),
            "include": setting(database, "include", []),
            "embeddings": setting(database, "embeddings", {}).get("model"),
        }


def remove_kb(name: str) -> None:
    from filelock import FileLock

    index = kb_index(name)
    with FileLock(f"{index}.lock"):
        for ending in ("", "-wal", "-shm"):
            Path(f"{index}{ending}").unlink(missing_ok=True)
