"""What writing will take, told before it is paid for."""

from collections.abc import Iterable

from tutorgraph.state.blocks import Block
from tutorgraph.state.record import Record

TOKENS_PER_WORD = 1.6
EVIDENCE_PER_WORD = 1.15  # words of passages that a section is given for each word asked of it
INSTRUCTION_TOKENS = 800
REPLY_TOKENS = {"figure": 150, "code": 250, "animation": 250, "interactive": 250, "timeline": 250}
ITEM_TOKENS = {"quiz": 120, "flash_cards": 50}
# A typical hosted model.
FIRST_TOKEN_S, OUTPUT_TOKENS_PER_S = 0.5, 60


class Estimate(Record):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    tokens: int = 0
    seconds: int = 0

    def __str__(self) -> str:
        if not self.calls:
            return "Estimate: no model calls and no tokens; a few seconds."
        return (
            f"Estimate: {self.calls} model calls, {self.tokens:,} tokens ({self.input_tokens:,} in, "
            f"{self.output_tokens:,} out), and {self.seconds} s at {OUTPUT_TOKENS_PER_S} tokens a second for each call."
        )


def estimate(blocks: Iterable[Block], *, plans: int, source_words: int, concurrency: int) -> Estimate:
    """`source_words` is the most evidence that there is for one section."""
    calls = [(INSTRUCTION_TOKENS, 300.0)] * plans
    evidence = min(1200, source_words) * TOKENS_PER_WORD
    for block in blocks:
        if block.type == "section":  # the blocks that follow it are shown the same passages
            evidence = min(block.words * EVIDENCE_PER_WORD, source_words) * TOKENS_PER_WORD * 1.15
        reply = block.words * TOKENS_PER_WORD or block.count * ITEM_TOKENS.get(block.type, 0)
        reply = reply or REPLY_TOKENS.get(block.type, 0)
        calls.append((round(INSTRUCTION_TOKENS + evidence), reply))
        if evidence and block.type not in ("code", "figure", "interactive"):
            calls.append((round(INSTRUCTION_TOKENS + evidence + reply * 0.6), reply * 0.06))
    sent, received = sum(call[0] for call in calls), round(sum(call[1] for call in calls))
    durations = [FIRST_TOKEN_S + reply / OUTPUT_TOKENS_PER_S for _, reply in calls] or [0]
    seconds = round(1.15 * max(sum(durations) / concurrency, max(durations)))
    return Estimate(
        calls=len(calls), input_tokens=sent, output_tokens=received, tokens=sent + received, seconds=seconds
    )
