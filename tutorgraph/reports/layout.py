"""The sections of a report, and the outline that code gives: the answer, a section for each topic, and the close."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from tutorgraph.extractive.subtopics import own_passages
from tutorgraph.render.labels import label
from tutorgraph.retrieval.allocation import Need, allocate
from tutorgraph.retrieval.source_sections import SourceSection, leading, passages_of, words_in
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Chapter, Report, TopicBlock
from tutorgraph.state.passages import Passage
from tutorgraph.state.threads import Researched
from tutorgraph.state.topics import SECTION_WORDS, evidence_label
from tutorgraph.text.identifiers import digest

QUOTED_PER_WORD = 1.3  # a brief quotes its evidence, so it is given little more than it prints


class FramePlan(NamedTuple):
    """A section that draws on the others."""

    role: str
    title: str  # a label
    words: int


FRAMES = {
    "introduction": FramePlan("introduction_of_report", "answer_in_brief", 180),
    "comparison": FramePlan("comparison_table", "comparison", 300),
    "conclusion": FramePlan("conclusion", "conclusion", 350),
    "limits": FramePlan("limits", "limits_of_evidence", 200),
}


def report_section(
    name: str, title: str, role: str, words: int, evidence: Sequence[Passage], report: Report
) -> Chapter:
    origin = "model" if report.model else "source"
    block = Block(id=f"b{digest(name, length=8)}", type="section", role=role, words=words, origin=origin)
    block.evidence = [passage.id for passage in evidence]
    return Chapter(id=name, title=title, blocks=[block])


def frame_section(name: str, report: Report) -> Chapter:
    """Its evidence is chosen once the sections that it draws on are written."""
    frame = FRAMES[name]
    chapter = report_section(name, label(report.language, frame.title), frame.role, frame.words, [], report)
    chapter.blocks[0].focus = "" if report.model else report.question
    return chapter


def topic_section(topic: TopicBlock, finding: str, evidence: Sequence[Passage], report: Report) -> Chapter:
    """Thin evidence gives a shorter section, which says so."""
    wanted, held = SECTION_WORDS[report.mode], words_in(evidence)
    words = wanted if held >= wanted else max(60, round(held * 0.8))
    chapter = report_section(topic.id, topic.title, report.mode, words, evidence, report)
    chapter.summary, chapter.blocks[0].focus = topic.overview, finding
    if not report.model and report.mode in ("notes", "learning_path"):
        is_notes, first = report.mode == "notes", chapter.blocks[0]
        title = label(report.language, "key_terms" if is_notes else "checkpoint")
        practice = {"id": f"{first.id}p", "type": "flash_cards" if is_notes else "quiz", "title": title, "count": 3}
        chapter.blocks.append(first.model_copy(update=practice))
    return chapter


def topic_sections(results: Sequence[Researched], findings: Sequence[SourceSection], report: Report) -> list[Chapter]:
    """Give each topic what it kept. What several kept goes to the one that it fits best."""
    words, pool = SECTION_WORDS[report.mode], passages_of(findings)
    needs = []
    for result in results:
        topic = result.topic
        own = {passage.id for passage in own_passages(topic.title, pool)}
        named = own if own and not report.model else own.union(result.evidence)
        needs.append(
            Need(f"{topic.title} {topic.overview} {result.finding}", words, named, None if report.model else named)
        )
    chapters = []
    for result, given in zip(results, allocate([SourceSection((passage,)) for passage in pool], needs), strict=True):
        evidence = passages_of(given)
        if not report.model:
            ranks = {key: rank for rank, key in enumerate(result.evidence)}
            evidence = leading(sorted(evidence, key=lambda p: ranks.get(p.id, len(ranks))), QUOTED_PER_WORD * words)
        chapters.append(topic_section(result.topic, result.finding, evidence, report))
    return chapters


def in_tree_order(topics: Sequence[TopicBlock], parent: str | None = None) -> list[TopicBlock]:
    children = [topic for topic in topics if topic.parent_block_id == parent]
    return [found for child in children for found in (child, *in_tree_order(topics, child.id))]


def add_section(report: Report, chapter: Chapter) -> None:
    """Put a section where the user put it, or else before those of later topics and the close."""
    names, topics = [other.id for other in report.chapters], [topic.id for topic in in_tree_order(report.topics)]
    if chapter.id in names[:-1]:
        report.chapters[names.index(chapter.id)] = chapter
        return
    others = [other for other in report.chapters if other.id != chapter.id]
    later = {*dropwhile(lambda name: name != chapter.id, topics), *FRAMES} - opening_frames(report)
    place = next((number for number, other in enumerate(others) if other.id in later), len(others))
    report.chapters = [*others[:place], chapter, *others[place:]]


def opening_frames(report: Report) -> set[str]:
    """A report's table follows its answer, as a map of the rest. In a comparison, it closes the criteria."""
    return {"introduction", "comparison"} if report.mode == "report" else {"introduction"}


def number_stages(report: Report) -> None:
    if report.mode == "learning_path":
        titles = {topic.id: topic.title for topic in report.topics}
        for number, chapter in enumerate((c for c in report.chapters if c.id in titles), 1):
            chapter.title = label(report.language, "stage", number=number, title=titles[chapter.id])


def renew_frames(report: Report, planned: Sequence[Chapter] = ()) -> None:
    """Put the answer first and the closing sections last, to be written. They keep their plans, and a user's text."""
    present = {chapter.id: chapter for chapter in [*report.chapters, *planned] if chapter.id in FRAMES}
    names = {"comparison"} if report.mode == "comparison" else set()
    if report.model:
        names |= {"introduction", "conclusion", *(["limits"] if report.mode in ("report", "comparison") else [])}
    frames = []
    for name in (name for name in FRAMES if name in names or name in present):
        new = frame_section(name, report)
        old = present.get(name, new)
        frames.append(old if old.blocks[0].origin == "user" else old.model_copy(update={"blocks": new.blocks}))
    body = [chapter for chapter in report.chapters if chapter.id not in FRAMES]
    report.chapters = sorted([*body, *frames], key=lambda chapter: chapter.id not in opening_frames(report))


def labelled(report: Report, given: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, str]]:
    """By chapter, the label of each passage. It keeps the one that its topic gave it, or gets the next that is free."""
    labels = {name: dict(own) for name, own in given.items()}
    known = {key: name for own in reversed(labels.values()) for key, name in own.items()}
    taken = {name for own in labels.values() for name in own.values()}
    for chapter in report.chapters:
        own = labels.setdefault(chapter.id, {})
        for key in (key for block in chapter.blocks for key in block.evidence if key not in own):
            topic = chapter.id if chapter.id.startswith("block_") else "block_0"
            free = (name for number in range(1, len(taken) + 2) if (name := evidence_label(topic, number)) not in taken)
            own[key] = known[key] = known.get(key) or next(free)
            taken.add(own[key])
    return labels
