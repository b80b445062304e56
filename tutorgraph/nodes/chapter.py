"""Sending the blocks of one chapter to be written, and gathering them when they return."""

from langgraph.types import Send

from tutorgraph.runtime.publishing import publish_chapter
from tutorgraph.runtime.session import Session, emit, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Chapter
from tutorgraph.state.jobs import BlockJob, ChapterState, Rework, WrittenChapter
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.state.threads import Update
from tutorgraph.text.identifiers import digest


def each_block(state: ChapterState) -> list[Send] | str:
    chapter = state.chapter
    plan = ChapterPlan.model_validate(chapter.model_dump(exclude={"blocks", "sources"}))
    subjects = [(block.title or block.focus) if block.type == "section" else "" for block in chapter.blocks]
    jobs = [
        BlockJob(
            run=state.run,
            setting=state.setting,
            plan=plan,
            block=block,
            earlier=list(filter(None, subjects[:place])),
            later=list(filter(None, subjects[place + 1 :])),
            labels=state.labels,
            rework=state.reworks.get(block.id, Rework()),
        )
        for place, block in enumerate(chapter.blocks)
        if block.status == "pending"
    ]
    return [Send("block", job.dump()) for job in jobs] or "nothing to write"


async def gather_blocks(state: ChapterState, session: Session) -> Update:
    written = {result.block.id: result.block for result in state.blocks_written}
    # A source edition leaves out the blocks that it cannot make.
    blocks = [block for old in state.chapter.blocks if (block := written.get(old.id, old)).status != "pending"]
    if not blocks:
        problem = "Nothing in the sources matches this chapter."
        warn(f"Gap: '{state.chapter.title}'. {problem}")
        name = f"b{digest(state.chapter.id, 0, length=8)}"
        blocks = [Block(id=name, type="section", status="failed", origin="source", problem=problem)]
    chapter: Chapter = state.chapter.model_copy(update={"blocks": blocks})
    result = WrittenChapter(chapter=chapter, citations=[c for item in state.blocks_written for c in item.citations])
    if state.out_dir:
        await publish_chapter(session, state.out_dir, "report" if state.setting.mode else "book", result)
    emit({"event": "chapter_ready", "chapter": chapter.id, "title": chapter.title, "blocks": len(blocks)})
    return {"chapters_written": [result.dump()]}
