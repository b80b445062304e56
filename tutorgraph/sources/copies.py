"""Which documents repeat others: a source and its rendering, or one part of a whole."""

import re
import unicodedata
import zlib
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from tutorgraph.text.measures import CJK

Shingles = NDArray[np.uint32]  # a hash of each run of words, in reading order
RUN = 4
# A rendering spells out formulas and links differently, so they are passed over.
TOKEN = re.compile(rf"\\[a-z]+|\]\([^)\s]*\)|([{CJK}]|[^\W\d_{CJK}]{{2,}}|\d+)")
# The formats that state the most structure come first.
BEST_FIRST = (".qmd", ".rmd", ".ipynb", ".tex", ".typ", ".rst", ".md", ".markdown", ".mdx", ".docx", ".odt", ".pptx")
RENDERINGS = (".html", ".htm", ".xhtml", ".epub", ".rtf", ".doc", ".pdf", ".txt")
SLIDES = re.compile(r"slides?|\.pptx$|课件|幻灯", re.IGNORECASE)
NOTES = re.compile(r"notes?(?![a-z])|handout|讲义|笔记", re.IGNORECASE)
FEWEST = 8  # shingles; a shorter text may agree with another by chance
STRETCH = 40  # shingles, about a paragraph
SAME_TEXT, RENDERED, NAMESAKE = 0.95, 0.5, 0.4  # the share of its shingles that a copy has in common with the original


def shingles(text: str) -> Shingles:
    words = filter(None, TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()))
    hashes = np.fromiter((zlib.crc32(word.encode(errors="replace")) for word in words), np.uint32)
    runs = np.zeros(max(0, len(hashes) - RUN + 1), np.uint32)
    for offset in range(RUN):
        runs = runs * np.uint32(16_777_619) + hashes[offset : offset + len(runs)]
    return runs


def format_rank(name: str) -> int:
    order, suffix = (*BEST_FIRST, *RENDERINGS), PurePosixPath(name).suffix.lower()
    return order.index(suffix) if suffix in order else len(order)


def find_copies(texts: Mapping[str, Shingles], listed: Collection[str] = ()) -> dict[str, str]:
    """Return the name of each copy with that of its original. Of two equal texts, the earlier is the original.

    A file that is `listed` in the author's table of contents gives way only to itself in a better format.
    """
    names = sorted(
        (n for n in texts if len(texts[n]) >= FEWEST), key=lambda n: (n not in listed, format_rank(n), -len(texts[n]))
    )
    if len(names) < 2:
        return {}
    sizes = [len(texts[name]) for name in names]
    _, first, which = np.unique(np.concatenate([texts[name] for name in names]), return_index=True, return_inverse=True)
    is_first = np.zeros(len(which), bool)
    is_first[first] = True
    holder = np.repeat(np.arange(len(names)), sizes)
    distinct = np.bincount(holder[is_first], minlength=len(names))
    copies: dict[str, str] = {}
    # For each shingle of each text: where it first stands, in the best text that has it.
    for number, places in enumerate(np.split(first[which], np.cumsum(sizes)[:-1])):
        name, is_known = names[number], holder[places] < number
        if not is_known.any():
            continue
        owners, shared = np.unique(holder[np.unique(places[is_known])], return_counts=True)
        original = names[owners[shared.argmax()]]
        if is_copy(name, original, is_known, texts):
            copies[name] = copies.get(original, original)
            continue
        for owner, count in zip(owners, shared, strict=True):  # better texts, of which this one is the whole
            needed = 0.8 if is_rendering(name, names[owner]) else SAME_TEXT
            if count >= needed * distinct[owner] and distinct[owner] > sizes[owner] / 2:
                copies.setdefault(names[owner], name)
    return {name: original for name, original in copies.items() if name not in listed or are_namesakes(name, original)}


def are_namesakes(name: str, other: str) -> bool:
    return PurePosixPath(name).stem.casefold() == PurePosixPath(other).stem.casefold()


def is_rendering(name: str, original: str) -> bool:
    """Return whether the one could have been made from the other. Slides may quote the notes, and are no copy."""
    are_unlike = any(
        SLIDES.search(a) and NOTES.search(b) and not NOTES.search(a) for a, b in ((name, original), (original, name))
    )
    is_deck = name.lower().endswith(".pptx")
    return format_rank(name) != format_rank(original) and not are_unlike and not is_deck


def is_copy(name: str, original: str, is_known: NDArray[np.bool_], texts: Mapping[str, Shingles]) -> bool:
    if not is_rendering(name, original):
        # Of one text, and not of several: forms that were filled in differently have little else of their own.
        return bool(is_known.mean() >= SAME_TEXT and np.isin(texts[name], texts[original]).mean() >= SAME_TEXT)
    if are_namesakes(name, original) and is_known.mean() >= NAMESAKE:
        return True
    # A rendering differs a little everywhere. A text that says more has whole paragraphs of its own.
    stretches = np.array_split(is_known, max(1, len(is_known) // STRETCH))
    return bool(is_known.mean() >= RENDERED and np.mean([stretch.mean() > 0.25 for stretch in stretches]) >= 0.9)
