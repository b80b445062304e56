"""The first version of a block: from the model, or from the sources' own words."""

import json
from typing import Any

from tutorgraph.checks.claims import CITING_FIELDS, ITEMS, MARK, UNKNOWN, map_texts, texts_of, tidy_marks
from tutorgraph.checks.prose import check_language, take_heading, with_terms, without_own_references
from tutorgraph.checks.structured import CHECKS
from tutorgraph.errors import BadReply, CallFailed
from tutorgraph.extractive.writing import write_block
from tutorgraph.models.call import Prompt
from tutorgraph.reports.sections import prompt_for, prompt_values
from tutorgraph.runtime.material import Material, material_for, priority
from tutorgraph.runtime.session import Session, emit, run_in_pool, warn
from tutorgraph.state.blocks import PAYLOADS, Block
from tutorgraph.state.jobs import BlockState
from tutorgraph.state.threads import Update
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words
from tutorgraph.tools.sandbox import sandbox_limits


def progress(state: BlockState, event: Any) -> None:
    emit({"event": event, "chapter": state.plan.id, "block": state.block.id, "type": state.block.type})


def extract(state: BlockState, session: Session) -> Update:
    progress(state, "block_started")
    passages = list(session.library.get(state.block.evidence).values())
    written = write_block(state.block, passages, state.plan, state.setting.concepts, state.run.language)
    progress(state, "block_ready")
    return {"blocks_written": [written.dump()] if written else []}


async def draft(state: BlockState, session: Session) -> Update:
    progress(state, "block_started")
    material, rework = await material_for(state, session), state.rework
    if state.block.evidence and not material.passages:
        return {"problem": "Its passages have left the sources. Run `update`."}
    notes = [session.phrase("attempt", number=rework.attempt + 1)] if rework.attempt else []
    if rework.instruction:
        text = as_the_model_wrote(state, material)
        notes.append(session.phrase("instruction", text=text, instruction=rework.instruction))
    try:
        return await ask_for_block(state, session, material, "\n".join(notes))
    except CallFailed as failure:
        return {"problem": str(failure)}


def as_the_model_wrote(state: BlockState, material: Material) -> str:
    """The block's present text, with its citations turned back into the ids of this prompt."""
    label_of = {passage.id: label for label, passage in material.passages.items()}
    labels = {citation.id: label_of.get(citation.passage, UNKNOWN) for citation in state.rework.citations}
    text = json.dumps(state.block.data, ensure_ascii=False) if state.block.data else state.block.markdown
    return CITATION_MARK.sub(lambda mark: f"[{labels.get(mark[1], UNKNOWN)}]", text)


async def ask_for_block(state: BlockState, session: Session, material: Material, rework: str) -> Update:
    block, mode = state.block, state.setting.mode
    name = prompt_for(block) if mode else f"write_{block.type}"
    values = material.values | {
        "heading": block.title,
        "untitled": "" if block.title else session.phrase("untitled"),
        "role": session.phrase(f"role_{block.role}", block.role),
        "focus": block.focus,
        "earlier": "; ".join(state.earlier),
        "later": "; ".join(state.later),
        "count": block.count,
        "sandbox": await run_in_pool(sandbox_limits) if block.type == "code" else "",
        "said": "",
        "rework": rework,
    }
    values |= prompt_values(state, session.phrase) if mode else {}
    words = block.words
    per_word = 2.2 if state.run.language == "en" else 2.8
    cap = round(words * per_word) + 250 if words else 900 + 250 * block.count
    if state.rework.instruction:
        cap *= 2

    def read(reply: Any, prompt: Prompt) -> tuple[Block, Prompt]:
        if isinstance(reply, str):
            return read_prose(reply, prompt, state, material), prompt
        return read_structured(reply, state, material), prompt

    composer = session.composer(name, values, cap, material.pieces(), words, long_values=("said", "rework"))
    options = {"shape": PAYLOADS.get(block.type), "temperature": 0.5, "shares_prefix": True}
    drafted, prompt = await session.ask(composer, read, priority=priority(state, session), **options)
    if prompt.words < words * 0.9:
        warn("The model's context is small, so sections are shorter than planned.")
        drafted.words = round(block.words * prompt.words / words)
    return {"draft": drafted.dump(), "shown": [passage.id for passage in material.passages.values()][: prompt.shown]}


def clean_prose(text: str, state: BlockState, material: Material) -> str:
    text = without_own_references(text, material.passages.values())
    text = tidy_marks(text, cites=bool(material.passages))
    return with_terms(text, [node.label for node in state.setting.concepts.nodes])


def read_prose(reply: str, prompt: Prompt, state: BlockState, material: Material) -> Block:
    block = state.block
    named = block.title or (state.plan.title if state.setting.mode else "")
    title, markdown = take_heading(clean_prose(reply, state, material), named)
    least = 5 if state.rework.instruction else max(8, prompt.words // 10)
    if (words := count_words(markdown)) < least:
        raise BadReply(f"It has only {words} words. Write the whole text that the task asks for.")
    check_language(markdown, state.run.language)
    return block.model_copy(update={"markdown": markdown, "title": "" if state.setting.mode else title, "data": None})


def read_structured(reply: Any, state: BlockState, material: Material) -> Block:
    block = state.block
    if check := CHECKS.get(block.type):
        check(reply)

    def tidy(text: str, field: str) -> str:
        return tidy_marks(text, cites=bool(material.passages) and field in CITING_FIELDS).strip() or text[:1]

    data = map_texts(reply.dump(), tidy)
    if block.type in ITEMS:
        items, field = ITEMS[block.type]
        if block.count and not state.rework.instruction:
            data[items] = data[items][: block.count]
        if material.passages:
            data[items] = [item for item in data[items] if MARK.search(item[field])]
            if len(data[items]) < (2 if block.type == "timeline" else 1):
                raise BadReply(f'Each "{field}" must end with the id of the passage that supports it.')
    drafted = block.model_copy(update={"data": data, "markdown": ""})
    check_language(" ".join(text for text in texts_of(drafted) if count_words(text) > 3), state.run.language)
    return drafted
