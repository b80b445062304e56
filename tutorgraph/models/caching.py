"""Getting a prompt's opening cached: by sending one call ahead, and by the marks that some providers need."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from tutorgraph.state.record import Json
from tutorgraph.text.identifiers import digest

CacheStyle = Literal["breakpoint", "cache_control", "refused"]
# OpenAI's mark and Anthropic's, each with the number that it reads in one request.
MARKS: dict[str | None, tuple[Json, int]] = {
    "breakpoint": ({"prompt_cache_breakpoint": {"mode": "explicit"}}, 80),
    "cache_control": ({"cache_control": {"type": "ephemeral"}}, 4),
}
BOUNDARY = re.compile(r"(?<=</passage>)|(?=\n\n<text>)")
KEYED_CHARACTERS = 4000  # about the 1,024 tokens of the shortest opening that is cached
HEAD_START_S = 4  # a server that does not stream has read the prompt by then


class Openings:
    """Calls that are sent together all miss the cache, so those that share an opening wait until one has been read."""

    def __init__(self) -> None:
        self._read: dict[str, asyncio.Event] = {}

    @asynccontextmanager
    async def turn(self, user: str) -> AsyncIterator[None]:
        if len(opening := user.rpartition("<task ")[0]) < KEYED_CHARACTERS:
            yield
            return
        if (key := digest(opening)) in self._read:
            await self._read[key].wait()
        read = self._read.setdefault(key, asyncio.Event())
        try:
            yield
        finally:
            read.set()

    def mark_read(self, user: str) -> None:
        if read := self._read.get(digest(user.rpartition("<task ")[0])):
            read.set()


def style_for(model: str) -> CacheStyle:
    return "cache_control" if "claude" in model.lower() else "breakpoint"


def marked_parts(text: str, style: CacheStyle | None) -> list[Json]:
    """Split after each passage, and before a section's text and the task: another prompt may share it up to there."""
    task = text.rfind("<task ")
    if style not in MARKS or task <= 0:
        return [{"type": "text", "text": text}]
    mark, most = MARKS[style]
    opening = BOUNDARY.split(text[:task].rstrip())
    parts: list[Json] = [{"type": "text", "text": piece} for piece in opening if piece]
    for part in parts[-most:]:
        part |= mark
    return [*parts, {"type": "text", "text": text[sum(map(len, opening)) :]}]


def cache_options(text: str, style: CacheStyle | None) -> Json:
    """In explicit mode, nothing unmarked is written to the cache at the higher price."""
    if style != "breakpoint":
        return {}
    key = digest(text.partition("<task ")[0][:KEYED_CHARACTERS], length=32)
    return {"prompt_cache_key": key, "prompt_cache_options": {"mode": "explicit"}}
