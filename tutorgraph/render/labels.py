"""The fixed words of an output, in its language: labels/LANGUAGE.yaml, merged with any labels/LANGUAGE.AREA.yaml."""

import re
from functools import cache
from pathlib import Path

import yaml

from tutorgraph.text.markup import strong

FOLDER = Path(__file__).parent / "labels"


def label(language: str, key: str, **values: object) -> str:
    return labels(language)[key].format(**values)


@cache
def labels(language: str) -> dict[str, str]:
    """Every label, unfilled. English stands in for any that the language lacks."""
    found: dict[str, str] = {}
    for code in dict.fromkeys(["en", re.split("[-_]", language.lower())[0]]):
        for path in sorted(FOLDER.glob("*.yaml")):
            if path.name.split(".")[0] == code:
                found |= yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader) or {}
    return found


def lead_in(language: str, key: str, **values: object) -> str:
    return strong(label(language, key, **values)) + label(language, "colon")
