"""The model, its address and the limits: read from the command line, and checked before a thread remembers them."""

import argparse
import os
import re
from typing import Any

from tutorgraph.errors import InputError
from tutorgraph.models.address import parse_address

NAMES = ("model", "base_url", "judge_model", "reasoning", "concurrency", "max_tokens", "max_cost", "yes")
SECRET_IN_ADDRESS = re.compile(r"^[^/]*(//)?[^/]*@|[?&][\w-]*(key|token|secret|password|sig)[\w-]*=", re.IGNORECASE)
OPTION_NAMES = {"tools": "--tool", "question": "QUESTION", "instruction": "INSTRUCTION", "sources": "PATH"}


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name in NAMES if (value := getattr(arguments, name, None)) not in (None, "")}
    if SECRET_IN_ADDRESS.search(given.get("base_url", "")):
        raise InputError("--base-url holds a key or password, which would be stored. Put it in OPENAI_API_KEY instead.")
    return given


def first_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The environment counts only when a thread starts, so that another shell cannot switch its model unasked."""
    address = os.environ.get("OPENAI_BASE_URL", "")
    ambient = {
        "model": os.environ.get("TUTORGRAPH_MODEL", "").strip(),
        "base_url": "" if SECRET_IN_ADDRESS.search(address) else address,  # the gateway reads that one afresh
    }
    return {name: value for name, value in ambient.items() if value} | given_settings(arguments)


def check_settings(settings: dict[str, Any]) -> None:
    from tutorgraph.state.options import Settings

    check_options(Settings, settings)
    if settings.get("model"):
        parse_address(settings.get("base_url"))
    if settings.get("model") and settings.get("max_cost"):
        from tutorgraph.models.prices import check_money_cap

        for model in filter(None, (settings["model"], settings.get("judge_model"))):
            check_money_cap(model, settings.get("base_url"))


def check_options(shape: Any, values: dict[str, Any]) -> None:
    """Applies the graph's own rules, naming each option as it was typed."""
    from pydantic import ValidationError

    try:
        shape.model_validate(values)
    except ValidationError as error:
        problems = {option_name(str(problem["loc"][0])): problem["msg"] for problem in error.errors()}
        raise InputError(" ".join(f"{option}: {problem}." for option, problem in problems.items())) from None


def option_name(field: str) -> str:
    if field.startswith(("manual_", "confirmed_")):
        return f"{field} in --config-json"
    return OPTION_NAMES.get(field, "--" + field.replace("_", "-"))
