"""A report's outline as a model gives it, and the sections that it becomes."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from tutorgraph.prompts.composing import Piece, as_material, clip
from tutorgraph.reports.layout import FRAMES, frame_section, report_section
from tutorgraph.retrieval.allocation import Need, allocate
from tutorgraph.retrieval.source_sections import SourceSection, passages_of, words_in
from tutorgraph.state.blocks import Block
from tutorgraph.state.bounds import FEW, MANY, MEDIUM, Phrase
from tutorgraph.state.coverage import Coverage
from tutorgraph.state.document import Chapter, Report
from tutorgraph.state.record import Json, Record
from tutorgraph.state.spine import Note
from tutorgraph.state.topics import SECTION_WORDS
from tutorgraph.text.markup import one_line

EXCERPT_CHARACTERS = 160
WHOLE_TOKENS = 600  # of a source's only finding, on which the whole source is used or left out
EVEN_SHARE = 2 / 3  # of the words are shared evenly among the sections, and the rest by their material
Numbers = Annotated[list[int], Field(json_schema_extra={"maxItems": 60})]


class OutlinePart(Record):
    title: Phrase
    points: Annotated[list[Phrase], FEW] = []  # its subsections, or the criteria, cases or doubts that it takes in turn


class OutlineSection(OutlinePart):
    findings: Numbers = []
    figure: Annotated[Note, MEDIUM] = ""  # what a figure after it should show


class Exclusion(Record):
    findings: Numbers
    reason: Phrase


class ReportOutline(Record):
    thesis: Annotated[Note, MEDIUM] = ""
    sections: list[OutlineSection] = Field(min_length=1)
    comparison: OutlinePart | None = None
    conclusion: OutlinePart
    limits: OutlinePart
    left_out: Annotated[list[Exclusion], MANY] = []


def finding_lines(findings: Sequence[SourceSection]) -> list[Piece]:
    counts = Counter(finding.source for finding in findings)
    return [finding_line(number, one, counts[one.source] == 1) for number, one in enumerate(findings, 1)]


def finding_line(number: int, finding: SourceSection, is_sole: bool) -> Piece:
    whole = clip(" ".join(passage.text for passage in finding.passages), WHOLE_TOKENS)
    excerpt = one_line(whole if is_sole else whole[:EXCERPT_CHARACTERS])
    return Piece(as_material(f"{number}. {finding.title[:120]} ({finding.source}, {finding.words}): {excerpt}…"))


def picked(numbers: Sequence[int], findings: Sequence[SourceSection]) -> list[SourceSection]:
    return [findings[number - 1] for number in numbers if 1 <= number <= len(findings)]


def excluded_sources(outline: ReportOutline, findings: Sequence[SourceSection]) -> list[Coverage]:
    """Return the sources that the outline leaves out, and gives to no section."""
    used = {finding.source for section in outline.sections for finding in picked(section.findings, findings)}
    reasons = {f.source: item.reason for item in outline.left_out for f in picked(item.findings, findings)}
    return [Coverage(source=name, reason=reason) for name, reason in reasons.items() if name not in used]


def outlined_sections(
    outline: ReportOutline, findings: Sequence[SourceSection], required: int, report: Report
) -> list[Chapter]:
    """Give each section its findings and its size. The first `required` findings all reach some section."""
    named = [{passage.id for passage in passages_of(picked(s.findings, findings))} for s in outline.sections]
    excluded, chosen = {entry.source for entry in report.coverage}, set().union(*named)
    kept = [finding for finding in findings[:required] if finding.source not in excluded]
    kept += [finding for finding in findings[required:] if finding.passages[0].id in chosen]
    topics, each = sum(topic.status == "completed" for topic in report.topics), SECTION_WORDS[report.mode]
    total = max(each, each * topics - FRAMES["limits"].words)  # the sections leave their limits to the close
    even = total / len(outline.sections)
    needs = [Need(" ".join([s.title, *s.points]), even, own) for s, own in zip(outline.sections, named, strict=True)]
    given = [passages_of(own) for own in allocate(kept, needs)]
    chapters: list[Chapter] = []
    for number, (section, evidence) in enumerate(zip(outline.sections, given, strict=True), 1):
        held = words_in(evidence)
        wanted = math.ceil(EVEN_SHARE * even + (1 - EVEN_SHARE) * total * held / max(1, sum(map(words_in, given))))
        # A section with the role of its mode is a topic's, and says so when its evidence is thin.
        role = "findings" if 2 * held >= wanted else report.mode
        chapter = report_section(f"section_{number}", section.title, role, min(wanted, max(60, held)), evidence, report)
        chapter.objectives = section.points
        if section.figure and all(len(other.blocks) == 1 for other in chapters):  # one figure in a report
            name, shown = f"{chapter.blocks[0].id}f", chapter.blocks[0].evidence
            chapter.blocks.append(Block(id=name, type="figure", focus=section.figure, evidence=shown))
        chapters += [chapter] if evidence else []
    return chapters


def follow_plans(sections: Sequence[Chapter], outline: ReportOutline, findings: Sequence[SourceSection]) -> None:
    """Where the sections are fixed, give each its planned subsections, and add the findings that those need."""
    for section, plan in zip(sections, outline.sections, strict=True):
        block, added = section.blocks[0], passages_of(picked(plan.findings, findings))
        block.evidence = list(dict.fromkeys([*block.evidence, *(passage.id for passage in added)]))
        section.objectives = plan.points


def outlined_frames(outline: ReportOutline, report: Report) -> list[Chapter]:
    parts = {"comparison": outline.comparison, "conclusion": outline.conclusion, "limits": outline.limits}
    plans: dict[str, Json] = {name: {"title": p.title, "objectives": p.points} for name, p in parts.items() if p}
    plans["introduction"] = {"summary": outline.thesis}
    return [frame_section(name, report).model_copy(update=plan) for name, plan in plans.items()]
