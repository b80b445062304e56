"""reStructuredText through Pandoc, with Sphinx's roles and directives."""

import re
import textwrap
from functools import partial
from html import escape
from pathlib import Path

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.cross_references import citation, reference_link
from tutorgraph.sources.readers.markdown_includes import excerpt
from tutorgraph.sources.readers.pandoc_tree import STRUCK, Node, PandocReader, pandoc_tree
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import included_text, text_of
from tutorgraph.sources.readers.tree import element

INCLUDE = re.compile(r"(?m)^( *)\.\. +(literal)?include:: *(\S.*)\n((?:\1 +:[\w-]+:.*\n)*)")
LABELLED = re.compile(r"(?m)^ *\.\. _([^:\n]+): *\n\s*?^( *)(\.\. +[\w-]+::.*\n)")
DOCTEST = re.compile(r"(?<=\n\n)>>> .*(?:\n.+)*")
FIELD = re.compile(r"(?mi)^:(authors?|date|doi|orphan|tocdepth|nosearch|nocomments): *(.*)")
UNSEEN = {"toctree", "index", "contents", "meta", "todo", "todolist", "ifconfig", "hidden", "module", "currentmodule"}
UNSEEN |= {"testsetup", "testcleanup", "tabularcolumns", "sectionauthor", "bibliography", "graphviz", "autosummary"}
UNSEEN |= {"literalinclude", "automodule", "autoclass", "autofunction", "tikz", "youtube"}
CHANGES = {"versionadded": "Added", "versionchanged": "Changed", "deprecated": "Deprecated"}
TITLED = {"admonition", "tab", "tab-item", "group-tab", "dropdown", "card"}
PROSE_ROLES = {"term", "abbr", "guilabel", "menuselection", "download", "doc", "ref", "numref", "any", "index"}
MOST_INCLUDES = 1000


def read(upload: SourceFile) -> ParsedFile:
    text = with_includes(text_of(upload), upload, (), [])
    stated = dict(FIELD.findall(text[:2000]))
    # Pandoc loses a directive that stands directly under its label.
    text = LABELLED.sub(named, FIELD.sub("", text[:2000]) + text[2000:])
    text = DOCTEST.sub(lambda block: f".. code:: python\n\n{textwrap.indent(block[0], '   ')}", text)
    text = re.sub(r"(?m)^( *\.\. +)rst-class::", r"\1class::", text)
    pictures = partial(linked_picture, upload=upload)
    return SphinxReader(upload).draft(pandoc_tree(text.encode(), "rst"), pictures, stated, titled=False)


def named(directive: re.Match[str]) -> str:
    label, indent, line = directive.groups()
    options = re.match(r" +(?=:)", directive.string[directive.end() : directive.end() + 80])
    option = f"{options[0] if options else indent + '   '}:name: {label}\n"
    return f"\n{indent}{line}{option if re.search('(?:figure|table)::', line) else ''}"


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


class SphinxReader(PandocReader):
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
            case "Div", [[_, [name], _], [{"t": "Para", "c": words}, *_]] if name in CHANGES:
                words.insert(0, {"t": "Str", "c": f"{CHANGES[name]} in version "})
            case "Div", [[_, [name, *_], _], [title, *content]] if name in TITLED and content:
                return f'<div><div class="title">{self.node(title)}</div>{self.html(content)}</div>'
        return super().node(node)

    def role(self, name: str, text: str) -> str:
        titled = re.fullmatch(r"(.+?) *<(.+)>", text)
        title, target = titled.groups() if titled else ("", text)
        if name in STRUCK:
            return ""
        if name in ("ref", "numref", "eq") and (not title or re.search(r"%s|\{\w+\}", title)):
            kind = "equation" if name == "eq" else {"fig": "figure", "tab": "table"}.get(title[:3].lower(), "")
            # A label with spaces is a heading's own words.
            return f"“{escape(target.rpartition(':')[2])}”" if " " in target else reference_link(target, kind)
        if name == "dfn":
            return element("b", text)
        if name in PROSE_ROLES:
            return escape(title or (target.rpartition("/")[2] if name == "doc" else target))
        return element("code", title or (target.rpartition(".")[2] if target.startswith("~") else target.lstrip("!")))


def holds_on_the_web(condition: str) -> bool:
    """Whether an `only` directive shows in a plain HTML build, in which no tag of the author's is set."""
    choices = [choice.split(" and ") for choice in re.sub("[()]|builder_|format_", "", condition).split(" or ")]
    return any(all(tag == "html" or (tag.startswith("not ") and tag != "not html") for tag in tags) for tags in choices)
