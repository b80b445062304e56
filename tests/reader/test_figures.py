import itertools
import math
import random
from xml.etree import ElementTree

import pytest

from benchmarks.reader import generated_book
from tests.reader.samples import DATA, links
from tutorgraph.blocks.figure import Figure
from tutorgraph.errors import BadReply
from tutorgraph.render import svg
from tutorgraph.render.charts import plot_svg
from tutorgraph.render.concept_map import concept_map_svg
from tutorgraph.render.expressions import check_plot, evaluate, parse
from tutorgraph.state.drawings import Plot

AWKWARD = [
    'a "b" <c> & d',
    "back\\slash\\",
    "</text><script>x()</script>",
    "梯度下降" * 9,
    "$\\bad{$",
    "\x01",
    "w" * 90,
]


def figure_svg(figure, language="en", width=svg.WIDE):
    figure.check()
    return figure.drawing(language, width)


def elements(drawing, tag):
    return [one for one in ElementTree.fromstring(drawing).iter() if one.tag.endswith("}" + tag)]


def boxes_are_apart_and_inside(drawing):
    root = ElementTree.fromstring(drawing)
    boxes = [[float(one.get(key)) for key in ("x", "y", "width", "height")] for one in elements(drawing, "rect")]
    inside = all(
        0 <= x <= float(root.get("width")) - w and 0 <= y <= float(root.get("height")) - h for x, y, w, h in boxes
    )
    return inside and not any(
        all(a[axis] < b[axis] + b[axis + 2] and b[axis] < a[axis] + a[axis + 2] for axis in (0, 1))
        for a, b in itertools.combinations(boxes, 2)
    )


def plot(expression, **changes):
    slider = {"name": "a", "label": "a", "min": 0, "max": 2, "value": 1}
    curves = [{"label": "y", "expression": expression}]
    return Plot.model_validate({"x_min": -5, "x_max": 5, "sliders": [slider], "curves": curves} | changes)


@pytest.mark.parametrize("kind", ["diagram", "mindmap"])
def test_any_links_give_well_formed_boxes_that_do_not_overlap(kind):
    chance = random.Random(0)
    for _ in range(25):
        triples = [chance.choices(AWKWARD, k=chance.choice([2, 3])) for _ in range(chance.randint(1, 10))]
        drawing = figure_svg(Figure(kind=kind, caption="c", alt=AWKWARD[0], links=links(*triples)))
        assert boxes_are_apart_and_inside(drawing)
        assert not elements(drawing, "script")


@pytest.mark.parametrize("width", [svg.WIDE, svg.NARROW])
def test_the_concept_map_keeps_its_type_size_at_a_hundred_concepts(width):
    drawing = concept_map_svg(generated_book(34), {"idea 1.0": "chapter-2.html#p_1"}, width)
    assert len(elements(drawing, "rect")) == 102 and boxes_are_apart_and_inside(drawing)
    assert ElementTree.fromstring(drawing).get("width") == str(width)
    assert {one.get("font-size") for one in elements(drawing, "text")} == {"13"}
    assert [one.get("href") for one in elements(drawing, "a")] == ["chapter-2.html#p_1"]


def test_a_deep_mind_map_fits_a_phone():
    chain = links(*[(f"Level number {n}", f"Level number {n + 1}") for n in range(5)], ("Level number 0", "Aside"))
    drawing = figure_svg(Figure(kind="mindmap", caption="c", alt="a", links=chain), width=svg.NARROW)
    assert len(elements(drawing, "rect")) == 7 and boxes_are_apart_and_inside(drawing)
    assert int(ElementTree.fromstring(drawing).get("width")) <= svg.NARROW


def test_a_chart_says_that_it_is_illustrative_unless_it_is_cited():
    figure = Figure(**DATA["chart"])
    assert "示意数值" in figure_svg(figure, "zh")
    figure.chart.illustrative = False
    assert "Illustrative" not in figure_svg(figure)


@pytest.mark.parametrize("values", [[0, 0], [5, 5], [-3, 2], [1e-9, 2e-9], [1e15, 1e15 + 1], [-1e200, 1e200]])
@pytest.mark.parametrize("style", ["bar", "line"])
def test_a_chart_of_any_values_has_finite_coordinates(values, style):
    chart = {"style": style, "x": ["1", "2"], "series": [{"name": "s", "values": values}]}
    drawing = figure_svg(Figure(kind="chart", caption="c", alt="a", chart=chart))
    assert len(elements(drawing, "title")) == 2 and "nan" not in drawing and "inf" not in drawing


@pytest.mark.parametrize(
    ("figure", "reason"),
    [
        ({"kind": "diagram"}, 'needs "links"'),
        ({"kind": "chart"}, 'needs "chart"'),
        ({"kind": "comparison", "rows": [["a", "b"], ["c"]]}, "same"),
        ({"kind": "chart", "chart": {"x": ["a", "b"], "series": [{"name": "s", "values": [1]}]}}, "one value in each"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(figure, reason):
    with pytest.raises(BadReply, match=reason):
        figure_svg(Figure(caption="c", alt="a", **figure))


@pytest.mark.parametrize(
    ("expression", "value"),
    [("-x^2", -9), ("2^x**2", 512), ("1e-1*lambda", 0.5), ("max(1, x, 2) / cos(pi)", -3), ("log(e) + 1.e1", 11)],
)
def test_expressions_follow_the_usual_rules(expression, value):
    assert evaluate(parse(expression, ["x", "lambda"]), {"x": 3, "lambda": 5}) == pytest.approx(value)


@pytest.mark.parametrize(
    "expression",
    ["__import__('os')", "a.real", "a[0]", "a if x else 1", "2a", "a*y", "sin(a, x)", "'a'", "a*1j", "a" + "+a" * 200],
)
def test_anything_but_arithmetic_is_refused(expression):
    assert check_plot(plot(expression))[0].startswith("Expression")


def test_a_plot_must_show_something_that_its_sliders_move():
    assert check_plot(plot("a/x")) == []
    assert "no finite value" in check_plot(plot("a*9^9^9^9"))[0]
    assert "appears in no expression" in check_plot(plot("x"))[0]
    assert "x_min" in check_plot(plot("a*x", x_max=-5))[0]
    assert math.isnan(evaluate(parse("x^0.5", ["x"]), {"x": -1}))


def test_a_pole_is_not_bridged():
    assert elements(plot_svg(plot("a/x")), "path")[-1].get("d").count("M") == 2
