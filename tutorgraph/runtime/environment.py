"""What the program that builds a graph supplies, and how far it trusts the graph's callers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever

from tutorgraph.errors import InputError
from tutorgraph.paths import real_path_inside
from tutorgraph.retrieval.kb import describe_kb, kb_index
from tutorgraph.sources.discovery import confined
from tutorgraph.sources.discovery import is_url as is_url
from tutorgraph.text.identifiers import digest


def operator_root() -> Path:
    return Path(os.environ.get("TUTORGRAPH_ROOT") or ".").expanduser().resolve()


@dataclass(frozen=True)
class Environment:
    """With a root, callers are untrusted. They can edit state too, so paths and addresses are checked where used."""

    model: str | BaseChatModel | None = None
    retrievers: Sequence[BaseRetriever] = ()
    embeddings: Embeddings | None = None
    root: Path | None = None

    def path(self, given: str) -> Path:
        if "\0" in given:
            raise InputError("A path cannot hold a null character.")
        return Path(given).expanduser().absolute() if self.root is None else confined(given, self.root)

    def source(self, given: str) -> str:
        if not given.strip():  # else it would mean the whole of the working folder
            raise InputError("A source's path is empty. Name a file, a folder or a URL.")
        return given if is_url(given) else str(self.path(given))

    def kb(self, name: str) -> Path:
        """A knowledge base holds its files' text, so it is as private as they are."""
        if self.root is not None and any(
            not (is_url(place) or real_path_inside(place, self.root)) for place in describe_kb(name)["paths"]
        ):
            raise InputError(f"The knowledge base '{name}' holds files from outside TUTORGRAPH_ROOT.")
        return kb_index(name)

    def prompt_folder(self, given: str) -> Path:
        folder = self.path(given)
        for entry in (*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")):
            self.path(str(entry))  # any of them could be a link
        return folder

    def stored_id(self, run_id: str) -> str:
        """Names the run's index and journal. A client that learns a trusted run's id must not reach that run's."""
        return run_id if self.root is None else digest(str(self.root), run_id, length=32)

    def address(self, given: str | None) -> str | None:
        own = os.environ.get("OPENAI_BASE_URL", "")
        if self.root is not None and given and given.rstrip("/") != own.rstrip("/"):
            raise InputError("A client cannot choose the model's address. The operator sets it with OPENAI_BASE_URL.")
        return given
