"""Plain text, and tables in CSV."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from tutorgraph.sources.chunking import size
from tutorgraph.sources.decoding import decode
from tutorgraph.sources.includes import included_file
from tutorgraph.sources.limits import MAX_TEXT_BYTES
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile, Unreadable
from tutorgraph.sources.readers.inline import finished, literal, paragraphs, pipe_table
from tutorgraph.sources.sections import section_kind

ITEM = re.compile(r"\s*(?:[-*•]|(\d{1,3})[.)])\s+")
MARKED_HEADING = re.compile(r"(?:(#{1,6}) +(.{1,120})|(.{2,120})\n([=-])\4{2,})$", re.MULTILINE)


def text_of(upload: SourceFile) -> str:
    if len(upload.data) > MAX_TEXT_BYTES:
        raise Unreadable(f"it holds more than {MAX_TEXT_BYTES // 1_000_000} MB of text; split it")
    text = decode(upload.data)
    if text is None:
        raise Unreadable("it is not text, or its encoding is unknown; save it as UTF-8")
    return text


def included_text(address: str | Path, upload: SourceFile, charset: str = "") -> tuple[Path, str] | None:
    """Return the real path and the text of a file that the document includes, if it may."""
    path = included_file(address, upload)
    return (path, decode(path.read_bytes(), charset) or "") if path else None


def read_text(upload: SourceFile) -> ParsedFile:
    chunks = [
        chunk
        for chunk in re.split(r"\n\s*\n|\f", "\n".join(line.rstrip(" \t") for line in text_of(upload).split("\n")))
        if chunk.strip()
    ]
    chunks = [chunk.strip() for chunk in chunks]
    parts: list[Part] = []
    for place, chunk in enumerate(chunks):
        parts += titled(chunk, chunks[place + 1 : place + 3], first=not place) or body_parts(chunk)
    return ParsedFile(parts)


def titled(chunk: str, following: list[str], *, first: bool) -> list[Part]:
    """A heading, if the chunk looks like one or opens with one such as "References"."""
    line, _, rest = chunk.partition("\n")
    if marked := MARKED_HEADING.match(chunk):
        level = len(marked[1] or "") or (1 if marked[4] == "=" else 2)
        return [Part(finished(literal(marked[2] or marked[3])), level), *body_parts(chunk[marked.end() :])]
    if rest and section_kind(line):
        return [Part(finished(line), 2), *body_parts(rest)]
    bare = (
        not rest
        and size(line) < 13
        and line[0].isalnum()
        and not line[0].islower()
        and (line[-1].isalnum() or line[-1] in "?？)")
    )
    if following and (section_kind(chunk) or (bare and any(size(text) > 12 for text in following[: 1 + first]))):
        return [Part(finished(literal(line)), 1 if first else 2)]
    return []


def body_parts(chunk: str) -> list[Part]:
    lead, *items = re.split(r"(?m)^(?= *(?:[-*•]|\d{1,3}[.)]) )", chunk)
    marks = [(item, mark) for item in items if (mark := ITEM.match(item))]
    lines = [f"{mark[1] + '.' if mark[1] else '-'} {finished(literal(item[mark.end() :]))}" for item, mark in marks]
    return paragraphs(literal(lead)) + ([Part("\n".join(lines))] if lines else [])


def read_csv(upload: SourceFile) -> ParsedFile:
    text = text_of(upload)
    csv.field_size_limit(MAX_TEXT_BYTES)
    declared = re.match(r'"?sep=(.)"?\n', text)
    text = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else max("\t;,|", key=lambda sign: regularity(text[:50_000], sign))
    rows = [[finished(literal(cell)) for cell in row] for row in rows_of(text, delimiter)]
    width = max((len(row) for row in rows), default=0)
    used = [column for column in range(width) if any(column < len(row) and row[column] for row in rows)]
    rows = [[row[column] if column < len(row) else "" for column in used] for row in rows]
    # Lines of one cell above the header are the table's title.
    header = next((number for number, row in enumerate(rows[:10]) if sum(map(bool, row)) > 1), 0)
    titles = [Part("".join(row)) for row in rows[:header]]
    return ParsedFile([*titles, Part(pipe_table(rows[header:]), whole=True)] if used else [])


def rows_of(text: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return [row for row in rows if any(cell.strip() for cell in row)]


def regularity(sample: str, delimiter: str) -> int:
    """How many rows this delimiter cuts into the same number of cells."""
    return max(Counter(len(row) for row in rows_of(sample, delimiter) if len(row) > 1).values(), default=0)
