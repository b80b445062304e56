"""Gives each passage to one chapter: the one that names it, or else the one whose subject it matches best."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from tutorgraph.retrieval.bm25 import score_passages
from tutorgraph.retrieval.places import file_of, resolve
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import Spine

Files = Mapping[str, list[Passage]]


def shares(files: Files, spine: Spine) -> list[list[Passage]]:
    """A chapter that names sources gets nothing else. The others share what no chapter names."""
    claims, given = claimed(files, spine), [list[Passage]() for _ in spine.chapters]
    unnamed = [number for number, chapter in enumerate(spine.chapters) if not chapter.sources]
    contested = [p for own in files.values() for p in own if (claims[p.id][1:] if p.id in claims else unnamed)]
    scores = matches(contested, spine)
    for own in files.values():
        whole = np.mean([scores[p.id] for p in own if p.id in scores] or [np.zeros(len(given))], axis=0)
        for (rivals, _), group in groupby(own, lambda p: (claims.get(p.id), p.headings or p.id)):
            run = list(group)
            # The whole file has a say, so that it is not scattered on slight evidence.
            fits = whole + sum(scores.get(passage.id, 0) for passage in run) / len(run) / 2
            if candidates := rivals or [number for number in unnamed if fits[number]]:
                given[max(candidates, key=fits.item)] += run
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


def matches(passages: list[Passage], spine: Spine) -> dict[str, NDArray[np.float64]]:
    """Return each passage's score for each chapter's title, summary and concepts."""
    labels = {concept.id: concept.label for concept in spine.concept_graph.nodes}
    subjects = [" ".join([c.title, c.title, c.summary, *(labels.get(n, n) for n in c.covers)]) for c in spine.chapters]
    scores = np.array(score_passages(subjects, passages) if passages else [], dtype=np.float64)
    return dict(zip((passage.id for passage in passages), scores.T, strict=True))
