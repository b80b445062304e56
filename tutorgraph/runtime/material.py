"""What every call about one block is shown."""

from dataclasses import dataclass
from typing import Any

from tutorgraph.prompts.composing import Piece, passage_piece
from tutorgraph.runtime.session import Session
from tutorgraph.state.jobs import BlockState
from tutorgraph.state.passages import Passage

URGENT = (-1,)  # checks are short and finish a block, and the provider still has their opening cached


@dataclass
class Material:
    passages: dict[str, Passage]  # by the label that the model sees, best first
    values: dict[str, Any]

    def pieces(self, first: list[str] | None = None) -> list[Piece]:
        return [passage_piece(label, self.passages[label]) for label in self.ordered(first or [])]

    def ordered(self, first: list[str]) -> list[str]:
        return [label for label in dict.fromkeys([*first, *self.passages]) if label in self.passages]

    def only(self, ids: list[str]) -> "Material":
        return Material({label: item for label, item in self.passages.items() if item.id in ids}, self.values)

    def cited(self, labels: list[str]) -> list[Passage]:
        return [self.passages[label] for label in labels if label in self.passages]


async def material_for(state: BlockState, session: Session) -> Material:
    await session.need_model()
    found = await session.passages(state.block.evidence)
    numbered = enumerate(state.block.evidence, 1)
    passages = {state.labels.get(key, f"P{number}"): found[key] for number, key in numbered if key in found}
    setting, plan = state.setting, state.plan
    values = {
        "title": setting.title,
        "description": setting.description,
        "neighbours": "; ".join(setting.neighbours),
        "chapter": plan.title,
        "summary": plan.summary,
        "objectives": " ".join(f"({number}) {text}" for number, text in enumerate(plan.objectives, 1)),
        "terms": ", ".join(node.label for node in setting.concepts.nodes),
        "notation": setting.concepts.notation,
        "no_sources": "" if passages else session.phrase("no_sources"),
        "mark": f"[{next(iter(passages))}]" if passages else " ",
    }
    return Material(passages, values)


def band(rank: int, concurrency: int) -> int:
    return 0 if rank == 0 else 1 + (rank - 1) // max(1, concurrency // 2)


def priority(state: BlockState, session: Session) -> tuple[int, ...]:
    """The first chapter, then bands of chapters in order. Within a band long calls start first, so that short ones
    fill the last slots."""
    rank, block = state.setting.rank, state.block
    return band(rank, session.concurrency), -(block.words or block.count * 70 or 120), rank
