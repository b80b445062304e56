"""Finds the terms that a text defines, and the sentences that define them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from tutorgraph.extractive.flow import LEANS_BACK, is_pdf
from tutorgraph.extractive.headings import role
from tutorgraph.extractive.paragraphs import FORMULA, FULL_STOP, garbled, length, paragraphs, plain
from tutorgraph.extractive.similarity import Key, Phrases, key_of
from tutorgraph.state.passages import Passage
from tutorgraph.text import CJK, sentence_spans

ARTICLE = r"(?:(?:an?|the|der|die|das|eine?|le|la|les|une?|el|los|las|una) |l['’])"
EMPHASIS = re.compile(r"(?<![*\\])(?P<stars>\*{1,3})(?P<term>[^\W_][^*$\n]{0,60}?)(?<! )(?P=stars)(?!\*)")
GLOSS = r"(?:\s*[(（][^()（）]{1,70}[)）])"
ENTRY = re.compile(
    r"(?:[-*+] )?\*\*(?P<term>[^*\n]{1,80}?)(?:\*\*\s*(?:[:：]|[–—-] )|[:：]\*\*)\s*(?P<meaning>\S.*)", re.S
)
BEFORE_SUBJECT = re.compile(rf"(?i)(?:^|[,，:：;；] ?|\b(?:while|whereas|and|that) |而|所谓){ARTICLE}?$")
COPULA = re.compile(
    rf"""{GLOSS}?(?:\ (?:of|for|in)\ (?:\S+\ ){{0,3}}?\S+)??,?\s*
    (?:(?:is|are)\ (?:an?|the|one|when|what|how|those|any|simply|defined|\w+s\ (?:that|which|of|where|with|in))\b
      |(?:refers?\ to|means?|measures?|describes?|denotes?|occurs?\ when|arises?\ when|states?\ that|holds?\ that
         |ist|sind|bezeichnet|beschreibt|est|sont|désigne|es|son|é|è)\b
      |是|指|就是|表示|定义为|とは|は|[이]?란)""",
    re.VERBOSE,
)
APPOSITION = re.compile(rf"{GLOSS}?(?:,? which (?:is|are|means?|refers?)\b|[,:—] ?(?:the|an?) |, i\.e\.|[，：]即)")
NAMING = re.compile(
    rf"""(?:\b(?:called|termed|dubbed|known\ as|referred\ to\ as|the\ term|call\ (?:[\w-]+\ ){{0,7}}?
        |nennt\ man|heißt|appel[ée]+s?|appelle|se\ llama|se\ denomina)\ ?{ARTICLE}?|称之?[为作]|叫[做作])[“"「]?$""",
    re.VERBOSE,
)
NAME = r"(?P<term>[^\W\d_][\w-]+(?: [^\W\d_][\w-]+){0,3}?)"
UNMARKED = [
    re.compile(rf"(?i)\b(?:is|are) (?:called|known as|termed) {ARTICLE}?{NAME}(?= ?[.,;(]| (?:if|when|of|in|and)\b)"),
    re.compile(rf"(?i)^{ARTICLE}?{NAME}{GLOSS}? (?:(?:is|are) defined as|refers to) "),
    re.compile(rf"^(?:所谓)?(?P<term>[{CJK}]{{2,10}}?){GLOSS}?[，,]?(?:是指|指的是|とは)"),
    re.compile(rf"(?:称之?[为作]|叫[做作])[“「]?(?P<term>[{CJK}]{{2,8}})[”」]?[。，（；]"),
]
GUESSED = [
    re.compile(rf"(?i)^{ARTICLE}?{NAME}{GLOSS}? (?:is|are|ist|est|es) {ARTICLE}(?:\S+ ){{4}}"),
    re.compile(rf"^(?P<term>[{CJK}]{{2,8}}?){GLOSS}?是(?:一[种个类门]|[^，。]{{6,}}的)"),
]
NOT_A_NAME = re.compile(
    r"""(?ix)\b(?:this|these|that|those|it|its|there|here|we|our|you|your|they|their|his|her|he|she|such|each|every|what
    |which|who|one|another|other|some|any|all|both|no|not|if|then|when|thus|so|also|but|just|only|very|more|most|is|are
    |because|since|however|following|above|below|latter|former|next|last|same|main|figure|table|step|note|hint|answer
    |warning|tip|theorem|lemma|proof|example|credit|priori|hoc|dies|ce|esto)\b
    |^(?:in|on|for|to|by|with|without|as|at|and|or|how|why)\b|\b(?:the|an?|of|in|to|and|or)$
    |^(?:result|idea|goal|reason|key|problem|point|first|second|third|question|difference|solution)s?$
    |^[这那其它他我你该此也但而并在当如]|的$|[.?!,;:=。？！，：]"""
)
SAME_AS = re.compile(r"(?i)\(?(?:see|same as|another (?:name|term|word) for|见|参见)\b")


class Strength(IntEnum):
    MARKED = 0  # set in bold, but the sentence does not say what it means
    GUESSED = 1  # an unmarked "A ... is a ..."
    NAMED = 2  # "... is called X"
    STATED = 3  # "X is ..."
    ENTRY = 4  # in a glossary


@dataclass(frozen=True)
class Definition:
    term: str
    quote: str  # an exact part of the passage
    passage: Passage
    strength: Strength

    @property
    def key(self) -> Key:
        return key_of(self.term)

    @property
    def meaning(self) -> str:
        entry = ENTRY.match(self.quote) if self.strength == Strength.ENTRY else None
        return plain(entry["meaning"] if entry else self.quote)


def definitions(passages: Sequence[Passage]) -> list[Definition]:
    """In reading order. A guess counts only in a file that marks few terms, and for a term that comes up again."""
    found = [definition for passage in passages for definition in defined_in(passage)]
    sure = Counter(d.passage.source for d in found if d.strength > Strength.NAMED)
    found = [d for d in found if d.strength != Strength.GUESSED or sure[d.passage.source] < 3]
    guesses = Phrases(d.key for d in found if d.strength == Strength.GUESSED)
    uses = guesses.count(text for p in passages for text in (p.text, *p.headings)) if guesses.keys else Counter()
    return [d for d in found if d.strength != Strength.GUESSED or uses[d.key] > 1]


def strongest(found: Iterable[Definition]) -> dict[Key, Definition]:
    """The best definition of each term, in the order in which the terms first appear."""
    best: dict[Key, Definition] = {}
    for definition in found:
        if definition.key not in best or definition.strength > best[definition.key].strength:
            best[definition.key] = definition
    return best


@lru_cache(maxsize=32768)
def defined_in(passage: Passage) -> tuple[Definition, ...]:
    found = []
    for paragraph in paragraphs(passage):
        if paragraph.kind not in ("prose", "list") or (is_pdf(passage) and garbled(paragraph.text)):
            continue
        for item in re.split(r"\n(?=\s*(?:[-*+]|\d+\.) )", paragraph.text):
            entry = ENTRY.match(item.strip())
            if entry and (passage.kind == "definition" or (paragraph.kind == "list" and length(item) < 45)):
                if not SAME_AS.match(entry["meaning"]) and length(entry["meaning"]) > 2:
                    found.append((entry["term"], entry[0], Strength.ENTRY))
            else:
                found += in_prose(item)
    named = ((re.sub(rf"{GLOSS}$|^(?:[Tt]he|[Aa]n?) ", "", plain(term)).strip(), *rest) for term, *rest in found)
    return tuple(Definition(term, quote, passage, strength) for term, quote, strength in named if is_name(term))


def is_name(term: str) -> bool:
    fits = len(term) > 1 and length(term) <= 6 and not NOT_A_NAME.search(term)
    return fits and role(term) == "topic" and bool(key_of(term))


def in_prose(text: str) -> Iterator[tuple[str, str, Strength]]:
    spans = sentence_spans(text)
    for index, (start, end) in enumerate(spans):
        sentence = re.sub(r"^(?:[-*+]|\d+\.) ", "", text[start:end])
        for term, strength in named_in(sentence):
            # "This is called X" means nothing without the sentence before it.
            leans = bool(LEANS_BACK.search(sentence) or POINTS_BACK.search(sentence.partition(term)[0]))
            quote = text[spans[index - 1][0] : end] if leans and index else sentence
            whole = FULL_STOP.search(quote) and not quote[0].islower() and not (leans and not index)
            if whole and 6 <= length(quote) <= 75 and not quote.endswith(("?", "？")):
                yield term, quote, strength
            elif strength != Strength.GUESSED:
                yield term, sentence, Strength.MARKED


POINTS_BACK = re.compile(r"(?i)\b(?:this|these|such|it is|they are)\b|这|此|它")


def named_in(sentence: str) -> Iterator[tuple[str, Strength]]:
    text = FORMULA.sub("§", " ".join(sentence.split()))
    marks = list(EMPHASIS.finditer(text))
    for mark in marks:
        before, after = text[: mark.start()], text[mark.end() :]
        if BEFORE_SUBJECT.search(before[-20:] if len(before) < 20 else f"…{before[-20:]}") and COPULA.match(after):
            yield mark["term"], Strength.STATED
        elif NAMING.search(before[-90:]) or APPOSITION.match(after):
            yield mark["term"], Strength.NAMED
        elif len(mark["stars"]) > 1 or re.match(r"\s*[(（][A-Za-z]", after):
            yield mark["term"], Strength.MARKED
    if not marks:
        for patterns, strength in ((UNMARKED, Strength.NAMED), (GUESSED, Strength.GUESSED)):
            if match := next(filter(None, (pattern.search(text) for pattern in patterns)), None):
                yield match["term"], strength
                break
