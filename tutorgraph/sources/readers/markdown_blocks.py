"""Block rules that no markdown-it plugin offers: fenced divs, tabs, attribute lines, includes and lines of tags."""

import re
from collections.abc import Callable
from html import escape

from markdown_it.rules_block import StateBlock, html_block

from tutorgraph.sources.readers.markdown_context import MarkdownContext, html_attributes
from tutorgraph.sources.readers.markdown_includes import INCLUDE, included_html
from tutorgraph.sources.readers.markdown_inline import ATTRIBUTES

LineRule = Callable[[re.Match[str], MarkdownContext], str]

BLOCK_TAG = (
    r"</?(?:div|section|aside|details|summary|figure|figcaption|blockquote|center|p|t[rdh]|table|thead|tbody|caption"
    r"|li|[ou]l|d[ltd]|h[1-6r]|html|[A-Z]\w+)\b"
)
TAGS = re.compile(rf"(?:(?:{BLOCK_TAG}|</?(?:del|s|strike|span|br)\b|<!--)[^<>]*>\s*)+")
VERBATIM_TAG = re.compile(r"<(?:pre|script|style|textarea)\b", re.IGNORECASE)
INDENTED_OPENER = re.compile(r'(?:!!!|\?\?\?\+?) ?([\w-]+)(?: [^"]*"(.*)"|(.*))|===[+!]{0,2} +"(.*)"')
ADMONITION_KINDS = re.compile(
    r"theorem|lemma|corollary|proposition|definition|proof|example|axiom|conjecture|remark"
    r"|algorithm|assumption|property|exercise|solution|warning|caution|danger"
)


def kind_and_title(kind: str, title: str) -> str:
    """Return what heads an admonition. A kind such as "note" says nothing, but "theorem" or "warning" does."""
    if not ADMONITION_KINDS.fullmatch(kind) or kind in title.lower():
        return title
    return f"{kind.title()}: {title}" if title.strip() else kind.title()


def fenced_div(match: re.Match[str], context: MarkdownContext) -> str:
    """Pandoc's `::: {.class}`, Docusaurus's `:::tip Title` and PyMdown's `/// tip | Title`."""
    if attributes := match["attributes"]:
        title = re.search(r"""\b(?:title|name)=(["'])(.*?)\1""", attributes)
        kind = ADMONITION_KINDS.search(re.sub(r"=.*|#\S+", "", attributes))
        head = kind_and_title(kind[0] if kind else "", title[2] if title else "")
    else:
        attributes, head = match["name"], kind_and_title(match["name"].lower(), match["title"].strip("[]|: "))
    return f"<div data-container{html_attributes(attributes)}>{context.title(head)}"


def field_line(match: re.Match[str], context: MarkdownContext) -> str:
    """A line such as :label:`x` is for the builder: it names what is above it, opens a block or sets an option."""
    name, value = match[1], match[2] or ""
    if name.startswith(("begin_", "end_")):
        return f"<div data-container>{context.title(value)}" if name[0] == "b" else "</div>"
    return f'<set-previous id="{escape(value)}"></set-previous>' if name.endswith("label") else ""


LINES: list[tuple[re.Pattern[str], LineRule]] = [
    (re.compile(pattern), rule)
    for pattern, rule in [
        (r":{3,}|/{3,}", lambda match, context: "</div>"),
        # A name alone in braces is a MyST directive.
        (
            r"(?::{3,}|/{3,}) *(?:(?!\{[a-z][\w:-]*\})(?P<attributes>\{.*\})[: ]*"
            r"|(?P<name>[a-zA-Z][\w.-]*)(?P<title>(?:[ \[].*)?))",
            fenced_div,
        ),
        (r"\{:.*\}", lambda match, context: f"<set-previous{html_attributes(match[0])}></set-previous>"),
        (ATTRIBUTES, lambda match, context: f"<set-next{html_attributes(match[0])}></set-next>"),
        (r":(?!\w*ref:|cite|math:|doc:|term:|class:|func:|mod:|meth:)([a-z_]+):(?:`([^`]*)`)?", field_line),
        (r"\*\[(.+?)\] ?:(.+)", lambda match, context: f"<p>{escape(match[1])}:{escape(match[2])}</p>"),  # abbreviation
        (INCLUDE.pattern, included_html),
        (
            r"\^|\^[\w-]+|\[TOC\]|\[\[_?(?i:toc)_?\]\]|\. \. \.",
            lambda match, context: "",
        ),
        (r"import .* from ['\"].*['\"];?", lambda match, context: ""),  # MDX
    ]
]


def line_at(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def syntax_line(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A line that is all syntax. Tags pass through alone, so that the Markdown between them is still parsed."""
    line = line_at(state, first)
    if state.is_code_block(first) or (line[:1].isalnum() and line[0] != "i"):
        return False
    if VERBATIM_TAG.match(line):
        return html_block(state, first, end, silent)
    found = next(((match, rule) for pattern, rule in LINES if (match := pattern.fullmatch(line))), None)
    # What is indented under a tag is no listing, so it is left to be one paragraph with the tag.
    if not found and (not TAGS.fullmatch(line) or (first + 1 < end and state.is_code_block(first + 1))):
        return False
    if line == "<!---->" and silent:  # a comment does not end its paragraph
        return False
    if not silent:
        token = state.push("syntax_line" if found else "html_block", "", 0)
        token.content, token.meta["found"], state.line = line, found, first + 1
    return True


def indented_container(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """MkDocs's tabs and admonitions. The admon plugin knows no tabs, and ends a body at two blank lines."""
    opener = INDENTED_OPENER.fullmatch(line_at(state, first))
    if not opener or state.is_code_block(first):
        return False
    if not silent:
        indent, last = state.sCount[first] + 4, first + 1
        while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
            last += 1
        token = state.push("indented_container", "", 0)
        token.info = kind_and_title((opener[1] or "").lower(), opener[2] or opener[3] or opener[4] or "")
        token.content, token.map, state.line = state.getLines(first + 1, last, indent, False), [first, last], last
    return True
