"""The first version of a block: from the model, or from the sources' own words."""

import json
from typing import Any

from tutorgraph.checks.marks import BRACKETED, tidy_marks
from tutorgraph.checks.prose import check_language, take_heading, without_unknown_links
from tutorgraph.errors import BadReply, CallFailed
from tutorgraph.extractive.writing import write_block
from tutorgraph.models.call import Prompt
from tutorgraph.render.labels import label
from tutorgraph.reports.sections import prompt_for, prompt_values
from tutorgraph.runtime.material import Material, material_for, priority, remarked
from tutorgraph.runtime.session import Session, emit, run_in_pool, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.claims import UNKNOWN
from tutorgraph.state.content import Content
from tutorgraph.state.jobs import BlockState
from tutorgraph.state.threads import Update
from tutorgraph.text.measures import count_tokens, count_words
from tutorgraph.text.prose import replace_in_prose


def progress(state: BlockState, event: Any) -> None:
    emit({"event": event, "chapter": state.plan.id, "block": state.block.id, "type": state.block.type})


def extract(state: BlockState, session: Session) -> Update:
    progress(state, "block_started")
    passages = list(session.library.get(state.block.evidence).values())
    written = write_block(state.block, passages, state.plan, state.run.language)
    progress(state, "block_ready")
    return {"blocks_written": [written.dump()] if written else []}


async def draft(state: BlockState, session: Session) -> Update:
    progress(state, "block_started")
    material, rework = await material_for(state, session), state.rework
    if state.block.evidence and not material.passages:
        return {"problem": "Its passages have left the sources. Run `update`."}
    notes = [session.phrase("attempt", number=rework.attempt + 1)] if rework.attempt else []
    if rework.instruction:
        text = as_reply(as_the_model_wrote(state, material))
        notes.append(session.phrase("instruction", text=text, instruction=rework.instruction))
    try:
        drafted, shown = await ask_for_block(state, session, material, "\n".join(notes))
    except CallFailed as failure:
        return {"problem": str(failure)}
    return {"draft": drafted.dump(), "shown": shown}


def as_the_model_wrote(state: BlockState, material: Material) -> Block:
    """Return the block with its citations turned back into the ids of this prompt."""
    label_of = {passage.id: label for label, passage in material.passages.items()}
    marks = {citation.id: f"[{label_of.get(citation.passage, UNKNOWN)}]" for citation in state.rework.citations}
    return state.block.map_texts(lambda text: remarked(text, marks))


def as_reply(block: Block) -> str:
    return json.dumps(block.data.as_reply(), ensure_ascii=False) if block.data else block.markdown


def prompt_name(state: BlockState) -> str:
    block = state.block
    if state.setting.mode and block.kind.is_prose:
        return prompt_for(block)
    return "write_summary" if block.reviews and block.kind.is_prose else f"write_{block.type}"


async def ask_for_block(
    state: BlockState, session: Session, material: Material, rework: str
) -> tuple[Block, list[str]]:
    """Return the draft, and the ids of the passages that it may cite."""
    block, words = state.block, state.block.words
    values = material.values | {
        "heading": block.title,
        "untitled": "" if block.title else session.phrase("untitled"),
        "role": block.role if block.type == "figure" else session.phrase(f"role_{block.role}", block.role),
        "focus": block.focus,
        "name": block.name,
        "earlier": "; ".join(state.earlier),
        "later": "; ".join(state.later),
        "figures": "; ".join(f"{one.name} ({one.focus or one.role})" for one in state.followers if one.name),
        "followers": "; ".join(f"{one.type} ({one.focus})" for one in state.followers if one.focus and not one.name),
        "concepts": ", ".join(node.label for node in state.setting.concepts.nodes if node.id in state.plan.covers),
        "count": block.count,
        "said": "",
        "rework": rework,
    }
    values |= await run_in_pool(lambda: block.kind.prompt_values(material.passages))
    values |= prompt_values(state, session.phrase) if state.setting.mode else {}
    if not material.shows_passages:
        values["said"] = ""  # it ends the opening
    per_word = 2.8 if state.run.language == "en" else 3.4  # tables and formulas take more tokens than their words
    cap = round(words * per_word) + 300 if words else 1000 + 3 * block.kind.tokens * max(1, block.count)
    if state.rework.instruction:
        cap *= 2

    def read(reply: str | Content, prompt: Prompt) -> tuple[Block, Prompt]:
        if isinstance(reply, str):
            return read_prose(reply, prompt, state, material), prompt
        return read_structured(reply, state, material), prompt

    composer = session.composer(prompt_name(state), values, cap, material.pieces(), words, ("said", "rework", "text"))
    options = {"shape": None if block.kind.is_prose else block.kind, "temperature": 0.5, "shares_prefix": True}
    drafted, prompt = await session.ask(composer, read, priority=priority(state, session), **options)
    if prompt.words < words * 0.9:
        warn("The model's context is small, so sections are shorter than planned.")
        drafted.words = round(block.words * prompt.words / words)
    if prompt.shown < len(material.pieces()) or count_tokens(prompt.user) < count_tokens(material.values["text"]):
        warn(f"The model's context is small, so parts of '{state.plan.title}' were written from less than was chosen.")
    shown = [passage.id for passage in material.passages.values()]
    return drafted, shown[: prompt.shown] if material.shows_passages else shown


def clean_prose(text: str, material: Material) -> str:
    tidied = tidy_marks(text, material.passages) if material.passages else without_citing(text)
    return without_unknown_links(tidied, material.texts)


def without_citing(text: str) -> str:
    return replace_in_prose(text, BRACKETED, "")


def read_prose(reply: str, prompt: Prompt, state: BlockState, material: Material) -> Block:
    block = state.block
    named = block.title or (state.plan.title if state.setting.mode else "")
    title, markdown = take_heading(clean_prose(reply, material), named)
    least = 5 if state.rework.instruction else max(8, prompt.words // 10)
    if (words := count_words(markdown)) < least:
        raise BadReply(f"It has only {words} words. Write the whole text that the task asks for.")
    check_language(markdown, state.run.language)
    if block.reviews:
        title = block.title or label(state.run.language, "summary")
    title = block.title if state.setting.mode else title
    return block.model_copy(update={"markdown": markdown, "title": title, "data": None})


def read_structured(reply: Content, state: BlockState, material: Material) -> Block:
    block = state.block
    if block.count and reply.items and not state.rework.instruction:
        reply = reply.with_items(reply.items[: block.count])
    data = reply.map_texts(
        lambda text, field: (clean_prose(text, material) if field in reply.citing else without_citing(text)) or text
    )
    data.check()
    data.bind(block.role, material.passages)
    check_language("\n\n".join(text for text in data.texts(data.citing) if count_words(text) > 3), state.run.language)
    return block.model_copy(update={"data": data, "markdown": ""})
