"""Dealing passages out, so that each chapter, and each section in it, has its own."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from tutorgraph.extractive.places import file_of
from tutorgraph.sources.library import Library
from tutorgraph.sources.terms import terms
from tutorgraph.state.blocks import Block
from tutorgraph.state.estimate import EVIDENCE_PER_WORD
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.text import count_words

SPARE = 1.8  # a chapter's pool is this much larger than its sections need, so that each can choose
CHAPTER_WORDS = 3600
LEAST_WORDS = 400  # of evidence, for the shortest section
REVIEW_PASSAGES = 6


def take_turns(rankings: Sequence[Sequence[Passage]], quotas: Sequence[float]) -> list[list[Passage]]:
    """Whoever is furthest from their quota of words takes the best passage that is still free.

    One who gets none shares their best few instead.
    """
    hands: list[list[Passage]] = [[] for _ in rankings]
    offers, taken = [iter(ranking) for ranking in rankings], set()
    turns = [(0.0, player) for player in range(len(rankings))]
    while turns:
        filled, player = heapq.heappop(turns)
        if filled < 1 and (passage := next((offer for offer in offers[player] if offer.id not in taken), None)):
            taken.add(passage.id)
            hands[player].append(passage)
            heapq.heappush(turns, (filled + count_words(passage.text) / quotas[player], player))
    return [hand or list(ranking[:3]) for hand, ranking in zip(hands, rankings, strict=True)]


def subject_of(chapter: ChapterPlan, labels: Mapping[str, str]) -> str:
    concepts = [labels.get(name, name) for name in chapter.covers]
    return " ".join([chapter.title, chapter.title, *concepts, chapter.summary, *chapter.objectives])


def chapter_pools(
    library: Library, chapters: Sequence[ChapterPlan], queries: Sequence[str], scale: float, used: set[str]
) -> list[list[Passage]]:
    """A chapter prefers the files that its plan names. `used` are passages that have a home already."""
    names, passages_of = {source.source for source in library.sources()}, cache(library.passages)
    files = [list(dict.fromkeys(filter(None, (file_of(place, names) for place in c.sources)))) for c in chapters]
    sharers = Counter(name for own in files for name in own)
    rankings = []
    for own, query in zip(files, queries, strict=True):
        hits = library.search(query, round(80 * scale))
        # The rest of a file that many chapters name is mostly another chapter's.
        rest = [passage for name in own if sharers[name] <= 2 or not hits for passage in passages_of(name)]
        ranking = dict.fromkeys([*(hit for hit in hits if hit.source in own), *rest, *hits])
        rankings.append(sorted((p for p in ranking if p.kind != "exercise"), key=lambda passage: passage.id in used))
    return take_turns(rankings, [CHAPTER_WORDS * scale * EVIDENCE_PER_WORD * SPARE] * len(chapters))


def ranked(pool: Sequence[Passage], queries: Sequence[str]) -> list[list[Passage]]:
    """The pool, in order of how well it answers each query. Ties keep the pool's order."""
    counts = {p.id: Counter(terms(" ".join([*p.headings[-1:], *p.headings[-1:], p.text]))) for p in pool}
    spread = Counter(term for found in counts.values() for term in found)

    def score(passage: Passage, wanted: Sequence[str]) -> float:
        found = counts[passage.id]
        return sum(math.log(1 + len(pool) / spread[t]) * found[t] / (found[t] + 1) for t in wanted if t in found)

    wanted = [sorted(set(terms(query))) for query in queries]
    return [sorted(pool, key=lambda passage: -score(passage, query)) for query in wanted]


def in_reading_order(pool: Sequence[Passage], quotas: Sequence[float]) -> list[list[Passage]]:
    """For sections with no focus: the best of the pool, cut into consecutive stretches."""
    best = sorted(take_turns([pool], [sum(quotas)])[0], key=lambda passage: (passage.source, passage.position))
    cuts = [round(len(best) * sum(quotas[:number]) / sum(quotas)) for number in range(len(quotas) + 1)]
    return [best[start:end] or best[:3] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007


def deal(blocks: Sequence[Block], pool: Sequence[Passage]) -> None:
    """Sets each block's evidence. A small block is shown its section's passages, which the provider has cached."""
    sections = [block for block in blocks if block.type == "section"]
    quotas = [max(LEAST_WORDS, section.words * EVIDENCE_PER_WORD) for section in sections]
    if all(section.focus or section.title for section in sections):
        hands = take_turns(ranked(pool, [f"{section.title} {section.focus}" for section in sections]), quotas)
    else:
        hands = in_reading_order(pool, quotas)
    for section, hand in zip(sections, hands, strict=True):
        section.evidence = [passage.id for passage in hand]
        headings = dict.fromkeys(passage.headings[-1] for passage in hand if passage.headings)
        section.focus = section.focus or "; ".join(list(headings)[:5])
    # Quizzes and cards range over the chapter: the best of each section in turn.
    review = [hand[rank].id for rank in range(max(map(len, hands))) for hand in hands if rank < len(hand)]
    review, nearest, quizzes = list(dict.fromkeys(review)), sections[0], 0
    for block in blocks:
        if block.type == "section":
            nearest = block
        elif block.type in ("quiz", "flash_cards"):
            start = quizzes * REVIEW_PASSAGES if block.type == "quiz" else 0
            block.evidence = review[start : start + REVIEW_PASSAGES] or review[-REVIEW_PASSAGES:]
            quizzes += block.type == "quiz"
        else:
            block.evidence, block.focus = nearest.evidence, block.focus or nearest.title or nearest.focus
