"""EPUB 3, with formulas as MathML."""

import uuid
from pathlib import Path

from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.pandoc import convert, prepare
from tutorgraph.render.exports.tree import PandocTree, attributes, node, text
from tutorgraph.render.exports.typesetter import LAYOUT
from tutorgraph.render.plain import plain_text
from tutorgraph.sources.own_output import EXPORT_MARK


def epub(manuscript: Manuscript, scratch: Path) -> bytes:
    tree = PandocTree(manuscript, plain_headings=True)  # an e-reader's contents hold text only
    if cover := manuscript.cover:
        (scratch / cover.name).write_bytes(cover.data)
    prepare(tree, scratch)
    document = manuscript.document
    meta = {
        "title": plain_text(document.title) or "–",
        "lang": tree.language,
        "source": EXPORT_MARK,
        "toc-title": manuscript.label("contents"),
        # A library then takes a new export for the same book.
        "identifier": uuid.uuid5(uuid.NAMESPACE_URL, f"tutorgraph:{document.id or document.title}").urn,
    }
    meta |= {"author": author} if (author := document.front.author) else {}
    meta |= {"subtitle": " · ".join(lines)} if (lines := manuscript.byline[bool(author) :]) else {}
    front = tree.description + tree.notices
    about = [node("Header", 1, attributes(anchor="about"), [text(manuscript.label("preface"))])] if front else []
    return convert(
        [*about, *front, *tree.body],
        {key: node("MetaInlines", [text(value)]) for key, value in meta.items()},
        "epub3",
        scratch,
        *("--mathml", "--toc", "--toc-depth=2", f"--css={LAYOUT / 'epub.css'}"),
        *([f"--epub-cover-image={cover.name}"] if cover else []),
    )
