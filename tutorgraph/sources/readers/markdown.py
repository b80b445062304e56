"""Markdown in its dialects. Its syntax becomes HTML, and the tree of that HTML gives the parts."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from html import escape
from os.path import relpath
from textwrap import dedent
from typing import Any

from lxml.html import HtmlElement  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks.index import block_break, line_comment, target

from tutorgraph.sources.limits import MAX_NESTING
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.inline import finished, formula, literal
from tutorgraph.sources.readers.markdown_blocks import BLOCK_TAG, indented_container, kind_and_title, syntax_line
from tutorgraph.sources.readers.markdown_context import TOO_DEEP, MarkdownContext, front_matter
from tutorgraph.sources.readers.markdown_fences import equation_html, fence_html, listing_html
from tutorgraph.sources.readers.markdown_inline import dialect_syntax
from tutorgraph.sources.readers.markdown_text import prepare_text, with_usual_separators
from tutorgraph.sources.readers.markdown_tree import name_elsewhere, settle
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.sources.readers.tree import Tree, parse_html
from tutorgraph.text.markdown import display_formula, inline_formula, protect_formula_bars, unspaced_emphasis

BlockRule = Callable[[StateBlock, int, int, bool], bool]

# Syntax that would be plain text in another dialect is read only where the file shows that it is written in this one.
DIALECT_SIGNS = {
    "myst": r"(?m)^ *(?:```+|:::+)\{(?!r\}|python\}|julia\})[a-z][\w:-]+\}|\{[a-z:]+\}`|^\([\w:-]+\)=$"
    r"|^ *format_name: myst",
    "pandoc": r"(?m)^```+ *\{(?:r|python|julia)[ ,}]|^:::+ *\{[.#]",
    "remark": r"(?m)xaringan::|^\?\?\?[ \t]*$|^---\n(?:class|layout|name): .*\n(?:\w+: .*\n)*\n|^\.[\w-]+\[$",
    "reveal": r"(?m)<!-- \.(?:slide|element):|^(?:revealOptions|slideOptions|(?:verticalS|s)eparator):|^type: slide",
}
VOID_TAGS = {"br", "hr", "img", "col", "wbr", "p", "li", "td", "tr", "th", "input", "source", "meta", "link"}
CALLOUT = re.compile(r"\[!([\w-]+)\][+-]? *(.*)\n?")
LETTERED_ITEM = re.compile(r"\(?(?:[a-zA-Z#]|[ivx]+)[.)] ")
FORMULA_LABEL = re.compile(r"\((\S+)\)|\{#([\w:-]+).*\}")
TABLE_CAPTION = re.compile(r"(?:Table)?: +")
INTERRUPTS: Any = {"alt": ["paragraph", "reference", "blockquote", "list"]}


def read(upload: SourceFile) -> ParsedFile:
    return markdown_draft(text_of(upload), upload)


def markdown_draft(text: str, upload: SourceFile) -> ParsedFile:
    context = new_context(upload, dialects_of(text, upload.suffix))
    stated, body = front_matter(text)
    context.omit(text[: len(text) - len(body)])
    context.chunk_defaults = chunk_defaults(stated)
    if "remark" in context.dialects and "exclude" in stated:
        body = text  # what looked like front matter is the first slide's properties
    if "reveal" in context.dialects:
        body = with_usual_separators(body, stated.get("separator"), stated.get("verticalSeparator"))
    if isinstance(stated.get("author"), dict):
        stated["author"] = [stated["author"]]
    draft = described(html_parts(context.render(body), context), stated)
    if draft.title and not (draft.parts and draft.parts[0].level == 1):
        for part in draft.parts:
            part.level += bool(part.level)
        draft.parts.insert(0, Part(finished(literal(draft.title)), level=1))
    if isinstance(subtitle := stated.get("subtitle"), str):
        draft.subtitle = finished(parse_html(context.inline(subtitle)).text_content())
    return draft


def dialects_of(text: str, suffix: str) -> set[str]:
    if suffix in (".qmd", ".rmd"):
        return {"pandoc", *(["remark"] if "moon_reader" in text or re.search(DIALECT_SIGNS["remark"], text) else [])}
    found = {name for name, sign in DIALECT_SIGNS.items() if re.search(sign, text)}
    return found - {"pandoc"} if "myst" in found else found


def chunk_defaults(stated: dict[str, Any]) -> dict[str, Any]:
    """Return the chunk options that Quarto's front matter sets. Its slides show no code unless they are told to."""
    found = {"echo": "false"} if re.search("revealjs|beamer|pptx", str(stated.get("format"))[:200]) else {}
    groups = [
        stated.get("execute"),
        *(
            group
            for key in ("knitr", "format")
            if isinstance(inner := stated.get(key), dict)
            for group in inner.values()
        ),
    ]
    for group in [stated, *groups]:
        found |= {key: group[key] for key in ("echo", "include") if isinstance(group, dict) and key in group}
    return found


def new_context(upload: SourceFile, dialects: set[str]) -> MarkdownContext:
    return MarkdownContext(parser(), upload, dialects)


def markdown_tree(html: str, context: MarkdownContext) -> HtmlElement:
    root = parse_html(f"<body>{html}")
    settle(root)
    for picture in root.xpath("//img[@data-anywhere]") if context.upload.folder else ():
        picture.set("src", relpath(context.locate(picture.get("src")), context.upload.folder))
    return root


def html_parts(html: str, context: MarkdownContext) -> list[Part]:
    pictures, names = partial(linked_picture, upload=context.upload), partial(name_elsewhere, context=context)
    return Tree(markdown_tree(html, context), pictures, upload=context.upload, names=names).parts()


@cache
def parser() -> MarkdownIt:
    # Each level of a list is two levels of tokens.
    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 2}).enable(["table", "strikethrough"])
    markdown.use(deflist_plugin).use(colon_fence_plugin)
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # addresses are dropped, never followed
    markdown.core.ruler.before("block", "prepare_text", prepare_text)
    markdown.core.ruler.before("block", "formula_bars", protect_formula_bars)
    markdown.core.ruler.at("inline", render_leaves)
    markdown.block.ruler.disable("html_block")
    myst = [only_in("myst", rule) for rule in (line_comment, block_break, math_block_dollar(allow_blank_lines=True))]
    for number, rule in enumerate([display_formula, *myst, target, syntax_line, indented_container]):
        markdown.block.ruler.before("table", f"dialect_{number}", rule, INTERRUPTS)
    markdown.inline.ruler.after("text", "math_inline", inline_formula)
    markdown.inline.ruler.after("text", "dialect_syntax", dialect_syntax)
    markdown.inline.ruler.at("emphasis", unspaced_emphasis)
    for kind in ("text_special", "math_inline", "dialect_html", "html_inline", "footnote_ref", "image"):
        markdown.add_render_rule(kind, render_inline)
    return markdown


def only_in(dialect: str, rule: BlockRule) -> BlockRule:
    return lambda state, *rest: dialect in state.env["context"].dialects and rule(state, *rest)


def render_leaves(state: StateCore) -> None:
    """Turn each leaf into HTML in document order. Inline tokens are never all kept, which saves most of the memory."""
    context: MarkdownContext = state.env["context"]
    for place, token in enumerate(state.tokens):
        if token.level >= state.md.options.maxNesting - 1:  # markdown-it would silently skip the rest of the file
            raise Unreadable(TOO_DEEP)
        if (html := leaf_html(token, state.tokens[max(0, place - 2) : place], context)) is not None:
            token.type, token.content = "html_block", html


def leaf_html(token: Token, before: list[Token], context: MarkdownContext) -> str | None:
    match token.type:
        case "inline":
            return paragraph_html(token, before, context)
        case "fence" | "colon_fence":
            return fence_html(unescapeAll(token.info), token.content, context)
        case "code_block":
            return indented_html(token.content, "".join(last.content for last in before), context)
        case "math_block" | "math_block_label":
            return equation_html(token.content, token.info if token.type == "math_block_label" else "")
        case "indented_container":
            return f"<div data-container>{context.title(token.info)}{context.render(token.content)}</div>"
        case "syntax_line":
            found, rule = token.meta["found"]
            return context.omit(token.content) + str(rule(found, context))
        case "myst_target":
            return f'<set-next id="{escape(token.content)}"></set-next>'
        case "myst_line_comment" | "myst_block_break" | "footnote_reference_open" | "footnote_reference_close":
            return context.omit(token.content) + "<p></p>"
    return None


def indented_html(text: str, above: str, context: MarkdownContext) -> str:
    """Indented lines are a listing, unless they go on from tags or from a lettered item, or are a chunk."""
    if all(re.match(rf"\s*{BLOCK_TAG}", lines) for lines in (text, above)):
        return context.inline(text)
    is_chunk = "pandoc" in context.dialects and re.match(r" *```+ ?\{", text)
    return context.render(dedent(text)) if is_chunk or LETTERED_ITEM.match(above) else listing_html(text, "")


def paragraph_html(token: Token, before: list[Token], context: MarkdownContext) -> str:
    text, outer = token.content, before[0]
    if token.map is None and outer.meta.get("rest") and (label := FORMULA_LABEL.fullmatch(text)):
        before[-1].hidden = True
        return f'<set-previous id="{escape(label[1] or label[2])}"></set-previous>'
    if outer.type == "blockquote_open" and (callout := CALLOUT.match(text)):
        head = context.title(kind_and_title(callout[1].lower(), callout[2]))
        return f"{head}<p>{context.inline(text[callout.end() :])}</p>"
    if outer.type == "table_close" and (caption := TABLE_CAPTION.match(text)):
        before[-1].attrSet("class", "title caption")
        before[-1].hidden, text = False, text[caption.end() :]
    if before[-1].type == "paragraph_open" and re.match(BLOCK_TAG, text):
        before[-1].hidden = True  # a <p> would stand between a table and its rows
    return context.inline(text)


def render_inline(renderer: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    token, context = tokens[place], env["context"]
    match token.type:
        case "math_inline":
            return formula(token.content, display=token.meta["display"])
        case "image":
            alt = escape(renderer.renderInline(token.children or [], options, env))
            return f'<img data-caption="{alt}"{renderer.renderAttrs(token)}>'
        case "html_inline":
            # `List<String>` and `<eos>` are words; a tag is something that is closed, or that has attributes.
            name = re.match(r"</?([\w:-]*)", token.content)[1].lower()  # type: ignore[index]
            is_tag = (
                not name or name in context.closed_tags or name in VOID_TAGS or re.search("^</|/>|=", token.content)
            )
            return token.content if is_tag else escape(token.content)
    return token.content if token.type == "dialect_html" else escape(token.content)
