"""The order in which to teach topics: the author's where names show one, else what each borrows from the others."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations

from tutorgraph.extractive.definitions import Strength, definitions
from tutorgraph.extractive.headings import names_in
from tutorgraph.extractive.similarity import Key, Phrases, key_of
from tutorgraph.extractive.topics import Topic
from tutorgraph.text.sentences import sentences

OPENING = re.compile(
    r"(?i)\b(?:intro(?:duction)?|preliminar\w+|preface|foreword|overview|readme|syllabus|basics|fundamentals"
    r"|foundations|getting.started|einleitung|einführung|grundlagen|introducción)\b|引言|绪论|导论|前言|概述|简介|预备|基础|入门"
)
CLOSING = re.compile(
    r"(?i)\b(?:conclusions?|appendix|advanced|epilogue|outlook|glossary|summary)\b|附录|结语|总结|展望"
)
CHINESE_NUMBER = re.compile("(?<=第)([二三四五六七八九]?)(十?)([一二三四五六七八九]?)(?=[章节讲课周])")
PROMISE = re.compile(
    r"\b(?:[Ww]e will|[Ww]e'll|you will|will be|[Ll]ater|next (?:chapter|section)|subsequent)\b"
    r"|们将|将在|稍后|后面|下一[节章]"
)
MOST_TO_ORDER = 80  # beyond this the natural order stands, as the search is quadratic


def numbers(name: str) -> list[int]:
    def in_digits(match: re.Match[str]) -> str:
        first, _, last = ("一二三四五六七八九".find(digit) + 1 if digit else 0 for digit in match.groups())
        return str((first or 1) * 10 + last if match[2] else first or last)

    return [int(number) for number in re.findall(r"\d{1,9}", CHINESE_NUMBER.sub(in_digits, name))]


def numbered(names: Sequence[str]) -> bool:
    """Whether the names count up from near 1, or are dates, unlike catalogue numbers and "smith20a"."""
    found = [tuple(counted) for name in names if (counted := numbers(name))]
    varying = next((column for column in zip(*found, strict=False) if len(set(column)) > 1), ())
    cited = sum(bool(re.search(r"[a-z]{3}[_-]?(?:19|20)\d\d|[a-z]\d\d[a-z]\.", name)) for name in names)
    return bool(varying) and min(varying) <= 12 and len(set(found)) >= 0.6 * len(names) > cited


def authors_order(topics: Sequence[Topic]) -> bool:
    """Parts of one file have no names; they and numbered files are in the order that was meant."""
    names = [topic.name for topic in topics if topic.name]
    return not names or numbered(names)


def teaching_order(topics: list[Topic]) -> list[Topic]:
    firsts = [first_named(topic) for topic in topics]
    if len(topics) < 2 or not all(first.name for first in firsts):
        return topics
    if authors_order(firsts):
        places = {
            t: numbers(first.name) or [-1 if stage(t) < 0 else 10**9] for t, first in zip(topics, firsts, strict=True)
        }
        return sorted(topics, key=places.__getitem__)
    # Catalogue numbers, such as m48590 and m48591, show the order of making, which is often that of reading.
    serial = len({re.sub(r"\d+", "0", first.name) for first in firsts}) == 1
    if serial and not any(topic.members for topic in topics):
        return topics
    staged = sorted(topics, key=stage)
    return sorted(by_borrowing(staged, 3 if serial else 0.05), key=stage) if len(topics) <= MOST_TO_ORDER else staged


def first_named(topic: Topic) -> Topic:
    return first_named(topic.members[0]) if topic.members and not topic.name else topic


def stage(topic: Topic) -> int:
    """-1 for what opens a course, 1 for what closes it."""
    words = f"{topic.name.rstrip('/').rpartition('/')[2]} {topic.title}".replace("_", " ")
    if topic.members and not topic.title:
        return min(0, stage(topic.members[0]))
    return -1 if OPENING.search(words) else int(bool(CLOSING.search(words)))


def owned(topic: Topic) -> dict[Key, float]:
    """The phrases that a topic introduces, with how firmly they are its own."""
    claims: dict[Key, float] = {
        d.key: 1 for d in definitions(topic.passages) if d.strength > Strength.STRESSED or " " in d.term
    }
    for headings in dict.fromkeys(passage.headings for passage in topic.passages):
        for depth, heading in enumerate(headings):
            for key in map(key_of, names_in(heading)):
                claims[key] = max(claims.get(key, 0), 1.5 if depth else 3)
    return claims | dict.fromkeys(map(key_of, names_in(topic.title)), 3)


def borrowing(topics: list[Topic]) -> list[list[float]]:
    """[a][b] is how much topic a takes for granted the phrases that topic b introduces."""
    claims = [owned(topic) for topic in topics]
    phrases = Phrases(key for claimed in claims for key in claimed)
    uses = [phrases.count(assumed(topic)) for topic in topics]
    owners: dict[Key, tuple[float, int]] = {}
    for index, claimed in enumerate(claims):
        for key, firmness in claimed.items():
            owners[key] = max(owners.get(key, (0, 0)), (firmness * math.log1p(uses[index][key]), index))
    spread = Counter(key for used in uses for key in used)
    needs = [[0.0] * len(topics) for _ in topics]
    for index, used in enumerate(uses):
        for key, count in used.items():
            owner = owners[key][1]
            weight = max(0, claims[owner][key] - 2 * claims[index].get(key, 0)) * (1 if len(key) > 1 else 0.3)
            needs[index][owner] += weight * math.log1p(count) / math.sqrt(spread[key])
    titles = [set(key_of(topic.title)) for topic in topics]
    for special, general in permutations(range(len(topics)), 2):
        if titles[special] > titles[general] > set():  # "Stochastic gradient descent" after "Gradient descent"
            needs[special][general] += 2
    return needs


def assumed(topic: Topic) -> Iterator[str]:
    """The text, without its promises of what is to come."""
    for passage in topic.passages:
        if PROMISE.search(passage.text):
            yield from (sentence for sentence in sentences(passage.text) if not PROMISE.search(sentence))
        else:
            yield passage.text


def by_borrowing(topics: list[Topic], inertia: float) -> list[Topic]:
    """Move each topic to where least is used before it is introduced, with `inertia` for the order given."""
    needs = borrowing(topics)
    order = list(range(len(topics)))

    def pull(one: int, other: int) -> float:
        """How much better it is for `one` to come after `other` than before it."""
        return needs[one][other] - needs[other][one] + (inertia if one > other else -inertia)

    for _ in range(10):
        before = order.copy()
        for moved in before:
            order.remove(moved)
            gains = [0.0, *accumulate(pull(moved, other) for other in order)]
            order.insert(gains.index(max(gains)), moved)
        if order == before:
            break
    return [topics[index] for index in order]
