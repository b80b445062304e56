"""The ways in which models write a citation, brought to one: [P1][P2]."""

import re
from collections.abc import Mapping

from tutorgraph.state.claims import LABEL, MARK
from tutorgraph.state.passages import Passage
from tutorgraph.text.prose import edit_prose

FIRST = r"(?:[Pp](?:assage )?P?\d+|CIT-\d+-\d+)"
LABELS = (
    rf"(?:(?i:sources?|see|cf\.|passages?|来源|见)[:：]? ?)?(?P<labels>{FIRST}"
    rf"(?:\s*(?:[,;，；、&–-]|and|, and)\s*(?:{FIRST}|\d{{1,3}}))*)(?:, ?pp?\. ?[\d–-]{{1,9}})?"
)
BRACKETED = re.compile(
    rf" {{0,9}}(?:\\?[\[【［]{{1,2}}\^? ?|<sup>\[?){LABELS} ?(?:\]?</sup>|\\?[\]】］]{{1,2}}(?:\([^)\s]*\))?)"
)
# "(P1)" may also be a premise or a price, so it counts only where a citation would stand.
PARENTHESISED = re.compile(rf"(?<=\S) ?[(（{{]{LABELS}[)）}}]")
STEP = re.compile(r"([–-])?\s*(CIT-\d+-|[A-Za-z ]*?)(\d+)")
LONGEST_RANGE = 30


def tidy_marks(text: str, passages: Mapping[str, Passage]) -> str:
    """`passages` are those that the writer could cite, by label."""

    def tidy(prose: str) -> str:
        prose = BRACKETED.sub(lambda found: as_marks(labels_in(found["labels"])), prose)
        others = " ".join([MARK.sub("", PARENTHESISED.sub("", prose)), *(one.text for one in passages.values())])

        def if_a_citation(found: re.Match[str]) -> str:
            labels = labels_in(found["labels"])
            is_symbol = any(re.search(rf"(?<![A-Za-z]){label}(?!\d)", others) for label in labels)
            return found[0] if is_symbol or not passages.keys() >= set(labels) else as_marks(labels)

        return PARENTHESISED.sub(if_a_citation, prose)

    return edit_prose(text, tidy)


def labels_in(listed: str) -> list[str]:
    """Read "P1-P3" and "P1, 2" in full."""
    labels: list[str] = []
    prefix, last = "P", 0
    for dash, named, digits in STEP.findall(listed):
        prefix = named if named.startswith("CIT") else prefix
        number = int(digits)
        between = range(last + 1, number) if dash and number - last <= LONGEST_RANGE else ()
        labels += [f"{prefix}{one:0{1 if prefix == 'P' else 2}}" for one in (*between, number)]
        last = number
    return [label for label in dict.fromkeys(labels) if re.fullmatch(LABEL, label)]


def as_marks(labels: list[str]) -> str:
    return "".join(f"[{label}]" for label in labels)
