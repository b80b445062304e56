"""Headings as the file states them, in its tags or its outline, and else as its type suggests."""

import ctypes
import re
from collections import Counter
from typing import Any

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from tutorgraph.sources.readers.pdf.layout import NUMBERED, TextBox
from tutorgraph.sources.readers.pdf.regions import PdfPage
from tutorgraph.sources.sections import section_kind
from tutorgraph.text.identifiers import letters_of

NUMBERING = re.compile(r"(?i)^(?:(?:chapter|appendix|part|slide) \w+|[\d.]+|[A-Z](?:\.\d+)*|[IVX]+)[.:]?\s+")


def tagged_levels(page: Any) -> dict[int, int]:
    """The level of each piece of the page's content that lies in a heading's tag."""
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return {}
    children = range(raw.FPDF_StructTree_CountChildren(tree))
    waiting, levels = [(raw.FPDF_StructTree_GetChildAtIndex(tree, index), 0) for index in children], {}
    while waiting:
        element, level = waiting.pop()
        name = ctypes.create_string_buffer(8)
        raw.FPDF_StructElement_GetType(element, name, len(name))
        if tag := re.fullmatch(r"H([1-6]?)", name.raw.decode("utf-16-le", "replace").rstrip("\0")):
            level = int(tag[1] or 1)
        for index in range(raw.FPDF_StructElement_CountChildren(element)):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, index):
                waiting.append((child, level))
            elif level and (content := raw.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
                levels[content] = level
    raw.FPDF_StructTree_Close(tree)
    return levels


def mark_outline(document: Any, pages: list[PdfPage]) -> None:
    """Gives their level to the lines that the outline names."""
    for entry in document.get_toc():
        index = (target := entry.get_dest()) and target.get_index()
        if index is None or index >= len(pages) or not (wanted := letters_of(NUMBERING.sub("", entry.get_title()))):
            continue
        lines = [line for line in pages[index].lines if not line.level]
        ends = [end for end, line in enumerate(lines, 1) if letters_of(line.text[-12:])[-4:] in wanted]
        likely = (lines[end - count : end] for end in ends for count in (1, 2, 3) if count <= end)
        found = [run for run in likely if letters_of(NUMBERING.sub("", " ".join(one.text for one in run))) == wanted]
        for line in max(found, key=lambda run: (run[0].size, run[0].bold, -len(run)), default=[]):
            line.level = entry.level + 1


def heading_levels(blocks: list[TextBox]) -> dict[TextBox, int]:
    """From 1. A block that only looks like a heading is left out where the file states its own."""
    headings = [block for block in blocks if block.role == "heading"]
    stated = {block: block.lines[0].level for block in headings if block.lines[0].level}
    numbers = {block: match[1] for block in headings if (match := NUMBERED.match(block.text)) and match[1]}
    numbered = {one: number.count(".") + 1 for one, number in numbers.items() if not (stated and number.isalpha())}
    known = numbered | stated
    by_size = {round(block.size): known[block] for block in reversed(headings) if block in known}
    sizes = Counter(round(block.size) for block in headings if block not in stated)
    body = round(
        max((block for block in blocks if block.role == "text"), key=lambda b: len(b.lines), default=blocks[0]).size
    )
    levels = {}
    for block in headings:
        size, outer = round(block.size), section_kind(block.text) in ("bibliography", "contents", "credits")
        if block in known:
            levels[block] = known[block]
        elif known and (outer or block.text.lower() == "abstract"):
            levels[block] = min(known.values())
        elif not known:
            levels[block] = min(sum(other > size for other in sizes), 4) + 1
        elif len(stated) < 2 or (sizes[size] > 2 and size > body):  # an outline may stop above some level
            levels[block] = 1 + max((level for other, level in by_size.items() if other > size), default=0)
    return levels
