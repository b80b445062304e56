"""A quiz, deck or other structured block, as its owner has rewritten it."""

import re
import textwrap
from typing import Any

from tutorgraph.errors import BadReply, InputError
from tutorgraph.sources.user_files import load_yaml
from tutorgraph.state.blocks import Block
from tutorgraph.state.content import Content
from tutorgraph.state.record import Json, parse
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.prose import replace_in_prose

HOW = "`tutorgraph show THREAD --chapter N --block N` prints it as YAML to edit; in Python, edit the block's `data`."


def own_content(block: Block, text: str, language: str) -> Content | None:
    """Return None if the text is prose that may take the block's place. What was changed loses its citations."""
    kind, old = block.kind, block.data
    if (fields := fields_in(text, block, language)) is None:
        return None
    new = parse(kind, fields, f"Your {block.type}", extra="forbid")
    if old and new.as_reply() == old.as_reply():
        return old
    unchanged = old.items if old else []
    try:
        new.model_copy(deep=True).check()
    except BadReply as error:
        raise InputError(f"Your {block.type} is not valid. {error}") from None
    if not kind.items_field:
        new = recomputed(new)
        new.finish([])  # no passage bears out a chart's values now, and a video is made again
        return new
    return new.with_items(
        [one if one in unchanged else recomputed(new.with_items([one])).items[0] for one in new.items]
    )


def recomputed(content: Content) -> Content:
    for fault in (fault for fault in content.faults() if fault.outcome == "gap"):
        raise InputError(f"Your {content.name} is not valid. {fault.message}")
    return content.map_texts(lambda text, _: replace_in_prose(text, CITATION_MARK, ""))


def fields_in(text: str, block: Block, language: str) -> Json | None:
    kind = block.kind
    if kind.is_prose:
        return None
    if re.match(r'(?:\s*(?:#.*|---)\n)*\s*(?:\[?\s*\{|(?:- )?"?[a-z_]+"?:\s)', text):
        is_json = text.lstrip()[0] in "[{"
        given = load_yaml(text, "Your text", is_json=is_json)
        return given if isinstance(given, dict) else {kind.items_field: given}
    if not kind.items_field:
        return None
    old = block.data.items if block.data else []
    shown = list_items(block.data.markdown(language)) if block.data else []
    known, written = dict(zip(shown, old, strict=False)), list_items(text)
    items: list[Any] = []
    for place, item in enumerate(written):
        if (fields := known[item].dump() if item in known else kind.read_item(item)) is None:
            raise InputError(f"Item {place + 1} of your text is not in the form that a {block.type} has. {HOW}")
        items.append(old[place].dump() | fields if len(written) == len(old) else fields)
    return {kind.items_field: items}


def list_items(markdown: str) -> list[str]:
    """Return the items of the outermost list, without their markers. Text before it counts as an item."""
    marker = r"\d+[.)]" if markdown[:1].isdigit() else "[-*+]"
    parts = [part.partition("\n") for part in re.split(rf"(?m)^{marker} +", markdown) if part.strip()]
    return [f"{first}\n{textwrap.dedent(rest)}".strip() for first, _, rest in parts]
