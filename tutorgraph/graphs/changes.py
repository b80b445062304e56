"""The paths by which a finished book or report is changed. Each ends in the graph's own writing steps."""

from langgraph.graph import END

from tutorgraph.nodes.changes.reopening import correct, reopen_gaps, reopen_part, restore
from tutorgraph.nodes.changes.updating import compare, confirm_update
from tutorgraph.runtime.confirmations import by_answer
from tutorgraph.runtime.wiring import Graph, Routes, Wiring, branch
from tutorgraph.state.threads import ThreadState


def by_task(state: ThreadState) -> str:
    if state.route:
        return state.route
    if state.typed:
        return "update answered" if state.task else "plan answered" if state.has_plan else "answered"
    return state.task.action if state.task and state.task.action != "update" else "new or update"


def by_writer(state: ThreadState) -> str:
    return "model" if state.task and state.task.instruction.strip() else "user"


def add_changes(graph: Graph, wiring: Wiring, write: str) -> None:
    wiring.add(graph, compare=compare, confirm_update=confirm_update, reopen_gaps=reopen_gaps, reopen_part=reopen_part)
    wiring.add_last(graph, restore=restore, correct=correct)
    graph.add_edge("compare", "confirm_update")
    answers: Routes = {"accept": write, "edit": write, "feedback": "confirm_update", "cancel": "cancel"}
    branch(graph, "confirm_update", by_answer, answers)
    graph.add_edge("reopen_gaps", write)
    branch(graph, "reopen_part", by_writer, {"model": write, "user": "finish"})
    graph.add_edge("restore", END)
    graph.add_edge("correct", END)
