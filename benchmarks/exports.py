"""Times `tutorgraph export`, from a cold start, on a source edition of each folder under --data."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pypdfium2

from tutorgraph.render.exports.formats import FORMATS


def tutorgraph(scratch: Path, *arguments: str | Path) -> float:
    command = [Path(sys.executable).with_name("tutorgraph"), *arguments]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TUTORGRAPH_")}
    started = time.perf_counter()
    subprocess.run(command, env=environment | {"TUTORGRAPH_HOME": str(scratch)}, capture_output=True, check=True)
    return time.perf_counter() - started


def row(folder: Path, scratch: Path) -> list[str]:
    tutorgraph(scratch, "book", folder, "--yes", "--thread", "timed", "--out", scratch / "book")
    seconds = [
        tutorgraph(scratch, "export", "timed", "--format", name, "--out", scratch / f"export{format.suffix}")
        for name, format in FORMATS.items()
    ]
    with closing(pypdfium2.PdfDocument(scratch / "export.pdf")) as pages:
        return [folder.name, str(len(pages)), *(f"{taken:.1f}" for taken in seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of folders of documents")
    print(f"| Folder | PDF pages | {' | '.join(FORMATS)} |\n{'|---' * (len(FORMATS) + 2)}|")
    for folder in sorted(filter(Path.is_dir, parser.parse_args().data.iterdir())):
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {' | '.join(row(folder, Path(scratch)))} |", flush=True)


if __name__ == "__main__":
    main()
