"""What writing will take, told before it is paid for."""

from collections.abc import Iterable

from tutorgraph.state.blocks import Block
from tutorgraph.state.record import Record

TOKENS_PER_WORD = 1.6
EVIDENCE_PER_WORD = 3  # words of passages that a section is given for each word asked of it, when sources are ample
INSTRUCTION_TOKENS = 900
CITED_TOKENS = 1000  # of the passages that a quiz or a summary cites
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
    section = chapter = 0.0  # the prose that a block follows, and all that a review sees
    reviewed = False
    for block in blocks:
        reply = block.words * TOKENS_PER_WORD or max(1, block.count) * block.kind.tokens
        if block.type == "section":  # the blocks that follow it are shown the same passages
            evidence = min(block.words * EVIDENCE_PER_WORD, source_words) * TOKENS_PER_WORD * 1.15
            section, chapter, reviewed = reply, reply + (0 if reviewed else chapter), False
        reviewed |= block.reviews
        shown = INSTRUCTION_TOKENS + (chapter if block.reviews else evidence + section * (block.type != "section"))
        calls += [(round(shown), reply), (round(shown + reply + CITED_TOKENS * block.reviews), 10 + reply * 0.06)]
        calls += [(round(shown + reply), 20)] * (block.type == "quiz")
    sent, received = sum(call[0] for call in calls), round(sum(call[1] for call in calls))
    durations = [FIRST_TOKEN_S + reply / OUTPUT_TOKENS_PER_S for _, reply in calls] or [0]
    seconds = round(1.15 * max(sum(durations) / concurrency, max(durations)))
    return Estimate(
        calls=len(calls), input_tokens=sent, output_tokens=received, tokens=sent + received, seconds=seconds
    )
