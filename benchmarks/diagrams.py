"""Redraws the diagrams in docs/graphs.md from the graphs: python -m benchmarks.diagrams"""

import re
from collections import defaultdict
from pathlib import Path

from langgraph.graph import END, START

from tutorgraph import book_graph, research_graph

PAGE = Path(__file__).parent.parent / "docs" / "graphs.md"
DIAGRAM = re.compile(r"(?<=```mermaid\n)%% (\w+)\n.*?(?=```)", re.DOTALL)
SHAPES = {START: "START([start])", END: "END([end])"}


def mermaid(name: str, graph) -> str:
    """LangGraph's own drawing keeps one label for a pair of steps, and none that is the name of its step."""
    builder, subgraphs = graph.builder, dict(graph.get_subgraphs())
    labels = defaultdict(list)
    for source, branches in builder.branches.items():
        for branch in branches.values():
            for label, target in branch.ends.items():
                labels[source, target].append(label)

    def node(step: str) -> str:
        return SHAPES.get(step) or (f"{step}[[{step}]]" if step in subgraphs else step)

    arrows = dict.fromkeys(builder.edges, "-->") | {
        pair: f'-. "{", ".join(said)}" .->' for pair, said in labels.items()
    }
    order = [START, *builder.nodes, END]
    edges = sorted(arrows, key=lambda pair: [order.index(step) for step in pair])
    lines = [f"  {node(source)} {arrows[source, target]} {node(target)}" for source, target in edges]
    return "\n".join([f"%% {name}", "flowchart TD", *lines, ""])


def with_diagrams(page: str) -> str:
    graphs = {"book": book_graph(), "research": research_graph()}
    graphs |= {path.split("|")[-1]: graph for path, graph in graphs["research"].get_subgraphs(recurse=True)}
    return DIAGRAM.sub(lambda found: mermaid(found[1], graphs[found[1]]), page)


if __name__ == "__main__":
    PAGE.write_text(with_diagrams(PAGE.read_text("utf-8")), "utf-8", newline="\n")
