"""LangGraph's savers, set up for many small checkpoints. A thread is stored under its run id."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

import zstandard
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from tutorgraph.checkpoints.database import connect_postgres, connect_sqlite, database_url, storage_errors
from tutorgraph.checkpoints.locks import advisory_lock
from tutorgraph.checkpoints.threads import Thread
from tutorgraph.home import run_folder

COMPRESSED = "+zstd"
WORTH_COMPRESSING = 500  # bytes
SETUP_LOCK = 0x7361766572


class CompressingSerializer(JsonPlusSerializer):
    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        kind, data = super().dumps_typed(obj)
        return (kind + COMPRESSED, zstandard.compress(data, 1)) if len(data) > WORTH_COMPRESSING else (kind, data)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, payload = data
        if kind.endswith(COMPRESSED):
            data = kind.removesuffix(COMPRESSED), zstandard.decompress(payload)
        return super().loads_typed(data)


class Awaitable(BaseCheckpointSaver[str]):
    """Lets a synchronous saver serve an asynchronous run, so that one connection does for both."""

    async def perform(self, method: Any, *arguments: Any) -> Any:
        with storage_errors():
            return await asyncio.to_thread(method, *arguments)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        found: CheckpointTuple | None = await self.perform(self.get_tuple, config)
        return found

    async def aput(self, *arguments: Any) -> Any:
        return await self.perform(self.put, *arguments)

    async def aput_writes(self, *arguments: Any) -> None:
        await self.perform(self.put_writes, *arguments)


class EmbeddedSaver(Awaitable, SqliteSaver):
    async def perform(self, method: Any, *arguments: Any) -> Any:
        # A commit takes less time than handing it to another thread would.
        with storage_errors():
            return method(*arguments)

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        # SqliteSaver commits after an error too, so a full disk could leave half of a step's writes, taken for all.
        with self.lock, self.conn:
            self.setup()
            with closing(self.conn.cursor()) as cursor:
                yield cursor


def postgres_saver(connection: Any) -> BaseCheckpointSaver[str]:
    from langgraph.checkpoint.postgres import PostgresSaver

    class SharedSaver(Awaitable, PostgresSaver):
        pass

    saver = SharedSaver(connection, serde=CompressingSerializer())
    advisory_lock(connection, SETUP_LOCK, patience=60)
    saver.setup()
    connection.execute("SELECT pg_advisory_unlock(%s)", [SETUP_LOCK])
    return saver


@contextmanager
def open_saver(thread: Thread, connection: Any = None) -> Iterator[BaseCheckpointSaver[str]]:
    """`connection` is what `locked` yields; a reader needs none."""
    with ExitStack() as opened:
        with storage_errors():
            if url := database_url():
                saver = postgres_saver(connection or opened.enter_context(closing(connect_postgres(url))))
            else:
                file = opened.enter_context(closing(connect_sqlite(run_folder(thread.run_id) / "checkpoints.sqlite")))
                saver = EmbeddedSaver(file, serde=CompressingSerializer())
        yield saver


def thread_config(thread: Thread) -> RunnableConfig:
    return {"configurable": {"thread_id": thread.run_id}}


def stored_document(thread: Thread) -> dict[str, Any] | None:
    """The book or report in the latest checkpoint, read without building a graph."""
    with open_saver(thread) as saver, storage_errors():
        latest = saver.get(thread_config(thread))
    return latest["channel_values"].get(thread.product) if latest else None
