"""The topic queue of a research run, and how deep each preset goes."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field, model_validator
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from tutorgraph.state.bounds import MEDIUM, Phrase
from tutorgraph.state.document import TopicBlock
from tutorgraph.state.options import ResearchOptions
from tutorgraph.state.record import Editable
from tutorgraph.state.spine import Note, Titled
from tutorgraph.text.measures import CJK
from tutorgraph.text.terms import terms

SECTION_WORDS = {"report": 650, "notes": 260, "comparison": 520, "learning_path": 420}
DUPLICATE_SCORE = 85
FILLER = {"an", "introduction", "overview", "basics", "fundamentals", *"的与和及之"}
QUALIFIERS = {"no", "non", "not", "without", "semi", "self", "anti", "pre", "post", "multi", *"无非不半自反未逆"}
NUMBER_OR_LETTER = re.compile(r"[\d.]+|[a-z]\W*|[ivx]+|[一二三四五六七八九十]")


class Subtopic(Titled):
    title: Phrase
    overview: Annotated[Note, MEDIUM] = ""


class Outline(Editable):
    title: Note = ""
    subtopics: list[Subtopic] = Field(min_length=1, max_length=100)

    @model_validator(mode="before")
    @classmethod
    def subtopics_alone(cls, value: Any) -> Any:
        return {"subtopics": value} if isinstance(value, list) else value


class Preset(NamedTuple):
    iterations: int
    parallel: int
    cap: int
    subtopics: int


def preset(options: ResearchOptions) -> Preset:
    brief, manual = options.mode in ("notes", "comparison"), options.manual_subtopics
    chosen = {
        "quick": Preset(1, 1, 2, 2),
        "standard": Preset(3, 1, 5, 3 if brief else 4),
        "deep": Preset(5, 3, 8, 4 if brief else 6),
        "manual": Preset(options.manual_max_iterations, 1 if manual <= 3 else 3, manual + 2, manual),
    }[options.depth]
    return chosen._replace(parallel=options.parallel or chosen.parallel)


def title_words(title: str) -> list[str]:
    words = re.findall(rf"[{CJK}]|\d+(?:\.\d+)*|[^\W\d{CJK}]+[+#]*", re.sub(r"^A |\ba\b", "", title).casefold())
    whole = [word for word in words if word not in FILLER]
    return [stem for word in whole for stem in ([word] if marks_contrast(word) or len(word) == 1 else terms(word))]


def marks_contrast(word: str) -> bool:
    return word in QUALIFIERS or bool(NUMBER_OR_LETTER.fullmatch(word))


def same_topic(first: str, second: str) -> bool:
    """Similar enough, and not by a small difference that changes the subject (un-, GPT-4, 无)."""
    one, other = title_words(first), title_words(second)
    if not (one and other):
        return first.casefold() == second.casefold()
    if fuzz.token_sort_ratio(" ".join(one), " ".join(other)) < DUPLICATE_SCORE:
        return False
    only_one, only_other = Counter(one) - Counter(other), Counter(other) - Counter(one)
    if any(map(marks_contrast, [*only_one, *only_other])):
        return False
    if "".join(one) == "".join(other) or not (only_one and only_other):
        return True
    return all(any(respelt(word, rival) for rival in only_other) for word in only_one)


def respelt(word: str, rival: str) -> bool:
    """The two differ by a letter (colour, color) or only in their endings (optimisation, optimization)."""
    shared = OSA.distance(word, rival) <= 1 or (word.startswith(rival) or rival.startswith(word))
    return min(len(word), len(rival)) >= 5 and word[:2] == rival[:2] and shared


def refusal(title: str, titles: Sequence[str], cap: int) -> str | None:
    """Why a topic may not join the queue."""
    if twin := next((other for other in titles if same_topic(title, other)), None):
        return f"it duplicates '{twin}'"
    return f"the queue is full ({cap} topics)" if len(titles) >= cap else None


def enqueue(queue: list[TopicBlock], subtopic: Subtopic, parent: str | None = None) -> TopicBlock:
    queue.append(TopicBlock(id=f"block_{len(queue) + 1}", parent_block_id=parent, **subtopic.dump()))
    return queue[-1]


def evidence_label(topic_id: str, number: int) -> str:
    return f"CIT-{topic_id.removeprefix('block_')}-{number:02}"
