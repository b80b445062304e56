"""`doctor`: what works here, and how to mend the rest."""

import argparse
import asyncio
import shutil
import tempfile
from importlib.util import find_spec
from typing import Any

from tutorgraph.checkpoints.database import database_url, storage_errors
from tutorgraph.checkpoints.threads import all_threads
from tutorgraph.cli.console import Result, table
from tutorgraph.cli.settings import check_settings, first_settings
from tutorgraph.errors import InputError, RunFailed
from tutorgraph.home import home
from tutorgraph.models import diagnosis as models
from tutorgraph.tools import diagnosis as tools

Check = tuple[str, bool, str]
LITTLE_ROOM = 200e6  # bytes
EXTRAS = {
    "export": ("PDF, EPUB and DOCX exports", ["typst"]),
    "postgres": ("threads in PostgreSQL", ["psycopg"]),
    "ocr": ("scanned pages", ["rapidocr"]),
    "manim": ("animations as video", ["manim"]),
}
NO_MODEL = "none is named, so books keep their sources' words. Name one with --model NAME or TUTORGRAPH_MODEL."


def doctor(arguments: argparse.Namespace) -> Result:
    """Fails only on what would stop every run: the storage, and the model if one is named."""
    settings = first_settings(arguments)
    check_settings(settings)
    needed, optional = [check_storage()], [*tools.diagnose(probe=arguments.online), *map(check_extra, EXTRAS)]
    if model := settings.get("model"):
        needed += asyncio.run(models.diagnose(model, settings.get("base_url")))
    else:
        optional.insert(0, ("model", False, NO_MODEL))
    checks: list[dict[str, Any]] = [
        {"name": name, "ok": ok, "required": group is needed, "detail": detail}
        for group in (needed, optional)
        for name, ok, detail in group
    ]
    rows = [
        ["ok" if check["ok"] else "FAILED" if check["required"] else "unavailable", check["name"], check["detail"]]
        for check in checks
    ]
    healthy = all(ok for _, ok, _ in needed)
    return {"ok": healthy, "checks": checks}, table(rows), 0 if healthy else 1


def check_storage() -> Check:
    try:
        with storage_errors():
            home().mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=home()).close()
        threads = len(all_threads())
    except (InputError, RunFailed) as error:
        return "storage", False, str(error)
    free = shutil.disk_usage(home()).free
    if free < LITTLE_ROOM:
        return "storage", False, f"only {free / 1e6:.0f} MB are free in {home()}. Make room, or set TUTORGRAPH_HOME."
    engine = "PostgreSQL" if database_url() else "SQLite"
    return "storage", True, f"{engine}, threads: {threads}; {free / 1e9:.1f} GB free in {home()}"


def check_extra(extra: str) -> Check:
    purpose, modules = EXTRAS[extra]
    installed = all(find_spec(module) for module in modules)
    remedy = f'for {purpose}, run pip install ".[{extra}]" in the tutorgraph folder'
    return f"extra {extra}", installed, purpose if installed else remedy
