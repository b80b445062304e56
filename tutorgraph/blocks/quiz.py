"""Multiple-choice questions."""

import random
import re
import textwrap
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase

from pydantic import Field

from tutorgraph.errors import BadReply
from tutorgraph.render.labels import label
from tutorgraph.state.bounds import Line
from tutorgraph.state.claims import Claim
from tutorgraph.state.content import Content, Fault, KeyedQuestion, Size
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Json, Record
from tutorgraph.text.markup import bullets, numbered, one_line, paragraphs, strong

DEPENDS_ON_ORDER = re.compile(r"\bof the above\b|以上(?:都|均|皆)", re.IGNORECASE)
OPTION = re.compile(r"^[-*] \(([A-Z])\) ", re.MULTILINE)
WRITTEN = re.compile(
    r"(?P<question>.+?)\n+(?P<options>[-*] \([A-Z]\) .+?)\n+\*\*[^*\n]+[:：] ?(?P<answer>[A-Z])\*\*\.?\s*(?P<why>.*)",
    re.DOTALL,
)


class Question(Record):
    question: Line
    options: list[Line] = Field(min_length=2, max_length=6)
    answer: int  # an index into the options
    explanation: Line
    objective: int | None = None  # the chapter's objective that it tests, from 1


class Quiz(Content):
    name = "quiz"
    titles = {"en": "Quiz", "zh": "测验", "ja": "確認問題", "de": "Quiz", "fr": "Quiz", "es": "Cuestionario"}
    size = Size(3, 1, 8)
    tokens = 120
    reviews = numbered = True
    items_field = "questions"
    citing = {"explanation"}

    questions: list[Question] = Field(min_length=1, max_length=12)

    def check(self) -> None:
        for number, item in enumerate(self.questions, 1):
            if not 0 <= item.answer < len(item.options):
                raise BadReply(f'Question {number} has no right answer: "answer" counts its options from 0.')
            if len(set(item.options)) < len(item.options):
                raise BadReply(f"Question {number} has the same option twice.")
        if len({identity(item) for item in self.questions}) < len(self.questions):
            raise BadReply("Two questions ask the same thing. Make each test a different idea.")

    def faults(self) -> list[Fault]:
        message = "If the options of '{}' begin with letters that only label them, give them without."
        return [
            Fault(message=message.format(item.question), item=number, outcome="verdict")
            for number, item in enumerate(self.questions)
            if is_lettered(item.options)
        ]

    def claims(self) -> list[Claim]:
        return [
            Claim(item.explanation, f"Quiz: {item.question} Answer: {item.options[item.answer]} Why:", "", number, True)
            for number, item in enumerate(self.questions)
        ]

    def keyed_questions(self) -> list[KeyedQuestion]:
        return [KeyedQuestion(item.question, item.options, item.answer) for item in map(shuffled, self.questions)]

    def finish(self, supporting: Sequence[Passage]) -> list[str]:
        self.questions = list(map(shuffled, self.questions))
        for before, item in pairwise(self.questions):  # by chance, a short quiz often has one letter throughout
            if item.answer == before.answer and not keeps_order(item.options):
                item.options, item.answer = (
                    [item.options[-1], *item.options[:-1]],
                    (item.answer + 1) % len(item.options),
                )
        return []

    def markdown(self, language: str, answers: bool = True) -> str:
        return numbered(
            paragraphs([item.question, bullets(lettered(item.options)), key if answers else ""])
            for item, key in zip(self.questions, self.answer_key(language), strict=True)
        )

    @classmethod
    def read_item(cls, markdown: str) -> Json | None:
        if not (found := WRITTEN.fullmatch(markdown)):
            return None
        _, *parts = OPTION.split(found["options"])
        letters, options = parts[::2], [textwrap.dedent(f"  {one}").strip() for one in parts[1::2]]
        if letters.count(found["answer"]) != 1:
            return None
        answer = letters.index(found["answer"])
        return {"question": found["question"], "options": options, "answer": answer, "explanation": found["why"]}

    def answer_key(self, language: str) -> list[str]:
        answer = label(language, "answer") + label(language, "colon")
        return [f"{strong(answer + ascii_uppercase[item.answer])}. {item.explanation}" for item in self.questions]

    def study_cards(self, language: str) -> list[tuple[str, str, str]]:
        return [
            (item.question, paragraphs([item.question, *lettered(item.options)]), key)
            for item, key in zip(self.questions, self.answer_key(language), strict=True)
        ]


def identity(item: Question) -> tuple[str, str]:
    return item.question, item.options[item.answer]


def lettered(options: Sequence[str]) -> list[str]:
    return [f"({letter}) {option}" for letter, option in zip(ascii_uppercase, options, strict=False)]


def is_lettered(options: Sequence[str]) -> bool:
    """Only a guess: "A. thaliana" and "B. subtilis" begin with letters too."""
    return all(re.match(rf"\(?{letter}[.)、．]", one) for letter, one in zip(ascii_uppercase, options, strict=False))


def keeps_order(options: Sequence[str]) -> bool:
    return is_lettered(options) or any(map(DEPENDS_ON_ORDER.search, options))


def shuffled(item: Question) -> Question:
    """Models favour one position for the right answer. The question is the seed, so that runs agree."""
    if keeps_order(item.options):
        return item
    order = shuffled_order(item.question, len(item.options))
    return item.model_copy(update={"options": [item.options[i] for i in order], "answer": order.index(item.answer)})


def shuffled_order(question: str, count: int) -> list[int]:
    return random.Random(one_line(question)).sample(range(count), count)
