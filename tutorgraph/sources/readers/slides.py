"""PowerPoint: each slide's title, shapes, tables, charts and the speaker's notes."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from tutorgraph.sources.limits import MAX_PAGES
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED, dublin_core, open_archive, xml_member
from tutorgraph.sources.readers.inline import finished, literal, pipe_table
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.state.passages import Image

FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER)


def read(upload: SourceFile) -> ParsedFile:
    with open_archive(upload.data) as archive:
        stated = dublin_core(xml_member(archive, "docProps/core.xml"))
    try:
        slides = Presentation(io.BytesIO(upload.data)).slides
    except (KeyError, ValueError):
        raise Unreadable(DAMAGED) from None
    if len(slides) > MAX_PAGES:
        raise Unreadable(f"it has {len(slides):,} slides and the limit is {MAX_PAGES:,}; split it")
    parts = [replace(part, page=page) for page, slide in enumerate(slides, 1) for part in slide_parts(slide)]
    return described(parts, stated)


def clean(text: str) -> str:
    return finished(literal(text))


def slide_parts(slide: Any) -> Iterator[Part]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame and (text := clean(title.text)):
        yield Part(text, level=1 if title.placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE else 2)
    yield from shapes_parts([shape for shape in slide.shapes if shape != title])
    # PowerPoint wraps a shape that holds an equation, and python-pptx then passes over it.
    for paragraph in slide.element.iterfind(".//{*}Choice//{*}p"):
        if text := clean("".join(node.text or "" for node in paragraph.iter("{*}t"))):
            yield Part(text)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
        yield from (Part(text) for paragraph in notes.paragraphs if (text := clean(paragraph.text)))


def shapes_parts(shapes: list[Any]) -> Iterator[Part]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.is_placeholder and shape.placeholder_format.type in FURNITURE:
            continue
        if isinstance(shape, GroupShape):
            yield from shapes_parts(list(shape.shapes))
        elif shape.has_text_frame:
            yield from text_parts(shape)
        elif getattr(shape, "has_table", False):
            yield Part(pipe_table([[clean(cell.text) for cell in row.cells] for row in shape.table.rows]), whole=True)
        elif getattr(shape, "has_chart", False):
            yield from chart_parts(shape.chart)
        else:
            yield from embedded_parts(shape)


def text_parts(shape: Any) -> list[Part]:
    lines = [(paragraph.level, text) for paragraph in shape.text_frame.paragraphs if (text := clean(paragraph.text))]
    if len(lines) < 2 or not (shape.is_placeholder or shape.element.findall(".//{*}buChar")):
        return [Part(text) for _, text in lines]
    return [Part("\n".join(f"{'  ' * max(0, level - lines[0][0])}- {text}" for level, text in lines))]


def chart_parts(chart: Any) -> Iterator[Part]:
    if chart.has_title and (title := clean(chart.chart_title.text_frame.text)):
        yield Part(f"**{title}**")
    for series in chart.part._element.iter("{*}ser"):
        name, labels, values = (
            [clean(v.text or "") for v in series.iterfind(f"{{*}}{tag}//{{*}}v")] for tag in ("tx", "cat", "val")
        )
        if labels and len(labels) == len(values):
            yield Part(pipe_table([["", *labels], [" ".join(name), *values]]), whole=True)


def embedded_parts(shape: Any) -> Iterator[Part]:
    """A picture, or the words of a SmartArt diagram."""
    related = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
    for node in shape.element.iter("{*}blip", "{*}relIds"):
        key = node.get(related + "embed") or node.get(related + "dm")
        if key not in shape.part.rels or shape.part.rels[key].is_external:
            continue
        data = shape.part.related_part(key).blob
        if node.tag.endswith("relIds"):
            lines = ["".join(paragraph.itertext()).strip() for paragraph in parse_xml(data).iter("{*}p")]
            yield Part("\n".join(f"- {clean(line)}" for line in lines if line))
        elif asset := keep_picture(data):
            yield Part("", image=Image(asset, clean(shape.element.find(".//{*}cNvPr").get("descr", ""))))
