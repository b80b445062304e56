"""Everything that is checked in a draft: its code is run, its formulas parsed, its form and every sentence examined."""

import asyncio
from collections.abc import Awaitable, Sequence
from functools import partial

from tutorgraph.checks.claims import Case, Opinion, cited_case, claims_of, decide, stands_in_sources, uncited_case
from tutorgraph.checks.facts import declared_examples
from tutorgraph.checks.judge import Judge
from tutorgraph.checks.prose import length_faults, marks_in_formulas, suspicions
from tutorgraph.errors import CallFailed
from tutorgraph.render.formulas import broken_formulas, check_formula
from tutorgraph.reports.sections import LEAST_SHARE, form_faults
from tutorgraph.runtime.material import Material, material_for
from tutorgraph.runtime.session import Session, run_in_pool, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.claims import Claim
from tutorgraph.state.content import Fault, KeyedQuestion
from tutorgraph.state.jobs import BlockState, ClaimCheck
from tutorgraph.state.threads import Update
from tutorgraph.text.identifiers import digest

SEARCHED = 8  # passages elsewhere in the sources, in which an uncited fact is looked for


def key_of(claim: Claim, material: Material) -> str:
    return claim.key([passage.id for passage in material.cited(claim.labels)])


def key_of_question(item: KeyedQuestion) -> str:
    return digest(*item)


async def check(state: BlockState, session: Session) -> Update:
    assert state.draft
    draft = state.draft.model_copy(deep=True)
    material = (await material_for(state, session)).only(state.shown)
    faults = await run_in_pool(lambda: draft_faults(draft, state, material))
    checks = dict(state.rulings)
    # What is about to be written again in full is not worth judging.
    if not (draft.data and any(fault.outcome == "gap" and fault.item is None for fault in faults)):
        assert session.gateway
        judge = Judge(session.gateway, session.prompts, state.run.language, material)
        cases = await run_in_pool(lambda: open_cases(draft, state, material, session))
        for found in await asyncio.gather(
            check_claims(judge, cases, draft, state, session), check_keys(judge, draft, state)
        ):
            checks |= found
        faults += claim_faults(draft, checks, material)
    return {
        "rulings": {key: found.dump() for key, found in checks.items()},
        "faults": [fault.dump() for fault in faults],
        "checks": state.checks + 1,
        **({"draft": draft.dump()} if draft != state.draft else {}),
    }


def texts_about(sentence: str, material: Material, session: Session) -> list[str]:
    return [*material.texts, *(hit.text for hit in session.library.search(sentence, SEARCHED))]


def open_cases(draft: Block, state: BlockState, material: Material, session: Session) -> list[Case]:
    """Return the claims that have not been checked yet, with what code finds in each."""

    sources = partial(texts_about, material=material, session=session)
    examples, cases = declared_examples(draft.markdown), []
    for claim in claims_of(draft):
        if key_of(claim, material) in state.rulings:
            continue
        if not claim.labels:
            invented = claim.invented or any(claim.written in example for example in examples)
            cases.append(uncited_case(claim, invented, sources if material.passages else None))
        elif passages := material.cited(claim.labels):
            cases.append(cited_case(claim, passages))
    return cases


async def unless_it_fails(asking: Awaitable[list[Opinion]], what: str, state: BlockState) -> Sequence[Opinion]:
    try:
        return await asking
    except CallFailed as failure:
        warn(f"{what} in '{state.plan.title}' could not be judged, and are marked as unchecked ({failure})")
        return []


async def check_claims(
    judge: Judge, cases: list[Case], draft: Block, state: BlockState, session: Session
) -> dict[str, ClaimCheck]:
    asked = [case for case in cases if not case.fault]
    prose = draft.markdown if draft.type == "section" and judge.material.shows_passages else ""
    opinions = await unless_it_fails(judge.opinions(asked, prose), "Claims", state) if asked else []
    said = dict(zip((case.claim for case in asked), opinions, strict=False))
    material, sources = judge.material, partial(texts_about, material=judge.material, session=session)

    def decided(case: Case) -> ClaimCheck:
        opinion = said.get(case.claim)
        is_background = opinion and opinion.word == "background" and not case.passages
        # With no passages, the book says that none of it has a source.
        if is_background and (not material.passages or stands_in_sources(case.claim, sources)):
            opinion = Opinion("yes")
        return decide(case, opinion)

    return await run_in_pool(lambda: {key_of(case.claim, material): decided(case) for case in cases})


async def check_keys(judge: Judge, draft: Block, state: BlockState) -> dict[str, ClaimCheck]:
    asked = [
        one for one in (draft.data.keyed_questions() if draft.data else []) if key_of_question(one) not in state.rulings
    ]
    opinions = await unless_it_fails(judge.answers(asked), "Quiz keys", state) if asked else []
    return {
        key_of_question(item): ClaimCheck(verdict="supported" if word == "yes" else "wrong", reason=remark)
        for item, (word, remark) in zip(asked, opinions, strict=False)
    }


def claim_faults(draft: Block, checks: dict[str, ClaimCheck], material: Material) -> list[Fault]:
    faults = []
    for claim in claims_of(draft):
        found = checks.get(key_of(claim, material))
        if any(label not in material.passages for label in claim.labels):
            reason = "what it cites is not, or no longer, above. Keep it with the right id if a passage bears it out"
        elif found and found.verdict in ("unsupported", "wrong"):
            reason = found.reason
        else:
            continue
        said = f"{claim.lead} {claim.text}".strip()  # an item cannot be given again without its question
        faults.append(Fault(message=f'"{said}": {reason}', where=claim.written, item=claim.item, outcome="verdict"))
    for number, item in enumerate(draft.data.keyed_questions() if draft.data else []):
        if (found := checks.get(key_of_question(item))) and found.verdict == "wrong":
            faults.append(Fault(message=f'"{item.question}": {found.reason}', item=number, outcome="verdict"))
    return faults


def draft_faults(draft: Block, state: BlockState, material: Material) -> list[Fault]:
    """Return the faults that need no judge. What running the draft shows is written into it."""
    faults = draft.data.faults() if draft.data else suspicions(draft.markdown, material.texts)
    broken = [found for text in draft.texts() for found in broken_formulas(text)]
    broken += [
        (one, complaint) for one in (draft.data.formulas() if draft.data else []) if (complaint := check_formula(one))
    ]
    faults += [Fault(message=f"The formula {text} does not parse: {why}", where=text) for text, why in broken]
    faults += [fault for text in draft.texts() for fault in marks_in_formulas(text)]
    in_report, language = state.setting.mode is not None, state.run.language
    faults += form_faults(draft, language) if in_report and not draft.data else []
    must_cite = draft.type == "section" or (
        draft.data and any(not claim.invented for claim in draft.data.claims()) and draft.data.items
    )
    if material.passages and must_cite and not any(claim.labels for claim in claims_of(draft)):
        message = "It cites nothing. End each sentence that rests on a passage with that passage's id."
        faults.append(Fault(message=message, outcome="gap" if in_report else "warning"))
    if state.rework.instruction or state.rework.mend:
        return faults
    if draft.data:
        return faults + count_faults(draft, state)
    share = LEAST_SHARE if in_report else 0.6 if draft.type == "section" else 0.3
    return faults + length_faults(draft.markdown, round(draft.words * share), draft.words, language)


def count_faults(draft: Block, state: BlockState) -> list[Fault]:
    items, messages = draft.data.items if draft.data else [], []
    if draft.kind.in_chapter and len(items) < draft.count:
        messages.append(f"It has {len(items)} items of the {draft.count} asked for.")
    tested = {getattr(item, "objective", None) for item in items}
    if len(items) > 1 and len(state.plan.objectives) > 1 and len(tested) == 1 and tested != {None}:
        messages.append("Every question tests the same objective. Spread them over the objectives.")
    return [Fault(message=message, outcome="warning") for message in messages]
