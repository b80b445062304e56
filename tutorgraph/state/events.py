"""What both graphs send on LangGraph's custom stream."""

from typing import Literal, TypedDict


class Phase(TypedDict):
    event: Literal["phase"]
    phase: str


class Notice(TypedDict):
    """Something was dropped, shortened, repaired or replaced; or the run is about to pause."""

    event: Literal["warning"]
    message: str


class ExplorationReady(TypedDict):
    event: Literal["exploration_ready"]
    queries: list[str]
    passages: int


class SpineRound(TypedDict):
    event: Literal["spine_round"]
    round: int
    step: Literal["draft", "critique", "revise"]
    issues: list[str]


class UpdatePlanned(TypedDict):
    """The plan of an update that is accepted without asking."""

    event: Literal["update_planned"]
    summary: str


class WritingStarted(TypedDict):
    event: Literal["writing_started"]
    chapters: int
    out_dir: str | None


class ChapterProgress(TypedDict):
    event: Literal["chapter_planned", "chapter_ready"]
    chapter: str
    title: str
    blocks: int


class BlockProgress(TypedDict):
    event: Literal["block_started", "block_ready", "block_failed"]
    chapter: str
    block: str
    type: str


class TopicProgress(TypedDict):
    event: Literal["topic_started", "topic_completed", "topic_failed", "topic_appended", "topic_refused"]
    topic: str
    title: str


class ToolCalled(TypedDict):
    event: Literal["tool_call"]
    topic: str
    tool: str
    query: str
    passages: int
    error: str


Event = (
    Phase
    | Notice
    | ExplorationReady
    | SpineRound
    | UpdatePlanned
    | WritingStarted
    | ChapterProgress
    | BlockProgress
    | TopicProgress
    | ToolCalled
)
