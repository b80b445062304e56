"""Bar charts, line charts and the plots that sliders drive."""

import itertools
import json
import math
from collections.abc import Iterable, Sequence

from tutorgraph.render import svg
from tutorgraph.render.expressions import Tree, parse, sample
from tutorgraph.state.drawings import Chart, Plot

SMALL = 12
RIGHT_MARGIN = 18
DASHED = "6 4"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Frame:
    """A legend, a y axis with its grid, and the area that they leave to draw in."""

    def __init__(
        self,
        width: int,
        names: Sequence[str],
        y_label: str,
        low: float,
        high: float,
        *,
        styles: Sequence[str] = (),
        log: bool = False,
        headroom: float = 0,
    ) -> None:
        """On a log axis, every y is given as its logarithm."""
        self.width = width
        self.parts: list[str] = []
        self.top = self.legend(names, styles)
        if y_label:
            title = svg.lettering(y_label, SMALL, width)
            self.parts.append(title.at(2, self.top + title.height / 2, "start", muted=True))
            self.top += title.height
        self.top += max(14, headroom + 8)
        marks, texts = zip(*axis_marks(low, high, 5, log), strict=True)
        self.low, self.high = float(marks[0]), float(marks[-1])
        numbers = [svg.Lettering((text,), SMALL) for text in texts]
        self.left, self.right = max(number.width for number in numbers) + 12, width - RIGHT_MARGIN
        self.bottom = self.top + (260 if width == svg.WIDE else 200)
        for mark, number in zip(marks, numbers, strict=True):
            y = self.y(mark)
            self.parts.append(svg.rule((self.left, y), (self.right, y), strong=mark == 0 and not log))
            self.parts.append(number.at(self.left - 8, y, "end", muted=True))

    def legend(self, names: Sequence[str], styles: Sequence[str]) -> float:
        x = y = bottom = 0.0
        for hue, name in enumerate(names):
            words = svg.lettering(name, 13, self.width - 30)
            if x + words.width + 26 > self.width:
                x, y = 0, bottom
            if styles and styles[hue] != "points":
                dashes = DASHED if styles[hue] == "dashed" else None
                self.parts.append(svg.coloured_line(svg.polyline([(x + 2, y + 9), (x + 19, y + 9)]), hue, 2.4, dashes))
            else:
                self.parts.append(svg.solid("rect", hue, x=x + 8, y=y + 3, width=11, height=11, rx=6 if styles else 3))
            self.parts.append(words.at(x + 25, y + words.height / 2, "start"))
            x, bottom = x + words.width + 40, max(bottom, y + words.height + 6)
        return bottom

    def y(self, value: float) -> float:
        return self.bottom - (value - self.low) / (self.high - self.low) * (self.bottom - self.top)

    def turned_labels(self, marks: Iterable[tuple[float, str]], *, two_lines: bool) -> None:
        """Every bar needs its name, so crowded names are set on end."""
        top = self.bottom + 8
        for x, text in marks:
            words = svg.lettering(text, SMALL)
            if two_lines and words.width > 90:
                words = svg.lettering(text, SMALL, words.width * 0.7)
            turn = f"translate({x:.1f} {top:.1f}) rotate(-90)"
            self.parts.append(svg.element("g", words.at(0, 0, "end", muted=True), transform=turn))
            self.bottom = max(self.bottom, top + words.width + 4)

    def finish(self, marks: Iterable[tuple[float, svg.Lettering]], x_label: str, note: str, description: str) -> str:
        height = self.bottom
        for x, words in marks:
            inside = min(max(x, words.width / 2), self.width - words.width / 2)
            self.parts.append(words.at(inside, self.bottom + 6 + words.height / 2, muted=True))
            height = max(height, self.bottom + 14 + words.height)
        for line in filter(None, [x_label, note]):
            words = svg.lettering(line, SMALL, self.right - self.left)
            self.parts.append(words.at((self.left + self.right) / 2, height + words.height / 2, muted=True))
            height += words.height + 4
        return svg.drawing(self.parts, self.width, height, description)


def ticks(low: float, high: float, count: int) -> list[float]:
    """Round numbers, from at or below `low` to at or above `high`."""
    if high - low <= max(abs(high) * 1e-9, 1e-200):
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    if not high - low < 1e300:
        raise ValueError("The values are too large to draw.")
    power = 10.0 ** math.floor(math.log10((high - low) / count))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * (count + 1) >= high - low)
    return [index * step for index in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def axis_marks(low: float, high: float, count: int, log: bool) -> list[tuple[float, str]]:
    """Return the places of an axis's ticks, each with its number. On a log axis, places are logarithms."""
    if not log:
        return [(mark, number_text(mark)) for mark in ticks(low, high, count)]
    first = math.floor(low + 1e-9)
    last = max(math.ceil(high - 1e-9), first + 1)
    step = math.ceil((last - first) / (count + 2))
    is_short = first >= -3 and last <= 4
    return [
        (math.log10(factor) + power, number_text(factor * 10.0**power))
        if is_short or factor > 1
        else (power, "10" + str(power).translate(SUPERSCRIPTS))
        for power in range(first, last + step, step)
        for factor in ((1, 2, 5) if last - first < 3 and power < last else (1,))
    ]


def number_text(value: float) -> str:
    return (f"{value:,.0f}" if 1e4 <= abs(value) < 1e10 else f"{value:.6g}").replace("-", "−")


def chart_svg(chart: Chart, description: str, note: str, width: int) -> str:
    for series in chart.series:
        if len(series.values) != len(chart.x):
            raise ValueError(f"Series {series.name!r} has {len(series.values)} values for {len(chart.x)} x labels.")
    values = [value for series in chart.series for value in series.values] + [0.0] * (chart.style == "bar")
    names = [series.name for series in chart.series] if len(chart.series) > 1 else []
    y_label = chart.y_label or ("" if names else chart.series[0].name)
    frame = Frame(width, names, y_label, min(values), max(values))
    slot = (frame.right - frame.left) / len(chart.x)
    centres = [frame.left + slot * share for share in positions(chart)]
    bar = min(slot * 0.76 / len(chart.series), 56)
    for hue, series in enumerate(chart.series):
        ys = [frame.y(value) for value in series.values]
        if chart.style == "line":
            frame.parts.append(svg.coloured_line(svg.polyline(zip(centres, ys, strict=True)), hue))
        for x, y, value in zip(centres, ys, series.values, strict=True):
            if chart.style == "line":
                frame.parts.append(svg.solid("circle", hue, number_text(value), cx=x, cy=y, r=3.5))
            else:
                shape = {"x": x + bar * (hue - len(chart.series) / 2), "y": min(y, frame.y(0)), "width": bar * 0.92}
                frame.parts.append(svg.solid("rect", hue, number_text(value), **shape, height=abs(y - frame.y(0))))
    words = [svg.lettering(text, SMALL, slot - 6) for text in chart.x]
    if chart.style == "bar" and slot > SMALL and max(one.width for one in words) > slot + 4:
        frame.turned_labels(zip(centres, chart.x, strict=True), two_lines=slot > 3 * SMALL)
        return frame.finish([], chart.x_label, note, description)
    return frame.finish(spaced(zip(centres, words, strict=True)), chart.x_label, note, description)


def positions(chart: Chart) -> list[float]:
    """In slots from the left. A line over rising numbers keeps their spacing, or its slope would mislead."""
    even = [index + 0.5 for index in range(len(chart.x))]
    try:
        numbers = [float(text) for text in chart.x]
    except ValueError:
        return even
    span = numbers[-1] - numbers[0]
    if chart.style == "bar" or not math.isfinite(span) or not all(a < b for a, b in itertools.pairwise(numbers)):
        return even
    return [0.5 + (number - numbers[0]) / span * (len(numbers) - 1) for number in numbers]


def spaced(marks: Iterable[tuple[float, svg.Lettering]]) -> Iterable[tuple[float, svg.Lettering]]:
    """Leaves out each label that would touch the one before."""
    taken = -math.inf
    for x, words in marks:
        if x - words.width / 2 >= taken:
            taken = x + words.width / 2 + 4
            yield x, words


def plot_svg(plot: Plot, width: int = svg.WIDE) -> str:
    """The curves with the sliders where they start. `data-plot` holds what the page needs to redraw them."""
    if not plot.x_min < plot.x_max:
        raise ValueError("x_min must be less than x_max.")
    trees = [parse(curve.expression, ["x", *(slider.name for slider in plot.sliders)]) for curve in plot.curves]
    names = [curve.label for curve in plot.curves]
    frame = Frame(width, names, plot.y_label, *y_range(plot, trees))
    area = {"width": frame.right - frame.left, "height": frame.bottom - frame.top}
    scale = area["width"] / (plot.x_max - plot.x_min)
    marks = [mark for mark in ticks(plot.x_min, plot.x_max, width // 80) if plot.x_min <= mark <= plot.x_max]
    labels = [(frame.left + (mark - plot.x_min) * scale, svg.Lettering((number_text(mark),), SMALL)) for mark in marks]
    frame.parts += [svg.rule((x, frame.top), (x, frame.bottom)) for x, _ in labels]
    curves = []
    for hue, tree in enumerate(trees):
        points = [((x - plot.x_min) * scale, frame.y(y) - frame.top) for x, y in sample(tree, plot)]
        # The line is broken where it is undefined or far off the frame, so that no pole is bridged.
        runs = itertools.groupby(points, lambda point: -area["height"] < point[1] < 2 * area["height"])
        curves.append(svg.coloured_line("".join(svg.polyline(run) for near, run in runs if near), hue))
    redraw = json.dumps({"trees": trees, "x": [plot.x_min, plot.x_max], "y": [frame.low, frame.high]})
    frame.parts.append(svg.element("svg", "".join(curves), x=frame.left, y=frame.top, **area, data_plot=redraw))
    return frame.finish(spaced(labels), plot.x_label, "", ", ".join(names))


def y_range(plot: Plot, trees: list[Tree]) -> tuple[float, float]:
    """Fixed axes make a slider's effect visible. They allow for its ends, but never flatten the first view."""

    def extent(moved: dict[str, float]) -> list[float]:
        ys = sorted(y for tree in trees for _, y in sample(tree, plot, moved) if abs(y) < 1e100)
        if not ys:
            return []
        low, high = ys[len(ys) // 20], ys[-1 - len(ys) // 20]
        reach = 2 * (high - low) or math.inf  # beyond this lies a pole
        return [max(ys[0], low - reach), min(ys[-1], high + reach)]

    if not (start := extent({})):
        raise ValueError("No curve has a finite value in the range.")
    ends = start + [
        y for slider in plot.sliders for end in (slider.min, slider.max) for y in extent({slider.name: end})
    ]
    room = (start[1] - start[0]) * 0.75 or math.inf
    return max(min(ends), start[0] - room), min(max(ends), start[1] + room)
