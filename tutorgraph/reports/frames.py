"""What the answer and the closing sections are written from: the other sections, and the passages that those cite."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tutorgraph.prompts.composing import as_material
from tutorgraph.reports.layout import FRAMES
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.merging import best_of_each
from tutorgraph.retrieval.source_sections import words_in
from tutorgraph.runtime.material import remarked
from tutorgraph.state.blocks import FRAMING, Block
from tutorgraph.state.document import Chapter, Report

VERDICT_WORDS = 120  # more in a conclusion that chooses among things compared
BRIEF_PASSAGES = 14


def body_sections(report: Report) -> list[tuple[Chapter, Block]]:
    sections = ((chapter, block) for chapter in report.chapters for block in chapter.blocks if block.type == "section")
    return [(chapter, block) for chapter, block in sections if block.role not in FRAMING and block.status != "failed"]


def sound_citations(report: Report) -> dict[str, str]:
    return {citation.id: citation.passage for citation in report.citations if citation.verdict != "unsupported"}


def choose_evidence(chapter: Chapter, report: Report, library: Library) -> None:
    """A model is shown the sections, and may cite all that they do. A brief gets the best passages of each."""
    sections, sound = [block for _, block in body_sections(report)], sound_citations(report)
    cited = [Counter(sound[mark] for mark in section.marks() if mark in sound) for section in sections]
    leading = [[key for key, _ in own.most_common()] or s.evidence for own, s in zip(cited, sections, strict=True)]
    pool = library.get(key for section in sections for key in section.evidence)
    block, frame = chapter.blocks[0], FRAMES[chapter.id]
    block.evidence = [key for key in best_of_each(leading, None if report.model else BRIEF_PASSAGES) if key in pool]
    gives_verdicts = chapter.id == "conclusion" and any(other.id == "comparison" for other in report.chapters)
    block.words = min(
        frame.words + VERDICT_WORDS * gives_verdicts, max(60, words_in(pool[key] for key in block.evidence))
    )


def sections_as_written(report: Report, labels: Mapping[str, str]) -> str:
    """Return the sections' text. A citation stays only if `labels` has its passage's id."""
    sound = sound_citations(report)
    marks = {c.id: f"[{labels[c.passage]}]" if c.id in sound and c.passage in labels else "" for c in report.citations}
    parts = (part for c, block in body_sections(report) for part in (f"## {c.title}", block.markdown))
    return remarked(as_material("\n\n".join(parts)), marks)


def outline_text(chapters: Sequence[Chapter]) -> str:
    """Return a line for each section, so that its writer knows what to leave to the others."""
    return as_material("\n".join(f"- {c.title}: {'; '.join(c.objectives) or c.summary}".rstrip(": ") for c in chapters))
