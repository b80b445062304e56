"""Markdown as bare text, for the places that cannot hold markup: drawings, page titles and the search index."""

import re
from collections.abc import Sequence
from functools import lru_cache
from xml.etree import ElementTree

from markdown_it.token import Token

from tutorgraph.render.formulas import typeset
from tutorgraph.text.markdown import parser

RAISED = dict(zip("0123456789+−=()niTtkx′∗⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵗᵏˣ′*ᵀ", strict=True))
LOWERED = dict(zip("0123456789+−=()aeijkmntx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₜₓ", strict=True))
ACCENTS = {"^": "\u0302", "~": "\u0303", "ˉ": "\u0304", "‾": "\u0304", "˙": "\u0307", "\u20d7": "\u20d7"}
RELATIONS = set("=<>≤≥≈≠→←∈∼")
UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff\u2061-\u2064\ufffe\uffff]")


@lru_cache(maxsize=8192)  # every page names every chapter
def plain_text(markdown: str) -> str:
    """One line, without citation marks. A formula becomes its nearest form in Unicode."""
    return text_of(parser().parseInline(UNPRINTABLE.sub(" ", markdown))[0].children or [])


def text_of(inline: Sequence[Token]) -> str:
    pieces = []
    for token in inline:
        if token.type == "math_inline":
            pieces.append(formula_text(token.content, token.meta["display"]))
        elif token.type != "citation":
            pieces.append(" " if token.tag == "br" else token.content)
    return " ".join(UNPRINTABLE.sub("", "".join(pieces)).split())


def formula_text(latex: str, display: bool) -> str:
    html = typeset(latex, display).html
    try:
        return linear(ElementTree.fromstring(html[html.find("<math") : html.rfind("</math>")] + "</math>"))
    except (ElementTree.ParseError, RecursionError):
        return latex


def linear(element: ElementTree.Element) -> str:
    parts = [linear(child) for child in element]
    match element.tag.rpartition("}")[2], parts:
        case "annotation", _:
            return ""
        case "mfrac", [above, below]:
            return f"{grouped(above)}/{grouped(below)}"
        case "msqrt", _:
            return "√" + grouped("".join(parts))
        case "mover", [base, accent] if accent in ACCENTS:
            return base + ACCENTS[accent]
        case (("msup" | "mover"), [base, upper]):
            return base + script(upper, RAISED, "^")
        case (("msub" | "munder"), [base, lower]):
            return base + script(lower, LOWERED, "_")
        case (("msubsup" | "munderover"), [base, lower, upper]):
            return base + script(lower, LOWERED, "_") + script(upper, RAISED, "^")
        case "mtr", _:
            return " ".join(parts) + "; "
    return f" {element.text} " if element.text in RELATIONS else (element.text or "") + "".join(parts)


def script(text: str, small: dict[str, str], sign: str) -> str:
    return "".join(small[one] for one in text) if set(text) <= set(small) else sign + grouped(text)


def grouped(text: str) -> str:
    return f"({text})" if re.search(r".[-+−/ ,]", text) else text
