"""How alike two texts are: the cosine of their TF-IDF vectors."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from tutorgraph.state.passages import Passage
from tutorgraph.text.markdown import FORMULA
from tutorgraph.text.terms import terms

Vector = dict[str, float]
VECTOR_SIZE = 80  # the rest of a text's terms change little, and comparisons stay of constant cost
FITS = 0.08  # files held back from a book score 0.1 to 0.4 with a chapter, and those of other subjects about 0.02


@lru_cache(maxsize=32768)
def key_of(text: str) -> tuple[str, ...]:
    """Return the terms of a text in order, without its formulas. Two forms of one phrase have the same key."""
    return tuple(terms(FORMULA.sub(" ", text)))


def term_counts(passages: Iterable[Passage]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for passage in passages:
        counts.update(key_of(passage.text) + key_of(" ".join(passage.headings)))
    return counts


def vectors(texts: Sequence[Mapping[str, int]]) -> list[Vector]:
    """Weigh term counts by their rarity among these texts alone.

    Terms that all share keep some weight: among a few texts, they are the subject.
    """
    spread = Counter(term for counts in texts for term in counts)
    rarity = {term: math.log(1 + len(texts) / count) for term, count in spread.items()}
    return [unit({term: math.sqrt(count) * rarity[term] for term, count in counts.items()}) for counts in texts]


def unit(weights: Vector) -> Vector:
    heaviest = heapq.nlargest(VECTOR_SIZE, weights, key=weights.__getitem__)
    length = math.hypot(*(weights[term] for term in heaviest)) or 1
    return {term: weights[term] / length for term in heaviest}


def cosine(one: Vector, other: Vector) -> float:
    return sum(weight * other[term] for term, weight in one.items() if term in other)


def likeness(text: Mapping[str, int], others: Sequence[Mapping[str, int]]) -> list[float]:
    """Return how alike one text is to each of the others, from 0 to 1."""
    own, *rest = vectors([text, *others])
    return [cosine(own, other) for other in rest]
