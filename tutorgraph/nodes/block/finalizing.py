"""Code has the last word: a checked draft becomes a block with its citations, or a named gap."""

import re

from tutorgraph.checks.claims import ITEMS, MARK, Claim, cited_spans, contexts_of, item_claim, map_texts
from tutorgraph.checks.repetition import fail
from tutorgraph.checks.structured import shuffled, values_stand_in
from tutorgraph.checks.support import own_words
from tutorgraph.errors import ServiceError
from tutorgraph.nodes.block.checking import key_of
from tutorgraph.nodes.block.drafting import progress
from tutorgraph.render.still import still_markdown
from tutorgraph.reports.sections import with_notice
from tutorgraph.runtime.material import Material, material_for
from tutorgraph.runtime.session import Session, run_in_pool, warn
from tutorgraph.state.blocks import Animation, Block
from tutorgraph.state.document import Citation, Written
from tutorgraph.state.jobs import BlockState
from tutorgraph.state.record import Json
from tutorgraph.state.threads import Update
from tutorgraph.text.identifiers import digest
from tutorgraph.text.measures import count_words
from tutorgraph.tools.video import render_video


class Citing:
    """Turns the model's marks into citations. A claim with no passage behind it is taken out."""

    def __init__(self, state: BlockState, material: Material) -> None:
        self.state, self.material = state, material
        self.citations: dict[str, Citation] = {}
        self.removed = 0

    def claim(self, claim: Claim) -> str | None:
        found = self.state.rulings.get(key_of(claim, self.material))
        # A student would learn a wrong answer or card by heart, so a mark is not enough for those.
        if found is None or (claim.lead and found.verdict == "unsupported"):
            self.removed += 1
            return None

        def cite(mark: re.Match[str]) -> str:
            if (passage := self.material.passages.get(mark[1])) is None or not claim.text:
                return ""
            block = self.state.block
            suffix = digest(block.id, claim.lead + claim.context, claim.text, passage.id, length=6)
            name = f"{mark[1] if self.state.labels else block.id}-{suffix}"
            self.citations[name] = Citation(
                id=name,
                source=passage.source,
                page=passage.page,
                quote=own_words(found.quotes[passage.id], passage, claim.text),
                claim=claim.text,
                verdict=found.verdict,
                passage=passage.id,
                doubtful=found.doubtful,
            )
            return f"[^{name}]"

        return MARK.sub(cite, claim.written)

    def text(self, text: str, context: str = "") -> str:
        pieces, done = [], 0
        for start, end, claim in cited_spans(text, context):
            cited = self.claim(claim)
            if cited is None and "|" in text[start:end]:  # keep the table whole
                cited = re.sub(r"[^|]+", " – ", text[start:end])
            pieces += [text[done:start] if cited else text[done:start].rstrip(" "), cited or ""]
            done = end
        return re.sub(r"\n{3,}", "\n\n", "".join([*pieces, text[done:]])).strip()

    def data(self, kind: str, data: Json) -> Json:
        if kind not in ITEMS:
            contexts = contexts_of(data)
            cited: Json = map_texts(data, lambda text, _: text and (self.text(text, contexts.get(text, "")) or "–"))
            return cited
        items, field = ITEMS[kind]
        kept = []
        for item in data[items]:
            claim = item_claim(kind, item)
            if text := self.claim(claim) if claim.labels else claim.written:
                kept.append(item | {field: text})
        return {items: [shuffled(item) for item in kept] if kind == "quiz" else kept}


async def settle(state: BlockState, session: Session) -> Update:
    where = f"{state.block.title or state.block.type} in '{state.plan.title}'"
    problem = state.problem or next((fault.message for fault in state.faults if fault.outcome == "gap"), "")
    block, citing = (state.draft or state.block).model_copy(), None
    if not problem:
        citing = Citing(state, (await material_for(state, session)).only(state.shown))
        problem = await run_in_pool(lambda: complete(block, citing)) if block.data else complete(block, citing)
    if problem or not citing:
        fail(block, " ".join(problem.split())[:400])
        warn(f"Gap: {where} could not be written. {block.problem}")
        progress(state, "block_failed")
        return {"blocks_written": [Written(block=block).dump()]}
    if citing.removed:
        warn(f"From {where}, claims that no passage supports were taken out: {citing.removed}.")
    for fault in state.faults:
        if fault.outcome == "warning":
            warn(f"{where[0].upper()}{where[1:]}: {fault.message.split('. ')[0].rstrip('.')}.")
    if block.type == "animation" and block.data:
        try:
            block.data["video"] = await run_in_pool(lambda: render_video(Animation.model_validate(block.data)))
        except ServiceError as error:
            warn(f"The {where} has its steps, but no video: {error}")
    progress(state, "block_ready")
    return {"blocks_written": [Written(block=block, citations=list(citing.citations.values())).dump()]}


def complete(block: Block, citing: Citing) -> str:
    """Makes the block ready, or says why it cannot be."""
    state, language = citing.state, citing.state.run.language
    block.status, block.problem, block.origin = "ready", "", "model"
    if block.data is None:
        drafted, block.markdown = count_words(block.markdown), citing.text(block.markdown)
        is_unfounded = state.setting.mode and not any(c.verdict != "unsupported" for c in citing.citations.values())
        if is_unfounded or count_words(block.markdown) < drafted / 5:
            return "The passages support too little of it."
        block.markdown = with_notice(block, language)
        return ""
    block.data = citing.data(block.type, block.data)
    if block.type in ITEMS and len(block.data[ITEMS[block.type][0]]) < (2 if block.type == "timeline" else 1):
        return "The passages support too few of its items."
    if chart := block.data.get("chart"):
        sound = {citation.passage for citation in citing.citations.values() if citation.verdict == "supported"}
        chart["illustrative"] = not values_stand_in(chart, list(citing.material.only(list(sound)).passages.values()))
    block.markdown = still_markdown(block, language)
    return ""
