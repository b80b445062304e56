"""Files that the user struck from a plan. They are known by their text too, so that a rename does not undo it."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import closing

import numpy as np

from tutorgraph.retrieval.account import some_of
from tutorgraph.retrieval.library import Library
from tutorgraph.sources.copies import Shingles, shingles
from tutorgraph.updates.differences import sizes

MARK_SIZE = 16  # shingles; the smallest are as good as a random sample, and an edit changes few of them


def shingles_of(name: str, library: Library) -> Shingles:
    return np.unique(shingles("\n".join(passage.text for passage in library.passages(name))))


def strike(names: Iterable[str], library: Library) -> dict[str, str]:
    return {name: shingles_of(name, library)[:MARK_SIZE].astype(">u4").tobytes().hex() for name in names}


def follow_struck(struck: Mapping[str, str], known: Mapping[str, str], library: Library) -> dict[str, str]:
    """Return the struck files by their present names. `known` is what the document was made from."""
    if not struck:
        return {}
    with closing(Library(library.indexes)) as everything:
        present = {source.source for source in everything.sources()}
    used = {key for listing in known.values() for key in sizes(listing)}
    followed = dict(struck)
    for name, passages in library.sizes().items():
        if name in known or len(passages.keys() & used) > len(passages) / 2:
            continue
        own = shingles_of(name, library)
        for old, mark in struck.items():
            if mark and np.isin(np.frombuffer(bytes.fromhex(mark), ">u4"), own).mean() >= 0.5:
                if old not in present:
                    followed.pop(old, None)
                followed |= strike([name], library)
    return followed


def struck_lines(names: Collection[str]) -> list[str]:
    said = f"Struck from the plan, so not used ({len(names)}): {some_of([*names])}."
    return [f"{said} `update --include NAME` brings one back."] if names else []
