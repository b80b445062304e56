"""Files that a person typed or saved: text in any usual encoding, and YAML or JSON."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any, ClassVar

import yaml

from tutorgraph.errors import InputError
from tutorgraph.sources.decoding import decode

MAX_BYTES = 5_000_000
MAX_DEPTH = 40
MAX_VALUES = 500_000  # counted with aliases expanded
MENDS = {
    "'\\t'": "Indent with spaces, not tabs.",
    "mapping values are not allowed": "Put text that holds ': ' in quotes, and line up the keys of an entry.",
    "cannot start any token": "Put text that starts with that character in quotes.",
    "unknown escape": "Use single quotes around text that holds a backslash.",
    "alias": "Put text that starts with * in quotes.",
    "single document": "Remove the extra '---' line.",
    "quoted scalar": "Close the quotation marks.",
    "constructor for the tag": "Put text that starts with ! in quotes.",
}


class TextLoader(yaml.SafeLoader):
    """Leaves `No`, `1.10` and dates as they were typed; the shape that receives a value converts it."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Check that it is the right file.")
    text = decode(data)
    if text is None:
        raise InputError(f"{path} is not a text file. Save it as plain text in UTF-8.")
    return text


def read_yaml(path: Path) -> Any:
    """Values from YAML are text, lists, mappings or None; JSON keeps its own types."""
    # Text pasted from a web page or a chat brings no-break spaces, and often the fence around it.
    text = unicodedata.normalize("NFC", read_text(path)).replace("\xa0", " ")
    text = re.sub(r"(?s)\A\s*```\w*(\n.*\n)```\s*\Z", r"\1", text)
    return load_yaml(text, path, is_json=is_json(path, text))


def load_yaml(text: str, path: Path | str, *, is_json: bool) -> Any:
    try:
        return parse_json(text) if is_json else parse_yaml(text)
    except RecursionError:
        raise InputError(f"{path} is nested more than {MAX_DEPTH} deep. Flatten it.") from None
    except json.JSONDecodeError as error:
        mend = "JSON needs straight double quotes, commas only between entries, and no comments."
        raise InputError(f"{path}, line {error.lineno}, column {error.colno}: {error.msg}. {mend}") from None
    except yaml.MarkedYAMLError as error:
        unclosed = "quoted scalar" in str(error.context) or "simple key" in str(error.context)
        mark = error.context_mark if unclosed else error.problem_mark
        problem = ", ".join(filter(None, [error.context, error.problem]))
        usual = error.note or "Check the indentation, and put text that holds : # [ or { in quotes."
        mend = next((mend for sign, mend in MENDS.items() if sign in problem), usual)
        raise InputError(f"{path}, line {mark.line + 1 if mark else 1}: {problem}. {mend}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{path}, line {line}: there is a control character. Delete it.") from None


def is_json(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".json" and re.match(r"\s*[\[{/]", text) is not None


def parse_json(text: str) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise json.JSONDecodeError(f"'{key}' is given twice in one object", text, text.find(json.dumps(key)))
            found[key] = value
        return found

    return json.loads(text, object_pairs_hook=mapping)


def parse_yaml(text: str) -> Any:
    check_size(text)
    loader = TextLoader(text)
    root = loader.get_single_node()
    if root is None:
        return None
    check_nodes(root)
    return loader.construct_document(root)


def refusal(problem: str, mark: Any, mend: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark, note=mend)


def check_size(text: str) -> None:
    """Parsers recurse, so depth is counted beforehand, on the flat stream of tokens."""
    depth = 0
    opening = (yaml.BlockMappingStartToken, yaml.BlockSequenceStartToken)
    flow_opening = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken)
    closing = (yaml.BlockEndToken, yaml.FlowMappingEndToken, yaml.FlowSequenceEndToken)
    for token in yaml.scan(text, TextLoader):
        depth += isinstance(token, opening + flow_opening) - isinstance(token, closing)
        if depth > MAX_DEPTH:
            raise refusal(f"nested more than {MAX_DEPTH} deep", token.start_mark, "Flatten it.")
        if isinstance(token, yaml.TagToken) and token.value != ("!!", "str"):
            raise refusal("tags are not read", token.start_mark, "Put text that starts with ! in quotes.")


def check_nodes(root: yaml.Node) -> None:
    waiting, count = [(root, 0)], 0
    while waiting:
        node, depth = waiting.pop()
        count += 1 + (len(node.value) // 100 if isinstance(node, yaml.ScalarNode) else 0)
        if count > MAX_VALUES or depth > 2 * MAX_DEPTH:
            raise refusal("its & and * references expand too far", node.start_mark, "Write the values out.")
        if isinstance(node, yaml.SequenceNode):
            waiting += [(child, depth + 1) for child in node.value]
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, child in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    raise refusal("a key must be text", key.start_mark, "Put text that starts with { or [ in quotes.")
                if key.value in seen:
                    mend = "Keep one of them, or start a new entry with '- '."
                    raise refusal(f"'{key.value}' is given twice", key.start_mark, mend)
                seen.add(key.value)
                waiting.append((child, depth + 1))
