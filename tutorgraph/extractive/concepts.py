"""The concept graph: what each chapter introduces, and only the prerequisites that its words show."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from tutorgraph.extractive.definitions import Definition, Strength, definitions, is_name, strongest
from tutorgraph.extractive.headings import capital, names_in, tidy
from tutorgraph.extractive.similarity import Key, Phrases, key_of
from tutorgraph.extractive.topics import Topic
from tutorgraph.render.labels import label
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import Concept, ConceptGraph, Prerequisite
from tutorgraph.text.identifiers import digest, slug

CONCEPTS_IN_A_CHAPTER = 8
PREREQUISITES_OF_A_CONCEPT = 2
ADJECTIVE = re.compile(r"(?:\w+ly )?[a-z-]+(?:ect|[ai]ble|ive|ous|ful|ic|al|ar|ed|ex|ete|[^m]ent|ant)")


@dataclass
class Idea:
    label: str
    chapter: int
    passage: Passage  # where it is introduced
    weight: float
    definition: str = ""


def concept_graph(chapters: list[Topic], language: str) -> tuple[ConceptGraph, list[list[str]]]:
    """The graph, and the ids that each chapter covers. Every edge points forwards, so sorting moves no chapter."""
    ideas = chosen(candidates(chapters), chapters)
    ids: dict[Key, str] = {}
    for key, idea in ideas.items():
        name = slug(idea.label)
        ids[key] = name if name and name not in ids.values() else f"{name}-{digest(idea.label, length=4)}"
    nodes = [Concept(id=ids[key], label=capital(idea.label), definition=idea.definition) for key, idea in ideas.items()]
    edges = [
        Prerequisite(
            before=ids[before], after=ids[after], rationale=rationale(ideas[before], ideas[after], how, language)
        )
        for before, after, how in prerequisites(ideas)
    ]
    covers = [[ids[key] for key, idea in ideas.items() if idea.chapter == index] for index in range(len(chapters))]
    return ConceptGraph(nodes=nodes, edges=edges), covers


def candidates(chapters: list[Topic]) -> dict[Key, Idea]:
    """A term belongs to the first chapter that defines it, or failing that, to the first that has it as a heading."""
    ideas: dict[Key, Idea] = {}
    for index, chapter in enumerate(chapters):
        found = definitions(chapter.passages)
        in_prose = strongest(definition for definition in found if definition.strength != Strength.ENTRY)
        for key, best in strongest(found).items():
            if best.strength > Strength.MARKED and key not in ideas and not is_adjective(best):
                weight = 1 + best.strength / 2
                ideas[key] = Idea(best.term, index, in_prose.get(key, best).passage, weight, best.meaning)
    for index, chapter in enumerate(chapters):
        for key, (name, passage, depth) in headed(chapter).items():
            if key not in ideas and name not in map(tidy, passage.headings) and not is_phrase(name, chapter):
                continue
            idea = ideas.setdefault(key, Idea(name, index, passage, 0))
            if idea.chapter == index:
                idea.weight += 1 if depth else 2.5
    for index, chapter in enumerate(chapters):
        for definition in definitions(chapter.passages):
            if definition.strength == Strength.MARKED and (len(definition.key) > 1 or not definition.term.isascii()):
                ideas.setdefault(definition.key, Idea(definition.term, index, definition.passage, 0.7))
    return ideas


def is_adjective(definition: Definition) -> bool:
    """As in "an intervention is called imperfect if": a card can hold that, but the word alone names nothing."""
    said = rf"(?i)\b(?:is|are|be|called|termed|known as) {re.escape(definition.term)}(?: (?:if|when|otherwise)\b|[.,])"
    return bool(ADJECTIVE.fullmatch(definition.term) and re.search(said, definition.meaning))


def is_phrase(part: str, chapter: Topic) -> bool:
    """Whether part of a heading names something. "Quantity" is just a word, and "Cause and Effect Terms" is not two."""
    if len(key_of(part)) == 1 or not part.isascii():
        return len(key_of(part)) > 1
    alone = re.compile(rf"(?i)(?<!and )\b{re.escape(part.removesuffix('s'))}s?\b(?! and\b)")
    return any(alone.search(passage.text) for passage in chapter.passages)


def headed(chapter: Topic) -> dict[Key, tuple[str, Passage, int]]:
    found: dict[Key, tuple[str, Passage, int]] = {}
    seen: set[str] = set()
    for passage in chapter.passages:
        for depth, heading in enumerate(passage.headings):
            if heading not in seen:
                seen.add(heading)
                for name in filter(is_name, names_in(heading)):
                    found.setdefault(key_of(name), (name, passage, depth))
    return found


def chosen(ideas: dict[Key, Idea], chapters: list[Topic]) -> dict[Key, Idea]:
    """Each chapter's most used and most firmly introduced, taken from its files in turn; in reading order."""
    phrases = Phrases(ideas)
    by_chapter: dict[int, list[Key]] = defaultdict(list)
    for key, idea in ideas.items():
        by_chapter[idea.chapter].append(key)
    kept: dict[Key, Idea] = {}
    for index, chapter in enumerate(chapters):
        uses = phrases.count(passage.text for passage in chapter.passages)
        scores = {key: ideas[key].weight * min(math.log1p(uses[key]), 3) for key in by_chapter[index]}
        files: dict[str, list[Key]] = defaultdict(list)
        for key in sorted(scores, key=lambda key: -scores[key]):
            if scores[key] and (ideas[key].definition or uses[key] > 1 or len(scores) < 4):
                files[ideas[key].passage.source].append(key)
        turns = {key: turn for turn, keys in enumerate(zip_longest(*files.values())) for key in keys if key}
        best = sorted(turns, key=lambda key: -scores[key] / (1 + turns[key] / 3))[:CONCEPTS_IN_A_CHAPTER]
        places = {passage.id: place for place, passage in enumerate(chapter.passages)}
        for key in sorted(best, key=lambda key: (places[ideas[key].passage.id], offset(ideas[key]))):
            kept[key] = ideas[key]
            kept[key].label = as_in_prose(ideas[key].label, chapter)
    return kept


def as_in_prose(term: str, chapter: Topic) -> str:
    """Without capitals that came from a heading."""
    lowered = term.lower()
    return lowered if any(f" {lowered}" in passage.text for passage in chapter.passages) else term


def offset(idea: Idea) -> int:
    text, term = idea.passage.text.casefold(), idea.label.casefold()
    return marked if (marked := text.find(f"*{term}*")) >= 0 else text.find(term)


def prerequisites(ideas: dict[Key, Idea]) -> list[tuple[Key, Key, str]]:
    phrases = Phrases(ideas)
    rank = {key: place for place, key in enumerate(ideas)}
    edges = []
    for after, idea in ideas.items():
        # One stem is too weak a sign: "economic" is no use of "economics".
        said = [
            key
            for key in phrases.count([idea.definition])
            if key[1:] or singular(ideas[key]) in idea.definition.casefold()
        ]
        used = dict.fromkeys(said, "definition")
        nearby: Counter[Key] = phrases.count([idea.passage.text])
        for key, count in nearby.most_common():
            # A neighbour in the same passage is no prerequisite, nor is an everyday word that is met in passing.
            if ideas[key].passage != idea.passage and len(key) > 1 and (count > 1 or not idea.definition):
                used.setdefault(key, "section")
        earlier = [key for key in used if rank[key] < rank[after] and not set(key) > set(after)]
        earlier.sort(key=lambda key: (used[key] != "definition", -min(len(key), 2), -rank[key]))
        edges += [(before, after, used[before]) for before in earlier[:PREREQUISITES_OF_A_CONCEPT]]
    return edges


def singular(idea: Idea) -> str:
    return re.sub(r"(?<!ic)s$", "", idea.label.casefold())


def rationale(before: Idea, after: Idea, how: str, language: str) -> str:
    sources = {"before_source": before.passage.source, "after_source": after.passage.source}
    return label(language, f"edition_uses_in_{how}", before=before.label, after=after.label, **sources)
