"""KaTeX, run at build time: the same code judges a formula and typesets it."""

import json
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it.token import Token

from tutorgraph.text.markdown import leaves, parser

KATEX = Path(__file__).parent / "vendor" / "katex"
PAGES = "htmlAndMathml"  # HTML for the eye, and hidden MathML for screen readers
BATCH = 100
MAX_REMEMBERED = 16_000
MEMORY_LIMIT = 256 * 2**20
TYPESETTING = threading.Lock()
# The macros are common LaTeX that KaTeX lacks. They are made anew for each call, because \gdef writes to them.
TYPESET = r"""
function typeset(requests) {
  return JSON.stringify(JSON.parse(requests).map(typesetOne));
}
function typesetOne([latex, displayMode, output]) {
  if (latex.length > 5000) return ["", "The formula is longer than 5000 characters"];
  const macros = {"\\label": "\\@firstoftwo{}", "\\mbox": "\\text", "\\textsc": "\\text", "\\mathbbm": "\\mathbb"};
  try {
    return [katex.renderToString(latex, {displayMode, output, macros, strict: "ignore", trust: false, maxSize: 30})];
  } catch (error) {
    return ["", String(error?.rawMessage ?? error).toWellFormed()];
  }
}
var console = {log() {}, warn() {}, error() {}};
"""


class Typeset(NamedTuple):
    html: str = ""
    complaint: str | None = None


Request = tuple[str, bool, str]  # LaTeX, whether in display style, and KaTeX's output option
REMEMBERED: dict[Request, Typeset] = {}


def broken_formulas(markdown: str) -> list[tuple[str, str]]:
    """Each formula that a page could not show, with KaTeX's complaint."""
    if "$" not in markdown and "\\" not in markdown:
        return []
    made = typeset_all(formulas_in(parser().parse(markdown)))
    return list({request[0]: one.complaint for request, one in made.items() if one.complaint}.items())


def check_formula(latex: str) -> str | None:
    return typeset(latex, True).complaint


def formulas_in(tokens: Iterable[Token]) -> list[Request]:
    return [(one.content, one.meta.get("display", True), PAGES) for one in leaves(tokens) if one.tag == "math"]


def typeset(latex: str, display: bool, output: str = PAGES) -> Typeset:
    return typeset_all([(latex, display, output)])[latex, display, output]


def typeset_all(requests: Sequence[Request]) -> dict[Request, Typeset]:
    """In batches, because on a busy machine the trip to KaTeX's thread takes longer than a formula does."""
    with TYPESETTING:
        if len(REMEMBERED) > MAX_REMEMBERED:
            REMEMBERED.clear()
        new = [request for request in dict.fromkeys(requests) if request not in REMEMBERED]
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            # JSON carries NUL and lone surrogates, which the binding does not.
            results = json.loads(engine()(json.dumps(batch), run_gc=False))
            REMEMBERED.update(zip(batch, (Typeset(*result) for result in results), strict=True))
        return {request: REMEMBERED[request] for request in requests}


@cache
def engine() -> Any:
    """quickjs.Function keeps the interpreter on a thread of its own, so any thread may call it."""
    import quickjs  # type: ignore[import-untyped]

    scripts = [(KATEX / name).read_text(encoding="utf-8") for name in ("katex.min.js", "mhchem.min.js")]
    function = quickjs.Function("typeset", ";\n".join([*scripts, TYPESET]))
    function.set_memory_limit(MEMORY_LIMIT)
    return function
