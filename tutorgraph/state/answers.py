"""What a user may answer at a confirmation."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from tutorgraph.errors import InputError
from tutorgraph.state.record import Json, Record, parse
from tutorgraph.state.spine import Proposal, Spine
from tutorgraph.state.topics import Outline

TYPED_ACTIONS = {
    **dict.fromkeys(("", "accept", "yes", "y", "ok", "continue", "go on", "好", "确认", "继续"), "accept"),
    **dict.fromkeys(("cancel", "取消"), "cancel"),
}


class Answer(Record):
    action: Literal["accept", "edit", "feedback", "cancel"] = Field(description="What to do with the plan.")
    value: Any = Field(None, description="For edit: the interrupt's value, as you want it.")
    text: str = Field("", max_length=20_000, description="For feedback: what should change, or your answers.")

    edited: ClassVar[type[Record] | None] = None
    may_omit: ClassVar[Json] = {}
    checks: ClassVar[tuple[Callable[[Any], object], ...]] = ()

    @classmethod
    def checked_by(cls, check: Callable[[Any], object]) -> type[Self]:
        """Return this answer with a further check of an edit, for what only the run can know."""
        return type(cls.__name__, (cls,), {"checks": (check,), "__module__": __name__})

    @model_validator(mode="before")
    @classmethod
    def typed_in_chat(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        action = TYPED_ACTIONS.get(value.strip().rstrip(".!。").casefold())
        return {"action": action} if action else {"action": "feedback", "text": value}

    @model_validator(mode="after")
    def is_complete(self) -> Self:
        if self.action == "feedback" and not self.text.strip():
            raise ValueError("feedback needs some text")
        if self.action == "edit":
            for check in (self.check_edit, *self.checks):
                check(self.value)
        return self

    @classmethod
    def check_edit(cls, value: Any) -> None:
        if cls.edited is None:
            raise InputError("These questions are answered with feedback, or skipped with accept.")
        parse(cls.edited, cls.may_omit | value if isinstance(value, dict) else value, "The edit")


class ProposalAnswer(Answer):
    edited = Proposal
    may_omit: ClassVar[Json] = {"title": "unchanged", "chapters": 1}


class SpineAnswer(Answer):
    edited = Spine


class UpdateAnswer(SpineAnswer):
    @classmethod
    def check_edit(cls, value: Any) -> None:
        if all(chapter.content_type == "overview" for chapter in parse(Spine, value, "The edit").chapters):
            raise InputError("The edit leaves only the overview. Keep at least one chapter.")


class OutlineAnswer(Answer):
    edited = Outline


ANSWERS: dict[str, type[Answer]] = {
    "proposal": ProposalAnswer,
    "spine": SpineAnswer,
    "update": UpdateAnswer,
    "outline": OutlineAnswer,
    "clarification": Answer,
}


def check_answer(kind: str, answer: Json) -> None:
    if answer.get("action") == "edit":
        ANSWERS[kind].check_edit(answer.get("value"))
    parse(ANSWERS[kind], answer, "The answer")
