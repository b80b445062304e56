"""Questions made from definitions: the term is blanked, and other defined terms are the wrong options."""

import random
import re
from collections.abc import Sequence

from tutorgraph.extractive.definitions import GLOSS, Definition
from tutorgraph.retrieval.similarity import key_of
from tutorgraph.sources.names import capital
from tutorgraph.text.measures import CJK_CHARACTER, count_words
from tutorgraph.text.prose import replace_in_prose
from tutorgraph.text.sentences import sentences

BLANK = "＿＿＿＿"
# Where a definition gives its term a second name, two options may be right.
SYNONYM = re.compile(r"(?i)\b(?:also (?:called|known)|see|same as|another name|synonym\w*|interchangeably)\b|[也又]称")
FEWEST_WRONG, MOST_WRONG = 2, 3


def cloze(definition: Definition, others: Sequence[Definition]) -> tuple[str, list[str]] | None:
    """Return the question and its options, or None if it would not be fair."""
    if SYNONYM.search(definition.meaning) or not 6 <= count_words(sentences(definition.meaning)[0]) <= 50:
        return None
    text, wrong = blanked(definition), list[Definition]()
    asked = set(key_of(text))
    for other in sorted(others, key=lambda other: distance(definition, other)):
        if len(wrong) < MOST_WRONG and all(differ(one, other) for one in [definition, *wrong]):
            wrong += [] if asked.issuperset(other.key) else [other]
    # Matching words alone must not single out the answer.
    echoes = [len(asked.intersection(one.key)) / len(set(one.key)) for one in [definition, *wrong]]
    if len(wrong) < FEWEST_WRONG or echoes[0] > max(echoes[1:]) or text.count(BLANK) != 1:
        return None
    options = sorted(capital(one.term) for one in [definition, *wrong])
    random.Random(text).shuffle(options)  # seeded, so that runs agree
    return text, options


def blanked(definition: Definition) -> str:
    """Return the first sentence without the term, its translation or its abbreviation."""
    term = re.escape(re.sub(f"{GLOSS}$", "", definition.term))
    pattern = term if CJK_CHARACTER.search(term) else rf"(?<![\w-]){term}(?:e?s)?(?![\w-])"
    text = replace_in_prose(sentences(definition.meaning)[0], re.compile(pattern + GLOSS, re.IGNORECASE), BLANK)
    text = re.sub(rf"\b([Aa])n? {BLANK}", rf"\1(n) {BLANK}", text)
    return f"{BLANK}: {text}" if definition.is_entry and BLANK not in text else text


def distance(right: Definition, other: Definition) -> tuple[bool, bool, int]:
    """Terms of the same kind come first, and then those defined nearest."""
    here, there = right.passage, other.passage
    return other.key[-1] != right.key[-1], here.source != there.source, abs(here.position - there.position)


def differ(one: Definition, other: Definition) -> bool:
    """A fixed cost is also a cost, a directed acyclic graph is a DAG, and one sentence may give two names."""
    is_nested = set(one.key) <= set(other.key) or set(other.key) <= set(one.key)
    is_short = initials(one.term) == other.term or initials(other.term) == one.term
    return not (is_nested or is_short or SYNONYM.search(other.meaning) or one.meaning == other.meaning)


def initials(term: str) -> str:
    return "".join(word[:1] for word in re.split("[ -]+", term)).upper()
