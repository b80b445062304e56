"""One call on its way to an answer, and the request that it makes next."""

from dataclasses import dataclass, field, replace
from typing import Any

from tutorgraph.errors import CallFailed, PicturesRefused
from tutorgraph.models.call import Call, Prompt
from tutorgraph.models.dialect import MOST_REASONING_ROOM, Changes, Dialect, more_reasoning_room
from tutorgraph.models.limiter import Slot
from tutorgraph.models.replies import without_thoughts
from tutorgraph.models.schema import schema_of
from tutorgraph.models.server import Server
from tutorgraph.models.window import SMALLEST, UNLIMITED
from tutorgraph.models.wire import IMAGE_TOKENS, Reply, Request
from tutorgraph.text.measures import count_tokens

LONGEST_REASON = 1500
# Like prose, these restate passages, and would spend more tokens on thinking than on their text.
UNTHINKING = ("write_flash_cards", "write_timeline", "write_key_terms", "mend", "sum_up", "translate", "transcribe")


@dataclass
class PendingCall:
    call: Call[Any]
    key: str
    slot: Slot
    server: Server
    prompt: Prompt  # the one last composed,
    context: int = UNLIMITED  # and for how many tokens
    reasoning: str | None = None  # the level that the user chose
    attempt: int = 1  # counted over every run of the thread, so that no request is ever sent twice
    reason: str = ""  # why the last reply was no good
    stretch: float = 1.0  # of the cap, after a reply that did not fit it
    trial: Changes = field(default_factory=dict)  # options left out, which the server may be choking on
    too_large: Request | None = None

    def request(self) -> Request:
        if self.prompt.images and not self.server.dialect.pictures:
            raise PicturesRefused(f"The model {self.server} does not take pictures.")
        context = self.server.window.context()
        request = self._request(context)
        if not (refused := self.too_large):
            return request
        if refused.prompt_tokens + refused.max_tokens > context >= request.prompt_tokens + request.max_tokens:
            return request
        for smaller in (context, *(int(min(context, refused.prompt_tokens * 2) * 0.8**step) for step in range(1, 12))):
            if (shorter := self._request(max(smaller, SMALLEST))).text_tokens < refused.text_tokens:
                return shorter
        if request.max_tokens < refused.max_tokens:
            return self._request(context)
        raise CallFailed(f"Even its shortest prompt is too long for the context of {self.server}.")

    def make_room(self, request: Request, reply: Reply) -> None:
        """Reasoning counts against the cap. What one call needed for it, every later call gets."""
        visible = count_tokens(without_thoughts(reply.text))
        thought = reply.reasoning_tokens or count_tokens(reply.text) - visible
        room = min(2 * thought, MOST_REASONING_ROOM) if thought > 100 else 0
        if reply.finish == "length" and (not visible or thought > visible):
            room = more_reasoning_room(request.dialect)
        elif reply.finish == "length":
            self.stretch = min(self.stretch * 1.5, 3)
        if thought > 100 and request.effort == "none" and self.server.dialect.thinking_switches is None:
            self.server.learn(thinking_switches=True)
        self.server.learn(reasoning_room=max(room, self.server.dialect.reasoning_room))

    def _request(self, context: int) -> Request:
        call, dialect = self.call, replace(self.server.dialect, **self.trial)
        formatted = self.attempt > 1 or not call.shares_prefix
        schema = schema_of(call.shape, dialect.schema_bounds) if call.shape and formatted and dialect.format else None
        note = self.reason and (
            f"\n\nThis is attempt {self.attempt}, as the last reply could not be used. {self.reason[:LONGEST_REASON]}"
            "\nDo the task again, completely, and within the length asked for."
        )
        extra = dialect.reasoning_room + int(self.prompt.max_tokens * (self.stretch - 1))
        attached = (schema.tokens if schema else 0) + IMAGE_TOKENS * len(self.prompt.images)
        room = context
        if context < UNLIMITED:
            extra = min(extra, context // 3)
            room = max(SMALLEST, context - extra - count_tokens(note) - attached)
        if room != self.context:
            self.prompt, self.context = call.compose(room), room
        prompt = self.prompt
        spare = context - count_tokens(prompt.system + prompt.user + note) - attached
        wanted = int(prompt.max_tokens * self.stretch) + dialect.reasoning_room
        cap = min(max(prompt.max_tokens, min(wanted, spare)), dialect.largest_cap or UNLIMITED)
        return Request(
            call.stage,
            prompt.system,
            prompt.user + note,
            cap,
            call.temperature,
            schema,
            dialect,
            self._effort(dialect),
            prompt.images,
            call.shares_prefix,
        )

    def _effort(self, dialect: Dialect) -> str | None:
        """By default, a model is told nothing until it is seen to think, since a level could make it begin."""
        if self.reasoning or not dialect.reasoning_room:
            return self.reasoning
        return "none" if self.call.shape is None or self.call.stage.startswith(UNTHINKING) else "low"
