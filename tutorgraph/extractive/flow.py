"""Turns passages into paragraphs that read on from each other, with nothing left hanging."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tutorgraph.extractive.paragraphs import LEADS_IN, Paragraph, garbled, length, paragraphs
from tutorgraph.state.passages import Passage
from tutorgraph.text import CJK_CHARACTER, sentence_spans

LEANS_BACK = re.compile(
    r"(?i)^\W*(?:(?:this|these|that|those|such|it|they|he|she|here|where|which|thus|hence|therefore|then|so|but|and|however"
    r"|instead|similarly|likewise|conversely|moreover|furthermore|also|again|next|now|second|third|finally|another|step"
    r"|consequently|as a result|in other words|in (?:this|that) case|(?:by|in) contrast|on the other hand"
    r"|for (?:example|instance)|the (?:latter|former|same|other)|dies\w*|daher|cela|donc|esto)\b"
    r"|这|其中|它|他|因此|所以|于是|但|然而|此外|同样|接下来|然后|最后|例如|也就是|换句话|上述|上面|これ|その|しかし)"
)
AIMS = re.compile(
    r"(?i)(?:you will|you should|students will) (?:be able to|learn(?: about| how to)?)\W*$"
    r"|^\W*(?:learning )?(?:objectives|outcomes)\W*$|(?:学习目标|你将能够|你将学到)\W*$"
)
ANNOUNCED = re.compile(r"""(?i)[>*“"「($\d]|(?:first|step|one|if|case)\b|首先|第一|其一""")
ANNOUNCES_CODE = re.compile(r"(?i)following (?:code|snippet)|(?:code|snippet) below|(?:下面|以下)的?代码")
SIGNPOST = re.compile(
    r"(?i)^(?:visit|watch|click|browse|check out|view|read|see) (?:this|these|here)\b"
    r"|\b(?:following|next) (?:\w+ ){0,3}(?:feature|box|sidebar)\b[^.]*\.$|^(?:discussions?|讨论区)$"
)
CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Algorithm|图|表) ?\d+[.:： ] ?(?![a-z])")


def is_pdf(passage: Passage) -> bool:
    return passage.page is not None and not passage.source.lower().endswith((".pptx", ".ppt", ".odp"))


def follows(earlier: Passage, later: Passage) -> bool:
    return earlier.source == later.source and 0 <= later.position - earlier.position <= 1


def runs_on(earlier: Paragraph, later: Paragraph) -> bool:
    """Whether these are the halves of one paragraph, cut by the end of a page or column."""
    if earlier.finished or later.kind != "prose" or LEADS_IN.search(earlier.text) or not is_pdf(later.passage):
        return False
    near = follows(earlier.passage, later.passage) and earlier.passage.headings == later.passage.headings
    new_page = earlier.passage.page != later.passage.page
    unspaced = bool(CJK_CHARACTER.match(later.text))
    return (
        near and length(earlier.text) > 5 and (later.text[0].islower() or (new_page and (unspaced or later.finished)))
    )


def aims(passage: Passage) -> list[Paragraph]:
    """ "You will be able to:" and its list, which belong in the plan and not in the prose."""
    found = paragraphs(passage)
    starts = (index for index, paragraph in enumerate(found[:-1]) if AIMS.search(paragraph.text[-80:]))
    return next((found[index : index + 2] for index in starts if found[index + 1].kind == "list"), [])


def readable(passages: Sequence[Passage]) -> list[list[Paragraph]]:
    """The paragraphs to print, each as its one or more parts."""
    found = [paragraph for passage in passages for paragraph in printable(passage)]
    typeset = running_text(found)
    joined: list[list[Paragraph]] = []
    for paragraph in found:
        if paragraph.passage.source in typeset and CAPTION.match(paragraph.text):
            continue
        if joined and runs_on(joined[-1][-1], paragraph):
            joined[-1].append(paragraph)
        else:
            joined.append([paragraph])
    kept: list[list[Paragraph]] = []
    following: Paragraph | None = None
    for parts in reversed(joined):
        whole = without_loose_ends(parts, following, parts[0].passage.source in typeset)
        following = whole[0] if whole and whole[0].text[:20] == parts[0].text[:20] else None
        if whole:
            kept.append(whole)
    return kept[::-1]


def printable(passage: Passage) -> list[Paragraph]:
    left_out = aims(passage)
    found = paragraphs(passage)
    if left_out and (at := found.index(left_out[0])) and found[at - 1].is_caption:
        left_out.append(found[at - 1])
    signposts = [paragraph for paragraph in found if length(paragraph.text) < 45 and SIGNPOST.search(paragraph.text)]
    return [paragraph for paragraph in found if paragraph not in left_out + signposts]


def running_text(found: list[Paragraph]) -> set[str]:
    """The PDFs that are written in sentences. In the others, which are slides, a fragment is the content."""
    balance: Counter[str] = Counter()
    for paragraph in found:
        if is_pdf(paragraph.passage) and paragraph.kind == "prose":
            words = length(paragraph.text)
            balance[paragraph.passage.source] += 2 * words if words > 25 else -words
    return {source for source, words in balance.items() if words > 0}


def without_loose_ends(parts: list[Paragraph], following: Paragraph | None, typeset: bool) -> list[Paragraph]:
    last = parts[-1]
    if last.kind != "prose":
        return [] if last.kind == "list" and typeset and garbled(last.text) else parts
    if following and not (
        follows(last.passage, following.passage) and following.passage.headings == last.passage.headings
    ):
        following = None
    if last.is_caption:
        return parts if following and not following.is_caption else []
    if typeset:
        return sound_sentences(parts, introduces=following is not None and following.kind != "prose")
    if is_pdf(last.passage) and garbled(last.text):
        return []
    if dangles(last.text, following):
        rest = last.text[: sentence_spans(last.text)[-1][0]].rstrip()
        return [*parts[:-1], replace(last, text=rest)] if rest else parts[:-1]
    return parts


def dangles(text: str, following: Paragraph | None) -> bool:
    """Whether the last sentence announces something that does not come."""
    if following and following.kind != "prose":
        return False
    if LEADS_IN.search(text):
        return not following or not (ANNOUNCED.match(following.text) or length(following.text) < 12 or length(text) < 4)
    return bool(ANNOUNCES_CODE.search(text) and ANNOUNCES_CODE.search(text, sentence_spans(text)[-1][0]))


def sound_sentences(parts: list[Paragraph], *, introduces: bool) -> list[Paragraph]:
    """From the first whole sentence up to the first that is garbled or unfinished."""
    text = " ".join(part.text for part in parts)
    spans = sentence_spans(text)
    if not (text[0].isupper() or CJK_CHARACTER.match(text) or text[0] in '*"“'):
        spans = spans[1:]
    if not parts[-1].finished and not introduces:
        spans = spans[:-1]
    sound = next((index for index, (start, end) in enumerate(spans) if garbled(text[start:end], 0.5)), len(spans))
    if not sound:
        return []
    start, end = spans[0][0], spans[sound - 1][1]
    if garbled(text[start:end]) or length(text[start:end]) < (4 if end - start == len(text) else 15):
        return []
    kept = []
    for part in parts:
        if piece := part.text[max(start, 0) : max(end, 0)].strip():
            kept.append(replace(part, text=piece))
        start, end = start - len(part.text) - 1, end - len(part.text) - 1
    return kept
