"""Find the JSON in a reply. Slips of syntax are repaired; what is missing is never made up."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_origin

from pydantic import BaseModel, ValidationError

from tutorgraph.errors import BadReply
from tutorgraph.models.escapes import STRING, repair_escapes

START = re.compile(r"""\{\s*(?:["'}]|//|\w+\s*:|\Z)|\[\s*[{"]|\A\[\s*\]\Z""")
TOKEN = re.compile(rf'{STRING.pattern}|[\[\]{{}}"]', re.S)
LONGEST_REPAIR = 50_000
WRONG = "The reply has the wrong shape: "


class Unfinished(Exception):
    """The JSON opens and never closes."""


def read_json(text: str, shape: type[BaseModel]) -> BaseModel:
    # The longest, since the words around an answer may hold a small example.
    found = max(values_in(text), key=len, default=None)
    if found is None:
        raise BadReply(f"{WRONG}it holds no JSON object.")
    value = parsed(repair_escapes(found))
    if value == {} and len(text) > 20:
        raise BadReply(f"{WRONG}its JSON object is empty.")
    try:
        return shape.model_validate(fitted(value, shape))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'JSON'}: {fault['msg']}" for fault in error.errors()[:5]]
        raise BadReply(f"{WRONG}{'; '.join(faults)}.") from None


def values_in(text: str) -> Iterator[str]:
    """Outermost values only: a whole item inside a cut-off list is no answer."""
    position = 0
    while start := START.search(text, position):
        depth = 0
        for token in TOKEN.finditer(text, start.start()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if depth == 0 or token[0] == '"':
                break
        if depth:
            raise Unfinished
        position = token.end()
        if re.match(r'\s*,\s*["{]', text[position : position + 40]):
            raise BadReply(f"{WRONG}its JSON closes before its end.")
        yield text[start.start() : position]


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise BadReply(f"{WRONG}its JSON is nested too deeply.") from None
    except ValueError as error:
        invalid = BadReply(f"{WRONG}its JSON is not valid ({error}).")
    if len(text) > LONGEST_REPAIR:
        raise invalid
    import json_repair

    try:
        value = json_repair.loads(text, skip_json_loads=True)
    except (ValueError, RecursionError):
        raise invalid from None
    # Commas and quotes may be repaired. To drop or add a word, pass over an ellipsis or alter a string is a guess.
    written, plain = json.dumps(value, ensure_ascii=False), text.replace('\\"', '"')
    altered = any(string[1:-1].replace('\\"', '"') not in plain for string in STRING.findall(written))
    if altered or wording(written) != wording(text):
        raise invalid
    return value


def wording(text: str) -> str:
    return re.sub(r"[^\w.…]+", "", text).lower()


def fitted(value: Any, shape: type[BaseModel]) -> Any:
    """Models leave out the object around a lone list, or add one around the answer."""
    fields = shape.model_fields
    if isinstance(value, list):
        lists = [name for name, field in fields.items() if get_origin(field.annotation) is list]
        if len(value) == 1 and isinstance(value[0], dict) and value[0] and value[0].keys() <= fields.keys():
            return value[0]
        return {lists[0]: value} if len(lists) == 1 else value
    if not isinstance(value, dict) or not value:
        return value
    names = {field.alias or name: field for name, field in fields.items()}
    if value.keys() & names.keys():
        return {
            key: item for key, item in value.items() if item is not None or key not in names or names[key].is_required()
        }
    if len(value) == 1 and isinstance(inner := next(iter(value.values())), dict | list) and inner:
        return fitted(inner, shape)
    # Otherwise a shape whose fields all have defaults would accept any object at all.
    raise BadReply(f"{WRONG}its JSON object needs the keys {', '.join(names)}.")
