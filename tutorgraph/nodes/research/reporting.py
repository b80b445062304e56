"""From researched topics to a report's outline. Code builds it, so that it covers every topic and costs no call."""

from collections.abc import Sequence

from langgraph.types import Send

from tutorgraph.nodes.writing import begin_writing, chapter_jobs, gathered, model_label, reply, working_document
from tutorgraph.prompts.composing import as_material
from tutorgraph.render.labels import label
from tutorgraph.retrieval.allocation import Need, allocate
from tutorgraph.retrieval.chapter_evidence import in_reading_order
from tutorgraph.retrieval.merging import best_of_each
from tutorgraph.retrieval.source_sections import SourceSection, passages_of
from tutorgraph.runtime.publishing import output_folder, write_out
from tutorgraph.runtime.session import Session, phase
from tutorgraph.state.blocks import FRAMING, Block
from tutorgraph.state.document import Chapter, Report, TopicBlock
from tutorgraph.state.jobs import Rework
from tutorgraph.state.passages import Passage
from tutorgraph.state.threads import ResearchState, Update
from tutorgraph.state.topics import SECTION_WORDS, evidence_label
from tutorgraph.text.identifiers import digest
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words

FRAME_WORDS = 250
FRAME_PASSAGES = 8
EVIDENCE_PER_WORD = 3  # a report selects, so a section is shown more than it says


def report_so_far(state: ResearchState, session: Session) -> Report:
    run = state.run
    title = (state.plan and state.plan.title) or run.question
    new = Report(id=state.owner, title=title, language=run.language, model=model_label(session), mode=run.mode)
    report = working_document(state) if state.work else new
    assert isinstance(report, Report)
    report.question, report.topics, report.block_count = run.question, state.queue, len(state.queue)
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
    return outcome | {"work": None, "researched": {}, **reply(state, error)}


def section(name: str, title: str, role: str, words: int, evidence: Sequence[Passage], report: Report) -> Chapter:
    origin = "model" if report.model else "source"
    block = Block(id=f"b{digest(name, length=8)}", type="section", role=role, words=words, origin=origin)
    block.evidence = [passage.id for passage in evidence]
    return Chapter(id=name, title=title, blocks=[block])


def topic_section(topic: TopicBlock, finding: str, evidence: Sequence[Passage], report: Report) -> Chapter:
    """Thin evidence gives a shorter section, which says so."""
    wanted, held = SECTION_WORDS[report.mode], sum(count_words(passage.text) for passage in evidence)
    words = wanted if held >= wanted else max(60, round(held * 0.8))
    chapter = section(topic.id, topic.title, report.mode, words, evidence, report)
    chapter.summary, chapter.blocks[0].focus = topic.overview, finding
    if not report.model and report.mode in ("notes", "learning_path"):
        is_notes, first = report.mode == "notes", chapter.blocks[0]
        title = label(report.language, "key_terms" if is_notes else "checkpoint")
        practice = {"id": f"{first.id}p", "type": "flash_cards" if is_notes else "quiz", "title": title, "count": 3}
        chapter.blocks.append(first.model_copy(update=practice))
    return chapter


def in_tree_order(topics: Sequence[TopicBlock], parent: str | None = None) -> list[TopicBlock]:
    children = [topic for topic in topics if topic.parent_block_id == parent]
    return [found for child in children for found in (child, *in_tree_order(topics, child.id))]


def add_sections(report: Report, state: ResearchState, session: Session) -> None:
    """Each new section goes after those of the topics before it, or where the user put it."""
    ordered = in_tree_order(report.topics)
    new = [topic for topic in ordered if topic.status == "completed" and topic.id in state.researched]
    found = [session.library.get(state.researched[topic.id].evidence).values() for topic in new]
    needs = [
        Need(f"{topic.title} {topic.overview}", SECTION_WORDS[report.mode], {passage.id for passage in own})
        for topic, own in zip(new, found, strict=True)
    ]
    pool = in_reading_order([passage for own in found for passage in own])
    for topic, given in zip(new, allocate([SourceSection((p,)) for p in pool], needs), strict=True):
        hand = passages_of(given)
        chapter = topic_section(topic, state.researched[topic.id].finding, hand, report)
        names, earlier = (
            [c.id for c in report.chapters],
            {"introduction", *(t.id for t in ordered[: ordered.index(topic)])},
        )
        if topic.id in names and names[-1] != topic.id:
            report.chapters[names.index(topic.id)] = chapter
        else:
            report.chapters = [other for other in report.chapters if other.id != topic.id]
            place = max((number for number, name in enumerate(names, 1) if name in earlier), default=0)
            report.chapters.insert(place, chapter)
    report.chapters = [chapter for chapter in report.chapters if chapter.blocks]


def number_stages(report: Report) -> None:
    if report.mode == "learning_path":
        titles = {topic.id: topic.title for topic in report.topics}
        for number, chapter in enumerate((c for c in report.chapters if c.id in titles), 1):
            chapter.title = label(report.language, "stage", number=number, title=titles[chapter.id])


def add_frame(report: Report, session: Session) -> None:
    """The introduction, the comparison and the conclusion. The last two are written again when a topic joins."""
    held = [block.evidence for block in report.blocks() if block.type == "section" and block.role not in FRAMING]

    def frame(name: str, role: str, words: int, count: int) -> Chapter:
        evidence = list(session.library.get(best_of_each(held, count)).values())
        words = min(words, max(60, sum(count_words(passage.text) for passage in evidence)))
        chapter = section(name, label(report.language, name), role, words, evidence, report)
        chapter.blocks[0].focus = "" if report.model else report.question
        return chapter

    own = {chapter.id for chapter in report.chapters if chapter.blocks[0].origin == "user"}
    closing = (
        [frame("comparison", "comparison_table", SECTION_WORDS[report.mode], 14)] if report.mode == "comparison" else []
    )
    if report.model:
        closing.append(frame("conclusion", "conclusion", FRAME_WORDS, FRAME_PASSAGES))
        if report.chapters[0].id != "introduction":
            report.chapters.insert(0, frame("introduction", "introduction_of_report", FRAME_WORDS, 5))
    closing = [chapter for chapter in closing if chapter.id not in own]
    report.chapters = [*(c for c in report.chapters if c.id not in {other.id for other in closing}), *closing]


def labelled(report: Report, state: ResearchState) -> dict[str, dict[str, str]]:
    """A passage keeps the id that its topic gave it. One that an update brings gets the next that is free."""
    labels = state.labels | {name: result.evidence for name, result in state.researched.items()}
    known = {key: name for own in reversed(labels.values()) for key, name in own.items()}
    taken = {name for own in labels.values() for name in own.values()}
    for chapter in report.chapters:
        own = labels[chapter.id] = dict(labels.get(chapter.id, {}))
        for key in (key for block in chapter.blocks for key in block.evidence if key not in own):
            topic = chapter.id if chapter.id.startswith("block_") else "block_0"
            free = (name for number in range(1, len(taken) + 2) if (name := evidence_label(topic, number)) not in taken)
            own[key] = known[key] = known.get(key) or next(free)
            taken.add(own[key])
    return labels


def outline_report(state: ResearchState, session: Session) -> Update:
    phase("report")
    report, out_dir = report_so_far(state, session), state.out_dir
    add_sections(report, state, session)
    if any(result.topic.status == "completed" for result in state.researched.values()):
        number_stages(report)
        add_frame(report, session)
    if not out_dir and (out := output_folder(session, report.title, report.id)):
        write_out(report, out, [])
        out_dir = str(out)
    return begin_writing(report, out_dir) | {"labels": labelled(report, state), "researched": {}}


def conclude(state: ResearchState, session: Session) -> Update:
    """Tells the conclusion what the sections say, and shows it the passages that they lean on."""
    report, reworks = gathered(state), dict(state.reworks)
    assert isinstance(report, Report)
    ready = [(c, b) for c in report.chapters for b in c.blocks if b.status == "ready" and b.role not in FRAMING]
    for chapter in (chapter for chapter in report.chapters if chapter.id == "conclusion" and not chapter.finished):
        block = chapter.blocks[0]
        sound = {citation.id: citation.passage for citation in report.citations if citation.verdict != "unsupported"}
        if not (block.markdown and block.id in reworks):
            cited = [[sound[mark] for mark in other.marks() if mark in sound] for _, other in ready]
            block.evidence = best_of_each(cited, FRAME_PASSAGES)
        said = "\n\n".join(f"## {owner.title}\n{CITATION_MARK.sub('', other.markdown)}" for owner, other in ready)
        reworks[block.id] = reworks.get(block.id, Rework()).model_copy(update={"said": as_material(said)})
        if not ready:
            block.fail("No section could be written.")
    # The sections stay pending here, so that the last step knows which blocks are new.
    work = working_document(state)
    work.chapters = [
        new if new.id == "conclusion" else old for old, new in zip(work.chapters, report.chapters, strict=True)
    ]
    assert isinstance(work, Report)
    reworked = {name: rework.dump() for name, rework in reworks.items()}
    return {"work": work.dump(), "reworks": reworked, "labels": labelled(work, state)}


def the_conclusion(state: ResearchState) -> list[Send] | str:
    report = working_document(state)
    wanted = [chapter for chapter in report.chapters if chapter.id == "conclusion" and not chapter.finished]
    return chapter_jobs(state, report, wanted, "conclusion") or "none to write"
