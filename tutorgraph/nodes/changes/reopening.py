"""Changes that need no look at the sources: retry the gaps, revise a part, go back a version."""

import re

from tutorgraph.errors import InputError
from tutorgraph.nodes.writing import delivered
from tutorgraph.runtime.publishing import departed
from tutorgraph.runtime.session import Session
from tutorgraph.state.blocks import Block
from tutorgraph.state.changes import check_change
from tutorgraph.state.document import Book, Document, Report, load_document
from tutorgraph.state.jobs import Rework
from tutorgraph.state.record import Json
from tutorgraph.state.threads import ThreadState, Update
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words


def finished_document(state: ThreadState) -> Book | Report:
    assert state.result
    return load_document(state.result)


def reopened(block: Block, document: Document, **why: object) -> Rework:
    block.status = "pending"
    marks = set(block.marks())
    return Rework.model_validate({"citations": [found for found in document.citations if found.id in marks], **why})


def reopen_gaps(state: ThreadState, session: Session) -> Update:
    document = finished_document(state)
    gaps = [block for block in document.blocks() if block.status == "failed"]
    reworks = {block.id: reopened(block, document, attempt=state.changes).dump() for block in gaps}
    for block in document.blocks():
        if (owed := state.reworks.get(block.id)) and owed.instruction:
            reworks[block.id] = instructed(block, document, owed.instruction, attempt=state.changes)
    return {"work": document.dump(), "reworks": reworks}


def reopen_part(state: ThreadState, session: Session) -> Update:
    assert state.task
    document, change, reworks = finished_document(state), state.task, {}
    gone = departed(document, session.library)
    for block in check_change(document, change, has_model=session.model is not None):
        if change.text is not None:
            put_own_text(block, change.text.strip(), document)
            continue
        if any(citation.passage in gone and citation.id in block.marks() for citation in document.citations):
            raise InputError(f"'{block.title or block.type}' cites text that has left the sources. Run `update` first.")
        reworks[block.id] = instructed(block, document, change.instruction)
    return {"work": document.dump(), "reworks": reworks}


def instructed(block: Block, document: Document, instruction: str, attempt: int = 0) -> Json:
    if block.origin != "model":  # a model now writes what was quoted or typed, at the same length
        block.origin, block.words = "model", min(count_words(block.markdown), 2500) if block.kind.is_prose else 0
    return reopened(block, document, instruction=instruction, attempt=attempt).dump()


def put_own_text(block: Block, text: str, document: Document) -> None:
    """A citation survives only on a sentence that is unchanged, since nothing else has been checked."""
    claims = {citation.id: citation.claim for citation in document.citations if f"[^{citation.id}]" in block.markdown}
    bare = " ".join(CITATION_MARK.sub("", text).split())
    stands = {name for name, claim in claims.items() if " ".join(claim.split()) in bare}
    notes = {mark[1] for mark in CITATION_MARK.finditer(text) if text.startswith(":", mark.end())} - claims.keys()

    def kept(mark: re.Match[str]) -> str:
        """The user's own footnotes become plain text, which cannot pass for a checked citation."""
        return mark[0] if mark[1] in stands else f"({mark[1]})" if mark[1] in notes else ""

    block.markdown = CITATION_MARK.sub(kept, text)
    block.type = block.type if block.kind.is_prose else "text"
    block.data, block.origin, block.status, block.problem = None, "user", "ready", ""


def restore(state: ThreadState, session: Session) -> Update:
    """The two versions change places, so that a second restore undoes the first."""
    assert state.earlier
    document = load_document(state.earlier["document"])
    swapped = {"known": state.earlier["known"], "earlier": {"document": state.result, "known": state.known}}
    return swapped | delivered(state, session, document)
