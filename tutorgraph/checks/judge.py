"""A model's verdict on a block's claims, in one call."""

import asyncio
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pydantic import Field
from rapidfuzz import fuzz

from tutorgraph.checks.claims import Claim, formula_after, letters
from tutorgraph.checks.support import best_quote, check_support
from tutorgraph.errors import BadReply, CallFailed
from tutorgraph.models.call import Call, Prompt
from tutorgraph.prompts.composing import Composer, as_material
from tutorgraph.prompts.loader import Parts, load_prompts, variables, whole_prompt
from tutorgraph.runtime.material import URGENT, Material
from tutorgraph.state.bounds import SHORT, counted
from tutorgraph.state.jobs import ClaimCheck
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Record
from tutorgraph.text.measures import count_tokens
from tutorgraph.text.sentences import sentences

if TYPE_CHECKING:
    from tutorgraph.models.gateway import Gateway

VERDICT = re.compile(r"\W*(\d+)\W+(?:\(\?\)\W*)?(yes|no|是|否)(?![a-z])[\s:：,，-]*(.*)", re.IGNORECASE | re.DOTALL)
CACHEABLE_TOKENS = 700  # with the instructions, passages of this size reach the 1,024 tokens that providers cache


class Verdicts(Record):
    verdicts: list[Annotated[str, SHORT]] = Field(min_length=1)


class Case(NamedTuple):
    claim: Claim
    passages: list[Passage]
    doubtful: bool


def case_for(claim: Claim, material: Material) -> Case:
    passages = material.cited(claim.labels)
    return Case(claim, passages, not check_support(claim.text, "\n\n".join(passage.text for passage in passages)))


def ruling(case: Case, supported: bool | None, remark: str = "") -> ClaimCheck:
    """None means that no judge could rule."""
    quotes = {p.id: with_its_formula(best_quote(case.claim.text, p.text), p.text) for p in case.passages}
    if supported is None:
        return ClaimCheck(verdict="unchecked", quotes=quotes, doubtful=case.doubtful)
    if not supported:
        return ClaimCheck(verdict="unsupported", quotes=quotes, reason=remark or "its passage does not bear it out")
    if case.doubtful and remark:
        # Word overlap cannot find what a paraphrase or translation rests on, so the judge points to it.
        pointed = {p.id: quote for p in case.passages if (quote := sentence_holding(remark, p.text))}
        if not pointed:
            return ClaimCheck(verdict="unchecked", quotes=quotes, doubtful=True)
        quotes |= {key: quote for key, quote in pointed.items() if quote not in quotes[key]}
    return ClaimCheck(verdict="supported", quotes=quotes)


def with_its_formula(quote: str, text: str) -> str:
    """A quote that ends "as follows:" shows nothing without what follows."""
    start = text.find(quote)
    formula = formula_after(text, start + len(quote)) if start >= 0 else None
    return text[start : formula.end()] if formula else quote


def sentence_holding(words: str, text: str) -> str | None:
    """A judge copies the words, but seldom the LaTeX and Markdown among them."""
    found = sentences(text)
    wanted, *bare = (letters(re.sub(r"\\(?:math|text|bold)[a-z]*", "", piece)) for piece in (words, *found))
    match = fuzz.partial_ratio_alignment(wanted, "".join(bare), score_cutoff=80) if wanted else None
    if not match or not found:
        return None
    place = bisect_right(list(accumulate(map(len, bare))), (match.dest_start + match.dest_end) // 2)
    return with_its_formula(found[min(place, len(found) - 1)], text)


async def judge(
    gateway: "Gateway", prompts: Mapping[str, Parts], language: str, material: Material, cases: list[Case], cached: bool
) -> list[ClaimCheck]:
    """Raises CallFailed. It takes more than one call only when the context is too small for all the claims."""
    base = Composer("check_claims", whole_prompt(prompts, "check_claims"), prompts["phrases"], language, {}, 0)
    cached = cached and sum(count_tokens(passage.text) for passage in material.passages.values()) > CACHEABLE_TOKENS

    def compose(context: int) -> Prompt:
        count, whole = len(cases), cached
        while True:
            batch = cases[:count]
            needed = [passage.id for case in batch for passage in case.passages]
            pieces = (material if whole else material.only(needed)).pieces()
            claims = "\n".join(f"{number}. {case_line(case)}" for number, case in enumerate(batch, 1))
            values = material.values | {"claims": claims}
            prompt = replace(base, values=values, evidence=pieces, max_tokens=100 + 30 * count)(context)
            if prompt.shown == len(pieces) or (count == 1 and not whole):
                return replace(prompt, shown=count)
            count, whole = count if whole else (count + 1) // 2, False

    def read(reply: Verdicts, prompt: Prompt) -> list[tuple[bool, str]]:
        matches = filter(None, map(VERDICT.match, reply.verdicts))
        found = {int(match[1]): (match[2].lower() in ("yes", "是"), match[3].strip()) for match in matches}
        if missing := [number for number in range(1, prompt.shown + 1) if number not in found]:
            raise BadReply(f"There is no verdict on claim {missing[0]}. Begin each with its number, then yes or no.")
        return [found[number] for number in range(1, prompt.shown + 1)]

    shape = counted(Verdicts, "verdicts", 1, len(cases))
    call = Call("check_claims", compose, read, shape, temperature=0, priority=URGENT, judge=True, shares_prefix=cached)
    verdicts = await gateway.ask(call)
    rulings = [ruling(case, *verdict) for case, verdict in zip(cases, verdicts, strict=False)]
    rest = cases[len(rulings) :]
    return rulings + (await judge(gateway, prompts, language, material, rest, False) if rest else [])


def case_line(case: Case) -> str:
    marks = "".join(f"[{label}]" for label in case.claim.labels)
    text = " ".join(as_material(f"{case.claim.lead} {case.claim.text}").split())
    context = " ".join(as_material(case.claim.context).split())
    return f"{'(?) ' if case.doubtful else ''}{marks} {text}" + (f"\n   > {context}" if context else "")


async def judge_pairs(gateway: "Gateway", pairs: Sequence[tuple[str, str]], batch: int = 10) -> list[bool | None]:
    """Rules on (claim, passage) pairs as it would on a block's claims, so that a model can be scored as the judge."""
    prompts = load_prompts("en")
    blank = dict.fromkeys(variables(prompts["material"]["user"]), "")

    async def rule(some: Sequence[tuple[str, str]]) -> list[bool | None]:
        passages = {f"P{n}": Passage(str(n), "page", text, position=n) for n, (_, text) in enumerate(some, 1)}
        material = Material(passages, blank)
        cases = [case_for(Claim(f"{claim}[P{n}]"), material) for n, (claim, _) in enumerate(some, 1)]
        try:
            rulings = await judge(gateway, prompts, "en", material, cases, False)
        except CallFailed:
            return [None] * len(some)
        return [None if found.verdict == "unchecked" else found.verdict == "supported" for found in rulings]

    results = await asyncio.gather(*(rule(pairs[start : start + batch]) for start in range(0, len(pairs), batch)))
    return [verdict for verdicts in results for verdict in verdicts]
