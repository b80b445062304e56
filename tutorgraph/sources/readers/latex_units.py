"""The quantities of siunitx as text. KaTeX does not know them, and Pandoc reads them only outside formulas."""

import re

from tutorgraph.sources.readers.inline import RAISED
from tutorgraph.sources.readers.latex_macros import VERBATIM
from tutorgraph.sources.readers.pandoc_tree import Node, Unparsed, nodes_in, pandoc_tree

GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
QUANTITY = re.compile(
    rf"{VERBATIM}|(?P<quantity>\\(?:"
    rf"(?:SI|qty)range(?:\[[^\]]*\])?(?:{GROUP}){{3}}"
    rf"|(?:SI|qty|numrange)(?:\[[^\]]*\])?(?:{GROUP}){{2}}"  # the physics package's \qty has one argument
    rf"|(?:si|unit|num|ang)(?:\[[^\]]*\])?{GROUP}"
    r"|(?:celsius|ohm)\b|micro\b ?))",  # the gensymb package lets these stand alone
    re.DOTALL,
)
SIGNS = {"mu": "μ", "Omega": "Ω", "pi": "π", "cdot": "·", "times": "×", "pm": "±", "sim": "∼", "approx": "≈"}
ALONE = {"\\celsius": "°C", "\\ohm": "Ω", "\\micro": "μ"}
UNIT = re.compile(r"\\([A-Za-z]+)(?![{\[A-Za-z])")


def with_quantities_written(body: str) -> str:
    found = sorted({use["quantity"] for use in QUANTITY.finditer(body) if use["quantity"]})
    # Pandoc would drop a unit that it does not know, so that one is given by its name.
    units = sorted({name for one in found for name in UNIT.findall(one)})
    trials = texts([rf"\si{{\metre\{name}\metre}}" for name in units])
    unknown = {
        name: SIGNS.get(name, name) for name, text in zip(units, trials, strict=False) if text.split() == ["m", "m"]
    }
    sources = [ALONE.get(one.strip()) or one.replace("\\mu ", "μ") for one in found]
    sources = [UNIT.sub(lambda unit: unknown.get(unit[1], unit[0]), one) for one in sources]
    written = dict(zip(found, texts([re.sub(r"\{e(?=-?\d)", "{1e", one) for one in sources]), strict=False))

    def as_text(use: re.Match[str]) -> str:
        text = written.get(use["quantity"])
        return "\\textrm{" + re.sub(r"[%&#$_]", r"\\\g<0>", text) + "}" if text else use[0]

    return QUANTITY.sub(as_text, body)


def texts(sources: list[str]) -> list[str]:
    """Return what each piece of LaTeX shows, or nothing for one that is more than text."""
    listed = "".join(f"\\section{{{one}}}" for one in sources)
    try:
        headings = pandoc_tree(listed.encode(), "latex")["blocks"] if sources else []
    except Unparsed:
        return []
    return [
        "" if any(nodes_in(one, "Math", "Subscript")) else re.sub(r"\^\{?circ\}?\s?", "°", plain(one["c"][2]))
        for one in headings
    ]


def plain(inlines: list[Node]) -> str:
    for power in nodes_in(inlines, "Superscript"):
        power.update(t="Str", c=plain(power["c"]).translate(str.maketrans(RAISED)))
    text = "".join(node.get("c", " ") for node in nodes_in(inlines, "Str", "Space"))
    return re.sub(r"\^\{?(-?\d+)\}?", lambda power: power[1].translate(str.maketrans(RAISED)), text)
