"""A book or report, written to its folder."""

import threading
from collections.abc import Collection
from pathlib import Path

from tutorgraph.render.folder import fingerprint, fingerprint_of, read_manifest, write_files
from tutorgraph.render.markdown import document_markdown
from tutorgraph.render.site import Site
from tutorgraph.state.document import Book, Report

WRITING = threading.Lock()
MARKDOWN_CHAPTERS = 20  # past these, writing the one long file again for each chapter would take quadratic time


def check_folder(out: Path, owner: str) -> None:
    """Raises InputError if writing there would replace a file that is not this owner's."""
    read_manifest(out, owner)


def is_published(document: Book | Report, out: Path) -> bool:
    """Return whether the folder already holds just this document, with every file as it was written."""
    files, stored = read_manifest(out, document.id).files, document.model_dump_json(indent=1).encode()
    is_same = files.get(f"{document.kind}.json") == [fingerprint(stored)]
    return is_same and all([fingerprint_of(out / name)] == digests for name, digests in files.items())


def publish(document: Book | Report, out: Path, *, changed: Collection[str] | None = None) -> list[str]:
    """Returns warnings. With `changed`, the pages of other chapters are left as they are, if they exist."""
    with WRITING:
        manifest = read_manifest(out, document.id)
        # A file with two digests was being replaced when a publish was cut short.
        present = {name for name, digests in manifest.files.items() if len(digests) == 1 and (out / name).exists()}
        files = (site := Site(document)).files(changed, present)
        if changed is None or sum(chapter.finished for chapter in document.chapters) <= MARKDOWN_CHAPTERS:
            text, pictures = document_markdown(document)
            files = {name: data for name, data in pictures.items() if changed is None or name not in present} | files
            files[f"{document.kind}.md"] = text.encode(errors="replace")
        # Last, so that whoever watches it finds the pages that it speaks of.
        files[f"{document.kind}.json"] = document.model_dump_json(indent=1).encode()
        return site.references.warnings + write_files(out, manifest, files, lambda name: changed is None)
