"""A block's citations. Each quotes its passage exactly."""

from tutorgraph.extractive.paragraphs import plain
from tutorgraph.state.document import Citation
from tutorgraph.state.passages import Passage
from tutorgraph.text.identifiers import digest
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.prose import replace_in_prose


class Citer:
    def __init__(self, block_id: str) -> None:
        self.block_id = block_id
        self.citations: dict[str, Citation] = {}

    def mark(self, passage: Passage, quote: str) -> str:
        name = f"{self.block_id}-{digest(passage.id, quote, length=8)}"
        self.citations[name] = Citation(
            id=name,
            source=passage.source,
            page=passage.page,
            quote=quote,
            claim=plain(quote),
            verdict="supported",
            passage=passage.id,
        )
        return f"[^{name}]"

    def cited(self, text: str, passage: Passage, quote: str) -> str:
        return inert(text) + self.mark(passage, quote)


def inert(text: str) -> str:
    """A source's own [^1] is not one of our citations."""
    return replace_in_prose(text, CITATION_MARK, r"(\1)")
