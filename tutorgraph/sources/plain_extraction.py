"""A file's visible text, got in the plainest way and without its reader, as a yardstick for that reader."""

import html
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from tutorgraph.sources.decoding import decode
from tutorgraph.sources.parts import SourceFile
from tutorgraph.sources.readers.archive import open_archive, xml_member
from tutorgraph.sources.readers.plain import text_of

UNSHOWN_HTML = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(head|script|style|svg|math|template)\b.*?(?:</\1>|\Z)")
OUTER_MATTER = re.compile(r"epub:type=\"[^\"]*\b(?:frontmatter|backmatter|toc)")
TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# Pictures, addresses, attributes, references and the options of fences.
MARKDOWN_SYNTAX = re.compile(
    r"!\[[^\n]*|\]\([^()\n]*\)|^ *\[[^\]\n]+\]:.*|\{[^{}\n]*\}(?:`[^`\n]*`)?|:\w+:`[^`\n]*`|\[\[[^\[\]\n]*\]\]"
    r"|[@^][\w:-]+|^[ >]*(?:```|~~~|:::|\d+[.)]).*|`r [^`]*`|https?://[^\s<>]+|&#?\w+;|\$[^$\n]*\$",
    re.MULTILINE,
)
LATEX_TOKEN = re.compile(r"(?m)%.*|\\(begin|end)\{([^{}]*)\}|\\(if(?!f\b)|fi\b)|\\.|[{}]|^([^\\%{}$\n]+)$")
PROSE_ENVIRONMENTS = {
    "document",
    "frame",
    "itemize",
    "enumerate",
    "abstract",
    "quote",
    "theorem",
    "definition",
    "proof",
}
# In Office's and OpenDocument's XML, whatever the namespace.
STRUCK = "*[local-name()='vanish' or local-name()='strike' or local-name()='dstrike'][not(@*='0' or @*='false')]"
HIDING = "@*[(local-name()='display' and .='none') or (local-name()='text-line-through-style' and .!='none')]"
UNSHOWN_XML = {"del", "moveFrom", "instrText", "Fallback", "oMath", "annotation", "tracked-changes", "table-of-content"}
UNSHOWN_XML |= {"fld", "posOffset", "align", "desc", "title", "tableStyleId", "attrName", "note-citation"}


def plain_text(upload: SourceFile) -> dict[int | None, str]:
    """Return the text by slide, or all of it under None. It is empty for a format that has no plainer reading."""
    suffix = upload.suffix
    if suffix in (".docx", ".pptx", ".odt", ".epub"):
        return archive_text(upload) if upload.data.startswith(b"PK") else {}
    if suffix in (".md", ".markdown", ".mdx", ".qmd", ".rmd"):
        return {None: markdown_text(text_of(upload))}
    if suffix == ".ipynb":
        cells = json.loads(text_of(upload))["cells"]
        return {None: markdown_text("\n".join("".join(cell.get("source", "")) for cell in cells))}
    if suffix in (".html", ".htm", ".xhtml"):
        return {None: html_text(text_of(upload))}
    if suffix == ".rst":  # whatever it hides is indented
        return {None: "\n".join(re.findall(r"(?m)^\w[^`|<\n]*$", text_of(upload)))}
    return {None: "\n".join(latex_lines(text_of(upload)))} if suffix == ".tex" else {}


def html_text(markup: str) -> str:
    return html.unescape(TAG.sub(" ", UNSHOWN_HTML.sub(" ", markup)))


def markdown_text(source: str) -> str:
    return TAG.sub(" ", MARKDOWN_SYNTAX.sub(" ", UNSHOWN_HTML.sub(" ", source)))


def latex_lines(source: str) -> Iterator[str]:
    """Yield the lines of bare prose, outside any group, condition or environment that might hide them."""
    depth = 0
    for match in LATEX_TOKEN.finditer(source.partition(r"\begin{document}")[2].partition(r"\end{document}")[0]):
        mark = match[3] or (match[1] if match[2] not in PROSE_ENVIRONMENTS else "") or match[0]
        depth = max(0, depth + (mark in ("begin", "if", "{")) - (mark in ("end", "fi", "}")))
        if match[4] and not depth:
            yield match[4]


def archive_text(upload: SourceFile) -> dict[int | None, str]:
    with open_archive(upload.data) as archive:
        xml = partial(xml_member, archive)
        if upload.suffix == ".epub":
            pages = [decode(archive.read(name)) or "" for name in archive.namelist() if re.search(r"\.x?html?$", name)]
            return {None: "\n".join(html_text(page) for page in pages if not OUTER_MATTER.search(page))}
        if upload.suffix == ".pptx":
            files = {link.get("Id"): link.get("Target") for link in xml("ppt/_rels/presentation.xml.rels")}
            ids = xml("ppt/presentation.xml").xpath("//*[local-name()='sldId']/@*[local-name()='id'][namespace-uri()]")
            return {number: xml_text(xml(f"ppt/{files.get(key)}"), set()) for number, key in enumerate(ids, 1)}
        is_word = upload.suffix == ".docx"
        body, styles = map(xml, ("word/document.xml", "word/styles.xml") if is_word else ("content.xml", "styles.xml"))
    query = f"//*[local-name()='style'][*/{STRUCK} or */{HIDING}]/@*[local-name()='styleId' or local-name()='name']"
    return {None: xml_text(body, {*body.xpath(query), *styles.xpath(query)})}


def xml_text(node: Any, hiding_styles: set[str]) -> str:
    name = str(node.tag).rpartition("}")[2]
    if name in UNSHOWN_XML or is_unshown(node, name, hiding_styles):
        return " "
    inside = "".join(xml_text(child, hiding_styles) + (child.tail or "") for child in node)
    return f"{node.text or ''}{inside}{' ' * (name in ('p', 'h', 'br', 'tab', 's', 'line-break'))}"


def is_unshown(node: Any, name: str, hiding_styles: set[str]) -> bool:
    if name not in ("sld", "sp", "grpSp", "graphicFrame", "p", "r", "span", "section"):
        return False
    # Its own attributes and those of its properties, which come first.
    properties = [node, *(node[0].iter() if len(node) and str(node[0].tag).endswith("Pr") else ())]
    for part in properties:
        stated = {key.rpartition("}")[2]: value for key, value in part.items()}
        style = stated.get("style-name") or stated.get("val", "")
        is_struck = str(part.tag).endswith(("}vanish", "strike")) and name == "r" and style not in ("0", "false")
        is_struck |= stated.get("strike", "noStrike") != "noStrike"
        is_hidden = stated.get("show") in ("0", "false") or stated.get("hidden") in ("1", "true")
        is_margin = stated.get("type") in ("ftr", "dt", "sldNum") or style.startswith("TOC")
        if is_struck or is_hidden or is_margin or stated.get("display") == "none" or style in hiding_styles:
            return True
    return False
