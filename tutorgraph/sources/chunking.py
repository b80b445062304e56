"""Where to cut a document into passages."""

import re
import zlib
from dataclasses import replace
from itertools import groupby

from tutorgraph.sources.parts import Part
from tutorgraph.sources.sections import sections
from tutorgraph.state.passages import Image, Passage
from tutorgraph.text.identifiers import digest
from tutorgraph.text.measures import count_words
from tutorgraph.text.sentences import sentence_spans

FEWEST_WORDS, MOST_WORDS = 60, 280
LARGEST_WHOLE = 12_000  # characters; beyond this even a table or a listing must be cut to fit a prompt


def cut_passages(parts: list[Part], source: str) -> list[Passage]:
    passages: dict[str, Passage] = {}
    for headings, section in sections(parts):
        for (page, kind), run in groupby(section, lambda part: (part.page, part.kind)):
            for group in packed([piece for part in run for piece in pieces(part)]):
                text, images = joined(group)
                if text:
                    key = digest(text)
                    passage = Passage(key, source, text, page, headings, len(passages), kind, images)
                    passages.setdefault(key, replace(passage, time=group[0].time))
    return list(passages.values())


def joined(group: list[Part]) -> tuple[str, tuple[Image, ...]]:
    """Return a passage's text and its pictures. Where there is no text, the pictures' own paragraphs stand for it."""
    text, images = "", dict[Image, Image]()
    is_wordless = not any(part.text for part in group)
    for part in group:
        if part.image:
            images.setdefault(part.image, replace(part.image, offset=len(text) + len("\n\n") * bool(text)))
        if words := part.image.markdown if part.image and is_wordless else part.text:
            text += "\n\n" * bool(text) + words
    return text, tuple(images.values())


def pieces(part: Part) -> list[Part]:
    """The part itself, unless it is too long for one passage."""
    if len(part.text) <= (LARGEST_WHOLE if part.whole else MOST_WORDS):
        return [part]
    if part.whole:
        return [replace(part, text=text) for text in cut_lines(part.text)]
    if size(part.text) <= MOST_WORDS:
        return [part]
    if "\n" in part.text:
        units = re.split(r"(?<=\n)(?=\S)", part.text)  # between the outer items of a list
    else:
        starts = [start for start, _ in sentence_spans(part.text)]
        units = [part.text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    units = [bit for unit in units for bit in ([unit] if size(unit) <= MOST_WORDS else by_length(unit))]
    groups = packed([Part(unit) for unit in units], fewest=100)
    return [replace(part, text="".join(unit.text for unit in group).strip()) for group in groups]


def by_length(text: str) -> list[str]:
    width = max(100, len(text) * 150 // size(text))
    return re.findall(rf"(?s).{{1,{width}}}(?:\s+|$)|.{{1,{width}}}", text)


def cut_lines(text: str) -> list[str]:
    """A very long table or listing in pieces, each with the header or the fences that make it one."""
    lines = text.split("\n")
    head, tail = (lines[:2], []) if text[0] == "|" else (lines[:1], lines[-1:])
    rows = lines[len(head) : len(lines) - len(tail)] or [""]
    units = [Part(bit) for row in rows for bit in ([row] if len(row) < LARGEST_WHOLE else by_length(row))]
    return ["\n".join([*head, *(unit.text for unit in group), *tail]) for group in packed(units, fewest=100)]


def size(text: str) -> int:
    """About the number of words. Spaces are counted, which is many times quicker than finding the words."""
    spaced = text.count(" ") + 1
    return (
        max(count_words(text) if len(text.encode(errors="replace")) > 1.3 * len(text) else spaced, len(text) // 12)
        if text
        else 0
    )


def packed(parts: list[Part], fewest: int = FEWEST_WORDS) -> list[list[Part]]:
    """Groups of about 150 words.

    A run is cut at the seam that ranks highest by a checksum of the words after it, and each side likewise. Filling
    from the top would let one edit move every later cut, and with it every later passage's id.
    """
    totals = [0]
    for part in parts:
        totals.append(totals[-1] + size(part.text))
    ranks = [(is_seam(parts[max(0, place - 1)], part), checksum(part)) for place, part in enumerate(parts)]
    groups, waiting = [], [(0, len(parts))]
    while waiting:
        start, end = waiting.pop()
        words = totals[end] - totals[start]
        seams = range(start + 1, end)
        margin = max(fewest, words // 50)  # keeps the cutting of a very long run from taking quadratic time
        even = [seam for seam in seams if totals[start] + margin <= totals[seam] <= totals[end] - margin]
        if words > MOST_WORDS:
            choices = [seam for seam in even if ranks[seam][0]] or even or [s for s in seams if ranks[s][0]]
            choices = choices or (list(seams) if words > 1.1 * MOST_WORDS else [])
        else:
            choices = [seam for seam in even if ranks[seam][0] and words > 190]
        choices = [seam for seam in choices if parts[seam].text]
        if choices:
            best = max(choices, key=ranks.__getitem__)
            waiting += [(best, end), (start, best)]
        else:
            groups.append(parts[start:end])
    return groups


def checksum(part: Part) -> int:
    return zlib.crc32(part.text[:24].encode(errors="replace"))


def is_seam(before: Part, after: Part) -> bool:
    """A formula, list or table belongs with the words that lead up to it, and with a "where ..." after it."""
    leads_on = before.text.rstrip("*").endswith((":", "：", ",", "，")) or before.text.endswith("**")
    follows = after.text[:1].islower() or after.text.startswith(("$$", "其中"))
    return not leads_on and not follows
