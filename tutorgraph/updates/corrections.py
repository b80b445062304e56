"""The user's corrections to the titles, authors and years of sources."""

from dataclasses import replace
from difflib import get_close_matches

from tutorgraph.errors import InputError
from tutorgraph.state.document import Correction, Document
from tutorgraph.state.options import Change


def add_correction(document: Document, change: Change) -> None:
    names = [source.source for source in document.sources]
    found = [name for name in names if name == change.source] or [n for n in names if n.endswith(f"/{change.source}")]
    if len(found) != 1:
        likely = ", ".join(found or get_close_matches(change.source, names, n=5, cutoff=0)) or "none"
        raise InputError(f"{change.source!r} does not name one source. The nearest are: {likely}.")
    if not (change.correction and (given := change.correction.model_dump(exclude_none=True))):
        raise InputError("Say what to correct: the title, the authors or the year.")
    document.corrections[found[0]] = document.corrections.get(found[0], Correction()).model_copy(update=given)
    apply_corrections(document)


def apply_corrections(document: Document) -> None:
    stated = {name: correction.model_dump(exclude_none=True) for name, correction in document.corrections.items()}
    document.sources = [replace(source, **stated.get(source.source, {})) for source in document.sources]
