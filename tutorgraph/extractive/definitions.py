"""Finds the terms that a text defines, and the sentences that define them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from tutorgraph.extractive.flow import LEANS_BACK, is_pdf
from tutorgraph.extractive.headings import names_in, role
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
    re.compile(rf"^(?P<term>[{CJK}]{{2,8}}?){GLOSS}?是(?:一[种类门]|[^，。]{{6,}}的[^，。]{{2,6}}[，。])"),
]
NOT_A_NAME = re.compile(
    r"""(?ix)\b(?:this|these|that|those|it|its|there|here|we|our|you|your|they|their|his|her|he|she|such|each|every|what
    |which|who|one|another|other|some|any|all|both|no|not|if|then|when|thus|so|also|but|just|only|very|more|most|is|are
    |because|since|however|following|above|below|latter|former|next|last|same|main|figure|table|step|note|hint|answer
    |warning|tip|theorem|lemma|proof|example|credit|priori|hoc|dies|ce|esto)\b
    |^(?:in|on|for|to|by|with|without|as|at|and|or|how|why)\b|\b(?:the|an?|of|in|to|and|or)$
    |^(?:result|idea|goal|reason|key|problem|point|first|second|third|question|difference|solution)s?$
    |^[其也但而并在当如]|[这那它他我你该此]|[的就都还才]$|^(?:特别|尤其|可能|主要|首先|于|或者|问题|原因)$|[.?!,;:=。？！，：]"""
)
POINTS_BACK = re.compile(r"(?i)\b(?:this|these|such|it is|they are|their idea)\b|这|此|它")
# A sentence that points elsewhere, or that only praises its subject, cannot stand on a card.
UNFIT = re.compile(
    r"(?i)\b(?:above|below|figure|table|equation|converse|aforementioned|this (?:book|chapter|section|paper))\b"
    r"|\b(?:is|are) (?:an?|the) (?:\w+ly |very |most )?(?:common|reasonable|important|popular|good|key|special|bit)\b"
    r"|[如中]图|图中|上面|下面|上述|公式所|章节|此问题|为什么|的关键|的需要"
)
ALIAS = re.compile(r"(?i)(?:\b(?:also|or|commonly|sometimes) (?:\w+ ){1,3}|[也又简][被可]?[称叫][为作做]?)$")
EQUALS = re.compile(r"(?:\b(?:is|as|by)|[为是]|如下)[:：]?$")
PHRASE_ENDS = re.compile(
    r" ?(?:[^a-z ]|$)| (?:of|if|when|because|and|or|in|as|for|since|to|which|that|with|by|on|is)\b"
)
SAME_AS = re.compile(r"(?i)\(?(?:see|same as|another (?:name|term|word) for|见|参见)\b")


class Strength(IntEnum):
    STRESSED = -1  # in italics, or a second name for something: perhaps no term at all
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
    """In reading order. A guess counts for a term in a heading, or one that recurs in a file that marks none."""
    found = [definition for passage in passages for definition in defined_in(passage)]
    marking = {passage.source for passage in passages if EMPHASIS.search(passage.text)}
    guesses = Phrases(d.key for d in found if d.strength == Strength.GUESSED and d.passage.source not in marking)
    uses = guesses.count(passage.text for passage in passages) if guesses.keys else Counter()

    def likely(guess: Definition) -> bool:
        headed = any(key_of(name) == guess.key for heading in guess.passage.headings for name in names_in(heading))
        return headed or uses[guess.key] > 1

    return [definition for definition in found if definition.strength != Strength.GUESSED or likely(definition)]


def strongest(found: Iterable[Definition]) -> dict[Key, Definition]:
    """The best definition of each term, in the order in which the terms first appear."""
    best: dict[Key, Definition] = {}
    for definition in found:
        if definition.key not in best or definition.strength > best[definition.key].strength:
            best[definition.key] = definition
    return best


@lru_cache(maxsize=32768)
def defined_in(passage: Passage) -> tuple[Definition, ...]:
    found: list[tuple[str, str, Strength]] = []
    for paragraph, following in pairwise([*paragraphs(passage), None]):
        if paragraph and paragraph.kind in ("prose", "list") and not (is_pdf(passage) and garbled(paragraph.text)):
            formula = following.text if following and following.kind == "formula" and not paragraph.finished else ""
            for item in re.split(r"\n(?=\s*(?:[-*+]|\d+\.) )", paragraph.text):
                entry = ENTRY.match(item.strip())
                if not entry or not (passage.kind == "definition" or (paragraph.kind == "list" and length(item) < 45)):
                    found += in_prose(item, formula)
                elif not SAME_AS.match(entry["meaning"]) and length(entry["meaning"]) > 2:
                    found.append((entry["term"], entry[0], Strength.ENTRY))
    named = (Definition(as_used(term, passage.text), quote, passage, strength) for term, quote, strength in found)
    return tuple(definition for definition in named if is_name(definition.term) and definition.quote in passage.text)


def as_used(term: str, text: str) -> str:
    """Without its article or gloss, nor a capital that it only has at the start of a sentence."""
    bare = re.sub(rf"{GLOSS}$|^(?:[Tt]he|[Aa]n?) ", "", plain(term)).strip()
    lowered = bare[:1].lower() + bare[1:]
    return lowered if f" {lowered.partition(' ')[0]}" in text else bare


def is_name(term: str) -> bool:
    fits = len(term) > 1 and length(term) <= 6 and not NOT_A_NAME.search(term)
    return fits and role(term) == "topic" and bool(key_of(term))


def in_prose(text: str, formula: str) -> Iterator[tuple[str, str, Strength]]:
    """`formula` is the one that the text's last sentence leads into, if any."""
    spans = sentence_spans(text)
    for index, (start, end) in enumerate(spans):
        sentence = re.sub(r"^(?:[-*+]|\d+\.) ", "", text[start:end])
        by_formula = bool(formula) and end == len(text) and "\\\\" not in formula and len(formula) < 200
        for term, strength in named_in(sentence, by_formula):
            # "This is called X" means nothing without the sentence before it.
            leans = bool(LEANS_BACK.search(sentence) or POINTS_BACK.search(sentence.partition(term)[0]))
            quote = text[spans[index - 1][0] : end] if leans and index else sentence
            whole = (by_formula or FULL_STOP.search(quote)) and not quote[0].islower() and not (leans and not index)
            telling = len(key_of(quote)) - len(key_of(term)) >= (2 if by_formula else 4) and length(quote) <= 75
            if whole and telling and not UNFIT.search(quote) and not quote.endswith(("?", "？")):
                yield term, f"{quote}\n\n{formula}" if by_formula else quote, strength
            elif strength != Strength.GUESSED:
                yield term, sentence, min(strength, Strength.MARKED)


def named_in(sentence: str, by_formula: bool) -> Iterator[tuple[str, Strength]]:
    text = FORMULA.sub("§", " ".join(sentence.split()))
    marks = list(EMPHASIS.finditer(text))
    for mark in marks:
        before, after = text[max(0, mark.start() - 90) : mark.start()], text[mark.end() :]
        glossed = re.match(r"\s*[(（][A-Za-z]", after) and not mark["term"].isascii()
        if ALIAS.search(before) or not (before or after):
            yield mark["term"], Strength.STRESSED
        elif BEFORE_SUBJECT.search(before) and COPULA.match(after):
            yield mark["term"], Strength.STATED
        elif (
            (NAMING.search(before) and PHRASE_ENDS.match(after))
            or APPOSITION.match(after)
            or (by_formula and len(marks) == 1 and (glossed or PHRASE_ENDS.match(after)) and EQUALS.search(after))
        ):
            yield mark["term"], Strength.NAMED
        else:
            yield mark["term"], Strength.MARKED if len(mark["stars"]) > 1 or glossed else Strength.STRESSED
    if not marks:
        for patterns, strength in ((UNMARKED, Strength.NAMED), (GUESSED, Strength.GUESSED)):
            match = next(filter(None, (pattern.search(text) for pattern in patterns)), None)
            if match and not ALIAS.search(text[: match.start("term")]):
                yield match["term"], strength
                break
