"""A model's opinion of every sentence of a block, in one call; and its answers to a quiz whose key it is not shown."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from tutorgraph.checks.claims import Case, Opinion, cited_case, decide
from tutorgraph.errors import BadReply, CallFailed
from tutorgraph.models.call import Call, Prompt
from tutorgraph.prompts.composing import Composer, as_material
from tutorgraph.prompts.loader import Parts, load_prompts, variables, whole_prompt
from tutorgraph.runtime.material import URGENT, Material, numbered_text
from tutorgraph.state.bounds import MEDIUM, SHORT, counted
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.content import KeyedQuestion
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Record
from tutorgraph.text.markup import one_line
from tutorgraph.text.measures import count_tokens

if TYPE_CHECKING:
    from tutorgraph.models.gateway import Gateway

VERDICT = re.compile(r"\W*(\d+)\W+(yes|no|background|wrong|是|否)(?![a-z])[\s:：,，-]*(.*)", re.IGNORECASE | re.DOTALL)
WORDS = {"是": "yes", "否": "no"}
ANSWER = re.compile(r"\W*(\d+)\W+((?:[A-F](?![a-z])[\s,]*)+|none)[\s:：-]*(.*)", re.DOTALL)


class Verdicts(Record):
    verdicts: list[Annotated[str, MEDIUM]]


class Answers(Record):
    answers: list[Annotated[str, SHORT]] = Field(min_length=1)


@dataclass(frozen=True)
class Judge:
    """Its calls raise CallFailed."""

    gateway: "Gateway"
    prompts: Mapping[str, Parts]
    language: str
    material: Material

    def composer(self, name: str, max_tokens: int, shown: Material, **values: object) -> Composer:
        parts, phrases = whole_prompt(self.prompts, name), self.prompts["phrases"]
        return Composer(
            name, parts, phrases, self.language, shown.values | values, max_tokens, shown.pieces(), 0, ["text"]
        )

    async def opinions(self, cases: Sequence[Case], prose: str = "") -> list[Opinion]:
        """A section's `prose` ends the opening, which the blocks that follow it then find cached.

        It takes more than one call only when the context is too small for all the claims.
        """
        places = {claim: number for number, claim in enumerate(claims_in(prose), 1)}

        def compose(context: int) -> Prompt:
            count, whole = len(cases), True
            while True:
                composer = self.asking(cases[:count], places if whole else {}, prose, whole)
                prompt = composer(context)
                fits = count_tokens(prompt.system + prompt.user) + composer.max_tokens <= context
                is_clipped = whole and count_tokens(str(composer.values["text"])) > context // 4
                if (fits and not is_clipped and prompt.shown == len(composer.evidence)) or (count == 1 and not whole):
                    return replace(prompt, shown=count, words=whole)
                count, whole = count if whole else (count + 1) // 2, False

        def read(reply: Verdicts, prompt: Prompt) -> list[Opinion]:
            matches = list(filter(None, map(VERDICT.match, reply.verdicts)))
            found = {int(one[1]): Opinion(WORDS.get(one[2], one[2].lower()), one[3].strip()) for one in matches}
            numbers = numbered(cases[: prompt.shown], places if prompt.words else {})
            missing = [number for number, case in numbers.items() if case.passages and number not in found]
            if missing or (reply.verdicts and not matches):
                raise BadReply(
                    f"There is no verdict on {(missing or [1])[0]}. Begin each with its number, then its word."
                )
            return [found.get(number, Opinion("yes")) for number in numbers]

        shape = counted(Verdicts, "verdicts", 0, len(cases))
        call = Call(
            "check_claims", compose, read, shape, temperature=0, priority=URGENT, judge=True, shares_prefix=True
        )
        found = await self.gateway.ask(call)
        return found + (await self.opinions(cases[len(found) :]) if len(found) < len(cases) else [])

    def asking(self, cases: Sequence[Case], places: Mapping[Claim, int], prose: str, whole: bool) -> Composer:
        numbers, material = numbered(cases, places), self.material
        cited = material.only([passage.id for case in cases for passage in case.passages])
        if not whole:  # the uncited claims need some passage too
            cited = cited if cited.passages else material.only([one.id for one in material.passages.values()][:1])
            material = Material(cited.passages, material.values | {"text": ""})
        values = {
            "claims": "" if places else "".join(f"\n{number}. {case_line(case)}" for number, case in numbers.items()),
            "sentences": places and ranges(list(numbers)),
            "cited": ", ".join(str(number) for number, case in numbers.items() if case.passages),
            "doubted": ", ".join(str(number) for number, case in numbers.items() if case.doubtful),
            "passages": "" if material.shows_passages else "\n".join(piece.text for piece in cited.all_pieces()),
            "text": numbered_text(prose) if places else material.values["text"],
        }
        cap = 200 + sum(35 if case.passages else 10 for case in cases)
        return self.composer("check_claims", cap, material, **values)

    async def answers(self, questions: Sequence[KeyedQuestion]) -> list[Opinion]:
        """Say yes where the one option that the model finds right is the key."""
        listed = "\n".join(
            f"{number}. {one_line(item.question)}"
            + "".join(f"\n   {ascii_uppercase[place]}) {one_line(option)}" for place, option in enumerate(item.options))
            for number, item in enumerate(questions, 1)
        )

        def read(reply: Answers, _: Prompt) -> list[Opinion]:
            found = {int(one[1]): one for one in filter(None, map(ANSWER.match, reply.answers))}
            if missing := [number for number in range(1, len(questions) + 1) if number not in found]:
                raise BadReply(
                    f"There is no answer to question {missing[0]}. Begin each with its number, then letters."
                )
            return [compared(item, found[number]) for number, item in enumerate(questions, 1)]

        composer = self.composer("answer_quiz", 200 + 80 * len(questions), self.material, questions=as_material(listed))
        call = Call(
            "answer_quiz", composer, read, Answers, temperature=0, priority=URGENT, judge=True, shares_prefix=True
        )
        return await self.gateway.ask(call)


def compared(item: KeyedQuestion, answer: re.Match[str]) -> Opinion:
    chosen = [option for letter, option in zip(ascii_uppercase, item.options, strict=False) if letter in answer[2]]
    if chosen == [item.options[item.answer]]:
        return Opinion("yes")
    return Opinion("no", f"a reader who was not shown the key chose: {' and '.join(chosen) or 'none'}. {answer[3]}")


def numbered(cases: Sequence[Case], places: Mapping[Claim, int]) -> dict[int, Case]:
    return {places.get(case.claim, number): case for number, case in enumerate(cases, 1)}


def ranges(numbers: Sequence[int]) -> str:
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(sorted(starts), sorted(ends), strict=True))


def case_line(case: Case) -> str:
    marks = "".join(f"[{label}]" for label in case.claim.labels)
    context = as_material(case.claim.context).strip().replace("\n", "\n   > ")
    return f"{marks} {one_line(as_material(f'{case.claim.lead} {case.claim.text}'))}".strip() + (
        context and f"\n   > {context}"
    )


async def judge_pairs(gateway: "Gateway", pairs: Sequence[tuple[str, str]], batch: int = 10) -> list[bool | None]:
    """Rule on (claim, passage) pairs as on a block's claims, so that a model can be scored as the judge."""
    prompts = load_prompts("en")
    blank = dict.fromkeys(variables(prompts["material"]["user"]), "")

    async def rule(some: Sequence[tuple[str, str]]) -> list[bool | None]:
        passages = {f"P{n}": Passage(str(n), "page", text, position=n) for n, (_, text) in enumerate(some, 1)}
        cases = [cited_case(Claim(f"{claim}[P{n}]"), [passages[f"P{n}"]]) for n, (claim, _) in enumerate(some, 1)]
        try:
            opinions = await Judge(gateway, prompts, "en", Material(passages, blank)).opinions(cases)
        except CallFailed:
            return [None] * len(some)
        return [
            None if one.verdict == "unchecked" else one.verdict == "supported" for one in map(decide, cases, opinions)
        ]

    results = await asyncio.gather(*(rule(pairs[start : start + batch]) for start in range(0, len(pairs), batch)))
    return [verdict for verdicts in results for verdict in verdicts]
