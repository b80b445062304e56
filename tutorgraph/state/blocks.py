"""The ten kinds of block. Every text field is Markdown, with $formulas$ and [^citation-id] marks."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.state.bounds import Line, Phrase
from tutorgraph.state.record import Json, Record, Text
from tutorgraph.text.markdown import CITATION_MARK

BlockType = Literal[
    "section", "text", "callout", "quiz", "flash_cards", "figure", "interactive", "animation", "code", "timeline"
]
PROSE = ("section", "text", "callout")
# The roles of a report's blocks that draw on its other sections.
FRAMING = ("introduction_of_report", "conclusion", "comparison_table")


class Block(Record):
    id: str = ""
    type: BlockType
    status: Literal["pending", "ready", "failed"] = "pending"
    title: str = ""
    markdown: str = ""  # the whole block, without its title; for a structured block, its still form
    data: Json | None = None  # of the shape in PAYLOADS; None for prose
    role: str = ""  # introduction, key_idea, mindmap, easy, ...
    focus: str = ""
    words: int = 0  # asked for, in prose
    count: int = 0  # asked for, of questions or cards
    evidence: list[str] = []  # ids of the passages that it is written from
    origin: Literal["model", "source", "user", "generated"] = "model"
    problem: str = ""  # why it failed

    def marks(self) -> list[str]:
        """The ids of its citations, in order of first use."""
        return list(dict.fromkeys(CITATION_MARK.findall(f"{self.markdown} {self.data}")))


class Question(Record):
    question: Line
    options: list[Line] = Field(min_length=2, max_length=6)
    answer: int  # an index into the options
    explanation: Line
    objective: int | None = None  # the chapter's objective that it tests, from 1


class Quiz(Record):
    questions: list[Question] = Field(min_length=1, max_length=12)


class Card(Record):
    front: Line
    back: Line


class Cards(Record):
    cards: list[Card] = Field(min_length=1, max_length=24)


class Event(Record):
    date: Phrase
    text: Line


class Timeline(Record):
    events: list[Event] = Field(min_length=2, max_length=16)


class Link(Record):
    """An arrow between two boxes, which are named by their labels."""

    start: Phrase
    end: Phrase
    label: str = ""


class Series(Record):
    name: Phrase
    values: list[float] = Field(max_length=40)


class Chart(Record):
    style: Literal["bar", "line"] = "bar"
    x_label: str = ""
    y_label: str = ""
    x: list[str] = Field(min_length=2, max_length=40)
    series: list[Series] = Field(min_length=1, max_length=6)
    illustrative: SetByCode[bool] = True  # False only when the values stand in a cited passage


class Figure(Record):
    kind: Literal["diagram", "mindmap", "comparison", "chart"]
    caption: Line
    alt: Line
    links: list[Link] = Field(default=[], max_length=40)  # diagram and mindmap
    rows: list[list[str]] = Field(default=[], max_length=16)  # comparison; the first row is the header
    chart: Chart | None = None


class Step(Record):
    text: Line
    formula: str = ""  # LaTeX, without dollar signs
    links: list[Link] = Field(default=[], max_length=12)  # arrows that this step adds to the diagram


class Animation(Record):
    caption: Line
    steps: list[Step] = Field(min_length=2, max_length=10)
    video: SetByCode[str | None] = None  # a file name in the assets folder


class Slider(Record):
    name: Phrase
    label: Phrase
    min: float
    max: float
    value: float


class Curve(Record):
    label: Phrase
    expression: Phrase  # arithmetic on x and the sliders' names


class Plot(Record):
    x_label: str = "x"
    y_label: str = "y"
    x_min: float
    x_max: float
    sliders: list[Slider] = Field(min_length=1, max_length=4)
    curves: list[Curve] = Field(min_length=1, max_length=4)


class Task(Record):
    question: Line
    hint: str = ""
    answer: Line


class Interactive(Record):
    """A plot with sliders, a guided exercise, or both."""

    instructions: Line
    plot: Plot | None = None
    tasks: list[Task] = Field(default=[], max_length=6)


class Code(Record):
    language: str = "python"
    code: Text
    explanation: str = ""
    ran: SetByCode[bool] = False
    output: SetByCode[str] = ""  # what it really printed
    not_run_because: SetByCode[str] = ""


PAYLOADS: dict[str, type[Record]] = {
    "quiz": Quiz,
    "flash_cards": Cards,
    "timeline": Timeline,
    "figure": Figure,
    "animation": Animation,
    "interactive": Interactive,
    "code": Code,
}
