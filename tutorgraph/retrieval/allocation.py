"""The one allocator of evidence, for chapters, their sections and a report's sections alike."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from tutorgraph.retrieval.bm25 import score_passages
from tutorgraph.retrieval.source_sections import SourceSection, stretches
from tutorgraph.state.passages import Passage

ORDER_WEIGHT = 0.3  # against a fit of at most 1: text stays with what leads up to it, unless it clearly fits elsewhere
FULL_WEIGHT = 0.5  # one that has all it can teach yields to any other that fits half as well


@dataclass
class Need:
    """What one chapter or section asks for."""

    query: str
    words: float  # that it is to write
    named: Collection[str] = ()  # ids of the passages that its plan gives it
    allowed: Collection[str] | None = None  # ids of those that it may have at all; None for any
    most: float = math.inf  # words of evidence that it can teach

    def allows(self, passage: Passage) -> bool:
        return self.allowed is None or passage.id in self.allowed


def allocate(sections: Sequence[SourceSection], needs: Sequence[Need]) -> list[list[SourceSection]]:
    """Give each section of the sources one home, and return each need's sections in the order given.

    What one need names is its own. What several name, or none, goes where it fits best. Only a need that would have
    next to nothing shares another's.
    """
    allocation = Allocation(sections, needs)
    allocation.place_open_sections()
    for number in range(len(needs)):
        allocation.top_up(number)
    return [[sections[row] for row in sorted(rows)] for rows in allocation.rows]


class Allocation:
    """Sections go by their rows, and needs by their numbers."""

    def __init__(self, sections: Sequence[SourceSection], needs: Sequence[Need]) -> None:
        self.sections, self.needs = sections, needs
        self.rows: list[set[int]] = [set() for _ in needs]
        self.loads = [0] * len(needs)
        self.rivals: dict[int, tuple[int, ...]] = {}  # for each section that no one need names
        self.homes: dict[int, int] = {}
        for row, first in enumerate(section.passages[0] for section in sections):
            naming = tuple(number for number, need in enumerate(needs) if first.id in need.named)
            if len(naming) == 1:
                self.give(row, naming[0])
            elif rivals := naming or tuple(number for number, need in enumerate(needs) if need.allows(first)):
                self.rivals[row] = rivals

    @cached_property
    def fits(self) -> list[list[float]]:
        """Scores as shares of each query's best, so that a long query does not outbid a short one."""
        scores = score_passages([need.query for need in self.needs], [s.as_passage() for s in self.sections])
        bests = [max(row, default=0) or 1 for row in scores]
        return [[score / best for score in row] for row, best in zip(scores, bests, strict=True)]

    def give(self, row: int, number: int) -> None:
        self.homes.setdefault(row, number)
        self.rows[number].add(row)
        self.loads[number] += self.sections[row].words

    def homes_by_order(self) -> dict[int, int]:
        """Guess each open section's home without reading it: that of the section before it, or else its turn."""
        contested: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for row, rivals in self.rivals.items():
            contested[rivals].append(row)
        guesses: dict[int, int] = {}
        for rivals, rows in contested.items():
            turns = stretches([self.sections[row].words for row in rows], [self.needs[n].words for n in rivals])
            guesses |= {row: rivals[turn] for row, turn in zip(rows, turns, strict=True)}
        before = None
        for row, section in enumerate(self.sections):
            before = self.homes.get(row, before if section.source == self.sections[row - 1].source else None)
            if before is not None and before in self.rivals.get(row, ()):
                guesses[row] = before
        return guesses

    def place_open_sections(self) -> None:
        guesses = self.homes_by_order()

        def claim(row: int, number: int) -> float:
            is_full = self.loads[number] + self.sections[row].words > self.needs[number].most
            return (self.fits[number][row] + ORDER_WEIGHT * (guesses[row] == number)) * (FULL_WEIGHT if is_full else 1)

        for row in sorted(self.rivals, key=lambda row: -max(self.fits[number][row] for number in self.rivals[row])):
            self.give(row, max(self.rivals[row], key=partial(claim, row)))

    def least(self, number: int) -> float:
        """Half as many words as it is to write, or a third of its share when evidence is scarce."""
        held_per_word = sum(self.loads) / sum(need.words for need in self.needs)
        return max(1, self.needs[number].words * min(1 / 2, held_per_word / 3))

    def top_up(self, number: int) -> None:
        """Move to a need that has too little what others can spare, and failing that, share their best."""
        least = self.least(number)
        if self.loads[number] >= least:
            return
        fits = self.fits[number]
        allowed = (row for row in self.homes if self.needs[number].allows(self.sections[row].passages[0]))
        offers = sorted((row for row in allowed if row not in self.rows[number]), key=lambda row: -fits[row])
        for row in offers:
            home, words = self.homes[row], self.sections[row].words
            is_spare = number in self.rivals.get(row, ()) and self.loads[home] - words >= self.least(home)
            if self.loads[number] < least and is_spare:
                self.rows[self.homes.pop(row)].remove(row)
                self.loads[home] -= words
                self.give(row, number)
        for row in offers:
            if self.loads[number] < least and row not in self.rows[number] and (fits[row] or not self.rows[number]):
                self.give(row, number)
