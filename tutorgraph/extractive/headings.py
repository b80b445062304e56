"""Headings, and the runs of passages that stand under them."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from tutorgraph.state.passages import Passage


def title_depth(passages: Sequence[Passage]) -> int:
    """Return how many outer headings all of the passages share, but for a few lines above the title."""
    levels = zip(*(passage.headings for passage in passages if passage.headings), strict=False)
    return len(list(takewhile(lambda level: len(set(level)) == 1, levels)))


def by_heading(passages: Sequence[Passage]) -> list[tuple[str, list[Passage]]]:
    """Split one file's passages at the first level where their headings differ. What comes before has ""."""
    depth = title_depth(passages)
    runs = groupby(passages, lambda passage: "".join(passage.headings[depth : depth + 1]))
    return [(heading, list(run)) for heading, run in runs]


def by_source(passages: Sequence[Passage]) -> list[list[Passage]]:
    return [list(run) for _, run in groupby(passages, lambda passage: passage.source)]


def is_bare(passage: Passage) -> bool:
    """A slide that holds only its title has that title for its text."""
    return passage.headings[-1:] == (passage.text,)
