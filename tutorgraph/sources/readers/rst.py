"""reStructuredText through docutils, with Sphinx's additions put into plainer terms first."""

import re
from functools import partial

from docutils.core import publish_parts

from tutorgraph.sources.parts import ParsedFile, SourceFile
from tutorgraph.sources.readers.dialects import ROLE, role
from tutorgraph.sources.readers.inline import formula, hidden, hide_formulas
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.sources.readers.tree import Tree, parse_html
from tutorgraph.sources.readers.web import article

SETTINGS = {
    "file_insertion_enabled": False,  # a document must not pull in other files or addresses
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "syntax_highlight": "none",
    "math_output": "MathJax none",
    "initial_header_level": 1,
    "embed_stylesheet": False,
    "line_length_limit": 10_000_000,
}
DIRECTIVE = re.compile(r"(?m)^( *)\.\. +([\w:-]+)::(.*)\n((?:\1 +:[\w-]+:.*\n)*)")
KEPT = {
    "image",
    "figure",
    "table",
    "list-table",
    "csv-table",
    "rubric",
    "topic",
    "note",
    "warning",
    "tip",
    "admonition",
}
DROPPED = {"toctree", "index", "contents", "include", "literalinclude", "raw", "meta", "highlight", "todo", "module"}


def read(upload: SourceFile) -> ParsedFile:
    text = text_of(upload).expandtabs() + "\n"
    stated = dict(re.findall(r"(?mi)^:(authors?|date|doi): *(.*)", text[:2000]))
    text = re.sub(r"(?mi)^:(?:authors?|date|doi|orphan|tocdepth):.*", "", text)
    text = DIRECTIVE.sub(plainer_directive, text)
    roles: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        # The stand-in is short, so that an underline stays long enough for its heading.
        said = formula(match[3]) if match[1] == "math" else role(match, set())
        roles.append(hidden(said) if said.startswith("`") else said)
        return f"\ue005{len(roles) - 1}\ue006".ljust(len(match[0]), "\ue007")

    markup = publish_parts(ROLE.sub(set_aside, text), writer="html5", settings_overrides=SETTINGS)["body"]
    page = parse_html(markup)
    for node in page.iter():
        node.text, node.tail = (
            piece and re.sub("\ue005(\\d+)\ue006\ue007*", lambda m: roles[int(m[1])], piece)
            for piece in (node.text, node.tail)
        )
        if "math" in node.get("class", "").split():
            node.text = hide_formulas(node.text or "")
    for node in page.xpath("//*[@role='doc-biblioentry' or @role='doc-biblioref' or @class='label']"):
        node.drop_tree()
    return described(Tree(article(page), partial(linked_picture, upload=upload)).parts(), stated)


def plainer_directive(match: re.Match[str]) -> str:
    indent, name, argument, _ = match.groups()
    if name in KEPT:
        return match[0]
    if name in DROPPED:
        return f"{indent}.. left out\n"
    if name in ("code", "code-block", "sourcecode", "math"):
        return f"{indent}.. {'math' if name == 'math' else 'code'}::{argument}\n"
    return f"{indent}{argument.strip()}\n\n{indent}.. container::\n"
