"""Excel and OpenDocument spreadsheets through anydoc, which shows cells as they are formatted. Its OCR is not used."""

import anydoc

from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.archive import DAMAGED, LOCKED
from tutorgraph.sources.readers.inline import finished, literal, pipe_table


def read(upload: SourceFile) -> ParsedFile:
    try:
        blocks = anydoc.to_document(upload.data, anydoc.format_from_extension(upload.suffix)).blocks
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"it unpacks past a limit ({error.limit}); split it") from None
    except anydoc.ConvertError as error:
        raise Unreadable(LOCKED if isinstance(error, anydoc.EncryptedError) else DAMAGED) from None
    return ParsedFile([sheet(block.table) if block.table else Part(words([block]), level=1) for block in blocks])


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
