"""How a chapter's plan names its material: "file", "file#heading", or "file#first words … last words"."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from tutorgraph.extractive.headings import by_heading, tidy
from tutorgraph.extractive.paragraphs import plain
from tutorgraph.state.passages import Passage

RANGE = " … "
PATH = " > "
OPENING_LENGTH = 32


def file_of(place: str, names: Collection[str]) -> str | None:
    """A file's name may itself hold a #."""
    ends = [len(place), *(index for index, character in enumerate(place) if character == "#")]
    return next((place[:end] for end in ends if place[:end] in names), None)


def places(chosen: Sequence[Passage], files: Mapping[str, list[Passage]]) -> list[str]:
    """The shortest names for these passages. Unlike positions, the names survive edits elsewhere in a file."""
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
    """Enough of a passage's first words to tell it from the others; its id if nothing else will."""
    text = plain(passage.text[:400])
    for size in (OPENING_LENGTH, 3 * OPENING_LENGTH):
        words = text[:size].rpartition(" ")[0] if " " in text[size // 2 : size] else text[:size].strip()
        if words and RANGE.strip() not in words and starting(words, whole) is passage:
            return words
    return passage.id


def starting(words: str, passages: Sequence[Passage]) -> Passage | None:
    first = words.split()[0][:2] if words.strip() else ""
    candidates = (passage for passage in passages if first in passage.text[:40] or passage.id == words)
    return next((p for p in candidates if p.id == words or plain(p.text[:400]).startswith(words)), None)


def under(heading: str, passages: Sequence[Passage]) -> list[Passage]:
    paths = {p.headings for p in passages}
    wanted = f"{PATH}{PATH.join(map(tidy, heading.split(PATH)))}{PATH}".casefold()
    matching = {path for path in paths if wanted in PATH.join(["", *map(tidy, path), ""]).casefold()}
    return [passage for passage in passages if passage.headings in matching]


def resolve(part: str, whole: list[Passage]) -> tuple[list[Passage], bool]:
    """The passages that the text after # names, and whether it was found as written.

    Where an end of a range has been edited away, the range runs to that end of the file, and loses to exact names.
    """
    if not part:
        return whole, True
    if found := under(part, whole):
        return found, True
    first, _, last = (starting(words, whole) for words in part.partition(RANGE))
    if RANGE not in part:
        return whole, False
    start, end = whole.index(first) if first else 0, whole.index(last) + 1 if last else len(whole)
    return whole[start:end], bool(first and last)
