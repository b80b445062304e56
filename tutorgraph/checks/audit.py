"""The account that each output gives of its own citations."""

from collections import Counter

from tutorgraph.state.blocks import PROSE
from tutorgraph.state.document import Audit, Document
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words
from tutorgraph.text.sentences import sentences

WORST_FIRST = ("unsupported", "unchecked", "supported")


def audit(document: Document) -> Audit:
    citations = {citation.id: citation for citation in document.citations}
    verdicts: Counter[str] = Counter()
    words = uncited = 0
    for block in document.blocks():
        claims: dict[str, list[str]] = {}  # a claim that cites two passages is still one claim
        for citation in (citations[mark] for mark in block.marks() if mark in citations):
            claims.setdefault(citation.claim, []).append(citation.verdict)
        verdicts.update(min(found, key=WORST_FIRST.index) for found in claims.values())
        if block.type in PROSE and block.origin != "generated":
            # A source edition quotes paragraphs whole, so the mark at the end of one covers all of it.
            units = [block.markdown] if block.origin == "source" else sentences(block.markdown)
            for unit in (unit for unit in units if block.origin == "source" or not unit.startswith("#")):
                size = count_words(CITATION_MARK.sub("", unit))
                words += size
                uncited += 0 if CITATION_MARK.search(unit) else size
    used = {citation.source for citation in document.citations}
    return Audit(
        claims=verdicts.total(),
        supported=verdicts["supported"],
        unsupported=verdicts["unsupported"],
        unchecked=verdicts["unchecked"],
        uncited_share=round(uncited / (words or 1), 3),
        unused_sources=[source.source for source in document.sources if source.source not in used],
    )
