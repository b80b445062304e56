"""LaTeX through Pandoc. Formulas stay as written, with the document's own macros expanded."""

import hashlib
import re
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from tutorgraph.sources.includes import linked_file
from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.cross_references import reference_link
from tutorgraph.sources.readers.inline import formula
from tutorgraph.sources.readers.latex_macros import VERBATIM
from tutorgraph.sources.readers.latex_project import Project
from tutorgraph.sources.readers.latex_units import with_quantities_written
from tutorgraph.sources.readers.pandoc_tree import Node, PandocReader, Unparsed, nodes_in, pandoc_tree
from tutorgraph.sources.readers.pictures import linked_picture, store_asset
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.state.passages import Image

COMMAND = re.compile(rf"{VERBATIM}|\\(?P<name>[A-Za-z]+)\*?(?:\[[^\]]*\])?", re.DOTALL)
# In a formula, these only set its look.
DRESS = re.compile(r"\\(?:ensuremath|emph|footnotesize|scriptsize|small|tiny|[lL]arge|protect|par)(?![A-Za-z])")
# Commands with such names set something up, or hold what is not for students.
NOT_TEXT = re.compile(
    r"^(?:set|use|add|new|renew|def|pgf|tikz|bib|the|page)|style|size|font|colou?r|space|skip|mark|name|ref|rule|label|setup"
    r"|todo|fix|note|comment|^sol|^ans|hid|instructor|teacher",
    re.IGNORECASE,
)
SEAMS = (r"(?<=\s)\\(?:(?:sub)*section|chapter)", r"(?<=\S)\s*\n\n")
STYLED_FORMULA = re.compile(r"\\text(?:it|bf|rm)?\s*(\{[{\s]*)\$([^$]+)\$(?=\s*\})")
PICTURES = ("", ".png", ".jpg", ".jpeg", ".svg")


def read(upload: SourceFile) -> ParsedFile:
    project = Project(upload)
    try:
        body = with_quantities_written(project.body(text_of(upload)))
    except RecursionError:
        raise Unreadable("its macros expand past the limit; give the PDF instead") from None
    tree = parsed(project.preamble(), body, upload.warnings)
    if (mended := without_unknown_commands(body, tree["log"], upload.warnings)) != body:
        tree = parsed(project.preamble(), mended, upload.warnings)
    if upload.warnings and not tree["blocks"]:
        raise Unreadable(upload.warnings[-1])
    folders = ["", *re.findall(r"\{([^{}]+)\}", project.stated.get("\\graphicspath", ""))]
    drawings: dict[str, Image] = {}
    draft = LatexReader(upload, tree).draft(tree, partial(picture, upload, folders, drawings), {})
    for part in draft.parts:
        if part.image and (drawing := drawings.get(part.image.asset)):
            part.image = replace(drawing, alt=part.image.alt, caption=part.image.caption)
    return draft


def parsed(preamble: str, body: str, warnings: list[str]) -> Node:
    """Where Pandoc stops, each half is parsed alone, so that no more than a paragraph is lost."""
    try:
        return pandoc_tree(f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}".encode(), "latex")
    except Unparsed:
        cuts = next(filter(None, ([one.start() for one in re.finditer(seam, body.rstrip())] for seam in SEAMS)), [])
    if not cuts and (words := re.findall(r"(?<![\\{\w])[^\W\d]{2,}", body)):
        warnings.append(f"the LaTeX near “{' '.join(words[:5])}” cannot be parsed and is left out")
    halves = [body[: cuts[len(cuts) // 2]], body[cuts[len(cuts) // 2] :].lstrip()] if cuts else []
    trees = [parsed(preamble, half, warnings) for half in halves]
    joined = {key: [one for tree in trees for one in tree[key]] for key in ("blocks", "log")}
    return {"meta": next((tree["meta"] for tree in trees if tree["meta"]), {}), **joined}


def without_unknown_commands(body: str, log: list[Node], warnings: list[str]) -> str:
    """Pandoc drops a command that it does not know, with the words or the number after it. Return what keeps those."""
    uses = (re.match(r"(?s)\\([A-Za-z]+)\*?(?:\[[^\]]*\])?\s*(.*)", one.get("contents", "")) for one in log)
    skipped = [(use[1], use[2].strip()) for use in uses if use and use[1] not in ("begin", "end")]
    dress = set()
    for name, given in skipped:
        if re.fullmatch(r"(?s)[\d.]+|\{.*", given) and not (
            NOT_TEXT.search(name) or re.search(r"\}\s*\{|[a-z]{3}\s*=", given)
        ):
            dress.add(name)
        elif re.search(r"\w{2} \w{2}", given):
            warnings.append(f"the text in its command \\{name} is left out, since the command is not defined in it")
    return COMMAND.sub(lambda use: "" if use["name"] in dress else use[0], body)


def picture(upload: SourceFile, folders: list[str], drawings: dict[str, Image], address: str) -> str | None:
    """Return a picture's asset. One in a PDF is only noted in `drawings`, and is drawn if a book uses it."""
    for name in (folder + address for folder in folders):
        if asset := next(filter(None, (linked_picture(name + ending, upload) for ending in PICTURES)), None):
            return asset
        if (path := linked_file(name.removesuffix(".pdf") + ".pdf", upload)) and (drawing := first_page(path)):
            return drawings.setdefault(drawing.asset, drawing).asset
    return None


def first_page(path: Path) -> Image | None:
    import pypdfium2  # type: ignore[import-untyped]

    try:
        with closing(pypdfium2.PdfDocument(data := path.read_bytes())) as document:
            box = (0, 0, *document.get_page_size(0))
    except pypdfium2.PdfiumError:
        return None
    name = hashlib.sha256(data).hexdigest()[:24]
    return Image(f"{name}.png", pdf=store_asset(f"{name}.pdf", data), page=1, box=box)


def is_theorem(div: Node) -> bool:
    first = div["c"][1][:1]
    return bool(div["c"][0][1] and first and first[0]["t"] == "Para" and first[0]["c"][0]["t"] == "Strong")


class LatexReader(PandocReader):
    def __init__(self, upload: SourceFile, tree: Node) -> None:
        super().__init__(upload)
        formulas = "\n".join(node["c"][1] for node in nodes_in(tree["blocks"], "Math"))
        self.equations = set(re.findall(r"\\label\{(.*?)\}", formulas))
        self.theorems = {node["c"][0][0] for node in nodes_in(tree["blocks"], "Div") if is_theorem(node)}

    def node(self, node: Node) -> str:
        match node["t"], node.get("c"):
            case "Math", [style, latex]:
                latex = STYLED_FORMULA.sub(r"\1\2", DRESS.sub("", latex)).replace("\\mhchem", "\\ce")
                latex = re.sub(r"(?<!\\)\$(.+?)\$", r"\\(\1\\)", latex)
                if re.fullmatch(r"(?:\\[,:; ]|\\q?quad|[\s~])*", latex):
                    return " "
                return formula(latex, display=style["t"] == "DisplayMath")
            case "Link", [[_, _, [["reference-type", command], ["reference", label]]], content, _]:
                if label in self.theorems:  # it is shown with its number
                    return self.html(content)
                return reference_link(label, "equation" if command == "eqref" or label in self.equations else "")
            case "Div", [_, content] if is_theorem(node):
                for last in (block["c"][-1] for block in content if block["t"] == "Para"):
                    last["t"] = "Underline" if last["t"] == "Emph" else last["t"]  # a theorem's italics stress nothing
        return super().node(node)
