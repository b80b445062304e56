"""The material as a tree: folders, files, headings and, at the bottom, single passages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from tutorgraph.extractive.headings import INTRODUCTION_TO, by_heading, name_as_title, role, role_of, tidy
from tutorgraph.extractive.paragraphs import words_in
from tutorgraph.extractive.similarity import cosine, term_counts, vectors
from tutorgraph.retrieval.library import Library
from tutorgraph.state.passages import Passage

# Folders that sort files by kind say nothing about their topics.
CONTAINER = re.compile(
    r"(?i)(?:lecture |course |class |my )?(?:notes?|lectures?|slides?|readings?|papers?|handouts?|docs?|documents?"
    r"|pdfs?|files?|sources?|src|materials?|contents?|texts?|misc|data|book|chapters|讲义|课件|笔记|资料|论文)"
)
BARE_INTRODUCTION = re.compile(r"(?i)introduction|einführung|introducción|引言|导论|简介")


@dataclass(eq=False)
class Topic:
    title: str  # empty when the sources give it none
    passages: list[Passage]
    name: str = ""  # of its file or folder
    members: list["Topic"] = field(default_factory=list)  # of a folder or another group

    @cached_property
    def words(self) -> int:
        return words_in(self.passages)

    @cached_property
    def counts(self) -> Counter[str]:
        return term_counts(self.passages)

    @cached_property
    def parts(self) -> list["Topic"]:
        """The next level down; empty for a single passage."""
        if self.members or len(self.passages) == 1:
            return self.members
        runs = by_heading(self.passages)
        if len(runs) == 1:
            return [Topic("", [passage]) for passage in self.passages]
        parts: list[Topic] = []
        for heading, run in runs:
            if parts and role(heading) in ("summary", "glossary"):
                parts[-1].passages += run
            else:
                parts.append(Topic(tidy(heading), run))
        return parts if len(parts) > 1 else [Topic("", [passage]) for passage in self.passages]


def group(members: Sequence[Topic], title: str = "", name: str = "") -> Topic:
    if len(members) == 1 and (members[0].title or not title):
        only = members[0]
        return Topic(only.title, only.passages, name, only.members) if name else only
    return Topic(title, [passage for member in members for passage in member.passages], name, list(members))


def teachable(passage: Passage) -> bool:
    return passage.kind != "exercise" and role_of(passage) != "apparatus"


def read_files(library: Library, names: Sequence[str] = ()) -> list[Topic]:
    """The files, of those named, that hold something to teach. A copy of another file holds nothing."""
    wanted, files = set(names), []
    seen: set[str] = set()
    for source in library.sources():
        if wanted and source.source not in wanted:
            continue
        passages = [p for p in library.passages(source.source) if teachable(p) and p.id not in seen]
        seen.update(passage.id for passage in passages)
        if passages:
            stated = source.title if source.title not in source.source.rpartition("/")[2] else ""
            title = tidy(stated or "".join(passages[0].headings[:1])) or name_as_title(source.source)
            files.append(Topic(title, passages, source.source))
    return files


def folder_tree(files: list[Topic], depth: int = 0) -> list[Topic]:
    """Files in the same sub-folder become one topic."""
    folders: dict[str, list[Topic]] = defaultdict(list)
    for file in files:
        steps = file.name.split("/")
        path = [step for step in steps[:-1] if not CONTAINER.fullmatch(name_as_title(step))] + steps[-1:]
        folders[path[depth] + "/" if depth < len(path) - 1 and "://" not in file.name else file.name].append(file)
    if not any(name.endswith("/") and "://" not in name for name in folders):
        return files if depth else under_introductions(files)
    if len(folders) == 1:
        inner = folder_tree(files, depth + 1)
        return under_introductions(inner) if inner is files else inner
    return [
        inside[0] if name == inside[0].name else group(folder_tree(inside, depth + 1), name_as_title(name), name)
        for name, inside in folders.items()
    ]


def under_introductions(files: list[Topic]) -> list[Topic]:
    """In a flat export of a textbook, each short "Introduction to ..." opens a chapter."""
    starts = [
        index
        for index, (file, following) in enumerate(pairwise(files))
        if (INTRODUCTION_TO.search(file.title) or BARE_INTRODUCTION.fullmatch(file.title))
        and file.words < 0.75 * following.words
    ]
    if len(starts) < 2 or len(files) > 15 * len(starts):
        return files
    runs = [files[start:end] for start, end in zip(starts, [*starts[1:], len(files)], strict=True)]
    rehome_latecomers(runs)
    titles = [INTRODUCTION_TO.sub("", run[0].title) if role(run[0].title) == "topic" else "" for run in runs]
    return files[: starts[0]] + [group(run, title, run[0].name) for run, title in zip(runs, titles, strict=True)]


def rehome_latecomers(runs: list[list[Topic]]) -> None:
    """A file that was added later sorts last, whichever chapter it belongs to."""
    last = runs[-1]
    while len(last) > 2:
        bodies = [term_counts(p for file in run if file is not last[-1] for p in file.passages) for run in runs]
        stray, *chapters = vectors([last[-1].counts, *bodies])
        likeness = [cosine(stray, chapter) for chapter in chapters]
        if max(likeness) <= 1.5 * likeness[-1]:
            return
        runs[likeness.index(max(likeness))].append(last.pop())
