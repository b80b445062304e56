"""Problems that rise from routine to transfer, each with a hint and a worked solution. Code computes the numbers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Annotated, Literal, get_args

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.checks.results import compute, reaches, result_text
from tutorgraph.errors import BadReply
from tutorgraph.prompts.composing import as_material
from tutorgraph.render.exports.gfm import quoted
from tutorgraph.render.labels import label, lead_in
from tutorgraph.state.bounds import FEW, LONG, MEDIUM, SHORT, Line
from tutorgraph.state.claims import MARK, Claim, claims_in, without_marks
from tutorgraph.state.content import Content, Fault, Size
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Record, Text
from tutorgraph.text.markup import bullets, led_by, numbered, one_line, paragraphs
from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import top_blocks
from tutorgraph.text.sentences import sentence_spans
from tutorgraph.tools.sandbox import sandbox_limits

Level = Literal["routine", "applied", "transfer"]
EXCERPTS, EXCERPT_WORDS = 5, 70
INNER_QUOTES = str.maketrans('"“”「」«»', "'‘’『』‹›")


class Subquestion(Record):
    question: Annotated[str, MEDIUM] = ""  # empty when the problem itself asks it
    solution: Annotated[Text, LONG]
    calculation: Annotated[str, LONG] = ""  # an expression, or a program that prints the answer
    unit: Annotated[str, SHORT] = ""
    criteria: Annotated[list[Line], FEW] = []  # what a good answer to an open question holds
    result: SetByCode[list[float]] = []

    def fault(self) -> str:
        """Compute the result, and say what is wrong with it. May block."""
        self.result = []
        if not self.calculation.strip():
            return 'It has a unit, so it needs the "calculation" of its answer.' if self.unit.strip() else ""
        try:
            self.result = compute(self.calculation)
        except ValueError as error:
            return f"Its calculation fails: {error}"
        if reaches(without_marks(self.solution), self.result):
            return ""
        return f"Its calculation `{self.calculation}` gives {self.answer}, but its solution says: {self.solution}"

    @property
    def answer(self) -> str:
        return f"{', '.join(map(result_text, self.result))} {self.unit}".strip() if self.result else ""

    def worked(self, language: str) -> str:
        criteria = self.criteria and [lead_in(language, "good_answer").strip(), bullets(self.criteria)]
        return paragraphs([self.solution, *criteria, self.answer and lead_in(language, "answer") + self.answer])


class Problem(Record):
    problem: Annotated[Text, LONG]
    level: Level = "applied"
    quotation: Annotated[str, LONG] = ""  # a passage's own words, and its citation
    parts: Annotated[list[Subquestion], FEW] = Field(min_length=1)
    hint: Line
    objective: int | None = None  # the chapter's objective that it practises, from 1

    def lettered(self) -> Iterator[tuple[str, Subquestion]]:
        for letter, part in zip(ascii_lowercase, self.parts, strict=False):
            yield f"({letter}) " if len(self.parts) > 1 else "", part

    def asked(self) -> str:
        questions = (letter + part.question for letter, part in self.lettered() if part.question)
        return paragraphs([self.problem, self.quotation and quoted(self.quotation), *questions])

    def worked(self, language: str) -> str:
        return paragraphs(led_by(letter, part.worked(language)) for letter, part in self.lettered())


class Exercises(Content):
    name = "exercises"
    titles = {"en": "Exercises", "zh": "习题", "ja": "演習問題", "de": "Übungen", "fr": "Exercices", "es": "Ejercicios"}
    size = Size(5, 4, 6)
    reviews = numbered = True
    items_field = "problems"
    citing = {"problem", "quotation", "question", "hint", "solution", "criteria"}
    verbatim = {"level", "calculation"}

    problems: list[Problem] = Field(min_length=1, max_length=8)

    @classmethod
    def prompt_values(cls, passages: Mapping[str, Passage]) -> dict[str, str]:
        """Its writer sees the chapter's prose and not its passages, so it is given a few to quote."""
        found = [f"[{name}] {as_material(text)}" for name, one in passages.items() if (text := excerpt(one))]
        spread = sorted({len(found) * place // EXCERPTS for place in range(EXCERPTS)}) if found else []
        return {"sandbox": sandbox_limits(), "excerpts": "".join(f"\n{found[place]}" for place in spread)}

    def check(self) -> None:
        if len({item.asked() for item in self.problems}) < len(self.problems):
            raise BadReply("Two problems are the same. Make each practise something else.")
        for number, item in enumerate(self.problems, 1):
            if len(item.parts) > 1 and not all(part.question.strip() for part in item.parts):
                raise BadReply(f'Problem {number} has several parts, so each needs its "question".')
            # Quotation marks are what holds a claim to its passage's exact words.
            words = one_line(without_marks(item.quotation))
            words = wrapped[1] if (wrapped := re.fullmatch(r'["“「](.*)["”」][.。]?', words)) else words
            marks = "".join(mark[0] for mark in MARK.finditer(item.quotation))
            item.quotation = words and f"“{words.translate(INNER_QUOTES)}”{marks}"

    def faults(self) -> list[Fault]:
        faults = []
        for number, item in enumerate(self.problems):
            found = [part.fault() for part in item.parts]
            if item.quotation and not MARK.search(item.quotation):
                found.append("Its quotation needs the id of the excerpt that it is copied from.")
            faults += [Fault(message=f'"{one_line(item.asked())}": {one}', item=number) for one in found if one]
        return faults

    def claims(self) -> list[Claim]:
        claims = []
        for number, item in enumerate(self.problems):
            name = f"Exercise {number + 1}"
            texts = [(item.problem, f"{name}:", ""), (item.hint, f"{name}, hint:", "")]
            for letter, part in item.lettered():
                computed = part.answer and f"The answer, as code computed it: {part.answer}"
                texts += [(part.question, f"{name} {letter}asks:", "")]
                texts += [(part.solution, f"{name} {letter}solution:", computed)]
                texts += [(point, f"{name} {letter}is well answered with:", "") for point in part.criteria]
            claims += [Claim(item.quotation, item=number)] if item.quotation else []
            for text, lead, context in texts:
                # Workings are read whole, unless a sentence cites: that one answers to its passage alone.
                for claim in claims_in(text) if MARK.search(text) else [Claim(text)] if text else []:
                    read_with = claim._replace(lead=lead, context=f"{claim.context} {context}".strip())
                    claims.append((claim if claim.labels else read_with)._replace(item=number, invented=True))
        return claims

    def finish(self, supporting: Sequence[Passage]) -> list[str]:
        self.problems = sorted(self.problems, key=lambda item: get_args(Level).index(item.level))
        return []

    def markdown(self, language: str, answers: bool = True) -> str:
        asked = numbered(led_by(f"*{label(language, 'level_' + one.level)}* · ", one.asked()) for one in self.problems)
        if not answers:
            return paragraphs([asked, f"*{label(language, 'solutions_at_end')}*"])
        hints, key = numbered(self.hints()), numbered(self.answer_key(language))
        return paragraphs([asked, f"**{label(language, 'hints')}**", hints, f"**{label(language, 'solution')}**", key])

    def hints(self) -> list[str]:
        return [item.hint for item in self.problems]

    def answer_key(self, language: str) -> list[str]:
        return [item.worked(language) for item in self.problems]

    def study_cards(self, language: str) -> list[tuple[str, str, str]]:
        return [(item.asked(), item.asked(), item.worked(language)) for item in self.problems]


def excerpt(passage: Passage) -> str:
    """Return the first sentences of its longest paragraph of plain prose."""
    plain = [
        text for kind, text in top_blocks(passage.text) if kind == "paragraph_open" and not re.search("[$`]", text)
    ]
    text = one_line(max(plain, key=len, default=""))
    ends = [end for _, end in sentence_spans(text) if EXCERPT_WORDS / 4 < count_words(text[:end]) <= EXCERPT_WORDS]
    return text[: max(ends, default=0)]
