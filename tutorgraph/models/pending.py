"""One call on its way to an answer, and the request that it makes next."""

from dataclasses import dataclass
from typing import Any

from tutorgraph.errors import CallFailed
from tutorgraph.models.call import Call, Prompt
from tutorgraph.models.limiter import Slot
from tutorgraph.models.schema import schema_of
from tutorgraph.models.server import Server
from tutorgraph.models.window import SMALLEST, UNLIMITED
from tutorgraph.models.wire import Request
from tutorgraph.text.measures import count_tokens

LONGEST_REASON = 1500


@dataclass
class PendingCall:
    call: Call[Any]
    key: str
    slot: Slot
    server: Server
    prompt: Prompt  # the one last composed,
    context: int = UNLIMITED  # and for how many tokens
    attempt: int = 1  # counted over every run of the thread, so that no request is ever sent twice
    reason: str = ""  # why the last reply was no good
    stretch: float = 1.0  # of the cap, after a reply that did not fit it
    plain: bool = False  # without a response format, which the server may be choking on
    too_large: Request | None = None

    def request(self) -> Request:
        context = self.server.window.context()
        request = self._request(context)
        if not (refused := self.too_large):
            return request
        for smaller in (context, *(int(min(context, refused.prompt_tokens * 2) * 0.8**step) for step in range(1, 12))):
            if (shorter := self._request(max(smaller, SMALLEST))).text_tokens < refused.text_tokens:
                return shorter
        if request.max_tokens < refused.max_tokens:
            return self._request(context)
        raise CallFailed(f"Even its shortest prompt is too long for the context of {self.server}.")

    def _request(self, context: int) -> Request:
        call, dialect = self.call, self.server.dialect
        formatted = not self.plain and (self.attempt > 1 or not call.shares_prefix)
        schema = schema_of(call.shape) if call.shape and formatted and dialect.format else None
        note = self.reason and (
            f"\n\nThis is attempt {self.attempt}, as the last reply could not be used. {self.reason[:LONGEST_REASON]}"
            "\nDo the task again, completely, and within the length asked for."
        )
        extra = dialect.reasoning_room + int(self.prompt.max_tokens * (self.stretch - 1))
        room = context
        if context < UNLIMITED:
            extra = min(extra, context // 3)
            room = max(SMALLEST, context - extra - count_tokens(note) - (schema.tokens if schema else 0))
        if room != self.context:
            self.prompt, self.context = call.compose(room), room
        prompt = self.prompt
        spare = context - count_tokens(prompt.system + prompt.user + note) - (schema.tokens if schema else 0)
        wanted = int(prompt.max_tokens * self.stretch) + dialect.reasoning_room
        cap = min(max(prompt.max_tokens, min(wanted, spare)), dialect.largest_cap or UNLIMITED)
        return Request(call.stage, prompt.system, prompt.user + note, cap, call.temperature, schema, dialect)
