"""Repair of a draft from its faults. Prose is mended by the paragraph, which costs a fraction of writing it again."""

import json

from tutorgraph.checks.claims import ITEMS, REPLACEABLE, claims_of, with_marks_kept
from tutorgraph.checks.prose import check_language, paragraphs, take_heading
from tutorgraph.errors import BadReply, CallFailed
from tutorgraph.models.call import Call, Prompt
from tutorgraph.nodes.block.checking import claim_faults, key_of
from tutorgraph.nodes.block.drafting import as_the_model_wrote, ask_for_block, clean_prose, progress
from tutorgraph.prompts.composing import Composer
from tutorgraph.runtime.material import Material, material_for, priority
from tutorgraph.runtime.session import Session, warn
from tutorgraph.state.jobs import BlockState, ClaimCheck, Fault
from tutorgraph.state.record import Record
from tutorgraph.state.threads import Update
from tutorgraph.text.measures import count_tokens, count_words


class Replacement(Record):
    number: int
    text: str


class Replacements(Record):
    paragraphs: list[Replacement]


async def reopen(state: BlockState, session: Session) -> Update:
    """Makes a finished block a draft again, whose faults are what changed in the sources."""
    progress(state, "block_started")
    material = await material_for(state, session)
    text = as_the_model_wrote(state, material)
    draft = state.block.model_copy(update={"data": json.loads(text)} if state.block.data else {"markdown": text})
    rulings = {}
    for claim in claims_of(draft):
        cited = {passage.id for passage in material.cited(claim.labels)}
        if old := [found for found in state.rework.citations if found.claim == claim.text and found.passage in cited]:
            quotes = {found.passage: found.quote for found in old}
            reason = "its passage does not bear it out"
            kept = ClaimCheck(verdict=old[0].verdict, quotes=quotes, doubtful=old[0].doubtful, reason=reason)
            rulings[key_of(claim, material)] = kept
    faults = claim_faults(draft, rulings, material)
    labels = [label for label, passage in material.passages.items() if passage.id in state.rework.changed]
    if labels and not draft.data:
        faults.append(Fault(message=session.phrase("changed", labels=", ".join(labels))))
    if labels and draft.type != "section":  # it needs only what it cites, and what is new
        material = material.only([*state.rework.changed, *(found.passage for found in state.rework.citations)])
    return {
        "draft": draft.dump(),
        "shown": [passage.id for passage in material.passages.values()],
        "rulings": {key: found.dump() for key, found in rulings.items()},
        "faults": [fault.dump() for fault in faults],
    }


async def repair(state: BlockState, session: Session) -> Update:
    assert state.draft
    material = (await material_for(state, session)).only(state.shown)
    faults = "\n".join(f"- {fault.message}" for fault in state.faults)
    try:
        if state.draft.type in REPLACEABLE and all(fault.where for fault in state.faults):
            return await replace_items(state, session, material, faults)
        if state.draft.data:
            text = json.dumps(state.draft.data, ensure_ascii=False)
            return await ask_for_block(state, session, material, session.phrase("redo", text=text, faults=faults))
        markdown = await mend_prose(state, session, material, faults)
    except CallFailed as failure:
        if not state.checks:  # an update: the old text is known to be out of date
            return {"problem": f"It could not be brought up to date. {failure}"}
        warn(f"A {state.block.type} in '{state.plan.title}' could not be repaired ({str(failure).rstrip('.')}).")
        return {}
    return {"draft": state.draft.model_copy(update={"markdown": markdown}).dump()}


async def replace_items(state: BlockState, session: Session, material: Material, faults: str) -> Update:
    """The sound questions or cards stay as they are, and so do readers' answers to them."""
    assert state.draft and state.draft.data
    name, field = ITEMS[state.draft.type]
    items, places = state.draft.data[name], {fault.where for fault in state.faults}
    kept = [item for item in items if item[field] not in places]
    staying = " / ".join(item.get("question") or item["front"] for item in kept)
    fewer = state.model_copy(update={"block": state.block.model_copy(update={"count": len(items) - len(kept)})})
    update = await ask_for_block(fewer, session, material, session.phrase("replace", staying=staying, faults=faults))
    taken = {(item.get("question") or item["front"]).casefold() for item in kept}
    new = (
        item
        for item in update["draft"]["data"][name]
        if (item.get("question") or item["front"]).casefold() not in taken
    )
    merged = [found for item in items if (found := item if item in kept else next(new, None))]
    return {"draft": state.draft.model_copy(update={"data": {name: merged}}).dump()}


async def mend_prose(state: BlockState, session: Session, material: Material, faults: str) -> str:
    assert state.draft and session.gateway
    markdown = state.draft.markdown
    numbered = dict(enumerate(paragraphs(markdown), 1))
    places = [fault.where for fault in state.faults if fault.where]
    faulty = [number for number, text in numbered.items() if any(place in text for place in places)]
    needed = [label for label, passage in material.passages.items() if passage.id in state.rework.changed]
    needed += [label for label in material.passages if any(f"[{label}]" in place for place in places)]
    missing = max(0, state.draft.words - count_words(markdown))
    cap = 400 + 3 * missing + round(1.5 * count_tokens(markdown))

    def composer(numbers: list[int]) -> Composer:
        draft = "\n\n".join(f"({number}) {numbered[number]}" for number in numbers)
        values = material.values | {"draft": draft, "faults": faults}
        return session.composer("mend", values, cap, material.pieces(needed), long_values=("faults",))

    def compose(context: int) -> Prompt:
        is_roomy = context > 4 * count_tokens(markdown) + 1500
        return composer(list(numbered) if is_roomy else faulty[:5] or list(numbered)[-2:])(context)

    def read(reply: Replacements, _: Prompt) -> str:
        changes = {item.number: clean_prose(item.text, state, material) for item in reply.paragraphs}
        check_language(" ".join(changes.values()), state.run.language)
        mended = "\n\n".join(text for _, text in sorted((numbered | changes).items()) if text)
        if not count_words(mended):
            raise BadReply("That deletes the whole draft. Keep what the passages support.")
        return with_marks_kept(take_heading(f"\n{mended}", "")[1], places)

    call = Call("mend", compose, read, Replacements, priority=priority(state, session), shares_prefix=True)
    return await session.gateway.ask(call)
