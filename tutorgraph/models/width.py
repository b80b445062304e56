"""How many calls a server works on at once, judged by how long each waits for its first token."""

import math
from dataclasses import dataclass

FIRST_WIDTH, USUAL_WIDTH = 4, 16
SLOW, SLACK_S = 3, 0.25  # a wait of this many times the best pace, plus this, was spent in a queue
# A wait is compared with the work done before the first token, in output tokens: a fixed part, and the prompt.
FIXED_WORK, PROMPT_TOKENS_PER_OUTPUT_TOKEN = 30, 150


@dataclass
class Width:
    limit: int = FIRST_WIDTH
    peak: int = 0  # the most replies that ever streamed together, which the server is certain to bear
    best_pace: float = math.inf
    # Where replies arrive whole or after hidden reasoning, streams prove little, so the limit moves by one a reply.
    opaque: bool = False

    def streaming(self, replies: int) -> None:
        if replies > self.peak:
            self.peak = replies
            self.limit = max(self.limit, min(4 * replies, USUAL_WIDTH), replies * 3 // 2)

    def stream_began(self, wait: float, prompt_tokens: int) -> None:
        if not self.opaque and self._was_queued(wait, prompt_tokens, 0):
            self._narrow_to(self.peak)

    def answered_unseen(self, wait: float, prompt_tokens: int, unseen_tokens: int, in_flight: int) -> None:
        """A reply has ended that had `unseen_tokens` written before its first was seen."""
        if self._was_queued(wait, prompt_tokens, unseen_tokens):
            self._narrow_to(max(self.peak, self.limit - 2))
        elif in_flight >= self.limit:
            self.limit += 1

    def turn_opaque(self) -> None:
        if not self.opaque:
            self.opaque, self.limit, self.best_pace = True, max(self.limit, USUAL_WIDTH), math.inf

    def _narrow_to(self, slots: int) -> None:
        """One more than the slots, so that a request is there to find a slot that opens later."""
        self.limit = min(self.limit, max(slots, 1) + 1)

    def _was_queued(self, wait: float, prompt_tokens: int, unseen_tokens: int) -> bool:
        work = FIXED_WORK + prompt_tokens / PROMPT_TOKENS_PER_OUTPUT_TOKEN + unseen_tokens
        self.best_pace = min(self.best_pace, wait / work)
        return wait > SLOW * self.best_pace * work + SLACK_S
