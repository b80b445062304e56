"""From a model's raw reply to prose or a validated shape; or the reason why it cannot be used.

Only what is certainly not the text is removed: reasoning, and a fence around the text, with its lead-in.
"""

import json
import re

from pydantic import BaseModel

from tutorgraph.errors import BadReply
from tutorgraph.models.json_replies import Unfinished, read_json
from tutorgraph.models.refusals import CITATION, is_refusal
from tutorgraph.models.wire import Finish
from tutorgraph.text.prose import find_in_prose, mask, top_blocks

CUT = "The reply was cut off before its end."
UNFINISHED = "The reply seemed to be cut off before its end."
EMPTY = "The reply was empty."
REFUSED = "The model refused to answer."
RECITED = "The provider's filter refused the reply for reciting a published text. Use your own words."
SPENT = "The reply was empty: its whole allowance went on reasoning."

THOUGHT = re.compile(
    r"\s*(?:<(think|thinking|thought|reasoning)>.*?(?:</\1>|\Z)|\[THINK\].*?(?:\[/THINK\]|\Z))", re.S | re.I
)
THOUGHT_END = re.compile(r"""(?<![ "'“‘(\u4e00-\u9fff])</think>""")  # a sentence that speaks of the tag sets it apart
LEADING_SPACE = re.compile(r"\A(?:\s*\n)?(?: {1,3}(?! ))?")  # four spaces would begin a listing
WRAPPED = re.compile(r"([^\n`]*[:：]\n+|)(`{3,}|~{3,})(markdown|md|text|)[ \t]*\n(.*)\n\2(\n+[^\n`]*|)", re.S)
PROMPT_TAG = re.compile(r"<task name=")
DANGLING = re.compile(r"(?:[,，、(（]| (?:the|an|of|and|or|because))\Z")


class Unusable(BadReply):
    """Nothing to judge. That is more often chance than a wrong answer is, so it earns more attempts."""


def read_reply(
    raw: str, finish: Finish, shape: type[BaseModel] | None, *, words: int = 0, confirmed: bool = False
) -> str | BaseModel:
    """`words` were asked for. A reply is `confirmed` if the last one seemed unfinished, and the model was told so."""
    text = without_thoughts(raw)
    if finish in ("refused", "recited"):
        raise Unusable(REFUSED if finish == "refused" else RECITED)
    if finish == "length":
        raise Unusable(CUT if text else SPENT)
    if not text:
        raise Unusable(EMPTY)
    if shape is None:
        return read_prose(unwrapped(text.replace("\r\n", "\n")), finish, words, confirmed)
    try:
        return read_json(text, shape)
    except Unfinished:
        raise Unusable(CUT) from None
    except BadReply:
        if text[0] not in "{[`" and is_refusal(text):
            raise Unusable(REFUSED) from None
        raise


def without_thoughts(text: str) -> str:
    text = text.removeprefix("\ufeff")
    while thought := THOUGHT.match(text):
        text = text[thought.end() :]
    # Some chat templates open the tag themselves. In code or a JSON string, it is only being talked about.
    for end in find_in_prose(text, THOUGHT_END)[:1]:
        before = text[: end.start()]
        in_json = re.match(r'\s*[{\[]\s*["{]', before) and len(re.findall(r'(?<!\\)"', before)) % 2
        if not in_json and "<think>" not in before:
            text = text[end.end() :]
    return LEADING_SPACE.sub("", text.rstrip())


def read_prose(text: str, finish: Finish, words: int, confirmed: bool) -> str:
    if not any(map(str.isalnum, text)):
        raise Unusable(EMPTY)
    if is_refusal(text, words):
        raise Unusable(REFUSED)
    if is_json_object(text) or find_in_prose(text, PROMPT_TAG):
        raise BadReply("The reply has the wrong shape: write the text itself, as Markdown.")
    unpunctuated = text[-1].isalnum() or DANGLING.search(text)
    if has_open_fence(text) or (finish == "capped" and unpunctuated):
        raise Unusable(CUT)
    # How a paragraph ends is only a hint, so the model is asked once, and then believed.
    hinted = DANGLING.search(text) or (finish == "unknown" and unpunctuated)
    if hinted and not confirmed and [kind for kind, _ in top_blocks(text)[-1:]] == ["paragraph_open"]:
        raise Unusable(UNFINISHED)
    return text


def is_json_object(text: str) -> bool:
    try:
        value = json.loads(text.removeprefix("```json").removesuffix("```"))
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict | list)


def has_open_fence(text: str) -> bool:
    """An open fence would take in whatever followed the text."""
    return mask(f"{text}\n\nend").endswith("```")


def unwrapped(text: str) -> str:
    """Return what is inside a fence that the model put around its whole text. A listing stays as it is."""
    if not (found := WRAPPED.fullmatch(text)):
        return text
    before, _, label, inside, after = found.groups()
    outside = before + after
    if len(outside) > len(inside) or CITATION.search(outside) or has_open_fence(inside):
        return text
    # Read as a listing, it would be the whole reply, or be closed by a fence of its own, or hold every citation.
    is_markdown = label in ("markdown", "md") and (not outside or has_open_fence(text))
    return inside.strip("\n") if is_markdown or find_in_prose(inside, CITATION) else text
