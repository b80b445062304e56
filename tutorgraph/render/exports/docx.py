"""A Word document with real equations, and named styles that a user can change."""

import html
import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from tutorgraph.pandoc import run_pandoc
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.pandoc import convert, prepare
from tutorgraph.render.exports.tree import PandocTree, div, node, printable, text
from tutorgraph.render.exports.typesetter import LAYOUT
from tutorgraph.sources.own_output import EXPORT_MARK
from tutorgraph.state.document import Book

STYLE = re.compile(r'<w:style [^>]*w:styleId="([^"]+)".*?</w:style>', re.DOTALL)
# LibreOffice reads these signs as its own syntax, and loses (a+b)^2. As text in the math font, they are left alone.
LONE_SIGN = re.compile(rb'<m:rPr><m:sty m:val="p" ?/></m:rPr>(?=<m:t>[()\[\]{}|*]</m:t>)')
AS_TEXT = b'<m:rPr><m:nor/></m:rPr><w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
FOOTER = f"""<w:ftr {NAMESPACE}><w:p><w:pPr><w:jc w:val="center"/></w:pPr>
<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>"""
FOOTER_LINK = """<Relationship Id="rId900" Target="footer1.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/footer"/>"""
FOOTER_TYPE = """<Override PartName="/word/footer1.xml"
 ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.footer+xml"/>"""
PAPER_SIZES = {"a4": (11906, 16838), "letter": (12240, 15840)}  # in twentieths of a point
SECTION = """<w:sectPr><w:footerReference w:type="default" r:id="rId900"/><w:pgSz w:w="{}" w:h="{}"/>
<w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/>
<w:titlePg/></w:sectPr>"""


def docx(manuscript: Manuscript, scratch: Path) -> bytes:
    document = manuscript.document
    tree = PandocTree(manuscript)
    cover = tree.part(manuscript.cover) if manuscript.cover else []
    prepare(tree, scratch)
    # Links, because a contents field stays empty until Word is allowed to update it.
    contents = [
        div("contents-title", [node("Para", [text(manuscript.label("contents"))])]),
        div("contents", tree.contents),
    ]
    blocks = [*tree.description, *tree.byline, *cover, *contents, *tree.notices, *tree.body]
    if not isinstance(document, Book):  # it has no title page
        blocks = [*tree.description, *tree.byline, *cover, *tree.notices, *contents, *tree.body]
    styles = (LAYOUT / "word.xml").read_text(encoding="utf-8")
    name_styles(blocks, set(STYLE.findall(styles)))
    if not isinstance(document, Book):
        styles = styles.replace("<w:pageBreakBefore/>", "")
    (scratch / "styles.docx").write_bytes(reference_document(styles, manuscript.paper, scratch))
    meta = {"title": node("MetaInlines", tree.title), "lang": node("MetaString", tree.language)}
    meta["keywords"] = {"t": "MetaList", "c": [node("MetaInlines", [text(EXPORT_MARK)])]}
    files = unpacked(convert(blocks, meta, "docx", scratch, "--reference-doc=styles.docx"))
    files["word/document.xml"] = LONE_SIGN.sub(AS_TEXT, files["word/document.xml"])
    creator = f"<dc:creator>{html.escape(printable(document.front.author))}</dc:creator>".encode()
    files["docProps/core.xml"] = re.sub(
        rb"<dc:creator ?(/>|></dc:creator>)", lambda _: creator, files["docProps/core.xml"]
    )
    return packed(files)


def name_styles(found: object, known: set[str]) -> None:
    if isinstance(found, list):
        for item in found:
            name_styles(item, known)
    elif isinstance(found, dict):
        if found["t"] in ("Div", "Span"):
            _, classes, pairs = found["c"][0]
            pairs += [["custom-style", name] for name in classes if name in known]
        name_styles(found.get("c"), known)


def reference_document(styles: str, paper: str, scratch: Path) -> bytes:
    """Pandoc's own, with our styles in place of its, on numbered pages."""
    default = unpacked(run_pandoc(scratch, "--print-default-data-file=reference.docx"))
    files = {name: content.decode() for name, content in default.items()}
    ours = {style[1]: style[0] for style in STYLE.finditer(styles)}
    files["word/styles.xml"] = STYLE.sub(lambda style: ours.pop(style[1], style[0]), files["word/styles.xml"])
    section = SECTION.format(*PAPER_SIZES[paper])
    files["word/document.xml"] = re.sub(
        r"(?s)<w:sectPr\s*/>|<w:sectPr\b.*</w:sectPr>", section, files["word/document.xml"]
    )
    files["word/footer1.xml"] = FOOTER
    for name, addition in [
        ("word/styles.xml", "".join(ours.values())),
        ("word/_rels/document.xml.rels", FOOTER_LINK),
        ("[Content_Types].xml", FOOTER_TYPE),
    ]:
        before, _, root = files[name].rpartition("</")
        files[name] = f"{before}{addition}</{root}"
    return packed(files)


def unpacked(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files: Mapping[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
