"""Changes that need no look at the sources: retry the gaps, revise a part, correct a source, go back a version."""

from tutorgraph.errors import InputError
from tutorgraph.nodes.writing import delivered, with_overview
from tutorgraph.runtime.history import current_numbers, record_version
from tutorgraph.runtime.publishing import departed
from tutorgraph.runtime.session import Session, warn
from tutorgraph.state.blocks import Block
from tutorgraph.state.changes import body, check_change
from tutorgraph.state.document import Book, Report, load_document
from tutorgraph.state.options import Change
from tutorgraph.state.threads import ThreadState, Update
from tutorgraph.text.prose import find_in_prose
from tutorgraph.updates.arranging import arrange, names_in, stale_mentions
from tutorgraph.updates.corrections import add_correction
from tutorgraph.updates.own_pictures import PICTURE, keep_pictures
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
    blocks = check_change(document, change, has_model=session.model is not None)
    if not change.instruction.strip():
        return edit_by_hand(document, blocks[0], change, session)
    gone = departed(document, session.library)
    for block in blocks:
        if any(citation.passage in gone and citation.id in block.marks() for citation in document.citations):
            raise InputError(f"'{block.title or block.type}' cites text that has left the sources. Run `update` first.")
        reworks[block.id] = instructed(block, document, change.instruction)
    return {"work": document.dump(), "reworks": reworks}


def correct(state: ThreadState, session: Session) -> Update:
    assert state.task
    document = state.finished_document()
    add_correction(document, state.task)
    return delivered(state, session, document) | record_version(state, session, document.dump(), state.known)


def edit_by_hand(document: Book | Report, block: Block, change: Change, session: Session) -> Update:
    chapter = next(chapter for chapter in body(document) if any(one is block for one in chapter.blocks))
    names = names_in(document, chapter)
    if change.text is None:
        arrange(document, chapter, change)
    else:
        replace_text(document, block, change.text.replace("\r\n", "\n").strip(), change.folder or ".", session)
    for message in stale_mentions(chapter, names, names_in(document, chapter)):
        warn(message)
    if not chapter.blocks:
        warn(f"That was the only block of '{chapter.title}', so the chapter is gone too.")
    if isinstance(document, Book):
        with_overview(document)
    return {"work": document.dump(), "reworks": {}}


def replace_text(document: Book | Report, block: Block, text: str, folder: str, session: Session) -> None:
    kind, marks, environment = block.type, set(block.marks()), session.environment
    present = {found[2] for one in document.blocks() for found in PICTURE.finditer(one.markdown)}
    if not document.pictures:  # in the user's text, a source's picture would be shown as their own
        withheld = {image.asset for passage in document.passages.values() for image in passage.images}
        text = PICTURE.sub(lambda found: "" if found[2] in withheld else found[0], text)
    put_own_text(block, text, document)
    if not block.data:
        block.markdown = keep_pictures(block.markdown, environment.path(folder), session.run, environment.root, present)
    elif any(found[2] not in present for found in find_in_prose(block.markdown, PICTURE)):
        raise InputError(f"A {kind} cannot show a picture. Put it in the text of a section beside it.")
    if block.type != kind:
        warn(f"Your text takes the place of the {kind}. To edit a {kind}, give its YAML, which `show --block` prints.")
    if dropped := marks - set(block.marks()):
        warn(f"Citations removed from what you changed: {len(dropped)}.")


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
