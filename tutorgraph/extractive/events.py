"""Sentences that say what happened in a year."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tutorgraph.extractive.paragraphs import FULL_STOP, LEANS_BACK, length, paragraphs, plain
from tutorgraph.state.passages import Passage
from tutorgraph.text.sentences import sentences

MONTH = r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
DATE = re.compile(
    rf"""(?:\b(?:[Ii]n|[Aa]round|[Oo]n|[Ii]m\ Jahre?|[Ee]n)\ (?:(?:\d\d?\ )?{MONTH}(?:\ \d\d?,)?\ )?|^(?=\d{{4}}[ :])
        |(?=(?:公元前?)?\d{{3,4}}\ ?年(?!代|[间前后来])))
    (?<![\d.])(?P<date>(?P<era>公元前?)?
        (?P<year>\d{{1,4}}(?=\ BC)|1\d{{3}}|20\d\d|(?<=^In\ )\d{{3}}(?=,|\ the\ )|\d{{3}}(?=\ ?年))
        (?P<bc>\ BCE?)?(?:\ ?年)?)(?![\ds%–-]|[.,]\d)""",
    re.VERBOSE,
)
STATISTIC = re.compile(
    r"(?i)[%$€£=]|\d[.,]\d|\b(?:per ?cent|[mb]illion|suppose|imagine|say|the table|figure|if)\b|[万亿]|假设"
)
FEWEST_EVENTS = 3  # in one file; scattered dates tell no story


@dataclass(frozen=True)
class DatedEvent:
    year: int
    date: str  # as written
    quote: str
    passage: Passage


def dated_events(passages: Sequence[Passage]) -> list[DatedEvent]:
    """Earliest first, one for each year."""
    files: dict[str, dict[int, DatedEvent]] = {}
    for passage in passages:
        for event in events_in(passage):
            files.setdefault(passage.source, {}).setdefault(event.year, event)
    told = [event for events in files.values() if len(events) >= FEWEST_EVENTS for event in events.values()]
    return sorted({event.year: event for event in reversed(told)}.values(), key=lambda event: event.year)


def events_in(passage: Passage) -> Iterator[DatedEvent]:
    if not re.search(r"\d{3}|\d BC", passage.text):
        return
    for paragraph in paragraphs(passage):
        for sentence in sentences(paragraph.text) if paragraph.kind in ("prose", "list") else []:
            quote = re.sub(r"^[-*+] ", "", sentence)
            text = plain(quote)
            date = DATE.search(text)
            whole = paragraph.kind == "list" or FULL_STOP.search(text)
            if date and whole and 5 <= length(text) <= 60 and not (STATISTIC.search(text) or LEANS_BACK.match(text)):
                sign = -1 if date["bc"] or date["era"] == "公元前" else 1
                yield DatedEvent(sign * int(date["year"]), date["date"], quote, passage)
