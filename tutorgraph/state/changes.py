"""Naming the parts of a book or report, and finding the part that a change is aimed at."""

from collections.abc import Sequence

from tutorgraph.errors import InputError
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Chapter, Document
from tutorgraph.state.options import Change
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.text.identifiers import digest


def body(document: Document) -> list[Chapter]:
    """The chapters that are numbered from 1."""
    return [chapter for chapter in document.chapters if chapter.content_type != "overview"]


def with_ids(plans: Sequence[ChapterPlan], taken: set[str]) -> list[Chapter]:
    chapters = []
    for plan in plans:
        name = f"c{digest(plan.title, length=8)}"
        while name in taken:
            name = f"c{digest(name, length=8)}"
        taken.add(name)
        kind = "theory" if plan.content_type == "overview" else plan.content_type
        chapters.append(Chapter.model_validate(plan.dump() | {"id": name, "content_type": kind}))
    return chapters


def check_change(document: Document, change: Change, *, has_model: bool) -> list[Block]:
    """The blocks that a revision names."""
    if change.action != "revise":
        return []
    chapters = body(document)
    if change.chapter is None or not 1 <= change.chapter <= len(chapters):
        raise InputError(f"There is no chapter {change.chapter} to revise. Choose from 1 to {len(chapters)}.")
    blocks = chapters[change.chapter - 1].blocks
    if change.block is not None:
        if not 1 <= change.block <= len(blocks):
            raise InputError(f"Chapter {change.chapter} has no block {change.block}. Choose from 1 to {len(blocks)}.")
        blocks = [blocks[change.block - 1]]
    given = [change.instruction.strip() or None, change.text, change.title, change.move_to, change.delete or None]
    if sum(one is not None for one in given) != 1:
        raise InputError("Say what should change, with one of: an instruction, --text, --title, --move-to, --delete.")
    if change.title is not None and not change.title.strip():
        raise InputError("The title is empty.")
    if (change.delete or change.move_to is not None) and change.block is None:
        raise InputError("Name the block with --block. To move or delete a chapter, edit the plan of an `update`.")
    if change.move_to is not None and not 1 <= change.move_to <= (count := len(chapters[change.chapter - 1].blocks)):
        raise InputError(f"Chapter {change.chapter} has no place {change.move_to}. Choose from 1 to {count}.")
    if change.text is not None and (len(blocks) != 1 or not change.text.strip()):
        raise InputError("Your own text replaces one block: name the block, and give some text.")
    if not change.instruction.strip():
        return blocks
    if not has_model:
        raise InputError("Following an instruction needs a model. Name one with --model, or give your own --text.")
    return blocks if change.block else [block for block in blocks if block.origin != "user"]
