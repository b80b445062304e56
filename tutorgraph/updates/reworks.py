"""Changes to single blocks of a finished document."""

from collections.abc import Collection

from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Document
from tutorgraph.state.jobs import Rework
from tutorgraph.state.record import Json
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import replace_in_prose


def reopened(block: Block, document: Document, **why: object) -> Rework:
    block.status = "pending"
    marks = set(block.marks())
    return Rework.model_validate({"citations": [found for found in document.citations if found.id in marks], **why})


def instructed(block: Block, document: Document, instruction: str, attempt: int = 0) -> Json:
    if block.origin != "model":  # a model now writes what was quoted or typed, at the same length
        block.origin, block.words = "model", min(count_words(block.markdown), 2500) if block.kind.is_prose else 0
    return reopened(block, document, instruction=instruction, attempt=attempt).dump()


def put_own_text(block: Block, text: str, document: Document) -> int:
    """Return how many citations are dropped. One stays only on an unchanged sentence, as nothing else was checked."""
    ours, marked = {citation.id: citation.claim for citation in document.citations}, block.marks()
    block.markdown, block.data = text, None
    block.type = block.type if block.kind.is_prose else "text"
    cited = [name for name in block.marks() if name in ours]
    bare = " ".join(without_marks(block.model_copy(), ours).markdown.split())
    dropped = [name for name in cited if name not in marked or " ".join(ours[name].split()) not in bare]
    without_marks(block, dropped)
    block.flags = [flag for flag in block.flags if " ".join(flag.sentence.split()) in bare]
    block.origin, block.status, block.problem, block.name, block.checked = "user", "ready", "", "", False
    block.role = "" if block.role == "summary" else block.role
    return len(dropped)


def keep_own_blocks(document: Document, before: Json, gone: Collection[str]) -> None:
    """Put the user's blocks back in a chapter that was planned afresh, each about where it stood."""
    chapters = {chapter.id: chapter for chapter in document.chapters}
    lost = {citation["id"] for citation in before["citations"] if citation["passage"] in gone}
    for old in (old for old in before["chapters"] if old["id"] in chapters):
        blocks = chapters[old["id"]].blocks
        for place, own in enumerate(old["blocks"]):
            if own["origin"] == "user" and not any(
                block.id == own["id"] and block.origin == "user" for block in blocks
            ):
                for block in (block for block in blocks if block.id == own["id"]):
                    block.id += "x"
                blocks.insert(place, without_marks(Block.model_validate(own), lost))


def without_marks(block: Block, marks: Collection[str]) -> Block:
    block.markdown = replace_in_prose(block.markdown, CITATION_MARK, lambda mark: "" if mark[1] in marks else mark[0])
    return block
