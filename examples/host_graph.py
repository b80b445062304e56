"""The research graph as one node of your own graph, with your checkpointer, and no async code.

python examples/host_graph.py examples/tides "Why are spring tides higher?"
"""

import sys
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from tutorgraph import research_graph


class Desk(TypedDict, total=False):
    sources: list[str]  # keys that are named as the graph's inputs go in,
    question: str
    status: str  # and those named as its outputs come back
    report: dict
    note: str


def file_report(state: Desk) -> Desk:
    return {"note": f"{state['status']}, with {len(state['report']['citations'])} citations"}


desk = StateGraph(Desk).add_node("research", research_graph()).add_node(file_report)
desk.add_edge(START, "research").add_edge("research", "file_report")

with SqliteSaver.from_conn_string(":memory:") as saver:
    app, config = desk.compile(saver), {"configurable": {"thread_id": "example"}}
    (asked,) = app.invoke({"sources": [sys.argv[1]], "question": sys.argv[2]}, config)["__interrupt__"]
    print(asked.value["summary"], end="\n\n")
    accept = Command(resume={asked.id: {"action": "accept"}})
    for _, event in app.stream(accept, config, stream_mode="custom", subgraphs=True):
        if event["event"] == "topic_completed":
            print("Researched:", event["title"])
    print(app.get_state(config).values["note"])
