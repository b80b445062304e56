"""(think -> use tools -> append)* -> finish, with a closing turn after the last iteration"""

from langgraph.graph import END, START, StateGraph

from tutorgraph.nodes.research.topic import append, closing_turn, finish_topic, think, use_tools
from tutorgraph.runtime.wiring import Graph, Routes, Wiring, branch
from tutorgraph.state.threads import TopicJob, TopicResult, TopicState
from tutorgraph.state.topics import preset


def after_think(state: TopicState) -> str:
    if state.problem or state.turn is None:
        return "failed"
    return "tools" if state.turn.calls else after_tools(state)


def after_tools(state: TopicState) -> str:
    return "append" if state.turn and state.turn.append else after_append(state)


def after_append(state: TopicState) -> str:
    if state.turn and state.turn.finish:
        return "finish"
    return "again" if state.turns < preset(state.run).iterations else "last iteration"


def topic_graph(wiring: Wiring) -> Graph:
    graph: Graph = StateGraph(TopicState, input_schema=TopicJob, output_schema=TopicResult)
    wiring.add(graph, think=think, use_tools=use_tools, append=append)
    wiring.add(graph, closing_turn=closing_turn, finish_topic=finish_topic)
    onward: Routes = {"again": "think", "last iteration": "closing_turn", "finish": "finish_topic"}
    graph.add_edge(START, "think")
    branch(
        graph,
        "think",
        after_think,
        {"tools": "use_tools", "append": "append", "finish": "finish_topic", "failed": "finish_topic"},
    )
    branch(graph, "use_tools", after_tools, {"append": "append", **onward})
    branch(graph, "append", after_append, onward)
    graph.add_edge("closing_turn", "finish_topic")
    graph.add_edge("finish_topic", END)
    return graph
