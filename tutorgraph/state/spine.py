"""The plan of a book: its proposal, its concepts and its chapters."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tutorgraph.state.record import Editable, Text

MAX_CHAPTERS = 200


def lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def as_list(value: Any) -> Any:
    """People leave a list empty, or type its items on one line."""
    if isinstance(value, str):
        return [item.strip() for item in re.split("[,;，；、]", value) if item.strip()]
    return [] if value is None else value


ContentType = Annotated[
    Literal["theory", "derivation", "history", "practice", "concept", "overview"], BeforeValidator(lower_case)
]
Names = Annotated[list[str], BeforeValidator(as_list)]
Note = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class Proposal(Editable):
    title: Text
    description: Note = ""
    scope: Note = ""
    level: Note = ""
    chapters: int = Field(ge=1, le=MAX_CHAPTERS)
    files: Names = []


class Concept(Editable):
    id: Text
    label: Note = ""
    definition: Note = ""

    @model_validator(mode="before")
    @classmethod
    def name_alone(cls, value: Any) -> Any:
        return {"id": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def label_defaults_to_id(self) -> Self:
        self.label = self.label or self.id
        return self


class Prerequisite(Editable):
    before: Text
    after: Text
    rationale: Note = ""


class ConceptGraph(Editable):
    nodes: list[Concept] = []
    edges: list[Prerequisite] = []
    notation: Note = ""  # the symbols that every chapter uses


class Titled(Editable):
    """An entry that people may give by its title alone."""

    @model_validator(mode="before")
    @classmethod
    def title_alone(cls, value: Any) -> Any:
        return {"title": value} if isinstance(value, str) else value


class ChapterPlan(Titled):
    id: str = ""  # given when the spine is confirmed, and kept for good
    title: Text
    summary: Note = ""
    objectives: Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v or [])] = []
    content_type: ContentType = "theory"
    covers: Names = []
    sources: Names = []  # the files that it draws on; "file#heading" names part of one


class Spine(Editable):
    title: Note = ""
    chapters: list[ChapterPlan] = Field(min_length=1, max_length=MAX_CHAPTERS)
    concept_graph: Annotated[ConceptGraph, BeforeValidator(lambda value: value or {})] = ConceptGraph()

    @model_validator(mode="before")
    @classmethod
    def other_forms(cls, value: Any) -> Any:
        if isinstance(value, dict):  # what `repair_spine` returns is a spine too
            return {key: item for key, item in value.items() if key != "repairs"}
        return {"chapters": value} if isinstance(value, list) else value
