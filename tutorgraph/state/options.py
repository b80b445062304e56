"""What a caller may ask for. The names are those of the command-line options."""

import json
from os import PathLike
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from tutorgraph.state.document import FORMAT, Correction, Mode
from tutorgraph.state.record import Editable, Json, Record
from tutorgraph.state.spine import MAX_CHAPTERS

T = TypeVar("T")
# Accepted as input, but left off Studio's form to keep it small.
Advanced = Annotated[T, SkipJsonSchema()]
Reasoning = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
ToolName = Literal["rag", "web_search", "paper_search", "code_execution"]


def as_strings(value: Any) -> Any:
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return [str(item) for item in items]


def as_json(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, dict | list) else value


Strings = Annotated[list[str], BeforeValidator(as_strings)]
PathText = Annotated[str | None, BeforeValidator(lambda value: str(value) if isinstance(value, PathLike) else value)]


class Settings(Editable):
    """The graphs' context. What is set here overrides what the thread remembers. Keys are never among them."""

    model: str | None = Field(None, description="The model's name. With none, no model is called.")
    base_url: str | None = Field(None, description="The address of an OpenAI-compatible server.")
    judge_model: str | None = Field(None, description="A cheaper model on that server, to check claims.")
    reasoning: Reasoning | None = Field(None, description="How much the model may think. Default: by task.")
    concurrency: int | None = Field(None, ge=1, le=256, description="The most model calls at once.")
    max_tokens: int | None = Field(None, ge=1, description="Pause before the thread uses more tokens than this.")
    max_cost: float | None = Field(None, gt=0, description="Pause before the thread costs more US dollars than this.")
    yes: bool | None = Field(None, description="Accept every confirmation.")


class Hold(Settings):
    """The context of an invocation that only answers a message, and leaves the run paused."""

    cause: str
    reason: str


class Change(Record):
    """Work on the finished book or report of this thread, in place of a new run."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["retry", "update", "revise", "restore", "correct"]
    chapter: int | None = Field(None, description="revise: the chapter, from 1.")
    block: int | None = Field(None, description="revise: the block within it, from 1.")
    instruction: str = Field("", description="revise: what the model should change.")
    text: Annotated[str | None, BeforeValidator(as_json)] = Field(
        None, description="revise: your own Markdown for that block, or its data."
    )
    folder: PathText = Field(None, description="revise: where the paths of the text's pictures start.")
    title: str | None = Field(None, max_length=300, description="revise: the block's new title, or the chapter's.")
    move_to: int | None = Field(None, description="revise: the block's final place in its chapter, from 1.")
    delete: bool = Field(False, description="revise: remove the block.")
    exclude: Strings = Field([], description="update: more files to leave out.")
    include: Strings = Field([], description="update: files to let in.")
    notes: bool | None = Field(None, description="update: whether speaker notes count.")
    depth: Literal["brief", "standard", "deep"] | None = Field(None, description="update: the book's new depth.")
    to: int | None = Field(None, description="restore: the version's number. Default: the one before.")
    source: str = Field("", description="correct: the file or URL, as it is cited.")
    correction: Correction | None = Field(None, description="correct: its title, authors or year.")


class Options(Record):
    sources: Strings = Field([], description="Files, folders or URLs to read.")
    kb: Strings = Field([], description="Names of knowledge bases to use.")
    language: str | None = Field(None, description="A code such as en or zh. Default: the request's, or the sources'.")
    out: PathText = Field(None, description="The folder to write to.")
    yes: bool = Field(False, description="Accept every confirmation.")
    exclude: Advanced[Strings] = []
    include: Advanced[Strings] = []  # files to use although they would be held back
    notes: Advanced[bool] = False  # whether speaker notes count
    pictures: Advanced[bool] = True  # whether the sources' own pictures may be shown
    originals: Advanced[bool] = False  # whether the cited PDFs are published too
    prompts: Advanced[PathText] = None
    citation_style: Advanced[PathText] = None  # a built-in style, or a .csl file
    out_parent: Advanced[PathText] = None  # with no `out`, make a folder in here, named after the title
    model: Advanced[str | None] = None
    base_url: Advanced[str | None] = None
    judge_model: Advanced[str | None] = None
    reasoning: Advanced[Reasoning | None] = None
    concurrency: Advanced[int | None] = Field(None, ge=1, le=256)
    max_tokens: Advanced[int | None] = Field(None, ge=1)
    max_cost: Advanced[float | None] = Field(None, gt=0)
    run_id: Advanced[str | None] = Field(None, pattern="^[0-9a-f]{32}$")  # names the run's folder; made up if absent


class BookOptions(Options):
    about: str = Field("", max_length=20_000, description="What the book should teach, and to whom.")
    chapters: int | None = Field(None, ge=1, le=MAX_CHAPTERS, description="How many chapters.")
    depth: Literal["brief", "standard", "deep"] = Field("standard", description="How long the sections are.")
    spine: Advanced[Json | PathText] = None  # a spine file, or what one holds
    planner: Advanced[Literal["model", "template"]] = "model"
    max_rounds: Advanced[int] = Field(2, ge=1, le=10)
    max_queries: Advanced[int] = Field(8, ge=1, le=50)
    chunks_per_query: Advanced[int] = Field(4, ge=1, le=50)


class ResearchOptions(Options):
    question: str = Field("", max_length=20_000, description="What to find out.")
    mode: Mode = Field("report", description="The form of the result.")
    depth: Literal["quick", "standard", "deep", "manual"] = Field("standard", description="How far to search.")
    tools: list[ToolName] = Field([], description="Default: your sources or, with none, the web and papers.")
    outline: Advanced[list[Any] | PathText] = None  # an outline file, or what one holds
    confirmed_outline: Advanced[list[Any] | None] = None
    parallel: Advanced[int | None] = Field(None, ge=1, le=16)
    since: Advanced[int | None] = Field(None, ge=1000, le=9999)
    manual_subtopics: Advanced[int] = Field(3, ge=1, le=10)
    manual_max_iterations: Advanced[int] = Field(3, ge=1, le=10)


class Run(Options):
    """The options as a thread remembers them: paths absolute, language and model settled."""

    format: int = FORMAT
    run_id: str = Field(pattern="^[0-9a-f]{32}$")
    language: str = "en"
    struck: dict[str, str] = {}  # the files struck from a plan, each with a mark by which its text is known


class BookRun(Run, BookOptions):
    pass


class ResearchRun(Run, ResearchOptions):
    pass
