"""draft -> check -> (repair -> check)? -> settle -> the blocks that follow it; with no model, extract."""

from langgraph.graph import END, START, StateGraph

from tutorgraph.nodes.block.checking import check
from tutorgraph.nodes.block.drafting import draft, extract
from tutorgraph.nodes.block.finalizing import finalize
from tutorgraph.nodes.block.repairing import reopen, repair
from tutorgraph.nodes.chapter import each_follower
from tutorgraph.runtime.wiring import Graph, Wiring, branch
from tutorgraph.state.jobs import BlockJob, BlockResult, BlockState


def how_to_write(state: BlockJob) -> str:
    return "no model" if state.block.origin == "source" else "sources changed" if state.rework.mend else "write"


def after_draft(state: BlockState) -> str:
    return "failed" if state.problem else "drafted"


def after_check(state: BlockState) -> str:
    return "sound" if not state.faults else "faults" if state.checks == 1 else "still faulty"


def block_graph(wiring: Wiring, *, leads: bool = True) -> Graph:
    graph: Graph = StateGraph(BlockState, input_schema=BlockJob, output_schema=BlockResult)
    wiring.add(graph, extract=extract, draft=draft, reopen=reopen, check=check, repair=repair, settle=finalize)
    branch(graph, START, how_to_write, {"write": "draft", "sources changed": "reopen", "no model": "extract"})
    branch(graph, "draft", after_draft, {"drafted": "check", "failed": "settle"})
    branch(graph, "check", after_check, {"sound": "settle", "faults": "repair", "still faulty": "settle"})
    graph.add_edge("reopen", "repair")
    branch(graph, "repair", after_draft, {"drafted": "check", "failed": "settle"})
    graph.add_edge("extract", END)
    if leads:
        graph.add_node("follower", block_graph(wiring, leads=False).compile())
        branch(graph, "settle", each_follower, {"each block that follows": "follower", "none follows": END})
    graph.add_edge("follower" if leads else "settle", END)
    return graph
