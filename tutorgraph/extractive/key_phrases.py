"""The phrases that say what a text, or a set of titles, is about."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tutorgraph.extractive.cues import ARTICLE, NOT_A_NAME
from tutorgraph.extractive.definitions import Strength, definitions, is_name
from tutorgraph.extractive.headings import MINOR_WORDS, names_in, role
from tutorgraph.extractive.paragraphs import plain, without_formulas
from tutorgraph.extractive.similarity import Key, Phrases, key_of
from tutorgraph.extractive.topics import Topic
from tutorgraph.text.measures import CJK, CJK_CHARACTER

PARTICLES = "的了是在和与或把被将对从为也都就而等のはがをにでと"
MINOR = "|".join(sorted(MINOR_WORDS))
NOUN_OPENER = re.compile(rf"(?i)\b(?:{ARTICLE}|(?:of|in|des|du|del) )$")


def fragments(text: str) -> Iterator[str]:
    """Every run of up to three words, or of two to eight CJK characters, that could be a name."""
    for run in re.findall(rf"[{CJK}]+|[^\W\d_{CJK}][^\W_{CJK}]*(?:[ -][^\W\d_{CJK}]+)*", text):
        if CJK_CHARACTER.match(run):
            yield from (run[i : i + size] for size in range(2, 9) for i in range(len(run) - size + 1))
            continue
        words = run.split()
        meaningful = [len(word) > 2 and word.lower() not in MINOR_WORDS and bool(key_of(word)) for word in words]
        for size in (1, 2, 3):
            starts = range(len(words) - size + 1)
            yield from (" ".join(words[i : i + size]) for i in starts if all(meaningful[i : i + size]))


def shared_names(parts: Sequence[Topic], fewest: float) -> list[str]:
    """Phrases that stand in `fewest` titles or more, and that most of the parts speak of; best first."""
    titles = Counter(key for part in parts for key in dict.fromkeys(map(key_of, fragments(part.title))))
    names = [name for part in parts for name in names_in(part.title)]
    whole = " | ".join(part.title for part in parts)
    forms = {key_of(name): name for name in reversed(names)}
    # Only a phrase that can end a title is a noun: "Economics" does, "Economic" does not.
    for phrase in dict.fromkeys(fragments(whole)):
        if titles[key_of(phrase)] > 1 and re.search(
            rf"{re.escape(phrase)}(?:[,:（与和及的]| [|(]| (?:{MINOR})\b|$)", whole
        ):
            forms.setdefault(key_of(phrase), phrase)
    texts = [" ".join(passage.text for passage in part.passages).casefold() for part in parts[:40]]
    scores = {}
    for key in sorted(forms, key=lambda key: -titles[key])[:60]:
        phrase = forms[key]
        spread = sum(phrase.casefold().removesuffix("s") in text for text in texts) / len(texts)
        if spread >= 0.5 and titles[key] >= fewest and is_name(phrase):
            scores[phrase] = math.sqrt(titles[key]) * spread * min(3, len(key))
    return sorted(scores, key=lambda phrase: (-scores[phrase], -len(phrase)))


def key_phrases(topic: Topic, others: Counter[str], rivals: int) -> list[str]:
    """What a text without titles is about: its frequent phrases that the other `rivals` texts seldom use."""
    sample = topic.passages[:: 1 + len(topic.passages) // 40]
    text = "\n".join(plain(without_formulas(passage.text)) for passage in sample)
    counts = Counter(fragments(text))
    frequent = [phrase for phrase, count in counts.most_common(200) if count > 1 and stands_alone(phrase, text)]
    named = [name for passage in sample for heading in passage.headings for name in names_in(heading)]
    named += [definition.term for definition in definitions(sample) if definition.strength > Strength.STRESSED]
    forms: dict[Key, str] = {}
    for phrase in [*named, *frequent]:
        if not NOT_A_NAME.search(phrase) and role(phrase) == "topic" and (key := key_of(phrase)):
            forms.setdefault(key, phrase)
    phrases = Phrases(forms)
    # Counted by passage, since the names in one anecdote are frequent but do not last.
    uses = Counter(key for passage in sample for key in phrases.count([passage.text]))
    stated = set(map(key_of, named))

    def score(key: Key) -> float:
        rarity = sum(0.3 + math.log((rivals + 1) / (others[term] + 1)) for term in key) / len(key)
        proper = key not in stated and forms[key][0].isupper()
        return uses[key] * rarity * min(len(key), 2) ** 2 * (2 if key in stated else 0.3 if proper else 1)

    chosen: list[Key] = []
    for key in sorted(forms, key=lambda key: -score(key)):
        if not any(set(key) & set(other) for other in chosen):
            chosen.append(key)
        if len(chosen) == 3:
            break
    return [forms[key] for key in chosen]


def stands_alone(phrase: str, text: str) -> bool:
    """Whether the phrase is somewhere set off as a noun is, with no grammar to go by."""
    if CJK_CHARACTER.match(phrase):
        inner = re.search(f"[{PARTICLES}]", phrase)
        return not inner and all(
            re.search(edge, text) for edge in (rf"(?:[{PARTICLES}]|\W){phrase}", rf"{phrase}(?:[{PARTICLES}]|\W)")
        )
    after = (found[1] for found in re.finditer(rf"{re.escape(phrase)}\b(?: (\w+))?", text) if follows_article(found))
    return any(not word or not key_of(word) or len(word) < 4 for word in after)


def follows_article(found: re.Match[str]) -> bool:
    return bool(NOUN_OPENER.search(found.string, max(0, found.start() - 8), found.start()))
