"""A book or report, written to its folder."""

import threading
from collections.abc import Collection
from pathlib import Path

from tutorgraph.render.folder import read_manifest, write_files
from tutorgraph.render.markdown import document_markdown
from tutorgraph.state.document import Book, Report

WRITING = threading.Lock()
WORKING_FILES = ("exploration.json",)


def check_folder(out: Path, owner: str) -> None:
    """Raises InputError if writing there would replace a file that is not this owner's."""
    read_manifest(out, owner)


def publish_file(out: Path, owner: str, name: str, content: bytes) -> list[str]:
    """Keeps one of the WORKING_FILES beside the document, under the same protection."""
    with WRITING:
        return write_files(out, read_manifest(out, owner), {name: content})


def publish(document: Book | Report, out: Path, *, changed: Collection[str] | None = None) -> list[str]:
    with WRITING:
        manifest = read_manifest(out, document.id)
        text, files = document_markdown(document)
        files = {**files, "index.html": b"<!doctype html>", f"{document.kind}.md": text.encode()}
        files[f"{document.kind}.json"] = document.model_dump_json(indent=1).encode()
        return write_files(out, manifest, files)
