"""What a report is outlined and written from, and what it leaves out."""

from collections.abc import Iterable, Sequence

from tutorgraph.render.labels import label
from tutorgraph.retrieval.chapter_evidence import WEAKEST_HIT, in_reading_order
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.source_sections import SourceSection, source_sections, teaching, words_in
from tutorgraph.state.coverage import Coverage
from tutorgraph.state.document import Report
from tutorgraph.state.passages import Passage

SEARCH_DEPTH = 200
MOST_OVERLOOKED = 16
FOLDER_SIZE = 50  # with more sources than this, only those that were found are accounted for one by one


def found_headings(library: Library, kept: Sequence[Passage], discarded: set[str]) -> list[SourceSection]:
    """Group the kept passages by heading, in reading order, and complete each heading that is mostly there."""
    own = {source.source for source in library.sources()}
    ids, added = {passage.id for passage in kept}, []
    for name in own.intersection(passage.source for passage in kept):
        for heading in source_sections(teaching(library.passages(name))):
            if 2 * words_in(passage for passage in heading.passages if passage.id in ids) >= heading.words:
                added += [passage for passage in heading.passages if passage.id not in discarded]
    return source_sections(in_reading_order([*kept, *added]))


def overlooked(library: Library, query: str, seen: Iterable[Passage]) -> list[SourceSection]:
    """Return the best passages of each source that bears on the query but that no topic found."""
    known, best = {passage.source for passage in seen}, dict[str, list[Passage]]()
    hits = library.scored(query, SEARCH_DEPTH)
    for passage in teaching(passage for passage, score in hits if score >= 2 * WEAKEST_HIT * hits[0][1]):
        if passage.source not in known:
            best.setdefault(passage.source, []).append(passage)
    return [SourceSection(tuple(in_reading_order(some[:3]))) for some in best.values()][:MOST_OVERLOOKED]


def uncited_sources(report: Report, library: Library) -> list[Coverage]:
    """Name each of the user's sources that is not cited, with the outline's reason, or else with what became of it."""
    shown = library.get(key for block in report.blocks() for key in block.evidence).values()
    read, own = {passage.source for passage in shown}, [source.source for source in library.sources()]
    not_cited, not_found = (label(report.language, f"left_out_{key}") for key in ("not_cited", "not_found"))
    # An update may have changed what became of a source, so only the outline's reasons are kept.
    given = {entry.source: entry.reason for entry in report.coverage if entry.reason not in (not_cited, not_found)}
    named = [name for name in own if name in read or name in given or len(own) <= FOLDER_SIZE]
    reasons = {name: given.get(name) or (not_cited if name in read else not_found) for name in named}
    cited = {citation.source for citation in report.citations}
    return [Coverage(source=name, reason=reason) for name, reason in reasons.items() if name not in cited]
