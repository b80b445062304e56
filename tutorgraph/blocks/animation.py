"""A derivation or process, in steps that the reader plays."""

from collections.abc import Sequence

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.errors import BadReply, ServiceError
from tutorgraph.render.diagrams import diagram_svg
from tutorgraph.state.bounds import Line
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.content import Content
from tutorgraph.state.drawings import Step, arrows
from tutorgraph.state.passages import Passage
from tutorgraph.text.markup import display, numbered, paragraphs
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
        if not any(step.formula or step.links for step in self.steps):
            raise BadReply('The steps show nothing. Give them a "formula" or "links".')

    def formulas(self) -> list[str]:
        return [step.formula for step in self.steps if step.formula]

    def claims(self) -> list[Claim]:
        shown = [(step.text, f"$${step.formula}$$" if step.formula else arrows(step.links)) for step in self.steps]
        return [
            claim for text, state in [(self.caption, ""), *shown] for claim in claims_in(text, state, invented=True)
        ]

    def finish(self, supporting: Sequence[Passage]) -> list[str]:
        try:
            self.video = render_video(self.steps)
        except ServiceError as error:
            return [f"It has its steps, but no video: {error}"]
        return []

    def markdown(self, language: str, answers: bool = True) -> str:
        steps = (paragraphs([step.text, display(step.formula), arrows(step.links)]) for step in self.steps)
        return paragraphs([self.caption, numbered(steps)])

    def drawing(self, language: str, width: int) -> str:
        """Draw the diagram as the last step leaves it. Each part names the step that adds it."""
        added = [(number, link) for number, step in enumerate(self.steps) for link in step.links]
        return diagram_svg([link for _, link in added], self.caption, width, [number for number, _ in added])

    def description(self, language: str) -> str:
        return self.caption
