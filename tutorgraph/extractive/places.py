"""Names a chapter's passages for its plan, in a way that survives edits elsewhere in their files."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from tutorgraph.extractive.headings import by_heading
from tutorgraph.retrieval.places import PATH, RANGE, first_words, starting, under
from tutorgraph.sources.names import tidy
from tutorgraph.state.passages import Passage

OPENING_LENGTH = 40


def places(chosen: Sequence[Passage], files: Mapping[str, list[Passage]]) -> list[str]:
    runs = groupby(chosen, lambda passage: passage.source)
    return [f"{source}{part}" for source, run in runs for part in parts(list(run), files[source])]


def parts(run: list[Passage], whole: list[Passage]) -> list[str]:
    if len(run) == len(whole):
        return [""]
    first, last = run[0].headings, run[-1].headings
    for sections in ([run], [section for _, section in by_heading(run)]):
        names = [heading_name(section, whole) for section in sections]
        if all(names) and (first or last):
            return [f"#{name}" for name in names]
    return [f"#{opening(run[0], whole)}{RANGE}{opening(run[-1], whole)}"]


def heading_name(section: list[Passage], whole: list[Passage]) -> str:
    headings = [tidy(heading) for heading in section[0].headings]
    paths = [*headings, *(PATH.join(headings[depth - 1 : depth + 1]) for depth in range(1, len(headings)))]
    return next((path for path in paths if path and under(path, whole) == section), "")


def opening(passage: Passage, whole: list[Passage]) -> str:
    """Return its first words, or its id if they do not tell it from the others."""
    words = first_words(passage.text)[:OPENING_LENGTH].strip()
    return words if words and RANGE.strip() not in words and starting(words, whole) is passage else passage.id
