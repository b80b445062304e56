"""Changes to single blocks of a finished document."""

from collections.abc import Collection

from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Document
from tutorgraph.state.jobs import Rework
from tutorgraph.state.record import Json
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import replace_in_prose
from tutorgraph.updates.own_content import own_content


def reopened(block: Block, document: Document, **why: object) -> Rework:
    block.status = "pending"
    marks = set(block.marks())
    return Rework.model_validate({"citations": [found for found in document.citations if found.id in marks], **why})


def instructed(block: Block, document: Document, instruction: str, attempt: int = 0) -> Json:
    if block.origin != "model":  # a model now writes what was quoted or typed, at the same length
        block.origin, block.words = "model", min(count_words(block.markdown), 2500) if block.kind.is_prose else 0
    return reopened(block, document, instruction=instruction, attempt=attempt).dump()


def put_own_text(block: Block, text: str, document: Document) -> None:
    """A citation stays only on an unchanged sentence or item, as nothing else was checked."""
    ours, marked = {citation.id: citation.claim for citation in document.citations}, block.marks()
    block.data = own_content(block, text, document.language)
    block.markdown = block.data.markdown(document.language) if block.data else text
    bare = " ".join(" ".join(without_marks(block.model_copy(), ours).texts()).split())
    if not block.data:
        block.type, block.name = block.type if block.kind.is_prose else "text", ""
        cited = [name for name in block.marks() if name in ours]
        without_marks(block, [name for name in cited if name not in marked or " ".join(ours[name].split()) not in bare])
    block.flags = [flag for flag in block.flags if " ".join(flag.sentence.split()) in bare]
    block.origin, block.status, block.problem, block.checked = "user", "ready", "", False
    block.role = "" if block.role == "summary" else block.role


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
    bare = block.map_texts(lambda text: replace_in_prose(text, CITATION_MARK, lambda m: "" if m[1] in marks else m[0]))
    block.markdown, block.data = bare.markdown, bare.data
    return block
