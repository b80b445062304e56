"""What an entry of a chapter's `sources` names: "file", "file#heading", or "file#first words … last words"."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from tutorgraph.sources.names import tidy
from tutorgraph.state.passages import Passage

RANGE = " … "
PATH = " > "


def file_of(place: str, names: Collection[str]) -> str | None:
    """A file's name may itself hold a #."""
    ends = [len(place), *(index for index, character in enumerate(place) if character == "#")]
    return next((place[:end] for end in ends if place[:end] in names), None)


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


def under(heading: str, passages: Sequence[Passage]) -> list[Passage]:
    paths = {p.headings for p in passages}
    wanted = f"{PATH}{PATH.join(map(tidy, heading.split(PATH)))}{PATH}".casefold()
    matching = {path for path in paths if wanted in PATH.join(["", *map(tidy, path), ""]).casefold()}
    return [passage for passage in passages if passage.headings in matching]


def starting(words: str, passages: Sequence[Passage]) -> Passage | None:
    return next((p for p in passages if p.id == words or first_words(p.text).startswith(words)), None)


@lru_cache(maxsize=32768)
def first_words(text: str) -> str:
    return " ".join(text[:200].replace("*", "").split())
