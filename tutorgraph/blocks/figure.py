"""A diagram, mind map, comparison or chart. The model gives its structure, and code draws it."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from tutorgraph.errors import BadReply
from tutorgraph.render import svg
from tutorgraph.render.charts import chart_svg
from tutorgraph.render.diagrams import diagram_svg, mindmap_svg
from tutorgraph.render.labels import label
from tutorgraph.state.bounds import Line
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.content import Content
from tutorgraph.state.drawings import Chart, Link, arrows
from tutorgraph.state.passages import Passage
from tutorgraph.text.markup import one_line, paragraphs, table
from tutorgraph.text.numbers import numbers


class Figure(Content):
    name = "figure"
    titles = {"en": "Figure", "zh": "图", "ja": "図", "de": "Abbildung", "fr": "Figure", "es": "Figura"}
    tokens = 150
    numbered = True
    citing = {"caption", "rows"}
    verbatim = {"kind", "style"}

    kind: Literal["diagram", "mindmap", "comparison", "chart"]
    caption: Line
    alt: Line
    links: list[Link] = Field(default=[], max_length=40)  # diagram and mindmap
    rows: list[list[str]] = Field(default=[], max_length=16)  # comparison; the first row is the header
    chart: Chart | None = None

    def check(self) -> None:
        chart = self.chart
        if self.kind == "chart" and (not chart or any(len(series.values) != len(chart.x) for series in chart.series)):
            raise BadReply('A chart needs "chart", with one value in each series for each x.')
        if self.kind == "comparison" and (len(self.rows) < 2 or len({len(row) for row in self.rows}) > 1):
            raise BadReply('A comparison needs "rows": a header and at least one row, all of the same length.')
        if self.kind in ("diagram", "mindmap") and not self.links:
            raise BadReply(f'A {self.kind} needs "links".')
        try:
            self.drawing("en", svg.WIDE)
        except ValueError as error:
            raise BadReply(f"The figure cannot be drawn: {error}") from None

    def claims(self) -> list[Claim]:
        found = claims_in(self.caption, "" if self.rows else one_line(self.in_words("en")), invented=bool(self.chart))
        for row in self.rows[1:]:
            for column, cell in list(zip(self.rows[0], row, strict=True))[1:]:
                found += claims_in(cell, f"| {row[0]}: {column} |")
        return found

    def finish(self, supporting: Sequence[Passage]) -> list[str]:
        if self.chart:
            self.chart.illustrative = not values_stand_in(self.chart, supporting)
        return []

    def markdown(self, language: str, answers: bool = True) -> str:
        return paragraphs([self.caption, self.in_words(language)])

    def in_words(self, language: str) -> str:
        if self.kind == "chart" and self.chart:
            note = f"*{label(language, 'illustrative')}*" if self.chart.illustrative else ""
            return paragraphs([table(chart_rows(self.chart)), note])
        return table(self.rows) if self.kind == "comparison" else arrows(self.links)

    def drawing(self, language: str, width: int) -> str:
        if self.kind == "comparison":  # a real table can be searched, and keeps its citations
            return ""
        if self.kind != "chart":
            return (mindmap_svg if self.kind == "mindmap" else diagram_svg)(self.links, self.alt, width)
        if not self.chart:
            raise ValueError("A figure of the kind chart needs its chart.")
        return chart_svg(self.chart, self.alt, label(language, "illustrative") * self.chart.illustrative, width)

    def description(self, language: str) -> str:
        return self.alt


def chart_rows(chart: Chart) -> list[list[str]]:
    rows = [[chart.x_label, *(series.name for series in chart.series)]]
    for index, x in enumerate(chart.x):
        rows.append([x, *(f"{one.values[index]:.12g}" if index < len(one.values) else "" for one in chart.series)])
    return rows


def values_stand_in(chart: Chart, passages: Sequence[Passage]) -> bool:
    found = [number for passage in passages for number in numbers(passage.text.lower())]
    stated = {value for number in found for value in (number.value, number.unscaled)}
    return all(value in stated for series in chart.series for value in series.values)
