"""A plot, diagram, mind map, comparison or chart that code draws from the model's structure; or a source's figure."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.errors import BadReply
from tutorgraph.prompts.composing import figures_of
from tutorgraph.render import svg
from tutorgraph.render.charts import chart_svg
from tutorgraph.render.curves import read_points
from tutorgraph.render.diagrams import diagram_svg, mindmap_svg
from tutorgraph.render.exports.gfm import escape
from tutorgraph.render.labels import label, lead_in
from tutorgraph.render.plain import plain_text
from tutorgraph.render.plots import PlotView
from tutorgraph.render.sequences import sequence_svg
from tutorgraph.state.bounds import SHORT, Line
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.content import Content, Fault
from tutorgraph.state.drawings import Chart, ComputedPlot, Link, Message
from tutorgraph.state.passages import Image, Passage
from tutorgraph.state.record import Json
from tutorgraph.text.markup import bullets, numbered, one_line, paragraphs, table
from tutorgraph.text.numbers import numbers
from tutorgraph.tools.sandbox import run_python, sandbox_limits

PRINTED_BYTES = 300_000  # of a simulation's points


class Figure(Content):
    name = "figure"
    titles = {"en": "Figure", "zh": "图", "ja": "図", "de": "Abbildung", "fr": "Figure", "es": "Figura"}
    tokens = 150
    numbered = True
    citing = {"caption", "rows"}
    verbatim = {"kind", "style", "expression", "program", "picture", "asset"}

    kind: Literal["plot", "sequence", "state", "diagram", "mindmap", "comparison", "chart", "source"]
    plot: ComputedPlot | None = None
    messages: list[Message] = Field(default=[], max_length=24)  # sequence
    links: list[Link] = Field(default=[], max_length=40)  # state, diagram and mindmap
    initial: Annotated[str, SHORT] = ""  # the state in which it begins
    rows: list[list[str]] = Field(default=[], max_length=16)  # comparison; the first row is the header
    chart: Chart | None = None
    picture: Annotated[str, SHORT] = ""  # the id of a passage's figure, such as P3.1
    caption: Line
    asset: SetByCode[str] = ""  # that figure's file
    alt: SetByCode[str] = ""  # said before the description that code writes

    @model_validator(mode="before")
    @classmethod
    def body_may_be_flat(cls, value: Any) -> Any:
        """Models often give a plot's or a chart's fields beside "kind", not under its name."""
        is_flat = isinstance(value, dict) and value.get("kind") in ("plot", "chart") and not value.get(value["kind"])
        return value | {value["kind"]: value} if is_flat and value.keys() & {"curves", "series"} else value

    @classmethod
    def prompt_values(cls, passages: Mapping[str, Passage]) -> dict[str, str]:
        return {"sandbox": sandbox_limits(), "pictures": ", ".join(offered(passages))}

    def check(self) -> None:
        chart, self.alt, self.asset = self.chart, "", ""
        if self.kind == "chart" and (not chart or any(len(series.values) != len(chart.x) for series in chart.series)):
            raise BadReply('A chart needs "chart", with one value in each series for each x.')
        if self.kind == "comparison" and (len(self.rows) < 2 or len({len(row) for row in self.rows}) > 1):
            raise BadReply('A comparison needs "rows": a header and at least one row, all of the same length.')
        if self.kind == "sequence" and not self.messages:
            raise BadReply('A sequence needs "messages".')
        if self.kind in ("state", "diagram", "mindmap") and not self.links:
            raise BadReply(f'A {self.kind} needs "links".')
        if self.kind == "state" and self.initial and all(link.start != self.initial for link in self.links):
            raise BadReply('"initial" must name a state at which a link starts.')
        if self.kind == "plot" and not self.plot:
            raise BadReply('A plot needs "plot".')
        if self.kind != "plot" and (problem := self.drawing_problem()):
            raise BadReply(problem)

    def bind(self, role: str, passages: Mapping[str, Passage]) -> None:
        if self.kind != "source":
            return
        if not (image := offered(passages).get(self.picture.strip())):
            raise BadReply(f'No passage has a figure with the id "{self.picture}". Choose another, or draw one.')
        # The citation is what keeps the passage, and with it the picture and its credit, in the book.
        if (holder := self.picture.strip().partition(".")[0]) not in Claim(self.caption).labels:
            raise BadReply(f"The caption must cite [{holder}], the passage that holds the figure.")
        self.asset, self.alt = image.asset, escape(plain_text(" ".join(dict.fromkeys([image.caption, image.alt]))))

    def drawing_problem(self) -> str:
        try:
            self.drawing("en", svg.WIDE)
        except ValueError as error:
            return f"The figure cannot be drawn: {error}"
        return ""

    def faults(self) -> list[Fault]:
        if not (self.kind == "plot" and self.plot):
            return []
        problem = simulate(self.plot) or self.drawing_problem()
        return [Fault(message=problem)] if problem else []

    def claims(self) -> list[Claim]:
        if self.kind != "comparison":
            # The caption's sentences are judged together, so the first can carry the figure for all.
            first, *rest = claims_in(self.caption, invented=self.kind in ("plot", "chart")) or [Claim(self.caption)]
            return [first._replace(context=self.description("en")), *rest]
        found = claims_in(self.caption)
        for row in self.rows[1:]:
            for column, cell in list(zip(self.rows[0], row, strict=True))[1:]:
                found += claims_in(cell, f"| {row[0]}: {column} |")
        return found

    def finish(self, supporting: Sequence[Passage]) -> list[str]:
        if self.chart:
            self.chart.illustrative = not values_stand_in(self.chart, supporting)
        return []

    def as_reply(self) -> Json:
        points = {"plot": {"curves": {"__all__": {"points"}}}}
        return self.model_dump(mode="json", exclude_defaults=True, exclude=points)

    def markdown(self, language: str, answers: bool = True) -> str:
        return paragraphs([self.caption, self.in_words(language)])

    def in_words(self, language: str) -> str:
        """Return all that the drawing holds, as Markdown."""
        if self.kind == "chart" and self.chart:
            note = f"*{label(language, 'illustrative')}*" if self.chart.illustrative else ""
            return paragraphs([table(chart_rows(self.chart)), note])
        if self.kind == "plot" and self.plot:
            try:
                return PlotView(self.plot).in_words(language)
            except ValueError:
                return bullets(curve.label for curve in self.plot.curves)
        if self.kind == "source":
            return self.alt
        if self.kind == "sequence":
            return numbered(message_text(message, language) for message in self.messages)
        start = lead_in(language, "initial_state") + self.initial if self.kind == "state" and self.initial else ""
        return (
            table(self.rows)
            if self.kind == "comparison"
            else paragraphs([start, bullets(link.text for link in self.links)])
        )

    def drawing(self, language: str, width: int) -> str:
        description = self.description(language)
        match self.kind:
            case "comparison" | "source":  # a real table can be searched, and keeps its citations
                return ""
            case "plot" if self.plot:
                return PlotView(self.plot).drawing(description, width)
            case "chart" if self.chart:
                note = label(language, "illustrative") if self.chart.illustrative else ""
                return chart_svg(self.chart, description, note, width)
            case "sequence":
                return sequence_svg(self.messages, description, width)
            case "state":
                return diagram_svg(self.links, description, width, self.initial)
        return (mindmap_svg if self.kind == "mindmap" else diagram_svg)(self.links, description, width)

    def description(self, language: str) -> str:
        if self.kind == "source":
            return self.alt
        if self.kind == "chart" and self.chart:
            header, *rows = chart_rows(self.chart)
            lines = [self.chart.y_label, *(", ".join(map(" ".join, zip(header, row, strict=True))) for row in rows)]
            lines += [label(language, "illustrative")] if self.chart.illustrative else []
        else:
            lines = [line.removeprefix("- ") for line in self.in_words(language).splitlines()]
        said = "; ".join(filter(None, lines))
        return one_line(f"{self.alt} {label(language, f'figure_{self.kind}')}{label(language, 'colon')}{said}")


def offered(passages: Mapping[str, Passage]) -> dict[str, Image]:
    return {name: image for key, passage in passages.items() for name, image in figures_of(key, passage).items()}


def simulate(plot: ComputedPlot) -> str:
    """Give each curve that has no expression the points that the program prints, or say why not. May block."""
    if all(curve.expression.strip() for curve in plot.curves):
        return ""
    if not plot.program.strip():
        return 'Each curve needs an "expression", or else the plot needs a "program" that prints its points.'
    if (execution := run_python(plot.program, PRINTED_BYTES)).status != "ran":
        return f"The plot's program fails:\n{execution.reason}"
    try:
        for curve, points in zip(plot.curves, read_points(execution.output, len(plot.curves)), strict=True):
            curve.points = points
    except ValueError as error:
        return f"The plot's program fails: {error}"
    return ""


def message_text(message: Message, language: str) -> str:
    parties = message.start if message.start == message.end else f"{message.start} → {message.end}"
    lost = f" ({label(language, 'lost')})" if message.lost else ""
    return parties + (message.label and label(language, "colon") + message.label) + lost


def chart_rows(chart: Chart) -> list[list[str]]:
    rows = [[chart.x_label, *(series.name for series in chart.series)]]
    for index, x in enumerate(chart.x):
        rows.append([x, *(f"{one.values[index]:.12g}" if index < len(one.values) else "" for one in chart.series)])
    return rows


def values_stand_in(chart: Chart, passages: Sequence[Passage]) -> bool:
    found = [number for passage in passages for number in numbers(passage.text.lower())]
    stated = {value for number in found for value in (number.value, number.unscaled)}
    return all(value in stated for series in chart.series for value in series.values)
