"""LaTeX source. Formulas stay as written, with the document's own macros expanded; no other file is opened."""

import re
from functools import cache, partial
from html import escape
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec  # type: ignore[import-untyped]

from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.cross_references import citation, reference
from tutorgraph.sources.readers.inline import formula, hidden
from tutorgraph.sources.readers.latex_macros import expanded
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.sources.readers.tree import Tree, element, parse_html

CELL, LINE = "\ue008", "\ue009"  # stand for & and \\ until a table claims them
TAGS = {"part": "h1", "chapter": "h2", "section": "h3", "subsection": "h4", "subsubsection": "h5", "frametitle": "h6"}
TAGS |= {"textbf": "b", "paragraph": "b", "alert": "b", "emph": "i", "textit": "i", "texttt": "code", "caption": "p"}
STATED = ("title", "author", "date", "doi")
CITES = ("cite", "citep", "citet", "parencite", "textcite", "autocite")
REFERENCES = ("ref", "eqref", "cref", "Cref", "autoref", "pageref")
SILENT = {"label", "index", "thanks", "input", "include", "bibliography", "bibliographystyle", "vspace", "hspace"}
SILENT |= {"usepackage", "documentclass", "institute", "affiliation", "address", "email", "pagestyle", "cline"}
DROPPED = ("thebibliography", "tikzpicture", "comment", "picture", "titlepage")
LISTS = {"itemize": "ul", "enumerate": "ol", "description": "ul"}
TABLES = {"tabular": "[{", "longtable": "[{", "tabularx": "{[{", "tabular*": "{[{"}
STATEMENTS = ("theorem", "lemma", "definition", "proposition", "corollary", "example", "remark", "proof", "exercise")
LISTING = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted|Verbatim)\}(?:\[[^\n]*\])?(?:\{(\w+)\})?(.*?)\\end\{\1\}", re.DOTALL
)


@cache
def context() -> Any:
    known = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, "*[[{") for name in (*TAGS, *STATED, *CITES, *REFERENCES, *SILENT, "setaside")]
    macros += [macrospec.MacroSpec(name, "{{") for name in ("href", "textcolor", "setlength", "setcounter")]
    macros += [macrospec.MacroSpec(name, "{{{") for name in ("multicolumn", "multirow")]
    shapes = {**TABLES, **dict.fromkeys(STATEMENTS, "["), "frame": "[", "minipage": "[{", "column": "{"}
    environments = [macrospec.EnvironmentSpec(name, shape) for name, shape in shapes.items()]
    known.add_context_category("documents", macros=macros, environments=environments, prepend=True)
    return known


def read(upload: SourceFile) -> ParsedFile:
    writer = Writer()
    text = LISTING.sub(writer.set_aside, text_of(upload))
    text = expanded(re.sub(r"(?m)^[ \t]*%.*\n|(?<!\\)%.*", "", text))
    text = re.sub(r"\\begin\{frame\}(?:\[[^\]]*\])?\s*(?=\{)", r"\\begin{frame}\\frametitle", text)
    preamble, begins, body = text.partition(r"\begin{document}")
    try:
        writer.html(nodes_of(preamble if begins else ""))
        markup = writer.html(nodes_of((body if begins else preamble).partition(r"\end{document}")[0]))
    except latexwalker.LatexWalkerError:
        raise Unreadable("its LaTeX cannot be parsed; mend it, or give the PDF instead") from None
    markup = re.sub(f"[{CELL}{LINE}]", " ", markup)
    draft = described(Tree(parse_html(markup), partial(picture, upload)).parts(), writer.stated)
    draft.parts[:0] = [Part(draft.title, level=1)] if draft.title else []
    return draft


def picture(upload: SourceFile, address: str) -> str | None:
    return next(filter(None, (linked_picture(address + ending, upload) for ending in ("", ".png", ".jpg"))), None)


def nodes_of(text: str) -> Any:
    return latexwalker.LatexWalker(text, context(), tolerant_parsing=True).get_latex_nodes()[0]


def arguments(node: Any) -> list[Any]:
    return [argument for argument in getattr(node.nodeargd, "argnlist", None) or [] if argument]


class Writer:
    """Nodes as HTML."""

    def __init__(self) -> None:
        self.stated: dict[str, object] = {}
        self.listings: list[str] = []
        self.symbols = latex2text.LatexNodes2Text()

    def set_aside(self, match: re.Match[str]) -> str:
        self.listings.append(f'<pre class="language-{match[2] or ""}">{escape(match[3])}</pre>')
        return rf"\setaside{{{len(self.listings) - 1}}}"

    def html(self, nodes: Any) -> str:
        return "".join(map(self.node, nodes or []))

    def node(self, node: Any) -> str:
        if isinstance(node, latexwalker.LatexCharsNode):
            return re.sub(r"\n\s*\n", "<hr>", escape(str(node.chars)))
        if isinstance(node, latexwalker.LatexGroupNode):
            return self.html(node.nodelist)
        if isinstance(node, latexwalker.LatexMathNode):
            opening, closing = node.delimiters
            return formula(node.latex_verbatim()[len(opening) : -len(closing)], display=node.displaytype == "display")
        if isinstance(node, latexwalker.LatexEnvironmentNode):
            return self.environment(node)
        if isinstance(node, latexwalker.LatexMacroNode):
            return self.macro(node)
        return CELL if node.latex_verbatim() == "&" else escape(self.symbols.nodelist_to_text([node]))

    def macro(self, node: Any) -> str:
        name, given = str(node.macroname), arguments(node)
        inside = self.html(given[-1:])
        if name in TAGS:
            return f"<{TAGS[name]}>{inside}</{TAGS[name]}>" + " " * (name == "paragraph")
        if name in STATED:
            self.stated[name] = parse_html(
                re.sub(f"{LINE}[^;]*" if name == "author" else LINE, " ", inside)
            ).text_content()
        if name in STATED or name in SILENT or name in ("maketitle", "today"):
            return ""
        written = given[-1].latex_verbatim().strip("{}") if given else ""
        if name in CITES:
            return citation(written, named=name in ("citet", "textcite"))
        if name in REFERENCES:
            return reference(written, "equation" if name == "eqref" else "")
        if name == "setaside" and written.isdecimal():
            return self.listings[int(written)]
        if name == "verb":
            return hidden(f"`{getattr(node.nodeargd, 'verbatim_text', '')}`")
        shapes = {"item": f"<li>{f'<b>{inside}</b> ' if inside else ''}", "\\": LINE, "and": "; "}
        shapes |= {"footnote": f" ({inside})", "includegraphics": f'<img src="{escape(written)}">'}
        shapes |= dict.fromkeys(("href", "textcolor", "multicolumn", "multirow", "underline", "mbox"), inside)
        return shapes[name] if name in shapes else escape(self.symbols.nodelist_to_text([node]))

    def environment(self, node: Any) -> str:
        name = node.environmentname
        if re.fullmatch(r"(?:equation|align|gather|multline|eqnarray|displaymath)\*?", name):
            return formula(node.latex_verbatim(), display=True)
        inside = "" if name in DROPPED else self.html(node.nodelist)
        if name in LISTS:
            return f"<{LISTS[name]}>{inside}</{LISTS[name]}>"
        if name in TABLES:
            rows = ["<tr><td>" + row.replace(CELL, "</td><td>") + "</td></tr>" for row in inside.split(LINE)]
            return f"<table>{''.join(rows)}</table>"
        if name in STATEMENTS:
            title = "".join(f" ({self.node(argument)})" for argument in arguments(node))
            return f'<div class="{name}"><b>{name.capitalize()}{title}.</b> {inside}</div>'
        return f"{element('h3', 'Abstract') if name == 'abstract' else ''}<div>{inside}</div>"
