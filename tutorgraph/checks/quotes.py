"""Choosing the words of a passage to show for a claim. They are whole sentences, and make sense when read alone."""

import re
from bisect import bisect_right
from itertools import accumulate

from rapidfuzz import fuzz

from tutorgraph.checks.facts import letters
from tutorgraph.checks.lexicon import root
from tutorgraph.checks.support import shared_content, wording
from tutorgraph.state.claims import formula_after

LONGEST_QUOTE = 6  # sentences
SENTENCE_COST = 0.03  # the share of the claim that one more sentence must add to a quote
ENOUGH = 0.6  # a quote with less of the claim's words than this is widened to its paragraph
REFERS_BACK = re.compile(
    r"(?:[^.,]{0,25}, )?(?i:it(?! is \w+ (?:that|to) )|its|"
    r"they|their|this|these|that|those|he|she|his|her|both|such|the (?:former|latter|other"
    r"|first|second|same)|but|so|thus|hence|however|instead|otherwise|then|therefore|here|where)\b"
    r"|[它他她这其此该但因否]|[两前后]者|\$\$|[-*+|] |\d+\. "
)


def best_quote(claim: str, passage: str, pointer: str = "") -> str:
    """`pointer` is a few words of the passage that a judge copied. With nothing to go by, it is the whole passage."""
    said, source = wording(claim), wording(passage)
    wanted = {root(term) for term in said.content} | said.pairs
    shared = [wanted & (sentence.roots | sentence.pairs) for sentence in source.sentences]
    copied = (place for place, sentence in enumerate(source.sentences) if sentence.lower == said.lower)
    pointed = next(copied, sentence_holding(pointer, passage))
    best, run = -1.0, None
    for first in range(len(shared)):
        covered: set[object] = set()
        for last in range(first, min(first + LONGEST_QUOTE, len(shared))):
            covered |= shared[last]
            score = len(covered) / (len(wanted) or 1) - SENTENCE_COST * (last - first)
            if score > best and (first <= pointed <= last if pointed is not None else covered):
                best, run = score, (first, last)
    if run is None:
        return passage.strip()
    first, last = run
    while first and REFERS_BACK.match(source.sentences[first].text):
        first -= 1
    start, end = source.spans[first][0], source.spans[last][1]
    if shared_content(claim, passage[start:end]) < ENOUGH:
        start = max((at for at, _ in source.spans if at <= start and passage.endswith("\n\n", 0, at)), default=0)
        end = next((at for _, at in source.spans if at >= end and passage.startswith("\n\n", at)), len(passage))
    if passage.endswith((":", "："), 0, end):  # "as follows:" shows nothing without what follows
        end = next((at for _, at in source.spans if at > end and passage.startswith("\n\n", at)), len(passage))
    return passage[start : formula_after(passage, end) or end].strip()


def sentence_holding(words: str, passage: str) -> int | None:
    """Return the number of that sentence. A judge copies the words, but seldom the LaTeX and Markdown among them."""
    pieces = (words, *(sentence.text for sentence in wording(passage).sentences)) if words else ("",)
    wanted, *bare = (letters(re.sub(r"\\(?:math|text|bold)[a-z]*", "", piece)) for piece in pieces)
    match = fuzz.partial_ratio_alignment(wanted, "".join(bare), score_cutoff=80) if len(wanted) > 3 else None
    if not match or not bare:
        return None
    return min(bisect_right(list(accumulate(map(len, bare))), (match.dest_start + match.dest_end) // 2), len(bare) - 1)
