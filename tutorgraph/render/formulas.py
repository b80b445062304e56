"""KaTeX, run at build time: the same code judges a formula and typesets it."""

import json
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tutorgraph.render.parsing import leaves

KATEX = Path(__file__).parent / "vendor" / "katex"
MAX_LENGTH = 5000
MEMORY_LIMIT = 256 * 2**20
STARTING = threading.Lock()
# The macros are common LaTeX that KaTeX lacks. They are made anew for each call, because \gdef writes to them.
TYPESET = r"""
function typeset(request) {
  const [latex, displayMode, output] = JSON.parse(request);
  const macros = {"\\label": "\\@firstoftwo{}", "\\mbox": "\\text", "\\textsc": "\\text", "\\mathbbm": "\\mathbb"};
  try {
    return katex.renderToString(latex, {displayMode, output, macros, strict: "ignore", trust: false, maxSize: 30});
  } catch (error) {
    return "!" + String(error?.rawMessage ?? error).toWellFormed();
  }
}
var console = {log() {}, warn() {}, error() {}};
"""


class Typeset(NamedTuple):
    html: str = ""
    complaint: str | None = None


def broken_formulas(markdown: str) -> list[tuple[str, str]]:
    """Each formula that a page could not show, with KaTeX's complaint."""
    if "$" not in markdown and "\\" not in markdown:
        return []
    broken = {}
    for token in leaves(markdown):
        if token.tag == "math" and (complaint := typeset(token.content, token.meta.get("display", True)).complaint):
            broken[token.content] = complaint
    return list(broken.items())


def check_formula(latex: str) -> str | None:
    return typeset(latex, True).complaint


@lru_cache(maxsize=16_384)
def typeset(latex: str, display: bool, output: str = "htmlAndMathml") -> Typeset:
    if len(latex) > MAX_LENGTH:
        return Typeset(complaint=f"The formula is longer than {MAX_LENGTH} characters")
    with STARTING:
        function = engine()
    # JSON carries NUL and lone surrogates, which the binding does not.
    result = function(json.dumps([latex, display, output]), run_gc=False)
    return Typeset(complaint=result[1:]) if result.startswith("!") else Typeset(result)


@cache
def engine() -> Any:
    """quickjs.Function keeps the interpreter on a thread of its own, so any thread may call it."""
    import quickjs  # type: ignore[import-untyped]

    scripts = [(KATEX / name).read_text(encoding="utf-8") for name in ("katex.min.js", "mhchem.min.js")]
    function = quickjs.Function("typeset", ";\n".join([*scripts, TYPESET]))
    function.set_memory_limit(MEMORY_LIMIT)
    return function
