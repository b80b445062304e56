"""What book.json and report.json hold. A report's sections are its chapters, so one renderer serves both."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from tutorgraph.errors import InputError
from tutorgraph.state.blocks import Block, Flag
from tutorgraph.state.coverage import Coverage
from tutorgraph.state.passages import Passage, Source
from tutorgraph.state.record import Json, Record
from tutorgraph.state.spine import ChapterPlan, ConceptGraph

FORMAT = 2
Verdict = Literal["supported", "unsupported", "unchecked"]
Mode = Literal["notes", "report", "comparison", "learning_path"]


class Citation(Record):
    """One claim, tied to the words in one passage that bear it out."""

    id: str
    source: str
    page: int | None = None
    time: str | None = None  # in a recording
    quote: str  # an exact part of the passage's text
    claim: str
    verdict: Verdict
    passage: str  # a key of Document.passages
    doubtful: bool = False  # no judge could check it, and check_support disagrees


class Edits(Record):
    """What the user did to a chapter's blocks, which an update does again."""

    titles: dict[str, str] = {}  # by id
    moved: list[str] = []  # ids
    deleted: list[str] = []  # signatures


class Chapter(ChapterPlan):
    blocks: list[Block] = []
    edits: Edits = Edits()

    @property
    def finished(self) -> bool:
        return bool(self.blocks) and all(block.status != "pending" for block in self.blocks)


class Audit(Record):
    claims: int = 0
    supported: int = 0
    unsupported: int = 0
    unchecked: int = 0
    uncited_share: float = 0  # of the words of prose
    # Of all the words, by standing: supported, explanation, background, doubtful, unchecked or quoted.
    shares: dict[str, float] = {}
    unused_sources: list[str] = []


class FrontMatter(Record):
    author: str = ""
    course: str = ""
    term: str = ""
    cover: str = ""  # a file name in the assets folder
    audience: Literal["student", "teacher"] | None = None


class Correction(Record):
    """What the user says of a source. It wins over what is read."""

    title: str | None = None
    authors: tuple[str, ...] | None = None
    year: int | None = Field(None, ge=1, le=9999)


class Document(Record):
    format: int = FORMAT
    id: str = ""  # stays the same through updates; keys readers' progress and Anki notes
    title: str
    description: str = ""
    language: str = "en"
    status: Literal["running", "complete", "partial", "failed"] = "running"
    model: str | None = None  # None makes it a source edition, or an evidence brief
    pictures: bool = True  # whether the sources' own may be shown
    originals: dict[str, str] = {}  # the cited PDFs that are published with it, each with the name of its copy
    chapters: list[Chapter] = []
    citations: list[Citation] = []  # exactly those that the blocks mark, in order of first use
    passages: dict[str, Passage] = {}  # exactly those that are cited
    sources: list[Source] = []  # all that could be drawn on; empty for a book written without sources
    corrections: dict[str, Correction] = {}  # by source; `sources` shows them applied
    citation_style: str = ""  # a built-in style's name, or the text of a .csl file
    front: FrontMatter = FrontMatter()
    flags: list[Flag] = []  # those of its blocks
    audit: Audit = Audit()
    coverage: list[Coverage] = []  # in a book, of every heading of the sources; in a report, of those left out

    def blocks(self) -> Iterator[Block]:
        return (block for chapter in self.chapters for block in chapter.blocks)


class GlossaryEntry(Record):
    term: str
    definition: str
    block: str  # the id of the block that teaches it


class Book(Document):
    """chapters[0] is the overview."""

    kind: Literal["book"] = "book"
    concept_graph: ConceptGraph = ConceptGraph()
    glossary: list[GlossaryEntry] = []


class TopicBlock(Record):
    id: str
    title: str
    overview: str = ""
    status: Literal["pending", "researching", "completed", "failed"] = "pending"
    parent_block_id: str | None = None
    problem: str = ""  # why it failed


class ToolTrace(Record):
    block_id: str
    tool: str
    query: str
    result: str = ""
    error: str = ""
    citation_ids: list[str] = []
    truncated: bool = False


class Report(Document):
    kind: Literal["report"] = "report"
    question: str = ""
    mode: Mode = "report"
    topics: list[TopicBlock] = []
    traces: list[ToolTrace] = []
    notices: list[str] = []  # failed services and the like, which the report itself must name
    block_count: int = 0
    citation_count: int = 0


class Written(Record):
    """A finished block with the citations that it marks."""

    block: Block
    citations: list[Citation] = []


def block_names(blocks: Sequence[Block], chapter: int | None, language: str) -> dict[str, str]:
    """Return names such as "Figure 2.1", by block. A gap keeps its number, since the prose may mention a later one."""
    counts: Counter[str] = Counter()
    names = {}
    for block in (block for block in blocks if block.kind.numbered and block.origin != "generated"):
        counts[block.type] += 1
        names[block.id] = f"{block.kind.title_in(language)} {f'{chapter}.' if chapter else ''}{counts[block.type]}"
    return names


def load_document(stored: Json) -> Book | Report:
    if stored.get("format", FORMAT) > FORMAT:
        raise InputError(f"This was made by a newer tutorgraph (format {stored['format']}). Upgrade to open it.")
    if stored.get("format") == 1:
        stored = stored | {"format": 2}
    return Report.model_validate(stored) if stored.get("kind") == "report" else Book.model_validate(stored)
