"""What a model says should be drawn. Code does the drawing."""

from typing import Annotated, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.state.bounds import MEDIUM, SHORT, Line, Phrase
from tutorgraph.state.record import Record


class Link(Record):
    """An arrow between two boxes, which are named by their labels."""

    start: Phrase
    end: Phrase
    label: str = ""

    @property
    def text(self) -> str:
        return f"{self.start} → {self.end}" + (f" ({self.label})" if self.label else "")


class Message(Link):
    """From one party to another, or to itself for something that it does alone."""

    lost: bool = False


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


class CellRow(Record):
    label: Annotated[str, SHORT] = ""
    cells: list[str] = Field(max_length=16)


class Step(Record):
    text: Line
    formula: str = ""  # LaTeX, without dollar signs
    links: list[Link] = Field(default=[], max_length=12)  # arrows that this step adds to the diagram
    removed: list[Link] = Field(default=[], max_length=12)
    rows: list[CellRow] = Field(default=[], max_length=8)  # as they stand after this step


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


class Axis(Record):
    label: Phrase
    unit: Annotated[str, SHORT]  # empty for a pure number
    min: float | None = None
    max: float | None = None
    log: bool = False

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit.strip() and f"({self.unit})" not in self.label else self.label


class PlotCurve(Record):
    label: Phrase
    expression: Annotated[str, MEDIUM] = ""  # arithmetic on x; without it, the plot's program prints the points
    style: Literal["line", "dashed", "steps", "points"] = "line"
    points: SetByCode[list[tuple[float, float]]] = []


class Annotation(Record):
    label: Phrase
    at: float


class ComputedPlot(Record):
    x: Axis
    y: Axis
    curves: list[PlotCurve] = Field(min_length=1, max_length=5)
    program: str = ""
    events: list[Annotation] = Field(default=[], max_length=8)  # at a value of x
    levels: list[Annotation] = Field(default=[], max_length=4)  # at a value of y
