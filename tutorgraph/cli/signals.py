"""Ctrl-C, SIGTERM and a closed terminal all end a command in the same way."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.exit_code = 128 + number  # as shells report it


def stop(number: int) -> None:
    raise Stopped(number)


@contextmanager
def on_signal(react: Callable[[int], object]) -> Iterator[None]:
    heeded = [number for number in STOPPING if signal.getsignal(number) != signal.SIG_IGN]  # nohup stays in force
    earlier = {number: signal.signal(number, lambda number, _: react(number)) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
