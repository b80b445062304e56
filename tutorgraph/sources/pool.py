"""Reading many files at once, each in one of a few parser processes."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Self

from tutorgraph.sources.discovery import Found
from tutorgraph.sources.parts import Reading, SourceFile, Unreadable
from tutorgraph.sources.reading import ParserProcess

MOST_PARSERS = 8


class ParserPool:
    def __init__(self, load: Callable[[Found], SourceFile]) -> None:
        self.load = load
        self.parsers = [ParserProcess() for _ in range(min(os.cpu_count() or 1, MOST_PARSERS))]
        self.threads = ThreadPoolExecutor(len(self.parsers))
        self.idle: SimpleQueue[ParserProcess] = SimpleQueue()
        for parser in self.parsers:
            self.idle.put(parser)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        for parser in self.parsers:
            parser.kill()
        self.threads.shutdown()
        for parser in self.parsers:
            parser.stop()

    def readings(self, files: Sequence[Found]) -> Iterator[Reading | Unreadable]:
        """Yield each file's reading, or why there is none, in order."""
        waiting = deque(self.threads.submit(self.read, file) for file in files)
        while waiting:
            yield waiting.popleft().result()

    def read(self, file: Found) -> Reading | Unreadable:
        parser = self.idle.get()
        try:
            return parser.read(self.load(file))
        except Unreadable as error:
            return error
        finally:
            self.idle.put(parser)
