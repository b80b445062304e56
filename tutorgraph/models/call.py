"""What a step hands to the gateway."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

T = TypeVar("T")


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    max_tokens: int  # the cap on the reply
    shown: int = 0  # how many pieces of the evidence fitted
    words: int = 0  # how many words of prose there was room to ask for
    images: tuple[str, ...] = ()  # data URLs, shown after the text


@dataclass(frozen=True)
class Call(Generic[T]):
    stage: str  # usage is reported under this name
    # Given a context size in tokens, the fullest prompt that fits in it together with its reply.
    compose: Callable[[int], Prompt]
    # Given the reply (an instance of `shape`, else clean prose) and its prompt, the result. Raises BadReply.
    read: Callable[[Any, Prompt], T]
    shape: type[BaseModel] | None = None
    temperature: float = 0.3
    priority: tuple[int, ...] = ()  # the lowest waiting call goes first
    judge: bool = False  # the cheaper model may take it
    as_is: bool = False  # any whole reply is taken, and none is asked for again
    # Providers cache the schema as the start of the prompt, so such a call sends it only when asking again.
    shares_prefix: bool = False
