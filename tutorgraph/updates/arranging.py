"""Renaming, moving and deleting blocks, and keeping that through updates."""

from tutorgraph.errors import InputError
from tutorgraph.render.layout import mention
from tutorgraph.state.blocks import Block
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book, Chapter, Document, block_names
from tutorgraph.state.options import Change
from tutorgraph.text.markup import one_line
from tutorgraph.text.prose import find_in_prose


def arrange(document: Document, chapter: Chapter, change: Change) -> None:
    if change.block is None:
        chapter.title = one_line(change.title or "")
        return
    block, edits = chapter.blocks[change.block - 1], chapter.edits
    if change.title is not None:
        block.title = edits.titles[block.id] = one_line(change.title)
        return
    del chapter.blocks[change.block - 1]
    if change.move_to:
        chapter.blocks.insert(change.move_to - 1, block)
        edits.moved.append(block.id)
        return
    edits.deleted.append(signature(block))
    if not chapter.blocks:
        document.chapters.remove(chapter)
    if not any(other.status == "ready" for chapter in body(document) for other in chapter.blocks):
        raise InputError("That is the last block, and nothing would be left. Delete the thread instead.")


def signature(block: Block) -> str:
    """A block that is laid out afresh has a new id, but is made from the same passages."""
    return " ".join([block.type, block.role, *block.evidence[: block.type == "section"]])


def names_in(document: Document, chapter: Chapter) -> dict[str, str]:
    ids = [one.id for one in body(document)]
    number = ids.index(chapter.id) + 1 if isinstance(document, Book) and chapter.id in ids else None
    return block_names(chapter.blocks, number, document.language)


def stale_mentions(chapter: Chapter, before: dict[str, str], after: dict[str, str]) -> list[str]:
    """Name the mentions that renumbering will not mend: of what is gone, and in words that no model wrote."""
    return [
        f"Block {number} ('{block.title or block.type}') still mentions {name}, which "
        + (f"is now {after[key]}." if key in after else "is gone. Reword it with `revise`.")
        for key, name in before.items()
        for number, block in enumerate(chapter.blocks, 1)
        if (key not in after or (after[key] != name and block.origin == "user"))
        and find_in_prose(block.markdown, mention(name))
    ]


def keep_arrangement(document: Document, before: Document) -> None:
    """Make the user's edits again in each chapter that an update laid out afresh."""
    earlier = {chapter.id: [block.id for block in chapter.blocks] for chapter in before.chapters}
    for chapter in (chapter for chapter in document.chapters if chapter.id in earlier):
        old, edits = earlier[chapter.id], chapter.edits
        kept = [block for block in chapter.blocks if block.id in old or signature(block) not in edits.deleted]
        chapter.blocks = kept or chapter.blocks
        for block in chapter.blocks:
            block.title = edits.titles.get(block.id, block.title)
        moved = {block.id: block for block in chapter.blocks if block.id in edits.moved}
        chapter.blocks = [block for block in chapter.blocks if block.id not in moved or block.id not in old]
        for place, name in enumerate(old):
            if name in moved:
                ahead = [n for n, block in enumerate(chapter.blocks, 1) if block.id in old[:place]]
                chapter.blocks.insert(max(ahead, default=0), moved[name])
