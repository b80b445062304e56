"""What code makes of a claim, before the judge is asked and after. The judge's yes never overrules it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tutorgraph.checks.arithmetic import wrong_sum
from tutorgraph.checks.facts import facts_in, false_quotation, wrong_unit
from tutorgraph.checks.quotes import best_quote, sentence_holding
from tutorgraph.checks.support import check_support, contradicts, shared_content
from tutorgraph.state.blocks import Block
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.jobs import ClaimCheck
from tutorgraph.state.passages import Passage
from tutorgraph.text.language import detect_language

LITTLE_IN_COMMON = 0.2  # of a claim's words; with fewer in its passages, a judge's word is not enough


class Case(NamedTuple):
    claim: Claim
    passages: list[Passage]  # those that it cites
    doubtful: bool = False  # their words alone do not show that they bear it out
    fault: str = ""  # what is certainly wrong with it
    outside: str = ""  # the fact in an uncited claim that no source holds


class Opinion(NamedTuple):
    """What the judge said: yes, no, background or wrong."""

    word: str
    remark: str = ""


def claims_of(draft: Block) -> list[Claim]:
    return list(dict.fromkeys(draft.data.claims() if draft.data else claims_in(draft.markdown)))


def cited_case(claim: Claim, passages: list[Passage]) -> Case:
    said, texts = claim.text, [passage.text for passage in passages]
    doubtful = not check_support(said, "\n\n".join(texts))
    whole = f"{claim.lead} {said} {claim.context}"
    idle = [one for one in passages if (doubtful or len(passages) > 1) and overlap(whole, [one]) == 0]
    beside_the_point = f"the passage from {idle[0].source} that it cites does not bear on it" if idle else None
    fault = wrong_sum(said) or false_quotation(said, texts) or wrong_unit(said, texts) or beside_the_point
    return Case(claim, passages, doubtful, fault or "")


def uncited_case(claim: Claim, invented: bool, sources: Callable[[str], Sequence[str]] | None) -> Case:
    """`sources` gives the texts in which a sentence's facts would stand. Without it, no fact is looked for."""
    facts = facts_in(claim.text, invented=invented) if sources else []
    texts = sources(claim.text) if sources and facts else []
    fact = next((fact for fact in facts if not any(map(fact.stands_in, texts))), None)
    outside = f"no source holds the {fact.kind} {fact.written}" if fact else ""
    return Case(claim, [], fault=wrong_sum(claim.text) or "", outside=outside)


def stands_in_sources(claim: Claim, sources: Callable[[str], Sequence[str]]) -> bool:
    """The judge sees one block's passages, so what it takes for background may stand elsewhere in the sources."""
    return any(check_support(claim.text, text) for text in sources(claim.text))


def overlap(said: str, passages: Sequence[Passage]) -> float | None:
    """Return the share of its words that the passages hold, or None if it is a translation."""
    text = "\n\n".join(" ".join([*passage.headings[-1:], passage.text]) for passage in passages)
    share = shared_content(said, text)
    if share >= LITTLE_IN_COMMON:
        return share
    own, theirs = detect_language(said), detect_language(text)
    return share if own == theirs or (own is None and said.isascii() and theirs == "en") else None


def decide(case: Case, opinion: Opinion | None) -> ClaimCheck:
    """With no opinion, the judge could not run."""
    return (decide_cited if case.passages else decide_uncited)(case, opinion)


def decide_uncited(case: Case, opinion: Opinion | None) -> ClaimCheck:
    if case.fault or (opinion and opinion.word == "wrong"):
        return ClaimCheck(verdict="wrong", reason=case.fault or (opinion and opinion.remark) or "it is in error")
    if case.outside or (opinion and opinion.word != "yes"):
        return ClaimCheck(verdict="background", reason=case.outside or "it is not in the sources")
    return ClaimCheck(verdict="explanation" if opinion else "unchecked")


def decide_cited(case: Case, opinion: Opinion | None) -> ClaimCheck:
    claim, passages = case.claim, case.passages
    agrees = opinion is not None and opinion.word == "yes"
    pointer = opinion.remark if opinion and agrees else ""
    said = claim.text if claim.item is None else f"{claim.lead} {claim.text}"
    quotes = {passage.id: best_quote(said, passage.text, pointer) for passage in passages}
    if case.fault or (opinion and not agrees):
        reason = case.fault or (opinion and opinion.remark) or "its passage does not bear it out"
        return ClaimCheck(verdict="unsupported", quotes=quotes, reason=reason)
    if agrees and case.doubtful:
        # Shared words cannot show what a paraphrase or translation rests on, so the judge must point to it.
        share = overlap(f"{said} {claim.context}", passages)
        agrees = (
            any(sentence_holding(pointer, passage.text) is not None for passage in passages)
            and (share is None or share >= LITTLE_IN_COMMON)
            and not contradicts(claim.text, "\n\n".join(passage.text for passage in passages))
        )
    return ClaimCheck(
        verdict="supported" if agrees else "unchecked", quotes=quotes, doubtful=case.doubtful and not agrees
    )
