"""OpenDocument text through Pandoc, after what it would show wrongly has been put right in its XML."""

from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import LOCKED, dublin_core, member, open_archive, repacked, xml_member
from tutorgraph.sources.readers.pandoc_tree import PandocReader, nodes_in, pandoc_tree
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.symbols import as_drawn
from tutorgraph.sources.readers.visibility import remove

TEXT, STYLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "style"))
NEVER_SHOWN = ("{*}annotation", TEXT + "tracked-changes", TEXT + "table-of-content")
NOT_FIELDS = {TEXT + name for name in ("s", "a", "note", "tab", "line-break")}


def read(upload: SourceFile) -> ParsedFile:
    with open_archive(upload.data) as archive:
        if b"encryption-data" in member(archive, "META-INF/manifest.xml"):
            raise Unreadable(LOCKED)
        content = xml_member(archive, "content.xml")
        styles = [*xml_member(archive, "styles.xml").iter(STYLE + "style"), *content.iter(STYLE + "style")]
        for body in content.iterfind("{*}body"):
            remove_unseen(body, {style.get(STYLE + "name"): style for style in styles})
        simplify(content)
        tree = pandoc_tree(repacked({"content.xml": content}, archive), "odt")
        for paragraph in nodes_in(tree["blocks"], "Para", "Plain"):  # to Pandoc, every formula here is displayed
            for formula in nodes_in(paragraph, "Math") if any(nodes_in(paragraph, "Str")) else ():
                formula["c"][0]["t"] = "InlineMath"
        stated = dublin_core(xml_member(archive, "meta.xml"))
        return PandocReader(upload).draft(tree, lambda name: keep_picture(member(archive, name)), stated, titled=False)


def remove_unseen(node: etree._Element, styles: dict[str, etree._Element], font: str = "") -> None:
    formats: dict[str, str] = {}
    style, ancestors = styles.get(node.get(TEXT + "style-name")), []
    while style is not None and style not in ancestors:
        formats = {key: value for one in style.iter(STYLE + "text-properties") for key, value in one.items()} | formats
        ancestors.append(style)
        style = styles.get(style.get(STYLE + "parent-style-name"))
    formats |= node.attrib
    hidden = formats.get(TEXT + "display") == "none" or formats.get(TEXT + "is-hidden") == "true"
    hidden |= node.find(f"{TEXT}hidden-paragraph[@{TEXT}is-hidden='true']") is not None
    if hidden or formats.get(STYLE + "text-line-through-style", "none") != "none":
        remove(node)
        return
    font = formats.get(STYLE + "font-name", font).rstrip("0123456789")  # a second use of Symbol is named Symbol1
    node.text = node.text and as_drawn(node.text, font)
    for child in node:
        child.tail = child.tail and as_drawn(child.tail, font)
    for child in node.findall("*"):
        remove_unseen(child, styles, font)


def simplify(content: etree._Element) -> None:
    """Pandoc passes over fields, and over text boxes that hold no picture."""
    etree.strip_elements(content, *NEVER_SHOWN, with_tail=False)
    for paragraph in content.iter(TEXT + "p", TEXT + "h", TEXT + "span", TEXT + "a"):
        for field in paragraph.iterfind(TEXT + "*"):
            field.tag = field.tag if field.tag in NOT_FIELDS else TEXT + "span"
    for box in reversed(list(content.iter("{*}text-box", "{*}custom-shape"))):
        if box.find(".//{*}image") is None:
            anchor = next(box.iterancestors(TEXT + "p", TEXT + "h"), box.getparent() if "box" in box.tag else box)
            for block in reversed(box):
                anchor.addnext(block)
