"""Which headings of the sources are taught where, and which nowhere."""

from collections.abc import Collection, Mapping

from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.source_sections import source_sections, teaching, words_in
from tutorgraph.state.coverage import Coverage
from tutorgraph.state.document import Book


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


def coverage_of(book: Book, library: Library) -> list[Coverage]:
    """Measure a book by what the writers of its finished blocks were shown."""
    evidence = {c.id: {key for b in c.blocks if b.status == "ready" for key in b.evidence} for c in book.chapters}
    return measure_coverage(library, evidence)
