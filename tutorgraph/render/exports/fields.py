"""Markdown as the HTML of a card or a question, with formulas left for the platform's MathJax."""

import html
import re
from collections.abc import Callable, Iterator, Sequence

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from tutorgraph.render.exports.entries import located
from tutorgraph.render.exports.gfm import WEB_ADDRESS
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.tree import printable
from tutorgraph.text.markdown import CITATION_MARK, parser

# What Anki or MathJax would obey. A word joiner after the first sign leaves it as text.
COMMAND = re.compile(r"\[(?=sound:|anki:|latex]|\$\$?])|\\(?=(?:href|require|style|unicode|mmlToken)\b)", re.IGNORECASE)
Address = Callable[[str], str | None]  # where the package holds a picture, if it does


def sources(markdown: str, manuscript: Manuscript) -> str:
    """Return a paragraph for each work that the text cites, with the places in it."""
    references, lines = manuscript.references, dict[str, list[str]]()
    for citation in filter(None, map(references.citations.get, CITATION_MARK.findall(markdown))):
        lines.setdefault(references.works[citation.source].entry, []).append(located(references.describe(citation)))
    return "".join(html_field(f"{work} {'; '.join(dict.fromkeys(at))}", manuscript) for work, at in lines.items())


def html_field(markdown: str, manuscript: Manuscript, address: Address | None = None) -> str:
    tokens = list(portable(parser().parse(printable(markdown)), manuscript, address))
    return COMMAND.sub("\\g<0>\u2060", RendererHTML().render(tokens, parser().options, {})).strip()


def portable(tokens: Sequence[Token], manuscript: Manuscript, address: Address | None) -> Iterator[Token]:
    for token in tokens:
        if token.type == "image" and address and (stored := address(str(token.attrs["src"]))):
            yield token.copy(attrs={"src": stored, "alt": "", "style": "max-width: 100%"})
        elif token.type == "image":
            yield from portable(token.children or [], manuscript, None)
        elif token.type == "link_open" and not WEB_ADDRESS.fullmatch(str(token.attrs["href"])):
            yield token.copy(attrs={})
        elif token.tag == "math":
            opener, closer = (r"\[", r"\]") if token.meta.get("display", True) else (r"\(", r"\)")
            yield Token("text", "", 0, content=opener + token.content + closer)
        elif token.type == "citation":
            _, caution = manuscript.cite(token.content) or (0, "")
            yield Token("html_inline", "", 0, content=caution and f' <b class="caution">({html.escape(caution)})</b>')
        else:
            yield token.copy(children=list(portable(token.children or [], manuscript, address)))
