"""Sending the blocks of one chapter to be written, and gathering them when they return.

Sections go first. A figure, callout or program starts as soon as its own section is done, and the blocks that review
the chapter when all are.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from langgraph.types import Send

from tutorgraph.retrieval.block_evidence import SMALL_CONTEXT, further_sections
from tutorgraph.runtime.material import remarked
from tutorgraph.runtime.publishing import publish_chapter
from tutorgraph.runtime.session import Session, emit, warn
from tutorgraph.state.blocks import FRAMING, Block
from tutorgraph.state.document import Written, block_names
from tutorgraph.state.jobs import BlockJob, BlockState, ChapterState, Rework, WrittenChapter
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.state.threads import Update
from tutorgraph.text.identifiers import digest
from tutorgraph.text.markdown import CITATION_MARK


def blocks_so_far(state: ChapterState) -> list[Block]:
    written = {result.block.id: result.block for result in state.blocks_written}
    return [written.get(block.id, block) for block in state.chapter.blocks]


def cited_passages(written: Iterable[Written]) -> dict[str, str]:
    return {citation.id: citation.passage for result in written for citation in result.citations}


def prose_of(sections: Sequence[Block], cited: Mapping[str, str], *, titled: bool) -> str:
    """Return the finished sections' text, in which each mark names its passage."""
    ready = [section for section in sections if section.status == "ready"]
    text = "\n\n".join(f"## {one.title}\n\n{one.markdown}" if titled and one.title else one.markdown for one in ready)
    return remarked(text, {name: f"[^{passage}]" for name, passage in cited.items()})


def each_block(state: ChapterState) -> list[Send] | str:
    return block_jobs(state, lambda block: block.origin == "source" or not block.reviews) or "nothing to write"


def each_review(state: ChapterState) -> list[Send] | str:
    return block_jobs(state, lambda block: block.origin != "source") or "all written"


def block_jobs(state: ChapterState, is_due: Callable[[Block], bool]) -> list[Send]:
    names = block_names(state.chapter.blocks, state.setting.number, state.run.language)
    blocks = [block.model_copy(update={"name": names.get(block.id, "")}) for block in blocks_so_far(state)]
    plan = ChapterPlan.model_validate(state.chapter.model_dump(exclude={"blocks", "sources"}))
    cited, sections = state.cited | cited_passages(state.blocks_written), [b for b in blocks if b.type == "section"]
    jobs: dict[str, BlockJob] = {}
    for block in (block for block in blocks if block.status == "pending" and is_due(block)):
        before = [other for other in blocks[: blocks.index(block)] if other.type == "section"]
        job = BlockJob(run=state.run, setting=state.setting, plan=plan, block=block, labels=state.labels)
        job.rework = state.reworks.get(block.id, Rework())
        job.earlier = [one.title or one.focus for one in before if one.title or one.focus]
        job.later = [
            one.title or one.focus for one in sections[len(before) :] if one is not block and (one.title or one.focus)
        ]
        if block.origin == "source" or block.type == "section":
            jobs[block.id] = job
        elif block.reviews:
            job.prose = prose_of(before or sections, cited, titled=True)
            taught = [key for key in CITATION_MARK.findall(job.prose) if key in cited.values()]
            own = block.evidence if job.rework.citations or not taught else []
            block.evidence = list(dict.fromkeys([*taught, *own]))
            jobs[block.id] = job
        elif before and before[-1].id in jobs and before[-1].origin != "source":
            jobs[before[-1].id].followers.append(block)
            jobs[before[-1].id].reworks[block.id] = job.rework
        else:
            job.prose = prose_of(before[-1:], cited, titled=False)
            jobs[block.id] = job
    return [Send("block", job.dump()) for job in jobs.values()]


def each_follower(state: BlockState) -> list[Send] | str:
    if not state.followers:
        return "none follows"
    section = state.blocks_written[0].block
    shared = state.model_dump(mode="json", include={"run", "setting", "plan", "labels", "later"})
    shared["prose"] = prose_of([section], cited_passages(state.blocks_written), titled=False)
    shared["earlier"] = [*state.earlier, section.title or section.focus]
    return [
        Send("follower", shared | {"block": block.dump(), "rework": state.reworks[block.id].dump()})
        for block in state.followers
    ]


def awaits_review(state: ChapterState) -> bool:
    return any(block.status == "pending" and block.origin != "source" for block in blocks_so_far(state))


async def with_further_sections(state: ChapterState, session: Session) -> list[Block]:
    """A small context may be learnt only from a refusal, after the plan. What it kept from a writer is written next."""
    blocks = []
    for planned, block in zip(state.chapter.blocks, blocks_so_far(state), strict=True):
        blocks.append(block)
        is_new_section = block.type == "section" and block.origin == "model" and not planned.markdown
        if is_new_section and block.status == "ready" and block.role not in FRAMING:
            unseen = await session.passages(key for key in planned.evidence if key not in block.evidence)
            if unseen and await session.has_model() and session.gateway:
                blocks += further_sections(planned, unseen, await session.gateway.context())
    return blocks


async def gather_blocks(state: ChapterState, session: Session) -> Update:
    if len(blocks := await with_further_sections(state, session)) > len(state.chapter.blocks):
        warn(SMALL_CONTEXT)
        return {"chapter": state.chapter.model_copy(update={"blocks": blocks}).dump()}
    if awaits_review(state):
        return {}
    # A source edition leaves out the blocks that it cannot make.
    blocks = [block for block in blocks_so_far(state) if block.status != "pending"]
    if not blocks:
        problem = "Nothing in the sources matches this chapter."
        warn(f"Gap: '{state.chapter.title}'. {problem}")
        name = f"b{digest(state.chapter.id, 0, length=8)}"
        blocks = [Block(id=name, type="section", status="failed", origin="source", problem=problem)]
    chapter = state.chapter.model_copy(update={"blocks": blocks})
    result = WrittenChapter(chapter=chapter, citations=[c for item in state.blocks_written for c in item.citations])
    if state.out_dir:
        await publish_chapter(session, state.out_dir, "report" if state.setting.mode else "book", result)
    emit({"event": "chapter_ready", "chapter": chapter.id, "title": chapter.title, "blocks": len(blocks)})
    return {"chapters_written": [result.dump()]}
