"""Whether a passage bears a claim out, judged by its words alone."""

import re
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from tutorgraph.checks.lexicon import FILLER, OPPOSITES, root
from tutorgraph.text.measures import CJK_CHARACTER
from tutorgraph.text.numbers import Number, numbers
from tutorgraph.text.sentences import sentence_spans
from tutorgraph.text.terms import terms

# Fitted to the labelled pairs that benchmarks/support.py scores.
PAIR_WEIGHT, NAME_PENALTY, GAP_PENALTY, ENOUGH = 1.0, 0.3, 0.1, 0.625
CLOSE = 0.7  # a sentence with this share of the claim's words is the one it restates, and is compared in detail
MARKUP = re.compile(r"\s?\[(?:\^[\w-]+|(?:P\d+|CIT-[\w-]+|[,; ])+)\]|[*`]|^\s*(?:\d{1,2}[.)]|[-+>])\s+(?=\S)")
NAME = re.compile(
    r"(?<![A-Za-z])(?<=[^.!?:\s\"“(|])\s*([A-Z][\w]+)|(?<=[a-z]) ([A-Z]\w+)"
    r"|^([A-Z]\w+)(?='s | (?:[a-z]+ed|wrote|said|found|[A-Z]\w+)\b)|^([A-Z]\w*[A-Z]\w*)",
    re.ASCII,
)
NEGATION = re.compile(
    r"(?:\b(?:not(?! only| just)|no|never|cannot|neither|nor|none|without|unable|fail(?:s|ed)? to|rather than"
    r"|instead of)\b|n't|没有?|并非|无法|未(?!来|知)|不(?![同断仅但过少管久论妨]))(?P<scope>[^,;:.，；：。]*)"
)


class Wording:
    """A text, with each view of it worked out when first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.clean = " ".join(MARKUP.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'").split())
        self.lower = self.clean.lower()
        self.terms = terms(self.lower)
        self.vocabulary = frozenset(self.terms)

    @cached_property
    def content(self) -> frozenset[str]:
        return self.vocabulary - FILLER or self.vocabulary

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset(map(root, self.vocabulary))

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(root(term) for term in self.terms if term not in FILLER))

    @cached_property
    def numbers(self) -> list[Number]:
        return list(numbers(self.lower))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return sentence_spans(self.text)

    @cached_property
    def sentences(self) -> list["Wording"]:
        return [Wording(self.text[start:end]) for start, end in self.spans]

    @cached_property
    def slots(self) -> dict[tuple[str, str], list[Number]]:
        """The numbers, by the terms on either side of them."""
        slots: dict[tuple[str, str], list[Number]] = {}
        for number in self.numbers:
            before = terms(self.lower[max(0, number.start - 40) : number.start])[-1:]
            after = terms(self.lower[number.end : number.end + 40])[:1]
            slots.setdefault(("".join(before), "".join(after)), []).append(number)
        return slots

    def denied(self) -> set[str]:
        """The terms that come straight after a negation, and are nowhere affirmed."""
        first = {term for found in NEGATION.finditer(self.lower) for term in terms(found["scope"])[:1]}
        return first and first - set(terms(NEGATION.sub(" ", self.lower)))

    def affirmed(self) -> frozenset[str]:
        return self.vocabulary - {term for found in NEGATION.finditer(self.lower) for term in terms(found["scope"])}


wording = lru_cache(maxsize=512)(Wording)


def check_support(claim: str, passage: str) -> bool:
    """True when the claim's numbers, names, negations and content agree with the passage.

    It cannot follow a free paraphrase, a derived number or a translation: those come out False.
    """
    said, source = wording(claim), wording(passage)
    if is_copied(said, source):
        return True
    if not said.terms or not source.terms or not numbers_agree(said, source):
        return False
    names = {term for found in NAME.findall(said.clean) for term in terms(" ".join(found))} - FILLER
    strangers = sum(root(name) not in source.roots for name in names)
    closest = max(source.sentences, key=lambda s: (len(said.content & s.vocabulary), len(said.pairs & s.pairs)))
    if len(said.content & closest.vocabulary) >= CLOSE * len(said.content) and (strangers or opposed(said, closest)):
        return False
    words = sum(credit(term, source) for term in said.content) / len(said.content)
    pairs = len(said.pairs & source.pairs) / max(len(said.pairs), 1)
    return words + PAIR_WEIGHT * pairs - NAME_PENALTY * strangers - GAP_PENALTY * longest_gap(said, source) >= ENOUGH


def shared_content(claim: str, passage: str) -> float:
    said = wording(claim)
    return sum(credit(term, wording(passage)) * (not term.isdigit() or term in passage) for term in said.content) / (
        len(said.content) or 1
    )


def contradicts(claim: str, passage: str) -> bool:
    """True when the claim restates a sentence nearly word for word, but turns it round or changes its number."""
    said, source = wording(claim), wording(passage)
    if not said.content or not source.sentences:
        return False
    closest = max(source.sentences, key=lambda s: (len(said.content & s.vocabulary), len(said.pairs & s.pairs)))
    is_restated = len(said.pairs & closest.pairs) >= 0.6 * len(said.pairs) > 0
    new_number = any(one.sure and not any(map(one.agrees_with, source.numbers)) for one in said.numbers)
    return is_restated and (opposed(said, closest) or (new_number and bool(closest.numbers)))


def is_copied(said: Wording, source: Wording) -> bool:
    """Whole sentences only: a part of one may have left its "not" or its "if" behind."""
    if not said.lower or not (said.text in source.text or said.lower in source.lower):
        return False
    if said.lower == source.lower:
        return True
    known = {sentence.lower for sentence in source.sentences}
    return said.lower in known or all(sentence.lower in known for sentence in said.sentences)


def credit(term: str, source: Wording) -> float:
    if root(term) in source.roots or term.isdigit():  # numbers have been compared by value
        return 1
    # Many pairs of Chinese characters straddle two words, and any reordering breaks those.
    return 0.5 if CJK_CHARACTER.match(term) and all(character in source.lower for character in term) else 0


def longest_gap(said: Wording, source: Wording) -> float:
    """Scattered new words are rewording; a stretch of them is a new statement. Two Chinese characters are a word."""
    runs = groupby((term for term in said.terms if term in said.content), lambda term: credit(term, source) > 0)
    gaps = (sum(0.5 if CJK_CHARACTER.match(term) else 1 for term in run) for known, run in runs if not known)
    return max(gaps, default=0)


def numbers_agree(said: Wording, source: Wording) -> bool:
    """Each number is in the passage, and no other stands there between the same two words."""
    if not all(any(map(number.agrees_with, source.numbers)) for number in said.numbers if number.sure):
        return False
    for slot, ours in said.slots.items():
        nearby = (sentence for sentence in source.sentences if sentence.vocabulary.intersection(slot))
        theirs = [number for sentence in nearby for number in sentence.slots.get(slot, [])]
        if theirs and not all(any(map(number.agrees_with, theirs)) for number in ours):
            return False
    return True


def opposed(said: Wording, sentence: Wording) -> bool:
    if said.denied() & sentence.affirmed() or sentence.denied() & said.affirmed():
        return True
    if said.content == sentence.content and len(NEGATION.findall(said.lower)) != len(NEGATION.findall(sentence.lower)):
        return True
    stated, original = Counter(said.terms), Counter(sentence.terms)
    added, dropped = set(stated - original), set(original - stated)
    return any(
        added & ours and dropped & theirs and not dropped & ours
        for pair in OPPOSITES
        for ours, theirs in (pair, pair[::-1])
    )
