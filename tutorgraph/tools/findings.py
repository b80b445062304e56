"""What every tool gives back."""

from dataclasses import dataclass, field

from tutorgraph.state.passages import Passage, Source


@dataclass
class Findings:
    """Empty findings with no problems mean no hits. When nothing works, the tool raises ServiceError instead."""

    passages: list[Passage] = field(default_factory=list)  # best first
    sources: list[Source] = field(default_factory=list)  # of exactly those passages
    problems: list[str] = field(default_factory=list)  # what failed along the way, naming the service or page
