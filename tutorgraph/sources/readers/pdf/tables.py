"""Tables: where rules mark one out, and its rows, if they can be told for certain."""

import re
from itertools import groupby, pairwise

from tutorgraph.sources.readers.pdf.boxes import Rect, around, clusters
from tutorgraph.sources.readers.pdf.glyphs import UNKNOWN
from tutorgraph.sources.readers.pdf.layout import ALGORITHM, CAPTION, ITEM
from tutorgraph.sources.readers.pdf.lines import Line

NUMBER = re.compile(r"[\W\d]*\d[\W\d]*")
Row = list[Line]


def ruled_tables(lines: list[Line], rules: list[Rect]) -> list[list[Rect]]:
    """For each table, the bands between its horizontal rules, from the top."""
    level = [rule for rule in clusters((rule for rule in rules if rule.width > rule.height), 0.8) if rule.width > 50]
    upright = [rule for rule in rules if rule.width < rule.height]
    tables: list[list[Rect]] = []
    while level:
        widest = max(level, key=lambda rule: rule.width)
        alike = [rule for rule in level if abs(rule.left - widest.left) + abs(rule.right - widest.right) < 6]
        level = [rule for rule in level if rule not in alike]
        bands = [around(pair) for pair in pairwise(sorted(alike, key=lambda rule: -rule.top))]
        if any(ALGORITHM.match(line.text) and band.holds(line.box) for band in bands for line in lines):
            continue
        for tabular, run in groupby(bands, lambda band: is_tabular(band, lines, upright)):
            box = around(found := list(run))
            rows = by_baseline([line for line in lines if box.holds(line.box)])
            if tabular and sum(len(row) > 1 for row in rows) > 1:
                tables += [] if any(around(table).touches(box) for table in tables) else [found]
    return tables


def is_tabular(band: Rect, lines: list[Line], upright: list[Rect]) -> bool:
    inside = [line for line in lines if band.holds(line.box)]
    if any(CAPTION.match(line.text) or line.role or line.box.width > band.width + 5 for line in inside):
        return False
    rows = by_baseline(inside)
    divided = sum(len(row) > 1 and min(cell.words for cell in row) < 6 for row in rows)
    walled = any(band.grown(-5, 0).touches(rule) and rule.height > 0.7 * band.height for rule in upright)
    return walled or band.height < 25 or 4 * divided >= max(1, len(rows))


def unruled_tables(lines: list[Line]) -> list[list[Line]]:
    """Three or more neighbouring lines that gaps divide, where the gaps line up."""

    def is_row(line: Line) -> bool:
        return len(line.cells) > 1 and not (line.mono or line.level or ITEM.match(line.text) or is_equation(line))

    runs = [list(run) for divided, run in groupby(lines, is_row) if divided]
    return [run for run in runs if len(run) > 2 and columns_of(by_baseline(run))]


def is_equation(line: Line) -> bool:
    return "=" in line.cells[0].text or re.fullmatch(r"\([\d.]+[a-z]?\)", line.cells[1].text) is not None


def by_baseline(lines: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for cell in sorted((cell for line in lines for cell in line.cells or [line]), key=lambda cell: -cell.y):
        if rows and rows[-1][0].y - cell.y < 0.35 * cell.size:
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [sorted(row, key=lambda cell: cell.left) for row in rows]


def columns_of(rows: list[Row]) -> list[Rect]:
    """From the fullest rows, since empty and merged cells leave no trace. None, if they disagree."""
    most = max(map(len, rows))
    columns = [around(row[place].box for row in rows if len(row) == most) for place in range(most)]
    return [] if any(one.shares_column(other) for one, other in pairwise(columns)) else columns


def grid(lines: list[Line], bands: list[Rect]) -> list[list[str]] | None:
    """The cells' texts under one row of headers; None unless each has a certain place."""
    rows = by_baseline(lines)
    columns = columns_of(rows)
    if not columns or any(line.stacked or UNKNOWN in line.text for line in lines):
        return None
    depth = header_depth(rows, columns)
    header = [""] * len(columns)
    for heads in rows[:depth]:
        if not (covered := (places_of if heads is rows[depth - 1] else spans_of)(heads, columns)):
            return None
        for place, cell in covered.items():
            header[place] += f"\n{cell.text}"
    table = [header]
    for _, group in groupby(rows[depth:], lambda row: [band.holds(row[0].box) for band in bands]):
        placed = [places_of(row, columns) for row in group]
        starts = [row for row in placed if 0 in row and not row[0].text[0].islower()]
        numbers = [place for row in placed for place, cell in row.items() if NUMBER.fullmatch(cell.text)]
        one_row = len(bands) > 2 and len(starts) < 2 and len(numbers) == len(set(numbers))
        for number, row in enumerate(placed):
            wrapped = len(row) < len(columns) and all(cell.text[0].islower() for cell in row.values())
            if not row or (len(row) == 1 < len(columns) - 1 and not (one_row or wrapped or row.get(0))):
                return None
            if not number or not (one_row or wrapped):
                if not one_row and 0 not in row and len(row) < len(columns) - 1:
                    return None
                table.append([""] * len(columns))
            for place, cell in row.items():
                table[-1][place] += f"\n{cell.text}"
    # A label that is centred on several rows stands on a line of its own, closer to them than a row would be.
    crowded = len(bands) < 3 and any(one[0].y - other[0].y < 0.9 * one[0].size for one, other in pairwise(rows[depth:]))
    return None if crowded else table


def header_depth(rows: list[Row], columns: list[Rect]) -> int:
    """Down to the first row that names the columns, and any that go on from it."""
    depth = next(number for number, row in enumerate(rows, 1) if len(row) >= len(columns) - 1)
    while depth < min(3, len(rows) - 1) and rows[depth][0].left > columns[0].right:
        if any(NUMBER.fullmatch(cell.text) for cell in rows[depth]):
            break
        depth += 1
    return depth


def places_of(row: Row, columns: list[Rect]) -> dict[int, Line]:
    """Each cell by its column; nothing if one lies across two."""
    places = {}
    for cell in row:
        met = [place for place, column in enumerate(columns) if column.shares_column(cell.box)]
        nearest = min(range(len(columns)), key=lambda place: abs(columns[place].centre[0] - cell.box.centre[0]))
        if len(met) > 1 and (len(row) > 1 or met[0]):
            return {}
        places[met[0] if met else nearest] = cell
    return places if len(places) == len(row) else {}


def spans_of(row: Row, columns: list[Rect]) -> dict[int, Line]:
    """The header over each column, in a row whose headers may each span several."""
    stub = {0: row[0]} if row[0].left < columns[0].right else {}
    heads, places = row[len(stub) :], range(1, len(columns))
    if not heads:
        return stub
    if all(any(abs(head.left - column.left) < 1 for column in columns) for head in heads):
        return stub | {place: head for head in heads for place in places if columns[place].left > head.left - 1}
    found = {place: min(heads, key=lambda head: abs(head.box.centre[0] - columns[place].centre[0])) for place in places}
    for head in heads:
        under = [columns[place] for place in places if found[place] is head]
        if not under or abs(around(under).centre[0] - head.box.centre[0]) > 1.5 * head.size:
            return {}
    return stub | found
