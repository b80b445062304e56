"""The steps that plan the blocks of one chapter, and give each its passages."""

import asyncio
from collections import Counter

from tutorgraph.errors import BadReply
from tutorgraph.extractive.chapters import plan_blocks as plan_from_sources
from tutorgraph.models.call import Prompt
from tutorgraph.prompts.composing import Piece, as_material, language_name
from tutorgraph.retrieval.allocation import deal
from tutorgraph.runtime.material import band
from tutorgraph.runtime.session import Session, emit, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.jobs import ChapterState
from tutorgraph.state.passages import Passage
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
