"""Finding the claims in a draft, and the faults in them that code alone can see."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage
from tutorgraph.text import count_words, detect_language, digest, sentence_spans

LABEL = r"(?:P\d+|CIT-\d+-\d+)"
MARK = re.compile(rf" ?\[({LABEL})\]")
UNKNOWN = "P0"  # stands for a citation of anything that the writer was not shown
CODE = r"(?P<code>```.*?(?:```|\Z)|`[^`\n]+`)"
LOOSE_MARKS = re.compile(
    rf"""{CODE}|[ ]{{0,9}}(?:
        \\?[\[【]\^?[ ]?(?P<labels>{LABEL}(?:\s*(?:[,;，；、–-]|and)\s*{LABEL})*)  # [P1, P2]
        (?:,[ ]?pp?\.[^\]]{{1,9}})?[ ]?\\?[\]】](?:\([^)\s]*\))?                 # with a page or a link
        |\[\^[^\]\s]+\]|(?<=\w[ ])\[\d{{1,3}}\](?=[.。])                         # [^note], [3]
    )""",
    re.VERBOSE | re.DOTALL,
)
QUOTATION = re.compile(r'[“"„「«]([^“”"「」«»]+)[”"“」»]')
# The fields of a structured block that may cite. An item's field is one claim, read together with its lead.
CITING_FIELDS = {"explanation", "back", "text", "caption", "instructions", "answer", "hint", "rows"}
VERBATIM_FIELDS = {"code", "formula", "expression", "output"}
ITEMS = {"quiz": ("questions", "explanation"), "flash_cards": ("cards", "back"), "timeline": ("events", "text")}
REPLACEABLE = ("quiz", "flash_cards")  # their items stand alone, so one can be replaced without the rest


class Claim(NamedTuple):
    written: str  # as it stands in the draft, marks and all
    lead: str = ""

    @property
    def text(self) -> str:
        return re.sub(r"^(?:[-*+>|#]+|\d+[.)]) +", "", MARK.sub("", self.written).strip())

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(MARK.findall(self.written)))

    def key(self, passage_ids: Sequence[str]) -> str:
        return digest(self.lead, self.text, *sorted(passage_ids))


def tidy_marks(text: str, *, cites: bool = True) -> str:
    """Every way that models write a citation becomes [P1][P2]; those of their own making become unknown ones."""

    def tidy(match: re.Match[str]) -> str:
        if match["code"] or not cites:
            return match["code"] or ""
        labels = re.findall(LABEL, match["labels"] or UNKNOWN)
        return "".join(f"[{label}]" for label in labels)

    return LOOSE_MARKS.sub(tidy, text)


def map_texts(data: Any, change: Callable[[str, str], str], field: str = "") -> Any:
    """A structured block's data, with change(text, field name) applied to each text that a person reads."""
    if isinstance(data, dict):
        return {key: map_texts(value, change, key) for key, value in data.items()}
    if isinstance(data, list):
        return [map_texts(item, change, field) for item in data]
    return change(data, field) if isinstance(data, str) and field not in VERBATIM_FIELDS else data


def texts_of(block: Block) -> list[str]:
    found: list[str] = []

    def collect(text: str, _: str) -> str:
        found.append(text)
        return text

    map_texts(block.data or block.markdown, collect)
    return found


def without_code(text: str) -> str:
    """The same length, so that positions hold."""
    return re.sub(CODE, lambda match: re.sub(r"[^\n`]", "x", match[0]), text, flags=re.DOTALL)


def cited_spans(text: str) -> Iterator[tuple[int, int]]:
    masked = without_code(text)
    return (span for span in sentence_spans(masked) if MARK.search(masked, *span))


def item_claim(kind: str, item: dict[str, Any]) -> Claim:
    if kind == "quiz":
        right, options = item["options"][item["answer"]], item["options"]
        others = " / ".join(option for option in options if option != right)
        return Claim(item["explanation"], f"Quiz: {item['question']} Answer: {right} Other options: {others} Why:")
    return Claim(item[ITEMS[kind][1]], f"{item.get('front') or item['date']}:")


def claims_of(draft: Block) -> list[Claim]:
    if draft.data and draft.type in ITEMS:
        claims = [item_claim(draft.type, item) for item in draft.data[ITEMS[draft.type][0]]]
    else:
        claims = [Claim(text[start:end]) for text in texts_of(draft) for start, end in cited_spans(text)]
    return [claim for claim in dict.fromkeys(claims) if claim.labels]


def with_marks_kept(markdown: str, failed: Sequence[str]) -> str:
    """A failed claim that comes back the same but for its citation gets it again, and so is still marked."""
    marked = {MARK.sub("", written): written for written in failed}
    for start, end in reversed(sentence_spans(markdown)):
        markdown = markdown[:start] + marked.get(markdown[start:end], markdown[start:end]) + markdown[end:]
    return markdown


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def false_quotation(claim: Claim, passages: Sequence[Passage]) -> str | None:
    """A few words in quotation marks are a name or a turn of phrase; more are a quotation, unless translated."""
    for quoted in QUOTATION.findall(without_code(claim.text)):
        pieces = [letters(piece) for piece in re.split(r"…+|\.\.\.|\[[^\]]*\]", quoted)]
        if count_words(quoted) >= 5 and not any(all(p in letters(cited.text) for p in pieces) for cited in passages):
            language = detect_language(claim.text)
            if language is None or any(detect_language(cited.text) in (language, None) for cited in passages):
                return str(quoted)
    return None
