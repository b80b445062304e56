"""Excel and OpenDocument spreadsheets through anydoc, which shows cells as they are formatted. Its OCR is not used."""

from collections.abc import Iterable, Iterator

import anydoc
from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED, LOCKED, dublin_core, open_archive, repacked, xml_member
from tutorgraph.sources.readers.inline import finished, literal, pipe_table
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.visibility import remove

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def read(upload: SourceFile) -> ParsedFile:
    data = without_hidden_cells(upload.data) if upload.suffix == ".ods" else upload.data
    try:
        blocks = anydoc.to_document(data, anydoc.format_from_extension(upload.suffix)).blocks
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"it unpacks past a limit ({error.limit}); split it") from None
    except anydoc.ConvertError as error:
        raise Unreadable(LOCKED if isinstance(error, anydoc.EncryptedError) else DAMAGED) from None
    with open_archive(upload.data) as archive:
        stated = dublin_core(xml_member(archive, "meta.xml" if upload.suffix == ".ods" else "docProps/core.xml"))
    return described([sheet(one.table) if one.table else Part(words([one]), level=1) for one in blocks], stated)


def without_hidden_cells(data: bytes) -> bytes:
    """Anydoc leaves out what an Excel file hides, but not what an OpenDocument file does."""
    with open_archive(data) as archive:
        content = xml_member(archive, "content.xml")
        hiding = content.xpath("//*[*/@*[local-name()='display'] = 'false']/@*[local-name()='name']")
        for table in list(content.iter(TABLE + "table")):
            unseen = [span for span, column in spans(table.iter(TABLE + "table-column")) if is_collapsed(column)]
            for row in table.iter(TABLE + "table-row"):
                for span, cell in spans(row):
                    if is_collapsed(row) or any(span.start in columns for columns in unseen):
                        cell[:], cell.attrib[VALUE_TYPE] = [], "void"
            if table.get(TABLE + "style-name") in hiding:
                remove(table)
        return repacked({"content.xml": content}, archive)


def is_collapsed(line: etree._Element) -> bool:
    return bool(line.get(TABLE + "visibility", "visible") != "visible")


def spans(nodes: Iterable[etree._Element]) -> Iterator[tuple[range, etree._Element]]:
    """Yield each cell or column with the numbers of the columns that it stands for."""
    end = 0
    for node in nodes:
        yield range(end, end := end + int(node.get(TABLE + "number-columns-repeated", 1))), node


def sheet(table: anydoc.Table) -> Part:
    rows = [[words(slot.cell.blocks) if slot.cell else "" for slot in row] for row in table.grid]
    rows = list(filter(any, rows))
    return Part(pipe_table(rows) if rows else "", whole=True)


def words(blocks: list[anydoc.Block]) -> str:
    return finished(literal(" ".join(map(run_text, (block.content for block in blocks)))))


def run_text(runs: list[anydoc.Inline] | None) -> str:
    return "".join(
        run.text or run_text(run.content) or " " for run in runs or [] if not (run.style and run.style.strike)
    )
