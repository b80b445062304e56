"""plan the blocks -> give each its passages -> every section at once -> the blocks that review them -> gather"""

from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from tutorgraph.graphs.block import block_graph
from tutorgraph.nodes.chapter import each_block, each_review, gather_blocks
from tutorgraph.nodes.planning_blocks import allocate_evidence, follow_sources, plan_blocks, use_template
from tutorgraph.runtime.wiring import Graph, Routes, Wiring, branch
from tutorgraph.state.jobs import ChapterJob, ChapterResult, ChapterState

WRITE: Routes = {"each block": "block", "nothing to write": "gather_blocks"}


def how_to_plan(state: ChapterState) -> list[Send] | str:
    if state.chapter.blocks:
        return each_block(state)
    return {"model": "model's plan", "template": "template", "sources": "no model"}[state.planner]


def after_plan(state: ChapterState) -> str:
    return "planned" if state.chapter.blocks else "fallback"


def chapter_graph(wiring: Wiring) -> Graph:
    graph: Graph = StateGraph(ChapterState, input_schema=ChapterJob, output_schema=ChapterResult)
    wiring.add(graph, plan_blocks=plan_blocks, use_template=use_template, follow_sources=follow_sources)
    wiring.add(graph, deal_passages=allocate_evidence, gather_blocks=gather_blocks)
    graph.add_node("block", block_graph(wiring).compile())
    planners: Routes = {"model's plan": "plan_blocks", "template": "use_template", "no model": "follow_sources"}
    branch(graph, START, how_to_plan, {**planners, **WRITE})
    branch(graph, "plan_blocks", after_plan, {"planned": "deal_passages", "fallback": "use_template"})
    graph.add_edge("use_template", "deal_passages")
    branch(graph, "deal_passages", each_block, WRITE)
    branch(graph, "follow_sources", each_block, WRITE)
    graph.add_edge("block", "gather_blocks")
    branch(graph, "gather_blocks", each_review, {"each block that reviews": "block", "all written": END})
    return graph
