"""The one adapter between LangGraph and our steps: it supplies the session, turns a pause into an interrupt, and
lets `invoke` run the same code as `ainvoke`."""

import asyncio
import inspect
import os
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.graph import StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import interrupt

from tutorgraph.errors import Paused
from tutorgraph.runtime.environment import Environment
from tutorgraph.runtime.session import Session, step_warnings
from tutorgraph.state.options import Hold, Run, Settings
from tutorgraph.state.threads import Update, replace_with

T = TypeVar("T")
Key = tuple[asyncio.AbstractEventLoop, str]
Graph = StateGraph[Any, Any, Any, Any]
Routes = dict[Hashable, str]  # an edge's label, and the node that it leads to
Node = Callable[[Any, Session], Any]
STARTING = threading.Lock()
RUN_FIELDS = set(Run.model_fields)
SETTINGS = set(Settings.model_fields)
LINGER_S = 2  # a session outlives the gap between two steps, and with it the connection to the model


@cache
def background_loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="tutorgraph", daemon=True).start()
    return loop


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Runs it for a synchronous caller, whose context variables go with it."""
    with STARTING:
        loop = background_loop(os.getpid())
    future = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return future.result()
    finally:
        future.cancel()  # on Ctrl-C


@dataclass
class Lease:
    session: Session
    steps: int = 0
    lingering: asyncio.Task[None] | None = None


class Wiring:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.leases: dict[Key, Lease] = {}

    def add(self, graph: Graph, /, **nodes: Node) -> None:
        """Add nodes as `name=function`. Stored threads hold the name, so it stays when the function is renamed."""
        for name, node in nodes.items():
            graph.add_node(name, NodeRunner(name, node, self, last=False))

    def add_last(self, graph: Graph, /, **nodes: Node) -> None:
        """Add nodes that end a run, and so close its session."""
        for name, node in nodes.items():
            graph.add_node(name, NodeRunner(name, node, self, last=True))

    @asynccontextmanager
    async def session(self, run: Run, last: bool) -> AsyncIterator[Session]:
        """Steps of one run share a session, which is closed once the graph stops."""
        context = get_runtime().context
        # Inside a host's graph, the context is the host's.
        overrides: Update = (
            context.model_dump(include=SETTINGS, exclude_none=True) if isinstance(context, Settings) else {}
        )
        key = (asyncio.get_running_loop(), f"{run.model_dump_json(include=RUN_FIELDS)}{overrides}")
        if key not in self.leases:
            stored = run.model_copy(update={"run_id": self.environment.stored_id(run.run_id)})
            self.leases[key] = Lease(Session(stored, self.environment, overrides))
        lease = self.leases[key]
        if lease.lingering:
            lease.lingering.cancel()
            lease.lingering = None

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
                lease.lingering = asyncio.create_task(self.linger(key, lease))

    async def linger(self, key: Key, lease: Lease) -> None:
        """A task, not a timer: `asyncio.run` cancels it as it ends, and so closes the session while it still can."""
        try:
            await asyncio.sleep(LINGER_S)
        finally:
            if lease.lingering is asyncio.current_task():  # else a step has taken the session up again
                await self.leases.pop(key).session.aclose()


def branch(graph: Graph, source: str, choose: Callable[[Any], Any], routes: Routes) -> None:
    graph.add_conditional_edges(source, Choice(choose), routes)


class Choice(Runnable[Any, Any]):
    """An edge's function, run in place. LangGraph would trace it and hand it to a thread, at ten times its cost."""

    def __init__(self, choose: Callable[[Any], Any]) -> None:
        self.choose, self.name = choose, choose.__name__

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return self.choose(input)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return self.choose(input)


class NodeRunner(Runnable[Any, Update]):
    def __init__(self, name: str, node: Node, wiring: Wiring, last: bool) -> None:
        self.name, self.node, self.wiring, self.last = name, node, wiring, last

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Update:
        return wait_for(self.ainvoke(input))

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
                    # A step that sets `warnings` itself is clearing those of an earlier run.
                    told = replace_with(warnings) if "warnings" in update else warnings
                    return update | {"warnings": told} if told else update

    async def run(self, state: Any, session: Session) -> Update:
        if isinstance(hold := get_runtime().context, Hold):
            raise Paused(hold.cause, hold.reason)
        is_async = inspect.iscoroutinefunction(self.node)
        update: Update = await (self.node(state, session) if is_async else asyncio.to_thread(self.node, state, session))
        return update
