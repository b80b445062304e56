"""One thread's graph on its saver: what to send it next, and how to stop it without waste."""

import asyncio
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from langgraph.types import Command, StateSnapshot

from tutorgraph.checkpoints.database import storage_errors
from tutorgraph.checkpoints.savers import open_saver, thread_config
from tutorgraph.checkpoints.threads import Thread, save_thread
from tutorgraph.cli.console import say
from tutorgraph.cli.progress import Progress
from tutorgraph.cli.signals import Stopped, on_signal
from tutorgraph.graphs.public import compiled
from tutorgraph.models.gateway import pause_all
from tutorgraph.runtime.environment import Environment
from tutorgraph.runtime.wiring import Wiring
from tutorgraph.state.options import Settings

GRACE_SECONDS = 5  # less than the 10 that Docker allows between SIGTERM and SIGKILL


class ThreadGraph:
    def __init__(self, thread: Thread, graph: Any, loop: asyncio.AbstractEventLoop, said: set[str]) -> None:
        self.thread, self.graph, self.loop, self.said = thread, graph, loop, said
        self.config = thread_config(thread)
        self.signals: list[int] = []

    def invoke(self) -> StateSnapshot:
        """Runs to the next confirmation, pause or end."""
        running = self.loop.create_task(self.stream(self.next_input()))
        with on_signal(lambda number: self.loop.call_soon_threadsafe(self.wind_down, number, running)):
            self.loop.run_until_complete(asyncio.wait([running]))
        if running.cancelled() or running.exception():
            self.loop.set_exception_handler(lambda *_: None)  # complaints of unclosed clients would bury the cause
        if not running.cancelled():
            running.result()
        state = self.state()
        if self.signals and (running.cancelled() or state.tasks):
            raise Stopped(self.signals[0])
        return state

    def state(self) -> StateSnapshot:
        with storage_errors():
            state: StateSnapshot = self.graph.get_state(self.config)
        return state

    def next_input(self) -> Any:
        """A request or an answer is sent again for as long as the checkpoints show that it has not arrived."""
        thread, state = self.thread, self.state()
        latest = state.config["configurable"].get("checkpoint_id", "")
        if thread.request and thread.request_follows is None:
            thread.request_follows = latest
            save_thread(thread)
        if thread.request and thread.request_follows == latest:
            return thread.request
        if thread.question and thread.answer and thread.question["id"] in {stop.id for stop in state.interrupts}:
            return Command(resume={thread.question["id"]: thread.answer})
        return None

    async def stream(self, given: Any) -> None:
        settings = Settings(**self.thread.settings)
        if isinstance(given, Command) and self.thread.answer != {"action": "accept"}:
            settings.yes = False  # or the step would accept without looking at the answer
        with Progress(self.thread, self.said) as progress:
            async for _, event in self.graph.astream(
                given, self.config, context=settings, stream_mode="custom", subgraphs=True, durability="sync"
            ):
                progress.show(event)

    def wind_down(self, number: int, running: "asyncio.Task[None]") -> None:
        """Replies on their way are paid for, so they get a moment to arrive. A second signal does not wait."""
        self.signals.append(number)
        if len(self.signals) == 1 and self.thread.settings.get("model"):
            say(f"Stopping. Replies that arrive within {GRACE_SECONDS} s are kept; Ctrl-C again stops at once.")
            pause_all("stopped", "The run was stopped.")
            self.loop.call_later(GRACE_SECONDS, running.cancel)
        else:
            running.cancel()

    def withdraw_request(self) -> None:
        """Makes the checkpoint from before a refused change the latest again."""
        if earlier := self.thread.request_follows:
            with storage_errors():
                config = {"configurable": self.config["configurable"] | {"checkpoint_ns": "", "checkpoint_id": earlier}}
                self.graph.update_state(config, None, as_node="__copy__")


@contextmanager
def open_graph(thread: Thread, connection: Any, said: set[str]) -> Iterator[ThreadGraph]:
    # Not the guarded graph: the terminal checks its own input, and gives its own advice at a pause.
    if thread.kind == "book":
        from tutorgraph.graphs.book import build_book as build
    else:
        from tutorgraph.graphs.research import build_research as build
    # Not asyncio.run, which on the way out waits for every worker thread, even after Ctrl-C.
    with open_saver(thread, connection) as saver, closing(asyncio.new_event_loop()) as loop:
        try:
            yield ThreadGraph(thread, compiled(build(Wiring(Environment())), saver, thread.kind), loop, said)
        finally:
            if lingering := asyncio.all_tasks(loop):  # such as the one that keeps a session open between steps
                for task in lingering:
                    task.cancel()
                loop.run_until_complete(asyncio.wait(lingering, timeout=1))
