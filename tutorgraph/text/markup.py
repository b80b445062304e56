"""Writing Markdown."""

import re
from collections.abc import Iterable, Sequence

from tutorgraph.text.markdown import FORMULA
from tutorgraph.text.prose import top_blocks

STRONG_LEAD = re.compile(r"\*\*(.+?)\*\*\s?[:：]?\s*(.+)", re.DOTALL)  # **term**: what it means


def table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    lines = [[*map(cell, row), *[""] * (width - len(row))] for row in rows]
    lines.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def cell(text: str) -> str:
    text = FORMULA.sub(lambda found: found[0].replace(r"\|", r"\Vert ").replace("|", r"\vert{}"), one_line(text))
    return re.sub(r"(?<!\\)\|", r"\\|", text)


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    name = re.sub(r"[^\w+#-]", "", language)
    return f"{fence}{name}\n{text.rstrip()}\n{fence}"


def display(latex: str) -> str:
    return f"$$\n{latex.strip()}\n$$" if latex.strip() else ""


def strong(text: str) -> str:
    return one_line(text) if "**" in text else f"**{one_line(text)}**"


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))


def led_by(lead: str, markdown: str) -> str:
    """A table, list or displayed formula must begin its line."""
    is_paragraph = next((kind for kind, _ in top_blocks(markdown)), "") == "paragraph_open"
    return lead + markdown if is_paragraph else paragraphs([lead.strip(" ·"), markdown])


def bullets(items: Iterable[str]) -> str:
    return "\n".join(list_item("- ", item) for item in items)


def numbered(items: Iterable[str]) -> str:
    return paragraphs(list_item(f"{number}. ", item) for number, item in enumerate(items, 1))


def list_item(marker: str, text: str) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text)
