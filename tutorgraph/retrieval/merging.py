"""Merging ranked lists."""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain, zip_longest
from typing import Any, TypeVar

T = TypeVar("T")


def best_of_each(
    rankings: Iterable[Iterable[T]], count: int | None = None, key: Callable[[Any], Hashable] = lambda item: item
) -> list[T]:
    """Return the first item of every ranking, then the second of each, and so on, without repeats."""
    merged = chain.from_iterable(zip_longest(*rankings))
    return list({key(item): item for item in merged if item is not None}.values())[:count]
