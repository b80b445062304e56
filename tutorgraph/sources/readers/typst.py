"""Typst through Pandoc, which may open no file and load no package."""

import posixpath
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.pandoc_tree import PandocReader, Unparsed, pandoc_tree
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import included_text, text_of
from tutorgraph.sources.readers.rst import MOST_INCLUDES

# Raw text and comments are matched first, so that what they hold is left alone.
FILE_USE = re.compile(
    r"(?s:(`+).*?\1|/\*.*?\*/)|(?<!:)//.*"
    r'|(?<!\\)#(?P<verb>include|import) +"(?P<file>[^"\n]+)"(?::(?: *\([^)]*\)|.*)| as .*)?'
    r'|\bimage\(\s*"(?P<picture>[^"\n]+)"|#datetime\.today\(\)\.display\([^()]*\)',
)
STYLE = re.compile(r"(?m)^#show: *([\w-]+) *$")
STATEMENT = re.compile(r"(?m)^#(?:let|import) .*(?:\n(?:[ \t)\]}].*)?)*")
MADE_BY_CALL = re.compile(r"#let +([\w-]+) *= *(?!(?:rgb|luma|cmyk|counter|state)\()([\w-]+)\(")
BOX = "#let {name}(..given) = quote(block: true)[#strong[{label}.] #given.pos().join(parbreak())]"


def read(upload: SourceFile) -> ParsedFile:
    text = with_files(text_of(upload), "", upload, (), [])
    text = STYLE.sub(lambda style: style[0] if f"#let {style[1]}" in text else "", text)  # else a package's
    try:
        tree = pandoc_tree(text.encode(), "typst")
    except Unparsed:
        raise Unreadable("it has an error, or needs a Typst package; compile it to PDF") from None
    draft = PandocReader(upload).draft(tree, partial(linked_picture, upload=upload), {})
    # A title is usually set by hand, as a first line in bold.
    bold = re.fullmatch(r"\*\*([^*\n]{1,120})\*\*", "".join(part.text for part in draft.parts[:1]))
    return replace(draft, title=bold[1]) if bold and not draft.title else draft


def with_files(text: str, folder: str, upload: SourceFile, above: tuple[Path, ...], seen: list[Path]) -> str:
    """`folder` leads from the document to the file that the text is from."""

    def replaced(use: re.Match[str]) -> str:
        if use["picture"]:
            return f'image("{posixpath.join(folder, use["picture"])}"'
        if not use["file"] or use["file"].startswith("@"):
            return "" if use[0].startswith("#") else use[0]  # a package, or the day of printing
        address = posixpath.join(folder, use["file"])
        found = included_text(upload.top / address[1:] if upload.top and address[0] == "/" else address, upload)
        if not found or found[0] in above:
            return ""
        seen.append(found[0])
        if len(seen) > MOST_INCLUDES:
            raise Unreadable(f"it includes files more than {MOST_INCLUDES:,} times; split it")
        part = definitions(found[1]) if use["verb"] == "import" else found[1]
        return f"\n{with_files(part, posixpath.dirname(address), upload, (*above, found[0]), seen)}\n"

    return FILE_USE.sub(replaced, text)


def definitions(module: str) -> str:
    """Return what importing it gives. What a package makes for it, such as a theorem, becomes a labelled box."""

    def usable(statement: str) -> str:
        made = MADE_BY_CALL.match(statement)
        if not made or '#import "@' not in module or f"#let {made[2]}" in module:
            return statement
        return BOX.format(name=made[1], label=re.sub("[_-]", " ", made[1]).capitalize())

    return "\n".join(map(usable, STATEMENT.findall(module)))
