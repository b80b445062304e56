"""Finds the terms that a text defines, and the sentences that define them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from tutorgraph.extractive import cues
from tutorgraph.extractive.headings import names_in, role
from tutorgraph.extractive.paragraphs import FORMULA, FULL_STOP, LEANS_BACK, garbled, is_pdf, length, paragraphs, plain
from tutorgraph.extractive.similarity import Key, Phrases, key_of
from tutorgraph.state.passages import Passage
from tutorgraph.text.sentences import sentence_spans


class Strength(IntEnum):
    STRESSED = -1  # in italics, or a second name for something: perhaps no term at all
    MARKED = 0  # set in bold, but the sentence does not say what it means
    GUESSED = 1  # an unmarked "A ... is a ..."
    NAMED = 2  # "... is called X"
    STATED = 3  # "X is ..."
    ENTRY = 4  # in a glossary


Finding = tuple[str, str, Strength, bool]  # term, quote, strength, whole


@dataclass(frozen=True)
class Definition:
    term: str
    quote: str  # an exact part of the passage
    passage: Passage
    strength: Strength
    whole: bool = True  # the quote can be understood by itself

    @property
    def key(self) -> Key:
        return key_of(self.term)

    @property
    def meaning(self) -> str:
        entry = cues.ENTRY.match(self.quote) if self.strength == Strength.ENTRY else None
        return plain(entry["meaning"] if entry else self.quote)


def definitions(passages: Sequence[Passage]) -> list[Definition]:
    """In reading order. A guess counts for a term in a heading, or one that recurs in a file that marks none."""
    found = [definition for passage in passages for definition in defined_in(passage)]
    marking = {passage.source for passage in passages if cues.EMPHASIS.search(passage.text)}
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
    found: list[Finding] = []
    for paragraph, following in pairwise([*paragraphs(passage), None]):
        if paragraph and paragraph.kind in ("prose", "list") and not (is_pdf(passage) and garbled(paragraph.text)):
            formula = following.text if following and following.kind == "formula" and not paragraph.finished else ""
            for item in re.split(r"\n(?=\s*(?:[-*+]|\d+\.) )", paragraph.text):
                entry = cues.ENTRY.match(item.strip())
                if not entry or not (passage.kind == "definition" or (paragraph.kind == "list" and length(item) < 45)):
                    found += in_prose(item, formula)
                elif not cues.SAME_AS.match(entry["meaning"]) and length(entry["meaning"]) > 2:
                    found.append((entry["term"], entry[0], Strength.ENTRY, True))
    named = (Definition(as_used(term, passage.text), quote, passage, how, whole) for term, quote, how, whole in found)
    return tuple(definition for definition in named if is_name(definition.term) and definition.quote in passage.text)


def as_used(term: str, text: str) -> str:
    """Without its article or gloss, nor a capital that it only has at the start of a sentence."""
    bare = re.sub(rf"{cues.GLOSS}$|^(?:[Tt]he|[Aa]n?) ", "", plain(term)).strip(' "“”')
    lowered = bare[:1].lower() + bare[1:]
    return lowered if f" {lowered.partition(' ')[0]}" in text else bare


def is_name(term: str) -> bool:
    fits = len(term) > 1 and length(term) <= 6 and not cues.NOT_A_NAME.search(term)
    return fits and role(term) == "topic" and bool(key_of(term))


def in_prose(text: str, formula: str) -> Iterator[Finding]:
    """`formula` is the one that the text's last sentence leads into, if any."""
    numbered = cues.NUMBERED_DEFINITION.match(text)
    if numbered and FULL_STOP.search(text) and 8 <= length(numbered["body"]) <= 90:
        yield numbered["term"], numbered["body"], Strength.STATED, True
    spans = sentence_spans(text)
    for index, (start, end) in enumerate(spans):
        sentence = re.sub(r"^(?:[-*+]|\d+\.) ", "", text[start:end])
        by_formula = bool(formula) and end == len(text) and "\\\\" not in formula and len(formula) < 200
        for term, strength in named_in(sentence, by_formula):
            # "This is called X" means nothing without the sentence before it.
            leans = bool(LEANS_BACK.search(sentence) or cues.POINTS_BACK.search(sentence.partition(term)[0]))
            quote = text[spans[index - 1][0] : end] if leans and index else sentence
            whole = (by_formula or FULL_STOP.search(quote)) and not quote[0].islower() and not (leans and not index)
            telling = len(key_of(quote)) - len(key_of(term)) >= (2 if by_formula else 4) and length(quote) <= 75
            if (
                whole
                and telling
                and balanced(quote)
                and not cues.UNFIT.search(quote)
                and not quote.endswith(("?", "？"))
            ):
                yield term, f"{quote}\n\n{formula}" if by_formula else quote, strength, True
            elif strength != Strength.GUESSED:
                yield term, sentence, min(strength, Strength.MARKED), False


def balanced(text: str) -> bool:
    """A full stop inside brackets can be taken for the end of a sentence."""
    bare = FORMULA.sub("", text)
    return bare.count("(") == bare.count(")")


def named_in(sentence: str, by_formula: bool) -> Iterator[tuple[str, Strength]]:
    text = FORMULA.sub("§", " ".join(sentence.split()))
    marks = list(cues.EMPHASIS.finditer(text))
    for mark in marks:
        before, after = text[max(0, mark.start() - 90) : mark.start()], text[mark.end() :]
        glossed = re.match(r"\s*[(（][A-Za-z]", after) and not mark["term"].isascii()
        equated = (
            by_formula and len(marks) == 1 and cues.EQUALS.search(after) and (glossed or cues.DETERMINER.search(before))
        )
        introduced = (cues.NAMING.search(before) or equated) and cues.PHRASE_ENDS.match(after)
        if cues.ALIAS.search(before) or (not before and re.match(r"[.。]|$| [A-Z]", after)):
            yield mark["term"], Strength.STRESSED
        elif cues.BEFORE_SUBJECT.search(before) and cues.COPULA.match(after):
            yield mark["term"], Strength.STATED
        elif introduced or cues.APPOSITION.match(after):
            yield mark["term"], Strength.NAMED
        else:
            yield mark["term"], Strength.MARKED if len(mark["stars"]) > 1 or glossed else Strength.STRESSED
    yield from ((term, Strength.MARKED) for term in abbreviated(text))
    if not marks:
        for patterns, strength in ((cues.UNMARKED, Strength.NAMED), (cues.GUESSED, Strength.GUESSED)):
            match = next(filter(None, (pattern.search(text) for pattern in patterns)), None)
            if match and not cues.ALIAS.search(text[: match.start("term")]):
                yield match["term"], strength
                break


def abbreviated(text: str) -> Iterator[str]:
    """Terms that are spelt out before their initials, as in "directed acyclic graph (DAG)"."""
    for found in cues.ABBREVIATED.finditer(text) if "(" in text else ():
        words = found[1].split()
        for start in range(len(words) - 1):
            term = " ".join(words[start:])
            if initials(term) == found[2]:
                yield term


def initials(term: str) -> str:
    return "".join(word[:1] for word in re.split("[ -]+", term)).upper()
