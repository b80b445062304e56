"""From a model's raw reply to clean prose or a validated shape; or the reason why it cannot be used."""

import re

from pydantic import BaseModel

from tutorgraph.errors import BadReply
from tutorgraph.models.json_replies import Unfinished, read_json
from tutorgraph.models.refusals import is_refusal
from tutorgraph.models.wire import Finish

CUT = "The reply was cut off before its end."
EMPTY = "The reply was empty."
REFUSED = "The model refused to answer."
SPENT = "The reply was empty: its whole allowance went on reasoning."

THOUGHT_TAG = "think|thinking|thought|reasoning"
THOUGHT = re.compile(rf"\s*(?:<({THOUGHT_TAG})>.*?(?:</\1>|\Z)|\[THINK\].*?(?:\[/THINK\]|\Z))", re.S | re.I)
THOUGHT_END = re.compile(rf"</(?:{THOUGHT_TAG})>", re.I)
PLEASANTRY = re.compile(r"(?:(?:Sure|Certainly|Of course|Okay)[,!.]|好的[，！]|当然可以)[^\n]{0,150}[:：!！]\n+")
SIGN_OFF = re.compile(
    r"(?:\n+---)?\n\n(?:(?:Please l|L)et me know if|(?:I h|H)ope th(?:is|at) helps|Would you like me to"
    r"|希望[^\n。]{0,20}对[你您]有所?帮助|如[^\n。]{0,30}请(?:随时)?告诉我)[^\n\[]{0,200}\Z"
)
WRAPPED = re.compile(
    r"(?:[^\n`]{0,150}[:：]\s*\n)?(`{3,}|~{3,})(markdown|md|text|)[ \t]*\n(.*)\n\1(\n[^`]{0,200})?", re.S
)
FENCE = re.compile(r"^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})(.*)", re.M)
NOT_A_PARAGRAPH = re.compile(r"\s*(?:[-*+|>#]|\d+[.)] )")
DANGLING = re.compile(r"(?:[,，、(（]| (?:the|an|of|and|or|that|which|because|with))$")


class Unusable(BadReply):
    """Nothing to judge. That is more often chance than a wrong answer is, so it earns more attempts."""


def read_reply(raw: str, finish: Finish, shape: type[BaseModel] | None) -> str | BaseModel:
    text = without_thoughts(raw)
    if finish == "refused":
        raise Unusable(REFUSED)
    if finish == "length":
        raise Unusable(CUT if text else SPENT)
    if not text:
        raise Unusable(EMPTY)
    if shape is None:
        return read_prose(text, finish)
    try:
        return read_json(text, shape)
    except Unfinished:
        raise Unusable(CUT) from None
    except BadReply:
        if text[0] not in "{[`" and is_refusal(text):
            raise Unusable(REFUSED) from None
        raise


def without_thoughts(text: str) -> str:
    while thought := THOUGHT.match(text):
        text = text[thought.end() :]
    # Some chat templates open the tag themselves. In code, a sentence or a JSON string, it is only being talked about.
    if end := THOUGHT_END.search(text):
        before = text[: end.start()]
        quoted = before.count("`") % 2 or (re.match(r'\s*\{\s*"', before) and len(re.findall(r'(?<!\\)"', before)) % 2)
        opened = re.search(rf"<(?:{THOUGHT_TAG})>", before, re.I)
        if not quoted and (not opened or before.endswith("\n", 0, opened.start())):
            text = (before[: opened.start()] if opened else "") + text[end.end() :]
    return text.strip().removeprefix("\ufeff")


def read_prose(text: str, finish: Finish) -> str:
    text = SIGN_OFF.sub("", unwrapped(text.replace("\r\n", "\n")))
    if pleasantry := PLEASANTRY.match(text):
        text = text[pleasantry.end() :]
    if not any(map(str.isalnum, text)):
        raise Unusable(EMPTY)
    if is_refusal(text):
        raise Unusable(REFUSED)
    if re.match(r'(?:```json\s*)?\[?\s*\{\s*"', text) or "<task name=" in text:
        raise BadReply("The reply has the wrong shape: write the text itself, as Markdown.")
    if stops_short(text, finish):
        raise Unusable(CUT)
    return text


def unwrapped(text: str) -> str:
    """Without a fence around the whole of it. An unlabelled fence may instead be the text's own first code block."""
    if not (found := WRAPPED.fullmatch(text)):
        return text
    fence, label, inside, after = found.groups()
    own_code = label not in ("markdown", "md") and (fence in inside or after or found.start(1) > 0)
    return text if own_code else inside.strip()


def stops_short(text: str, finish: Finish) -> bool:
    opened = ""
    for fence, label in FENCE.findall(text):
        opened = fence if not opened else "" if fence.startswith(opened) and not label.strip() else opened
    last = text.rpartition("\n")[2]
    if opened or DANGLING.search(last):
        return True
    # With no word from the server, a last paragraph must end as the sentences before it do.
    unpunctuated = last[-1].isalnum() and not NOT_A_PARAGRAPH.match(last)
    return finish == "unknown" and unpunctuated and bool(re.search(r"[.!?]\s|[。！？]", text))
