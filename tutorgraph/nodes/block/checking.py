"""Everything that is checked in a draft: its code is run, its formulas parsed, its form and claims examined."""

import asyncio

from tutorgraph.checks.claims import ITEMS, MARK, Claim, claims_of, false_quotation, texts_of
from tutorgraph.checks.judge import Case, case_for, judge, ruling
from tutorgraph.checks.prose import length_faults
from tutorgraph.errors import CallFailed
from tutorgraph.render.formulas import broken_formulas, check_formula
from tutorgraph.reports.sections import LEAST_SHARE, form_faults
from tutorgraph.runtime.material import Material, material_for
from tutorgraph.runtime.session import Session, run_in_pool, warn
from tutorgraph.state.blocks import Block, Code
from tutorgraph.state.jobs import BlockState, ClaimCheck, Fault
from tutorgraph.state.threads import Update
from tutorgraph.tools.sandbox import run_python
from tutorgraph.tools.syntax import can_check_syntax, check_syntax


def key_of(claim: Claim, material: Material) -> str:
    return claim.key([passage.id for passage in material.cited(claim.labels)])


async def check(state: BlockState, session: Session) -> Update:
    assert state.draft
    draft = state.draft.model_copy()
    material = (await material_for(state, session)).only(state.shown)
    faults, rulings, cases = await run_in_pool(lambda: check_by_code(draft, state, material))
    if cases:
        assert session.gateway
        cached = not session.run.judge_model
        try:
            judged = await judge(session.gateway, session.prompts, state.run.language, material, cases, cached)
        except CallFailed as failure:
            warn(f"Claims in '{state.plan.title}' could not be judged, and are marked as unchecked ({failure})")
            judged = await asyncio.to_thread(lambda: [ruling(case, None) for case in cases])
        rulings |= {key_of(case.claim, material): found for case, found in zip(cases, judged, strict=True)}
    faults += claim_faults(draft, rulings, material)
    return {
        "rulings": {key: found.dump() for key, found in rulings.items()},
        "faults": [fault.dump() for fault in faults],
        "checks": state.checks + 1,
        **({"draft": draft.dump()} if draft.type == "code" else {}),
    }


def check_by_code(
    draft: Block, state: BlockState, material: Material
) -> tuple[list[Fault], dict[str, ClaimCheck], list[Case]]:
    """The faults and rulings that need no model, and the claims that are left for the judge."""
    faults = run_code(draft) if draft.type == "code" else []
    faults += formula_faults(draft)
    faults += structure_faults(draft, state) if draft.data else prose_faults(draft, state, material)
    rulings, cases = dict(state.rulings), []
    for claim in claims_of(draft):
        if (key := key_of(claim, material)) not in rulings and (case := case_for(claim, material)).passages:
            if quoted := false_quotation(claim, case.passages):
                rulings[key] = ruling(case, False, f'the quotation "{quoted}" is not in its passage')
            else:
                cases.append(case)
    return faults, rulings, cases


def claim_faults(draft: Block, rulings: dict[str, ClaimCheck], material: Material) -> list[Fault]:
    faults = []
    for claim in claims_of(draft):
        found = rulings.get(key_of(claim, material))
        if found is None or any(label not in material.passages for label in claim.labels):
            reason = "what it cites is not, or no longer, above. Keep it with the right id if a passage bears it out"
        elif found.verdict == "unsupported":
            reason = found.reason
        else:
            continue
        said = f"{claim.lead} {claim.text}".strip()  # an item cannot be given again without its question
        faults.append(Fault(message=f'"{said}": {reason}', where=claim.written, outcome="verdict"))
    return faults


def run_code(draft: Block) -> list[Fault]:
    """Fills in what really happened, whatever the model said of it."""
    code = Code.model_validate(draft.data)
    code.language, code.ran, code.output = code.language.strip().lower(), False, ""
    if code.language in ("python", "py", "python3"):
        outcome = run_python(code.code)
        error = outcome.reason if outcome.status == "failed" else None
        code.ran, code.output = outcome.status == "ran", outcome.output
        code.not_run_because = outcome.reason if outcome.status == "not_run" else ""
    else:
        error = check_syntax(code.language, code.code)
        checked = "Its syntax was checked." if can_check_syntax(code.language) else "Its syntax was not checked."
        code.not_run_because = f"Only Python is run. {checked}"
    draft.data = code.dump()
    return [Fault(message=f"The code fails:\n{error}")] if error else []


def formula_faults(draft: Block) -> list[Fault]:
    broken = [found for text in texts_of(draft) for found in broken_formulas(text)]
    formulas = [step["formula"] for step in (draft.data or {}).get("steps", []) if step["formula"]]
    broken += [(formula, complaint) for formula in formulas if (complaint := check_formula(formula))]
    return [Fault(message=f"The formula {text} does not parse: {complaint}", where=text) for text, complaint in broken]


def prose_faults(draft: Block, state: BlockState, material: Material) -> list[Fault]:
    in_report = state.setting.mode is not None
    faults = form_faults(draft, state.run.language) if in_report else []
    if material.passages and draft.type == "section" and not MARK.search(draft.markdown):
        message = "It cites nothing. End each sentence that rests on a passage with that passage's id."
        faults.append(Fault(message=message, outcome="gap" if in_report else "warning"))
    if not (state.rework.instruction or state.rework.mend):
        share = LEAST_SHARE if in_report else 0.7 if draft.type == "section" else 0.3
        faults += length_faults(draft.markdown, round(draft.words * share), draft.words, state.run.language)
    return faults


def structure_faults(draft: Block, state: BlockState) -> list[Fault]:
    if not draft.count or not draft.data or state.rework.instruction:
        return []
    items, messages = draft.data[ITEMS[draft.type][0]], []
    if len(items) < draft.count:
        messages.append(f"It has {len(items)} cited items of the {draft.count} asked for.")
    tested = {item.get("objective") for item in items}
    if len(items) > 1 and len(state.plan.objectives) > 1 and len(tested) == 1 and tested != {None}:
        messages.append("Every question tests the same objective. Spread them over the objectives.")
    return [Fault(message=message, outcome="warning") for message in messages]
