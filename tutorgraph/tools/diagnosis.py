"""What `doctor` says about the tools. No search is made, since some cost money."""

from importlib.util import find_spec

from tutorgraph.errors import InputError
from tutorgraph.tools.paper_search import chosen_indexes
from tutorgraph.tools.sandbox import run_python, why_not_cpython
from tutorgraph.tools.services.service import Service, pace_factor
from tutorgraph.tools.web_search import chosen_engine


def diagnose() -> list[tuple[str, bool, str]]:
    """(what, whether it is in order, detail or remedy)"""
    checks = {
        "web search": lambda: describe([chosen_engine()[0]]),
        "paper search": lambda: describe([service for service, _ in chosen_indexes()]),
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


def describe(services: list[Service]) -> tuple[bool, str]:
    pace_factor()
    if all(service.off for service in services):
        return True, "turned off"
    if problems := [f"{service.name}: {problem}" for service in services if (problem := service.misconfigured())]:
        return False, "; ".join(problems)
    names = [f"{service.name}{' with a key' if service.key else ''}" for service in services]
    return True, f"{', '.join(names)} (settings checked; no request was sent)"


def check_sandbox() -> tuple[bool, str]:
    outcome = run_python("print(6 * 7)")
    if outcome.output != "42\n":
        return False, outcome.reason
    reason = why_not_cpython()
    return True, f"Monty, a subset of Python, because {reason}" if reason else "CPython under bubblewrap"


def check_video() -> tuple[bool, str]:
    if not find_spec("manim"):
        return True, "animations have step controls; install tutorgraph[manim] for videos as well"
    reason = why_not_cpython()
    return (False, f"manim is installed but cannot be used: {reason}") if reason else (True, "manim")
