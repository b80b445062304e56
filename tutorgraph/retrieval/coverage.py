"""Which headings of the sources are taught where, and which nowhere."""

from collections.abc import Collection, Mapping

from tutorgraph.extractive.chapters import share_out
from tutorgraph.retrieval.chapter_evidence import chapter_pools, subject_of
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.source_sections import source_sections, teaching, words_in
from tutorgraph.state.coverage import Coverage
from tutorgraph.state.document import Book
from tutorgraph.state.spine import Spine


def measure_coverage(library: Library, evidence: Mapping[str, Collection[str]]) -> list[Coverage]:
    """`evidence` holds passage ids, by chapter. A file that no chapter draws on gets one entry, with no heading."""
    homes: dict[str, list[str]] = {}
    for chapter, keys in evidence.items():
        for key in keys:
            homes.setdefault(key, []).append(chapter)
    sizes, entries = library.sizes(), []
    for source in library.sources():
        if homes.keys().isdisjoint(sizes.get(source.source, ())):
            entries.append(Coverage(source=source.source, words=source.words))
            continue
        for section in source_sections(teaching(library.passages(source.source))):
            seen = [passage for passage in section.passages if passage.id in homes]
            is_taught = 2 * words_in(seen) >= section.words
            chapters = dict.fromkeys(chapter for passage in seen if is_taught for chapter in homes[passage.id])
            entries.append(
                Coverage(source=source.source, heading=section.title, words=section.words, chapters=[*chapters])
            )
    return entries


def planned_coverage(library: Library, spine: Spine, depth: str, with_model: bool) -> list[Coverage]:
    """Measure a spine by what its chapters would be given. Chapters go by their titles, as they have no ids yet."""
    if with_model:
        labels = {node.id: node.label for node in spine.concept_graph.nodes}
        pools = chapter_pools(library, spine.chapters, [subject_of(c, labels) for c in spine.chapters], depth)
        evidence = {c.title: [p.id for p in pool] for c, pool in zip(spine.chapters, pools, strict=True)}
    else:
        titled = [chapter.model_copy(update={"id": chapter.title}) for chapter in spine.chapters]
        evidence = dict(share_out(library, spine.model_copy(update={"chapters": titled})))
    return measure_coverage(library, evidence)


def book_coverage(book: Book, library: Library) -> list[Coverage]:
    """Measure a book by what the writers of its finished blocks were shown."""
    evidence = {c.id: {key for b in c.blocks if b.status == "ready" for key in b.evidence} for c in book.chapters}
    return measure_coverage(library, evidence)
