"""Optional embeddings: keeping a vector for each passage, and mixing their scores with BM25's."""

import json
import os
import sqlite3
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tutorgraph.errors import InputError, ServiceError
from tutorgraph.retrieval.bm25 import SEARCHED, Scores
from tutorgraph.retrieval.store import put_setting, setting
from tutorgraph.text.terms import UNSPACED_RUN

BATCH = 64
LONGEST_INPUT = 4000  # characters
STORED = "<f2"
WEIGHT = 0.5
Matrix = NDArray[np.float32]


class Embedder(Protocol):
    """The part of LangChain's Embeddings that is used."""

    def embed_documents(self, texts: list[str]) -> list[list[float]]: ...

    def embed_query(self, text: str) -> list[float]: ...


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible embeddings service. Its key is read from the environment, and never stored."""

    model: str
    base_url: str

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        import httpx
        import openai

        service = f"The embeddings service at {self.base_url}"
        try:
            return client(self, self.key()).embed_documents(texts)
        except openai.APIStatusError as error:
            remedy = f"Check the key, and that it serves the model '{self.model}'."
            raise ServiceError(f"{service} answered {error.status_code}. {remedy}") from None
        except (openai.APIError, httpx.InvalidURL):
            raise ServiceError(f"{service} did not answer. Check the address, and that it is running.") from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise ServiceError(f"{service} sent something other than embeddings. Check the address.") from None

    def key(self) -> str:
        # The chat server's key is not for another server's eyes.
        shared = (os.environ.get("OPENAI_BASE_URL") or self.base_url).rstrip("/") == self.base_url.rstrip("/")
        key = os.environ.get("TUTORGRAPH_EMBEDDINGS_API_KEY") or (shared and os.environ.get("OPENAI_API_KEY"))
        return (key or "none").strip()


@cache
def client(endpoint: Endpoint, key: str) -> Embedder:
    """One for the life of the process, since making one takes longer than a request does."""
    from langchain_openai import OpenAIEmbeddings

    settings = {"model": endpoint.model, "base_url": endpoint.base_url, "api_key": key, "timeout": 120}
    # Other servers than OpenAI's take text, not tokens, and may not know base64.
    portable = {"check_embedding_ctx_length": False, "model_kwargs": {"encoding_format": "float"}}
    return OpenAIEmbeddings.model_validate(settings | portable)


def named_endpoint(model: str | None = None, base_url: str | None = None) -> Endpoint | None:
    model = model or os.environ.get("TUTORGRAPH_EMBEDDINGS")
    base_url = base_url or os.environ.get("TUTORGRAPH_EMBEDDINGS_URL") or os.environ.get("OPENAI_BASE_URL")
    if not model or model == "none":
        return None
    if base_url and ("@" in base_url or not base_url.startswith(("http://", "https://"))):
        raise InputError("The embeddings address must start with http:// or https://, and hold no password.")
    return Endpoint(model, base_url or "https://api.openai.com/v1")


def identity(embedder: Embedder) -> dict[str, str]:
    """Vectors from different models must never be compared."""
    if isinstance(embedder, Endpoint):
        return {"model": embedder.model, "base_url": embedder.base_url}
    model = getattr(embedder, "model", None) or getattr(embedder, "model_name", None)
    return {"model": model if isinstance(model, str) else type(embedder).__name__}


def embedder_for(database: sqlite3.Connection, given: Embedder | None) -> Embedder | None:
    """What can embed a query for this index."""
    stored = setting(database, "embeddings")
    if stored and given and identity(given)["model"] == stored["model"]:
        return given
    return Endpoint(**stored) if stored and "base_url" in stored else None


def unit_vectors(vectors: list[list[float]], count: int, width: int | None = None) -> Matrix:
    try:
        matrix = np.array(vectors, np.float32).reshape(count, width or -1)
    except (TypeError, ValueError):
        matrix = np.zeros((0, 0), np.float32)
    if len(vectors) != count or not matrix.size or not np.isfinite(matrix).all():
        raise ServiceError("The embeddings model sent vectors of the wrong number or size. Check which model it is.")
    unit: Matrix = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
    return unit


def forget_vectors(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM vectors")
    database.execute("DELETE FROM settings WHERE name = 'embeddings'")


def update_vectors(database: sqlite3.Connection, embedder: Embedder) -> None:
    """Embeds the passages that have no vector. Each batch is committed, so that none is paid for twice."""
    if setting(database, "embeddings", {}).get("model") != identity(embedder)["model"]:
        forget_vectors(database)
    put_setting(database, "embeddings", identity(embedder))
    query = f"SELECT min(row) {SEARCHED} AND id NOT IN (SELECT id FROM vectors) GROUP BY id ORDER BY length(text)"
    waiting = [row for (row,) in database.execute(query)]
    for start in range(0, len(waiting), BATCH):
        query = "SELECT id, headings, text FROM passages WHERE row IN (SELECT value FROM json_each(?))"
        batch = database.execute(query, [json.dumps(waiting[start : start + BATCH])]).fetchall()
        texts = ["\n".join([*json.loads(headings)[-1:], text])[:LONGEST_INPUT] for _, headings, text in batch]
        width = database.execute("SELECT length(vector) / 2 FROM vectors LIMIT 1").fetchone()
        matrix = unit_vectors(embedder.embed_documents(texts), len(texts), width and width[0]).astype(STORED)
        rows = [(key, vector.tobytes()) for (key, *_), vector in zip(batch, matrix, strict=True)]
        database.executemany("INSERT INTO vectors VALUES (?, ?)", rows)
        database.execute("COMMIT")
        database.execute("BEGIN IMMEDIATE")


def load_vectors(database: sqlite3.Connection, size: int) -> Matrix:
    """One vector for each row, and zeros where there is none."""
    width = database.execute("SELECT length(vector) / 2 FROM vectors LIMIT 1").fetchone()
    matrix = np.zeros((size, width[0] if width else 0), np.float32)
    for row, vector in database.execute("SELECT row, vector FROM passages JOIN vectors USING (id)"):
        if row < size:
            matrix[row] = np.frombuffer(vector, STORED)
    return matrix


def fused(query: str, words: Scores, meaning: Scores) -> Scores:
    """Both on a scale of 0 to 1, then mixed. `meaning` is NaN for a row with no vector."""
    known = ~np.isnan(meaning)
    if not known.any():
        return words
    low, high = meaning[known].min(), meaning[known].max()
    closeness = np.where(known, (meaning - low + 1e-6) / (high - low + 1e-6), 0)
    # Many models know only English, and rank Chinese nearly at random: there they order only what no word matches.
    weight = 1e-6 if UNSPACED_RUN.search(query) else WEIGHT
    mixed: Scores = (1 - weight) * words / (words.max() or 1) + weight * closeness
    return mixed
