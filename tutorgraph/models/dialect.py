"""What a server accepts, learned from its refusals and its replies."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from tutorgraph.models.caching import CacheStyle

REASONING_ROOM, MOST_REASONING_ROOM = 4096, 32_768
CAP_LIMIT = re.compile(r"(?:\[1, ?|at most |less than or equal to |<= ?|> |maximum (?:value )?(?:is|of) )`?(\d{3,})")
# From either end, the levels to try in turn when one is refused.
EFFORT_LADDERS = (["none", "minimal", "low"], ["max", "xhigh", "high"], ["medium"])
ALL_EFFORTS = [effort for ladder in EFFORT_LADDERS for effort in ladder]
# How DeepSeek, DashScope and the chat templates of vLLM and llama.cpp are told not to think.
THINKING_SWITCHES = {
    "thinking": {"type": "disabled"},
    "enable_thinking": False,
    "chat_template_kwargs": {"enable_thinking": False},
}
Changes = dict[str, Any]


@dataclass(frozen=True)
class Dialect:
    format: Literal["json_schema", "json_object"] | None = "json_schema"
    schema_bounds: bool = True
    cap_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"  # Ollama silently ignores the second
    largest_cap: int | None = None
    temperature: bool = True
    system_role: bool = True
    pictures: bool = True
    stream: bool = True
    stream_usage: bool = True
    opaque: bool = False  # see Width
    cache: CacheStyle | None = None  # None while the server shows no need of marks
    thinking_off: bool = False  # it refuses our requests unless thinking is off
    thinking_switches: bool | None = None  # True once it has thought against our wish; False if it refuses them
    refused_efforts: list[str] = field(default_factory=list)
    add_version: bool = False  # the address lacks its /v1
    reasoning_room: int = 0  # added to every cap; above 0 once the model has been seen to think

    def nearest_effort(self, wanted: str | None) -> str | None:
        ladder = next((ladder[ladder.index(wanted) :] for ladder in EFFORT_LADDERS if wanted in ladder), [])
        return next((effort for effort in ladder if effort not in self.refused_efforts), None)


def lesson(refusal: str, sent: Dialect, options: Changes) -> Changes:
    """The change to the dialect that a refusal calls for; empty if it names none of the options that we sent."""

    def names(pattern: str) -> bool:
        return bool(re.search(pattern, refusal, re.I))

    if names("thinking|chat_template_kwargs") and "thinking" in options:
        return {"thinking_switches": False}
    if names("enable_thinking") and not sent.thinking_off:
        return {"thinking_off": True}
    if names(r"max_(completion_|output_|new_)?tokens"):
        if (limit := CAP_LIMIT.search(refusal)) and int(limit[1]) < options[sent.cap_name]:
            return {"largest_cap": int(limit[1])}
        if sent.cap_name == "max_tokens" and names("max_completion_tokens|unsupported|not supported|unknown"):
            # Only models that reason refuse the old name, and their cap must cover the reasoning.
            return {"cap_name": "max_completion_tokens", "reasoning_room": max(sent.reasoning_room, REASONING_ROOM)}
    if names("temperature") and sent.temperature:
        return {"temperature": False}
    if names("reasoning|think") and (effort := options.get("reasoning_effort")):
        return {"refused_efforts": [*sent.refused_efforts, effort] if names(rf"\b{effort}\b") else ALL_EFFORTS}
    if names("cache") and sent.cache not in (None, "refused"):
        return {"cache": "refused"}
    if names("stream_options|include_usage") and "stream_options" in options:
        return {"stream_usage": False}
    if names(r"\bstream(ing)?\b.{0,80}(support|verified)|(support|verified).{0,80}\bstream") and sent.stream:
        return {"stream": False}
    if names("m(in|ax)Items|maxLength") and "response_format" in options and sent.schema_bounds:
        return {"schema_bounds": False}
    if names(r"response.?format|json.?(schema|object|mode)|schema|structured output|grammar"):
        return simpler_format(sent) if "response_format" in options else {}
    if names(r"system.{0,20}(role|message|prompt)|role.{0,60}system|developer instruction") and sent.system_role:
        return {"system_role": False}
    return {}


def trials(sent: Dialect, options: Changes) -> list[Changes]:
    """What to leave out in turn when a refusal names nothing: each optional thing that we sent, and then all."""
    suspects: list[tuple[object, Changes]] = [
        ("response_format" in options, simpler_format(sent)),
        ("thinking" in options, {"thinking_switches": False}),
        ("reasoning_effort" in options, {"refused_efforts": ALL_EFFORTS}),
        (sent.cache not in (None, "refused"), {"cache": "refused"}),
        ("stream_options" in options, {"stream_usage": False}),
    ]
    each = [changes for was_sent, changes in suspects if was_sent]
    return [*each, {name: value for changes in each for name, value in changes.items()}] if each[1:] else each


def simpler_format(sent: Dialect) -> Changes:
    return {"format": "json_object" if sent.format == "json_schema" else None}


def more_reasoning_room(sent: Dialect) -> int:
    return min(max(REASONING_ROOM, 3 * sent.reasoning_room), MOST_REASONING_ROOM)
