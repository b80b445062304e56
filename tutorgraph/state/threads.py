"""The states of the two graphs, with what goes in and what comes out."""

import operator
from typing import Annotated, Any, Literal

from langchain_core.messages import AnyMessage
from langgraph.channels import EphemeralValue
from langgraph.graph.message import add_messages
from pydantic import BeforeValidator, Field

from tutorgraph.state.bounds import FEW, MANY, MEDIUM, SHORT
from tutorgraph.state.document import Book, Report, ToolTrace, TopicBlock, load_document
from tutorgraph.state.jobs import Rework, Warnings
from tutorgraph.state.options import BookOptions, BookRun, Change, Options, ResearchOptions, ResearchRun, Run
from tutorgraph.state.record import Json, Record
from tutorgraph.state.spine import Proposal, Spine
from tutorgraph.state.topics import Outline, Subtopic

Update = dict[str, Any]


def replace_with(value: list[Any]) -> Json:
    """Written to a key that has a reducer, this replaces its value."""
    return {"__overwrite__": value}


class Chat(Record):
    messages: Annotated[list[AnyMessage], add_messages] = Field([], description="Or say it in a message.")


class GraphInput(Chat):
    change: Change | None = Field(None, description="On a finished thread: update, revise, retry or restore it.")


class BookInput(GraphInput, BookOptions):
    pass


class ResearchInput(GraphInput, ResearchOptions):
    pass


class Outcome(Chat):
    status: Literal["running", "waiting", "paused", "complete", "partial", "failed", "cancelled"] = "running"
    warnings: Warnings = []
    error: str | None = None
    out_dir: str | None = None


class BookOutput(Outcome):
    book: Json | None = None


class ResearchOutput(Outcome):
    report: Json | None = None
    block_count: int = 0
    citation_count: int = 0


class ThreadState(Outcome, GraphInput, Options):
    """What both graphs keep. Documents are held as JSON, so that only the steps that need them pay to parse them."""

    run: Run = Run(run_id="0" * 32)  # replaced as a run begins
    owner: str = ""  # the id of this thread's document and output folder
    task: Change | None = None  # the change being made; None in a first build
    changes: int = 0
    typed: Annotated[str, EphemeralValue] = ""  # a chat message that answers the open confirmation
    route: Annotated[str, EphemeralValue] = ""  # where a message leads that neither starts nor answers anything
    heard: str | None = None  # the id of the last message that was acted on
    replaced: Json | None = None  # the state of the finished run, until the new one that follows it is finished too
    answer: str = ""  # the action chosen at the last confirmation
    feedback: list[str] = []
    drafted: bool = False  # whether the model gave the plan that is to be confirmed
    work: Json | None = None  # the document, with what is still to be written pending
    queries: dict[str, str] = {}  # each chapter's subject in the sources' language, if that is not the book's
    pools: dict[str, list[str]] = {}
    labels: dict[str, dict[str, str]] = {}  # by chapter
    reworks: dict[str, Rework] = {}
    chapters_written: Annotated[list[Json], operator.add] = []
    known: dict[str, str] = {}  # by source, "id:bytes id:bytes ..." of its passages when the document was finished
    earlier: Json | None = None  # format 1 kept one version here: {document, known}
    version: int = 0  # the number of the finished document among its versions, which the journal holds
    previous_version: int = 0
    sorting: list[str] = []  # which files are not used, in a few lines
    empty_folders: dict[str, bool] = {}  # those given that hold no document, and whether the user knows
    removal: str = ""  # what an update would remove, if that is too much for `yes` to accept
    summary: list[str] = []  # what the next confirmation should say

    @property
    def has_plan(self) -> bool:
        return getattr(self, "plan", None) is not None

    @property
    def result_key(self) -> str:
        return "book" if isinstance(self, BookOutput) else "report"

    @property
    def result(self) -> Json | None:
        result: Json | None = getattr(self, self.result_key)
        return result

    def finished_document(self) -> Book | Report:
        assert self.result
        return load_document(self.result)


class Exploration(Record):
    queries: list[str] = []
    passages: list[str] = []
    themes: list[str] = []
    concepts: list[str] = []


class BookState(ThreadState, BookOutput, BookInput):
    run: BookRun = BookRun(run_id="0" * 32)
    proposal: Proposal | None = None
    exploration: Exploration = Exploration()
    plan: Spine | None = None
    round: int = 0
    issues: list[str] = []


class TopicJob(Record):
    run: ResearchRun
    topic: TopicBlock
    subject: str  # the refined question
    queued: list[str]  # the titles in the queue
    attempt: int = 0


class Researched(Record):
    topic: TopicBlock
    evidence: dict[str, str] = {}  # passage id to CIT id, best first
    discarded: list[str] = []  # ids of passages
    finding: str = ""
    traces: list[ToolTrace] = []
    appended: list[Subtopic] = []
    problems: list[str] = []  # services that failed


class TopicResult(Record):
    wave: Annotated[list[Researched], operator.add] = []
    warnings: Warnings = []


class ToolCall(Record):
    tool: Annotated[str, SHORT]
    query: str  # may be a program


def without_blanks(items: Any) -> Any:
    """A model with nothing to append may copy the prompt's empty example."""
    if not isinstance(items, list):
        return items or []
    return [item for item in items if not isinstance(item, dict) or item.get("title")]


class Turn(Record):
    thought: Annotated[str, MEDIUM] = ""
    calls: Annotated[list[ToolCall], FEW] = []
    append: Annotated[list[Subtopic], FEW, BeforeValidator(without_blanks)] = []
    finish: bool = False
    discard: Annotated[list[Annotated[str, SHORT]], MANY] = []


class TopicState(TopicJob, TopicResult):
    found: Researched | None = None
    log: list[str] = []  # what the model is told of each call and append: a line, or the id of a passage
    turn: Turn | None = None
    turns: int = 0
    problem: str = ""


class ResearchState(ThreadState, ResearchOutput, ResearchInput):
    run: ResearchRun = ResearchRun(run_id="0" * 32)
    subject: str = ""
    questions: list[str] = []
    dialogue: list[str] = []
    plan: Outline | None = None
    queue: list[TopicBlock] = []
    wave: Annotated[list[Researched], operator.add] = []
    researched: dict[str, Researched] = {}
