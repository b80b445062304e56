"""What the program that builds a graph supplies, and how far it trusts the graph's callers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever

from tutorgraph.errors import InputError


def operator_root() -> Path:
    return Path(os.environ.get("TUTORGRAPH_ROOT") or ".").expanduser().resolve()


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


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
        if self.root is None:
            return Path(given).expanduser().absolute()
        root = self.root.resolve()
        path = (root / given).resolve()
        if not path.is_relative_to(root):
            raise InputError(f"'{given}' is outside the folder that this server may use (TUTORGRAPH_ROOT).")
        if any(part.startswith(".") for part in path.relative_to(root).parts):
            raise InputError(f"'{given}' is hidden, and this server does not use hidden files or folders.")
        return path

    def source(self, given: str) -> str:
        return given if is_url(given) else str(self.path(given))

    def address(self, given: str | None) -> str | None:
        own = os.environ.get("OPENAI_BASE_URL", "")
        if self.root is not None and given and given.rstrip("/") != own.rstrip("/"):
            raise InputError("A client cannot choose the model's address. The operator sets it with OPENAI_BASE_URL.")
        return given
