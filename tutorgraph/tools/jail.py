"""Real CPython under bubblewrap. It sees the interpreter, the installed libraries and an empty /tmp."""

import os
import platform
import shutil
import site
import subprocess
import sys
import sysconfig
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tutorgraph.tools.seccomp import CALLS, one_process_filter

# Not the whole of /usr: containers keep applications, with their keys, in /usr/src.
SYSTEM = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/etc/alternatives"]
SYSTEM += ["/usr/share/zoneinfo", "/usr/share/fonts", "/usr/share/fontconfig", "/etc/fonts", "/var/cache/fontconfig"]
ENVIRONMENT = {
    "HOME": "/tmp",
    "PATH": "/bin",
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",  # so that a set prints the same way each time
    "MPLBACKEND": "Agg",
    # Each thread reserves address space, which is what the memory limit counts.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
START = """
import os, resource, sys
for limit, value in zip(("AS", "FSIZE", "NOFILE", "CORE"), (*map(int, sys.argv[1:]), 256, 0)):
    resource.setrlimit(getattr(resource, "RLIMIT_" + limit), (value, value))
os.execv(sys.executable, [sys.executable, "-BsuXutf8", "/main.py"])
"""
# A time limit means little when more programs run than there are cores.
CORES = threading.BoundedSemaphore(os.cpu_count() or 1)


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int
    file_size: int  # of the output, and of each file in /tmp


@dataclass(frozen=True)
class Exit:
    code: int | None  # None: it ran out of time
    output: bytes
    errors: str


@cache
def jail_problem() -> str | None:
    """Why the jail cannot be used here, if it cannot."""
    if sys.platform != "linux" or platform.machine() not in CALLS:
        return "bubblewrap needs Linux on x86-64 or ARM64"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    trial = run_jailed("print(6 * 7)", Limits(seconds=20, memory=2**30, file_size=2**20))
    return None if trial.output == b"42\n" else f"bubblewrap does not work here ({trial.errors.strip()[-200:]})"


def run_jailed(program: str, limits: Limits) -> Exit:
    with CORES, TemporaryDirectory(prefix="tutorgraph-") as name:
        script, rules, output, errors = (Path(name, part) for part in ("main.py", "rules", "output", "errors"))
        script.write_text(program, encoding="utf-8")
        rules.write_bytes(one_process_filter(platform.machine()))
        with rules.open("rb") as seccomp, output.open("wb") as stdout, errors.open("wb") as stderr:
            try:
                code: int | None = subprocess.run(
                    command(script, seccomp.fileno(), limits),
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    env=ENVIRONMENT,
                    pass_fds=[seccomp.fileno()],
                    timeout=limits.seconds,
                    start_new_session=True,  # or Ctrl-C would reach it, and count as the code's own failure
                ).returncode
            except subprocess.TimeoutExpired:
                code = None
        said = errors.read_text(encoding="utf-8", errors="replace")
        return Exit(code, output.read_bytes(), said.replace(library_folder(), "/lib"))


def library_folder() -> str:
    """Holds the standard library, and the shared libraries that came with this Python."""
    return str(Path(sysconfig.get_path("stdlib")).parent)


def command(script: Path, seccomp: int, limits: Limits) -> list[str]:
    python = str(Path(sys.executable).resolve())
    libraries = library_folder()
    words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
    words += ["--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--hostname", "sandbox"]
    words += ["--seccomp", str(seccomp), "--dev", "/dev", "--size", str(8 * limits.file_size), "--tmpfs", "/tmp"]
    for path in [*SYSTEM, libraries, python]:
        words += ["--ro-bind-try", path, path]
    # Under names of our own, so that a traceback does not show where the user keeps things.
    packages = {f"/packages/{number}": path for number, path in enumerate(site.getsitepackages())}
    for inside, path in packages.items():
        words += ["--ro-bind-try", path, inside]
    words += ["--setenv", "PYTHONPATH", ":".join(packages), "--setenv", "LD_LIBRARY_PATH", libraries]
    words += ["--ro-bind", str(script), "/main.py", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp"]
    return [*words, python, "-ISc", START, str(limits.memory), str(limits.file_size)]
