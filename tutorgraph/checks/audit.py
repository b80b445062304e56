"""The account that each output gives of how far it was checked."""

from collections import Counter
from collections.abc import Iterator, Mapping

from tutorgraph.state.blocks import Block
from tutorgraph.state.claims import claims_in
from tutorgraph.state.document import Audit, Citation, Document
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words

WORST_FIRST = ("unsupported", "unchecked", "supported")
STANDING_OF_FLAG = {"background": "background", "wrong": "doubtful", "unchecked": "unchecked"}


def audit(document: Document) -> Audit:
    citations = {citation.id: citation for citation in document.citations}
    verdicts: Counter[str] = Counter()
    words: Counter[str] = Counter()
    uncited = 0
    for block in document.blocks():
        claims: dict[str, list[str]] = {}  # a claim that cites two passages is still one claim
        for citation in (citations[mark] for mark in block.marks() if mark in citations):
            claims.setdefault(citation.claim, []).append(citation.verdict)
        verdicts.update(min(found, key=WORST_FIRST.index) for found in claims.values())
        for standing, size, is_cited in standings(block, citations):
            words[standing] += size
            uncited += 0 if is_cited else size
    used, total = {citation.source for citation in document.citations}, words.total() or 1
    return Audit(
        claims=verdicts.total(),
        supported=verdicts["supported"],
        unsupported=verdicts["unsupported"],
        unchecked=verdicts["unchecked"],
        uncited_share=round(uncited / total, 3),
        shares={standing: round(size / total, 4) or 0.0001 for standing, size in words.items() if size},
        unused_sources=[source.source for source in document.sources if source.source not in used],
    )


def standings(block: Block, citations: Mapping[str, Citation]) -> Iterator[tuple[str, int, bool]]:
    """Yield the standing of each sentence, its words, and whether it cites."""
    if block.origin == "source":
        yield "quoted", count_words(block.markdown), True
    if block.origin in ("source", "generated") or block.status != "ready":
        return
    flags = {flag.sentence: STANDING_OF_FLAG[flag.kind] for flag in block.flags}
    for claim in block.data.claims() if block.data else claims_in(block.markdown):
        cited = [citations[mark] for mark in CITATION_MARK.findall(claim.written) if mark in citations]
        if any(one.verdict == "unsupported" or one.doubtful for one in cited):
            standing = "doubtful"
        elif cited:
            standing = "supported" if all(one.verdict == "supported" for one in cited) else "unchecked"
        else:
            standing = flags.get(claim.text, "explanation" if block.checked else "unchecked")
        yield standing, count_words(CITATION_MARK.sub("", claim.written)), bool(cited)
