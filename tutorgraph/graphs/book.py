"""index -> propose -> explore -> spine -> repair -> overview -> every chapter at once -> finish"""

from langgraph.graph import END, START, StateGraph

from tutorgraph.graphs.changes import add_changes, by_task
from tutorgraph.graphs.chapter import chapter_graph
from tutorgraph.nodes.book.exploring import default_queries, design_queries, search, sum_up
from tutorgraph.nodes.book.layout import adopt_spine, overview, share_passages, translate_chapters
from tutorgraph.nodes.book.proposing import begin, confirm_proposal, derive_proposal, propose
from tutorgraph.nodes.book.spine import confirm_spine, critique, derive_spine, draft_spine, repair, revise_spine
from tutorgraph.nodes.ingest import index
from tutorgraph.nodes.scans import transcribe_openings, transcribe_scans
from tutorgraph.nodes.writing import cancel, each_chapter, finish
from tutorgraph.runtime.confirmations import by_answer
from tutorgraph.runtime.wiring import Graph, Routes, Wiring, branch
from tutorgraph.state.options import Settings
from tutorgraph.state.threads import BookInput, BookOutput, BookState


def after_index(state: BookState) -> str:
    return "update" if state.task else "spine given" if state.plan else "plan"


def after_propose(state: BookState) -> str:
    return "proposed" if state.drafted else "fallback"


def after_design(state: BookState) -> str:
    return "designed" if state.exploration.queries else "fallback"


def after_search(state: BookState) -> str:
    return "found" if state.exploration.passages else "nothing found"


def after_draft(state: BookState) -> str:
    return "fallback" if state.plan is None else "drafted" if state.round < state.run.max_rounds else "one round"


def after_derive(state: BookState) -> str:
    return "derived" if state.plan else "no sources"


def after_critique(state: BookState) -> str:
    return "issues" if state.issues else "ok"


def after_revise(state: BookState) -> str:
    return "again" if state.round < state.run.max_rounds else "done"


def build_book(wiring: Wiring) -> Graph:
    graph: Graph = StateGraph(BookState, Settings, input_schema=BookInput, output_schema=BookOutput)
    wiring.add(graph, begin=begin, index=index, propose=propose)
    wiring.add(graph, transcribe_openings=transcribe_openings, transcribe_scans=transcribe_scans)
    wiring.add(graph, derive_proposal=derive_proposal, confirm_proposal=confirm_proposal)
    wiring.add(graph, design_queries=design_queries, default_queries=default_queries, search=search, sum_up=sum_up)
    wiring.add(graph, draft_spine=draft_spine, derive_spine=derive_spine, critique=critique, revise_spine=revise_spine)
    wiring.add(graph, repair=repair, confirm_spine=confirm_spine, adopt_spine=adopt_spine)
    wiring.add(graph, overview=overview, translate_chapters=translate_chapters, share_passages=share_passages)
    graph.add_node("chapter", chapter_graph(wiring).compile())
    wiring.add_last(graph, finish=finish, cancel=cancel)

    graph.add_edge(START, "begin")
    changes: Routes = {"retry": "reopen_gaps", "revise": "reopen_part", "restore": "restore", "correct": "correct"}
    changes |= {"nothing asked": END, "cancel": "cancel"}
    in_chat: Routes = {
        "answered": "confirm_proposal",
        "plan answered": "confirm_spine",
        "update answered": "confirm_update",
    }
    branch(graph, "begin", by_task, {"new or update": "index", **changes, **in_chat})
    graph.add_edge("index", "transcribe_openings")
    planned: Routes = {"spine given": "transcribe_scans", "update": "transcribe_scans"}
    branch(graph, "transcribe_openings", after_index, {"plan": "propose", **planned})
    after_scans: Routes = {"plan": "design_queries", "spine given": "adopt_spine", "update": "compare"}
    branch(graph, "transcribe_scans", after_index, after_scans)
    branch(graph, "propose", after_propose, {"proposed": "confirm_proposal", "fallback": "derive_proposal"})
    graph.add_edge("derive_proposal", "confirm_proposal")
    onward: Routes = {"accept": "transcribe_scans", "edit": "transcribe_scans"}
    branch(graph, "confirm_proposal", by_answer, {**onward, "feedback": "propose", "cancel": "cancel"})

    branch(graph, "design_queries", after_design, {"designed": "search", "fallback": "default_queries"})
    graph.add_edge("default_queries", "search")
    branch(graph, "search", after_search, {"found": "sum_up", "nothing found": "draft_spine"})
    graph.add_edge("sum_up", "draft_spine")

    branch(
        graph, "draft_spine", after_draft, {"drafted": "critique", "one round": "repair", "fallback": "derive_spine"}
    )
    branch(graph, "derive_spine", after_derive, {"derived": "repair", "no sources": END})
    branch(graph, "critique", after_critique, {"ok": "repair", "issues": "revise_spine"})
    branch(graph, "revise_spine", after_revise, {"again": "critique", "done": "repair"})
    graph.add_edge("repair", "confirm_spine")
    onward = {"accept": "overview", "edit": "overview"}
    branch(graph, "confirm_spine", by_answer, {**onward, "feedback": "revise_spine", "cancel": "cancel"})

    graph.add_edge("adopt_spine", "overview")
    graph.add_edge("overview", "translate_chapters")
    graph.add_edge("translate_chapters", "share_passages")
    branch(graph, "share_passages", each_chapter, {"each chapter": "chapter", "nothing to write": "finish"})
    graph.add_edge("chapter", "finish")
    graph.add_edge("finish", END)
    graph.add_edge("cancel", END)
    add_changes(graph, wiring, "translate_chapters")
    return graph
