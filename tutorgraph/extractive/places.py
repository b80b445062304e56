"""How a chapter's plan names its material: "file", "file#heading", or "file#first words … last words"."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from tutorgraph.extractive.headings import by_heading, tidy
from tutorgraph.extractive.paragraphs import plain
from tutorgraph.state.passages import Passage

RANGE = " … "
PATH = " > "
OPENING_LENGTH = 40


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
    """Return its first words, or its id if they do not tell it from the others."""
    words = first_words(passage.text)[:OPENING_LENGTH].strip()
    return words if words and RANGE.strip() not in words and starting(words, whole) is passage else passage.id


def starting(words: str, passages: Sequence[Passage]) -> Passage | None:
    return next((p for p in passages if p.id == words or first_words(p.text).startswith(words)), None)


@lru_cache(maxsize=32768)
def first_words(text: str) -> str:
    return plain(text[: 5 * OPENING_LENGTH])


def under(heading: str, passages: Sequence[Passage]) -> list[Passage]:
    paths = {p.headings for p in passages}
    wanted = f"{PATH}{PATH.join(map(tidy, heading.split(PATH)))}{PATH}".casefold()
    matching = {path for path in paths if wanted in PATH.join(["", *map(tidy, path), ""]).casefold()}
    return [passage for passage in passages if passage.headings in matching]


def resolve(part: str, whole: list[Passage]) -> tuple[list[Passage], bool]:
    """The passages that the text after # names, and whether it was found as written.

    What has been edited away stands for the file, or for that end of it, and yields to every exact name.
    """
    if found := under(part, whole) if part else whole:
        return found, True
    if RANGE not in part:
        return whole, False
    first, last = (starting(words, whole) for words in part.split(RANGE, 1))
    start, end = whole.index(first) if first else 0, whole.index(last) + 1 if last else len(whole)
    return whole[start:end], bool(first and last)
