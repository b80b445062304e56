"""Which headings of the sources each chapter of a book teaches."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import groupby

from tutorgraph.retrieval.allocation import Need, allocate
from tutorgraph.retrieval.bm25 import score_passages
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.merging import best_of_each
from tutorgraph.retrieval.places import file_of, resolve
from tutorgraph.retrieval.source_sections import SourceSection, passages_of, source_sections, teaching
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.state.templates import DEPTH_SCALE

CHAPTER_WORDS = 3700  # in the longest template
MOST_PER_WORD = 4  # a chapter is given sources of up to this many times its length
HITS = 80
WEAKEST_HIT = 0.15  # of the best score; below it, a passage shares only a common word with the chapter
PassagesOf = Callable[[str], list[Passage]]


def subject_of(chapter: ChapterPlan, labels: Mapping[str, str]) -> str:
    concepts = [labels.get(name, name) for name in chapter.covers]
    return " ".join([chapter.title, chapter.title, *concepts, chapter.summary, *chapter.objectives])


def chapter_pools(
    library: Library, chapters: Sequence[ChapterPlan], queries: Sequence[str], depth: str, used: Collection[str] = ()
) -> list[list[Passage]]:
    """Return each chapter's passages, as whole headings in reading order. `used` have a home in other chapters."""
    names, read = {source.source for source in library.sources()}, cache(library.passages)
    words = CHAPTER_WORDS * DEPTH_SCALE[depth]
    places = [named_places(chapter, names, read) for chapter in chapters]
    reaches = [
        teaching([passage for place in own for passage in place] or searched(library, query, read, words))
        for own, query in zip(places, queries, strict=True)
    ]
    reaches = [[passage for passage in reach if passage.id not in used] or reach for reach in reaches]
    needs = [
        Need(query, words, named, {passage.id for passage in reach}, MOST_PER_WORD * words)
        for query, named, reach in zip(queries, most_exactly_named(places), reaches, strict=True)
    ]
    wanted = in_reading_order([passage for reach in reaches for passage in reach])
    # A place can begin in the middle of a heading, so sections end wherever the chapters that may have them change.
    runs = [list(run) for _, run in groupby(wanted, lambda p: [(p.id in n.named, n.allows(p)) for n in needs])]
    sections = [section for run in runs for section in source_sections(run, len(needs) // len(runs))]
    pools = []
    for chapter, need, reach, given in zip(chapters, needs, reaches, allocate(sections, needs), strict=True):
        if sum(section.words for section in given) > need.most:
            given = by_objectives(given, [need.query, *chapter.objectives], need.most)
        pools.append(in_reading_order(passages_of(given), [passage.source for passage in reach]))
    return pools


def in_reading_order(passages: Sequence[Passage], files: Sequence[str] = ()) -> list[Passage]:
    """Sort passages, without repeats. Files come as in `files`, and others as they first appear."""
    order = {name: place for place, name in enumerate(dict.fromkeys([*files, *(p.source for p in passages)]))}
    distinct = {passage.id: passage for passage in reversed(passages)}
    return sorted(distinct.values(), key=lambda passage: (order[passage.source], passage.position))


def named_places(chapter: ChapterPlan, names: Collection[str], read: PassagesOf) -> list[list[Passage]]:
    """Return the passages of each file, or part of one, that the chapter's plan names."""
    found = ((place, file_of(place, names)) for place in chapter.sources)
    return [resolve(place[len(name) + 1 :], read(name))[0] for place, name in found if name]


def most_exactly_named(places: Sequence[Sequence[Sequence[Passage]]]) -> list[set[str]]:
    """For each chapter, the ids that no other names more exactly, as a heading is more exact than its file."""
    smallest: defaultdict[str, float] = defaultdict(lambda: math.inf)
    for place in (place for own in places for place in own):
        for passage in place:
            smallest[passage.id] = min(smallest[passage.id], len(place))
    return [{p.id for place in own for p in place if smallest[p.id] == len(place)} for own in places]


def searched(library: Library, query: str, read: PassagesOf, words: float) -> list[Passage]:
    """For a chapter that names no source: the files that a search finds, or of a long file, the headings."""
    scored = library.scored(query, HITS)
    hits = {passage.id: passage.source for passage, score in scored if score >= WEAKEST_HIT * scored[0][1]}
    found = []
    for name in dict.fromkeys(hits.values()):
        is_short = library.describe(name).words <= MOST_PER_WORD * words
        sections = source_sections(read(name))
        found += passages_of(s for s in sections if is_short or any(passage.id in hits for passage in s.passages))
    return found


def by_objectives(sections: Sequence[SourceSection], queries: Sequence[str], words: float) -> list[SourceSection]:
    """Choose the headings that answer each query best, up to this many words."""
    rows, chosen = range(len(sections)), list[SourceSection]()
    scores = score_passages(queries, [section.as_passage() for section in sections])
    rankings = [sorted(filter(found.__getitem__, rows), key=found.__getitem__, reverse=True) for found in scores]
    for row in dict.fromkeys([*best_of_each(rankings), *rows]):
        if sections[row].words <= words:
            chosen.append(sections[row])
            words -= sections[row].words
    return chosen
