"""What `doctor` says about the tools."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

from tutorgraph.errors import InputError, ServiceError
from tutorgraph.tools.paper_search import chosen_indexes
from tutorgraph.tools.sandbox import run_python, why_not_cpython
from tutorgraph.tools.services.service import Service, pace_factor
from tutorgraph.tools.web_search import chosen_engine


def diagnose(*, probe: bool = False) -> list[tuple[str, bool, str]]:
    """(what, whether it is in order, detail or remedy). Only `probe` sends searches, which may cost money."""
    checks = {
        "web search": lambda: check_services([chosen_engine()], probe, "water", 1),
        "paper search": lambda: check_services(chosen_indexes(), probe, "water", 1, None),
        "sandbox": check_sandbox,
        "video": check_video,
    }
    rows = []
    for what, check in checks.items():
        try:
            rows.append((what, *check()))
        except InputError as error:
            rows.append((what, False, str(error)))
    return rows


def check_services(
    chosen: Sequence[tuple[Service, Callable[..., object]]], probe: bool, *asked: object
) -> tuple[bool, str]:
    pace_factor()
    names, problems = [], []
    for service, search in chosen:
        if service.off:
            continue
        names.append(f"{service.name} with a key" if service.key else service.name)
        try:
            service.check_settings()
            if probe:
                service.call(partial(search, *asked))
        except ServiceError as error:
            problems.append(str(error))
    if problems or not names:
        return not problems, ". ".join(problems) or "turned off"
    return True, f"{', '.join(names)} ({'answered' if probe else 'settings checked; no request was sent'})"


def check_sandbox() -> tuple[bool, str]:
    outcome = run_python("print(6 * 7)")
    if outcome.output != "42\n":
        return False, outcome.reason
    reason = why_not_cpython()
    return True, f"Monty, a subset of Python, because {reason}" if reason else "CPython under bubblewrap"


def check_video() -> tuple[bool, str]:
    if not find_spec("manim"):
        return True, 'animations have step controls; for videos as well, pip install ".[manim]"'
    reason = why_not_cpython()
    return (False, f"manim is installed but cannot be used: {reason}") if reason else (True, "manim")
