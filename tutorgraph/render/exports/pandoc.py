"""What EPUB and DOCX share: Pandoc, given a tree with formulas and pictures that it can convert."""

import json
from pathlib import Path

from tutorgraph.pandoc import API_VERSION, run_pandoc
from tutorgraph.render.exports.tree import PandocTree, attributes, mathml_of, node
from tutorgraph.render.exports.typesetter import Typesetter
from tutorgraph.state.record import Json

PIXELS_PER_POINT = 2
EVERYWHERE = (".png", ".jpg", ".jpeg", ".gif")


def convert(blocks: list[Json], meta: dict[str, Json], to: str, scratch: Path, *options: str) -> bytes:
    tree = {"pandoc-api-version": API_VERSION, "meta": meta, "blocks": blocks}
    return run_pandoc(scratch, "--from=json", f"--to={to}", "--output=-", *options, given=json.dumps(tree).encode())


def prepare(tree: PandocTree, scratch: Path) -> None:
    settle_formulas(tree, scratch)
    store_pictures(tree, scratch)


def settle_formulas(tree: PandocTree, scratch: Path) -> None:
    """Pandoc knows less LaTeX than KaTeX does, so what it cannot read goes by way of KaTeX's MathML."""
    mathml = {one["c"][1]: mathml_of(one["c"][1], True) for one in tree.formulas}
    sound = [latex for latex in mathml if mathml[latex]]  # KaTeX has bounded their macros
    usable = {latex: latex for latex in convertible(sound, scratch)}
    if rest := [latex for latex in sound if latex not in usable]:
        # Without its annotation, which Pandoc would take in place of the MathML.
        page = "".join(f"<div>{mathml[latex].partition('<annotation')[0]}</semantics></math></div>" for latex in rest)
        read = json.loads(run_pandoc(scratch, "--from=html", "--to=json", "--sandbox", given=page.encode()))["blocks"]
        simpler = dict(zip(rest, map(first_formula, read), strict=True))
        passed = convertible(list(filter(None, simpler.values())), scratch)
        usable |= {latex: simple for latex, simple in simpler.items() if simple in passed}
    for formula in tree.formulas:
        if formula["c"][1] in usable:
            formula["c"][1] = usable[formula["c"][1]]
        else:
            tree.give_up(formula)


def convertible(formulas: list[str], scratch: Path) -> set[str]:
    trial = [
        node("Div", attributes("trial"), [node("Para", [node("Math", node("DisplayMath"), one)])]) for one in formulas
    ]
    results = convert(trial, {}, "html", scratch, "--mathml", "--wrap=none").split(b'<div class="trial">')[1:]
    return {latex for latex, result in zip(formulas, results, strict=True) if b"<math" in result}


def first_formula(found: object) -> str:
    if isinstance(found, dict):
        return str(found["c"][1]) if found["t"] == "Math" else first_formula(found.get("c"))
    return next(filter(None, map(first_formula, found)), "") if isinstance(found, list) else ""


def store_pictures(tree: PandocTree, scratch: Path) -> None:
    """Drawings become PNG, which looks the same in every version of Word and on every e-reader."""
    typesetter = Typesetter(scratch)
    unreadable = typesetter.unreadable([picture for _, picture in tree.images])
    if missing := typesetter.without_glyphs(tree.drawn_text()):
        tree.warnings.append(f"No installed font has {' '.join(sorted(missing))}, so the figures lack them.")
    for image, picture in tree.images:
        if picture.name in unreadable:
            tree.leave_out(image, picture)
        elif not picture.name.lower().endswith(EVERYWHERE):
            name = image["c"][2][0] = f"{picture.name}.png"
            png = typesetter.compile("alone", picture.name, format="png", ppi=96 * PIXELS_PER_POINT)
            (scratch / name).write_bytes(png)
            image["c"][0][2].append(["width", f"{int.from_bytes(png[16:20]) // PIXELS_PER_POINT}px"])
