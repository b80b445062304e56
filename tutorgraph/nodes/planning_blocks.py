"""The steps that plan the blocks of one chapter, and give each its passages."""

import asyncio

from tutorgraph.blocks.registry import BLOCK_TYPES
from tutorgraph.errors import BadReply
from tutorgraph.extractive.chapters import plan_blocks as plan_from_sources
from tutorgraph.extractive.writing import write_block
from tutorgraph.models.call import Prompt
from tutorgraph.prompts.composing import Piece, as_material, language_name
from tutorgraph.retrieval.block_evidence import SMALL_CONTEXT, assign_evidence, listed_headings
from tutorgraph.retrieval.chapter_evidence import in_reading_order
from tutorgraph.retrieval.source_sections import SourceSection, passages_of
from tutorgraph.runtime.material import band
from tutorgraph.runtime.session import Session, emit, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.jobs import ChapterState
from tutorgraph.state.templates import TEMPLATES, BlockPlan, planned_blocks, template_blocks
from tutorgraph.state.threads import Update
from tutorgraph.text.identifiers import digest


def with_blocks(state: ChapterState, blocks: list[Block]) -> Update:
    return {"chapter": state.chapter.model_copy(update={"blocks": blocks}).dump()}


def heading_line(number: int, heading: SourceSection) -> Piece:
    opening = " ".join(heading.passages[0].text[:100].split())
    return Piece(as_material(f"{number}. {heading.title[:200]} ({heading.source}, {heading.words}): {opening}…"))


async def plan_blocks(state: ChapterState, session: Session) -> Update:
    await session.need_model()
    chapter, setting, pool = state.chapter, state.setting, await session.passages(state.pool)
    headings = dict(enumerate(listed_headings(in_reading_order(list(pool.values()))), 1))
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
        "types": "\n".join(
            f"- {name}: {offer}" for name in BLOCK_TYPES if (offer := session.prompts[f"write_{name}"].get("offer"))
        ),
    }

    def read(plan: BlockPlan, _: Prompt) -> list[Block]:
        if not (blocks := planned_blocks(plan, setting.depth)):
            raise BadReply("No block is of a known type.")
        entries = (entry for entry in plan.blocks if entry.type == "section")
        for entry, section in zip(entries, (block for block in blocks if block.type == "section"), strict=False):
            section.evidence = [p.id for p in passages_of(headings[n] for n in entry.headings if n in headings)]
        return blocks

    evidence = [heading_line(number, heading) for number, heading in headings.items()]
    composer = session.composer("plan_blocks", values, 2500, evidence)
    fallback = f"'{chapter.title}' follows the {chapter.content_type} template, as its plan failed"
    # A plan holds up a whole chapter, so it is made one band ahead.
    order = (max(0, band(setting.rank, session.concurrency) - 1), -100_000, setting.rank)
    blocks = await session.try_ask(fallback, composer, read, shape=BlockPlan, temperature=0.6, priority=order)
    return with_blocks(state, blocks or [])


def use_template(state: ChapterState, session: Session) -> Update:
    return with_blocks(state, template_blocks(state.chapter.content_type, state.setting.depth))


def follow_sources(state: ChapterState, session: Session) -> Update:
    """Quoting costs less than a step for each block would, so the blocks are written here as well."""
    chapter, language, pool = state.chapter, state.run.language, session.library.get(state.pool)
    blocks = plan_from_sources(chapter, list(pool.values()), session.library.sources(), state.setting.depth, language)
    planned(state, blocks)
    written = []
    for block in blocks:
        emit({"event": "block_started", "chapter": chapter.id, "block": block.id, "type": block.type})
        written.append(write_block(block, [pool[key] for key in block.evidence], chapter, language))
        emit({"event": "block_ready", "chapter": chapter.id, "block": block.id, "type": block.type})
    done = list(filter(None, written))
    return with_blocks(state, [one.block for one in done]) | {"blocks_written": [one.dump() for one in done]}


async def allocate_evidence(state: ChapterState, session: Session) -> Update:
    await session.need_model()
    assert session.gateway
    planned_here = [block.model_copy() for block in state.chapter.blocks]
    pool = in_reading_order(list((await session.passages(state.pool)).values()))
    if not pool and await asyncio.to_thread(lambda: bool(session.library.sources())):
        warn(f"No passage of the sources matches '{state.chapter.title}', so it is written without citations.")
    blocks = await asyncio.to_thread(assign_evidence, planned_here, pool, await session.gateway.context())
    if len(blocks) > len(planned_here):
        warn(SMALL_CONTEXT)
    return planned(state, blocks)


def planned(state: ChapterState, blocks: list[Block]) -> Update:
    chapter = state.chapter
    for number, block in enumerate(blocks):
        block.id = f"b{digest(chapter.id, number, length=8)}"
    emit({"event": "chapter_planned", "chapter": chapter.id, "title": chapter.title, "blocks": len(blocks)})
    return with_blocks(state, blocks)
