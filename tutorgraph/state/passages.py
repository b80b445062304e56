"""What is read from the sources. Plain dataclasses, so that a search need not import pydantic."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Image:
    asset: str  # a file name in the assets folder
    alt: str = ""


@dataclass(frozen=True)
class Passage:
    """Whole paragraphs of clean Markdown from under one heading and on one page."""

    id: str  # a digest of the text, so it survives renames and edits elsewhere in the file
    source: str  # a path relative to the folder given, or a URL
    text: str
    page: int | None = None
    headings: tuple[str, ...] = ()  # outermost first
    position: int = 0  # reading order within the source
    kind: str = "text"  # or: definition, exercise, abstract (of a paper whose body was not read), computation
    images: tuple[Image, ...] = ()
    non_verbatim: tuple[tuple[int, int], ...] = ()  # spans of text that the file lacks; empty ones mark an omission


@dataclass(frozen=True)
class Source:
    """A file, page or paper, with what it states about itself."""

    source: str
    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    language: str | None = None
    words: int = 0
    retracted: bool = False
