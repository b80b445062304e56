"""Changes that need no look at the sources: retry the gaps, revise a part, correct a source, go back a version."""

from tutorgraph.errors import InputError
from tutorgraph.nodes.writing import delivered
from tutorgraph.runtime.history import current_numbers, record_version
from tutorgraph.runtime.publishing import departed
from tutorgraph.runtime.session import Session, warn
from tutorgraph.state.changes import check_change
from tutorgraph.state.document import load_document
from tutorgraph.state.threads import ThreadState, Update
from tutorgraph.updates.corrections import add_correction
from tutorgraph.updates.reworks import instructed, put_own_text, reopened
from tutorgraph.updates.versions import load_version


def reopen_gaps(state: ThreadState, session: Session) -> Update:
    document = state.finished_document()
    gaps = [block for block in document.blocks() if block.status == "failed"]
    reworks = {block.id: reopened(block, document, attempt=state.changes).dump() for block in gaps}
    for block in document.blocks():
        if (owed := state.reworks.get(block.id)) and owed.instruction:
            reworks[block.id] = instructed(block, document, owed.instruction, attempt=state.changes)
    return {"work": document.dump(), "reworks": reworks}


def reopen_part(state: ThreadState, session: Session) -> Update:
    assert state.task
    document, change, reworks = state.finished_document(), state.task, {}
    gone = departed(document, session.library)
    for block in check_change(document, change, has_model=session.model is not None):
        if change.text is not None:
            if dropped := put_own_text(block, change.text.strip(), document):
                warn(f"Citations removed from sentences that you changed: {dropped}.")
            continue
        if any(citation.passage in gone and citation.id in block.marks() for citation in document.citations):
            raise InputError(f"'{block.title or block.type}' cites text that has left the sources. Run `update` first.")
        reworks[block.id] = instructed(block, document, change.instruction)
    return {"work": document.dump(), "reworks": reworks}


def correct(state: ThreadState, session: Session) -> Update:
    assert state.task
    document = state.finished_document()
    add_correction(document, state.task)
    return delivered(state, session, document) | record_version(state, session, document.dump(), state.known)


def restore(state: ThreadState, session: Session) -> Update:
    """With no version named, go back to the one before, so that a second restore undoes the first."""
    assert state.task
    current, previous = current_numbers(state, session)
    number = previous if state.task.to is None else state.task.to
    version = load_version(session.journal, number)
    assert version
    numbers = {"version": number, "previous_version": previous if number == current else current, "earlier": None}
    run = state.run.dump() | ({"depth": version["depth"]} if version.get("depth") else {})
    return (
        numbers
        | {"known": version["known"], "run": run}
        | delivered(state, session, load_document(version["document"]))
    )
