"""From researched topics to a report's outline, and from its written sections to its answer and its close."""

import asyncio
from collections.abc import Sequence

from langgraph.types import Send

from tutorgraph.errors import BadReply
from tutorgraph.models.call import Prompt
from tutorgraph.nodes.writing import begin_writing, chapter_jobs, gathered, model_label, working_document
from tutorgraph.prompts.composing import as_material
from tutorgraph.render.works import read_style
from tutorgraph.reports import layout
from tutorgraph.reports.findings import found_headings, overlooked
from tutorgraph.reports.frames import body_sections, choose_evidence, outline_text, sections_as_written
from tutorgraph.reports.outline import (
    ReportOutline,
    excluded_sources,
    finding_lines,
    follow_plans,
    outlined_frames,
    outlined_sections,
)
from tutorgraph.retrieval.source_sections import SourceSection
from tutorgraph.runtime.publishing import output_folder, write_out
from tutorgraph.runtime.requests import reply
from tutorgraph.runtime.session import Session, phase
from tutorgraph.state.bounds import counted
from tutorgraph.state.document import Report
from tutorgraph.state.jobs import Rework
from tutorgraph.state.threads import Researched, ResearchState, Update

SPARE_SECTIONS = 2  # that an outline may have beyond one for each topic


def report_so_far(state: ResearchState, session: Session) -> Report:
    run = state.run
    title = (state.plan and state.plan.title) or run.question
    new = Report(id=state.owner, title=title, language=run.language, model=model_label(session), mode=run.mode)
    report = working_document(state) if state.work else new
    assert isinstance(report, Report)
    report.question, report.topics, report.block_count = run.question, state.queue, len(state.queue)
    report.pictures, report.citation_style = run.pictures, report.citation_style or read_style(run.citation_style)
    report.description = state.subject if state.subject != report.title else ""
    report.traces = [trace for trace in report.traces if trace.block_id not in state.researched]
    report.traces += [trace for result in state.researched.values() for trace in result.traces]
    problems = [problem for result in state.researched.values() for problem in result.problems]
    report.notices, report.sources = list(dict.fromkeys([*report.notices, *problems])), session.library.sources()
    return report


def no_evidence(state: ResearchState, session: Session) -> Update:
    report = report_so_far(state, session)
    report.status = "failed"
    causes = dict.fromkeys(topic.problem for topic in report.topics if topic.problem != "No evidence was found.")
    error = " ".join(["No evidence was found, so there is no report.", *causes])
    outcome = {"status": "failed", "error": error, "report": report.dump(), "block_count": report.block_count}
    if state.replaced:  # the thread keeps the report that it had
        outcome = state.replaced | {"status": "failed", "error": error, "replaced": None}
    return outcome | {"work": None, "researched": {}, **reply(state, error)}


async def outline_report(state: ResearchState, session: Session) -> Update:
    phase("report")
    report = await asyncio.to_thread(report_so_far, state, session)
    new = [topic for topic in layout.in_tree_order(report.topics) if topic.id in state.researched]
    results = [state.researched[topic.id] for topic in new if topic.status == "completed"]
    if results:
        await add_sections(report, results, state, session)
    report.chapters = [chapter for chapter in report.chapters if chapter.blocks]
    reworks, outline = dict(state.reworks), outline_text(report.chapters)
    for _, block in body_sections(report):
        if block.status == "pending":
            reworks[block.id] = reworks.get(block.id, Rework()).model_copy(update={"said": outline})

    def publish() -> str | None:
        if out := output_folder(session, report.title, report.id):
            write_out(report, out, [])
        return str(out) if out else None

    labels = state.labels | {name: result.evidence for name, result in state.researched.items()}
    return begin_writing(report, state.out_dir or await asyncio.to_thread(publish)) | {
        "labels": layout.labelled(report, labels),
        "reworks": {name: rework.dump() for name, rework in reworks.items()},
        "researched": {},
    }


async def add_sections(report: Report, results: Sequence[Researched], state: ResearchState, session: Session) -> None:
    """The model outlines a new report. Topics that join later, and study notes and paths, get a section each."""
    kept = list((await session.passages(key for result in results for key in result.evidence)).values())
    discarded = {key for result in results for key in result.discarded}
    findings = await asyncio.to_thread(lambda: found_headings(session.library, kept, discarded))
    sections, frames = await asyncio.to_thread(layout.topic_sections, results, findings, report), []
    if not report.chapters and report.mode in ("report", "comparison") and await session.has_model():
        # The user's own topics, and a comparison's criteria, stay the report's sections.
        is_fixed = report.mode == "comparison" or not state.drafted or state.answer == "edit" or bool(state.feedback)
        query, required = " ".join([state.subject, *(section.title for section in sections)]), len(findings)
        findings += await asyncio.to_thread(overlooked, session.library, query, kept)
        if outline := await ask_for_outline(results, findings, is_fixed, state, session):
            report.coverage, frames = excluded_sources(outline, findings), outlined_frames(outline, report)
            if is_fixed:
                follow_plans(sections, outline, findings)
            else:
                sections = await asyncio.to_thread(outlined_sections, outline, findings, required, report) or sections
    for section in sections:
        layout.add_section(report, section)
    report.chapters = [chapter for chapter in report.chapters if chapter.blocks]
    layout.number_stages(report)
    layout.renew_frames(report, frames)


async def ask_for_outline(
    results: Sequence[Researched],
    findings: Sequence[SourceSection],
    is_fixed: bool,
    state: ResearchState,
    session: Session,
) -> ReportOutline | None:
    titles = [result.topic.title for result in results]
    least, most = (len(titles), len(titles)) if is_fixed else (1, len(titles) + SPARE_SECTIONS)
    phrase, count = ("fixed_sections", most) if is_fixed else ("free_sections", len(titles) + 1)
    values = {
        "question": state.subject,
        "topics": as_material("\n".join(f"- {result.topic.title}: {result.finding}" for result in results)),
        "count": count,
        "sections": session.phrase(phrase, count=count, most=most, titles="; ".join(titles)),
    }

    def read(outline: ReportOutline, _: Prompt) -> ReportOutline:
        if not least <= len(outline.sections) <= most:
            raise BadReply(
                f"It has {len(outline.sections)} sections. Give {'exactly' if is_fixed else 'at most'} {most}."
            )
        return outline

    lines = finding_lines(findings)
    composer = session.composer("outline_report", values, 1200 + 150 * most, lines, long_values=("topics",))
    shape = counted(ReportOutline, "sections", least, most)
    return await session.try_ask(
        "The report has a section for each topic, as its outline failed", composer, read, shape=shape
    )


def each_section(state: ResearchState) -> list[Send] | str:
    report = working_document(state)
    wanted = [chapter for chapter in report.chapters if not (chapter.finished or chapter.id in layout.FRAMES)]
    return chapter_jobs(state, report, wanted, "chapter") or "nothing to write"


def conclude(state: ResearchState, session: Session) -> Update:
    """Tells the answer and the closing sections what the other sections say, and shows them what those cite."""
    report, work, reworks = gathered(state), working_document(state), dict(state.reworks)
    assert isinstance(report, Report) and isinstance(work, Report)
    # The other sections stay pending in the work, so that the last step knows which blocks are new.
    frames = {chapter.id: chapter for chapter in report.chapters if chapter.id in layout.FRAMES}
    work.chapters = [frames.get(chapter.id, chapter) for chapter in work.chapters]
    waiting = [chapter for chapter in frames.values() if not chapter.finished]
    for chapter in waiting:
        if not (chapter.blocks[0].markdown and chapter.blocks[0].id in reworks):  # else it keeps what it cites
            choose_evidence(chapter, report, session.library)
    labels = layout.labelled(work, state.labels)
    for chapter in waiting:
        block = chapter.blocks[0]
        said = sections_as_written(report, {key: labels[chapter.id][key] for key in block.evidence})
        reworks[block.id] = reworks.get(block.id, Rework()).model_copy(update={"said": said})
        if not body_sections(report):
            block.fail("No section could be written.")
    return {"work": work.dump(), "reworks": {name: rework.dump() for name, rework in reworks.items()}, "labels": labels}


def each_frame(state: ResearchState) -> list[Send] | str:
    report = working_document(state)
    wanted = [chapter for chapter in report.chapters if chapter.id in layout.FRAMES and not chapter.finished]
    return chapter_jobs(state, report, wanted, "conclusion") or "none to write"
