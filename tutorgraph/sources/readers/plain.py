"""Plain text, and tables in CSV."""

import csv
import io
import re
from collections import Counter

from tutorgraph.sources.cutting import section_kind
from tutorgraph.sources.decoding import decode
from tutorgraph.sources.limits import MAX_TEXT_BYTES
from tutorgraph.sources.parts import Draft, Part, Unreadable, Upload
from tutorgraph.sources.readers.inline import finished, literal, paragraphs, pipe_table

ITEM = re.compile(r"\s*(?:[-*•]|(\d{1,3})[.)])\s+")
HEADING = re.compile(
    r"#{1,6} +(.+)|(.{2,80})\n[=-]{3,}|((?:chapter|part|lecture|第[\d一二三四五六七八九十]+[章节讲]).{0,60})", re.I
)


def text_of(upload: Upload) -> str:
    if len(upload.data) > MAX_TEXT_BYTES:
        raise Unreadable(f"it holds more than {MAX_TEXT_BYTES // 1_000_000} MB of text; split it")
    text = decode(upload.data)
    if text is None:
        raise Unreadable("it is not text, or its encoding is unknown; save it as UTF-8")
    return text


def read_text(upload: Upload) -> Draft:
    chunks = [chunk for chunk in re.split(r"\n\s*\n|\f", re.sub(r"(?m)[ \t]+$", "", text_of(upload))) if chunk.strip()]
    return Draft([part for chunk in chunks for part in chunk_parts(chunk.strip(), alone=len(chunks) == 1)])


def chunk_parts(chunk: str, *, alone: bool) -> list[Part]:
    first, _, rest = chunk.partition("\n")
    heading = HEADING.fullmatch(chunk)
    if heading and not alone and not chunk.endswith((".", "。")):
        level = len(chunk) - len(chunk.lstrip("#")) or (1 if chunk.endswith("=") else 2)
        return [Part(finished(literal(heading[heading.lastindex or 0])), level=level)]
    if section_kind(first) and not alone:
        return [Part(finished(first), level=2), *(chunk_parts(rest, alone=True) if rest else [])]
    lead, *items = re.split(r"(?m)^(?= *(?:[-*•]|\d{1,3}[.)]) )", chunk)
    lines = [f"{m[1] + '.' if m[1] else '-'} {finished(literal(i[m.end() :]))}" for i in items if (m := ITEM.match(i))]
    return paragraphs(literal(lead)) + ([Part("\n".join(lines))] if lines else [])


def read_csv(upload: Upload) -> Draft:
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
    return Draft([*titles, Part(pipe_table(rows[header:]), whole=True)] if used else [])


def rows_of(text: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return [row for row in rows if any(cell.strip() for cell in row)]


def regularity(sample: str, delimiter: str) -> int:
    """How many rows this delimiter cuts into the same number of cells."""
    return max(Counter(len(row) for row in rows_of(sample, delimiter) if len(row) > 1).values(), default=0)
