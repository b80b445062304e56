"""rephrase -> decompose -> waves of topics -> outline -> every section at once -> answer and close -> finish"""

from langgraph.graph import END, START, StateGraph

from tutorgraph.graphs.changes import add_changes, by_task
from tutorgraph.graphs.chapter import chapter_graph
from tutorgraph.graphs.topic import topic_graph
from tutorgraph.nodes.ingest import index
from tutorgraph.nodes.research.planning import (
    begin,
    clarify,
    confirm_outline,
    decompose,
    derive_outline,
    queue_topics,
    rephrase,
)
from tutorgraph.nodes.research.queue import each_topic, next_wave, requeue
from tutorgraph.nodes.research.reporting import conclude, each_frame, each_section, no_evidence, outline_report
from tutorgraph.nodes.scans import transcribe_openings, transcribe_scans
from tutorgraph.nodes.writing import cancel, finish
from tutorgraph.runtime.confirmations import by_answer
from tutorgraph.runtime.wiring import Graph, Routes, Wiring, branch
from tutorgraph.state.options import Settings
from tutorgraph.state.threads import ResearchInput, ResearchOutput, ResearchState


def after_index(state: ResearchState) -> str:
    return "update" if state.task else "outline given" if state.plan else "plan"


def after_rephrase(state: ResearchState) -> str:
    return "unclear" if state.questions else "clear"


def after_decompose(state: ResearchState) -> str:
    return "decomposed" if state.drafted else "fallback"


def build_research(wiring: Wiring) -> Graph:
    graph: Graph = StateGraph(ResearchState, Settings, input_schema=ResearchInput, output_schema=ResearchOutput)
    wiring.add(graph, begin=begin, index=index, rephrase=rephrase, clarify=clarify)
    wiring.add(graph, transcribe_openings=transcribe_openings, transcribe_scans=transcribe_scans)
    wiring.add(graph, decompose=decompose, derive_outline=derive_outline, confirm_outline=confirm_outline)
    wiring.add(graph, queue_topics=queue_topics, requeue=requeue, next_wave=next_wave)
    wiring.add(graph, outline_report=outline_report, conclude=conclude)
    graph.add_node("topic", topic_graph(wiring).compile())
    writer = chapter_graph(wiring).compile()
    graph.add_node("chapter", writer)
    graph.add_node("conclusion", writer)
    wiring.add_last(graph, finish=finish, no_evidence=no_evidence, cancel=cancel)

    graph.add_edge(START, "begin")
    changes: Routes = {"retry": "reopen_gaps", "revise": "reopen_part", "restore": "restore", "correct": "correct"}
    changes |= {"nothing asked": END, "cancel": "cancel"}
    in_chat: Routes = {"answered": "clarify", "plan answered": "confirm_outline", "update answered": "confirm_update"}
    branch(graph, "begin", by_task, {"new or update": "index", **changes, **in_chat})
    graph.add_edge("index", "transcribe_openings")
    planned: Routes = {"outline given": "transcribe_scans", "update": "transcribe_scans"}
    branch(graph, "transcribe_openings", after_index, {"plan": "rephrase", **planned})
    branch(graph, "transcribe_scans", after_index, {"outline given": "queue_topics", "update": "compare"})
    branch(graph, "rephrase", after_rephrase, {"clear": "decompose", "unclear": "clarify"})
    branch(graph, "clarify", by_answer, {"feedback": "rephrase", "accept": "decompose", "cancel": "cancel"})
    branch(graph, "decompose", after_decompose, {"decomposed": "confirm_outline", "fallback": "derive_outline"})
    graph.add_edge("derive_outline", "confirm_outline")
    onward: Routes = {"accept": "transcribe_scans", "edit": "transcribe_scans"}
    branch(graph, "confirm_outline", by_answer, {**onward, "feedback": "decompose", "cancel": "cancel"})

    graph.add_edge("queue_topics", "next_wave")
    graph.add_edge("requeue", "next_wave")
    waves: Routes = {"each topic": "topic", "queue empty": "outline_report", "no evidence": "no_evidence"}
    branch(graph, "next_wave", each_topic, waves)
    graph.add_edge("topic", "next_wave")

    branch(graph, "outline_report", each_section, {"each section": "chapter", "nothing to write": "conclude"})
    graph.add_edge("chapter", "conclude")
    branch(graph, "conclude", each_frame, {"write": "conclusion", "none to write": "finish"})
    graph.add_edge("conclusion", "finish")
    for last in ("finish", "no_evidence", "cancel"):
        graph.add_edge(last, END)
    add_changes(graph, wiring, "requeue")
    return graph
