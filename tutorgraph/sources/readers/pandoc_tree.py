"""Pandoc's JSON tree of a document, as the HTML from which parts are made."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tutorgraph.errors import InputError, RunFailed
from tutorgraph.pandoc import PandocTimeout, run_pandoc
from tutorgraph.sources.limits import MAX_PARSER_MEMORY, TIMEOUT_VARIABLE, patience, restart_watchdog
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED
from tutorgraph.sources.readers.cross_references import citation
from tutorgraph.sources.readers.inline import finished, formula, literal
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.tree import Pictures, Tree, element, parse_html

Node = dict[str, Any]
TAGS = {"Emph": "i", "Strong": "b", "Superscript": "sup", "Subscript": "sub", "BlockQuote": "blockquote"}
SPACES = {"Space": " ", "SoftBreak": "\n", "LineBreak": "<br>", "HorizontalRule": "<hr>"}
# Many authors type a caption as an ordinary paragraph. "Figure 2 shows" is no caption.
CAPTION = re.compile(r"\**(?:Figur[ea]|Fig\.|Abbildung|Illustration|图) ?\d+(?:[.-]\d+)*+\** ?[.:：–—]")
STRUCK = {"strike", "strikethrough", "del", "deleted"}


class Unparsed(Unreadable):
    """Pandoc could not parse what it was given."""


def pandoc_tree(data: bytes, kind: str) -> Node:
    """Return the document, with Pandoc's messages under "log". The sandbox keeps it from opening any file."""
    restart_watchdog(len(data))
    with TemporaryDirectory() as scratch:
        options = [f"--from={kind}", "--to=json", "--sandbox", "--log=log", "+RTS", f"-M{MAX_PARSER_MEMORY}", "-RTS"]
        try:
            # It must be stopped before the watchdog ends this process, or it would run on alone.
            tree = run_pandoc(Path(scratch), *options, given=data, timeout=0.9 * patience(len(data)))
        except InputError as error:
            raise Unreadable(str(error)) from None
        except PandocTimeout:
            raise Unreadable(f"reading it timed out; split it, or allow more seconds in {TIMEOUT_VARIABLE}") from None
        except RunFailed:
            raise Unparsed(DAMAGED) from None
        return {**json.loads(tree), "log": json.loads(Path(scratch, "log").read_bytes())}


def nodes_in(tree: object, *kinds: str) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        if isinstance(found := waiting.pop(), list):
            waiting += reversed(found)
        elif isinstance(found, dict):
            if found.get("t") in kinds:
                yield found
            if isinstance(content := found.get("c"), list):
                waiting.append(content)


class PandocReader:
    """A format with markup of its own overrides `node`. What is struck out, and raw markup, give nothing."""

    def __init__(self, upload: SourceFile) -> None:
        self.upload = upload
        self.footnotes: list[Node] = []

    def draft(self, tree: Node, pictures: Pictures, stated: dict[str, object], *, titled: bool = True) -> ParsedFile:
        """`titled` says that the title in the tree is shown on the page, and so heads the text."""
        meta = tree["meta"]
        shown = {key: self.meta_text(meta[key]) for key in ("title", "author", "date") if titled and key in meta}
        self.footnotes.clear()
        opening = [meta[key] for key in ("subtitle", "abstract") if titled and key in meta]
        markup = "".join(f"<div>{self.node(block)}</div>{self.due_footnotes()}" for block in opening + tree["blocks"])
        parts = Tree(parse_html(markup), pictures, upload=self.upload).parts()
        for picture, after in pairwise(parts):
            if picture.image and not picture.image.caption and not after.level and CAPTION.match(after.text):
                picture.image, after.text = replace(picture.image, caption=after.text), ""
        if title := shown.get("title"):
            for part in parts:
                part.level += bool(part.level)
            parts.insert(0, Part(finished(literal(title)), level=1))
        return described(parts, stated | {key: finished(text) for key, text in shown.items() if text})

    def meta_text(self, value: Node) -> str:
        if value["t"] == "MetaList":  # of authors, each perhaps with an address on further lines
            return "; ".join(self.text([one], first_line=True) for one in value["c"])
        return self.text([value])

    def text(self, nodes: list[Node], *, first_line: bool = False) -> str:
        markup = re.sub("<sup>.*?</sup>|<br>.*", "", self.html(nodes), flags=re.S) if first_line else self.html(nodes)
        return " ".join(parse_html(markup.replace("<br>", " ")).text_content().split())

    def due_footnotes(self) -> str:
        """A footnote follows the paragraph that refers to it."""
        due, self.footnotes = self.footnotes, []
        return self.html(due)

    def html(self, nodes: list[Node]) -> str:
        # Two formulas with nothing between them would be taken for the start of a displayed one.
        pairs = zip([{"t": ""}, *nodes], nodes, strict=False)
        return "".join(" " * (before["t"] == node["t"] == "Math") + self.node(node) for before, node in pairs)

    def node(self, node: Node) -> str:
        match node["t"], node.get("c"):
            case "Str" | "MetaString", text:
                return escape(text or "")
            case kind, None:
                return SPACES.get(kind, "")
            case kind, content if kind in TAGS:
                # Markdown's emphasis can neither nest in itself nor span a displayed formula.
                inside = re.sub(f"</?{TAGS[kind]}>", "", self.html(content))
                displays = any(one["c"][0]["t"] == "DisplayMath" for one in nodes_in(content, "Math"))
                return inside if displays else f"<{TAGS[kind]}>{inside}</{TAGS[kind]}>"
            case "Underline" | "SmallCaps" | "MetaInlines" | "MetaBlocks", content:
                return self.html(content)
            case "Para" | "Plain", content:
                return f"<p>{self.html(content)}</p>{self.due_footnotes()}"
            case "LineBlock", lines:
                return f"<p>{'<br>'.join(map(self.html, lines))}</p>"
            case "Header", [level, [label, _, _], content]:
                return f'<h{min(level, 6)} id="{escape(label)}">{self.html(content)}</h{min(level, 6)}>'
            case "Div" | "Span" as kind, [[label, classes, _], content] if not STRUCK.intersection(classes):
                return f'<{kind} id="{escape(label)}" class="{escape(" ".join(classes))}">{self.html(content)}</{kind}>'
            case "Quoted", [quotes, content]:
                return ("‘{}’" if quotes["t"] == "SingleQuote" else "“{}”").format(self.html(content))
            case "Code", [_, code]:
                return element("code", code)
            case "CodeBlock", [[_, classes, _], code]:
                return f'<pre class="language-{escape("".join(classes[:1]))}">{escape(code)}</pre>'
            case "Math", [style, latex]:
                return formula(latex, display=style["t"] == "DisplayMath")
            case "Link", [_, content, [address, _]]:
                return f'<a href="{escape(address)}">{self.html(content)}</a>'
            case "Cite", [[first, *_], _]:
                return citation(first["citationId"], named=first["citationMode"]["t"] == "AuthorInText")
            case "Note", content:
                self.footnotes += content
            case "Image", [_, content, [address, _]]:
                alt = re.sub("^image$|Description automatically generated.*", "", self.text(content))
                return f'<img src="{escape(address)}" alt="{escape(alt)}">'
            case "Figure", [[label, _, _], [_, caption], content]:
                label = label or next((image["c"][0][0] for image in nodes_in(content, "Image")), "")
                legend = f"<figcaption>{self.html(caption)}</figcaption>"
                return f'<figure id="{escape(label)}">{self.html(content)}{legend}</figure>'
            case "BulletList", items:
                return f"<ul>{self.items(items)}</ul>"
            case "OrderedList", [[start, *_], items]:
                return f'<ol start="{start}">{self.items(items)}</ol>'
            case "DefinitionList", entries:
                pairs = [(self.html(term), "".join(map(self.html, meanings))) for term, meanings in entries]
                return f"<dl>{''.join(f'<dt>{term}</dt><dd>{meaning}</dd>' for term, meaning in pairs)}</dl>"
            case "Table", [[label, _, _], [_, caption], _, [_, head], bodies, [_, foot]]:
                rows = [*head, *(row for body in bodies for row in body[2] + body[3]), *foot]
                lines = "".join(f"<tr>{''.join(self.cell(*cell[2:]) for cell in cells)}</tr>" for _, cells in rows)
                return f'<table id="{escape(label)}"><caption>{self.html(caption)}</caption>{lines}</table>'
        return ""

    def items(self, items: list[list[Node]]) -> str:
        written = map(self.html, items)
        return "".join(f"<li>{item}</li>" for item in written if re.sub(r"</?(?:p|i|b|br|Span)\b[^>]*>|\s", "", item))

    def cell(self, rows: int, columns: int, content: list[Node]) -> str:
        return f'<td rowspan="{rows}" colspan="{columns}">{self.html(content)}</td>'
