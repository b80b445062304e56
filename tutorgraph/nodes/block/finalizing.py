"""Code has the last word: a checked draft becomes a block with its citations and flags, or a named gap."""

import re

from tutorgraph.blocks.registry import block_markdown
from tutorgraph.checks.claims import cited_case, claims_of, decide
from tutorgraph.nodes.block.checking import key_of, key_of_question
from tutorgraph.nodes.block.drafting import progress
from tutorgraph.reports.sections import with_notice
from tutorgraph.runtime.material import Material, material_for
from tutorgraph.runtime.session import Session, run_in_pool, warn
from tutorgraph.state.blocks import Block, Flag
from tutorgraph.state.claims import MARK, Claim, claim_spans, without_marks
from tutorgraph.state.content import Content
from tutorgraph.state.document import Citation, Written
from tutorgraph.state.jobs import BlockState, ClaimCheck
from tutorgraph.state.threads import Update
from tutorgraph.text.identifiers import digest
from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import replace_in_prose

BLANK_LINES = re.compile(r"\n{3,}")
CELL = re.compile(r"[^|]+")


class Finalizer:
    """Turns the model's marks into citations, and the checks of its other sentences into flags."""

    def __init__(self, state: BlockState, material: Material) -> None:
        self.state, self.material = state, material
        self.citations: dict[str, Citation] = {}
        self.flags: list[Flag] = []
        self.warnings: list[str] = []
        self.removed = 0

    def check_of(self, claim: Claim) -> ClaimCheck | None:
        """Return None for a claim that cites only what does not exist."""
        passages = self.material.cited(claim.labels)
        if claim.labels and not passages:
            return None
        unchecked = ClaimCheck(verdict="unchecked")
        found = self.state.rulings.get(key_of(claim, self.material))
        return found or (decide(cited_case(claim, passages), None) if passages else unchecked)

    def flag(self, sentence: str, kind: str, reason: str) -> None:
        fields = {"block": self.state.block.id, "sentence": sentence, "kind": kind}
        self.flags.append(Flag.model_validate(fields | {"reason": reason or "the judge could not read it"}))

    def claim(self, claim: Claim) -> str:
        """Return the claim as it is published; or nothing, for one with no passage behind its citation."""
        if (found := self.check_of(claim)) is None:
            self.removed += 1
            return replace_in_prose(claim.written, CELL, " – ") if claim.written.startswith("|") else ""
        if not claim.labels:
            if found.verdict != "explanation":
                self.flag(claim.text, found.verdict, found.reason)
            return claim.written

        def cite(mark: re.Match[str]) -> str:
            if (passage := self.material.passages.get(mark[1])) is None or not claim.text:
                return ""
            block = self.state.block
            suffix = digest(block.id, claim.lead + claim.context, claim.text, passage.id, length=6)
            name = f"{mark[1] if self.state.labels else block.id}-{suffix}"
            place = {"id": name, "source": passage.source, "page": passage.page, "passage": passage.id}
            outcome = {"quote": found.quotes[passage.id], "verdict": found.verdict, "doubtful": found.doubtful}
            self.citations[name] = Citation.model_validate(place | outcome | {"claim": claim.text})
            return f"[^{name}]"

        return replace_in_prose(claim.written, MARK, cite)

    def text(self, text: str, claims: dict[str, Claim]) -> str:
        """`claims` are the block's, by their written form, since they know what each is read with."""
        if text in claims:
            return self.claim(claims[text])
        pieces, done, removed = [], 0, self.removed
        for start, end, own in claim_spans(text):
            published = self.claim(claims[own.written]) if own.written in claims else without_marks(own.written)
            pieces += [text[done:start] if published else text[done:start].rstrip(" "), published]
            done = end
        joined = "".join([*pieces, text[done:]])
        return replace_in_prose(joined, BLANK_LINES, "\n\n").strip() if self.removed > removed else joined

    def sound_items(self, data: Content) -> Content:
        """A student would learn a wrong answer or card by heart, so a mark is not enough for those."""
        faulty = {fault.item for fault in self.state.faults if fault.outcome == "gap"}
        for claim in data.claims():
            if (found := self.check_of(claim)) is None or found.verdict in ("unsupported", "wrong"):
                faulty.add(claim.item)
        for number, item in enumerate(data.keyed_questions()):
            if (key := self.state.rulings.get(key_of_question(item))) and key.verdict == "wrong":
                faulty.add(number)
            elif not key and number not in faulty:
                self.flag(item.question, "unchecked", "its answer could not be checked")
        kept = [item for number, item in enumerate(data.items) if number not in faulty]
        self.removed += len(data.items) - len(kept)
        return data.with_items(kept)

    def complete(self, block: Block) -> str:
        """Make the block ready, or say why it cannot be."""
        state, language = self.state, self.state.run.language
        block.status, block.problem, block.origin, block.checked = "ready", "", "model", True
        if block.data and block.data.items_field:
            block.data = self.sound_items(block.data)
            if len(block.data.items) < block.data.fewest_items:
                return "The passages support too few of its items."
        claims = {claim.written: claim for claim in claims_of(block)}
        if block.data:
            citing = block.data.citing
            block.data = block.data.map_texts(
                lambda text, field: self.text(text, claims) or "–" if field in citing else text
            )
            sound = [citation.passage for citation in self.citations.values() if citation.verdict == "supported"]
            self.warnings += block.data.finish(list(self.material.only(sound).passages.values()))
            block.markdown = block_markdown(block, language)
        else:
            drafted, block.markdown = count_words(block.markdown), self.text(block.markdown, claims)
            is_unfounded = state.setting.mode and all(one.verdict == "unsupported" for one in self.citations.values())
            if is_unfounded or count_words(block.markdown) < drafted / 5:
                return "The passages support too little of it."
            block.markdown = with_notice(block, language)
        block.flags = self.flags
        if block.type == "section" and state.shown:  # what a small context left out was not taught
            block.evidence = state.shown
        return ""


async def finalize(state: BlockState, session: Session) -> Update:
    where = f"{state.block.title or state.block.type} in '{state.plan.title}'"
    fatal = (fault.message.split(". ")[0] for fault in state.faults if fault.outcome == "gap" and fault.item is None)
    problem, block, finalizer = state.problem or next(fatal, ""), (state.draft or state.block).model_copy(), None
    if not problem:
        finalizer = Finalizer(state, (await material_for(state, session)).only(state.shown))
        problem = await run_in_pool(lambda: finalizer.complete(block))
    if problem or not finalizer:
        block.fail(" ".join(problem.split())[:400])
        warn(f"Gap: {where} could not be written. {block.problem}")
        progress(state, "block_failed")
        return {"blocks_written": [Written(block=block).dump()]}
    if finalizer.removed:
        warn(f"From {where}, claims that failed their checks were taken out: {finalizer.removed}.")
    if wrong := sum(flag.kind == "wrong" for flag in block.flags):
        warn(f"In {where}, sentences that are still wrong after a repair are marked: {wrong}.")
    remaining = [fault.message.split(". ")[0] for fault in state.faults if fault.outcome == "warning"]
    for message in [*remaining, *finalizer.warnings]:
        warn(f"{where[0].upper()}{where[1:]}: {message.rstrip('.')}.")
    progress(state, "block_ready")
    return {"blocks_written": [Written(block=block, citations=list(finalizer.citations.values())).dump()]}
