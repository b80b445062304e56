"""How alike two stretches of text are, and which of them mention a phrase."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from tutorgraph.extractive.paragraphs import without_formulas
from tutorgraph.state.passages import Passage
from tutorgraph.text.terms import terms

Vector = dict[str, float]
Key = tuple[str, ...]
VECTOR_SIZE = 80  # the rest of a text's terms change little, and comparisons stay of constant cost


@lru_cache(maxsize=32768)
def key_of(text: str) -> Key:
    """The terms of a text in order. Two forms of one phrase have the same key."""
    return tuple(terms(without_formulas(text)))


def term_counts(passages: Iterable[Passage]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for passage in passages:
        counts.update(key_of(passage.text))
        counts.update(key_of(" ".join(passage.headings)))
    return counts


def vectors(texts: Sequence[Mapping[str, int]]) -> list[Vector]:
    """TF-IDF, with rarity measured among these texts alone."""
    spread = Counter(term for counts in texts for term in counts)
    rarity = {term: math.log((len(texts) + 1) / count) for term, count in spread.items()}
    return [unit({term: math.sqrt(count) * rarity[term] for term, count in counts.items()}) for counts in texts]


def unit(weights: Vector) -> Vector:
    heaviest = heapq.nlargest(VECTOR_SIZE, weights, key=weights.__getitem__)
    length = math.hypot(*(weights[term] for term in heaviest)) or 1
    return {term: weights[term] / length for term in heaviest}


def blend(one: Vector, other: Vector, share: float) -> Vector:
    """A vector that is `share` of the first and the rest of the other."""
    return unit({term: share * one.get(term, 0) + (1 - share) * other.get(term, 0) for term in one | other})


def cosine(one: Vector, other: Vector) -> float:
    return sum(weight * other[term] for term, weight in one.items() if term in other)


class Phrases:
    """Finds many phrases in one pass over a text, taking the longest at each place."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self.keys = set(keys) - {()}
        self.lengths: dict[str, list[int]] = defaultdict(list)
        for length, first in sorted({(len(key), key[0]) for key in self.keys}, reverse=True):
            self.lengths[first].append(length)

    def count(self, texts: Iterable[str]) -> Counter[Key]:
        found: Counter[Key] = Counter()
        for text in texts:
            sequence, free = key_of(text), 0
            for start, term in enumerate(sequence):
                if start >= free and term in self.lengths:
                    for length in self.lengths[term]:
                        if (key := sequence[start : start + length]) in self.keys:
                            found[key] += 1
                            free = start + length
                            break
        return found
