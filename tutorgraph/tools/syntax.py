"""Syntax checks for code that is not run."""

import importlib
import json
import threading
import tomllib
import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import yaml

MAX_CHARACTERS = 100_000
GRAMMARS = ("bash", "c", "cpp", "go", "java", "javascript", "rust", "typescript")  # in the extra `syntax`
ALIASES = {
    **dict.fromkeys(("py", "python3"), "python"),
    **dict.fromkeys(("js", "jsx", "node"), "javascript"),
    **dict.fromkeys(("sh", "shell"), "bash"),
    **{"c++": "cpp", "golang": "go", "ts": "typescript", "rs": "rust", "yml": "yaml"},
}
WARNING_FILTERS = threading.Lock()


def check_syntax(language: str, code: str) -> str | None:
    """The first syntax error. None when there is none, or no parser: `can_check_syntax` tells the two apart."""
    parse = parser_for(language)
    if parse is None:
        return None
    if len(code) > MAX_CHARACTERS:
        return f"The code is longer than {MAX_CHARACTERS:,} characters."
    try:
        parse(code)
    except SyntaxError as error:
        return f"{type(error).__name__} on line {error.lineno or 1}: {error.msg}\n{(error.text or '')[:200]}".strip()
    except (ValueError, yaml.YAMLError) as error:
        return f"SyntaxError: {error}"
    except (RecursionError, MemoryError):
        return "SyntaxError: the code is nested too deeply."
    return None


def can_check_syntax(language: str) -> bool:
    return parser_for(language) is not None


def parser_for(language: str) -> Callable[[str], object] | None:
    name = language.strip().lower()
    name = ALIASES.get(name, name)
    if name in GRAMMARS and find_spec("tree_sitter") and find_spec(f"tree_sitter_{name}"):
        return partial(parse_with_grammar, name)
    return PARSERS.get(name)


def parse_python(code: str) -> None:
    with WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
        compile(code, "<example>", "exec", dont_inherit=True)


def parse_with_grammar(language: str, code: str) -> None:
    from tree_sitter import Language, Parser

    package = importlib.import_module(f"tree_sitter_{language}")
    grammar = package.language_typescript() if language == "typescript" else package.language()
    source = code.encode() + b"\n"
    node = Parser(Language(grammar)).parse(source).root_node
    if not node.has_error:
        return
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    line = source.count(b"\n", 0, node.start_byte)
    message = f"missing {node.type}" if node.is_missing else f"not valid {language}"
    raise SyntaxError(message, ("", line + 1, 0, source.split(b"\n")[line].decode()))


PARSERS: dict[str, Callable[[str], object]] = {
    "python": parse_python,
    "json": json.loads,
    "toml": tomllib.loads,
    "yaml": lambda code: list(yaml.parse(code, yaml.SafeLoader)),
}
