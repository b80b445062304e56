"""The sources as a tree of lectures, as their table of contents or their names have it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from tutorgraph.extractive.headings import by_heading, is_bare
from tutorgraph.extractive.paragraphs import words_in
from tutorgraph.extractive.titles import document_title, joint_title, running_titles
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.similarity import key_of
from tutorgraph.sources.discovery import natural_order
from tutorgraph.sources.names import (
    FRONT_PAGE,
    capital,
    file_title,
    is_in_exercises,
    lesson_of,
    name_as_title,
    role_rank,
    stem_of,
    steps_of,
    tidy,
)
from tutorgraph.sources.triage import STUB_WORDS
from tutorgraph.state.passages import Passage, Source
from tutorgraph.text.measures import CJK

MOST_COMPARED = 30  # texts, to find an order for them
LONG_WORDS = 12_000  # too much for one chapter, if it is also most of the book
SLIDE_WORDS = 150  # headings closer together than this are those of slides
ADDITION = re.compile(r"\d+[b-z][-_ ]")  # "2b-odds-and-ends" adds to lecture 2
INTRODUCTION = re.compile(r"(?i)introduction(?: to (.+))?")


@dataclass(eq=False)
class Unit:
    """A folder, a lecture, a document, or a part of one."""

    title: str
    passages: list[Passage]
    source: Source  # of its first document
    members: list["Unit"] = field(default_factory=list)
    is_named: bool = True  # false when its title is only a file's name

    @cached_property
    def words(self) -> int:
        return words_in(self.passages)

    @property
    def is_numbered(self) -> bool:
        return lesson_of(steps_of(self.source.source)[0])[0] == 1


def joined(units: Sequence[Unit], title: str) -> Unit:
    return Unit(title, [passage for unit in units for passage in unit.passages], units[0].source, list(units))


def documents(library: Library) -> list[Unit]:
    """Return each source that has text of its own, in reading order."""
    sources = library.sources()
    held, running = {source: library.passages(source.source) for source in sources}, running_titles(sources)
    # The library knows a passage by its text, so one that stands in two files is printed once.
    homes = library.get(key for key, count in Counter(p.id for p in chain(*held.values())).items() if count > 1)
    units = []
    for source, passages in held.items():
        own = [
            passage for passage in after_title_page(passages) if homes.get(passage.id, passage).source == source.source
        ]
        if own[1:] or any(passage.images or not is_bare(passage) for passage in own):
            title = document_title(source, passages, running)
            units.append(Unit(title or file_title(source.source, source.course), own, source, is_named=bool(title)))
    return units


def after_title_page(passages: list[Passage]) -> list[Passage]:
    """The first of many pages is one if it holds a few lines, and no sentence, list or picture."""
    first = [passage for passage in passages if passage.page == 1]
    is_text = any(p.images or re.search(r"(?m)[.!?。]$|^\W", p.text) for p in first) or words_in(first) > STUB_WORDS
    return passages if is_text or (passages and (passages[-1].page or 0) < 5) else passages[len(first) :]


def paths_of(files: Sequence[Unit]) -> dict[Unit, list[tuple[Hashable, str]]]:
    """Return the key and stated title of each step down to each file."""
    paths: dict[Unit, list[tuple[Hashable, str]]] = {}
    entries = defaultdict(set)  # the entries that each folder's files are listed under
    for file in files:
        steps = steps_of(file.source.source)
        keys = [lesson_of(step) for step in steps]
        if file.source.trail:
            paths[file] = [(number, tidy(title)) for number, title in file.source.trail]
            entries[keys[0]].add(paths[file][0])
        elif len(entries[keys[0]]) == 1:  # the contents leave it out, but list the rest of its lecture
            paths[file] = [*entries[keys[0]], (file, "")]
        else:
            paths[file] = [(key, "") for key in keys]
    return paths


def tree(files: Sequence[Unit], language: str) -> list[Unit]:
    paths = paths_of(files)

    def level(inside: Sequence[Unit], depth: int) -> list[Unit]:
        groups: dict[Hashable, list[Unit]] = defaultdict(list)
        for file in inside:
            groups[paths[file][depth][0] if depth < len(paths[file]) else file].append(file)
        units = [branch(group, depth) for group in groups.values()]
        steps = [steps_of(file.source.source)[: depth + 1][-1] for file in inside]
        is_lecture = depth and len({role_rank(unit.source.source) for unit in units}) > 1
        if is_lecture or units[MOST_COMPARED:] or inside[0].source.trail or re.search(r"\d|第", "".join(steps)):
            return units
        return in_order_of_use(units, opens=not lesson_of(steps[0])[0])

    def branch(group: list[Unit], depth: int) -> Unit:
        stated = "".join(title for _, title in paths[group[0]][depth : depth + 1])
        members = level(group, depth + 1) if group[1:] else group
        if not members[1:]:
            (only,) = members
            title = stated or (only.title if only.is_named else folder_name(group, depth) or only.title)
            return Unit(title, only.passages, only.source, only.members, only.is_named or bool(stated))
        if not group[0].source.trail and all(re.search(r"\(\d\)", member.title) for member in members):
            members.sort(key=lambda member: natural_order(member.title))  # "Maps: (1) Points", "Maps: (2) Lines"
        is_page = bool(group[0].source.trail) and len(paths[group[0]]) == depth + 1
        return joined(members, stated or group_title(members, folder_name(group, depth), is_page, language))

    return level(files, 0)


def in_order_of_use(units: list[Unit], opens: bool) -> list[Unit]:
    """Where not even the names give an order, a text comes after those whose titles it mentions."""
    texts = {unit: " ".join(["", *chain(*(key_of(passage.text) for passage in unit.passages)), ""]) for unit in units}
    names = {unit: " ".join(["", *key_of(re.sub("[(（].*", "", unit.title)), ""]) for unit in units}
    uses = {(one, other): texts[one].count(names[other]) ** 0.5 for one in units for other in units}
    # A folder's one word, such as "Optimization", is also used in its everyday sense.
    uses |= {(one, other): 0 for one, other in uses if other.members and not key_of(other.title)[1:]}
    ordered = units[:1] if opens else []
    while left := [unit for unit in units if unit not in ordered]:
        ordered.append(min(left, key=lambda one: sum(max(0, uses[one, other] - uses[other, one]) for other in left)))
    return ordered


def folder_name(files: Sequence[Unit], depth: int) -> str:
    """Return the title of the folder that the files share at this depth. "Homework" or "2026" will do for several."""
    name, *others = {"".join(steps_of(file.source.source)[:-1][depth : depth + 1]) for file in files}
    bare = capital(name.strip("_")) if files[1:] and lesson_of(name)[0] != 1 else ""
    return "" if others else name_as_title(name) or bare


def group_title(members: list[Unit], folder: str, has_own_page: bool, language: str) -> str:
    """Return its front page's title; else its one main text's, its folder's, or its main texts' together."""
    named = [member for member in members if member.is_named] or members
    first, rank = named[0], min(role_rank(member.source.source) for member in named)
    main = [member for member in named if role_rank(member.source.source) == rank]
    titles, home = [member.title for member in main], first.source.source.rpartition("/")[0]
    is_front = FRONT_PAGE.fullmatch(first.source.source) and all(one.source.source.startswith(home) for one in members)
    is_extended = [bool(ADDITION.match(stem_of(one.source.source))) for one in (main[0], main[-1])] == [False, True]
    if first.is_named and (has_own_page or is_front or is_extended or not titles[1:]):
        return titles[0]
    # An English folder name would be out of place among Chinese titles. Their phrase that fills most text stands in.
    runs = re.findall(f"[{CJK}]{{3,20}}", " ".join(titles[:MOST_COMPARED])) if folder and folder.isascii() else []
    phrases = sorted({run[start:end] for run in runs for end in range(len(run) + 1) for start in range(end - 2)})
    text = " ".join(passage.text for member in members for passage in member.passages)
    name = max(phrases, key=lambda phrase: text.count(phrase) * len(phrase) ** 2, default=folder)
    return name or joint_title(titles, language)


def split_at_headings(unit: Unit) -> list[Unit]:
    """Text above the first heading goes with it."""
    runs = by_heading(unit.passages)
    if runs[1:] and not runs[0][0]:
        runs[:2] = [(runs[1][0], runs[0][1] + runs[1][1])]
    return [Unit(tidy(heading) or unit.title, run, unit.source) for heading, run in runs]


def opened(unit: Unit) -> list[Unit]:
    """Return the chapters of a unit that is most of the book. One lecture stays whole, and so does a deck."""
    if ranks := [role_rank(member.source.source) for member in unit.members]:
        return [unit] if ranks.count(min(ranks)) == 1 else unit.members
    sections = split_at_headings(unit)
    is_deck = unit.passages[0].page and unit.words < SLIDE_WORDS * len(sections)
    return [unit] if is_deck or not sections[1:] else sections


def holds_lessons(unit: Unit) -> bool:
    """Return whether it is a folder of numbered lessons, and not a set of exercises."""
    numbered = [one for one in unit.members if lesson_of(steps_of(one.source.source)[:2][-1])[0] == 1]
    is_kept_whole = unit.source.trail or is_in_exercises(unit.source.source)
    return len(numbered) > max(2, len(unit.members) / 2) and not is_kept_whole


def chapters_of(files: Sequence[Unit], language: str) -> list[Unit]:
    units = sorted(tree(files, language), key=lambda one: not one.source.trail and is_in_exercises(one.source.source))
    total, holders = sum(file.words for file in files), list(filter(holds_lessons, units))
    if len(holders) == 1 and holders[0].words > total / 2 and not any(unit.is_numbered for unit in units):
        # The lessons are the chapters. Only an opening page stands before them.
        place = sum(not lesson_of(steps_of(unit.source.source)[0])[0] for unit in units)
        units = [unit for unit in units[:place] + holders[0].members + units[place:] if unit not in holders]
    while True:
        largest = max(units, key=lambda unit: unit.words)
        is_long = largest.words > max(total / 2, LONG_WORDS) and not largest.is_numbered
        is_all = total - largest.words < min(STUB_WORDS, total / 10)
        if not (is_long or is_all) or (parts := opened(largest)) == [largest]:
            return with_stubs_joined(under_introductions(units))
        place = units.index(largest)
        units[place : place + 1] = parts


def under_introductions(units: list[Unit]) -> list[Unit]:
    """In a run of unnumbered files, where several are called "Introduction to ...", each of those opens a chapter."""
    starts = [place for place, unit in enumerate(units) if INTRODUCTION.fullmatch(unit.title)]
    is_stated = any(unit.members or unit.source.trail or unit.is_numbered for unit in units)
    if is_stated or not 2 <= len(starts) <= len(units) / 2 or starts[0]:
        return units
    groups = [units[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return [joined(group, INTRODUCTION.sub(r"\1", group[0].title) or group[0].title) for group in groups]


def with_stubs_joined(units: list[Unit]) -> list[Unit]:
    """A front page of a few lines is no chapter, and opens the next."""
    kept: list[Unit] = []
    for unit in reversed(units):
        trail = unit.source.trail
        leads = kept and (FRONT_PAGE.fullmatch(unit.source.source) or (trail and kept[-1].source.trail[:-1] == trail))
        if leads and not unit.members and unit.words < STUB_WORDS and unit.source != kept[-1].source:
            following = kept.pop()
            unit = Unit(following.title, unit.passages + following.passages, following.source, [unit, following])
        kept.append(unit)
    return kept[::-1]
