"""The one Markdown dialect of every output: CommonMark with tables, formulas and citation marks, and no raw HTML."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, backtick, emphasis
from markdown_it.token import Token

from tutorgraph.text.measures import CJK

CITATION_MARK = re.compile(r"\[\^([\w-]+)\]")
FORMULA = re.compile(
    rf"""\$\$(?P<display>(?:[^$]|\$(?!\$)){{1,5000}})\$\$
      |\\\[(?=[^\]]{{0,200}}?(?:[=^_+<>]|\\[a-zA-Z]))(?P<bracketed>.{{1,5000}}?)\\\]  # but \[1\] is an escape
      |\\\((?P<round>.{{1,1000}}?)\\\)
      |\$(?![\s{CJK}])(?P<tight>(?:\\.|(?!\[\^[\w-]+\])[^$\\`]){{1,1000}})(?<!\s)\$(?!\d)  # but not $5 and $10
      |\$[ ](?P<padded>[a-zA-Z]|(?=[^$\n]{{0,200}}[\\^_=])[^$\n\d][^$\n]{{0,1000}})[ ]\$(?![ ]?\d)
      |\$(?P<lopsided>[ ]?(?:[a-zA-Z][ ]?)?(?:\\[a-zA-Z]|(?<=[a-zA-Z ])[\^_=])[^$\n]{{0,1000}})\$(?![ ]?\d)""",
    re.VERBOSE | re.DOTALL,
)
DISPLAY_OPENER = re.compile(r"\$\$|\\\[\s*$|\\begin\{((?:equation|align|alignat|aligned|gather)\*?)\}")
MAX_TOKEN_NESTING = 110  # two for each level of a list; past it, markdown-it drops the rest of the text
MAX_FORMULA_LINES = 100
FENCE_OR_ROW = re.compile(r"^ *(`{3,}|~{3,})(?s:.*?)(?:^ *\1|\Z)|^ *\|.*", re.MULTILINE)
LINE_BREAK = re.compile(r"<br ?/?>")
WIDE_LETTER = re.compile(f"[{CJK}]")
WIDE_PUNCTUATION = re.compile("[\u3001-\u303f\uff01-\uff65“”‘’]")


@cache
def parser(*, inline: bool = True) -> MarkdownIt:
    """Adds the tokens math_inline (display style if meta["display"]), math_block and citation. Shared: do not alter."""
    markdown = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_TOKEN_NESTING}).enable(
        ["table", "strikethrough"]
    )
    markdown.core.ruler.before("block", "formula_bars", protect_formula_bars)
    markdown.block.ruler.before("table", "math_block", display_formula, {"alt": ["paragraph", "blockquote", "list"]})
    markdown.block.ruler.disable("reference")  # it would swallow a line such as "[^id]: more"
    markdown.inline.ruler.before("escape", "math_inline", inline_formula)
    markdown.inline.ruler.before("link", "citation", citation)
    markdown.inline.ruler.before("autolink", "line_break", line_break)
    markdown.inline.ruler.at("emphasis", unspaced_emphasis)
    markdown.inline.ruler.at("backticks", code_span)
    if not inline:
        markdown.core.ruler.disable("inline")
    markdown.parse("*warm*")  # the rule chains are built on first use, which is not thread-safe
    return markdown


def leaves(tokens: Iterable[Token]) -> Iterator[Token]:
    """Every token in reading order, with inline ones in place of their container."""
    for token in tokens:
        yield from token.children or [token]


def protect_formula_bars(state: StateCore) -> None:
    """In a table row, the bar of $P(a|b)$ must not end the cell."""

    def protect(match: re.Match[str]) -> str:
        return match[0] if match[1] else FORMULA.sub(lambda found: re.sub(r"(?<!\\)\|", r"\\vert ", found[0]), match[0])

    if "|" in state.src and not state.inlineMode:
        state.src = FENCE_OR_ROW.sub(protect, state.src)


def display_formula(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Read before lists and headings are, since a formula's lines may begin with + or consist of =."""
    opener = DISPLAY_OPENER.match(state.src, state.bMarks[first] + state.tShift[first], state.eMarks[first])
    if not opener or state.is_code_block(first):
        return False
    closer = rf"\end{{{opener[1]}}}" if opener[1] else "$$" if opener[0] == "$$" else r"\]"
    lines = []
    for line in range(first, min(end, first + MAX_FORMULA_LINES)):
        start = opener.end() if line == first else state.bMarks[line] + state.tShift[line]
        inside, closed, rest = state.src[start : state.eMarks[line]].partition(closer)
        lines.append(inside)
        if closed:
            break
    latex = "\n".join(lines).strip()
    # A blank line within means that this opener was never closed, and the closer is the next formula's opener.
    if not closed or not latex or "\n\n" in latex:
        return False
    if not silent:
        token = state.push("math_block", "math", 0)
        token.content = f"{opener[0]}\n{latex}\n{closer}" if opener[1] else latex
        token.map, token.markup, token.info = [first, line + 1], opener[0].strip(), closer
        token.meta["rest"] = len(rest)
        if rest := rest.lstrip(" .,;。，；").strip():
            state.push("paragraph_open", "p", 1)
            after = state.push("inline", "", 0)
            after.content, after.children = rest, []
            state.push("paragraph_close", "p", -1)
        state.line = line + 1
    return True


def inline_formula(state: StateInline, silent: bool) -> bool:
    match = state.src[state.pos] in "$\\" and FORMULA.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.content = match[match.lastgroup or 0].strip()
        token.meta |= {"display": match.lastgroup in ("display", "bracketed"), "span": match.span()}
    state.pos = match.end()
    return True


def code_span(state: StateInline, silent: bool) -> bool:
    """The usual rule, which here also notes where the code stands."""
    start, count = state.pos, len(state.tokens)
    found = backtick(state, silent)
    if len(state.tokens) > count:
        state.tokens[-1].meta["span"] = (start, state.pos)
    return found


def citation(state: StateInline, silent: bool) -> bool:
    match = CITATION_MARK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("citation", "", 0).content = match[1]
    state.pos = match.end()
    return True


def line_break(state: StateInline, silent: bool) -> bool:
    """<br> is the only way to break a line in a table cell."""
    match = LINE_BREAK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = match.end()
    return True


def unspaced_emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside **注意：**, which Chinese and Japanese never have."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and before.strip() and after.strip():
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open |= bool(WIDE_LETTER.match(before) or (before.isalnum() and WIDE_PUNCTUATION.match(after)))
            delimiter.close |= bool(WIDE_LETTER.match(after) or (after.isalnum() and WIDE_PUNCTUATION.match(before)))
    return True
