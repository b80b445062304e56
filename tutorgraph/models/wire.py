"""What passes between the gateway and a model, whoever serves it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tutorgraph.checkpoints.journal import Usage
from tutorgraph.models.caching import cache_options, marked_parts
from tutorgraph.models.dialect import THINKING_SWITCHES, Dialect
from tutorgraph.models.schema import Schema
from tutorgraph.state.record import Json
from tutorgraph.text.measures import count_tokens

IMAGE_TOKENS = 2000  # about what providers count for a picture of a page
# "capped" is a reply that the server calls finished although it used its whole cap.
Finish = Literal["stop", "length", "capped", "refused", "recited", "unknown"]
FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("stop", "end_turn", "stop_sequence", "eos", "complete", "completed"), "stop"),
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "model_length", "incomplete"), "length"),
    **dict.fromkeys(("model_context_window_exceeded", "insufficient_system_resource", "abort"), "length"),
    **dict.fromkeys(("content_filter", "content_filtered", "refusal", "safety", "prohibited_content"), "refused"),
}


def finish_of(reason: object) -> Finish:
    """Gemini adds its own reason after a colon."""
    words = str(reason).lower()
    return "recited" if "recitation" in words else FINISHES.get(words.partition(":")[0], "unknown")


@dataclass(frozen=True)
class Request:
    stage: str
    system: str
    user: str
    max_tokens: int
    temperature: float | None
    schema: Schema | None
    dialect: Dialect  # as it stood at sending, so that many refusals of one thing teach one lesson
    effort: str | None = None  # of reasoning
    images: tuple[str, ...] = ()
    shares_prefix: bool = False

    @cached_property
    def text_tokens(self) -> int:
        return count_tokens(self.system) + count_tokens(self.user)

    @property
    def prompt_tokens(self) -> int:
        """Some servers count the schema as part of the prompt."""
        schema_tokens = self.schema.tokens if self.schema and self.dialect.format == "json_schema" else 0
        return self.text_tokens + schema_tokens + IMAGE_TOKENS * len(self.images)

    def messages(self) -> list[Json]:
        apart = self.system and self.dialect.system_role
        text = self.user if apart else f"{self.system}\n\n{self.user}".lstrip()
        parts = marked_parts(text, self.dialect.cache if self.shares_prefix else None)
        parts += [{"type": "image_url", "image_url": {"url": image}} for image in self.images]
        user: Json = {"role": "user", "content": parts if len(parts) > 1 else text}
        return [{"role": "system", "content": self.system}, user] if apart else [user]

    def response_format(self) -> Json | None:
        if not self.schema or not self.dialect.format:
            return None
        if self.dialect.format == "json_object":
            return {"type": "json_object"}
        return {"type": "json_schema", "json_schema": self.schema.json}

    def options(self, stream: bool = True) -> Json:
        """Return the fields of a chat completion's body, other than the model and the messages."""
        dialect = self.dialect
        stream = stream and dialect.stream
        options = {
            dialect.cap_name: self.max_tokens,
            "temperature": self.temperature if dialect.temperature else None,
            "response_format": self.response_format(),
            "stream": stream,
            "stream_options": {"include_usage": True} if stream and dialect.stream_usage else None,
            "reasoning_effort": dialect.nearest_effort(self.effort),
            "enable_thinking": False if dialect.thinking_off else None,
            **(THINKING_SWITCHES if dialect.thinking_switches and self.effort == "none" else {}),
            **cache_options(self.system + self.user, dialect.cache),
        }
        return {name: value for name, value in options.items() if value is not None}


@dataclass
class PartialReply:
    """What has arrived so far. It times a silence, and prices a stream that breaks."""

    on_first_token: Callable[["PartialReply"], None]
    sent: float = field(default_factory=time.monotonic)
    first_token: float = 0.0
    last_token: float = 0.0
    ended: bool = False
    texts: list[str] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    context: int | None = None  # the server's context size, if it states one

    def add(self, text: str, thought: str) -> None:
        self.last_token = time.monotonic()
        self.texts.append(text)
        self.thoughts.append(thought)
        if not self.first_token:
            self.first_token = self.last_token
            self.on_first_token(self)


@dataclass(frozen=True)
class Reply:
    text: str
    finish: Finish
    usage: Usage  # as reported: zero where the server says nothing
    reasoning_tokens: int = 0
    cache_writes: int = 0  # of the input tokens
    context: int | None = None
