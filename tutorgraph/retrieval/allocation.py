"""Dealing passages out, so that each chapter, and each section in it, has its own."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from tutorgraph.extractive.places import file_of
from tutorgraph.retrieval.library import Library
from tutorgraph.state.blocks import Block
from tutorgraph.state.estimate import EVIDENCE_PER_WORD
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.text.measures import count_words
from tutorgraph.text.terms import terms

Bounds = tuple[float, float]  # the least and the most words in a hand
SPARE = 1.8  # a chapter's pool is this much larger than its sections need, so that each can choose
CHAPTER_WORDS = 3600
LEAST_WORDS = 400  # of evidence, for the shortest section
REVIEW_PASSAGES = 6
HEADING_WEIGHT = 2  # the planner sees the headings, so one that a focus names is meant for it
FORMULA_WEIGHT = 1.5  # a passage that states a formula has fewer words to match than those that discuss it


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
    needed = CHAPTER_WORDS * scale * EVIDENCE_PER_WORD
    pools = take_turns(rankings, [needed * SPARE] * len(chapters))
    # Other files share a subject's words but teach something else, so they only make up a shortfall.
    at_home = [[passage for passage in pool if passage.source in own] for pool, own in zip(pools, files, strict=True)]
    return [some if words_in(some) >= 0.8 * needed else pool for some, pool in zip(at_home, pools, strict=True)]


def words_in(passages: Sequence[Passage]) -> int:
    return sum(count_words(passage.text) for passage in passages)


@lru_cache(maxsize=1024)
def counted(text: str) -> Counter[str]:
    return Counter(terms(text))


def scores(pool: Sequence[Passage], queries: Sequence[str]) -> list[dict[str, float]]:
    """For each query, how well each passage answers it, by id."""
    counts = {p.id: counted(" ".join([*p.headings[-1:], *p.headings[-1:], p.text])) for p in pool}
    headings = {p.id: set(terms(" ".join(p.headings[-1:]))) for p in pool}
    spread = Counter(term for found in counts.values() for term in found)

    def score(passage: Passage, wanted: Sequence[str]) -> float:
        found = counts[passage.id]
        match = sum(math.log(1 + len(pool) / spread[t]) * found[t] / (found[t] + 1) for t in wanted if t in found)
        is_named = headings[passage.id] and headings[passage.id].issubset(wanted)
        return match * (FORMULA_WEIGHT if "$$" in passage.text else 1) * (HEADING_WEIGHT if is_named else 1)

    wanted = [sorted(set(terms(query))) for query in queries]
    return [{passage.id: score(passage, query) for passage in pool} for query in wanted]


def ranked(pool: Sequence[Passage], queries: Sequence[str]) -> list[list[Passage]]:
    """The pool, in order of how well it answers each query. Ties keep the pool's order."""
    return [sorted(pool, key=lambda passage: -found[passage.id]) for found in scores(pool, queries)]


def hand_back(
    hands: list[list[Passage]], wishes: Sequence[Sequence[Passage]], queries: Sequence[str], bounds: Sequence[Bounds]
) -> None:
    """A passage that two asked for goes to the one whose subject it is, while both hands keep within their bounds."""
    holder = {passage.id: player for player, hand in enumerate(hands) for passage in hand}
    fits = scores(list({passage.id: passage for hand in hands for passage in hand}.values()), queries)
    moves = [
        (gain, player, passage)
        for player, wished in enumerate(wishes)
        for passage in wished
        if passage.id in holder and (gain := fits[player][passage.id] - fits[holder[passage.id]][passage.id]) > 0
    ]
    for _, player, passage in sorted(moves, key=lambda move: -move[0]):
        other = holder[passage.id]
        rest = [kept for kept in hands[other] if kept.id != passage.id]
        is_closer = fits[player][passage.id] > fits[other][passage.id] and passage not in hands[player]
        if is_closer and words_in(rest) >= bounds[other][0] and words_in(hands[player]) < bounds[player][1]:
            hands[other], holder[passage.id] = rest, player
            hands[player].append(passage)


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
        subjects = [f"{section.title} {section.focus}" for section in sections]
        wishes = ranked(pool, subjects)
        hands = take_turns(wishes, quotas)
        hand_back(hands, wishes, subjects, [(0.7 * quota, 1.5 * quota) for quota in quotas])
    else:
        hands = in_reading_order(pool, quotas)
    for section, hand in zip(sections, hands, strict=True):
        section.evidence = [passage.id for passage in hand]
        headings = dict.fromkeys(passage.headings[-1] for passage in hand if passage.headings)
        section.focus = section.focus or "; ".join(list(headings)[:5])
    # Quizzes and cards range over the chapter: the best of each section in turn.
    review = [hand[rank].id for rank in range(max(map(len, hands))) for hand in hands if rank < len(hand)]
    review, nearest, quizzes = list(dict.fromkeys(review)), sections[0], 0
    for block, fit in zip(blocks, scores(pool, [block.focus for block in blocks]), strict=True):
        if block.type == "section":
            nearest = block
        elif block.type in ("quiz", "flash_cards"):
            start = quizzes * REVIEW_PASSAGES if block.type == "quiz" else 0
            block.evidence = review[start : start + REVIEW_PASSAGES] or review[-REVIEW_PASSAGES:]
            quizzes += block.type == "quiz"
        else:
            block.evidence = section_about(fit, nearest, sections).evidence
            block.focus = block.focus or nearest.title or nearest.focus


def section_about(fit: Mapping[str, float], nearest: Block, sections: Sequence[Block]) -> Block:
    """The section before a block, unless another's passages fit the block's focus much better."""

    def best_fit(section: Block) -> float:
        return max((fit[key] for key in section.evidence), default=0) * (1.4 if section is nearest else 1)

    return max([nearest, *sections], key=best_fit)
