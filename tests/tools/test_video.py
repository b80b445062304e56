from importlib.util import find_spec

import pytest

from tutorgraph.blocks.animation import Animation
from tutorgraph.errors import ServiceError
from tutorgraph.home import assets_folder
from tutorgraph.tools import video
from tutorgraph.tools.jail import jail_problem

TIDES = Animation(
    caption="Tides",
    steps=[
        {"text": "Pull of $\\mu$ ''') <b>[^a-1]", "formula": "F = \\frac{GMm}{r^2}"},
        {"text": "潮汐", "formula": "\\text{引力}", "links": [{"start": "Moon", "end": "Sea", "label": "pulls"}]},
    ],
)


def test_without_the_extra_there_is_no_video(monkeypatch):
    monkeypatch.setattr(video, "find_spec", lambda name: None)
    assert video.render_video(TIDES) is None


def test_nothing_is_rendered_outside_the_sandbox(monkeypatch):
    monkeypatch.setattr(video, "find_spec", lambda name: True)
    monkeypatch.setenv("TUTORGRAPH_SANDBOX", "monty")
    with pytest.raises(ServiceError, match="No video was made"):
        video.render_video(TIDES)


def test_captions_wrap_by_their_width_on_screen():
    assert video.wrap("the hidden layer", 10) == "the hidden\nlayer"
    assert video.wrap("隐藏层的输出，再输入", 12) == "隐藏层的输\n出，再输入"


@pytest.mark.skipif(not find_spec("manim") or bool(jail_problem()), reason="needs the manim extra and bubblewrap")
def test_the_video_plays():
    import av

    with av.open(assets_folder() / video.render_video(TIDES)) as film:
        frames = [frame.to_ndarray(format="gray") for frame in film.decode(video=0)]
    assert len(frames) > 48
    assert frames[-1].shape == (720, 1280)
    assert frames[-1].min() < 100 < frames[0].min()
