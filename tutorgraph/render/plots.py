"""A computed plot, as a drawing and in words."""

import math
from itertools import groupby, pairwise

from tutorgraph.render import svg
from tutorgraph.render.charts import DASHED, SMALL, Frame, axis_marks, number_text, spaced
from tutorgraph.render.curves import key_points, points_of, scaled
from tutorgraph.render.labels import label, lead_in
from tutorgraph.state.drawings import Axis, ComputedPlot
from tutorgraph.text.markup import bullets, one_line


class PlotView:
    """The curves' points, and the stretch of each axis that shows them. ValueError says why nothing can be shown."""

    def __init__(self, plot: ComputedPlot) -> None:
        self.plot = plot
        # Values at round numbers and at events are the ones that a reader checks.
        self.notable = {event.at for event in plot.events}
        if plot.x.min is not None and plot.x.max is not None and scaled(plot.x.min, plot.x) < math.inf:
            marks = axis_marks(*extent([], plot.x), 10, plot.x.log)
            self.notable |= {float(f"{10**place if plot.x.log else place:.12g}") for place, _ in marks}
        self.points = [points_of(plot, curve, self.notable) for curve in plot.curves]
        self.places = [[(scaled(x, plot.x), scaled(y, plot.y)) for x, y in points] for points in self.points]
        shown = [[point for point in places if math.isfinite(sum(point))] for places in self.places]
        for curve, points in zip(plot.curves, shown, strict=True):
            if len(points) < (1 if curve.style == "points" else 2):
                raise ValueError(f"{curve.label!r} has too few points that the axes can show.")
        self.x_range = extent([x for points in shown for x, _ in points], plot.x)
        ys = sorted(y for points in shown for x, y in points if self.x_range[0] <= x <= self.x_range[1])
        if not ys:
            raise ValueError("no point lies between the min and max of x.")
        if any(has_pole(points) for points in self.points):
            low, high = ys[len(ys) // 20], ys[-1 - len(ys) // 20]
            ys = [y for y in ys if 2 * low - high <= y <= 2 * high - low]
        ys += [scaled(level.at, plot.y) for level in plot.levels]
        if outside := [event.label for event in plot.events if not 0 <= self.across(event.at) <= 1]:
            raise ValueError(f"the event {outside[0]!r} lies outside the range of x.")
        if not all(map(math.isfinite, ys)):
            raise ValueError("a level on a log axis must be above 0.")
        # The model chose its bounds without seeing the values, so they may widen the view but never cut a curve.
        bounds = [scaled(bound, plot.y) for bound in (plot.y.min, plot.y.max) if bound is not None]
        ys += filter(math.isfinite, bounds)
        self.y_range = min(ys), max(ys)

    def across(self, x: float) -> float:
        return share(scaled(x, self.plot.x), self.x_range)

    def drawing(self, description: str, width: int) -> str:
        plot = self.plot
        names = [one.label for one in plot.curves] + [one.label for one in plot.levels]
        styles = [curve.style for curve in plot.curves] + ["dashed" for _ in plot.levels]
        events = self.event_rows(width)
        headroom = max((rise + words.height for _, words, rise in events), default=0)
        legend = names if len(names) > 1 else []
        frame = Frame(width, legend, plot.y.title, *self.y_range, styles=styles, log=plot.y.log, headroom=headroom)
        span = frame.right - frame.left
        marks = [
            (frame.left + span * share(place, self.x_range), svg.Lettering((text,), SMALL))
            for place, text in axis_marks(*self.x_range, max(width // 80, 5), plot.x.log)
            if -1e-9 <= share(place, self.x_range) <= 1 + 1e-9
        ]
        frame.parts += [svg.rule((x, frame.top), (x, frame.bottom)) for x, _ in marks]
        for across, words, rise in events:
            x, foot = frame.left + span * across, frame.top - 4 - rise
            frame.parts.append(svg.rule((x, frame.top - 3), (x, frame.bottom), strong=True, dashes="2 3"))
            frame.parts.append(words.at(min(max(x, words.width / 2), width - words.width / 2), foot - words.height / 2))
        levels = [[(x, scaled(level.at, plot.y)) for x in self.x_range] for level in plot.levels]
        for hue, (places, style) in enumerate(zip([*self.places, *levels], styles, strict=True)):
            for is_shown, run in groupby(places, lambda one: self.holds(one, (frame.low, frame.high))):
                if is_shown:
                    points = [(frame.left + span * share(x, self.x_range), frame.y(y)) for x, y in run]
                    frame.parts.append(curve_svg(points, style, hue))
        return frame.finish(spaced(marks), plot.x.title, "", description)

    def holds(self, place: svg.Point, y_range: tuple[float, float]) -> bool:
        return all(-1e-6 <= one <= 1 + 1e-6 for one in (share(place[0], self.x_range), share(place[1], y_range)))

    def event_rows(self, width: int) -> list[tuple[float, svg.Lettering, float]]:
        """Return each event's place, its label, and how far that is raised to clear the labels before it."""
        placed: list[tuple[float, svg.Lettering, float]] = []
        for event in sorted(self.plot.events, key=lambda event: event.at):
            across, words = self.across(event.at), svg.lettering(event.label, SMALL, width / 4)
            near = [one for one in placed if (across - one[0]) * (width - 90) < (words.width + one[1].width) / 2 + 8]
            rises = sorted({0, *(rise + other.height for _, other, rise in near)})
            free = (y for y in rises if all(y >= at + one.height or y + words.height <= at for _, one, at in near))
            placed.append((across, words, next(free)))
        return placed

    def point_text(self, point: svg.Point) -> str:
        return f"({rounded(point[0], self.plot.x, self.x_range)}, {rounded(point[1], self.plot.y, self.y_range)})"

    def in_words(self, language: str) -> str:
        plot, lines = self.plot, []
        for key, axis in (("x_axis", plot.x), ("y_axis", plot.y)):
            scale = label(language, "separator") + label(language, "log_scale") if axis.log else ""
            lines.append(lead_in(language, key) + axis.title + scale)
        for curve, points, places in zip(plot.curves, self.points, self.places, strict=True):
            pairs = zip(points, places, strict=True)
            shown = [(point, place) for point, place in pairs if self.holds(place, self.y_range)]
            shape = [(share(x, self.x_range), share(y, self.y_range)) for _, (x, y) in shown]
            wanted = [place for place, ((x, _), _) in enumerate(shown) if x in self.notable]
            values = (self.point_text(shown[at][0]) for at in key_points(shape, wanted))
            rule = f"`y = {one_line(curve.expression)}`" if curve.expression.strip() else label(language, "simulated")
            joint = ", " if curve.style == "points" else " → "
            lines.append(f"{curve.label} ({rule}){label(language, 'colon')}{joint.join(dict.fromkeys(values))}")
        for key, marks in (("event_at", plot.events), ("level_at", plot.levels)):
            lines += [label(language, key, at=number_text(mark.at), name=mark.label) for mark in marks]
        return bullets(lines)


def extent(places: list[float], axis: Axis) -> tuple[float, float]:
    low = min(places) if axis.min is None else scaled(axis.min, axis)
    high = max(places) if axis.max is None else scaled(axis.max, axis)
    if not low < high:
        raise ValueError('"x" needs a min below its max, and above 0 on a log axis.')
    return low, high


def has_pole(points: list[svg.Point]) -> bool:
    """A break between two stretches of a curve, and not the end of its domain."""
    return sum(is_drawn for is_drawn, _ in groupby(math.isfinite(y) for _, y in points)) > 1


def share(place: float, bounds: tuple[float, float]) -> float:
    return (place - bounds[0]) / (bounds[1] - bounds[0] or 1)


def rounded(value: float, axis: Axis, bounds: tuple[float, float]) -> str:
    """Give four figures, or more on a narrow axis. What is left of zero after closing in on a jump is zero."""
    span = bounds[1] - bounds[0]
    if not axis.log and abs(value) <= span * 1e-9:
        return "0"
    figures = 4 if axis.log or not span else max(4, 3 + math.ceil(math.log10(abs(value) / span)))
    return f"{float(f'{value:.{figures}g}'):.12g}"


def curve_svg(points: list[svg.Point], style: str, hue: int) -> str:
    if style == "points":
        return "".join(svg.solid("circle", hue, cx=x, cy=y, r=4 if len(points) < 50 else 2) for x, y in points)
    if style == "steps":
        points = [points[0], *(corner for (_, y), after in pairwise(points) for corner in ((after[0], y), after))]
    if style == "dashed":
        return svg.coloured_line(svg.polyline(points), hue, 1.8, DASHED)
    return svg.coloured_line(svg.polyline(points), hue)
