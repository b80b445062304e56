"""The states of the subgraphs that write: one for a chapter, and one for each of its blocks."""

import operator
from typing import Annotated, Literal

from tutorgraph.state.blocks import Block
from tutorgraph.state.content import Fault
from tutorgraph.state.document import Chapter, Citation, Mode, Verdict, Written
from tutorgraph.state.options import Run
from tutorgraph.state.record import Json, Record
from tutorgraph.state.spine import ChapterPlan, ConceptGraph


def add_new(old: list[str], new: list[str]) -> list[str]:
    return list(dict.fromkeys([*old, *new]))


Warnings = Annotated[list[str], add_new]


class Setting(Record):
    """What a writer needs to know of the whole."""

    title: str
    description: str = ""
    mode: Mode | None = None  # None in a book
    depth: str = "standard"
    about: str = ""
    neighbours: list[str] = []  # the titles of the chapters around this one
    concepts: ConceptGraph = ConceptGraph()  # those of this chapter and the chapters near it
    number: int | None = None  # of the chapter, in a book
    rank: int = 0  # the chapter's place among those being written


class Rework(Record):
    """Why a block is written again, or what else its writer must be told."""

    citations: list[Citation] = []  # those that its present text marks
    instruction: str = ""
    mend: bool = False  # rewrite only the paragraphs that the changed passages touch
    changed: list[str] = []  # passages that are new to it
    attempt: int = 0  # sets a retry's prompt apart from the one whose reply is remembered
    said: str = ""  # for a conclusion: what the sections say


class ChapterJob(Record):
    run: Run
    setting: Setting
    chapter: Chapter  # its pending blocks are written; with no blocks, they are planned first
    pool: list[str] = []  # its own passages, best first
    planner: Literal["model", "template", "sources"] = "model"
    labels: dict[str, str] = {}  # passage id to the id that the model sees; P1, P2, ... by default
    reworks: dict[str, Rework] = {}
    cited: dict[str, str] = {}  # the passage of each citation in its finished blocks
    out_dir: str | None = None  # where to put it as soon as it is finished


class WrittenChapter(Record):
    chapter: Chapter
    citations: list[Citation] = []


class ChapterResult(Record):
    chapters_written: Annotated[list[Json], operator.add] = []
    warnings: Warnings = []


class ChapterState(ChapterJob, ChapterResult):
    blocks_written: Annotated[list[Written], operator.add] = []


class BlockJob(Record):
    run: Run
    setting: Setting
    plan: ChapterPlan
    block: Block
    earlier: list[str] = []  # what the chapter's sections before it cover
    later: list[str] = []
    labels: dict[str, str] = {}
    rework: Rework = Rework()
    prose: str = ""  # the finished text that it follows, in which each mark names a passage
    followers: list[Block] = []  # to be written as soon as this section is
    reworks: dict[str, Rework] = {}  # theirs


class ClaimCheck(Record):
    verdict: Verdict | Literal["explanation", "background", "wrong"]  # the last three are for what cites nothing
    reason: str = ""
    quotes: dict[str, str] = {}  # by passage id
    doubtful: bool = False


class BlockResult(Record):
    blocks_written: Annotated[list[Written], operator.add] = []
    warnings: Warnings = []


class BlockState(BlockJob, BlockResult):
    draft: Block | None = None  # cites passages as the model does: [P1]
    shown: list[str] = []
    rulings: dict[str, ClaimCheck] = {}  # by claim
    faults: list[Fault] = []
    checks: int = 0
    problem: str = ""
