"""Markdown to HTML. Only our own rules write tags, so whatever a source or a model says stays text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from tutorgraph.render.formulas import formulas_in, typeset, typeset_all
from tutorgraph.render.labels import label
from tutorgraph.text.markdown import parser
from tutorgraph.text.measures import CJK

WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
UNSPACED_END = re.compile(f"[{CJK}\u3001-\u303f\uff01-\uff65]")
STOPS = tuple(",.;:?!)，。、；：？！）")
MAX_HIGHLIGHTED = 20_000
FORMATTER = HtmlFormatter(nowrap=True)
Tokens = Sequence[Token]


class ProseRenderer(RendererHTML):
    """Drops citation marks; Page, which knows their numbers, shows them. Each method named for a token renders it."""

    def __init__(self, language: str) -> None:
        super().__init__()
        self.language = language
        self.linked = False

    def html(self, markdown: str) -> Markup:
        return self.write(parser().parse(markdown))

    def line(self, markdown: str) -> Markup:
        return self.write(parser().parseInline(markdown))

    def write(self, tokens: Tokens) -> Markup:
        typeset_all(formulas_in(tokens))  # all at once; each is then found remembered
        for token in tokens:
            if token.tag in ("h1", "h2"):  # those levels belong to the chapter and its blocks
                token.tag = "h3"
        return Markup(self.render(tokens, parser().options, {}))

    def text(self, tokens: Tokens, index: int, *_: Any) -> str:
        before_mark = index + 1 < len(tokens) and tokens[index + 1].type == "citation"
        text = tokens[index].content.rstrip() if before_mark else tokens[index].content
        if stops_formula(tokens, index):
            return f'<span class="stop">{text[0]}</span>{escape(text[1:])}'
        return str(escape(text))

    def softbreak(self, tokens: Tokens, index: int, *_: Any) -> str:
        """A wrapped line of Chinese must not gain a space."""
        return "" if UNSPACED_END.match(tokens[index - 1].content[-1:]) else "\n"

    def citation(self, tokens: Tokens, index: int, *_: Any) -> str:
        return ""

    def math_inline(self, tokens: Tokens, index: int, *_: Any) -> str:
        html = self.formula(tokens[index].content, tokens[index].meta.get("display", True))
        return f'<span class="stopped">{html}</span>' if stops_formula(tokens, index + 1) else str(html)

    math_block = math_inline

    def formula(self, latex: str, display: bool = True) -> Markup:
        html, complaint = typeset(latex, display)
        if complaint:
            html = Markup('<code class="broken" title="{}">{}</code>').format(
                label(self.language, "broken_formula"), latex
            )
        return Markup(f'<span class="formula scrolls">{html}</span>' if display else html)

    def fence(self, tokens: Tokens, index: int, *_: Any) -> str:
        return str(self.listing(tokens[index].content, tokens[index].info))

    def code_block(self, tokens: Tokens, index: int, *_: Any) -> str:
        return self.fence(tokens, index)

    def listing(self, code: str, language: str) -> Markup:
        lexer = find_lexer(language.strip().partition(" ")[0]) if len(code) < MAX_HIGHLIGHTED else None
        html = highlight(code, lexer, FORMATTER) if lexer else escape(code)
        return Markup(f'<div class="listing"><pre class="scrolls"><code>{html.rstrip()}</code></pre></div>')

    def table_open(self, *_: Any) -> str:
        return '<div class="table scrolls"><table>'

    def table_close(self, *_: Any) -> str:
        return "</table></div>"

    def link_open(self, tokens: Tokens, index: int, *_: Any) -> str:
        """Only web addresses: a source's relative link leads nowhere from here."""
        address = str(tokens[index].attrs["href"])
        self.linked = bool(WEB_ADDRESS.match(address))
        return f'<a href="{escape(address)}" rel="noopener noreferrer">' if self.linked else ""

    def link_close(self, *_: Any) -> str:
        return "</a>" if self.linked else ""

    def image(self, tokens: Tokens, index: int, *_: Any) -> str:
        """Never loaded. A source's pictures come by way of its passages."""
        return str(escape(tokens[index].content))


def stops_formula(tokens: Tokens, index: int) -> bool:
    """Punctuation right after an inline formula, which browsers would let begin a line."""
    if not 0 < index < len(tokens) or tokens[index - 1].meta.get("display", True):
        return False
    return tokens[index].type == "text" and tokens[index].content.startswith(STOPS)


@lru_cache(maxsize=64)
def find_lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None
