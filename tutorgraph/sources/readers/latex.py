"""LaTeX through Pandoc. Formulas stay as written, with the document's own macros expanded."""

import re
from functools import partial

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.cross_references import reference
from tutorgraph.sources.readers.inline import RAISED, formula
from tutorgraph.sources.readers.latex_project import Project
from tutorgraph.sources.readers.pandoc_tree import Node, PandocReader, Unparsed, nodes_in, pandoc_tree
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of

GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
QUANTITY = re.compile(
    rf"\\(?:(?:SI|qty)range(?=(?:\[.*?\])?(?:{GROUP}){{3}})|SI|qty(?=(?:\[.*?\])?{GROUP}\{{)|si|unit|num|ang)(?:\[[^\]]*\])?(?:{GROUP})+"
)
# In a formula, these only set its look.
DRESS = re.compile(r"\\(?:ensuremath|emph|footnotesize|scriptsize|small|tiny|[lL]arge|protect|par)(?![A-Za-z])")
NOT_TEXT = re.compile(
    r"(?i)^(?:set|use|add|new|re|def|pgf|tikz|bib|the|page)|style|size|font|colou?r|space|skip|mark|name"
)
PRIVATE = re.compile(r"(?i)todo|fix|note|comment|sol|ans|hid|instructor|teacher")
PICTURES = ("", ".png", ".jpg", ".jpeg", ".svg", ".pdf")


def read(upload: SourceFile) -> ParsedFile:
    project = Project(upload)
    try:
        body = project.body(text_of(upload))
    except RecursionError:
        raise Unreadable("its macros expand past the limit; give the PDF instead") from None
    tree = parsed(project.preamble(), body, upload.warnings)
    if unknown := with_words(tree["log"], upload.warnings):
        body = re.sub(rf"\\(?:{'|'.join(unknown)})(?![A-Za-z])\*?(?:\[[^\]]*\])?", "", body)
        tree = parsed(project.preamble(), body, upload.warnings)
    folders = ["", *re.findall(r"\{([^{}]+)\}", project.stated.get("\\graphicspath", ""))]
    return LatexReader(tree).draft(tree, partial(picture, upload, folders), {})


def parsed(
    preamble: str, body: str, warnings: list[str], seams: tuple[str, ...] = (r"\\(?:sub)*section|\\chapter", "\n\n")
) -> Node:
    """Where Pandoc stops, the sections are parsed singly and then the paragraphs, so that only one of those is lost."""
    try:
        return pandoc_tree(f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}".encode(), "latex")
    except Unparsed:
        pieces = re.split(f"(?={seams[0]})", body) if seams else []
    if not pieces and (words := re.findall(r"(?<![\\{\w])[^\W\d]{2,}", body)):
        warnings.append(f"the LaTeX near “{' '.join(words[:5])}” cannot be parsed and is left out")
    trees = [parsed(preamble, piece, warnings, seams[1:]) for piece in pieces if piece.strip()]
    joined = {key: [one for tree in trees for one in tree[key]] for key in ("blocks", "log")}
    return {"meta": next((tree["meta"] for tree in trees if tree["meta"]), {}), **joined}


def with_words(log: list[Node], warnings: list[str]) -> set[str]:
    """Return the unknown commands that only dress up some words, which Pandoc has dropped with them."""
    names = set()
    for entry in log:
        use = re.fullmatch(r"(?s)\\([A-Za-z]+)\*?(?:\[[^\]]*\])?\s*(\{.*\})\s*", entry.get("contents", ""))
        if not use or use[1] in ("begin", "end") or NOT_TEXT.search(use[1]):
            continue
        if not PRIVATE.search(use[1]) and not re.search(r"\}\s*\{", use[2]):
            names.add(use[1])
        elif re.search(r"\w{2} \w{2}", use[2]):
            warnings.append(f"the text in its command \\{use[1]} is left out, since the command is not defined in it")
    return names


def picture(upload: SourceFile, folders: list[str], address: str) -> str | None:
    found = (linked_picture(folder + address + ending, upload) for folder in folders for ending in PICTURES)
    return next(filter(None, found), None)


class LatexReader(PandocReader):
    def __init__(self, tree: Node) -> None:
        super().__init__()
        self.kinds = {node["c"][0][0]: node["t"].lower() for node in nodes_in(tree["blocks"], "Figure", "Table", "Div")}
        self.kinds |= {node["c"][1][0]: "section" for node in nodes_in(tree["blocks"], "Header")}
        formulas = "\n".join(node["c"][1] for node in nodes_in(tree["blocks"], "Math"))
        self.kinds |= dict.fromkeys(re.findall(r"\\label\{(.*?)\}", formulas), "equation")
        # KaTeX does not know siunitx, and Pandoc reads it only outside formulas.
        quantities = sorted(set(QUANTITY.findall(formulas)))
        listed = "".join(f"\\section{{{one}}}" for one in quantities)
        blocks = parsed("", listed, [])["blocks"] if quantities else []
        self.quantities = (
            dict(zip(quantities, map(self.quantity, blocks), strict=True)) if len(blocks) == len(quantities) else {}
        )

    def quantity(self, heading: Node) -> str:
        for power in nodes_in(heading, "Superscript"):
            power.update(t="Str", c=self.text(power["c"]).translate(str.maketrans(RAISED)))
        return "\\text{" + self.text(heading["c"][2]).replace("%", "\\%") + "}"

    def node(self, node: Node) -> str:
        match node["t"], node.get("c"):
            case "Math", [style, latex]:
                latex = QUANTITY.sub(lambda use: self.quantities.get(use[0], use[0]), DRESS.sub("", latex))
                latex = re.sub(r"(?<!\\)\$(.+?)\$", r"\\(\1\\)", latex.replace("\\mhchem", "\\ce"))
                return formula(latex, display=style["t"] == "DisplayMath")
            case "Link", [[_, _, [["reference-type", command], ["reference", label]]], content, _]:
                if (kind := self.kinds.get(label, "")) == "div" and not self.text(content).startswith("["):
                    return self.html(content)  # a theorem, which is shown with this number
                return reference(label, "equation" if command == "eqref" else kind.replace("div", ""))
            case "Div", [[_, [_], _], [{"t": "Para", "c": [{"t": "Strong"}, *_]}, *_] as content]:
                for last in (block["c"][-1] for block in content if block["t"] == "Para"):
                    last["t"] = "Underline" if last["t"] == "Emph" else last["t"]  # a theorem's italics stress nothing
        return super().node(node)
