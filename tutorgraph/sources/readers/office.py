"""Word, OpenDocument, RTF and spreadsheets, through anydoc's document model. Its hosted OCR is never called."""

from html import escape

import anydoc

from tutorgraph.sources.parts import ParsedFile, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED, LOCKED, dublin_core, open_archive, xml_member
from tutorgraph.sources.readers.inline import formula
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import keep_picture
from tutorgraph.sources.readers.tree import Tree, element, parse_html


def read(upload: SourceFile) -> ParsedFile:
    stated: dict[str, object] = {}
    if upload.data.startswith(b"PK"):
        with open_archive(upload.data) as archive:
            stated = dublin_core(xml_member(archive, "meta.xml" if "od" in upload.suffix else "docProps/core.xml"))
    try:
        document = anydoc.to_document(
            upload.data, anydoc.format_from_bytes(upload.data) or anydoc.format_from_extension(upload.suffix)
        )
    except anydoc.EncryptedError:
        raise Unreadable(LOCKED) from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"it unpacks past a limit ({error.limit}); split it") from None
    except anydoc.ConvertError:
        raise Unreadable(DAMAGED) from None
    notes = {note.id: note.blocks for note in document.notes}
    markup = Markup(notes).blocks(document.blocks)
    assets = {str(asset.id): asset for asset in document.assets}
    tree = Tree(parse_html(markup), lambda key: keep_picture(assets[key].data) if key in assets else None)
    return described(tree.parts(), stated)


class Markup:
    """The document as HTML. A footnote follows the paragraph that refers to it."""

    def __init__(self, notes: dict[str, list[anydoc.Block]]) -> None:
        self.notes = notes

    def blocks(self, blocks: list[anydoc.Block] | None) -> str:
        return "".join(map(self.block, blocks or []))

    def block(self, block: anydoc.Block) -> str:
        if block.list:
            tag = "ul" if block.list.marker == "bullet" else "ol"
            items = "".join(f"<li>{self.blocks(item.blocks)}</li>" for item in block.list.items)
            return f'<{tag} start="{block.list.start}">{items}</{tag}>'
        if block.table:
            return self.table(block.table)
        if block.kind == "code_block":
            return f'<pre class="language-{escape(block.lang or "")}">{escape(block.text or "")}</pre>'
        if block.kind == "math":
            return element("p", formula(block.text or "", display=True))
        tag = f"h{block.level}" if block.kind == "heading" else "p"
        notes = [self.blocks(self.notes.pop(run.note_id, None)) for run in block.content or [] if run.note_id]
        return f"<{tag}>{self.inlines(block.content)}</{tag}>{self.blocks(block.blocks)}{''.join(notes)}"

    def table(self, table: anydoc.Table) -> str:
        rows = [[slot.cell for slot in row if slot.cell] for row in table.grid]
        if table.kind == "layout":
            return "".join(self.blocks(cell.blocks) for row in rows for cell in row)
        shape = '<td colspan="{0.col_span}" rowspan="{0.row_span}">{1}</td>'
        lines = ["".join(shape.format(cell, self.blocks(cell.blocks)) for cell in row) for row in rows]
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"

    def inlines(self, runs: list[anydoc.Inline] | None) -> str:
        # Word cuts text into runs at whim, and `**a****b**` is not bold.
        return "".join(map(self.inline, runs or [])).replace("</b><b>", "").replace("</i><i>", "")

    def inline(self, run: anydoc.Inline) -> str:
        if run.kind == "math":
            return formula(run.text or "")
        if run.kind == "link":
            return f'<a href="#">{self.inlines(run.content)}</a>'
        if run.source:
            alt = (run.alt or "").partition("Description automatically generated")[0]
            return f'<img src="{run.source.asset_id}" alt="{escape(alt)}">'
        if run.style and (tag := "code" if run.style.code else "b" if run.style.bold else "i" * run.style.italic):
            return element(tag, run.text or "")
        return "<br>" if run.kind == "line_break" else escape(run.text or "")
