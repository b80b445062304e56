"""A plot with sliders, a guided exercise, or both."""

from pydantic import Field

from tutorgraph.errors import BadReply
from tutorgraph.render.charts import plot_svg
from tutorgraph.render.expressions import check_plot
from tutorgraph.render.labels import label, lead_in
from tutorgraph.state.bounds import Line
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.content import Content
from tutorgraph.state.drawings import Plot
from tutorgraph.state.record import Record
from tutorgraph.text.markup import bullets, numbered, one_line, paragraphs


class Task(Record):
    question: Line
    hint: str = ""
    answer: Line


class Interactive(Content):
    name = "interactive"
    titles = {
        "en": "Try it",
        "zh": "动手试试",
        "ja": "やってみよう",
        "de": "Zum Ausprobieren",
        "fr": "À vous d’essayer",
        "es": "Pruébelo",
    }
    numbered = True
    citing = {"instructions", "hint", "answer"}
    verbatim = {"expression", "name"}

    instructions: Line
    plot: Plot | None = None
    tasks: list[Task] = Field(default=[], max_length=6)

    def check(self) -> None:
        if not (self.plot or self.tasks):
            raise BadReply('There is nothing to try. Give a "plot" or "tasks".')
        if self.plot and (problems := check_plot(self.plot)):
            raise BadReply(" ".join(problems))

    def claims(self) -> list[Claim]:
        found = claims_in(self.instructions, one_line(self.plot_in_words()), invented=True)
        for task in self.tasks:
            found += [Claim(text, task.question, invented=True) for text in (task.hint, task.answer) if text]
        return found

    def markdown(self, language: str, answers: bool = True) -> str:
        tasks = (
            paragraphs([task.question, task.hint and lead_in(language, "hint") + task.hint, key * answers])
            for task, key in zip(self.tasks, self.answer_key(language), strict=True)
        )
        return paragraphs([self.instructions, self.plot_in_words(), numbered(tasks)])

    def plot_in_words(self) -> str:
        if not (plot := self.plot):
            return ""
        curves = [f"{curve.label}: `{one_line(curve.expression)}`" for curve in plot.curves]
        sliders = [f"{one.label}: `{one.name}` = {one.value:g} ({one.min:g} … {one.max:g})" for one in plot.sliders]
        return bullets(curves + sliders)

    def answer_key(self, language: str) -> list[str]:
        return [lead_in(language, "answer") + task.answer for task in self.tasks]

    def drawing(self, language: str, width: int) -> str:
        return plot_svg(self.plot, width=width) if self.plot else ""

    def description(self, language: str) -> str:
        return label(language, "plot_of", curves=", ".join(one.label for one in self.plot.curves)) if self.plot else ""
