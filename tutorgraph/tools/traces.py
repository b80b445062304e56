"""Shortening what a tool returned, for its trace."""

import json
from typing import Any

MARK = "…[cut]"


def cut(text: str, limit: int = 50_000) -> tuple[str, bool]:
    """The text in at most `limit` bytes of UTF-8, and whether anything was lost. JSON stays valid."""
    if size(text) <= limit:
        return text, False
    try:
        return cut_json(json.loads(text), limit), True
    except (ValueError, RecursionError):
        return cut_prose(text, limit), True


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def cut_prose(text: str, limit: int) -> str:
    mark = MARK if limit >= size(MARK) else ""
    kept = text.encode(errors="replace")[: limit - size(mark)].decode(errors="ignore")
    for boundary in ("\n\n", "\n", ". ", "。", " "):
        if (end := kept.rfind(boundary)) > 0.8 * len(kept):
            return kept[: end + len(boundary)] + mark
    return kept + mark


def cut_json(value: Any, limit: int) -> str:
    """Keeps the shape, and as much of each string and list as fits."""
    best, low, high = "0", 0, limit  # the shortest JSON there is, for a limit that nothing fits
    while low <= high:
        room = (low + high) // 2
        text = json.dumps(shrink(value, room), ensure_ascii=False)
        if size(text) <= limit:
            best, low = text, room + 1
        else:
            high = room - 1
    return best


def shrink(value: Any, room: int) -> Any:
    # Strings keep enough for an id or an address even when a list must lose most of its items.
    if isinstance(value, str):
        return value if len(value) <= max(room, 200) else value[: max(room, 200)] + MARK
    if isinstance(value, list):
        return [shrink(item, room) for item in value[:room]]
    if isinstance(value, dict):
        return {key: shrink(item, room) for key, item in list(value.items())[: room * 8]}
    return value
