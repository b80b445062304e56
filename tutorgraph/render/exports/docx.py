"""A Word document with real equations, and named styles that a user can change."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from tutorgraph.pandoc import run_pandoc
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.pandoc import convert, prepare
from tutorgraph.render.exports.tree import PandocTree, div, node, text
from tutorgraph.render.exports.typesetter import LAYOUT
from tutorgraph.sources.own_output import EXPORT_MARK
from tutorgraph.state.document import Book, Report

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
A4 = """<w:sectPr><w:footerReference w:type="default" r:id="rId900"/><w:pgSz w:w="11906" w:h="16838"/>
<w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/>
</w:sectPr>"""


def docx(manuscript: Manuscript, scratch: Path) -> bytes:
    document = manuscript.document
    tree = PandocTree(manuscript, with_quotes=isinstance(document, Report))
    prepare(tree, scratch)
    # Links, because a contents field stays empty until Word is allowed to update it.
    contents = [div("box-title", [node("Para", [text(manuscript.label("contents"))])]), div("contents", tree.contents)]
    blocks = [*tree.description, *tree.notices, *contents, *tree.body]
    styles = (LAYOUT / "word.xml").read_text(encoding="utf-8")
    name_styles(blocks, set(STYLE.findall(styles)))
    if not isinstance(document, Book):
        styles = styles.replace("<w:pageBreakBefore/>", "")
    (scratch / "styles.docx").write_bytes(reference_document(styles, scratch))
    meta = {"title": node("MetaInlines", tree.title), "lang": node("MetaString", tree.language)}
    meta["keywords"] = {"t": "MetaList", "c": [node("MetaInlines", [text(EXPORT_MARK)])]}
    files = unpacked(convert(blocks, meta, "docx", scratch, "--reference-doc=styles.docx"))
    files["word/document.xml"] = LONE_SIGN.sub(AS_TEXT, files["word/document.xml"])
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


def reference_document(styles: str, scratch: Path) -> bytes:
    """Pandoc's own, with our styles in place of its, on numbered A4 pages."""
    default = unpacked(run_pandoc(scratch, "--print-default-data-file=reference.docx"))
    files = {name: content.decode() for name, content in default.items()}
    ours = {style[1]: style[0] for style in STYLE.finditer(styles)}
    files["word/styles.xml"] = STYLE.sub(lambda style: ours.pop(style[1], style[0]), files["word/styles.xml"])
    files["word/document.xml"] = re.sub(r"(?s)<w:sectPr\s*/>|<w:sectPr\b.*</w:sectPr>", A4, files["word/document.xml"])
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
