"""How a thread's state follows the versions of its document."""

from tutorgraph.errors import InputError
from tutorgraph.runtime.session import Session
from tutorgraph.state.record import Json
from tutorgraph.state.threads import ThreadState, Update
from tutorgraph.updates.versions import list_versions, save_version


def current_numbers(state: ThreadState, session: Session) -> tuple[int, int]:
    """Return the numbers of the finished document and of the one before it, or 0.

    What only the state holds goes into the journal first: the versions of format 1, or one whose journal was lost.
    """
    if not state.result or 0 < state.version <= len(list_versions(session.journal)):
        return state.version, state.previous_version
    previous = save_version(session.journal, state.earlier, "earlier", -2, 1) if state.earlier else 0
    present = {"document": state.result, "known": state.known}
    return save_version(session.journal, present, "earlier", -1, previous + 1), previous


def check_version(state: ThreadState, session: Session, number: int | None) -> None:
    _, previous = current_numbers(state, session)
    count = len(list_versions(session.journal))
    if number is None and not 0 < previous <= count:
        raise InputError("There is no earlier version to restore.")
    if number is not None and not 0 < number <= count:
        raise InputError(f"There is no version {number}. Choose from 1 to {count}.")


def record_version(state: ThreadState, session: Session, document: Json, known: dict[str, str]) -> Update:
    """A retry only fills the gaps of its version, and an update that changes nothing makes none."""
    current, previous = current_numbers(state, session)
    task, version = state.task, {"document": document, "known": known, "depth": getattr(state.run, "depth", None)}
    if document != state.result or known != state.known:
        is_retry = task and task.action == "retry" and not any(rework.instruction for rework in state.reworks.values())
        made_by = "first run" if not task else task.action + (f" of chapter {task.chapter}" if task.chapter else "")
        number = save_version(session.journal, version, made_by, state.changes, current if is_retry else 0)
        current, previous = number, previous if number == current else current
    return {"version": current, "previous_version": previous, "earlier": None}
