"""What passes between the gateway and a model, whoever serves it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from tutorgraph.checkpoints.journal import Usage
from tutorgraph.models.dialect import Dialect
from tutorgraph.models.schema import Schema
from tutorgraph.state.record import Json
from tutorgraph.text.measures import count_tokens

Finish = Literal["stop", "length", "refused", "unknown"]
FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("stop", "end_turn", "stop_sequence", "eos", "complete", "completed"), "stop"),
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "model_length", "incomplete"), "length"),
    **dict.fromkeys(("model_context_window_exceeded", "insufficient_system_resource", "abort"), "length"),
    **dict.fromkeys(("content_filter", "content_filtered", "refusal", "safety", "recitation"), "refused"),
}


def finish_of(reason: object) -> Finish:
    return FINISHES.get(str(reason).lower(), "unknown")


@dataclass(frozen=True)
class Request:
    stage: str
    system: str
    user: str
    max_tokens: int
    temperature: float | None
    schema: Schema | None
    dialect: Dialect  # as it stood at sending, so that many refusals of one thing teach one lesson

    @cached_property
    def text_tokens(self) -> int:
        return count_tokens(self.system) + count_tokens(self.user)

    @property
    def prompt_tokens(self) -> int:
        """Some servers count the schema as part of the prompt."""
        return self.text_tokens + (self.schema.tokens if self.schema and self.dialect.format == "json_schema" else 0)

    def messages(self) -> list[Json]:
        if self.system and self.dialect.system_role:
            return [{"role": "system", "content": self.system}, {"role": "user", "content": self.user}]
        return [{"role": "user", "content": f"{self.system}\n\n{self.user}".lstrip()}]

    def response_format(self) -> Json | None:
        if not self.schema or not self.dialect.format:
            return None
        if self.dialect.format == "json_object":
            return {"type": "json_object"}
        return {"type": "json_schema", "json_schema": self.schema.json}


@dataclass(frozen=True)
class Reply:
    text: str
    finish: Finish
    usage: Usage  # as reported: zero where the server says nothing
    reasoning_tokens: int = 0


class Client(Protocol):
    name: str
    address: str | None  # fit to show: without credentials

    async def send(self, request: Request) -> Reply:
        """Raises Failure."""

    async def aclose(self) -> None: ...
