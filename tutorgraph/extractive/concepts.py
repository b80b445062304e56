"""The concept graph: the terms that the sources define, and which of them each definition uses."""

from collections import defaultdict
from collections.abc import Sequence

from tutorgraph.extractive.definitions import Definition, definitions
from tutorgraph.extractive.quoting import inert
from tutorgraph.render.labels import label
from tutorgraph.retrieval.similarity import key_of
from tutorgraph.sources.names import capital
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import Concept, ConceptGraph, Prerequisite
from tutorgraph.text.identifiers import slug

MOST_CONCEPTS = 24  # of one chapter
MOST_PREREQUISITES = 2  # of one concept


def concept_graph(chapters: Sequence[Sequence[Passage]], language: str) -> tuple[ConceptGraph, list[list[str]]]:
    """Return it with each chapter's concepts. Every edge points forwards, so the author's order stands."""
    graph, covers, taken = ConceptGraph(), list[list[str]](), set[object]()
    earlier: defaultdict[str, list[Definition]] = defaultdict(list)  # by the first word of the term
    for passages in chapters:
        covers.append([])
        for found in definitions(passages):
            name = slug(found.term)
            if not name or {name, found.key} & taken or len(covers[-1]) == MOST_CONCEPTS:
                continue
            taken |= {name, found.key}
            covers[-1].append(name)
            graph.nodes.append(Concept(id=name, label=capital(found.term), definition=inert(found.meaning)))
            words = " ".join(key_of(found.meaning))
            used = [one for word in dict.fromkeys(words.split()) for one in earlier[word] if " ".join(one.key) in words]
            graph.edges += [prerequisite(before, found, language) for before in used[:MOST_PREREQUISITES]]
            earlier[found.key[0]].append(found)
    return graph, covers


def prerequisite(before: Definition, after: Definition, language: str) -> Prerequisite:
    sources = {"before_source": before.passage.source, "after_source": after.passage.source}
    why = label(language, "edition_uses_in_definition", before=before.term, after=after.term, **sources)
    return Prerequisite(before=slug(before.term), after=slug(after.term), rationale=why)
