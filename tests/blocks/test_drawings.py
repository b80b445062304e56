import math
import random
from xml.etree import ElementTree

import pytest
from PIL import Image

from tutorgraph.blocks.animation import Animation
from tutorgraph.blocks.figure import Figure
from tutorgraph.render import svg
from tutorgraph.render.curves import thinned
from tutorgraph.render.plots import PlotView
from tutorgraph.render.steps import marked_formula
from tutorgraph.state.drawings import Step

AXES = {"x": {"label": "Time", "unit": "s", "min": 0, "max": 10}, "y": {"label": "Level", "unit": "m"}}


def plot(expression="", **more):
    body = AXES | {"curves": [{"label": "Tank", "expression": expression}]} | more
    return Figure(kind="plot", plot=body, caption="It fills and empties.")


def test_the_judge_reads_a_caption_against_the_computed_points():
    program = "for t in range(5001):\n    print(1, t / 500, 7 if t == 1500 else 2)"
    figure = plot(program=program, events=[{"label": "Surge", "at": 3}], levels=[{"label": "Brim", "at": 6}])
    assert figure.faults() == []
    context = figure.claims()[0].context
    assert all(part in context for part in ("Time (s)", "Level (m)", "(3, 7)", "x = 3: Surge", "y = 6: Brim"))
    assert "points" not in str(figure.as_reply())


def test_a_jump_is_upright_and_a_pole_is_not_bridged():
    assert "(3.1, 3.1) → (3.1, 0)" in plot("x % 3.1").description("en")
    view = PlotView(plot("1/(x - 4.01)").plot)
    assert sum(math.isnan(y) for _, y in view.points[0]) == 1
    assert view.y_range[1] < 10


def test_a_steep_curve_keeps_its_whole_height():
    assert PlotView(plot("exp(x)").plot).y_range == pytest.approx((1, math.exp(10)))
    assert PlotView(plot("exp(x) * sqrt(x - 1)").plot).y_range[1] == pytest.approx(3 * math.exp(10))


def test_a_log_axis_is_marked_in_powers_of_ten():
    drawing = plot("10^x", y={"label": "Count", "unit": "", "log": True}).drawing("en", svg.WIDE)
    assert {"10⁰", "10⁴", "10¹⁰"} <= set(ElementTree.fromstring(drawing).itertext())


def test_thinning_keeps_the_peaks():
    draw = random.Random(2)
    points = [(x, draw.gauss(0, 1)) for x in range(5000)]
    kept = thinned(points)
    assert len(kept) < 700
    assert {min(y for _, y in points), max(y for _, y in points)} <= {y for _, y in kept}


@pytest.mark.parametrize(
    ("figure", "fault"),
    [
        (plot("rate * x"), "'rate' is not one of"),
        (plot("sqrt(-1 - x)"), "too few points"),
        (plot("x", events=[{"label": "Late", "at": 11}]), "outside the range"),
        (plot(program="print('t', 1, 2)"), "Print only"),
        (plot(program="1 / 0"), "ZeroDivisionError"),
        (plot(), 'needs an "expression"'),
    ],
)
def test_a_plot_that_cannot_be_computed_is_a_fault(figure, fault):
    assert fault in figure.faults()[0].message


@pytest.mark.parametrize("kind", ["sequence", "state"])
def test_a_diagram_and_its_text_alternative_hold_every_arrow(kind):
    arrows = [{"start": a, "end": b, "label": said} for a, b, said in [("A", "B<b", "asks"), ("B<b", "B<b", "waits")]]
    figure = Figure(kind=kind, caption="An exchange.", messages=arrows, links=arrows, initial="A")
    for width in (svg.WIDE, svg.NARROW):
        drawing = ElementTree.fromstring(figure.drawing("en", width))
        assert set(drawing.itertext()) == {"A", "B<b", "asks", "waits"}
        assert all(part in drawing.get("aria-label") for part in ("A → B<b", "asks", "waits"))


@pytest.mark.parametrize("pictures", [True, False])
def test_a_figure_can_be_a_sources_own(chapter, model, notes, tmp_path, pictures):
    Image.effect_noise((400, 300), 60).save(notes / "bulges.png")
    lesson = next(notes.glob("02*.md"))
    lesson.write_text(lesson.read_text().replace(".\n\n", ".\n\n![The two bulges](bulges.png)\n\n", 1))
    written = chapter({"type": "figure", "role": "source"}, out=str(tmp_path / "out"), pictures=pictures)
    assert written.blocks[-1]["data"]["kind"] == ("source" if pictures else "diagram")
    assert ("figures=" in model.asked("write_figure")[0].text) is pictures
    text, page = ((tmp_path / "out" / name).read_text() for name in ("book.md", "chapter-1.html"))
    assert text.count("![The two bulges]") == page.count('alt="The two bulges"') == pictures
    assert (lesson.name in next(line for line in text.splitlines() if line.startswith("**Figure 1.1"))) is pictures


def test_each_step_draws_the_state_and_marks_what_moved():
    rows = [[{"label": "List", "cells": list(cells)}] for cells in ("312", "132")]
    sorting = Animation(caption="Sorting.", steps=[{"text": "Swap.", "rows": one} for one in rows])
    assert sorting.step_description(1, "en") == "List: 1 (changed) | 3 (changed) | 2"
    assert [sorting.step_drawing(step, "en", svg.WIDE).count("hue1") for step in (0, 1)] == [0, 2]

    old, new = ({"start": "A", "end": end} for end in "BC")
    steps = [{"links": [old]}, {"links": [new], "removed": [old]}, {}]
    moving = Animation(caption="Moving.", steps=[{"text": "Next."} | step for step in steps])
    assert moving.step_description(1, "en") == "A → C (changed); A → B (removed)"
    shown = [set(ElementTree.fromstring(moving.step_drawing(n, "en", svg.WIDE)).itertext()) for n in range(3)]
    assert shown == [set("AB"), set("ABC"), set("AC")]


@pytest.mark.parametrize(
    ("formula", "marked"),
    [
        ("y - b = a x", r"y \boxed{- b} = a x"),
        (r"y = \left(a + c\right) x + b", r"y = \boxed{\left(a + c\right) x} + b"),
    ],
)
def test_new_terms_of_a_formula_are_boxed(formula, marked):
    steps = [Step(text="From.", formula="y = a x + b"), Step(text="To.", formula=formula)]
    assert marked_formula(steps, 1) == marked
