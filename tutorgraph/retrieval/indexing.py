"""Making an index mirror a set of files, and accounting for each of them."""

import hashlib
import json
import os
import sqlite3
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from queue import SimpleQueue

from tutorgraph.errors import ServiceError
from tutorgraph.retrieval.bm25 import update_postings
from tutorgraph.retrieval.store import add_passages, remove_document, writing
from tutorgraph.retrieval.vectors import Embedder, embedder_for, named_endpoint, update_vectors
from tutorgraph.sources.discovery import Found, find_files
from tutorgraph.sources.formats import READERS_VERSION, check_suffix
from tutorgraph.sources.includes import link_stamp
from tutorgraph.sources.parts import Reading, SourceFile, Unreadable, stamp
from tutorgraph.sources.reading import ParserProcess, check_size

MOST_PARSERS = 8
CLOCK_GRAIN_NS = 50_000_000


@dataclass(frozen=True)
class Skipped:
    source: str
    reason: str


@dataclass
class Account:
    indexed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # files that were read in part


def refresh(
    index: Path,
    paths: Sequence[str],
    *,
    exclude: Sequence[str] = (),
    include: Sequence[str] = (),
    notes: bool = False,
    root: Path | None = None,
    embeddings: Embedder | None = None,
    embed: bool = True,
) -> Account:
    files = find_files(paths, exclude, root)
    with writing(index) as database:
        embedder = (embeddings or embedder_for(database, None) or named_endpoint()) if embed else None
        return Mirror(database, root, exclude=exclude, notes=notes).update(files, embedder)


class Mirror:
    """Documents are known by their content, so a renamed file is not read again."""

    def __init__(
        self,
        database: sqlite3.Connection,
        root: Path | None = None,
        *,
        exclude: Sequence[str] = (),
        notes: bool = False,
    ) -> None:
        self.exclude, self.notes, self.read_with = (
            exclude,
            notes,
            json.dumps({"readers": READERS_VERSION, "notes": notes}),
        )
        self.held_back: list[str] = []  # real paths, which no other file may include
        self.outdated = {
            digest
            for (digest,) in database.execute("SELECT digest FROM documents WHERE read_with != ?", [self.read_with])
        }
        self.database, self.root, self.account = database, root, Account()
        self.seen = {place: (mark, digest) for place, mark, digest in database.execute("SELECT * FROM files")}
        query = "SELECT digest, number, name, note, linked FROM documents WHERE digest IS NOT NULL"
        self.stored = {digest: rest for digest, *rest in database.execute(query)}
        self.downloads: dict[str, SourceFile] = {}

    def update(self, files: list[Found], embedder: Embedder | None) -> Account:
        wanted = self.distinct(files)
        unread = {digest: file for digest, file in wanted.items() if not self.is_current(digest, file)}
        for digest, (number, name, note, _) in self.stored.items():
            if digest in unread or digest not in wanted:
                remove_document(self.database, number)
            else:
                self.database.execute("UPDATE documents SET name = ? WHERE number = ?", [wanted[digest].name, number])
                self.count(wanted[digest].name, note, unchanged=name == wanted[digest].name)
        for digest, outcome in zip(unread, self.readings(list(unread.values())), strict=True):
            if isinstance(outcome, Reading):
                self.add(unread[digest].name, digest, outcome)
            else:
                self.account.skipped.append(Skipped(unread[digest].name, outcome))
        present = {*self.account.indexed, *self.account.unchanged}
        self.account.removed = [name for _, name, *_ in self.stored.values() if name not in present]
        if unread or self.account.removed:
            update_postings(self.database)
            self.database.execute("DELETE FROM vectors WHERE id NOT IN (SELECT id FROM passages)")
        if embedder:
            update_vectors(self.database, embedder)
        # A picture that a document shows has been read with it.
        shown = {
            path for (linked,) in self.database.execute("SELECT linked FROM documents") for path in json.loads(linked)
        }
        order = {file.name: place for place, file in enumerate(files) if file.place not in shown}
        self.account.skipped = [skipped for skipped in self.account.skipped if skipped.source in order]
        self.account.indexed.sort(key=order.__getitem__)
        self.account.unchanged.sort(key=order.__getitem__)
        self.account.skipped.sort(key=lambda skipped: order[skipped.source])
        return self.account

    def distinct(self, files: list[Found]) -> dict[str, Found]:
        """The files by digest. Of two copies, the one already indexed stays, or else the one with the shorter name."""
        wanted: dict[str, Found] = {}
        names = {name for _, name, *_ in self.stored.values()}
        self.database.execute("DELETE FROM files")
        for file in sorted(files, key=lambda file: (file.name not in names, len(file.name))):
            try:
                mark, digest = self.fingerprint(file)
            except Unreadable as error:
                self.account.skipped.append(Skipped(file.name, str(error)))
                continue
            self.database.execute("INSERT INTO files VALUES (?, ?, ?)", [os.fsencode(file.place), mark, digest])
            if wanted.setdefault(digest, file) is not file:
                self.account.skipped.append(Skipped(file.name, f"it is a duplicate of {wanted[digest].name}"))
        return wanted

    def fingerprint(self, file: Found) -> tuple[str, str]:
        if file.problem:
            raise Unreadable(file.problem)
        before = self.seen.get(os.fsencode(file.place))
        if not file.top:
            return "", self.download(file, before[1] if before else None)
        path = Path(file.place)
        check_suffix(path.suffix.lower())
        mark = stamp(path)
        if before and mark and before[0] == mark:
            return before
        try:
            status = path.stat()
            check_size(status.st_size)
            # A file written within one tick of the clock could change again and keep its stamp.
            settled = abs(time.time_ns() - status.st_mtime_ns) > CLOCK_GRAIN_NS
            with path.open("rb") as opened:
                return mark if settled else "", hashlib.file_digest(opened, "sha256").hexdigest() + path.suffix.lower()
        except OSError as error:
            raise unopened(error) from None

    def download(self, file: Found, earlier: str | None) -> str:
        from tutorgraph.fetching import fetch

        try:
            page = fetch(file.place, allow_private=self.root is None)
        except ServiceError as error:
            if earlier is None or earlier not in self.stored:
                raise Unreadable(str(error)) from None
            self.account.notes.append(f"{file.name}: the copy read earlier is used. {error}")
            return earlier
        self.downloads[file.place] = SourceFile(page.data, page.suffix, notes=self.notes)
        return hashlib.sha256(page.data).hexdigest() + page.suffix

    def is_current(self, digest: str, file: Found) -> bool:
        # A page that could not be fetched again has only the copy that was read earlier.
        if digest not in self.stored or (digest in self.outdated and (file.top or file.place in self.downloads)):
            return False
        _, _, note, linked = self.stored[digest]
        if "[ocr]" in note and file.top:
            from tutorgraph.sources.readers.ocr import is_installed

            if is_installed():
                return False
        rules = SourceFile(b"", "", top=file.top, exclude=self.exclude, held_back=self.held_back)
        return all(link_stamp(Path(path), rules) == mark for path, mark in json.loads(linked).items())

    def upload(self, file: Found) -> SourceFile:
        if not file.top:
            return self.downloads.pop(file.place)
        path = Path(file.place)
        # Pictures are often kept beside the folder of text, not in it.
        boundary = file.top.parent
        if self.root and not boundary.is_relative_to(self.root.resolve()):
            boundary = self.root.resolve()
        try:
            upload = SourceFile(path.read_bytes(), path.suffix.lower(), path.parent, boundary, top=file.top)
            return replace(upload, notes=self.notes, exclude=self.exclude, held_back=self.held_back)
        except OSError as error:
            raise unopened(error) from None

    def readings(self, files: list[Found]) -> Iterator[Reading | str]:
        """Each file's reading, or the reason why there is none, in order."""
        parsers = [ParserProcess() for _ in range(max(1, min(os.cpu_count() or 1, MOST_PARSERS, len(files))))]
        idle: SimpleQueue[ParserProcess] = SimpleQueue()
        for parser in parsers:
            idle.put(parser)

        def read(file: Found) -> Reading | str:
            parser = idle.get()
            try:
                return parser.read(self.upload(file))
            except Unreadable as error:
                return str(error)
            finally:
                idle.put(parser)

        pool = ThreadPoolExecutor(len(parsers))
        try:
            waiting: deque[Future[Reading | str]] = deque(pool.submit(read, file) for file in files)
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for parser in parsers:
                parser.kill()
            pool.shutdown()
            for parser in parsers:
                parser.stop()

    def add(self, name: str, digest: str, reading: Reading) -> None:
        values = [name, digest, json.dumps(asdict(reading.source)), reading.note, json.dumps(reading.linked)]
        added = self.database.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, 1, ?, ?, ?, ?)", [*values, self.read_with]
        )
        add_passages(self.database, added.lastrowid or 0, reading.passages)
        self.count(name, reading.note, unchanged=False)

    def count(self, name: str, note: str, *, unchanged: bool) -> None:
        (self.account.unchanged if unchanged else self.account.indexed).append(name)
        if note:
            self.account.notes.append(f"{name}: {note}")


def unopened(error: OSError) -> Unreadable:
    return Unreadable(f"it cannot be opened ({error.strerror}); check its permissions, and close it in other programs")
