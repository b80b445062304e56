"""The subtopics of an evidence brief: what the retrieved passages are headed, or else what they speak of."""

import re
from collections import Counter, defaultdict

from rapidfuzz.fuzz import ratio

from tutorgraph.extractive.flow import readable
from tutorgraph.extractive.headings import capital, names_in, role, tidy
from tutorgraph.extractive.key_phrases import key_phrases
from tutorgraph.extractive.paragraphs import LEANS_BACK, length, plain
from tutorgraph.extractive.sections import DETAIL
from tutorgraph.extractive.similarity import key_of, term_counts
from tutorgraph.extractive.topics import Topic, teachable
from tutorgraph.state.passages import Passage
from tutorgraph.text.sentences import sentences

ASKING = re.compile(
    r"(?i)\b(?:compare|explain|describe|differ\w*|between)\b|[有是为]?什么|区别|如何|怎么样?|哪些|比较|[和与的吗]"
)


def subtopics(question: str, passages: list[Passage], count: int) -> list[tuple[str, str]]:
    """`passages` are best first. The overview is the sentence of a subtopic that comes nearest to the question."""
    asked = set(key_of(ASKING.sub(" ", question)))
    usable = [passage for passage in dict.fromkeys(passages) if teachable(passage)]
    spread = Counter(term for passage in usable for term in set(key_of(passage.text)))
    groups: dict[str, list[Passage]] = defaultdict(list)
    weights: dict[str, float] = defaultdict(float)
    for rank, passage in enumerate(usable):
        if title := title_of(passage, asked, spread, len(usable)):
            groups[title].append(passage)
            weights[title] += 1 / (rank + 3) / len(groups[title])
    titled = {key_of(title) for title in groups}
    for title in groups:
        if len(names := names_in(title)) > 1 and titled.issuperset(map(key_of, names)):
            del weights[title]  # "A and B" adds nothing to "A" and "B"
    coverage = {title: len(asked & set(term_counts(found))) for title, found in groups.items()}
    if any(coverage.values()):
        weights = {title: weight for title, weight in weights.items() if coverage[title]}
    answered: Counter[str] = Counter()

    def worth(title: str) -> float:
        # What the question asks and no earlier subtopic has named counts most, so both sides of a comparison appear.
        named = sum(1 / (1 + 2 * answered[term]) for term in sorted(asked & set(key_of(title))))
        return weights[title] * (0.5 + 4 * named / (len(asked) or 1)) * (0.1 + coverage[title])

    chosen: list[str] = []
    while weights and len(chosen) < count:
        best = max(weights, key=worth)
        del weights[best]
        if not any(set(key_of(best)) == set(key_of(title)) or ratio(best, title) > 95 for title in chosen):
            chosen.append(best)
            answered.update(set(key_of(best)))
    return [(title, overview(groups[title], asked | set(key_of(title)))) for title in chosen]


def title_of(passage: Passage, asked: set[str], spread: Counter[str], total: int) -> str:
    """The innermost heading that touches the question, else the innermost that names a subject."""
    if any(map(DETAIL.search, passage.headings[1:])):
        return ""
    headings = [tidy(heading) for heading in reversed(passage.headings) if role(heading) == "topic"]
    if headings:
        return max(headings, key=lambda heading: bool(asked & set(key_of(heading))))
    phrases = key_phrases(Topic("", [passage]), spread, total)
    return capital(max(phrases, key=lambda phrase: bool(asked & set(key_of(phrase))), default=""))


def overview(passages: list[Passage], wanted: set[str]) -> str:
    prose = [plain(parts[0].text) for parts in readable(passages) if parts[0].kind == "prose"]
    found = [sentence for text in prose for sentence in sentences(text) if 6 <= length(sentence) <= 50]
    found = [sentence for sentence in found if sentence.endswith((".", "。"))]
    return max(found, key=lambda text: len(wanted & set(key_of(text))) - 2 * bool(LEANS_BACK.match(text)), default="")
