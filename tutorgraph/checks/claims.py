"""Finding the claims in a draft, and the faults in them that code alone can see."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Json
from tutorgraph.text.identifiers import digest
from tutorgraph.text.language import detect_language
from tutorgraph.text.measures import count_words
from tutorgraph.text.sentences import sentence_spans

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
DISPLAY = r"\$\$(?:[^$]|\$(?!\$))+\$\$|\\\[(?:(?!\\\[).)+?\\\]"
NEXT_FORMULA = re.compile(rf"\s*({DISPLAY})", re.DOTALL)
ANY_FORMULA = re.compile(rf"{CODE}|{DISPLAY}|\$(?=\S)[^$\n]{{1,400}}(?<=\S)\$(?!\d)", re.DOTALL)
MARKS_IN_FORMULA = re.compile(
    rf"(?:\\q?quad|\s){{0,9}}(?:\\(?:text|tag|mathrm)\*?\{{ ?(?:\[{LABEL}\])+\}}|(?:\[{LABEL}\])+(?=\s*(?:\$\$|\\\])$))"
)
REFERS_BACK = re.compile(r"(?:It|Its|They|Their|This|These|That|Those|He|She|Both|Such)\b|[它他她这其此该]|[两前后]者")
QUOTATION = re.compile(r'[“"„「«]([^“”"「」«»]+)[”"“」»]')
# The fields of a structured block that may cite. An item's field is one claim, read together with its lead.
CITING_FIELDS = {"explanation", "back", "text", "caption", "instructions", "answer", "hint", "rows"}
VERBATIM_FIELDS = {"code", "formula", "expression", "output"}
ITEMS = {"quiz": ("questions", "explanation"), "flash_cards": ("cards", "back"), "timeline": ("events", "text")}
REPLACEABLE = ("quiz", "flash_cards")  # their items stand alone, so one can be replaced without the rest


class Claim(NamedTuple):
    written: str  # as it stands in the draft, marks and all
    lead: str = ""
    context: str = ""  # what the judge must read it with: its formula, its table's header, or the sentence before

    @property
    def text(self) -> str:
        return re.sub(r"^(?:[-*+>|#]+|\d+[.)]) +", "", MARK.sub("", self.written).strip())

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(MARK.findall(self.written)))

    def key(self, passage_ids: Sequence[str]) -> str:
        return digest(self.lead + self.context, self.text, *sorted(passage_ids))


def tidy_marks(text: str, *, cites: bool = True) -> str:
    """Every way that models write a citation becomes [P1][P2]; those of their own making become unknown ones."""

    def tidy(match: re.Match[str]) -> str:
        if match["code"] or not cites:
            return match["code"] or ""
        labels = re.findall(LABEL, match["labels"] or UNKNOWN)
        return "".join(f"[{label}]" for label in labels)

    def move_out(formula: re.Match[str]) -> str:
        inside = "" if formula["code"] else "".join(MARKS_IN_FORMULA.findall(formula[0]))
        marks = "".join(f"[{label}]" for label in MARK.findall(inside))
        return MARKS_IN_FORMULA.sub("", formula[0]) + marks if marks else formula[0]

    return ANY_FORMULA.sub(move_out, LOOSE_MARKS.sub(tidy, text))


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


def formula_after(text: str, end: int) -> re.Match[str] | None:
    """The displayed formula that completes the sentence which breaks off here."""
    return None if text.endswith((".", "。", "$$"), 0, end) else NEXT_FORMULA.match(text, end)


def cited_spans(text: str, context: str = "") -> Iterator[tuple[int, int, Claim]]:
    masked, before, header = without_code(text), "", ""
    for start, end in sentence_spans(masked):
        written = text[start:end]
        header = (header or written) if written.startswith("|") else ""
        if MARK.search(masked, start, end):
            formula = formula_after(text, end)
            back = f"(before: {before[-200:]})" if before and REFERS_BACK.match(written) else ""
            around = " ".join(filter(None, (header or back, formula and formula[1], context)))
            yield start, end, Claim(written, context=MARK.sub("", around))
        before = written


def contexts_of(data: Json | None) -> dict[str, str]:
    """By its text, what a step or a table's cell is read with."""
    found = {step["text"]: f"$${step['formula']}$$" for step in (data or {}).get("steps", []) if step["formula"]}
    rows = (data or {}).get("rows", [])
    for row in rows[1:]:
        for column, cell in zip(rows[0], row, strict=True):
            found[cell] = f"{found.get(cell, '')} | {row[0]}: {column} |".strip()
    return found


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
        contexts = contexts_of(draft.data)
        claims = [claim for text in texts_of(draft) for *_, claim in cited_spans(text, contexts.get(text, ""))]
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
