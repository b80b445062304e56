"""Whether some text is on the same subject as another."""

import math
from collections import Counter
from collections.abc import Sequence

from tutorgraph.extractive.similarity import cosine, unit

FITS = 0.08  # files held back from a book score 0.1 to 0.4 with a chapter, and those of other subjects about 0.02


def likeness(text: Counter[str], others: Sequence[Counter[str]]) -> list[float]:
    """Cosines of term counts. Terms that all share keep some weight: among a few texts, they are the subject."""
    texts = [text, *others]
    spread = Counter(term for counts in texts for term in counts)
    own, *rest = (
        unit({term: math.sqrt(count) * math.log(1 + len(texts) / spread[term]) for term, count in counts.items()})
        for counts in texts
    )
    return [cosine(own, other) for other in rest]
