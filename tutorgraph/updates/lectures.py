"""Where new files belong by the author's own arrangement: with their lecture, or as a new chapter in its place."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from tutorgraph.extractive.planning import chapter_plans
from tutorgraph.retrieval.library import Library
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book, Chapter
from tutorgraph.updates.plan_edits import files_named


class Lectures:
    """The chapters that the sources themselves suggest, beside those that the book has."""

    def __init__(self, book: Book, library: Library, new: Collection[str]) -> None:
        self.book, self.new = book, set(new)
        sizes = library.sizes()
        self.plans = chapter_plans(library, book.language)
        self.files = [files_named([plan], sizes) for plan in self.plans]
        self.names = sizes.keys()
        self.homes = {key: name for name, keys in sizes.items() for key in keys}
        self.old_folders = {folder for name in sizes.keys() - self.new for folder in PurePosixPath(name).parents}
        lecture_of = {name: number for number, files in enumerate(self.files) for name in files}
        held = (self.held_by(chapter) & lecture_of.keys() for chapter in body(book))
        self.is_by_lecture = all(len({lecture_of[name] for name in names}) < 2 for names in held)

    def held_by(self, chapter: Chapter) -> set[str]:
        keys = (key for block in chapter.blocks if block.type == "section" for key in block.evidence)
        return files_named([chapter], self.names) or {self.homes[key] for key in keys if key in self.homes}

    def home_of(self, number: int) -> Chapter | None:
        """Return the last chapter that holds a file of this lecture."""
        return next((c for c in reversed(body(self.book)) if self.held_by(c) & self.files[number]), None)

    def stands_alone(self, number: int) -> bool:
        """A loose file may be a reading for any chapter. A folder of its own, or the next number, makes a lecture."""
        paths = [PurePosixPath(name) for name in self.files[number]]
        has_folder = any(path.parent not in self.old_folders for path in paths)
        return (
            has_folder or len(paths) > 1 or (self.is_by_lecture and bool(re.search(r"\d|第.+[章讲课]", paths[0].stem)))
        )

    def place_for(self, name: str) -> int:
        """Return where a new chapter on this file goes: after that of the lecture before it."""
        number = max((number for number, files in enumerate(self.files) if name in files), default=len(self.files) - 1)
        before = next(filter(None, map(self.home_of, range(number, -1, -1))), None)
        after = next(filter(None, map(self.home_of, range(number + 1, len(self.files)))), None)
        chapters = self.book.chapters
        return chapters.index(before) + 1 if before else chapters.index(after) if after else len(chapters)
