"""How a chapter's passages fall into sections, and how much of each a depth keeps."""

import re
from collections.abc import Sequence
from itertools import groupby

from tutorgraph.extractive.definitions import Strength, defined_in
from tutorgraph.extractive.flow import readable
from tutorgraph.extractive.headings import by_heading, name_as_title, role, role_of, shared_depth, tidy
from tutorgraph.extractive.paragraphs import LEANS_BACK, is_pdf, length, paragraphs, words_in
from tutorgraph.state.passages import Passage

# Of the text under each heading: the words that are always kept, and the share of the rest.
DEPTHS = {"brief": (60, 0.15), "standard": (300, 0.4), "deep": (0, 1.0)}
IMPLEMENTATION = re.compile(r"(?i)implementation from scratch|concise implementation|从零开始实现|简洁实现")
DETAIL = re.compile(r"(?i)\b(?:proofs?|lemmas|appendix|supplement\w*|related work)\b|证明|附录")


def sections(passages: Sequence[Passage]) -> list[tuple[str, list[Passage]]]:
    """One for each file or, in a chapter from a single file, for each main heading. A title may be empty."""
    files = [list(run) for _, run in groupby(passages, lambda passage: passage.source)]
    if len(files) != 1:
        return [(shared_title(run) or run[0].source, run) for run in files]
    runs = by_heading(passages)
    if len(runs) == 1:
        return [(shared_title(files[0]), files[0])]
    return [(tidy(heading), run) for heading, run in runs]


def shared_title(run: list[Passage]) -> str:
    depth = shared_depth(run)
    if depth:
        return tidy(run[0].headings[depth - 1])
    first = next((tidy(passage.headings[0]) for passage in run if passage.headings), "")
    return name_as_title(run[0].source) or first


def is_glossary(passage: Passage) -> bool:
    return passage.kind == "definition" or role_of(passage) == "glossary"


def abridged(passages: Sequence[Passage], depth: str) -> list[Passage]:
    """Whole passages that can be printed, judged heading by heading so that an edit stays local."""
    printed = {part.passage.id for parts in readable(passages) for part in parts}
    has_code = any(paragraph.kind == "code" for passage in passages for paragraph in paragraphs(passage))
    has_code = has_code or about_code(passages)
    kept: list[Passage] = []
    for (_, headings), run in groupby(passages, lambda passage: (passage.source, passage.headings)):
        usable = [passage for passage in run if passage.id in printed]
        minor = any(DETAIL.search(heading) for heading in headings[1:]) or (depth == "brief" and len(headings) > 2)
        minor = minor or (not has_code and about_code(usable))
        if usable and (depth == "deep" or not minor or not kept):
            kept += opening_and_definitions(usable, depth)
    return kept


def about_code(passages: Sequence[Passage]) -> bool:
    """Commentary on a program, which is of little use where the listings have been left out."""
    prose = [paragraph.text for passage in passages for paragraph in paragraphs(passage) if paragraph.kind == "prose"]
    implements = any(IMPLEMENTATION.search(heading) for passage in passages[:1] for heading in passage.headings[1:])
    return implements or sum("`" in text for text in prose) > 0.6 * len(prose) > 0.6


def opening_and_definitions(run: list[Passage], depth: str) -> list[Passage]:
    """An argument is kept from its start and never cut in the middle; later parts that define a term come too."""
    always, share = DEPTHS[depth]
    always *= 1 if run[0].headings[1:] else 2  # what follows a title alone may be the whole file
    allowance = always + share * max(0, words_in(run) - always)
    if not run[0].headings or role(run[0].headings[-1]) == "summary":
        return spread_over(thoughts(run), allowance / words_in(run)) if not run[0].headings else run
    kept: list[Passage] = []
    for thought in thoughts(run):
        defines = any(d.strength >= Strength.NAMED for passage in thought for d in defined_in(passage))
        if words_in(kept) < allowance or (defines and depth != "brief"):
            kept += thought
    return kept


def spread_over(found: list[list[Passage]], share: float) -> list[Passage]:
    """Text without headings changes subject unannounced, so keep the start of every few pages."""
    stretches = [found[start : start + 6] for start in range(0, len(found), 6)]
    return [p for stretch in stretches for thought in stretch[: max(1, round(share * len(stretch)))] for p in thought]


def thoughts(run: list[Passage]) -> list[list[Passage]]:
    """Passages that cannot be parted, since one leads into the next or leans on the last."""
    found = [[run[0]]]
    for passage in run[1:]:
        last, first = paragraphs(found[-1][-1])[-1], paragraphs(passage)[0]
        cut = not last.finished or first.kind != "prose" or first.text[0].islower()
        leans = LEANS_BACK.match(first.text) or (last.kind == "formula" and not is_pdf(passage))
        if cut or (leans and sum(length(earlier.text) for earlier in found[-1]) < 450):
            found[-1].append(passage)
        else:
            found.append([passage])
    return found
