"""The one check that a path stays inside a folder."""

import os
from pathlib import Path


def real_path_inside(path: str | Path, folder: Path) -> Path | None:
    """Return the path with its links resolved, or None if it leads outside the folder. Relative paths start there."""
    top = Path(os.path.realpath(folder))
    real = Path(os.path.realpath(top / path))  # unlike resolve(), it does not raise on a loop of links
    # It gives up at such a loop, and what follows is left unresolved.
    looped = any(map(os.path.islink, (real, *real.parents)))
    return real if real.is_relative_to(top) and not looped else None
