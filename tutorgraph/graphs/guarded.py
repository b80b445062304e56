"""The compiled graph that callers get. LangGraph drops unknown keys, and the steps under way when new input comes,
before any node runs. So both are dealt with here, around `stream` and `get_state`."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphInterrupt
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Interrupt, StateSnapshot

from tutorgraph.runtime.pauses import FROM_CHAT, FROM_HOST, FROM_PYTHON, going_on, limits_in, one_pause, paused_values
from tutorgraph.state.options import Settings
from tutorgraph.state.record import Json, check_keys, parse

INTERRUPT = "__interrupt__"


class GuardedGraph(CompiledStateGraph[Any, Any, Any, Any]):
    def stream(self, input: Any, config: RunnableConfig | None = None, *, context: Any = None, **options: Any) -> Any:
        def chunks() -> Iterator[Any]:
            state = self.get_state(config or {}) if self.may_be_under_way(input, config) else None
            given, settings = self.admitted(input, config, context, state)
            with pause_view(given, state) as view:
                for chunk in super(GuardedGraph, self).stream(given, config, context=settings, **options):
                    yield from view(chunk)

        return chunks()

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, *, context: Any = None, **options: Any
    ) -> AsyncIterator[Any]:
        state = await self.aget_state(config or {}) if self.may_be_under_way(input, config) else None
        given, settings = self.admitted(input, config, context, state)
        stream: Any = super().astream(given, config, context=settings, **options)
        with pause_view(given, state) as view:
            async with aclosing(stream):
                async for chunk in stream:
                    for shown in view(chunk):
                        yield shown

    def get_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        return paused_snapshot(super().get_state(config, **options))

    async def aget_state(self, config: RunnableConfig, **options: Any) -> StateSnapshot:
        return paused_snapshot(await super().aget_state(config, **options))

    def may_be_under_way(self, given: Any, config: RunnableConfig | None) -> bool:
        has_thread = isinstance(self.checkpointer, BaseCheckpointSaver) and "thread_id" in configurable(config)
        return has_thread and not is_nested(config) and (given is None or isinstance(given, dict | Command))

    def admitted(
        self, given: Any, config: RunnableConfig | None, context: Any, state: StateSnapshot | None
    ) -> tuple[Any, Any]:
        """Return the input and the context to run with, or refuse them."""
        if is_nested(config) and context is None:
            # The host's state has keys of its own. Its limits are read at every resume, so that it can raise them.
            limits = limits_in(dict(given) if hasattr(given, "model_fields_set") else given)
            return given, {key: value for key, value in limits.items() if key != "yes"} or None
        if isinstance(given, dict) and not is_nested(config):
            check_keys(given, [*self.builder.schemas[self.builder.input_schema]], "The input")
        if not isinstance(context, dict | Settings | None):
            return given, context
        settings = parse(Settings, context or {}, "The context").model_dump(exclude_none=True)
        given, chosen = going_on(given, settings, state) if state and given is not None else (given, settings)
        return given, chosen or None


def configurable(config: RunnableConfig | None) -> Json:
    return ensure_config(config).get("configurable", {})


def is_nested(config: RunnableConfig | None) -> bool:
    return bool(configurable(config).get("checkpoint_ns"))


def as_interrupt(stop: Interrupt | Json) -> Interrupt:
    return Interrupt(**stop) if isinstance(stop, dict) else stop


def paused_snapshot(state: StateSnapshot) -> StateSnapshot:
    # The LangGraph server's saver gives interrupts back as dictionaries.
    tasks = [task._replace(interrupts=tuple(map(as_interrupt, task.interrupts))) for task in state.tasks]
    state = state._replace(tasks=tuple(tasks), interrupts=tuple(map(as_interrupt, state.interrupts)))
    # A step that paused once keeps that interrupt beside the result that it has had since.
    stops = [stop for task in state.tasks if task.result is None for stop in task.interrupts]
    if not (pause := one_pause(stops, FROM_CHAT if state.values.get("messages") else FROM_PYTHON)):
        return state
    tasks = [t._replace(interrupts=(pause,) * any(s.id == pause.id for s in t.interrupts)) for t in state.tasks]
    return state._replace(values=paused_values(state.values, pause), interrupts=(pause,), tasks=tuple(tasks))


@contextmanager
def pause_view(given: Any, state: StateSnapshot | None) -> Iterator[Callable[[Any], list[Any]]]:
    """Yield what turns a chunk of a stream into those to send, so that a pause shows once and in the state."""
    is_chat = (state and state.values.get("messages")) or (isinstance(given, dict) and given.get("messages"))
    advice = FROM_CHAT if is_chat else FROM_PYTHON
    pauses: list[Interrupt] = []
    told: set[tuple[Any, bool]] = set()

    def shown(data: Any, stops: Any, place: Any) -> tuple[Any, Any]:
        is_values = isinstance(data, dict) and isinstance(data.get("status"), str)
        if pause := one_pause(stops, advice):
            pauses.append(pause)
            stops = () if (place, is_values) in told else (pauses[0],)
            told.add((place, is_values))
        return (paused_values(data, pauses[0]) if pauses and is_values else data), stops

    def view(chunk: Any) -> list[Any]:
        if isinstance(chunk, dict) and chunk.get("type") == "values" and "ns" in chunk:  # version="v2"
            data, stops = shown(chunk["data"], chunk.get("interrupts", ()), chunk["ns"])
            return [chunk | {"data": data, "interrupts": stops}]
        is_part = isinstance(chunk, dict) and {"ns", "data"} <= chunk.keys()
        parts = (chunk["ns"], chunk["data"]) if is_part else chunk if isinstance(chunk, tuple) else (chunk,)
        head, data = parts[:-1], parts[-1]
        if not isinstance(data, dict) or not (pauses or data.get(INTERRUPT)):
            return [chunk]
        new, stops = shown(data, data.get(INTERRUPT, ()), head)
        if data.get(INTERRUPT) and not stops:
            return []
        new = new | {INTERRUPT: stops} if stops else new
        return [chunk | {"data": new} if is_part else (*head, new) if head else new]

    try:
        yield view
    except GraphInterrupt as stopped:  # which only a graph inside a host's raises
        pause = one_pause(stopped.args[0], FROM_HOST)
        raise (GraphInterrupt((pause,)) if pause else stopped) from None


def guarded(graph: CompiledStateGraph[Any, Any, Any, Any]) -> GuardedGraph:
    return GuardedGraph(**{name: value for name, value in vars(graph).items() if name != "__orig_class__"})
