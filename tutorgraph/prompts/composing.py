"""Fitting a prompt into a model's context, by sending less evidence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from tutorgraph.models.call import Prompt
from tutorgraph.prompts.loader import Parts, fill
from tutorgraph.state.passages import Image, Passage
from tutorgraph.text.measures import CHARACTERS_PER_WORD, UNSPACED, count_tokens
from tutorgraph.text.prose import replace_in_prose

MARGIN_TOKENS = 150  # the chat template, and the reason given when asking again
REPLY_SHARE = 0.6  # of the room that is left, when the evidence and the reply cannot both have all they want
PARAGRAPH_WORDS = 75  # a model counts paragraphs far better than words or characters
LANGUAGE_NAMES = {
    **{"en": "English", "zh": "简体中文", "zh-tw": "繁體中文", "zh-hant": "繁體中文", "ja": "Japanese", "ko": "Korean"},
    **{"de": "German", "fr": "French", "es": "Spanish", "it": "Italian", "pt": "Portuguese", "ru": "Russian"},
}
# What a source could use to pose as the end of its passage, as a task, or as a citation.
OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:passage|task|text)\b)", re.IGNORECASE)
OUR_MARKS = re.compile(r"[\[【]\^?((?:P|CIT-\d+-)\d+)[\]】]")


class Piece(NamedTuple):
    """Pieces are given best first, and shown by `order`."""

    text: str
    order: tuple[str | int, ...] = ()


def language_name(code: str) -> str:
    return LANGUAGE_NAMES.get(code) or LANGUAGE_NAMES.get(code.split("-")[0]) or f"the language whose code is '{code}'"


def without_our_tags(text: str) -> str:
    return OUR_TAGS.sub("&lt;", text)


def as_material(text: str) -> str:
    return replace_in_prose(without_our_tags(text), OUR_MARKS, r"(\1)")


def figures_of(label: str, passage: Passage) -> dict[str, Image]:
    """Return, under ids such as P3.1, the figures that a writer can know by their words."""
    described = (image for image in passage.images if image.kind == "figure" and (image.alt or image.caption))
    return {f"{label}.{number}": image for number, image in enumerate(described, 1)}


def passage_piece(label: str, passage: Passage) -> Piece:
    origin = passage.source + (f", p. {passage.page}" if passage.page else "")
    origin += f": {passage.headings[-1][:80]}" if passage.headings else ""
    kind = f' kind="{passage.kind}"' if passage.kind in ("abstract", "computation") else ""
    listed = "; ".join(f"{name}: {image.description[:200]}" for name, image in figures_of(label, passage).items())
    figures = f' figures="{escape(" ".join(as_material(listed).split()))}"' if listed else ""
    text = f'<passage id="{label}" from="{escape(origin)}"{kind}{figures}>\n{as_material(passage.text)}\n</passage>'
    return Piece(text, (passage.source, passage.position))


def clip(text: str, tokens: int) -> str:
    size = count_tokens(text)
    return text if size <= tokens else text[: len(text) * max(tokens, 0) // size] + "…"


@dataclass(frozen=True)
class Composer:
    name: str
    parts: Parts
    phrases: Parts
    language: str
    values: Mapping[str, object]
    max_tokens: int
    evidence: Sequence[Piece] = ()
    words: int = 0
    long_values: Sequence[str] = field(default=())  # each is cut to a quarter of the context

    def __call__(self, context: int) -> Prompt:
        values = {**self.values, **{name: clip(str(self.values[name]), context // 4) for name in self.long_values}}
        room = context - MARGIN_TOKENS - count_tokens("".join(self.texts(values, "", self.words)))
        sizes = [count_tokens(piece.text) + 1 for piece in self.evidence]
        max_tokens = min(self.max_tokens, max(room - sum(sizes), int(room * REPLY_SHARE), 200))
        room -= max_tokens
        chosen = []
        for piece, size in zip(self.evidence, sizes, strict=True):
            if size > room:
                break
            room -= size
            chosen.append(piece)
        if self.evidence and not chosen:
            chosen = [Piece(clip(self.evidence[0].text, max(room, 100)))]
        evidence = "\n".join(piece.text for piece in sorted(chosen, key=lambda piece: piece.order))
        words = self.words * max_tokens // self.max_tokens
        return Prompt(*self.texts(values, evidence, words), max_tokens, len(chosen), words)

    def texts(self, values: Mapping[str, object], evidence: str, words: int) -> tuple[str, str]:
        unspaced = self.language[:2] in UNSPACED
        amount = round(words * CHARACTERS_PER_WORD) if unspaced else words
        length = fill(self.phrases["characters" if unspaced else "words"], {"amount": str(amount)})
        values = {**values, "evidence": evidence, "length": length, "language": language_name(self.language)}
        values["paragraphs"] = max(1, round(words / PARAGRAPH_WORDS))
        system, user, task = (fill(self.parts[part], values) for part in ("system", "user", "task"))
        size = f' size="{amount or values.get("count")}"' if amount or values.get("count") else ""
        return system, f'{user}\n\n<task name="{self.name}" language="{self.language}"{size}>\n{task}\n</task>'
