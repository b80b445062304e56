"""Finding and running Pandoc. It is under the GPL, so it is only ever run as a program."""

import shutil
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from tutorgraph.errors import InputError, RunFailed

API_VERSION = [1, 23, 1]  # of the document trees that we write


@cache
def pandoc_program() -> str:
    """Return the Pandoc that was installed with this package, or else the system's."""
    package = find_spec("pypandoc")
    bundled = [str(Path(package.origin).with_name("files"))] if package and package.origin else []
    for program in filter(None, (shutil.which("pandoc", path=folder) for folder in [*bundled, None])):
        version = subprocess.run([program, "--version"], capture_output=True).stdout.split()[1:2]
        if version and version[0].partition(b".")[0] not in (b"1", b"2"):
            return program
    raise InputError("Pandoc 3 or later is needed and was not found. Install it from https://pandoc.org.")


def run_pandoc(scratch: Path, *arguments: str, given: bytes = b"", timeout: float = 600) -> bytes:
    # The empty data folder keeps the user's own Pandoc templates out.
    command = [pandoc_program(), f"--data-dir={scratch}", *arguments]
    try:
        done = subprocess.run(command, input=given, cwd=scratch, capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise PandocTimeout(f"Pandoc did not finish in {timeout:.0f} seconds.") from None
    if done.returncode:
        raise RunFailed(f"Pandoc failed: {done.stderr.decode(errors='replace').strip()[-500:]}")
    return done.stdout


class PandocTimeout(RunFailed):
    """Pandoc was stopped because it took too long."""
