"""Every drawing, as self-contained SVG with no script or style. ValueError says why one cannot be made."""

from tutorgraph.render import svg
from tutorgraph.render.charts import chart_svg, plot_svg
from tutorgraph.render.concept_map import concept_map_svg
from tutorgraph.render.diagrams import diagram_svg, mindmap_svg
from tutorgraph.render.labels import label
from tutorgraph.state.blocks import Animation, Figure

__all__ = ["concept_map_svg", "figure_svg", "plot_svg", "steps_svg"]

CELL_PADDING = 10


def figure_svg(figure: Figure, language: str = "en", width: int = svg.WIDE) -> str:
    if figure.kind == "comparison":
        return comparison_svg(figure.rows, figure.alt, width)
    if figure.kind != "chart":
        return (mindmap_svg if figure.kind == "mindmap" else diagram_svg)(figure.links, figure.alt, width)
    if not figure.chart:
        raise ValueError("A figure of the kind chart needs its chart.")
    note = label(language, "illustrative") if figure.chart.illustrative else ""
    return chart_svg(figure.chart, figure.alt, note, width)


def steps_svg(animation: Animation, width: int = svg.WIDE) -> str:
    """The diagram as the last step leaves it; each part names the step that adds it."""
    added = [(number, link) for number, step in enumerate(animation.steps) for link in step.links]
    return diagram_svg([link for _, link in added], animation.caption, width, [number for number, _ in added])


def comparison_svg(rows: list[list[str]], description: str, width: int) -> str:
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("A comparison needs a header and at least one row, all with the same two or more cells.")
    # Columns share the width by the root of their longest text, so that short ones are not starved.
    needs = [max(svg.lettering(cell).width + 20 for cell in column) ** 0.5 for column in zip(*rows, strict=True)]
    widths = [max(width * need / sum(needs), 110) for need in needs]
    parts, y = [], 1.0
    for number, row in enumerate(rows):
        cells = [
            svg.lettering(cell, 14, room - 2 * CELL_PADDING, bold=not (number and column))
            for column, (cell, room) in enumerate(zip(row, widths, strict=True))
        ]
        height = max(cell.height for cell in cells) + 2 * CELL_PADDING
        for column, cell in enumerate(cells):
            x = sum(widths[:column])
            if not number and column:
                parts.append(svg.box(x + 2, y, widths[column] - 4, height, column - 1))
            parts.append(cell.at(x + CELL_PADDING + 2, y + CELL_PADDING + cell.height / 2, "start"))
        y += height
        if number:
            parts.append(svg.rule((0, y), (sum(widths), y)))
    return svg.drawing(parts, sum(widths), y + 1, description)
