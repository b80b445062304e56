"""Definition cards and cloze questions."""

import random
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tutorgraph.extractive.cues import GLOSS
from tutorgraph.extractive.definitions import Definition, Strength, initials, strongest
from tutorgraph.extractive.events import dated_events
from tutorgraph.extractive.paragraphs import FORMULA, length, plain
from tutorgraph.extractive.similarity import Key, key_of
from tutorgraph.state.passages import Passage
from tutorgraph.text.identifiers import digest
from tutorgraph.text.measures import CJK_CHARACTER

TERM_SEPARATOR = "; "
BLANK = "＿＿＿＿"
WRONG_OPTIONS = 3
FEWEST_QUESTIONS = 3  # weaker questions fill a quiz up to this
ALIAS = re.compile(r"(?i)\balso\b|\bor\b|commonly|sometimes|synonym|interchangeabl|也[被称叫]|又[称叫名]|或|简称")


@dataclass(frozen=True)
class Cloze:
    text: str
    answer: str
    wrong: tuple[str, ...]
    quote: str
    passage: Passage

    @property
    def explanation(self) -> str:
        return plain(self.quote).removeprefix("- ")

    def options(self) -> list[str]:
        """Seeded by the question, so that the order is the same on every run and differs between questions."""
        options = sorted([self.answer, *self.wrong])
        random.Random(digest(self.text)).shuffle(options)
        return options


def most_important(found: Sequence[Definition], covered: Collection[Key], count: int) -> list[Definition]:
    """The chapter's concepts first, then the clearest definitions, from each file in turn; in reading order."""
    ranked = sorted(found, key=lambda d: (d.key not in covered, -d.strength, digest(d.key)))
    seen: Counter[str] = Counter()
    turns = {}
    for definition in ranked:
        seen[definition.passage.source] += 1
        turns[definition] = seen[definition.passage.source]
    best = sorted(ranked, key=lambda d: (d.key not in covered, d.strength < Strength.STATED, turns[d]))[:count]
    return [definition for definition in found if definition in best]


def card_definitions(found: Sequence[Definition], covered: Collection[Key], count: int) -> list[Definition]:
    distinct = {d.quote: d for d in reversed(strongest(found).values()) if d.strength > Strength.MARKED}
    return most_important(list(reversed(distinct.values())), covered, count)


def quiz_passages(
    found: Sequence[Definition], kept: Sequence[Passage], covered: Collection[Key], count: int
) -> tuple[list[str], list[Passage]]:
    """The terms to ask about, and the passages that the questions and their wrong options come from."""
    clozes = term_clozes(found)
    asked = most_important([d for d in clozes if d.strength > Strength.MARKED], covered, count)
    asked += most_important([d for d in clozes if d not in asked], covered, max(0, FEWEST_QUESTIONS - len(asked)))
    options = {key_of(option) for definition in asked for option in (definition.term, *clozes[definition].wrong)}
    passages = [definition.passage for definition in found if definition.key in options]
    dated = [event.passage for event in dated_events(kept)] if len(asked) < count else []
    return [definition.term for definition in asked], passages + dated


def term_clozes(found: Sequence[Definition], only: Collection[Key] | None = None) -> dict[Definition, Cloze]:
    """At most one for each term and each sentence. Prose is preferred, as the cards show the glossary."""
    pool = [definition for definition in strongest(found).values() if definition.strength >= Strength.MARKED][:200]
    places = {definition.key: place for place, definition in enumerate(pool)}
    usable = (d for d in found if askable(d) and d.key in places and (only is None or d.key in only))
    clozes: dict[Key, tuple[Definition, Cloze]] = {}
    quotes: set[str] = set()
    for definition in sorted(usable, key=lambda d: (d.strength != Strength.STATED, -d.strength)):
        if definition.key not in clozes and not overlaps(definition.quote, quotes) and (text := blanked(definition)):
            wrong = wrong_options(definition, text, pool)
            if len(wrong) >= 2 and not gives_away(text, definition.term, wrong):
                answer, *others = same_case([definition.term, *wrong])
                clozes[definition.key] = (
                    definition,
                    Cloze(text, answer, tuple(others), definition.quote, definition.passage),
                )
                quotes.add(definition.quote)
    return dict(clozes[key] for key in sorted(clozes, key=places.__getitem__))


def overlaps(quote: str, others: Collection[str]) -> bool:
    """Of two questions on one sentence, each would show the other's answer."""
    return any(quote in other or other in quote for other in others)


def askable(definition: Definition) -> bool:
    """A sentence that only introduces a term will do if the term is specific and the sentence says enough."""
    introduces = definition.strength == Strength.MARKED and len(definition.key) > 1 and length(definition.quote) > 14
    return definition.whole and (definition.strength > Strength.MARKED or introduces)


def blanked(definition: Definition) -> str:
    """The defining words with the term, its translation and its abbreviation taken out."""
    entry = definition.strength == Strength.ENTRY
    term = re.escape(definition.term)
    needs_term = entry and not (definition.meaning[:1].isupper() and definition.term in definition.meaning)
    text = f"{definition.term}: {definition.meaning}" if needs_term else definition.meaning
    pattern = term if CJK_CHARACTER.search(term) else rf"(?<![\w-]){term}(?:e?s)?(?![\w-])"
    text = re.sub(rf"(?is)({FORMULA.pattern})|{pattern}{GLOSS}?", lambda found: found[1] or BLANK, text)
    text = re.sub(rf"\b([Aa])n? {BLANK}", rf"\1(n) {BLANK}", text) if " the " in text or " is " in text else text
    text = re.sub(
        rf"(?i)\b(?:der|die|das|eine?|le|la|les|une?|el|los|las|una) (?={BLANK})", "", text
    )  # they tell gender
    enough = len(key_of(text)) >= 4 and length(text) <= 60 and 1 <= text.count(BLANK) <= 2
    return text if enough else ""


def wrong_options(right: Definition, question: str, pool: Sequence[Definition]) -> list[str]:
    """Other defined terms that look most like the right one, but cannot be right as well."""
    asked = " ".join(["", *key_of(question), ""])
    mine = set(right.key)

    def could_be_right(other: Definition) -> bool:
        named = f" {' '.join(other.key)} " in asked or other.term in question
        twin = other.passage == right.passage and other.quote == right.quote
        alias = right.term in other.quote and other.strength != Strength.ENTRY and ALIAS.search(other.quote)
        return bool(named or twin or alias) or nested(right, other)

    def likeness(other: Definition) -> tuple[float, str]:
        score = 2.0 * (other.key[-1] == right.key[-1]) + len(mine & set(other.key)) / len(mine)
        score += (other.passage.source == right.passage.source) + (other.passage.headings == right.passage.headings) / 2
        score += 1.5 * (plural(other.term) == plural(right.term)) - abs(len(other.key) - len(right.key)) / 2
        score -= 2.5 * (other.strength == Strength.MARKED) + (other.term.istitle() != right.term.istitle()) / 2
        score -= 3 * (bool(CJK_CHARACTER.search(other.term)) != bool(CJK_CHARACTER.search(right.term)))
        return -score, digest(right.key, other.key)

    wrong: list[Definition] = []
    for other in sorted(pool, key=likeness):
        if len(wrong) < WRONG_OPTIONS and not could_be_right(other) and not any(nested(other, one) for one in wrong):
            wrong.append(other)
    return [other.term for other in wrong]


def nested(one: Definition, other: Definition) -> bool:
    """A fixed cost is also a cost, and a directed acyclic graph is a DAG."""
    abbreviates = initials(one.term) == other.term or initials(other.term) == one.term
    return abbreviates or set(one.key) <= set(other.key) or set(one.key) >= set(other.key)


def plural(term: str) -> bool:
    return bool(re.search("[^sui]s$", term.partition(" of ")[0]))


def gives_away(question: str, answer: str, wrong: Sequence[str]) -> bool:
    """Whether matching words alone would single out the answer."""
    asked = set(key_of(question))
    echoes = [len(asked & set(key_of(option))) / len(set(key_of(option))) for option in (answer, *wrong)]
    return echoes[0] == 1 or echoes[0] > max(echoes[1:])


def same_case(terms: list[str]) -> list[str]:
    """A capital that only marks the start of a sentence would set its option apart."""
    if len({term[0].isupper() for term in terms}) == 1:
        return terms
    return [term[0].upper() + term[1:] for term in terms]


def year_clozes(passages: Sequence[Passage]) -> list[Cloze]:
    """The wrong options are the years of the nearest other events."""
    events = dated_events(passages)
    clozes = []
    for event in sorted(events, key=lambda event: digest(event.quote)):
        text = plain(event.quote).replace(event.date, BLANK)
        others = [other for other in events if other is not event and other.date not in text]
        wrong = sorted(others, key=lambda other: abs(other.year - event.year))[:WRONG_OPTIONS]
        if len(wrong) >= 2 and BLANK in text:
            clozes.append(Cloze(text, event.date, tuple(other.date for other in wrong), event.quote, event.passage))
    return clozes
