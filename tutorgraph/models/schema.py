"""A shape's JSON schema, cut down to what OpenAI's strict mode and llama.cpp's grammars both accept."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache

from pydantic import BaseModel

from tutorgraph.state.record import Json
from tutorgraph.text.measures import count_tokens

# llama.cpp unrolls a bound into grammar rules, and fails on a large one. Validation still enforces what is left out.
LARGEST_BOUNDS = {"minItems": 50, "maxItems": 50, "maxLength": 1000}


@dataclass(frozen=True)
class Schema:
    json: Json
    tokens: int


@lru_cache(maxsize=256)
def schema_of(shape: type[BaseModel], bounded: bool = True) -> Schema:
    loose: list[Json] = []
    schema = simplified(shape.model_json_schema(), loose, LARGEST_BOUNDS if bounded else {})
    named = {"name": re.sub(r"[^A-Za-z0-9_-]", "_", shape.__name__)[:64], "strict": not loose, "schema": schema}
    return Schema(named, count_tokens(json.dumps(named)) + 12)


def simplified(node: Json, loose: list[Json], bounds: dict[str, int]) -> Json:
    """Parts that strict mode cannot express (free-form objects, tuples, Any) are added to `loose`."""
    if "$ref" in node:
        return {"$ref": node["$ref"]}
    kept: Json = {key: node[key] for key in ("type", "enum") if key in node}
    kept |= {key: node[key] for key, largest in bounds.items() if node.get(key, largest + 1) <= largest}
    if "const" in node:
        kept["enum"] = [node["const"]]
    if choices := node.get("anyOf") or node.get("oneOf"):
        kept["anyOf"] = [simplified(choice, loose, bounds) for choice in choices]
    if node.get("type") == "array":
        kept["items"] = simplified(node.get("items", {}), loose, bounds)
    for key in ("properties", "$defs"):
        if key in node:
            kept[key] = {name: simplified(part, loose, bounds) for name, part in node[key].items()}
    if "properties" in kept:
        kept |= {"required": list(kept["properties"]), "additionalProperties": False}
    elif isinstance(values := node.get("additionalProperties"), dict):
        kept["additionalProperties"] = simplified(values, loose, bounds)
    if not kept or (kept.get("type") == "object" and "properties" not in kept):
        loose.append(node)
    return kept
