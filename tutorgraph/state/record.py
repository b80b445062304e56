import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, ValidationInfo, model_validator

from tutorgraph.errors import InputError

RecordT = TypeVar("RecordT", bound="Record")
TYPED = "typed by a person"  # a context of validation
Json = dict[str, Any]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Record(BaseModel):
    """Typed on entry, plain JSON at rest: a checkpoint never names one of our classes."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)

    def dump(self) -> Json:
        return self.model_dump(mode="json")


class Editable(Record):
    """A shape that people type. An unknown key is an error, since ignoring it would lose their edit."""

    @model_validator(mode="before")
    @classmethod
    def known_keys(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, dict) or value.keys() <= cls.model_fields.keys():
            return value
        tidied = {re.sub(r"[\s-]+", "_", str(key).strip().lower()): item for key, item in value.items()}
        for key in (key for key in tidied if key not in cls.model_fields):
            # A model's reply may hold more than was asked for.
            if info.context == TYPED or get_close_matches(key, cls.model_fields.keys() - tidied.keys(), cutoff=0.8):
                raise ValueError(unknown_key(key, cls.model_fields))
        return tidied


def unknown_key(key: str, known: Collection[str]) -> str:
    meant = get_close_matches(key, known, n=1, cutoff=0.7)
    return f"'{key}' is not a known key; " + (f"did you mean '{meant[0]}'?" if meant else f"use {', '.join(known)}.")


def check_keys(keys: Iterable[str], known: Collection[str], what: str) -> None:
    for key in (key for key in keys if key not in known):
        raise InputError(f"{what} is not valid: {unknown_key(str(key), known)}")


def explain(error: ValidationError) -> str:
    """Where each fault is, counting from 1, and what was expected there."""

    def place(location: tuple[int | str, ...]) -> str:
        return " > ".join(f"item {part + 1}" if isinstance(part, int) else part for part in location) or "top level"

    faults = [
        f"{place(fault['loc'])}: "
        + (
            "expected 'key: value' lines"
            if fault["type"] == "model_type"
            else fault["msg"].removeprefix("Value error, ")
        )
        for fault in error.errors()[:3]
    ]
    return "; ".join(faults)


def parse(shape: type[RecordT], value: Any, what: str, extra: Literal["forbid"] | None = None) -> RecordT:
    try:
        return shape.model_validate(value, context=TYPED, extra=extra)
    except ValidationError as error:
        raise InputError(f"{what} is not valid. At {explain(error)}") from None
