"""The unit in which evidence is given to writers: all that stands under one heading of a source."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TypeVar

from tutorgraph.state.passages import Passage
from tutorgraph.text.measures import count_words

T = TypeVar("T")
MOST_WORDS = 2400  # more than this under one heading is too much for one section to teach
UNHEADED_WORDS = 600  # text with no headings is taken in stretches of about this size


@dataclass(frozen=True)
class SourceSection:
    passages: tuple[Passage, ...]  # consecutive, in one source

    @property
    def source(self) -> str:
        return self.passages[0].source

    @cached_property
    def words(self) -> int:
        return words_in(self.passages)

    @property
    def title(self) -> str:
        """Its headings, or else its first words."""
        headings = dict.fromkeys(passage.headings[-1] for passage in self.passages if passage.headings)
        return "; ".join(headings) or f"{' '.join(self.passages[0].text[:80].split())}…"

    def as_passage(self) -> Passage:
        """Return it as one passage, for scoring."""
        first = self.passages[0]
        text = "\n\n".join(passage.text for passage in self.passages)
        return Passage(first.id, first.source, text, headings=first.headings)


def words_in(passages: Iterable[Passage]) -> int:
    return sum(count_words(passage.text) for passage in passages)


def teaching(passages: Iterable[Passage]) -> list[Passage]:
    return [passage for passage in passages if passage.kind != "exercise"]


def passages_of(sections: Iterable[SourceSection]) -> list[Passage]:
    return [passage for section in sections for passage in section.passages]


def source_sections(passages: Sequence[Passage], least_count: int = 1) -> list[SourceSection]:
    """Group passages, given in reading order, by heading. A heading is cut only if it is very long, or they are few."""
    sections = []
    for (_, headings), group in groupby(passages, lambda passage: (passage.source, passage.headings)):
        whole = SourceSection(tuple(group))
        sections += cut(whole, math.ceil(whole.words / (MOST_WORDS if headings else UNHEADED_WORDS)))
    while len(sections) < min(least_count, len(passages)):
        place = max(range(len(sections)), key=lambda n: (len(sections[n].passages) > 1, sections[n].words))
        passages_there = sections[place].passages
        middle = len(passages_there) // 2
        sections[place : place + 1] = [SourceSection(passages_there[:middle]), SourceSection(passages_there[middle:])]
    return sections


def cut(section: SourceSection, count: int) -> list[SourceSection]:
    parts = stretches([count_words(passage.text) for passage in section.passages], [1] * max(1, count))
    grouped = groupby(zip(parts, section.passages, strict=True), lambda pair: pair[0])
    return [SourceSection(tuple(passage for _, passage in group)) for _, group in grouped]


def stretches(sizes: Sequence[float], shares: Sequence[float]) -> list[int]:
    """Cut a sequence into consecutive stretches in proportion to `shares`, and return the stretch of each item."""
    scale, numbers = sum(sizes) / sum(shares), []
    number, end, passed = 0, shares[0] * scale, 0.0
    for size in sizes:
        while passed + size / 2 > end and number < len(shares) - 1:
            number += 1
            end += shares[number] * scale
        numbers.append(number)
        passed += size
    return numbers


def batches(items: Iterable[T], size: Callable[[T], int], most: float) -> list[list[T]]:
    """Group consecutive items so that no group is larger than `most`, unless it is a single item."""
    groups: list[list[T]] = []
    held = 0
    for item in items:
        if not groups or held + size(item) > most:
            groups.append([])
            held = 0
        groups[-1].append(item)
        held += size(item)
    return groups


def leading(passages: Iterable[Passage], words: float) -> list[Passage]:
    """Return as many of the first passages as fit in this many words, and at least one."""
    return next(iter(batches(passages, lambda passage: count_words(passage.text), words)), [])
