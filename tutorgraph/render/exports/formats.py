"""`export`: no model call, and a file that is whole or not there."""

import os
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from tutorgraph.errors import InputError
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.opening import opened, stored_cover
from tutorgraph.render.exports.student import remove_answers
from tutorgraph.render.markdown import manuscript_markdown
from tutorgraph.render.works import read_style
from tutorgraph.state.document import Book, FrontMatter, Report
from tutorgraph.state.record import Json, parse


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
    "qti": Format(".zip"),
    "moodle": Format(".xml"),
}


def export(
    document: Json | Book | Report | str | Path,
    format: str,
    out: str | Path,
    *,
    citation_style: str | Path | None = None,
    author: str = "",
    course: str = "",
    term: str = "",
    cover: str | Path | None = None,
    paper: str = "a4",
    copy: str | None = None,
) -> list[str]:
    """Write a final state's `book` or `report`, or its JSON file, to `out`, and return warnings.

    `out` is a folder for html, and otherwise a file. `paper` is a4 or letter, and `copy` is student or teacher.
    """
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    if not all(map(find_spec, FORMATS[format].needs)):
        raise InputError(
            f'Exporting {format} needs the export extra: pip install ".[export]" in the tutorgraph folder.'
        )
    if paper not in ("a4", "letter"):
        raise InputError(f"There is no paper size {paper!r}. Choose a4 or letter.")
    if copy == "student" and format in ("anki", "qti", "moodle"):
        raise InputError(f"The {format} format needs the answers, so it has no student's copy.")
    document, out = opened(document), Path(out).expanduser()
    given = {"author": author, "course": course, "term": term, "cover": cover and stored_cover(Path(cover))}
    stated = {name: value for name, value in (given | {"audience": copy}).items() if value}
    if copy == "teacher" and document.front.audience == "student":
        raise InputError("This is a student's copy, whose answers are gone. Export the thread or its own book.json.")
    document.front = parse(FrontMatter, document.front.dump() | stated, "The front matter")
    if citation_style:
        document.citation_style = read_style(str(citation_style))
    if copy == "student":
        remove_answers(document)
    if not document.chapters:
        raise InputError(f"This {document.kind} has no text yet. Resume its thread, then export it.")
    try:
        if format == "html":
            from tutorgraph.render.publish import publish

            return publish(document, out)
        if out.is_dir():
            raise InputError(f"{out} is a folder. Name a file, such as {out / document.kind}{FORMATS[format].suffix}.")
        files, warnings = render(Manuscript(document, paper), format, out)
        for path, content in files.items():
            write_whole(path, content)
    except OSError as error:
        raise InputError(f"{out} could not be written: {error.strerror or error}. Try another --out.") from None
    return list(dict.fromkeys(warnings))


def render(manuscript: Manuscript, format: str, out: Path) -> tuple[dict[Path, bytes], list[str]]:
    """The files to write, `out` last, so that it never links to one that is missing."""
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
