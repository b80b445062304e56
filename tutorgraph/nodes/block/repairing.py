"""Repair of a draft from its faults. Prose is repaired by the paragraph, at a fraction of the cost of writing it."""

from collections.abc import Sequence

from tutorgraph.checks.claims import claims_of
from tutorgraph.checks.prose import check_language, lowered_headings
from tutorgraph.errors import BadReply, CallFailed
from tutorgraph.models.call import Call, Prompt
from tutorgraph.nodes.block.checking import claim_faults, key_of, key_of_question
from tutorgraph.nodes.block.drafting import as_reply, as_the_model_wrote, ask_for_block, clean_prose, progress
from tutorgraph.prompts.composing import Composer
from tutorgraph.runtime.material import Material, material_for, priority
from tutorgraph.runtime.session import Session, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.claims import claim_spans, without_marks
from tutorgraph.state.content import Fault
from tutorgraph.state.jobs import BlockState, ClaimCheck
from tutorgraph.state.record import Record
from tutorgraph.state.threads import Update
from tutorgraph.text.measures import count_tokens, count_words
from tutorgraph.text.prose import top_blocks


class Replacement(Record):
    number: int
    text: str


class Replacements(Record):
    paragraphs: list[Replacement]


async def reopen(state: BlockState, session: Session) -> Update:
    """Make a finished block a draft again, whose faults are what changed in the sources."""
    progress(state, "block_started")
    material = await material_for(state, session)
    draft = as_the_model_wrote(state, material)
    checks = earlier_checks(draft, state, material)
    faults = claim_faults(draft, checks, material)
    labels = [label for label, passage in material.passages.items() if passage.id in state.rework.changed]
    if labels and not draft.data:
        faults.append(Fault(message=session.phrase("changed", labels=", ".join(labels))))
    if labels and draft.type != "section" and not draft.reviews:  # it needs only what it cites, and what is new
        material = material.only([*state.rework.changed, *(found.passage for found in state.rework.citations)])
    return {
        "draft": draft.dump(),
        "shown": [passage.id for passage in material.passages.values()],
        "rulings": {key: found.dump() for key, found in checks.items()},
        "faults": [fault.dump() for fault in faults],
    }


def earlier_checks(draft: Block, state: BlockState, material: Material) -> dict[str, ClaimCheck]:
    """What is cited and unchanged is not judged again. An uncited sentence is, since it may rest on what changed."""
    checks = {}
    for claim in claims_of(draft):
        cited = {passage.id for passage in material.cited(claim.labels)}
        if old := [found for found in state.rework.citations if found.claim == claim.text and found.passage in cited]:
            quotes, reason = {found.passage: found.quote for found in old}, "its passage does not bear it out"
            kept = ClaimCheck(verdict=old[0].verdict, quotes=quotes, doubtful=old[0].doubtful, reason=reason)
            checks[key_of(claim, material)] = kept
    if draft.data and draft.checked and not draft.flags:
        checks |= {key_of_question(item): ClaimCheck(verdict="supported") for item in draft.data.keyed_questions()}
    return checks


async def repair(state: BlockState, session: Session) -> Update:
    assert state.draft
    if not state.faults:
        return {}
    draft, material = state.draft, (await material_for(state, session)).only(state.shown)
    faults = "\n".join(f"- {fault.message}" for fault in state.faults)
    try:
        if draft.data and draft.count and all(fault.item is not None for fault in state.faults):
            draft = await with_items_replaced(state, session, material, faults)
        elif draft.data:
            redo = session.phrase("redo", text=as_reply(draft), faults=faults)
            draft, _ = await ask_for_block(state, session, material, redo)
        else:
            draft = draft.model_copy(update={"markdown": await repaired_prose(state, session, material, faults)})
    except CallFailed as failure:
        if not state.checks:  # an update: the old text is known to be out of date
            return {"problem": f"It could not be brought up to date. {failure}"}
        warn(f"A {state.block.type} in '{state.plan.title}' could not be repaired ({str(failure).rstrip('.')}).")
    return {"draft": draft.dump()}


async def with_items_replaced(state: BlockState, session: Session, material: Material, faults: str) -> Block:
    """The sound questions or cards stay as they are, and so do readers' answers to them."""
    assert state.draft and state.draft.data
    data, faulty = state.draft.data, {fault.item for fault in state.faults}
    staying = [subject_of(item) for number, item in enumerate(data.items) if number not in faulty]
    fewer = state.model_copy(update={"block": state.block.model_copy(update={"count": len(faulty)})})
    request = session.phrase("replace", staying=" / ".join(staying), faults=faults)
    given, _ = await ask_for_block(fewer, session, material, request)
    new = (item for item in (given.data.items if given.data else []) if subject_of(item) not in staying)
    merged = [next(new, item) if number in faulty else item for number, item in enumerate(data.items)]
    return state.draft.model_copy(update={"data": data.with_items(merged)})


def subject_of(item: Record) -> str:
    """An item's first field is its question, front or term."""
    return str(next(iter(item))[1])


async def repaired_prose(state: BlockState, session: Session, material: Material, faults: str) -> str:
    assert state.draft and session.gateway
    markdown = state.draft.markdown
    numbered = {number: text for number, (_, text) in enumerate(top_blocks(markdown), 1)}
    places = [fault.where for fault in state.faults if fault.where]
    faulty = [number for number, text in numbered.items() if any(place in text for place in places)]
    needed = [label for label, passage in material.passages.items() if passage.id in state.rework.changed]
    needed += [label for label in material.passages if any(f"[{label}]" in place for place in places)]
    missing = max(0, state.draft.words - count_words(markdown))
    cap = 400 + 3 * missing + round(1.5 * count_tokens(markdown))
    pieces = (
        material if material.shows_passages else material.only([p.id for p in material.cited(needed)])
    ).all_pieces(needed)

    def composer(numbers: list[int]) -> Composer:
        draft = "\n\n".join(f"({number}) {numbered[number]}" for number in numbers)
        values = material.values | {"draft": draft, "faults": faults}
        return session.composer("mend", values, cap, pieces, long_values=("faults", "text"))

    def compose(context: int) -> Prompt:
        is_roomy = context > 4 * count_tokens(markdown) + 1500
        return composer(list(numbered) if is_roomy else faulty[:5] or list(numbered)[-2:])(context)

    def read(reply: Replacements, _: Prompt) -> str:
        changes = {item.number: clean_prose(item.text, material).strip() for item in reply.paragraphs}
        repaired = "\n\n".join(text for _, text in sorted((numbered | changes).items()) if text)
        if not count_words(repaired):
            raise BadReply("That deletes the whole draft. Keep what the passages support.")
        check_language(repaired, state.run.language)
        return with_marks_kept(lowered_headings(repaired), places)

    call = Call("mend", compose, read, Replacements, priority=priority(state, session), shares_prefix=True)
    return await session.gateway.ask(call)


def with_marks_kept(markdown: str, failed: Sequence[str]) -> str:
    """A failed claim that comes back the same but for its citation gets it again, and so is still marked."""
    marked = {without_marks(written): written for written in failed}
    for start, end, claim in reversed(list(claim_spans(markdown))):
        markdown = markdown[:start] + marked.get(claim.written, claim.written) + markdown[end:]
    return markdown
