"""Runs Python that a model wrote: in CPython under bubblewrap where that works, otherwise in Monty."""

import builtins
import importlib
import os
import re
import site
import sys
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder
from typing import Literal

from tutorgraph.errors import InputError
from tutorgraph.tools.jail import CORES, Limits, jail_problem, run_jailed
from tutorgraph.tools.syntax import can_check_syntax, check_syntax
from tutorgraph.tools.traces import cut

__all__ = ["Execution", "can_check_syntax", "check_syntax", "run_python", "sandbox_limits"]

LIMITS = Limits(seconds=10, memory=2**30, file_size=8 * 2**20)
SHOWN_BYTES = 10_000
MONTY_MODULES = ["math", "random", "statistics", "decimal", "itertools", "functools", "collections", "bisect"]
MONTY_MODULES += ["dataclasses", "typing", "datetime", "json", "re"]
LIBRARIES = ["numpy", "scipy", "pandas", "sympy", "networkx"]

# Errors that sound code also meets in a sandbox, each with what it would have needed.
NEEDS = {
    r"ModuleNotFoundError: No module named '([\w]+)'": r"the \1 library",
    r"ImportError: .*(?:shared object|failed to map)": "a library that cannot be loaded",
    r"EOFError: EOF when reading": "keyboard input",
    r"[\w.]+: .*(?:name resolution|Name or service not known|Network is unreachable|Connection refused)": "the network",
    r"FileNotFoundError|PermissionError|OSError: .*Read-only": "files or other programs",
    r"_tkinter.TclError: no display": "a screen",
}
TOO_LARGE = "The code printed or wrote too much."


@dataclass(frozen=True)
class Execution:
    status: Literal["ran", "failed", "not_run"]  # failed: the code is at fault; not_run: the sandbox lacks something
    output: str = ""
    reason: str = ""


def run_python(code: str, shown_bytes: int = SHOWN_BYTES) -> Execution:
    if problem := check_syntax("python", code):
        return Execution("failed", reason=problem)
    execution = run_in_monty(code) if why_not_cpython() else run_in_cpython(code)
    return replace(execution, output=shown(execution.output, shown_bytes))


def why_not_cpython() -> str | None:
    chosen = os.environ.get("TUTORGRAPH_SANDBOX") or "auto"
    if chosen not in ("auto", "monty"):
        raise InputError(f"TUTORGRAPH_SANDBOX is {chosen!r}; set it to auto or monty.")
    return "TUTORGRAPH_SANDBOX is monty" if chosen == "monty" else jail_problem()


def sandbox_limits() -> str:
    """One sentence for a prompt: what code may use here."""
    if why_not_cpython():
        allowed = f"only the modules {', '.join(MONTY_MODULES)}, without yield, del, super() or decorators on methods"
    else:
        installed = [name for name in LIBRARIES if PathFinder.find_spec(name, site.getsitepackages())]
        allowed = ", ".join(["only the standard library", *installed])
    return (
        f"Python code may use {allowed}; it has no files, network, keyboard or screen, "
        f"must finish within {LIMITS.seconds:g} seconds, and shows its results with print()."
    )


def run_in_cpython(code: str) -> Execution:
    ended = run_jailed(code, LIMITS)
    output = ended.output.decode(errors="replace")
    if ended.code == 0:
        return Execution("ran", output)
    if ended.code is None:
        return too_slow(output)
    if len(ended.output) >= LIMITS.file_size:
        return Execution("failed", output, TOO_LARGE)
    if ended.errors.startswith("bwrap:"):
        return Execution("not_run", reason=f"The sandbox could not start ({ended.errors.strip()}).")
    traceback = ended.errors.strip().replace('"/main.py"', '"main.py"')[-3000:]
    return after_error(output, traceback or f"The program ended with status {ended.code}.")


def run_in_monty(code: str) -> Execution:
    import pydantic_monty as monty

    printed = monty.CollectString(LIMITS.file_size)
    limits = monty.ResourceLimits(
        max_feed_duration_secs=LIMITS.seconds, max_total_sleep_secs=LIMITS.seconds, max_memory=LIMITS.memory
    )
    try:
        with CORES, monty.Monty(request_timeout=3 * LIMITS.seconds) as pool, pool.checkout(limits=limits) as session:
            # Ending on None keeps the value of a last expression from being copied out of the sandbox.
            session.feed_run(f"{code}\nNone", print_callback=printed)
    except monty.MontyRuntimeError as error:
        if isinstance(error.exception(), TimeoutError):
            return too_slow(printed.output)
        if beyond_monty(error.exception()):
            return Execution("not_run", reason=f"It needs more of Python than the sandbox has ({error}).")
        return after_error(printed.output, error.display().replace("<python-input-0>", "main.py")[-3000:])
    except (monty.MontyError, OSError) as error:
        return Execution("not_run", reason=f"The sandbox could not run it ({error}).")
    return Execution("ran", printed.output)


def beyond_monty(error: BaseException) -> bool:
    """Whether CPython has what Monty says is missing. A misspelt name is missing from both."""
    message = str(error)
    if isinstance(error, NotImplementedError | RuntimeError | TypeError) and re.search(
        r"(?i)monty|not yet|not supported in this", message
    ):
        return True
    if found := re.match(r"name '(\w+)' is not defined", message):
        return hasattr(builtins, found[1])
    if found := re.match(r"(?:type object )?'(?P<type>\w+)' (?:object )?has no attribute '(?P<name>\w+)'", message):
        return hasattr(getattr(builtins, found["type"], object), found["name"])
    if isinstance(error, ModuleNotFoundError):
        return message.partition("'")[2].partition(".")[0].rstrip("'") in sys.stdlib_module_names
    found = re.match(r"module '(?P<module>\w+)' has no attribute '(?P<name>\w+)'", message)
    found = found or re.match(r"cannot import name '(?P<name>\w+)' from '(?P<module>\w+)'", message)
    # The message comes from the sandbox, so it chooses only among modules that are harmless to import.
    if found and found["module"] in (*MONTY_MODULES, "sys", "os", "time"):
        return hasattr(importlib.import_module(found["module"]), found["name"])
    return bool(found)


def after_error(output: str, traceback: str) -> Execution:
    last_line = traceback.rstrip().rpartition("\n")[2]
    for pattern, need in NEEDS.items():
        if found := re.match(pattern, last_line):
            return Execution("not_run", reason=f"It needs {found.expand(need)}, which the sandbox does not have.")
    return Execution("failed", output, traceback)


def too_slow(output: str) -> Execution:
    return Execution("failed", output, f"The code did not finish within {LIMITS.seconds:g} seconds.")


def shown(output: str, most_bytes: int) -> str:
    # Control characters would break the exports, and could drive the reader's terminal.
    return re.sub(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]", "", cut(output, most_bytes)[0])
