"""PDF. layout/book.typ walks the tree as data, and sets formulas from the MathML that KaTeX makes of them."""

import json
from pathlib import Path

import typst

from tutorgraph.errors import RunFailed
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.tree import PandocTree, mathml_of, printable
from tutorgraph.render.exports.typesetter import Typesetter, culprits
from tutorgraph.render.plain import plain_text
from tutorgraph.sources.own_output import EXPORT_MARK


def pdf(manuscript: Manuscript, scratch: Path) -> bytes:
    document = manuscript.document
    tree = PandocTree(manuscript)
    if cover := manuscript.cover:
        (scratch / cover.name).write_bytes(cover.data)
    typesetter = Typesetter(scratch)
    unreadable = typesetter.unreadable([picture for _, picture in tree.images])
    for image, picture in tree.images:
        if picture.name in unreadable:
            tree.leave_out(image, picture)
    add_mathml(tree, typesetter)
    data = {
        "kind": document.kind,
        "mark": EXPORT_MARK,
        "name": plain_text(document.title),
        "language": tree.language.split("-")[0].lower(),
        "contents": manuscript.label("contents"),
        "title": tree.title,
        "description": tree.description,
        "byline": tree.byline,
        "author": printable(document.front.author) or [],
        "cover": cover and cover.name,
        "paper": "us-letter" if manuscript.paper == "letter" else "a4",
        "notices": tree.notices,
        "body": tree.body,
    }
    written = json.dumps(data, ensure_ascii=False)
    if missing := typesetter.without_glyphs(written + tree.drawn_text()):
        named = {ord(symbol): f"[U+{ord(symbol):04X}]" for symbol in sorted(missing)}
        tree.warnings.append(f"No installed font has {' '.join(sorted(missing))}, so their code points are shown.")
        data = json.loads(written.translate(named))
    try:
        return typesetter.compile("book", data)
    except typst.TypstError as error:
        raise RunFailed(f"The PDF could not be typeset: {error.message}. Try --format docx.") from None


def add_mathml(tree: PandocTree, typesetter: Typesetter) -> None:
    made = [mathml_of(one["c"][1], one["c"][0]["t"] == "DisplayMath") for one in tree.formulas]
    refused = {"", *culprits(sorted(set(made) - {""}), lambda some: typesetter.refuses("formulas", some))}
    for formula, mathml in zip(tree.formulas, made, strict=True):
        if mathml in refused:
            tree.give_up(formula)
        else:
            formula["mathml"] = mathml
