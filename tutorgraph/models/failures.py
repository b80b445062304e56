"""What an error from a model server means. Servers agree on little, so its words count as much as its status."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

Kind = Literal[
    "key",
    "credit",
    "model",  # no such model, or no such address
    "overflow",  # the request is too large
    "spent",  # the cap went on reasoning
    "filtered",
    "rate",  # wait, and send fewer at once
    "crowded",  # may be caused by our other calls
    "unreachable",
    "silent",
    "down",
    "rejected",  # something in the request, which the dialect may avoid
]

# The first match wins.
WORDINGS: list[tuple[Kind, str]] = [
    ("overflow", r"request too large"),  # OpenAI sends it as a 429
    ("credit", r"free allocated quota|PerDay"),
    ("rate", r"allocated quota|#token-limit|RESOURCE_EXHAUSTED|loading model"),  # passing limits that speak of quota
    ("credit", r"insufficient[_ ](quota|balance|credits?|funds)|arrearage|credit balance|more credits|余额不足"),
    ("credit", r"billing_(hard_limit|not_active)|exceeded your current quota|key limit exceeded"),
    ("credit", r"reached your (specified )?(workspace )?API usage limits?"),
    ("key", r"(invalid|incorrect)[_ ](x-)?api[_ -]?key|api[_ ]key (not valid|expired)|valid api key"),
    ("filtered", r"content_filter|content_policy|data_?inspection_?failed|content exists risk|flagged"),
    ("spent", r"output limit was reached|must be greater than .?thinking"),
    ("rejected", r"max_\w*tokens.? must be (less|at most)"),
    ("crowded", r"context size has been exceeded"),  # llama.cpp's slots share one context
    ("overflow", r"context[_ ](length|size|window)|context (the )?overflow|maximum (model|prompt) length|\bn_ctx\b"),
    ("overflow", r"max_model_len"),
    ("overflow", r"(prompt|input) (is )?too long|range of input length|input token count|input tokens exceed"),
    ("model", r"model_not_found|DeploymentNotFound|(invalid|unknown|no such) model|not a valid model|no models loaded"),
    ("model", r"model\b[^.]{0,80}\b(not found|not exist)|unexpected endpoint"),
]
STATUSES: dict[int, Kind] = {
    **{401: "key", 402: "credit", 403: "key", 404: "model", 405: "model", 407: "key", 408: "down", 409: "down"},
    **{413: "overflow", 429: "rate", 503: "crowded", 529: "crowded"},
}
SPOKEN_WAIT = re.compile(r"(?:try again|retry) (?:in|after) (?:(\d+)h)?(?:(\d+)m(?!s))?(\d+(?:\.\d+)?) ?(ms|s)", re.I)
KEY_LIKE = re.compile(r"\b(?:sk-|gsk_|xai-|hf_|AIza)[\w*.-]{6,}|(?<=Bearer )[\w*.~+/=-]{8,}|[\w-]{0,20}\*{4,}[\w-]*")


class Failure(Exception):
    """A request that brought no reply. The message is fit to show; `body` is all that the server said."""

    def __init__(self, kind: Kind, message: str, body: str = "", wait: float | None = None, status: int = 0) -> None:
        super().__init__(message)
        self.kind, self.body, self.wait, self.status = kind, body or message, wait, status


def failure_from(status: int, body: str, headers: Mapping[str, str], secrets: Iterable[str]) -> Failure:
    body = body[:20_000]
    message = " ".join(scrub(message_in(body), secrets).split())[:300]
    wait = wait_in(headers, body)
    # OpenRouter sets credit aside for each call in flight, and answers 402 until some of them end.
    kind = "rate" if status == 402 and (wait is not None or "in_flight" in body) else kind_of(status, body)
    return Failure(kind, f"HTTP {status}: {message}".rstrip(": "), body, wait, status)


def kind_of(status: int, body: str) -> Kind:
    if status in (401, 402):
        return STATUSES[status]
    for kind, wording in WORDINGS:
        if re.search(wording, body, re.I):
            return kind
    return STATUSES.get(status) or ("model" if status < 400 else "rejected" if status < 500 else "down")


def message_in(body: str) -> str:
    try:
        value: Any = json.loads(body)
    except (ValueError, RecursionError):
        return re.sub(r"<[^<>]*>", " ", body)
    while value and isinstance(value, dict | list):
        value = value[0] if isinstance(value, list) else value.get("error") or value.get("message")
    return value if isinstance(value, str) else body


def wait_in(headers: Mapping[str, str], body: str) -> float | None:
    """The seconds that the server asks us to wait."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        until = parsedate_to_datetime(headers.get("retry-after", ""))
    except ValueError:
        if not (spoken := SPOKEN_WAIT.search(body)):
            return None
        hours, minutes, rest, word = spoken.groups("0")
        return int(hours) * 3600 + int(minutes) * 60 + float(rest) / (1000 if word == "ms" else 1)
    return max(0.0, (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


def scrub(text: str, secrets: Iterable[str]) -> str:
    """Servers echo keys, whole or partly starred."""
    for secret in secrets:
        if len(secret) > 3:  # a placeholder such as "x" is no secret, and is part of many words
            text = text.replace(secret, "[key]")
    return KEY_LIKE.sub("[key]", text)
