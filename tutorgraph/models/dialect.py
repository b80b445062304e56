"""What a server accepts, learned from its refusals and never from the model's name."""

import re
from dataclasses import dataclass
from typing import Any, Literal

REASONING_ROOM, MOST_REASONING_ROOM = 4096, 32_768
CAP_LIMIT = re.compile(r"(?:\[1, ?|at most |less than or equal to |<= ?|> |maximum (?:value )?(?:is|of) )`?(\d{3,})")


@dataclass(frozen=True)
class Dialect:
    format: Literal["json_schema", "json_object"] | None = "json_schema"
    cap_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"  # Ollama silently ignores the second
    largest_cap: int | None = None
    temperature: bool = True
    system_role: bool = True
    thinking_off: bool = False
    add_version: bool = False  # the address lacks its /v1
    reasoning_room: int = 0  # added to every cap


def lesson(refusal: str, sent: Dialect, cap: int, formatted: bool) -> dict[str, Any]:
    """The change to the dialect that a refusal calls for; empty if it names nothing that we sent."""

    def names(pattern: str) -> bool:
        return bool(re.search(pattern, refusal, re.I))

    if names("enable_thinking") and not sent.thinking_off:
        return {"thinking_off": True}
    if names(r"max_(completion_|output_|new_)?tokens"):
        if (limit := CAP_LIMIT.search(refusal)) and int(limit[1]) < cap:
            return {"largest_cap": int(limit[1])}
        if sent.cap_name == "max_tokens" and names("max_completion_tokens|unsupported|not supported|unknown"):
            # Only models that reason refuse the old name, and their cap must cover the reasoning.
            return {"cap_name": "max_completion_tokens", "reasoning_room": max(sent.reasoning_room, REASONING_ROOM)}
    if names("temperature") and sent.temperature:
        return {"temperature": False}
    if names(r"response.?format|json.?(schema|object|mode)|schema|structured output|grammar") and formatted:
        return simpler_format(sent)
    if names(r"system.{0,20}(role|message|prompt)|role.{0,60}system|developer instruction") and sent.system_role:
        return {"system_role": False}
    return {}


def simpler_format(sent: Dialect) -> dict[str, Any]:
    return {"format": "json_object" if sent.format == "json_schema" else None}


def more_reasoning_room(sent: Dialect) -> int:
    return min(max(REASONING_ROOM, 3 * sent.reasoning_room), MOST_REASONING_ROOM)
