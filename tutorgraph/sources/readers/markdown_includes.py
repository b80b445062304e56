"""The files that a Markdown document includes, and the parts of them that it asks for."""

import re
from pathlib import Path
from typing import Any

from tutorgraph.sources.readers.markdown_context import MarkdownContext

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
INCLUDE = re.compile(
    r"""-+8<-+ +["'](?P<snippet>[^"']+)["']"""  # MkDocs
    r"""|\{\{(?:< *|\#)include +["']?(?P<shortcode>[^"'<>{}]+?)["']? *>?\}\}"""  # Quarto, mdBook
    r"""|\{%-? *include(?:_relative|-markdown)? +["']?(?P<liquid>[^\s"']+\.(?:md|markdown|txt))\b.*%\}"""
    r"""|\{! *(?P<exclaimed>[^\s!]+) *!\}"""
)
SNIPPET_MARK = re.compile(r"(?m)^.*(?:-+8<-+ \[(?:start|end):|ANCHOR(?:_END)?: ).*\n?")


def included_html(match: re.Match[str], context: MarkdownContext) -> str:
    return context.render_included(*snippet(match, context))


def snippet(match: re.Match[str], context: MarkdownContext) -> tuple[Path, str]:
    """An address may end in `:section` or `:first:last`."""
    address, _, part = match[match.lastgroup or 0].partition(":")
    path = context.locate(address)
    text = context.included_text(path)
    if re.fullmatch(r"[\d:,]+", part):
        text = excerpt(text, {"lines": re.sub(r"^\d+$", r"\g<0>-", part.replace(":", "-"))})
    elif part:
        start, end = (f"[start:{part}]", f"[end:{part}]") if match["snippet"] else (f"ANCHOR: {part}", "ANCHOR_END")
        text = excerpt(text, {"start-after": start, "end-before": end})
    return path, SNIPPET_MARK.sub("", text)


def excerpt(text: str, options: dict[str, Any]) -> str:
    """Return the lines that the options of MyST's include choose. A start that is not found chooses none."""
    lines = text.split("\n")
    first, last = (re.fullmatch(r"-?\d{1,9}", str(options.get(key))) for key in ("start-line", "end-line"))
    lines = lines[int(first[0]) if first else None : int(last[0]) if last else None]
    for key, shift in (("start-at", 0), ("start-after", 1), ("end-before", 0), ("end-at", 1)):
        if key in options:
            place = next((number for number, line in enumerate(lines) if str(options[key]) in line), len(lines)) + shift
            lines = lines[place:] if key.startswith("start") else lines[:place]
    if "lines" in options:
        ranges = re.findall(r"(?=[\d-])(\d{0,9})(-?)(\d{0,9})", str(options["lines"]))
        spans = [slice(int(a or 1) - 1, int(b or (len(lines) if dash else a))) for a, dash, b in ranges]
        lines = [line for span in spans for line in lines[span]]
    return "\n".join(lines)


def embedded_note(target: str, context: MarkdownContext) -> str:
    """Return the HTML of Obsidian's `![[Note]]`, `![[Note#Heading]]` or `![[Note#^block]]`."""
    name, _, part = target.partition("#")
    if not name:  # a part of this note, which is read where it stands
        return ""
    path = context.locate(name.removesuffix(".md") + ".md")
    text = context.included_text(path)
    if part.startswith("^"):  # the name ends its block, or follows it
        before, found, _ = f"{text}\n".partition(f"{part}\n")
        text = before.rstrip().rpartition("\n\n")[2] if found else ""
    elif part:
        section = rf"(?im)^(#+) +{re.escape(part.rpartition('#')[2])} *$(?:\n(?!(?!\1#)#+ ).*)*"
        text = match[0] if (match := re.search(section, text)) else ""
    return f"<div data-container>{context.render_included(path, text)}</div>"
