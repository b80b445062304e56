"""Gives each passage to one chapter: the one that names it, or else the one whose subject it matches best."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from tutorgraph.extractive.places import file_of, resolve
from tutorgraph.retrieval.bm25 import score_passages
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import Spine

Files = Mapping[str, list[Passage]]


def shares(files: Files, spine: Spine) -> list[list[Passage]]:
    """A chapter that names sources gets nothing else. The others share what no chapter names."""
    claims, given = claimed(files, spine), [list[Passage]() for _ in spine.chapters]
    unnamed = [number for number, chapter in enumerate(spine.chapters) if not chapter.sources]
    runs = groupby(
        (p for own in files.values() for p in own), lambda p: (claims.get(p.id), p.source, p.headings or p.id)
    )
    sections = [(rivals, list(run)) for (rivals, _, _), run in runs if rivals or unnamed]
    contested = [run for rivals, run in sections if not rivals or rivals[1:]]
    scores = iter(matches(contested, files, spine) if contested else [])
    for rivals, run in sections:
        fits = next(scores) if not rivals or rivals[1:] else [0.0] * len(given)
        best = max(rivals or unnamed, key=fits.__getitem__)
        given[best] += run if rivals or fits[best] else []
    for chapter, passages in zip(spine.chapters, given, strict=True):
        order = {file_of(place, files): rank for rank, place in reversed(list(enumerate(chapter.sources)))}
        passages.sort(key=lambda passage: order.get(passage.source, 0))
    return given


def claimed(files: Files, spine: Spine) -> dict[str, list[int]]:
    """Return the chapters with the most exact claim on each passage."""
    bids: dict[str, dict[tuple[bool, int], list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, chapter in enumerate(spine.chapters):
        for place in chapter.sources:
            if name := file_of(place, files):
                found, is_exact = resolve(place[len(name) + 1 :], files[name])
                for passage in found:
                    bids[passage.id][not is_exact, len(found)].append(number)
    return {key: list(dict.fromkeys(offers[min(offers)])) for key, offers in bids.items()}


def matches(runs: list[list[Passage]], files: Files, spine: Spine) -> list[list[float]]:
    """Score each run for each chapter. Its whole file has a say, so that it is not scattered on slight evidence."""

    def as_one(passages: list[Passage]) -> Passage:
        return replace(passages[0], text="\n\n".join(passage.text for passage in passages))

    labels = {concept.id: concept.label for concept in spine.concept_graph.nodes}
    subjects = [" ".join([c.title, c.title, c.summary, *(labels.get(n, n) for n in c.covers)]) for c in spine.chapters]
    names = list(dict.fromkeys(run[0].source for run in runs))
    whole = dict(
        zip(names, zip(*score_passages(subjects, [as_one(files[name]) for name in names]), strict=True), strict=True)
    )
    own = zip(*score_passages(subjects, list(map(as_one, runs))), strict=True)
    return [
        [a + 2 * b for a, b in zip(fits, whole[run[0].source], strict=True)]
        for run, fits in zip(runs, own, strict=True)
    ]
