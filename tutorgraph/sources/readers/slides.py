"""PowerPoint: each shown slide's title, text, equations, tables, charts and pictures."""

import io
import re
import unicodedata
from dataclasses import replace
from html import escape
from typing import Any

from lxml import etree  # type: ignore[import-untyped]
from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from tutorgraph.sources.limits import MAX_PAGES
from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED, dublin_core, open_archive, repacked, xml_member
from tutorgraph.sources.readers.inline import formula
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pandoc_tree import nodes_in, pandoc_tree
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.slide_layout import reading_order
from tutorgraph.sources.readers.symbols import as_drawn
from tutorgraph.sources.readers.tree import Tree, parse_html
from tutorgraph.sources.readers.visibility import remove
from tutorgraph.sources.readers.word import MAIN_PART, OLD_EQUATIONS, RELATED, WORD, W

MATH_ITALIC = re.compile("[\U0001d434-\U0001d467\U0001d6e2-\U0001d715ℎ]")
BROKEN_SENTENCE = re.compile(
    r"((?: [^\s<>]+){4}(?<=[\w,]))</p><p>(?=[a-z]+\b(?![.)=]))"
)  # by the Enter key, to fit its box
FURNITURE = ("sldNum", "ftr", "dt", "hdr")


def read(upload: SourceFile) -> ParsedFile:
    with open_archive(upload.data) as archive:
        stated = dublin_core(xml_member(archive, "docProps/core.xml"))
    try:
        deck = Presentation(io.BytesIO(upload.data))
    except (KeyError, ValueError):
        raise Unreadable(DAMAGED) from None
    if len(deck.slides) > MAX_PAGES:
        raise Unreadable(f"it has {len(deck.slides):,} slides and the limit is {MAX_PAGES:,}; split it")
    slides = {page: one for page, one in enumerate(deck.slides, 1) if one.element.get("show") not in ("0", "false")}
    notes = {page: one.notes_slide for page, one in slides.items() if upload.notes and one.has_notes_slide}
    write_equations([one.element for one in (*slides.values(), *notes.values())])
    parts = []
    for page, slide in slides.items():
        if any("Equation" in one.get("progId", "") for one in slide.element.iter("{*}oleObj")):
            upload.warnings.append(OLD_EQUATIONS)
        markup = shapes_html([shape for shape in slide.shapes if is_on_slide(shape, deck)])
        upload.omitted += [" ".join(one.element.itertext()) for one in slide.shapes if not is_on_slide(one, deck)]
        if page in notes and (spoken := notes[page].notes_placeholder) is not None:
            markup += paragraphs_html(spoken.element)
        parts += [replace(part, page=page) for part in Tree(parse_html(markup), lambda asset: asset).parts()]
    return described(parts, stated)


def write_equations(slides: list[etree._Element]) -> None:
    """Give each equation its LaTeX. They are in Word's notation, so Pandoc gets them as a Word document."""
    document = etree.Element(W + "document", nsmap={"w": WORD, "m": RELATED.replace("relationships", "math")})
    body, holders = etree.SubElement(document, W + "body"), []
    for slide in slides:
        # A shape with an equation is wrapped together with a picture of it, and python-pptx passes over both.
        etree.strip_elements(slide, "{*}Fallback", with_tail=False)
        etree.strip_tags(slide, "{*}AlternateContent", "{*}Choice")
        for run in slide.xpath(".//*[*[@strike and @strike!='noStrike'][local-name()='rPr']]"):
            remove(run)
        for holder in slide.findall(".//{*}p/{*}m"):
            for text in holder.iter("{*}t"):
                text.text = MATH_ITALIC.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), text.text or "")
            paragraph = etree.SubElement(body, W + "p")
            etree.SubElement(etree.SubElement(paragraph, W + "r"), W + "t").text = "x"  # so that it is never empty
            paragraph.extend(holder)
            holders.append(holder)
    if holders:
        tree = pandoc_tree(repacked({"_rels/.rels": MAIN_PART, "word/document.xml": document}), "docx")
        for holder, block in zip(holders, tree["blocks"], strict=True):
            found = [node["c"] for node in nodes_in(block, "Math")]
            holder.set("latex", "".join(formula(latex, display=style["t"] == "DisplayMath") for style, latex in found))


def is_on_slide(shape: Any, deck: Any) -> bool:
    spans = ((shape.left, shape.width, deck.slide_width), (shape.top, shape.height, deck.slide_height))
    return all(not (start and size and room) or -size < start < room for start, size, room in spans)


def placeholder_type(shape: Any) -> str:
    return str(shape.element.find("*/*/{*}ph").get("type", "body")) if shape.is_placeholder else ""


def shapes_html(shapes: list[Any]) -> str:
    shown = [one for one in shapes if not one.element.xpath("*/p:cNvPr[@hidden='1' or @hidden='true']")]
    written = [(one, markup) for one in shown if placeholder_type(one) not in FURNITURE and (markup := shape_html(one))]
    markups = {id(shape): markup for shape, markup in written}
    titles = [shape for shape, markup in written if markup.startswith("<h")]
    return "".join(markups[id(one)] for one in titles + reading_order([one for one, _ in written if one not in titles]))


def shape_html(shape: Any) -> str:
    kind, node = placeholder_type(shape), shape.element
    if isinstance(shape, GroupShape):
        return shapes_html(list(shape.shapes))
    if kind in ("title", "ctrTitle"):
        return "<h{0}>{1}</h{0}>".format(1 + (kind == "title"), " ".join(map(line_html, node.iter("{*}p"))))
    if shape.has_text_frame:
        return paragraphs_html(node, bulleted=kind not in ("", "subTitle"))
    if getattr(shape, "has_table", False):
        return table_html([row.findall("{*}tc") for row in node.iter("{*}tr")])
    if getattr(shape, "has_chart", False):
        return chart_html(parse_xml(shape.chart_part.blob))
    return "".join(embedded_html(shape, one) for one in node.iter("{*}blip", "{*}relIds"))


def line_html(paragraph: etree._Element) -> str:
    return "".join(map(run_html, paragraph)).replace("</sup><sup>", "").replace("</sub><sub>", "").strip()


def run_html(run: etree._Element) -> str:
    font, symbols = ("".join(run.xpath(f"*/*[local-name()='{name}']/@typeface")) for name in ("latin", "sym"))
    text = escape(as_drawn(run.findtext("{*}t", " " * run.tag.endswith("}br")), font, symbols or "symbol"))
    if text.isspace() and len(text) > 2 and run.xpath("*[@u and @u!='none']"):
        return " ____ "  # a blank to fill in
    shift = "".join(run.xpath("*/@baseline")).strip("0%") if run.tag.endswith("}r") else ""
    tag = "sub" if shift.startswith("-") else "sup"
    return str(run.get("latex") or (re.sub(r"\S(?:.*\S)?", rf"<{tag}>\g<0></{tag}>", text) if shift else text))


def paragraphs_html(node: etree._Element, *, bulleted: bool = False) -> str:
    lines = [(paragraph, text) for paragraph in node.iter("{*}p") if (text := line_html(paragraph))]
    markup, lists = "", list[tuple[int, str]]()  # the level and tag of each list that is open
    for paragraph, text in lines:
        marks = {etree.QName(one).localname: one for one in paragraph.iterfind("{*}pPr/*")}
        level = int("".join(paragraph.xpath("*/@lvl")) or 0)
        tag = "ol" if "buAutoNum" in marks else "ul" if "buChar" in marks or (bulleted and len(lines) > 1) else ""
        tag = "" if "buNone" in marks else tag
        while lists and lists[-1][0] >= level and lists[-1] != (level, tag):
            markup += f"</li></{lists.pop()[1]}>"
        if tag and (level, tag) not in lists:
            lists.append((level, tag))
            markup += f'<{tag} start="{escape(marks["buAutoNum"].get("startAt", "1")) if tag == "ol" else 1}">'
        markup += f"<li>{text}" if tag else f"<p>{text}</p>"
    markup = BROKEN_SENTENCE.sub(r"\1 ", markup)
    return markup + "".join(f"</li></{tag}>" for _, tag in reversed(lists))


def table_html(rows: list[list[etree._Element]]) -> str:
    def cell_html(cell: etree._Element) -> str:
        spans = f'colspan="{int(cell.get("gridSpan", 1))}" rowspan="{int(cell.get("rowSpan", 1))}"'
        covered = {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
        return "" if covered else f"<td {spans}>{paragraphs_html(cell)}</td>"

    return f"<table>{''.join('<tr>' + ''.join(map(cell_html, row)) + '</tr>' for row in rows)}</table>"


def chart_html(chart: etree._Element) -> str:
    markup = "".join(f"<p><b>{line_html(title)}</b></p>" for title in chart.iterfind("{*}chart/{*}title//{*}p"))
    for series in chart.iter("{*}ser"):
        name, labels, values = (
            [f"<td>{escape(v.text or '')}" for v in series.iterfind(f"{{*}}{tag}//{{*}}v")]
            for tag in ("tx", "cat", "val")
        )
        if labels and len(labels) == len(values):
            markup += f"<table><tr><td>{''.join(labels)}<tr>{name[0] if name else '<td>'}{''.join(values)}</table>"
    return markup


def embedded_html(shape: Any, node: etree._Element) -> str:
    """A picture, or the words of a SmartArt diagram."""
    key = node.get(f"{{{RELATED}}}embed") or node.get(f"{{{RELATED}}}dm")
    if key not in shape.part.rels or shape.part.rels[key].is_external:
        return ""
    data = shape.part.related_part(key).blob
    if node.tag.endswith("relIds"):
        return paragraphs_html(parse_xml(data), bulleted=True)
    alt = shape.element.find(".//{*}cNvPr").get("descr", "").partition("Description automatically generated")[0]
    return f'<img src="{asset}" alt="{escape(alt)}">' if (asset := keep_picture(data)) else ""
