"""reStructuredText through Pandoc, with Sphinx's roles and directives."""

import re
import textwrap
from functools import partial
from html import escape
from pathlib import Path

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.cross_references import citation, reference
from tutorgraph.sources.readers.pandoc_tree import STRUCK, Node, PandocReader, pandoc_tree
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import included_text, text_of
from tutorgraph.sources.readers.tree import element

INCLUDE = re.compile(r"(?m)^( *)\.\. +(literal)?include:: *(\S.*)\n((?:\1 +:[\w-]+:.*\n)*)")
LABEL = re.compile(r"(?m)^ *\.\. _([^:\n]+): *\n")
LABELLED_HEADING = re.compile(rf"{LABEL.pattern}\s*(?:(?:\W)+\n)?(\S.*)\n([^\w\s])\3{{2,}}")
FIELD = re.compile(r"(?mi)^:(authors?|date|doi|orphan|tocdepth|nosearch|nocomments): *(.*)")
UNSEEN = {"toctree", "index", "contents", "meta", "todo", "todolist", "ifconfig", "hidden", "module", "currentmodule"}
UNSEEN |= {"testsetup", "testcleanup", "tabularcolumns", "sectionauthor", "bibliography", "graphviz", "autosummary"}
UNSEEN |= {"literalinclude", "automodule", "autoclass", "autofunction", "tikz", "youtube"}
TITLED = {"admonition", "tab", "tab-item", "group-tab", "dropdown", "card"}
PROSE_ROLES = {"term", "abbr", "guilabel", "menuselection", "download", "doc", "ref", "numref", "eq", "any"}
MOST_INCLUDES = 1000


def read(upload: SourceFile) -> ParsedFile:
    text = with_includes(text_of(upload), upload, (), [])
    stated = dict(FIELD.findall(text[:2000]))
    # Pandoc loses a directive that stands directly under its label.
    tree = pandoc_tree(LABEL.sub("\n", FIELD.sub("", text[:2000]) + text[2000:]).encode(), "rst")
    headings = {label.lower(): heading for label, heading, _ in LABELLED_HEADING.findall(text)}
    return SphinxReader(headings).draft(tree, partial(linked_picture, upload=upload), stated, titled=False)


def with_includes(text: str, upload: SourceFile, above: tuple[Path, ...], seen: list[Path]) -> str:
    def included(match: re.Match[str]) -> str:
        indent, address, options = match[1], match[3].strip(), dict(re.findall(r":([\w-]+): *(.*)", match[4]))
        # To Sphinx, a path that begins with a slash starts at the top of the project.
        path = upload.top / address[1:] if upload.top and address[0] == "/" else address
        found = None if address[0] == "<" else included_text(path, upload)
        if not found or found[0] in above:
            return match[0]
        seen.append(found[0])
        if len(seen) > MOST_INCLUDES:
            raise Unreadable(f"it includes files more than {MOST_INCLUDES:,} times; split it")
        part = excerpt(found[1], options)
        if match[2] or "literal" in options or "code" in options:
            part = f".. code:: {options.get('language', options.get('code', ''))}\n\n{textwrap.indent(part, '   ')}"
        else:
            part = with_includes(part, upload, (*above, found[0]), seen)
        return f"\n{textwrap.indent(part, indent)}\n\n"

    return INCLUDE.sub(included, text.expandtabs() + "\n")


def excerpt(text: str, options: dict[str, str]) -> str:
    """Return the lines that an include's options choose."""
    lines = text.split("\n")[int(options.get("start-line", 0)) : int(options.get("end-line", len(text) + 1))]
    for option, offset in {"start-after": 1, "start-at": 0, "end-before": 0, "end-at": 1}.items():
        if option in options:
            place = next((number for number, line in enumerate(lines) if options[option] in line), None)
            lines = [] if place is None else lines[place + offset :] if "start" in option else lines[: place + offset]
    if spans := re.findall(r"(?=[\d-])(\d*)(-?)(\d*)", options.get("lines", "")):
        ends = [(int(first or 1), int(last or (len(lines) if dash else first))) for first, dash, last in spans]
        lines = [line for first, last in ends for line in lines[first - 1 : last]]
    return "\n".join(lines)


class SphinxReader(PandocReader):
    def __init__(self, headings: dict[str, str]) -> None:
        super().__init__()
        self.headings = headings  # by label

    def node(self, node: Node) -> str:
        match node["t"], node.get("c"):
            case "Code", [[_, _, [["role", role]]], text]:
                return self.role(role.removeprefix("std:"), " ".join(text.split()))
            case "Link", [[_, ["citation"], _], content, _]:
                return citation(self.text(content).strip("[]"), named=False)
            case "Div", [[name, classes, options], _] if name == "citations" or UNSEEN & {*classes, *dict(options)}:
                return ""
            case "Div", [[_, ["only"], _], [condition, *content]]:
                return self.html(content) if holds_on_the_web(self.text([condition])) else ""
            case "Div", [[_, [name, *_], _], [title, *content]] if name in TITLED and content:
                return f'<div><div class="title">{self.node(title)}</div>{self.html(content)}</div>'
        return super().node(node)

    def role(self, name: str, text: str) -> str:
        titled = re.fullmatch(r"(.+?) *<(.+)>", text)
        title, target = titled.groups() if titled else ("", text)
        if name in STRUCK:
            return ""
        if (name in ("numref", "eq") and not self.headings.get(target.lower())) or re.search(r"%s|\{\w+\}", title):
            noun = {"fig": "figure", "tab": "table", "eq": "equation"}
            return reference(target, "equation" if name == "eq" else noun.get(title[:3].lower(), ""))
        if name in ("ref", "numref") and not title:
            heading = self.headings.get(target.lower(), target.rpartition(":")[2] if " " in target else "")
            return f"“{escape(heading)}”" if heading else reference(target)
        if name == "dfn":
            return element("b", text)
        if name in PROSE_ROLES:
            return escape(title or (target.rpartition("/")[2] if name == "doc" else target))
        return element("code", title or (target.rpartition(".")[2] if target.startswith("~") else target.lstrip("!")))


def holds_on_the_web(condition: str) -> bool:
    """Whether an `only` directive shows in a plain HTML build, in which no tag of the author's is set."""
    choices = [choice.split(" and ") for choice in re.sub("[()]|builder_|format_", "", condition).split(" or ")]
    return any(all(tag == "html" or (tag.startswith("not ") and tag != "not html") for tag in tags) for tags in choices)
