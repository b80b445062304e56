"""The points of a plot's curves, from their expressions or from what a simulation printed."""

import math
from collections.abc import Collection, Sequence
from itertools import pairwise

from tutorgraph.render.expressions import Tree, evaluate, parse
from tutorgraph.render.svg import Point
from tutorgraph.state.drawings import Axis, ComputedPlot, PlotCurve

SAMPLES = 300
MOST_POINTS = 600  # of a simulated curve, about one for each pixel


def scaled(value: float, axis: Axis) -> float:
    """Return where the value lies along the axis, or NaN if it has no place there."""
    return value if not axis.log else math.log10(value) if value > 0 else math.nan


def points_of(plot: ComputedPlot, curve: PlotCurve, including: Collection[float] = ()) -> list[Point]:
    """A y of NaN breaks the line. ValueError says what is wrong with an expression."""
    if not curve.expression.strip():
        return curve.points
    low, high = plot.x.min, plot.x.max
    if low is None or high is None or not scaled(low, plot.x) < scaled(high, plot.x):
        raise ValueError('an expression needs "x" to have a min below its max, and above 0 on a log axis.')
    tree = parse(curve.expression, ["x"])
    if curve.style in ("steps", "points") and 2 <= high - low <= SAMPLES:  # a sequence, defined on whole numbers
        return [(x, evaluate(tree, {"x": x})) for x in map(float, range(math.ceil(low), math.floor(high) + 1))]
    shares = (step / SAMPLES for step in range(SAMPLES + 1))
    xs = [low * (high / low) ** share if plot.x.log else low + (high - low) * share for share in shares]
    xs = sorted({float(f"{x:.12g}") for x in [*xs, *including] if low <= x <= high} | {low, high})
    return with_jumps(tree, [(x, evaluate(tree, {"x": x})) for x in xs])


def with_jumps(tree: Tree, points: list[Point]) -> list[Point]:
    """Close in on each steep stretch: a jump is then upright, and a pole is left unbridged."""
    rises = sorted(rise for a, b in pairwise(points) if math.isfinite(rise := abs(b[1] - a[1])))
    steep = 4 * rises[len(rises) // 2] if rises else math.inf
    found = points[:1]
    for left, right in pairwise(points):
        end, rise = right, abs(right[1] - left[1])
        if rise > steep:
            for _ in range(30):
                x = (left[0] + right[0]) / 2
                middle = x, evaluate(tree, {"x": x})
                left, right = (
                    (left, middle) if abs(middle[1] - left[1]) > abs(right[1] - middle[1]) else (middle, right)
                )
            if not (gap := abs(right[1] - left[1])) < 1000 * rise:
                found.append((left[0], math.nan))
            elif gap > rise / 2:
                found += [left, right]
        found.append(end)
    return found


def read_points(output: str, curves: int) -> list[list[Point]]:
    """Read lines of a curve's number, x and y."""
    found: dict[float, list[Point]] = {number: [] for number in range(1, curves + 1)}
    for line in filter(str.strip, output.splitlines()):
        try:
            number, x, y = map(float, line.replace(",", " ").split())
            found[number] += [(float(f"{x:.10g}"), float(f"{y:.10g}"))] if math.isfinite(x + y) else []
        except (ValueError, KeyError):
            raise ValueError(
                f"it printed {line[:80]!r}. Print only a curve's number from 1, x and y, on at most 5,000 lines."
            ) from None
    return list(map(thinned, found.values()))


def thinned(points: list[Point]) -> list[Point]:
    """Keep the lowest and highest of each run of points, so that no peak is lost."""
    if len(points) <= MOST_POINTS:
        return points
    run, kept = math.ceil(2 * len(points) / MOST_POINTS), {0, len(points) - 1}
    for start in range(0, len(points), run):
        places = range(start, min(start + run, len(points)))
        kept |= {choose(places, key=lambda place: points[place][1]) for choose in (min, max)}
    return [points[place] for place in sorted(kept)]


def key_points(shape: Sequence[Point], wanted: Collection[int], most: int = 40) -> list[int]:
    """Return the places of the points that give a line its shape, which is drawn in a unit square."""
    places = range(len(shape))
    if len(shape) <= most:
        return list(places)
    kept = {0, len(shape) - 1, *wanted, *(choose(places, key=lambda place: shape[place][1]) for choose in (min, max))}

    def distance(place: int, start: int, end: int) -> float:
        (x, y), (x0, y0), (x1, y1) = shape[place], shape[start], shape[end]
        across = abs((x1 - x0) * (y0 - y) - (x0 - x) * (y1 - y0))
        return across / length if (length := math.dist(shape[start], shape[end])) else math.dist((x, y), (x0, y0))

    while len(kept) < most:
        between = ((distance(place, a, b), place) for a, b in pairwise(sorted(kept)) for place in range(a + 1, b))
        farthest, place = max(between, default=(0, 0))
        if farthest < 0.01:
            break
        kept.add(place)
    return sorted(kept)
