"""What a chapter, or the book, is about: in a sentence of its own, or by its main terms."""

import heapq
import math
import re
from collections.abc import Iterator, Sequence

from tutorgraph.extractive.concepts import as_in_prose, is_adjective
from tutorgraph.extractive.definitions import Strength, definitions
from tutorgraph.extractive.flow import SIGNPOST
from tutorgraph.extractive.paragraphs import FULL_STOP, LEANS_BACK, garbled, length, paragraphs, plain
from tutorgraph.extractive.similarity import Key, Phrases, key_of
from tutorgraph.extractive.topics import Topic
from tutorgraph.state.passages import Passage
from tutorgraph.text.sentences import sentences

OPENING, FIRST = 8, 2  # passages: an aim may follow an anecdote, but other sentences that far in are details
FEWEST_WORDS, MOST_WORDS = 7, 50
MAIN_TERMS = 6
STATES_AIM = re.compile(
    r"(?i)^(?:in )?this (?:chapter|paper|work|article|lecture|lesson|unit|module)\b"
    r"|^(?:here,? )?we (?:propose|present|introduce|study|develop|show|consider|investigate)\b"
    r"|^在?(?:本章|本文|本讲|本课)"
)
POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:figures?|tables?|equations?|sections?|above|below|previous|so far|until now|earlier|th(?:is|ese)|such"
    r"|also|then|finally)\b|[$\[]|如图|图中|上[一节章]|图：|值得注意|前面|之前|章节|目前为止|[这此]"
)


def lede(passages: Sequence[Passage], title: str) -> str:
    """The opening's statement of its aim, or else its first sentence on the subject; empty if none stands alone."""
    opening = [passage for passage in passages if passage.kind == "text"][:OPENING]
    subject = set(key_of(title))
    aims = (sentence for sentence in standing_alone(opening) if STATES_AIM.match(sentence))
    first = standing_alone(opening[:FIRST])
    on_subject = (sentence for sentence in first if 2 * len(subject & set(key_of(sentence))) >= len(subject))
    return next(aims, "") or next(on_subject, "")


def standing_alone(passages: list[Passage]) -> Iterator[str]:
    prose = (one.text for passage in passages for one in paragraphs(passage) if one.kind == "prose")
    for text in prose:
        for place, sentence in enumerate(map(plain, sentences(text))):
            rest = STATES_AIM.sub("", sentence)
            opens = rest != sentence or not (place or LEANS_BACK.search(sentence) or sentence[:1].islower())
            whole = FULL_STOP.search(sentence) and FEWEST_WORDS <= length(sentence) <= MOST_WORDS
            if opens and whole and not (POINTS_ELSEWHERE.search(rest) or SIGNPOST.search(sentence) or garbled(rest)):
                yield sentence


def main_terms(chapters: list[Topic]) -> list[str]:
    """The defined terms that run furthest through the book, in reading order."""
    names: dict[Key, tuple[str, Topic]] = {}
    for chapter in chapters:
        for one in definitions(chapter.passages):
            # A single word is used often in its everyday sense too.
            if one.strength >= Strength.MARKED and one.key[1:] and not is_adjective(one):
                names.setdefault(one.key, (one.term, chapter))
    phrases, weights = Phrases(names), dict.fromkeys(names, 0.0)
    for chapter in chapters:
        for key, count in phrases.count(passage.text for passage in chapter.passages).items():
            weights[key] += math.sqrt(count)
    main = heapq.nlargest(MAIN_TERMS, weights, key=weights.__getitem__)
    return [as_in_prose(*name) for key, name in names.items() if key in main]
