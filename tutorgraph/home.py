"""Where threads, knowledge bases and pictures are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("TUTORGRAPH_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("tutorgraph")


def run_folder(run_id: str) -> Path:
    """A run's own index and journal."""
    return home() / "runs" / run_id


def assets_folder() -> Path:
    """Pictures and videos, each named by a digest of its bytes."""
    return home() / "assets"
