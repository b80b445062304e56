"""An animation as a video, with the manim extra."""

import hashlib
import re
import uuid
from collections.abc import Sequence
from importlib.resources import files
from importlib.util import find_spec

from tutorgraph.errors import ServiceError
from tutorgraph.home import assets_folder
from tutorgraph.state.drawings import Step
from tutorgraph.text.markdown import CITATION_MARK, FORMULA
from tutorgraph.text.measures import CJK, CJK_CHARACTER, count_words
from tutorgraph.tools.jail import Limits, run_jailed
from tutorgraph.tools.sandbox import why_not_cpython

LIMITS = Limits(seconds=180, memory=4 * 2**30, file_size=32 * 2**20)


def render_video(animation: Sequence[Step]) -> str | None:
    """The video's name in the assets folder, or None without the extra."""
    if not find_spec("manim"):
        return None
    if reason := why_not_cpython():
        raise ServiceError(f"No video was made, because {reason}.")
    steps = [directions(number, step) for number, step in enumerate(animation, start=1)]
    scene = files("tutorgraph.tools").joinpath("scene.py").read_text(encoding="utf-8")
    ended = run_jailed(f"{scene}\nfilm({steps!r})\n", LIMITS)
    if ended.code != 0 or ended.output[4:8] != b"ftyp":
        cause = "it took too long" if ended.code is None else ended.errors.strip().rpartition("\n")[2][:300]
        raise ServiceError(f"manim could not make the video: {cause or f'it ended with status {ended.code}'}")
    path = assets_folder() / f"{hashlib.sha256(ended.output).hexdigest()[:24]}.mp4"
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{uuid.uuid4().hex}.tmp")
    unfinished.write_bytes(ended.output)
    unfinished.replace(path)
    return path.name


def directions(number: int, step: Step) -> dict[str, object]:
    text, formula = f"{number}. {step.text}", step.formula.strip()
    if CJK_CHARACTER.search(formula):  # the formula font would draw boxes
        text, formula = f"{text} ${formula}$", ""
    return {
        "text": wrap(plain(text), 80),
        "formula": formula,
        "links": [{part: wrap(plain(words), 14) for part, words in link} for link in step.links],
        "seconds": min(8, 1 + count_words(text) / 3.5),
    }


def wrap(text: str, columns: int) -> str:
    lines = [""]
    for piece in re.findall(rf"[{CJK}]\W*|[^\s{CJK}]+\s*", text):
        longer = lines[-1] + piece.rstrip()
        if lines[-1] and len(longer) + len(CJK_CHARACTER.findall(longer)) > columns:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.strip, lines))


def plain(markdown: str) -> str:
    """Captions are plain text, so a formula inside one is spelt with Unicode symbols."""
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-not-found, import-untyped, unused-ignore]

    text = re.sub(r"\*\*|`", "", CITATION_MARK.sub("", markdown))
    text = FORMULA.sub(lambda found: LatexNodes2Text().latex_to_text(found[0]), text)
    return " ".join(text.split())
