"""A block of a chapter. Its types are in blocks/."""

import builtins
from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import SerializeAsAny, ValidationInfo, field_validator

from tutorgraph.state.content import BLOCK_TYPES, Content
from tutorgraph.state.record import Record
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.prose import find_in_prose

# The roles of a report's blocks that draw on its other sections.
FRAMING = ("introduction_of_report", "comparison_table", "conclusion", "limits")


class Flag(Record):
    """A sentence that no citation vouches for, and that readers should know about."""

    block: str
    sentence: str
    kind: Literal["background", "wrong", "unchecked"]
    reason: str = ""


class Block(Record):
    id: str = ""
    type: str
    status: Literal["pending", "ready", "failed"] = "pending"
    title: str = ""
    markdown: str = ""  # the whole block, without its title
    data: SerializeAsAny[Content] | None = None  # of the class that `type` names; None for prose
    role: str = ""  # introduction, key_idea, mindmap, easy, ...
    focus: str = ""
    name: str = ""  # what the prose calls it, such as "Figure 2.1"
    words: int = 0  # asked for, in prose
    count: int = 0  # asked for, of questions or cards
    evidence: list[str] = []  # ids of the passages that it is written from
    origin: Literal["model", "source", "user", "generated"] = "model"
    checked: bool = False  # whether its uncited sentences were read too
    flags: list[Flag] = []
    problem: str = ""  # why it failed

    @field_validator("data", mode="before")
    @classmethod
    def typed_by_the_registry(cls, data: Any, info: ValidationInfo) -> Any:
        if data is not None and info.data.get("type") not in BLOCK_TYPES:
            raise ValueError(f"'{info.data.get('type')}' is not a type of block")
        return BLOCK_TYPES[info.data["type"]].model_validate(data) if data else None

    @property
    def kind(self) -> builtins.type[Content]:
        return BLOCK_TYPES[self.type]

    @property
    def reviews(self) -> bool:
        """Whether it ranges over the sections before it."""
        return self.kind.reviews or (self.type, self.role) == ("text", "summary")

    def texts(self) -> list[str]:
        return self.data.texts() if self.data else [self.markdown]

    def map_texts(self, change: Callable[[str], str]) -> Self:
        data = self.data and self.data.map_texts(lambda text, _: change(text))
        return self.model_copy(update={"markdown": change(self.markdown), "data": data})

    def marks(self) -> list[str]:
        """Return the ids of its citations, in order of first use."""
        texts = [self.markdown] if self.markdown else self.texts()
        return list(dict.fromkeys(mark[1] for text in texts for mark in find_in_prose(text, CITATION_MARK)))

    def fail(self, problem: str) -> None:
        self.status, self.problem, self.markdown, self.data, self.flags = "failed", problem, "", None, []
