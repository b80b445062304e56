"""Bounds on a model's reply, for its schema alone.

A small model that is held to an unbounded schema writes on until it is cut off. A reply that arrives whole and longer
is still read, so nothing here is validated.
"""

from functools import cache
from typing import Annotated, Any

from pydantic import Field, create_model

from tutorgraph.state.record import Record, Text

SHORT = Field(json_schema_extra={"maxLength": 160})
MEDIUM = Field(json_schema_extra={"maxLength": 600})
LONG = Field(json_schema_extra={"maxLength": 1000})
FEW = Field(json_schema_extra={"maxItems": 6})
MANY = Field(json_schema_extra={"maxItems": 24})
Phrase = Annotated[Text, SHORT]
Line = Annotated[Text, MEDIUM]


@cache
def counted(shape: type[Record], field: str, least: int, most: int) -> type[Record]:
    """The shape, with a schema that asks for this many items in one of its lists."""
    original = shape.model_fields[field]
    bounds = Field(json_schema_extra={"minItems": least, "maxItems": most})
    fields: dict[str, Any] = {field: (Annotated[original.annotation, *original.metadata, bounds], ...)}
    return create_model(shape.__name__, __base__=shape, **fields)
