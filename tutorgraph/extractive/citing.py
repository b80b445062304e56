"""A block's citations. Each quotes its passage exactly, so each is supported."""

from tutorgraph.checks.support import own_words
from tutorgraph.extractive.paragraphs import plain
from tutorgraph.state.document import Citation
from tutorgraph.state.passages import Passage
from tutorgraph.text.identifiers import digest


class Citer:
    def __init__(self, block_id: str) -> None:
        self.block_id = block_id
        self.citations: dict[str, Citation] = {}

    def mark(self, passage: Passage, quote: str) -> str:
        quote = own_words(quote, passage)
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
