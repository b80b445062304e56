"""Word documents through Pandoc, after what it would show wrongly has been put right in their XML."""

from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.sources.parts import ParsedFile, SourceFile
from tutorgraph.sources.readers.archive import dublin_core, member, open_archive, repacked, xml_member
from tutorgraph.sources.readers.pandoc_tree import PandocReader, nodes_in, pandoc_tree
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.symbols import FONTS, as_drawn
from tutorgraph.sources.readers.visibility import remove

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{WORD}}}"
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAIN_PART = f'<all><Relationship Type="{RELATED}/officeDocument" Target="word/document.xml"/></all>'.encode()
DELETED = etree.XPath(
    "//w:del[*]|//w:moveFrom[*]|//w:tr[w:trPr/w:del]|//*[local-name()='Fallback']", namespaces={"w": WORD}
)
OLD_EQUATIONS = "its equations from MathType or the old Equation Editor are left out; convert them, or give a PDF"


def read(upload: SourceFile) -> ParsedFile:
    with open_archive(upload.data) as archive:
        styles = {style.get(W + "styleId"): style for style in xml_member(archive, "word/styles.xml").iter(W + "style")}
        names = [name for name in archive.namelist() if name.startswith(("word/document", "word/footn", "word/endn"))]
        texts = {name: as_shown(xml_member(archive, name), styles) for name in names}
        if any("Equation" in one.get("ProgID", "") for root in texts.values() for one in root.iter("{*}OLEObject")):
            upload.warnings.append(OLD_EQUATIONS)
        tree = pandoc_tree(
            repacked({"_rels/.rels": member(archive, "_rels/.rels") or MAIN_PART, **texts}, archive), "docx"
        )
        for span in nodes_in(tree["blocks"], "Span"):
            if span["c"][0][1] in (["chart"], ["diagram"]):  # Pandoc gives only the word CHART or DIAGRAM
                span["c"][1] = []
                upload.warnings.append("its charts and SmartArt are left out; give a PDF to keep them")
        stated = dublin_core(xml_member(archive, "docProps/core.xml"))
        return PandocReader(upload).draft(
            tree, lambda address: keep_picture(member(archive, f"word/{address}")), stated
        )


def as_shown(root: etree._Element, styles: dict[str, etree._Element]) -> etree._Element:
    for node in DELETED(root):
        remove(node)
    for run in list(root.iter("{*}r")):
        formats = formats_of(run, styles)
        switches = [formats[name].get(W + "val") for name in ("vanish", "strike", "dstrike") if name in formats]
        if any(value not in ("0", "false", "off") for value in switches):
            remove(run)
            continue
        font = formats["rFonts"].get(W + "ascii", "") if "rFonts" in formats else ""
        for text in run.iterfind(W + "t"):
            text.text = as_drawn(text.text or "", font)
        for sign in run.findall(W + "sym"):
            if sign.get(W + "font", "").lower() in FONTS:
                sign.tag, sign.text = W + "t", as_drawn(chr(int(sign.get(W + "char"), 16)), sign.get(W + "font"))
        if font.lower() in FONTS:  # or Pandoc would translate it once more
            etree.strip_elements(run, W + "rFonts")
    # Pandoc loses the paragraph in which a text box is anchored.
    for box in reversed(list(root.iter(W + "txbxContent"))):
        anchor = next(box.iterancestors(W + "p"), box)
        for block in reversed(box):
            anchor.addnext(block)
        remove(box)
    etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", *(W + name for name in ("ins", "moveTo", "customXml")))
    return root


def formats_of(run: etree._Element, styles: dict[str, etree._Element]) -> dict[str, etree._Element]:
    """Return a run's properties by name: its own, else its style's, else those of its paragraph's style."""
    holders, paragraph = [run], next(run.iterancestors(W + "p"), run)
    for named in (run.find(f"{W}rPr/{W}rStyle"), paragraph.find(f"{W}pPr/{W}pStyle")):
        while named is not None and (style := styles.get(named.get(W + "val"))) is not None and style not in holders:
            holders.append(style)
            named = style.find(W + "basedOn")
    return {one.tag.removeprefix(W): one for holder in reversed(holders) for one in holder.iterfind(f"{W}rPr/*")}
