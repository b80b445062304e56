"""The plan of an update, and its confirmation."""

from typing import Any

from tutorgraph.errors import InputError
from tutorgraph.nodes.writing import snapshot, with_overview, working_document
from tutorgraph.retrieval.account import some_of
from tutorgraph.runtime.confirmations import confirm, estimate_for, waiting
from tutorgraph.runtime.publishing import departed
from tutorgraph.runtime.session import Session, emit, phase, warn
from tutorgraph.state.blocks import FRAMING
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book
from tutorgraph.state.options import BookRun
from tutorgraph.state.spine import Spine
from tutorgraph.state.threads import ThreadState, Update
from tutorgraph.updates.differences import differences
from tutorgraph.updates.placement import Placing
from tutorgraph.updates.plan_edits import check_sources, edit_plan
from tutorgraph.updates.struck import strike, struck_lines
from tutorgraph.updates.upkeep import add_concepts, follow_headings, follow_renames, forget_gone, keep_concepts_covered

PLAN_FIELDS = {"id", "title", "summary", "objectives", "content_type", "covers", "sources"}
MENDED_SHARE = 0.2  # of a section's words, when it is mended by the paragraph
NEEDS_ANSWER = "So much is never removed without your own answer. If it is a mistake, cancel, and put the files back."


def compare(state: ThreadState, session: Session) -> Update:
    phase("compare")
    document, library = state.finished_document(), session.library
    found = differences(state.known, snapshot(library))
    needed = {key for block in document.blocks() if block.status == "failed" for key in block.evidence}
    if missed := (departed(document, library) | (needed - library.get(needed).keys())) - found.gone:
        found.gone |= missed
        found.notes.append(f"Passages that went while the {state.result_key} was being written: {len(missed)}")
    present, cited = library.get(document.passages), document.passages  # a rename or an edit above it moves a passage
    found.moved = {
        key for key, now in present.items() if (now.headings, now.images) != (cited[key].headings, cited[key].images)
    }
    found.notes += follow_headings(document, present)
    document.sources, count, depth = library.sources(), len(body(document)), depth_of(state)
    follow_renames(document, found.renamed)
    is_new_depth = isinstance(state.run, BookRun) and depth != state.run.depth
    placing = Placing(document, library, found)
    placing.run(depth, is_new_depth=is_new_depth)
    if found.gone and all(c.blocks and all(b.role in FRAMING for b in c.blocks) for c in body(document)):
        raise InputError(
            f"All that the {state.result_key} rests on has left the sources, so it was left as it is. "
            "Put the files back, or start a new thread."
        )
    for message in placing.warnings:
        warn(message)
    document.passages |= present
    if found.gone:
        forget_gone(document, library)
    if isinstance(document, Book) and not document.model:
        add_concepts(document, library)
    changes = [*found.notes, *([f"Depth: {depth}"] if is_new_depth else [])]
    notes = [*changes, "", *(placing.notes or ["No block needs writing again."]), *placing.warnings]
    emptied = [folder for folder, is_known in state.empty_folders.items() if found.gone and not is_known]
    removal = [f"Nothing is left to read in {some_of(emptied)}."] if emptied else []
    if len(placing.removed) > count / 3:
        removal.append(f"This removes {len(placing.removed)} of the {count} chapters.")
    return {
        "work": document.dump(),
        "reworks": {name: rework.dump() for name, rework in placing.reworks.items()},
        "summary": notes if changes or placing.notes else ["The sources are unchanged. You can still edit the plan."],
        "removal": " ".join(removal),
        **({"status": "waiting"} if removal else waiting(session)),
    }


def depth_of(state: ThreadState) -> str:
    assert state.task
    return state.task.depth or (state.run.depth if isinstance(state.run, BookRun) else "brief")


def confirm_update(state: ThreadState, session: Session) -> Update:
    document, library = working_document(state), session.library
    chapters = body(document)
    blocks = [
        block.model_copy() for block in document.blocks() if block.status == "pending" and block.origin == "model"
    ]
    mended = {name for name, rework in state.reworks.items() if rework.mend}
    for block in (block for block in blocks if block.id in mended):
        block.words = round(block.words * MENDED_SHARE)
    unplanned = [chapter for chapter in chapters if not chapter.blocks and document.model]
    expected = estimate_for(unplanned, blocks, session, depth_of(state))
    plan = {"title": document.title, "chapters": [c.model_dump(mode="json", include=PLAN_FIELDS) for c in chapters]}
    details = {"estimate": expected.dump(), "blocks": [b.id for b in document.blocks() if b.status == "pending"]}
    summary = [*state.summary, "", str(expected), *([state.removal, NEEDS_ANSWER] if state.removal else [])]
    if session.run.yes and not state.removal:
        emit({"event": "update_planned", "summary": "\n".join(summary).strip()})

    def check(edit: Any) -> None:
        check_sources(Spine.model_validate(edit).chapters, library, chapters)

    answer = confirm(state, session, "update", summary, plan, check=check, needs_answer=bool(state.removal), **details)
    if answer.action == "feedback":
        warn("An update's plan takes edits, not feedback. Use `revise` to give an instruction.")
        return {"answer": answer.action}
    if answer.action == "cancel":
        return {"answer": answer.action}
    struck = (
        strike(edit_plan(document, Spine.model_validate(answer.value), library), library)
        if answer.action == "edit"
        else {}
    )
    document.sources = [source for source in document.sources if source.source not in struck]
    late = keep_concepts_covered(document) if isinstance(document, Book) else []
    for message in [*struck_lines(struck), *late]:
        warn(message)
    if isinstance(document, Book):
        with_overview(document)
    run = state.run.dump() | {"struck": state.run.struck | struck}
    return {
        "answer": answer.action,
        "status": "running",
        "work": document.dump(),
        "run": run | {"depth": depth_of(state)} if isinstance(document, Book) else run,
        "empty_folders": dict.fromkeys(state.empty_folders, True),
    }
