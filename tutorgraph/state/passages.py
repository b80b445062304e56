"""What is read from the sources. Plain dataclasses, so that a search need not import pydantic."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Image:
    """A source's picture. `sources.crops.image_file` gives its file."""

    asset: str  # a file name in the assets folder; a crop is not there until something needs it
    alt: str = ""
    caption: str = ""  # the source's own, as Markdown
    kind: str = "figure"  # or, where the text cannot be trusted: formula, table, page; or quote, for a citation's lines
    pdf: str = ""  # for a crop: the copy of its PDF in the assets folder
    page: int = 0  # from 1
    box: tuple[float, ...] = ()  # left, bottom, right and top, in points on the page as it is shown
    rotation: int = 0  # of the page, in degrees, when its text is upright
    transcription: str = ""  # a model's reading of it, as Markdown
    offset: int | None = None  # how much of its passage's text stands before it

    def __post_init__(self) -> None:
        object.__setattr__(self, "box", tuple(self.box))  # JSON gives a list, which cannot be hashed

    @property
    def description(self) -> str:
        """For a reader who cannot see it."""
        return self.alt or self.caption or self.kind

    @property
    def markdown(self) -> str:
        """The paragraph that stands for it in a passage or a block."""
        return f"![{self.kind}]({self.asset})"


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
    time: str | None = None  # when it begins in a recording, as 4:05 or 1:04:05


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
    subtitle: str = ""
    # From the folder's table of contents: the number and stated title of each entry down to this file's.
    trail: tuple[tuple[int, str], ...] = ()
    part: str = ""  # the title of the part that holds its chapter
    course: str = ""  # the title of the whole
    pdf: str = ""  # the name of its copy in the assets folder
    page_labels: tuple[str, ...] = ()  # the numbers printed on its pages, unless they count from 1
