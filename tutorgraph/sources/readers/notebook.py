"""Jupyter notebooks: prose, code, short printed results and plots."""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.inline import formula
from tutorgraph.sources.readers.markdown import chunk_defaults, dialects_of, html_parts, new_context
from tutorgraph.sources.readers.markdown_context import MarkdownContext, front_matter
from tutorgraph.sources.readers.markdown_fences import is_on, listing_html, split_chunk
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.plain import text_of

LONGEST_OUTPUT = 1000  # characters; more is a log
# What nbgrader and Otter take out of the students' copy.
SOLUTION = re.compile(
    r"^[^\w\n]*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME|TESTS)\b(?s:.*?)(?:^[^\w\n]*END \1\b.*|\Z)"
    r"|^.*# ?SOLUTION(?: NO PROMPT)?$",
    re.MULTILINE,
)


def read(upload: SourceFile) -> ParsedFile:
    try:
        notebook = json.loads(text_of(upload))
        stated, cells = notebook.get("metadata", {}), notebook["cells"]
        language = stated.get("language_info", {}).get("name") or stated.get("kernelspec", {}).get("language", "")
        prose = "\n".join(source_of(cell) for cell in cells if cell["cell_type"] == "markdown")
        context = new_context(upload, dialects_of(prose, ".ipynb") & {"myst", "pandoc"} | {"notebook"})
        if cells and cells[0]["cell_type"] != "code":  # Quarto's front matter
            first, cells[0]["source"] = front_matter(source_of(cells[0]))
            stated, context.chunk_defaults = stated | first, chunk_defaults(first)
        html = "".join(cell_html(cell, language, context) for cell in shown_cells(cells, context))
    except (ValueError, KeyError, AttributeError, TypeError):
        raise Unreadable("it is damaged, or older than notebook format 4; open it in Jupyter and save it") from None
    return described(html_parts(html, context), stated)


def source_of(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source", "")).replace("\r\n", "\n")


def removed_parts(cell: dict[str, Any]) -> set[str]:
    """Return which of "cell", "input" and "output" the cell's metadata removes."""
    metadata = cell.get("metadata", {})
    marks = " ".join([*metadata.get("tags", ()), *(key for key, value in metadata.items() if value is True)])
    # With a hyphen, hide-input only folds the code away behind a button.
    return set(re.findall(r"(?:remove[-_]|hide_)(cell|input|output)", marks.replace("hideCode", "hide_input")))


def shown_cells(cells: list[dict[str, Any]], context: MarkdownContext) -> Iterator[dict[str, Any]]:
    in_solution = False
    for cell in cells:
        metadata, source = cell.get("metadata", {}), source_of(cell)
        if cell["cell_type"] == "raw" and (mark := re.match(r"# ?(BEGIN|END) (?:SOLUTION|TESTS)", source)):
            in_solution = mark[1] == "BEGIN"
        slide = metadata.get("slideshow", {}).get("slide_type")
        is_answer = in_solution or (metadata.get("nbgrader", {}).get("solution") and not SOLUTION.search(source))
        if (
            is_answer
            or "cell" in removed_parts(cell)
            or slide == "skip"
            or (slide == "notes" and not context.upload.notes)
        ):
            context.omit(source)
        else:
            yield cell


def cell_html(cell: dict[str, Any], language: str, context: MarkdownContext) -> str:
    source, solutions = SOLUTION.subn(lambda match: context.omit(match[0]), source_of(cell))
    removed = removed_parts(cell)
    if cell["cell_type"] == "markdown" and "input" not in removed:
        for name, data in cell.get("attachments", {}).items():
            source = source.replace(f"attachment:{name}", picture_address(data))
        return context.render(source)
    context.omit(source)
    stated, code = split_chunk(source)
    options = context.chunk_defaults | stated
    if cell["cell_type"] != "code" or not is_on("include", options):
        return ""
    shows_code = "input" not in removed and is_on("echo", options)
    # What a solution printed gives it away.
    shows_output = "output" not in removed and is_on("output", options) and not solutions
    caption = str(options.get("fig-cap", ""))
    outputs = [output_html(output, caption) for output in cell.get("outputs", []) if shows_output]
    return "".join([listing_html(code, language) if shows_code else "", *outputs])


def output_html(output: dict[str, Any], caption: str) -> str:
    data = output.get("data", {})
    if address := picture_address(data):
        return f'<p><img src="{escape(address)}" title="{escape(caption)}"></p>'
    if (latex := "".join(data.get("text/latex", "")).strip()).startswith("$") and len(latex) <= LONGEST_OUTPUT:
        return f"<p>{formula(latex.strip('$'), display=True)}</p>"
    text = "".join(output.get("text", "") if output.get("name") == "stdout" else data.get("text/plain", ""))
    return listing_html(text, "text") if len(text) <= LONGEST_OUTPUT and not text.startswith("<") else ""


def picture_address(data: dict[str, Any]) -> str:
    encoded = "".join("".join(data.get("image/png") or data.get("image/jpeg", "")).split())
    return f"data:image/png;base64,{encoded}" if encoded else ""
