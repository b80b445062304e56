"""A claim is one sentence, row or item of a draft, cited or not. Drafts cite as the model does: [P1]."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tutorgraph.text.identifiers import digest
from tutorgraph.text.prose import find_in_prose, mask, replace_in_prose, verbatim_spans
from tutorgraph.text.sentences import sentence_spans

LABEL = r"(?:P\d+|CIT-\d+-\d+)"
MARK = re.compile(rf" ?\[({LABEL})\]")
UNKNOWN = "P0"  # stands for a citation of anything that the writer was not shown
LINE_OPENER = re.compile(r"^(?:(?:[-*+>|#]+|\d+[.)]) +)+")
SAYS_NOTHING = re.compile(r"[\s`]*|[\s|:*_-]*|#+ [^\[]*")  # a listing, a rule or a heading
ONLY_MARKS = re.compile(rf"(?:\s*\[{LABEL}\])+[.。]?")


class Claim(NamedTuple):
    written: str  # as it stands in the draft, marks and all
    lead: str = ""  # the question or term that it answers
    context: str = ""  # what it must be read with, such as its formula or its table's header
    item: int | None = None  # the question, card or event that falls with it
    invented: bool = False  # part of a made-up case, whose figures need no source

    @property
    def text(self) -> str:
        return LINE_OPENER.sub("", without_marks(self.written).strip())

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(mark[1] for mark in find_in_prose(self.written, MARK)))

    def key(self, passage_ids: Sequence[str]) -> str:
        return digest(self.lead + self.context, self.text, *sorted(passage_ids))


def without_marks(text: str) -> str:
    return replace_in_prose(text, MARK, "")


def formula_after(text: str, end: int) -> int | None:
    """Return the end of the displayed formula that completes the sentence which breaks off here."""
    if text.endswith((".", "。", "$$"), 0, end):
        return None
    following = next((span for span in verbatim_spans(text) if span.start >= end), None)
    is_next = following and following.kind == "math_block" and not text[end : following.start].strip()
    return following.end if following and is_next else None


def claim_spans(text: str, context: str = "") -> Iterator[tuple[int, int, Claim]]:
    masked, header = mask(text), ""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        if spans and ONLY_MARKS.fullmatch(masked, start, end):  # they cite what stands above them
            start = spans.pop()[0]
        spans.append((start, end))
    for start, end in spans:
        written = text[start:end]
        header = (header or written) if written.startswith("|") else ""
        if not SAYS_NOTHING.fullmatch(masked, start, end):
            formula = text[end : formula_after(text, end) or end].strip()
            around = " ".join(filter(None, (header if header != written else "", formula, context)))
            yield start, end, Claim(written, context=without_marks(around))


def claims_in(text: str, context: str = "", *, item: int | None = None, invented: bool = False) -> list[Claim]:
    return [claim._replace(item=item, invented=invented) for *_, claim in claim_spans(text, context)]
