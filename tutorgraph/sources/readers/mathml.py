"""Presentation MathML as LaTeX."""

import re

from lxml.html import HtmlElement  # type: ignore[import-untyped]

SPECIAL = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim ", **{sign: "\\" + sign for sign in "%$#&_{}"}}
SYMBOLS = {"–": "-", "−": "-", "—": "-", "×": r"\times ", "·": r"\cdot ", "’": "'", "′": "'", "\xa0": r"\ "}
SYMBOLS |= dict.fromkeys("\u2061\u2062\u2063\u200b", "")
ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "overline", "‾": "overline", "→": "vec", "~": "tilde", "˙": "dot"}
SHAPES = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "msub": "{{{0}}}_{{{1}}}",
    "msup": "{{{0}}}^{{{1}}}",
    "msubsup": "{{{0}}}_{{{1}}}^{{{2}}}",
    "munderover": r"\mathop{{{0}}}\limits_{{{1}}}^{{{2}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}


def latex(node: HtmlElement) -> str:
    tag = str(node.tag).rpartition(":")[2]
    if tag == "math" and (written := node.xpath(".//*[@encoding='application/x-tex']/text()") or node.get("alttext")):
        return str(written if isinstance(written, str) else written[0])
    if tag in ("mi", "mn", "mo", "mtext", "ms"):
        return token(tag, node.text_content())
    children = [latex(child) for child in node]
    if tag == "mover" and len(node) == 2 and (accent := ACCENTS.get(node[1].text_content().strip())):
        return rf"\{accent}{{{children[0]}}}"
    if tag == "munder" and len(node) == 2 and node[1].text_content().strip() in ("_", "¯", "\u0332"):
        return rf"\underline{{{children[0]}}}"
    if tag in SHAPES:
        return SHAPES[tag].format(*children, "", "", "")
    if tag == "mfenced":
        sides = [token("mo", node.get(side, usual)) or "." for side, usual in (("open", "("), ("close", ")"))]
        return rf"\left{sides[0]} {', '.join(children)} \right{sides[1]} "
    if tag == "mtable":
        columns = "".join(word[0] for word in node.get("columnalign", "").split() if word[0] in "lcr")
        width = max(map(len, node), default=1)
        rows = r" \\ ".join(row for row in children if row.strip(" &"))
        return rf"\begin{{array}}{{{columns.ljust(width, 'l')}}} {rows} \end{{array}}"
    if tag == "mmultiscripts":  # as in an isotope, whose indices come before it
        cut = next((place for place, child in enumerate(node) if child.tag.endswith("mprescripts")), len(node))
        after, before = (
            "{{}}_{{{}}}^{{{}}}".format(
                *side,
                "",
            )
            for side in (children[1:cut], children[cut + 1 :])
        )
        return f"{before}{''.join(children[:1])}{after}".replace("{}_{}^{}", "")
    if tag == "msqrt":
        return rf"\sqrt{{{''.join(children)}}}"
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    return r"\ " if tag == "mspace" else (" & " if tag == "mtr" else "").join(children)


def token(tag: str, text: str) -> str:
    if tag == "mtext" or re.search(r"[^\W\d]{2}|[“”¢]", text):
        escaped = re.sub(r"[%$#&_{}]", r"\\\g<0>", re.sub(r"[\s\\^~]+", " ", text))
        # A dollar sign inside a formula would end it for many Markdown parsers.
        return rf"\text{{{escaped}}}".replace(r"\$", r"\textdollar{}") if escaped.strip() else r"\ " * bool(text)
    written = "".join(SYMBOLS.get(sign, SPECIAL.get(sign, sign)) for sign in text.strip(" \n\t"))
    return re.sub(r"(?<=\d),(?=\d)", "{,}", written).replace(r"\$", r"\text{\textdollar}")
