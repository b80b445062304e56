"""A derivation or process, in steps that the reader plays. Each shows the state, and marks what it changed."""

from collections.abc import Sequence

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.errors import BadReply, ServiceError
from tutorgraph.render import svg
from tutorgraph.render.labels import label
from tutorgraph.render.steps import cells_svg, links_at, links_svg, marked_cells, marked_formula
from tutorgraph.state.bounds import Line
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.content import Content
from tutorgraph.state.drawings import Step
from tutorgraph.state.passages import Passage
from tutorgraph.text.markup import bullets, display, numbered, paragraphs
from tutorgraph.tools.video import render_video


class Animation(Content):
    name = "animation"
    titles = {
        "en": "Step by step",
        "zh": "分步演示",
        "ja": "順を追って",
        "de": "Schritt für Schritt",
        "fr": "Pas à pas",
        "es": "Paso a paso",
    }
    citing = {"caption", "text"}
    verbatim = {"formula", "video"}

    caption: Line
    steps: list[Step] = Field(min_length=2, max_length=10)
    video: SetByCode[str | None] = None  # a file name in the assets folder

    def check(self) -> None:
        self.video = None  # only we name files
        for step in self.steps:
            step.formula = step.formula.strip().strip("$")
        has_links, has_rows = any(step.links for step in self.steps), any(step.rows for step in self.steps)
        if has_links and has_rows:
            raise BadReply('Show the state in "links" or in "rows", not in both.')
        if any(len({row.label for row in step.rows}) < len(step.rows) for step in self.steps):
            raise BadReply('Give each row a "label" of its own.')
        states = {step.model_dump_json(exclude={"text"}) for step in self.steps}
        if not (has_links or has_rows or all(step.formula for step in self.steps)) or len(states) == 1:
            raise BadReply('Each step must show the state, and that must change. Give "formula", "rows" or "links".')
        try:
            self.step_drawing(len(self.steps) - 1, "en", svg.WIDE)
        except ValueError as error:
            raise BadReply(f"The steps cannot be drawn: {error}") from None

    def formulas(self) -> list[str]:
        return [step.formula for step in self.steps if step.formula]

    def claims(self) -> list[Claim]:
        found = claims_in(self.caption, invented=True)
        for number, step in enumerate(self.steps):
            state = paragraphs([step.formula and f"$${step.formula}$$", self.state(number, "en")])
            found += claims_in(step.text, state, invented=True)
        return found

    def finish(self, supporting: Sequence[Passage]) -> list[str]:
        if any(step.rows or step.removed for step in self.steps):  # a video can only add arrows and change a formula
            return []
        try:
            self.video = render_video(self.steps)
        except ServiceError as error:
            return [f"It has its steps, but no video: {error}"]
        return []

    def markdown(self, language: str, answers: bool = True) -> str:
        steps = (paragraphs([self.step_text(n), self.state(n, language)]) for n in range(len(self.steps)))
        return paragraphs([self.caption, numbered(steps)])

    def step_text(self, number: int) -> str:
        return paragraphs([self.steps[number].text, display(marked_formula(self.steps, number))])

    def state(self, number: int, language: str) -> str:
        """Return in words what the step's drawing shows."""
        changed, removed = label(language, "changed_in_step"), label(language, "removed_in_step")
        lines = []
        for name, cells in marked_cells(self.steps, number):
            row = " | ".join(f"{cell or '–'} ({changed})" if is_new else cell or "–" for cell, is_new in cells)
            lines.append((name and name + label(language, "colon")) + row)
        standing, gone = links_at(self.steps, number)
        added = self.steps[number].links if number else []
        lines += [f"{link.text} ({changed})" if link in added else link.text for link in standing]
        return bullets([*lines, *(f"{link.text} ({removed})" for link in gone)])

    def step_description(self, number: int, language: str) -> str:
        return "; ".join(line.removeprefix("- ") for line in self.state(number, language).splitlines())

    def step_drawing(self, number: int, language: str, width: int) -> str:
        if not (description := self.step_description(number, language)):
            return ""
        draw = cells_svg if any(step.rows for step in self.steps) else links_svg
        return draw(self.steps, number, description, width)
