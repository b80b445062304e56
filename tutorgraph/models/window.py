"""How much a model can read, learned from refusals and from usage figures.

Prompts are measured with `count_tokens`, the server's limit in its own tokens; `densest` converts between them.
"""

import math
import re
from dataclasses import dataclass

from tutorgraph.models.wire import Reply, Request
from tutorgraph.text.measures import CJK_CHARACTER

UNLIMITED, SMALLEST = 1_000_000, 1024
STATED_SIZE = re.compile(
    r"(?:\bn_ctx\W{1,4}|(?:context|model|prompt) (?:length|size|window)(?: is| of)?(?: only)? \(?|\bLimit:? (?:of )?"
    r"|input length should be \[1, ?|tokens > |tokens allowed \(?|max_model_len[=( ]+(?:max_total_tokens=)?)"
    r"(\d[\d,]{2,}\d)",
    re.I,
)
STATED_PROMPT = re.compile(
    r"(?:n_prompt_tokens\W{1,4}|resulted in |keep the first |too long: )(\d+)|(\d+) (?:in the messages|input tokens)"
)
PADDING = re.compile(r"([ =_.*#-])\1{3,}")  # tokenizers take a long run of these in one bite


@dataclass
class Window:
    size: int | None = None  # the server's limit, in its tokens
    ceiling: int = UNLIMITED  # in our tokens, from refusals that `size` does not explain
    densest: float = 0.0  # the most of its tokens for one of ours; 0 until one is reported
    sparsest: float = 0.0
    longest: int = 0  # the most tokens that a prompt and its reply have held
    stopped_at: int = 0  # that total, when a reply last ended short of its cap
    image_tokens: int = 0  # the most that one picture has been counted as; some models count tens of thousands

    def context(self) -> int:
        """The room for a prompt and its reply, in our tokens."""
        if self.size is None:
            return self.ceiling
        room = int(self.size * 0.98 / max(self.densest or 1.1, 1.0))
        return min(self.ceiling, room - room % 64)  # in steps, so that prompts keep their cached prefix

    def most_tokens(self, request: Request) -> int:
        """What a budget must set aside for the prompt."""
        density = max(self.densest, 1.0) * 1.25 if self.densest else 2
        return math.ceil(request.prompt_tokens * density) + 32 + self.image_tokens * len(request.images)

    def refused(self, request: Request, refusal: str) -> None:
        if counted := STATED_PROMPT.search(refusal):
            self.densest = max(self.densest, min(int(counted[1] or counted[2]) / request.prompt_tokens, 4))
        stated = STATED_SIZE.search(refusal)
        self.shrink(request, int(stated[1].replace(",", "")) if stated else None)

    def shrink(self, request: Request, size: int | None) -> None:
        """Judged against the request alone, so that sixteen refusals at once shrink no more than one."""
        if size:
            self.size = min(size, self.size or size)
        asked = request.prompt_tokens + request.max_tokens
        if self.context() >= asked:
            self.ceiling = max(SMALLEST, int(asked * (0.8 if size else 0.6)))

    def overflowed(self, request: Request, reply: Reply) -> bool:
        """Learn from a reply's usage, and say whether the server ran out of context without an error."""
        read, total = reply.usage.input_tokens, reply.usage.input_tokens + reply.usage.output_tokens
        if reply.context:
            self.size = min(reply.context, self.size or reply.context)
        if self._dropped_text(request, read):
            # Newer versions of Ollama keep half the context and two or three tokens; older ones fill it.
            self.shrink(request, 2 * (read - read % 1024) if read % 1024 in (2, 3) else read)
            return True
        # With a response format, some versions of Ollama count the model's thinking as part of the prompt.
        inflated = reply.reasoning_tokens and request.response_format()
        if request.images:
            self.image_tokens = max(self.image_tokens, (read - request.text_tokens) // len(request.images))
        elif request.text_tokens >= 200 and read >= request.text_tokens / 4 and not inflated:
            self.densest = max(self.densest, read / request.prompt_tokens)
            self.sparsest = min(self.sparsest or math.inf, read / request.text_tokens)
        if total > (reply.context or self.size or UNLIMITED):  # it dropped the prompt's start to make room
            self.shrink(request, self.size)
            return True
        self.longest = max(self.longest, total)
        if reply.finish != "length" or reply.usage.output_tokens >= 0.9 * request.max_tokens:
            return False
        # Ended short of its cap. A full context does that, at a power of two or twice at the same total.
        walls, self.stopped_at = (self.stopped_at, self.size or 0, 2 ** round(math.log2(total or 1))), total
        if total < max(2000, self.longest - 2) or all(abs(total - wall) > 2 for wall in walls):
            return False
        self.shrink(request, total)
        return True

    def _dropped_text(self, request: Request, read: int) -> bool:
        # No context is this small, so the figure is made up; or the server has been seen to hold far more.
        if read < SMALLEST - 4 or self.longest > 4 * read:
            return False
        if (read + 1) % 1024 <= 4 and read < 0.98 * (self.sparsest or 1.0) * request.text_tokens:
            return True
        if read >= 0.65 * request.text_tokens:
            return False
        # Fewer than the thriftiest tokenizer would need: six characters, or two and a half CJK ones, to a token.
        text = PADDING.sub(r"\1", request.system + request.user)
        wide = len(CJK_CHARACTER.findall(text))
        return read < (len(text) - wide) / 6.2 + wide / 2.5
