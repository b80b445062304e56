"""Prompts are YAML: `system`, `user` and `task`, with $variables. A user's folder overrides any of them."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import yaml

from tutorgraph.errors import InputError
from tutorgraph.sources.user_files import read_yaml

Parts = dict[str, str]
BUILT_IN = Path(__file__).parent
# One letter, or a closing dollar sign, makes it a formula.
VARIABLE = re.compile(r"\$\{([a-z_]+)\}|\$([a-z][a-z_]+)(?![a-z_$])")
ALWAYS_GIVEN = {"language", "length", "paragraphs"}
OPENINGS = {"closing_turn": "research_turn"}


def prompt_language(language: str) -> str:
    return "zh" if language.startswith("zh") else "en"


@cache
def built_in(language: str) -> dict[str, Parts]:
    files = sorted((BUILT_IN / language).glob("*.yaml"))
    return {file.stem: yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader) for file in files}


def whole_prompt(prompts: Mapping[str, Parts], name: str) -> Parts:
    """A prompt that is only a task takes its opening from another, `material` unless listed."""
    parts = prompts[name]
    return prompts[OPENINGS.get(name, "material")] | parts if "task" in parts else parts


def variables(template: str) -> set[str]:
    return {braced or bare for braced, bare in VARIABLE.findall(template)}


def fill(template: str, values: Mapping[str, object]) -> str:
    """One pass, so that a $name inside a value stays text. A line whose variables are all empty is left out."""
    lines = []
    for line in template.splitlines():
        names = variables(line)
        if not names or any(values[name] for name in names):
            lines.append(VARIABLE.sub(lambda match: str(values[match[1] or match[2]]), line))
    return "\n".join(lines).strip()


def load_prompts(language: str, folder: Path | None = None) -> dict[str, Parts]:
    language = prompt_language(language)
    prompts = dict(built_in(language))
    if folder is None:
        return prompts
    if not folder.is_dir():
        raise InputError(f"The prompt folder {folder} does not exist.")
    for file in (*sorted(folder.glob("*")), *sorted((folder / language).glob("*"))):
        if file.suffix.lower() in (".yaml", ".yml") and not file.name.startswith("."):
            name = file.stem.lower()
            if name not in prompts:
                raise InputError(f"{file}: there is no prompt of that name. The prompts are {', '.join(prompts)}.")
            prompts[name] = prompts[name] | read_override(file, whole_prompt(built_in(language), name))
    return prompts


def read_override(file: Path, original: Parts) -> Parts:
    parts = read_yaml(file)
    if not isinstance(parts, dict):
        raise InputError(f"{file}: expected keys such as '{next(iter(original))}: |', each with indented text below.")
    for key, text in parts.items():
        if key not in original or not isinstance(text, str):
            raise InputError(f"{file}: at '{key}', expected text under one of these keys: {', '.join(original)}.")
        known = variables("".join(original.values())) | ALWAYS_GIVEN if "user" in original else variables(original[key])
        if unknown := variables(text) - known:
            offered = ", ".join(f"${name}" for name in sorted(known)) or "(none)"
            raise InputError(f"{file}: '{key}' uses ${min(unknown)}, which has no value. Use one of: {offered}.")
        if "sentences" in variables(original[key]) - variables(text):
            raise InputError(f"{file}: '{key}' lacks $sentences, so no section could be checked. See the built-in one.")
        if "text" in variables(original[key]) - variables(text):  # else a quiz or a check would see nothing
            parts[key] = f"{text}\n$text"
    return parts
