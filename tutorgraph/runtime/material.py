"""What every call about one block is shown: the work, the passages, and the prose that the block follows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tutorgraph.prompts.composing import Piece, passage_piece, without_our_tags
from tutorgraph.runtime.session import Session
from tutorgraph.runtime.transcribing import transcribed
from tutorgraph.state.blocks import FRAMING
from tutorgraph.state.claims import MARK, claim_spans
from tutorgraph.state.jobs import BlockState
from tutorgraph.state.passages import Passage
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.prose import replace_in_prose

URGENT = (-1,)  # checks are short and finish a block, and the provider still has their opening cached


@dataclass(frozen=True)
class Material:
    passages: dict[str, Passage]  # by the label that the model sees, best first
    values: dict[str, Any]
    shows_passages: bool = True  # what reviews a chapter or a report sees its prose instead, and cites as that does

    def all_pieces(self, first: list[str] | None = None) -> list[Piece]:
        labels = dict.fromkeys([*(first or []), *self.passages])
        return [passage_piece(label, self.passages[label]) for label in labels if label in self.passages]

    def pieces(self) -> list[Piece]:
        return self.all_pieces() if self.shows_passages else []

    def only(self, ids: list[str]) -> "Material":
        return replace(self, passages={label: item for label, item in self.passages.items() if item.id in ids})

    def cited(self, labels: list[str]) -> list[Passage]:
        return [self.passages[label] for label in labels if label in self.passages]

    @property
    def texts(self) -> list[str]:
        return [passage.text for passage in self.passages.values()]


async def material_for(state: BlockState, session: Session) -> Material:
    await session.need_model()
    found = await transcribed(await session.passages(state.block.evidence), session)
    numbered = enumerate(state.block.evidence, 1)
    passages = {state.labels.get(key, f"P{number}"): found[key] for number, key in numbered if key in found}
    if not state.run.pictures:
        passages = {label: replace(passage, images=()) for label, passage in passages.items()}
    prose = remarked(state.prose, {passage.id: f"[{label}]" for label, passage in passages.items()}, "")
    if frames_report := state.block.role in FRAMING and bool(MARK.search(state.rework.said)):
        prose = state.rework.said
    reviews, setting, plan = state.block.reviews or frames_report, state.setting, state.plan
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
        # Numbered as the section's judge saw it, so that the two prompts open alike.
        "text": prose and (as_text(prose) if reviews else numbered_text(prose)),
    }
    return Material(passages, values, shows_passages=not (reviews and prose))


def remarked(markdown: str, marks: Mapping[str, str], otherwise: str | None = None) -> str:
    """Return the text with each [^id] replaced. One that `marks` lacks stays, unless `otherwise` is given."""
    return replace_in_prose(
        markdown, CITATION_MARK, lambda mark: marks.get(mark[1], mark[0] if otherwise is None else otherwise)
    )


def numbered_text(markdown: str) -> str:
    pieces, done = [], 0
    for number, (start, _, _) in enumerate(claim_spans(markdown), 1):
        pieces += [markdown[done:start], f"{{{number}}} "]
        done = start
    return as_text("".join([*pieces, markdown[done:]]))


def as_text(markdown: str) -> str:
    return f"<text>\n{without_our_tags(markdown)}\n</text>"


def band(rank: int, concurrency: int) -> int:
    return 0 if rank == 0 else 1 + (rank - 1) // max(1, concurrency // 2)


def priority(state: BlockState, session: Session) -> tuple[int, ...]:
    """The first chapter, then bands of chapters in order. Within a band sections start first, the longest of them
    first, since other blocks wait for them."""
    rank, block = state.setting.rank, state.block
    size = block.words or (block.count or 1) * block.kind.tokens
    return band(rank, session.concurrency), -size - 10_000 * (block.type == "section"), rank
