"""A page's lines as blocks, with each figure, table and displayed formula taken out as one."""

from dataclasses import dataclass, field

from tutorgraph.sources.readers.pdf.boxes import Rect, around
from tutorgraph.sources.readers.pdf.figures import FigureFinder
from tutorgraph.sources.readers.pdf.formulas import formula_runs, is_untrusted
from tutorgraph.sources.readers.pdf.layout import CAPTION, TextBox, in_columns, page_blocks
from tutorgraph.sources.readers.pdf.lines import Line
from tutorgraph.sources.readers.pdf.objects import Graphic
from tutorgraph.sources.readers.pdf.tables import grid, ruled_tables, unruled_tables


@dataclass
class PdfPage:
    number: int  # from 1
    box: Rect = Rect(0, 0, 1, 1)  # noqa: RUF009
    lines: list[Line] = field(default_factory=list)
    graphics: list[Graphic] = field(default_factory=list)
    rotation: int = 0  # at which its text is upright
    label: str = ""  # the number that is printed on it
    margin: str = ""  # the words that stand on their side, such as a stamp
    trouble: str = ""  # scanned, illegible or damaged


def blocks_of(page: PdfPage, body: float) -> list[TextBox]:
    lines = page.lines
    if page.trouble == "scanned":
        return [*page_blocks(lines, page.number, body), TextBox([Line("", page.box, 0, body)], page.number, "page")]
    has_figures = any(one.kind != "rule" for one in page.graphics) or any(CAPTION.match(line.text) for line in lines)
    finder = FigureFinder(page_blocks(lines, page.number, body) if has_figures else [], page.graphics, page.box, body)
    captioned = finder.captioned()
    for caption, box in captioned.items():
        figure = Line("\n".join(line.text for line in caption.lines), box, box.bottom, body, role="figure")
        labels = set(finder.labels(box, captioned=True))
        lines = replaced([line for line in lines if line not in labels], caption.lines, figure)
    rules = [one.box for one in page.graphics if one.kind == "rule"]
    rules = [rule for rule in rules if not any(box.holds(rule) for box in captioned.values())]
    figures = finder.uncaptioned(list(captioned.values()))
    for bands in ruled_tables(lines, rules):
        box = around(bands)
        rows = [line for line in lines if box.holds(line.box)]
        if rows and not any(figure.grown(-5, -5).holds(box) and figure.area > 1.5 * box.area for figure in figures):
            drawn = any(one.kind in ("curve", "image") and box.holds(one.box) for one in finder.graphics)
            lines = replaced(lines, rows, table(rows, box, None if drawn else grid(rows, bands)))
            figures = [figure for figure in figures if not box.holds(figure)]
    for box in sorted(figures, key=lambda box: (-box.top, box.left)):
        labels = set(finder.labels(box, captioned=False))
        lines = [line for line in lines if line not in labels]
        above = [
            place for place, line in enumerate(lines, 1) if line.box.top >= box.top - 1 and line.box.shares_column(box)
        ]
        place = min(above, key=lambda place: lines[place - 1].y, default=min(1, len(lines)))
        lines.insert(place, Line("", box, box.bottom, body, role="figure"))
    lines = in_columns(lines)
    for run in formula_runs(lines):
        if is_untrusted(run):
            box = around(line.box for line in run)
            lines = replaced(lines, run, Line("", box, box.bottom, body, role="formula"))
        elif not unruled_tables(run):
            for line in run:
                line.role = "display"
    for rows in unruled_tables(lines):
        lines = replaced(lines, rows, table(rows, around(line.box for line in rows), grid(rows, [])))
    return page_blocks(lines, page.number, body)


def table(rows: list[Line], box: Rect, cells: list[list[str]] | None) -> Line:
    text = "\f".join("\t".join(row) for row in cells or [])
    return Line(text, box, box.bottom, rows[0].size, role="table")


def replaced(lines: list[Line], taken: list[Line], new: Line) -> list[Line]:
    gone = set(taken)
    return [new if line is taken[0] else line for line in lines if line is taken[0] or line not in gone]
