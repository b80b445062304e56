"""The steps of one chapter: plan its blocks, give each its passages, and gather them when they are written."""

import asyncio
from collections import Counter

from langgraph.types import Send

from tutorgraph.errors import BadReply
from tutorgraph.extractive.chapters import plan_blocks as plan_from_sources
from tutorgraph.models.call import Prompt
from tutorgraph.prompts.composing import Piece, as_material, language_name
from tutorgraph.retrieval.allocation import deal
from tutorgraph.runtime.material import band
from tutorgraph.runtime.publishing import publish_chapter
from tutorgraph.runtime.session import Session, emit, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Chapter
from tutorgraph.state.jobs import BlockJob, ChapterState, Rework, WrittenChapter
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.state.templates import TEMPLATES, BlockPlan, planned_blocks, template_blocks
from tutorgraph.state.threads import Update
from tutorgraph.text.identifiers import digest


def with_blocks(state: ChapterState, blocks: list[Block]) -> Update:
    return {"chapter": state.chapter.model_copy(update={"blocks": blocks}).dump()}


def heading_of(passage: Passage) -> str:
    return passage.headings[-1] if passage.headings else passage.text[:80]


async def plan_blocks(state: ChapterState, session: Session) -> Update:
    await session.need_model()
    chapter, setting, pool = state.chapter, state.setting, await session.passages(state.pool)
    held = Counter(map(heading_of, pool.values()))
    template = TEMPLATES.get(chapter.content_type, TEMPLATES["theory"])
    language = await asyncio.to_thread(session.source_language)
    values = {
        "title": setting.title,
        "description": setting.description,
        "chapter": chapter.title,
        "summary": chapter.summary,
        "objectives": "; ".join(chapter.objectives),
        "terms": ", ".join(node.label for node in setting.concepts.nodes if node.id in chapter.covers),
        "template": "; ".join(" ".join(str(part) for part in entry if part) for entry in template),
        "source_language": language_name(language or state.run.language),
    }

    def read(plan: BlockPlan, _: Prompt) -> list[Block]:
        if not (blocks := planned_blocks(plan, setting.depth)):
            raise BadReply("No block is of a known type.")
        return blocks

    places = {heading_of(passage): (passage.source, passage.position) for passage in reversed(pool.values())}
    evidence = [Piece(f"- {as_material(heading)}", places[heading]) for heading, _ in held.most_common(25)]
    composer = session.composer("plan_blocks", values, 1200, evidence)
    fallback = f"'{chapter.title}' follows the {chapter.content_type} template, as its plan failed"
    # A plan holds up a whole chapter, so it is made one band ahead.
    order = (max(0, band(setting.rank, session.concurrency) - 1), -100_000, setting.rank)
    blocks = await session.try_ask(fallback, composer, read, shape=BlockPlan, temperature=0.6, priority=order)
    return with_blocks(state, blocks or [])


def use_template(state: ChapterState, session: Session) -> Update:
    return with_blocks(state, template_blocks(state.chapter.content_type, state.setting.depth))


def follow_sources(state: ChapterState, session: Session) -> Update:
    passages, setting = list(session.library.get(state.pool).values()), state.setting
    blocks = plan_from_sources(
        state.chapter, passages, setting.concepts, setting.depth, state.run.language, about=setting.about
    )
    return planned(state, blocks)


def deal_passages(state: ChapterState, session: Session) -> Update:
    blocks, pool = [block.model_copy() for block in state.chapter.blocks], session.library.get(state.pool)
    if not pool and session.library.sources():
        warn(f"No passage of the sources matches '{state.chapter.title}', so it is written without citations.")
    deal(blocks, list(pool.values()))
    return planned(state, blocks)


def planned(state: ChapterState, blocks: list[Block]) -> Update:
    chapter = state.chapter
    for number, block in enumerate(blocks):
        block.id = f"b{digest(chapter.id, number, length=8)}"
    emit({"event": "chapter_planned", "chapter": chapter.id, "title": chapter.title, "blocks": len(blocks)})
    return with_blocks(state, blocks)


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
