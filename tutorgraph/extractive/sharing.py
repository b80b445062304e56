"""Gives each passage to one chapter: the one that names it, or else the one whose topic it is nearest to."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from tutorgraph.extractive.places import file_of, resolve
from tutorgraph.extractive.similarity import key_of, term_counts
from tutorgraph.extractive.topics import Topic
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import Spine


def shares(files: list[Topic], spine: Spine) -> list[list[Passage]]:
    passages = {file.name: file.passages for file in files}
    claims, order = claimed(passages, spine)
    open_to_all = [index for index in range(len(spine.chapters)) if index not in order]
    likeness = Likeness(spine)
    given: list[list[Passage]] = [[] for _ in spine.chapters]
    for file in files:
        for (rivals, _), run in groupby(file.passages, lambda p: (claims.get(p.id, open_to_all), p.headings or p.id)):
            unit = list(run)
            best = rivals[0] if len(rivals) == 1 and unit[0].id in claims else likeness.best(unit, file, rivals)
            if best is not None:
                given[best] += unit
    for index, chapter in enumerate(given):
        if not chapter:
            chapter += borrowed(given, index, likeness)
        place = {name: rank for rank, name in enumerate(dict.fromkeys(order.get(index, [])))}
        chapter.sort(key=lambda passage: place.get(passage.source, 0))
    return given


def claimed(files: dict[str, list[Passage]], spine: Spine) -> tuple[dict[str, list[int]], dict[int, list[str]]]:
    """The chapters with the most exact claim on each passage, and the files that each chapter names."""
    bids: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    order: dict[int, list[str]] = defaultdict(list)
    for index, chapter in enumerate(spine.chapters):
        for place in chapter.sources:
            if name := file_of(place, files):
                order[index].append(name)
                found, exact = resolve(place[len(name) + 1 :], files[name])
                for passage in found:
                    bids[passage.id][len(found) + (0 if exact else 10**9)].append(index)
    return {passage: list(dict.fromkeys(offers[min(offers)])) for passage, offers in bids.items()}, dict(order)


class Likeness:
    """How well text answers to a chapter's title, summary and concepts."""

    def __init__(self, spine: Spine) -> None:
        labels = {concept.id: concept.label for concept in spine.concept_graph.nodes}
        self.wishes: list[dict[str, float]] = []
        for chapter in spine.chapters:
            rest = " ".join([chapter.summary, *chapter.objectives, *(labels.get(c, c) for c in chapter.covers)])
            self.wishes.append(dict.fromkeys(key_of(rest), 0.4) | dict.fromkeys(key_of(chapter.title), 1.0))
        shared = Counter(term for wish in self.wishes for term in wish)
        for wish in self.wishes:
            size = math.hypot(*wish.values())
            wish.update({term: weight / size / shared[term] for term, weight in wish.items()})

    def score(self, counts: Counter[str], index: int) -> float:
        per_thousand = 1000 / (counts.total() + 50)
        return sum(weight * math.log1p(counts[term] * per_thousand) for term, weight in self.wishes[index].items())

    def best(self, unit: list[Passage], file: Topic, rivals: Sequence[int]) -> int | None:
        """The file as a whole has a say, so that it is not scattered over chapters on slight evidence."""
        counts, headings = term_counts(unit), Counter(key_of(" ".join([file.title, *unit[0].headings])))
        scores = {i: self.score(counts, i) + self.score(headings, i) + 2 * self.score(file.counts, i) for i in rivals}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best is not None and scores[best] > 0 else None


def borrowed(given: list[list[Passage]], index: int, likeness: Likeness) -> list[Passage]:
    """A chapter that won nothing takes the few passages that suit it best from chapters that can spare them."""
    offers = [
        (likeness.score(term_counts([passage]), index), owner, passage)
        for owner, chapter in enumerate(given)
        for passage in chapter[1:]
    ]
    best = sorted((offer for offer in offers if offer[0] > 0), key=lambda offer: -offer[0])[:3]
    for _, owner, passage in best:
        given[owner].remove(passage)
    return sorted((passage for _, _, passage in best), key=lambda passage: (passage.source, passage.position))
