"""Sorting the files that their names do not settle, by what reading them shows."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tutorgraph.sources.contents import stated_places
from tutorgraph.sources.copies import Shingles, find_copies, shingles
from tutorgraph.sources.discovery import FileKind, Found
from tutorgraph.sources.includes import REFUSALS
from tutorgraph.sources.own_output import has_mark, has_notice
from tutorgraph.sources.parts import Reading
from tutorgraph.sources.selection import Selection
from tutorgraph.sources.staff import is_staff_text, suspect_steps
from tutorgraph.sources.triage import bytes_of, is_housekeeping, own_name, own_names, shareable, suffix_of

# Building the source writes over a file of that name, which can therefore be nothing but its rendering.
KNITTED = (".md", ".html", ".pdf", ".tex", ".r")
BUILT_FROM = {".rmd": KNITTED, ".qmd": KNITTED, ".tex": (".pdf",)}
MAY_INCLUDE = (".tex", ".typ", ".rst", ".md", ".qmd", ".rmd")
SENTENCE = re.compile(r"[^\W\d]{2}[.!?](?:\s|$)|[。！？]")
SUPERSEDED = re.compile(r"(?:^|/)(?:old|archived?|backup|旧版?|备份)[\d_ -]*/", re.IGNORECASE)
LISTING = re.compile(r"^(```|~~~).*?^\1", re.MULTILINE | re.DOTALL)
SAMPLE = 30_000  # characters


@dataclass
class FileSurvey:
    """What reading a file showed."""

    kind: FileKind = "text"
    linked: dict[str, str] = field(default_factory=dict)
    opens: list[str] = field(default_factory=list)  # the names of the text files that its code works on
    needs_ocr: bool = False
    read_with: str = ""
    shingles: Shingles = field(default_factory=lambda: shingles(""))


class Sorter:
    """Says which files to read and in what order, and changes their kinds by what they prove to be."""

    def __init__(self, files: Sequence[Found], selection: Selection, in_use: Collection[str]) -> None:
        self.files, self.selection, self.in_use = files, selection, in_use
        self.surveys: dict[str, FileSurvey] = {}
        self.namesakes: defaultdict[str, list[Found]] = defaultdict(list)  # by place, without the suffix
        self.stems: defaultdict[Path, set[str]] = defaultdict(set)  # by folder
        self.at: defaultdict[str, list[Found]] = defaultdict(list)  # by real path
        for file in (file for file in files if file.top):
            path = Path(file.place)
            self.namesakes[str(path.parent / path.stem)].append(file)
            self.stems[path.parent].add(path.stem)
            self.at[os.path.realpath(path)].append(file)

    def beside(self, file: Found) -> list[Found]:
        path = Path(file.place)
        return [other for other in self.namesakes.get(str(path.parent / path.stem), []) if other is not file]

    def is_chosen(self, file: Found) -> bool:
        return file.is_named or self.selection.matches(file.place, self.selection.include)

    def suspects(self, file: Found) -> list[str]:
        """Return the parts of a file's names that bear on its survey."""
        return [step for name in own_names(file, self.selection) for step in suspect_steps(name)]

    def waves(self) -> Iterator[list[Found]]:
        """Yield the files that may include or give rise to others, and then those that are still unaccounted for."""
        held = [file for file in self.files if file.kind == "staff" and not file.problem]
        texts = [file for file in self.files if file.kind == "text"]
        roots = {file.name: file for file in [*texts, *held] if may_include(file) and not self.source_of(file)}
        yield list(roots.values())
        for file in held:
            file.kind, file.problem = "staff", ""
        self.attach_parts()
        for file in texts:
            if file.kind == "text" and file.name not in roots and (source := self.source_of(file)):
                self.follow(file, source, "copy")
        yield [file for file in texts if file.kind == "text" and file.name not in roots]

    def source_of(self, file: Found) -> Found | None:
        sources = (other for other in self.beside(file) if suffix_of(file) in BUILT_FROM.get(suffix_of(other), ()))
        return next((source for source in sources if source.kind in ("text", "staff") and may_include(source)), None)

    def follow(self, file: Found, original: Found, kind: FileKind) -> None:
        """Make a file a part or a copy of another. What belongs to staff material is held back with it."""
        if original.kind == "staff":
            file.kind = file.kind if self.is_chosen(file) else "staff"
        elif not self.selection.singles_out(file.place, exactly=True):
            file.kind, file.original, file.problem = kind, original.name, ""

    def survey(self, file: Found, reading: Reading) -> FileSurvey:
        blocks: list[str] = []
        above: tuple[str, ...] = ()
        for passage in reading.passages:
            blocks += [*(f"# {heading}" for heading in passage.headings if heading not in above), passage.text]
            above = passage.headings
        text = "\n\n".join(blocks)
        opens = {name for listing in LISTING.finditer(text) for name in re.findall(r"[\w.-]{1,80}\.txt\b", listing[0])}
        kind = self.kind_by_content(file, reading, text[:SAMPLE])
        return FileSurvey(kind, reading.linked, sorted(opens), "[ocr]" in reading.note, shingles=shingles(text))

    def kind_by_content(self, file: Found, reading: Reading, text: str) -> FileKind:
        suffix, data = suffix_of(file), bytes_of(file)
        if has_mark(data, suffix) or has_notice(text):
            return "output"
        neighbours = self.stems[Path(file.place).parent]
        if any(is_staff_text(name, reading.source.title, text, neighbours) for name in own_names(file, self.selection)):
            return "staff"
        if (
            suffix == ".pdf"
            and reading.passages[-1].page == 1
            and reading.source.words < 60
            and not SENTENCE.search(text)
            and "![page](" not in text
        ):
            return "picture"  # with its labels
        if is_housekeeping(file.name, reading):
            return "build"
        is_numbers = sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))
        return "data" if suffix == ".txt" and is_numbers else "text"

    def take(self, file: Found, survey: FileSurvey) -> None:
        self.surveys[file.name] = survey
        is_asked_for = (
            self.is_chosen(file) if survey.kind == "staff" else file.is_named or self.selection.singles_out(file.place)
        )
        if file.kind == "text" and not is_asked_for:
            file.kind = survey.kind

    def attach_parts(self) -> None:
        """What a document includes or shows is part of it, unless it is a text of which only a little is quoted."""
        owners = [file for file in self.files if file.name in self.surveys]
        # A lesson claims what it shares with an exam, and a root claims its chapters before they claim each other.
        for owner in sorted(owners, key=lambda file: (file.kind != "text", -len(self.surveys[file.name].linked))):
            survey = self.surveys[owner.name]
            paths = [path for path, mark in survey.linked.items() if mark not in REFUSALS or owner.kind == "staff"]
            for part in (part for path in paths for part in self.at.get(os.path.realpath(path), [])):
                if owner.kind not in ("text", "staff") or part is owner or part.kind in ("part", "excluded", "hidden"):
                    continue
                own = self.surveys.get(part.name, FileSurvey()).shingles
                if part.kind != "staff" and np.isin(own, survey.shingles).sum() >= 0.8 * len(own):
                    self.follow(part, owner, "part")

    def settle(self, digests: Mapping[str, str]) -> None:
        """With every survey taken, leave as `text` only the best copy of each."""
        self.attach_parts()
        texts = [file for file in self.files if file.kind == "text"]
        opened = {
            (Path(f.place).parent, name) for f in texts if suffix_of(f) != ".txt" for name in self.surveys[f.name].opens
        }
        for file in (file for file in texts if not self.is_chosen(file)):
            path = Path(file.place)
            if any((folder, path.name) in opened for folder in path.parents[:2]):
                file.kind = "data"
        # Of equal files, the one that is already in use stays, or else the one with the shorter name.
        listed = stated_places(shareable(self.files), {file.name for file in texts})
        texts.sort(key=lambda file: (file.name not in listed, file.name not in self.in_use, len(file.name)))
        current = {Path(file.name).name: file for file in texts if not SUPERSEDED.search(own_name(file))}
        for file in (file for file in texts if SUPERSEDED.search(own_name(file)) and file.name not in listed):
            newer = current.get(Path(file.name).name)
            if (
                newer
                and np.isin(own := self.surveys[file.name].shingles, self.surveys[newer.name].shingles).sum()
                > len(own) / 3
            ):
                self.follow(file, newer, "copy")
        distinct: dict[str, Found] = {}
        for file in (file for file in texts if file.kind == "text"):
            if (first := distinct.setdefault(digests[file.name], file)) is not file:
                file.kind, file.original = "copy", first.name
        named = {file.name: file for file in distinct.values()}
        for name, original in find_copies({name: self.surveys[name].shingles for name in named}, listed).items():
            self.follow(named[name], named[original], "copy")


def may_include(file: Found) -> bool:
    """A LaTeX file with no class is a fragment, which its root will usually read."""
    suffix = suffix_of(file)
    return suffix in MAY_INCLUDE and (suffix != ".tex" or b"\\documentclass" in bytes_of(file))
