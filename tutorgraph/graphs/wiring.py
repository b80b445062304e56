"""The one adapter between LangGraph and our steps: it supplies the session, turns a pause into an interrupt, and
lets `invoke` run the same code as `ainvoke`."""

import asyncio
import inspect
import threading
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.graph import StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import interrupt

from tutorgraph.errors import Paused
from tutorgraph.nodes.environment import Environment
from tutorgraph.nodes.session import Session, step_warnings
from tutorgraph.state.options import Run, Settings
from tutorgraph.state.threads import Update

Graph = StateGraph[Any, Any, Any, Any]
Routes = dict[Hashable, str]  # an edge's label, and the node that it leads to
Node = Callable[[Any, Session], Any]
RUN_FIELDS = set(Run.model_fields)
LINGER_S = 2  # a session outlives the gap between two steps, and with it the connection to the model


@cache
def background_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="tutorgraph", daemon=True).start()
    return loop


@dataclass
class Lease:
    session: Session
    steps: int = 0
    timer: asyncio.TimerHandle | None = None


class Wiring:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.leases: dict[tuple[asyncio.AbstractEventLoop, str], Lease] = {}
        self.closing: set[asyncio.Task[None]] = set()
        self.starting = threading.Lock()

    def add(self, graph: Graph, *nodes: Node, last: bool = False) -> None:
        for node in nodes:
            graph.add_node(node.__name__, Step(node, self, last))

    @asynccontextmanager
    async def session(self, run: Run, last: bool) -> AsyncIterator[Session]:
        """Steps of one run share a session, which is closed once the graph stops."""
        context = get_runtime().context
        # Inside a host's graph, the context is the host's.
        overrides: Update = context.model_dump(exclude_none=True) if isinstance(context, Settings) else {}
        loop = asyncio.get_running_loop()
        key = (loop, f"{run.model_dump_json(include=RUN_FIELDS)}{overrides}")
        if key not in self.leases:
            self.leases[key] = Lease(Session(run, self.environment, overrides))
        lease = self.leases[key]
        if lease.timer:
            lease.timer.cancel()

        def expire() -> None:
            task = loop.create_task(self.leases.pop(key).session.aclose())
            self.closing.add(task)
            task.add_done_callback(self.closing.discard)

        lease.steps += 1
        stopping = True
        try:
            yield lease.session
            stopping = last
        finally:
            lease.steps -= 1
            if not lease.steps and stopping:
                await self.leases.pop(key).session.aclose()
            elif not lease.steps:
                if lease.session.gateway:
                    lease.session.gateway.idle()
                lease.timer = loop.call_later(LINGER_S, expire)


class Step(Runnable[Any, Update]):
    def __init__(self, node: Node, wiring: Wiring, last: bool) -> None:
        self.node, self.wiring, self.last, self.name = node, wiring, last, node.__name__

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Update:
        with self.wiring.starting:
            loop = background_loop()
        return asyncio.run_coroutine_threadsafe(self.ainvoke(input), loop).result()

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Update:
        warnings: list[str] = []
        step_warnings.set(warnings)
        async with self.wiring.session(input.run, self.last) as session:
            while True:
                try:
                    update = await self.run(input, session)
                except Paused as pause:
                    # Unlike an error, an interrupt lets the calls in flight beside this one finish.
                    interrupt({"kind": "paused", "cause": pause.cause, "summary": str(pause)})
                else:
                    return {"warnings": warnings, **update} if warnings else update

    async def run(self, state: Any, session: Session) -> Update:
        is_async = inspect.iscoroutinefunction(self.node)
        update: Update = await (self.node(state, session) if is_async else asyncio.to_thread(self.node, state, session))
        return update
