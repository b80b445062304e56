"""`export`: no model call, and a file that is whole or not there."""

import os
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from tutorgraph.blocks import registry  # noqa: F401 (a stored block is read by its type)
from tutorgraph.errors import InputError
from tutorgraph.state.document import Book, Report


class Format(NamedTuple):
    suffix: str  # empty for a folder
    needs: tuple[str, ...] = ()  # modules of the export extra


# Beyond the first two, a format is the function NAME(manuscript, scratch folder) -> bytes in the module NAME.
FORMATS = {
    "html": Format(""),
    "markdown": Format(".md"),
    "pdf": Format(".pdf", ("typst",)),
    "epub": Format(".epub", ("typst",)),
    "docx": Format(".docx", ("typst",)),
    "anki": Format(".apkg"),
    "bibtex": Format(".bib"),
}


def export(document: Book | Report, format: str, out: Path) -> list[str]:
    """Writes `out`, which is a folder for html and otherwise a file. Returns warnings."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    if not all(map(find_spec, FORMATS[format].needs)):
        raise InputError(
            f'Exporting {format} needs the export extra: pip install ".[export]" in the tutorgraph folder.'
        )
    if not document.chapters:
        raise InputError(f"This {document.kind} has no text yet. Resume its thread, then export it.")
    try:
        if format == "html":
            from tutorgraph.render.publish import publish

            return publish(document, out)
        if out.is_dir():
            raise InputError(f"{out} is a folder. Name a file, such as {out / document.kind}{FORMATS[format].suffix}.")
        files, warnings = render(document, format, out)
        for path, content in files.items():
            write_whole(path, content)
    except OSError as error:
        raise InputError(f"{out} could not be written: {error.strerror or error}. Try another --out.") from None
    return list(dict.fromkeys(warnings))


def render(document: Book | Report, format: str, out: Path) -> tuple[dict[Path, bytes], list[str]]:
    """The files to write, `out` last, so that it never links to one that is missing."""
    from tutorgraph.render.exports.manuscript import Manuscript
    from tutorgraph.render.markdown import manuscript_markdown

    manuscript = Manuscript(document)
    if format == "markdown":
        folder = f"{out.stem}-figures"
        text, pictures = manuscript_markdown(manuscript, quote(folder))
        files = {out.parent / folder / name: data for name, data in pictures.items()}
        return files | {out: text.encode(errors="replace")}, manuscript.warnings
    with tempfile.TemporaryDirectory(prefix="tutorgraph-") as scratch:
        writer = getattr(import_module(f"{__package__}.{format}"), format)
        return {out: writer(manuscript, Path(scratch))}, manuscript.warnings


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    target = path.resolve()  # a link is written through, not replaced
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a regular file. Try another --out.")
    with tempfile.TemporaryDirectory(prefix=".tutorgraph-", dir=target.parent) as beside:
        with (Path(beside) / "part").open("wb") as part:
            part.write(content)
            part.flush()
            os.fsync(part.fileno())
        Path(part.name).replace(target)
