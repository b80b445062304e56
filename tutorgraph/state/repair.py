"""The repair of a spine, with no model: break cycles, attach uncovered concepts, sort the chapters."""

from collections.abc import Callable, Hashable, Sequence
from typing import Literal

import networkx as nx

from tutorgraph.state.record import Json, Record, parse
from tutorgraph.state.spine import Concept, Prerequisite, Spine
from tutorgraph.text.terms import terms

Arrows = Sequence[tuple[Hashable, Hashable]]


class Repair(Record):
    action: Literal["drop_edge", "attach_concept", "move_chapter"]
    subject: str
    reason: str

    def __str__(self) -> str:
        verb = {"drop_edge": "Dropped", "attach_concept": "Attached", "move_chapter": "Moved"}[self.action]
        return f"{verb} {self.subject}: {self.reason}."


def repair_spine(spine: Json) -> Json:
    """The spine, repaired the same way on every run, with each change and its reason under `repairs`."""
    repaired = parse(Spine, spine, "The spine").model_copy(deep=True)
    repairs = mend_concepts(repaired) + sort_chapters(repaired)
    return {**repaired.dump(), "repairs": [repair.dump() for repair in repairs]}


def mend_concepts(spine: Spine) -> list[Repair]:
    """The steps that leave the chapters' order alone."""
    dangling = resolve_names(spine)
    cycles = break_cycles(spine, lambda edge: [(edge.before, edge.after)], "a cycle of concepts")
    return dangling + cycles + attach_uncovered(spine)


def resolve_names(spine: Spine) -> list[Repair]:
    """Let chapters and edges name a concept by its id or its label, and state each thing once."""
    graph = spine.concept_graph
    nodes = {node.id: node for node in graph.nodes}
    known = {node.label.casefold(): node.id for node in graph.nodes} | {name.casefold(): name for name in nodes}

    def resolve(name: str) -> str:
        return name if name in nodes else known.get(name.casefold(), name)

    for chapter in spine.chapters:
        chapter.covers = list(dict.fromkeys(resolve(name.strip()) for name in chapter.covers if name.strip()))
        nodes |= {name: Concept(id=name) for name in chapter.covers if name not in nodes}
    edges: dict[tuple[str, str], Prerequisite] = {}
    repairs = []
    for edge in graph.edges:
        ends = edge.before, edge.after = resolve(edge.before), resolve(edge.after)
        if unknown := [end for end in ends if end not in nodes]:
            repairs.append(dropped(edge, f"'{unknown[0]}' is not one of the concepts"))
        elif ends not in edges or len(edge.rationale) > len(edges[ends].rationale):
            edges[ends] = edge
    graph.nodes, graph.edges = list(nodes.values()), list(edges.values())
    return repairs


def dropped(edge: Prerequisite, reason: str) -> Repair:
    return Repair(action="drop_edge", subject=f"{edge.before} -> {edge.after}", reason=reason)


def first_taught(spine: Spine) -> dict[str, int]:
    return {name: index for index, chapter in reversed(list(enumerate(spine.chapters))) for name in chapter.covers}


def break_cycles(spine: Spine, arrows_of: Callable[[Prerequisite], Arrows], what: str) -> list[Repair]:
    """Edges go in strongest first: one that would close a cycle is that cycle's weakest, and no other is lost."""
    edges, home = spine.concept_graph.edges, first_taught(spine)
    whole: nx.DiGraph[Hashable] = nx.DiGraph([arrow for edge in edges for arrow in arrows_of(edge)])
    knot = {node: number for number, nodes in enumerate(nx.strongly_connected_components(whole)) for node in nodes}

    def strength(edge: Prerequisite) -> tuple[int, bool, str, str]:
        # The least explained edge is the likeliest guess; then one against the draft's order; ids settle the rest.
        return len(edge.rationale.strip()), home.get(edge.before, 0) <= home.get(edge.after, 0), edge.before, edge.after

    kept: nx.DiGraph[Hashable] = nx.DiGraph()
    kept.add_nodes_from(whole)
    weakest = {}
    for edge in sorted(edges, key=strength, reverse=True):
        arrows = [(start, end) for start, end in arrows_of(edge) if knot[start] == knot[end]]
        if any(nx.has_path(kept, end, start) for start, end in arrows):
            weakest[edge.before, edge.after] = dropped(edge, f"it has the weakest rationale in {what}")
        else:
            kept.add_edges_from(arrows)
    spine.concept_graph.edges = [edge for edge in edges if (edge.before, edge.after) not in weakest]
    return list(weakest.values())


def attach_uncovered(spine: Spine) -> list[Repair]:
    graph, home = spine.concept_graph, first_taught(spine)
    labels = {node.id: node.label for node in graph.nodes}
    chapter_terms = [
        set(
            terms(
                " ".join(
                    [chapter.title, chapter.summary, *chapter.objectives, *map(labels.__getitem__, chapter.covers)]
                )
            )
        )
        for chapter in spine.chapters
    ]
    repairs = []
    for node in (node for node in graph.nodes if node.id not in home):
        own = set(terms(node.label))
        scores = [len(own & other) / (len(own | other) or 1) for other in chapter_terms]
        if best := max(scores):
            index, reason = scores.index(best), f"is the most similar (Jaccard {best:.2f})"
        else:
            index = max((home.get(edge.before, 0) for edge in graph.edges if edge.after == node.id), default=0)
            reason = "is the first to follow its prerequisites, and none shares a word with it"
        chapter = spine.chapters[index]
        chapter.covers.append(node.id)
        reason = f"no chapter covered it; '{chapter.title}' {reason}"
        repairs.append(Repair(action="attach_concept", subject=node.label, reason=reason))
    return repairs


def sort_chapters(spine: Spine) -> list[Repair]:
    chapters, home = spine.chapters, first_taught(spine)
    covering: dict[str, set[int]] = {}
    for index, chapter in enumerate(chapters):
        for name in chapter.covers:
            covering.setdefault(name, set()).add(index)

    def arrows_of(edge: Prerequisite) -> Arrows:
        return [(home[edge.before], later) for later in sorted(covering[edge.after] - covering[edge.before])]

    repairs = break_cycles(spine, arrows_of, "a cycle between chapters")
    needs: nx.DiGraph[Hashable] = nx.DiGraph()
    needs.add_nodes_from(range(len(chapters)))
    for edge in spine.concept_graph.edges:
        needs.add_edges_from(arrows_of(edge))
    position = {index: place for place, index in enumerate(nx.lexicographical_topological_sort(needs))}
    for index, chapter in enumerate(chapters):
        if later := [other for other in range(index + 1, len(chapters)) if needs.has_edge(other, index)]:
            reason = f"it is now chapter {position[index] + 1}, since it builds on '{chapters[later[-1]].title}'"
            repairs.append(Repair(action="move_chapter", subject=f"'{chapter.title}'", reason=reason))
    spine.chapters = [chapters[index] for index in sorted(range(len(chapters)), key=position.__getitem__)]
    return repairs


def broken_prerequisites(spine: Spine) -> list[str]:
    """Warnings for an order that the user chose."""
    home, labels = first_taught(spine), {node.id: node.label for node in spine.concept_graph.nodes}
    return [
        f"'{labels[edge.after]}' (chapter {home[edge.after] + 1}) comes before its prerequisite "
        f"'{labels[edge.before]}' (chapter {home[edge.before] + 1}). Your order stands."
        for edge in spine.concept_graph.edges
        if home[edge.before] > home[edge.after]
    ]
