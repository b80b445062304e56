"""Jupyter notebooks: prose, code, short printed results and plots."""

import json
from functools import partial
from typing import Any

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.inline import fenced
from tutorgraph.sources.readers.markdown import markdown_parts
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of

LONGEST_OUTPUT = 1000  # characters; more is a log


def read(upload: SourceFile) -> ParsedFile:
    try:
        notebook = json.loads(text_of(upload))
        stated = notebook.get("metadata", {})
        language = stated.get("language_info", {}).get("name") or stated.get("kernelspec", {}).get("language", "")
        text = "\n\n".join(cell_markdown(cell, language) for cell in notebook["cells"])
    except (ValueError, KeyError, AttributeError, TypeError):
        raise Unreadable("it is damaged, or older than notebook format 4; open it in Jupyter and save it") from None
    return described(markdown_parts(text, partial(linked_picture, upload=upload)), stated)


def cell_markdown(cell: dict[str, Any], language: str) -> str:
    source = "".join(cell.get("source", ""))
    if cell["cell_type"] == "code":
        return "\n\n".join([fenced(source, language), *map(output_markdown, cell.get("outputs", []))])
    for name, data in cell.get("attachments", {}).items():
        source = source.replace(f"attachment:{name}", picture_address(data))
    return source if cell["cell_type"] == "markdown" else ""


def output_markdown(output: dict[str, Any]) -> str:
    data = output.get("data", {})
    if address := picture_address(data):
        return f"![]({address})"
    text = "".join(output.get("text", "") if output.get("name") == "stdout" else data.get("text/plain", ""))
    return fenced(text, "text") if len(text) <= LONGEST_OUTPUT and not text.startswith("<") else ""


def picture_address(data: dict[str, Any]) -> str:
    encoded = "".join("".join(data.get("image/png") or data.get("image/jpeg", "")).split())
    return f"data:image/png;base64,{encoded}" if encoded else ""
