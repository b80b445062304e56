"""The manim scene for an animation. It runs inside the jail, and what a model wrote reaches it only as data."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

INK, ACCENT, PAPER = "#1f2933", "#2563eb", "#ffffff"
WIDTH, STAGE_TOP, STAGE_BOTTOM = 13.0, 3.7, -2.1  # in manim's units; the step's text goes below the stage


def film(steps: list[dict[str, Any]]) -> None:
    """Writes an MP4 to standard output."""
    with redirect_stdout(sys.stderr):
        import manim  # type: ignore[import-not-found, import-untyped, unused-ignore]

        manim.config.update({"pixel_width": 1280, "pixel_height": 720, "frame_rate": 24, "background_color": PAPER})
        manim.config.update({"disable_caching": True, "progress_bar": "none", "verbosity": "ERROR"})
        manim.config.output_file = "/tmp/film.mp4"
        scene = manim.Scene()
        scene.construct = lambda: perform(manim, scene, steps)
        scene.render()
    sys.stdout.buffer.write(Path("/tmp/film.mp4").read_bytes())


def perform(manim: Any, scene: Any, steps: list[dict[str, Any]]) -> None:
    links = [link for step in steps for link in step["links"]]
    shared = links and any(step["formula"] for step in steps)
    divide = STAGE_BOTTOM + 1.5 if shared else STAGE_BOTTOM if links else STAGE_TOP
    parts = draw_diagram(manim, links, divide) if links else {}
    words = formula = None
    for number, step in enumerate(steps, start=1):
        if words is not None:
            scene.play(manim.FadeOut(words), run_time=0.2)
        words = place(label(manim, step["text"], 26), -2.3, -3.8)
        moves = [manim.FadeIn(words)]
        if step["formula"]:
            new = place(typeset(manim, step["formula"], number), divide - 0.2, STAGE_BOTTOM)
            moves.append(manim.Write(new) if formula is None else manim.FadeTransform(formula, new))
            formula = new
        for link in step["links"]:
            for key in (link["start"], link["end"], (link["start"], link["end"])):
                if key in parts:
                    moves.append(manim.FadeIn(parts.pop(key)))
        scene.play(*moves, run_time=0.7)
        scene.wait(step["seconds"])


def draw_diagram(manim: Any, links: list[dict[str, str]], bottom: float) -> dict[Any, Any]:
    """Each box by its name and each arrow by its ends, where the last step has them."""
    import networkx

    graph: Any = networkx.DiGraph([(link["start"], link["end"]) for link in links])
    if networkx.is_directed_acyclic_graph(graph):
        layers = list(networkx.topological_generations(graph))
        across = len(layers) <= 6
        spots = {
            name: (4.2 * depth, -1.6 * offset, 0) if across else (3.2 * offset, -1.9 * depth, 0)
            for depth, layer in enumerate(layers)
            for row, name in enumerate(layer)
            for offset in [row - (len(layer) - 1) / 2]
        }
    else:
        radius = max(2, len(graph) / 2.5)
        spots = {name: (2 * radius * x, radius * y, 0) for name, (x, y) in networkx.circular_layout(graph).items()}
    parts: dict[Any, Any] = {}
    for name, spot in spots.items():
        text = label(manim, name, 24).move_to(spot)
        frame = manim.SurroundingRectangle(text, color=ACCENT, buff=0.2, corner_radius=0.1)
        parts[name] = manim.VGroup(frame.set_fill(PAPER, 1), text).set_z_index(1)
    for link in links:
        parts[link["start"], link["end"]] = draw_arrow(manim, link, parts, spots, graph)
    place(manim.VGroup(*parts.values()), STAGE_TOP, bottom)
    return parts


def draw_arrow(manim: Any, link: dict[str, str], boxes: dict[Any, Any], spots: dict[str, Any], graph: Any) -> Any:
    start, end = boxes[link["start"]], boxes[link["end"]]
    if start is end:
        ends, bend = (start.get_top() + 0.3 * manim.RIGHT, start.get_top() + 0.3 * manim.LEFT), 4.0
    else:
        ends = (border(start, end), border(end, start))
        # Bend around a box that is in the way, or the arrow that comes back.
        line = manim.Line(*ends)
        others = [boxes[name].get_center() for name in spots if name not in (link["start"], link["end"])]
        blocked = any(abs(line.point_from_proportion(t / 20) - box).max() < 0.5 for box in others for t in range(21))
        bend = 1.1 if blocked else 0.5 if graph.has_edge(link["end"], link["start"]) else 0
    arrow = manim.Line(*ends, path_arc=bend, color=INK, stroke_width=3).add_tip(tip_length=0.18, tip_width=0.18)
    if not link["label"].strip():
        return arrow
    text = label(manim, link["label"], 18).next_to(arrow.point_from_proportion(0.5), manim.UP, buff=0.12)
    return manim.VGroup(arrow, text.add_background_rectangle(PAPER, 0.9).set_z_index(2))


def border(box: Any, towards: Any) -> Any:
    way = towards.get_center() - box.get_center()
    return box.get_center() + way / max(2 * abs(way[0]) / box.width, 2 * abs(way[1]) / box.height)


def typeset(manim: Any, latex: str, number: int) -> Any:
    import ziamath  # type: ignore[import-not-found, import-untyped, unused-ignore]

    ziamath.config.svg2 = False  # manim does not read <symbol>
    path = Path(f"/tmp/formula-{number}.svg")
    path.write_text(ziamath.Latex(latex).svg(), encoding="utf-8")
    return manim.SVGMobject(path, height=None).set_color(INK).scale(0.03)


def label(manim: Any, text: str, size: int) -> Any:
    # Pango spaces letters unevenly at small sizes, and wraps at the frame's width at large ones.
    lines = [manim.Text(line, font="sans-serif", font_size=48, color=INK) for line in text.splitlines()]
    return manim.VGroup(*lines).arrange(manim.DOWN, buff=0.2).scale(size / 48)


def place(thing: Any, top: float, bottom: float) -> Any:
    fit = min(1, WIDTH / max(thing.width, 0.01), (top - bottom) / max(thing.height, 0.01))
    return thing.scale(fit).move_to((0, (top + bottom) / 2, 0))
