"""Hard caps on tokens and money. A call sets aside the most that it could use before it is sent."""

from dataclasses import dataclass, field

from tutorgraph.checkpoints.journal import Usage


def tokens(usage: Usage) -> int:
    return usage.input_tokens + usage.output_tokens


@dataclass
class Budget:
    max_tokens: int | None
    max_cost: float | None
    used_tokens: int = 0
    used_cost: float = 0.0
    in_flight: list[Usage] = field(default_factory=list)

    def spend(self, usage: Usage) -> None:
        self.used_tokens += tokens(usage)
        self.used_cost += usage.cost

    def objection(self, most: Usage) -> str | None:
        """Why a call that could use this much may not start now."""
        planned = [*self.in_flight, most]
        if self.max_tokens and self.used_tokens + sum(map(tokens, planned)) > self.max_tokens:
            return (
                f"The token budget is reached: {self.used_tokens:,} of {self.max_tokens:,} are used, and the next call"
                f" could take {tokens(most):,}. Resume with a higher --max-tokens."
            )
        if self.max_cost and self.used_cost + sum(usage.cost for usage in planned) > self.max_cost:
            return (
                f"The money budget is reached: ${self.used_cost:.4f} of ${self.max_cost:g} is spent, and the next call"
                f" could cost ${most.cost:.4f}. Resume with a higher --max-cost."
            )
        return None
