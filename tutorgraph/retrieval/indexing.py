"""Making an index mirror a set of files, and accounting for each of them."""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from tutorgraph.errors import ServiceError
from tutorgraph.retrieval.account import Account, skipped_files
from tutorgraph.retrieval.bibliography import store_records
from tutorgraph.retrieval.bm25 import update_postings
from tutorgraph.retrieval.store import add_passages, put_setting, remove_document, writing
from tutorgraph.retrieval.vectors import Embedder, embedder_for, named_endpoint, update_vectors
from tutorgraph.sources.contents import store_contents
from tutorgraph.sources.discovery import Found, find_files
from tutorgraph.sources.formats import NO_TEXT, READERS_VERSION, check_suffix
from tutorgraph.sources.includes import LOCKED, link_stamp
from tutorgraph.sources.parts import Reading, SourceFile, Unreadable, stamp
from tutorgraph.sources.pool import ParserPool
from tutorgraph.sources.reading import check_size
from tutorgraph.sources.selection import Selection, select
from tutorgraph.sources.staff import is_staff_name
from tutorgraph.sources.surveys import FileSurvey, Sorter
from tutorgraph.sources.triage import shareable, sort_by_name

CLOCK_GRAIN_NS = 50_000_000


def refresh(
    index: Path,
    paths: Sequence[str],
    *,
    exclude: Sequence[str] = (),
    include: Sequence[str] = (),
    struck: Sequence[str] = (),
    notes: bool = False,
    scans: bool = False,
    root: Path | None = None,
    embeddings: Embedder | None = None,
    embed: bool = True,
) -> Account:
    files = find_files(paths, root)
    with writing(index) as database:
        embedder = (embeddings or embedder_for(database, None) or named_endpoint()) if embed else None
        selection = select(files, exclude, include, struck, root)
        return Mirror(database, selection, notes=notes, scans=scans, trusted=root is None).update(files, embedder)


class Mirror:
    """Documents are known by their content, so a renamed file is not read again."""

    def __init__(
        self,
        database: sqlite3.Connection,
        selection: Selection,
        *,
        notes: bool,
        scans: bool = False,
        trusted: bool = True,
    ) -> None:
        self.database, self.selection, self.notes, self.trusted = database, selection, notes, trusted
        self.scans, self.read_with = scans, json.dumps({"readers": READERS_VERSION, "notes": notes, "scans": scans})
        self.seen = {
            os.fsdecode(place): (mark, digest) for place, mark, digest in database.execute("SELECT * FROM files")
        }
        self.earlier = dict(database.execute("SELECT digest, name FROM documents WHERE digest IS NOT NULL"))
        self.surveys = {
            key: FileSurvey(**json.loads(facts), shingles=np.frombuffer(shingles, np.uint32))
            for key, facts, shingles in database.execute("SELECT * FROM surveys")
        }
        self.marks: dict[str, tuple[str, str]] = {}  # by place: the stamp and digest of each file, as they are now
        self.fresh: set[str] = set()  # the digests that were read just now
        self.downloads: dict[str, SourceFile] = {}
        self.account = Account()

    def update(self, files: list[Found], embedder: Embedder | None) -> Account:
        files = [found for file in files for found in (self.last_seen_in(file) or [file])]
        sort_by_name(files, self.selection)
        sorter = Sorter(files, self.selection, {*self.earlier.values()})
        with ParserPool(self.load) as pool:
            for wave in sorter.waves():
                self.read([file for file in wave if self.needs_reading(file, sorter)], pool, sorter)
                for file in (file for file in wave if file.place in self.marks):
                    sorter.take(file, self.surveys.get(self.survey_key(file, sorter)) or FileSurvey())
            sorter.settle({file.name: self.digest(file) for file in files if file.place in self.marks})
            # One that was passed over before may be needed now.
            present = self.earlier.keys() | self.fresh
            self.read([f for f in files if f.kind == "text" and self.digest(f) not in present], pool, sorter)
        current = [self.survey_key(file, sorter) for file in files if file.place in self.marks]
        self.database.execute(
            "DELETE FROM surveys WHERE key NOT IN (SELECT value FROM json_each(?))", [json.dumps(current)]
        )
        self.store(files)
        if self.fresh or len(self.earlier) != len(self.account.unchanged):
            update_postings(self.database)
            self.database.execute("DELETE FROM vectors WHERE id NOT IN (SELECT id FROM passages)")
        if embedder:
            update_vectors(self.database, embedder)
        store_contents(self.database, shareable(files))
        self.account.notes += store_records(self.database, shareable(files))
        return self.account

    def digest(self, file: Found) -> str:
        return self.marks[file.place][1]

    def survey_key(self, file: Found, sorter: Sorter) -> str:
        return "/".join([self.digest(file), *sorter.suspects(file)])

    def last_seen_in(self, folder: Found) -> list[Found]:
        """Return the documents that were in a folder which cannot be opened now."""
        inside = (
            {place: digest for place, (_, digest) in self.seen.items() if place.startswith(folder.place + os.sep)}
            if folder.problem
            else {}
        )
        names = {place: self.earlier[digest] for place, digest in inside.items() if digest in self.earlier}
        return [Found(name, place, folder.top, folder.problem, prefix=folder.prefix) for place, name in names.items()]

    def needs_reading(self, file: Found, sorter: Sorter) -> bool:
        try:
            self.marks[file.place] = self.fingerprint(file)
        except Unreadable as error:
            self.give_up(file, error)
            return False
        survey = self.surveys.get(self.survey_key(file, sorter))
        if not survey or survey.read_with != self.read_with:
            return True
        if survey.needs_ocr and file.top:
            from tutorgraph.sources.readers.ocr import is_installed

            if is_installed():
                return True
        rules = self.rules(file)
        return any(link_stamp(Path(path), rules) not in (mark, LOCKED) for path, mark in survey.linked.items())

    def give_up(self, file: Found, error: Unreadable) -> None:
        """A file that cannot be read has not been deleted, so what it gave before stands."""
        _, digest = self.seen.get(file.place, ("", ""))
        # An unchanged scan was in the index only for a model to read.
        is_scan = "[ocr]" in str(error) and self.marks.get(file.place, ("", ""))[1] == digest
        is_blank = str(error) == NO_TEXT
        if digest in self.earlier and file.kind == "text" and not is_blank and not is_scan:
            self.marks[file.place], file.problem = ("", digest), ""
            self.account.notes.append(f"{file.name}: the copy read earlier is used, since {error}")
        else:
            self.marks.pop(file.place, None)
            is_drawing = is_blank and file.name.lower().endswith(".pdf")
            file.kind, file.problem = ("picture", "") if is_drawing else ("unreadable", str(error))

    def fingerprint(self, file: Found) -> tuple[str, str]:
        if file.problem:
            raise Unreadable(file.problem)
        if not file.top:
            return "", self.download(file)
        path = Path(file.place)
        check_suffix(path.suffix.lower())
        mark, before = stamp(path), self.seen.get(file.place)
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

    def download(self, file: Found) -> str:
        from tutorgraph.fetching import fetch

        try:
            page = fetch(file.place, allow_private=self.trusted)
        except ServiceError as error:
            raise Unreadable(str(error)) from None
        self.downloads[file.place] = SourceFile(page.data, page.suffix, notes=self.notes, scans=self.scans)
        return hashlib.sha256(page.data).hexdigest() + page.suffix

    def rules(self, file: Found, data: bytes = b"") -> SourceFile:
        path = Path(file.place)
        return SourceFile(
            data,
            path.suffix.lower(),
            path.parent,
            top=file.top,
            notes=self.notes,
            scans=self.scans,
            selection=self.selection,
        )

    def load(self, file: Found) -> SourceFile:
        try:
            return self.rules(file, Path(file.place).read_bytes()) if file.top else self.downloads[file.place]
        except OSError as error:
            raise unopened(error) from None

    def read(self, files: list[Found], pool: ParserPool, sorter: Sorter) -> None:
        twins: dict[str, list[Found]] = {}
        for file in files:
            twins.setdefault(self.digest(file), []).append(file)
        for digest, outcome in zip(twins, pool.readings([same[0] for same in twins.values()]), strict=True):
            if isinstance(outcome, Reading):
                self.add(digest, outcome)
            for file in twins[digest]:
                if isinstance(outcome, Reading):
                    self.keep(self.survey_key(file, sorter), sorter.survey(file, outcome))
                else:
                    self.give_up(file, outcome)

    def add(self, digest: str, reading: Reading) -> None:
        if digest in self.earlier or digest in self.fresh:
            (number,) = self.database.execute("SELECT number FROM documents WHERE digest = ?", [digest]).fetchone()
            remove_document(self.database, number)
        values = [digest, json.dumps(asdict(reading.source)), reading.note, json.dumps(reading.linked), self.read_with]
        added = self.database.execute("INSERT INTO documents VALUES (NULL, '', ?, 1, ?, ?, ?, ?)", values)
        add_passages(self.database, added.lastrowid or 0, reading.passages)
        self.fresh.add(digest)

    def keep(self, key: str, survey: FileSurvey) -> None:
        survey.read_with = self.read_with
        facts = json.dumps({name: value for name, value in vars(survey).items() if name != "shingles"})
        self.database.execute("REPLACE INTO surveys VALUES (?, ?, ?)", [key, facts, survey.shingles.tobytes()])
        self.surveys[key] = survey

    def store(self, files: list[Found]) -> None:
        """Name the documents that are used, remove the others, and account for every file."""
        database, account = self.database, self.account
        used = {self.digest(file): file.name for file in files if file.kind == "text"}
        query = "SELECT digest, number, note FROM documents WHERE digest IS NOT NULL"
        stored = {digest: (number, note) for digest, number, note in database.execute(query)}
        for digest in stored.keys() - used.keys():
            remove_document(database, stored[digest][0])
        for digest, name in used.items():
            number, note = stored[digest]
            database.execute("UPDATE documents SET name = ? WHERE number = ?", [name, number])
            is_same = self.earlier.get(digest) == name and digest not in self.fresh
            (account.unchanged if is_same else account.indexed).append(name)
            account.notes += [f"{name}: {note}"] if note else []
        named = (file.name for file in files if file.is_named and file.top and file.kind == "text")
        account.notes += [
            f"{name} looks like staff material, but is used as you named it" for name in named if is_staff_name(name)
        ]
        account.removed = sorted({*self.earlier.values()} - {*used.values()})
        account.skipped = skipped_files(files)
        database.execute("DELETE FROM files")
        rows = [(os.fsencode(place), *mark) for place, mark in self.marks.items()]
        database.executemany("INSERT INTO files VALUES (?, ?, ?)", rows)
        put_setting(database, "sorted", [vars(file) | {"top": file.top and str(file.top)} for file in files])


def unopened(error: OSError) -> Unreadable:
    return Unreadable(f"it cannot be opened ({error.strerror}); check its permissions, and close it in other programs")
