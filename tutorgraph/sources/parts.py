"""What a reader takes and gives, before the text is cut into passages."""

from dataclasses import dataclass, field
from pathlib import Path

from tutorgraph.sources.selection import Selection
from tutorgraph.state.passages import Image, Passage, Source


class Unreadable(Exception):
    """A file that gives no text. The message is the reason and the remedy, without the file's name."""


@dataclass
class Part:
    """A heading, paragraph, list, table, formula, code block or picture, as clean Markdown."""

    text: str
    level: int = 0  # from 1 for a heading
    page: int | None = None
    kind: str = "text"
    whole: bool = False  # never to be cut
    image: Image | None = None
    time: str | None = None  # when it is said in a recording


@dataclass
class ParsedFile:
    parts: list[Part]
    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    subtitle: str = ""
    note: str = ""  # what could not be read
    pages: list[str] = field(default_factory=list)  # each page's text layer, uncleaned
    pdf: str = ""
    page_labels: tuple[str, ...] = ()


@dataclass
class SourceFile:
    """The bytes to read, how to read them, and which other files they may draw on."""

    data: bytes
    suffix: str
    folder: Path | None = None
    linked: dict[str, str] = field(default_factory=dict)  # picture or included file -> its stamp; readers fill it in
    top: Path | None = None  # the folder given, inside which included files must lie
    notes: bool = False  # whether speaker notes count
    scans: bool = False  # whether a model is to read the scanned pages
    selection: Selection = field(default_factory=Selection)
    warnings: list[str] = field(default_factory=list)  # readers fill it in
    omitted: list[str] = field(default_factory=list)  # text that a reader left out on purpose, which nobody will miss


@dataclass
class Reading:
    source: Source
    passages: list[Passage]
    note: str = ""
    linked: dict[str, str] = field(default_factory=dict)


def stamp(path: str | Path) -> str:
    """Differs whenever the file may have changed, even if its modification time was put back."""
    try:
        status = Path(path).stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"
