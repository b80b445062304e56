"""The picture that stands for a block on paper."""

from dataclasses import dataclass

from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Book, Report


@dataclass(frozen=True)
class Picture:
    name: str  # a digest of the data, with its suffix
    data: bytes
    alt: str


def drawing(block: Block, document: Book | Report) -> Picture | None:
    return None
