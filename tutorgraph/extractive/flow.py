"""Turns passages into paragraphs that read on from each other, with nothing left hanging."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from tutorgraph.extractive.paragraphs import LEADS_IN, Paragraph, follows, garbled, is_pdf, length, paragraphs
from tutorgraph.extractive.typeset import is_running_text, sound_paragraphs
from tutorgraph.state.passages import Passage
from tutorgraph.text.sentences import sentence_spans

AIMS = re.compile(
    r"(?i)(?:you will|you should|students will) (?:be able to|learn(?: about| how to)?)\W*$"
    r"|^\W*(?:learning )?(?:objectives|outcomes)\W*$|(?:学习目标|你将能够|你将学到)\W*$"
)
ANNOUNCED = re.compile(r"""(?i)[>*“"「($\d]|(?:first|step|one|if|case)\b|首先|第一|其一""")
ANNOUNCES_CODE = re.compile(r"(?i)following (?:code|snippet)|(?:code|snippet) below|(?:下面|以下)的?代码")
SIGNPOST = re.compile(
    r"(?i)^(?:visit|watch|click|browse|check out|view|read|see) (?:this|these|here)\b"
    r"|\b(?:following|next) (?:\w+ ){0,3}(?:feature|box|sidebar)\b[^.]*\.$"
    r"|^(?:discussions?|讨论区)$|^\*\*[^*]+\*\*: see "
)


def aims(passage: Passage) -> list[Paragraph]:
    """ "You will be able to:" and its list, which belong in the plan and not in the prose."""
    found = paragraphs(passage)
    starts = (index for index, paragraph in enumerate(found[:-1]) if AIMS.search(paragraph.text[-80:]))
    return next((found[index : index + 2] for index in starts if found[index + 1].kind == "list"), [])


def printable(passage: Passage) -> list[Paragraph]:
    left_out = aims(passage)
    found = paragraphs(passage)
    if left_out and (at := found.index(left_out[0])) and found[at - 1].is_caption:
        left_out.append(found[at - 1])
    signposts = [paragraph for paragraph in found if length(paragraph.text) < 45 and SIGNPOST.search(paragraph.text)]
    return [paragraph for paragraph in found if paragraph not in left_out + signposts]


def dangles(text: str, following: Paragraph | None) -> bool:
    """Whether the last sentence announces something that does not come."""
    if following and following.kind != "prose":
        return False
    if LEADS_IN.search(text):
        return not following or not (ANNOUNCED.match(following.text) or length(following.text) < 12 or length(text) < 4)
    return bool(ANNOUNCES_CODE.search(text) and ANNOUNCES_CODE.search(text, sentence_spans(text)[-1][0]))


def readable(passages: Sequence[Passage]) -> list[list[Paragraph]]:
    """The paragraphs to print, each as its one or more parts."""
    kept = []
    for _, run in groupby(passages, lambda passage: passage.source):
        found = [paragraph for passage in run for paragraph in printable(passage)]
        if is_running_text(found):
            kept += without_loose_ends(sound_paragraphs(found))
        else:
            kept += without_loose_ends([[one] for one in found if not (is_pdf(one.passage) and garbled(one.text))])
    return kept


def without_loose_ends(found: list[list[Paragraph]]) -> list[list[Paragraph]]:
    """Works backwards, since taking a paragraph out may leave the one before it hanging."""
    kept: list[list[Paragraph]] = []
    for parts in reversed(found):
        last = parts[-1]
        following = kept[-1][0] if kept and follows(last.passage, kept[-1][0].passage) else None
        if last.is_caption and (not following or following.is_caption):
            continue
        if last.kind == "prose" and not last.is_caption and dangles(last.text, following):
            rest = last.text[: sentence_spans(last.text)[-1][0]].rstrip()
            parts = parts[:-1] + ([replace(last, text=rest)] if rest else [])
        if parts:
            kept.append(parts)
    return kept[::-1]
