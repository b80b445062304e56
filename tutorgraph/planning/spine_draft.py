"""A spine in the short form that a model reads and writes."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from pydantic import Field

from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.places import file_of, resolve
from tutorgraph.retrieval.source_sections import words_in
from tutorgraph.state.bounds import FEW, MANY, MEDIUM, SHORT, Phrase
from tutorgraph.state.record import Record
from tutorgraph.state.spine import MAX_CHAPTERS, ChapterPlan, Concept, ConceptGraph, Prerequisite, Spine
from tutorgraph.state.templates import TEMPLATES
from tutorgraph.text.identifiers import slug


class DraftChapter(Record):
    title: Phrase
    summary: Annotated[str, MEDIUM]
    objectives: Annotated[list[Annotated[str, SHORT]], FEW]
    content_type: Annotated[str, Field(json_schema_extra={"enum": list(TEMPLATES)})]
    covers: Annotated[list[Phrase], FEW]
    files: Annotated[list[int], Field(json_schema_extra={"maxItems": 50})] = []
    headings: Annotated[list[Annotated[str, SHORT]], MANY] = []  # "2#Heading", where it takes only part of file 2


class DraftEdge(Record):
    before: Phrase
    after: Phrase
    rationale: Annotated[str, SHORT] = ""


class DraftSpine(Record):
    """Concepts go by their labels and files by their numbers: fewer tokens, and fewer ways to be inconsistent."""

    chapters: list[DraftChapter] = Field(min_length=1, max_length=MAX_CHAPTERS)
    edges: list[DraftEdge] = []
    notation: Annotated[str, MEDIUM] = ""


def from_draft(draft: DraftSpine, title: str, library: Library) -> Spine:
    """Does blocking I/O."""
    labels = [label for chapter in draft.chapters for label in chapter.covers]
    labels += [label for edge in draft.edges for label in (edge.before, edge.after)]
    concepts: dict[str, Concept] = {}
    for label in labels:
        name = slug(label.replace("+", "p").replace("#", "s")) or label
        concepts.setdefault(name, Concept(id=name, label=label))
    chapters = [
        ChapterPlan.model_validate(
            chapter.dump()
            | {"content_type": kind if (kind := chapter.content_type.strip().lower()) in TEMPLATES else "theory"}
            | {"sources": sources}
        )
        for chapter, sources in zip(draft.chapters, sources_of(draft.chapters, library), strict=True)
    ]
    edges = [Prerequisite(**edge.dump()) for edge in draft.edges]
    graph = ConceptGraph(nodes=list(concepts.values()), edges=edges, notation=draft.notation)
    return Spine(title=title, chapters=chapters, concept_graph=graph)


def sources_of(chapters: Sequence[DraftChapter], library: Library) -> list[list[str]]:
    """Return each chapter's files, and its headings as "file#heading". A heading that its file lacks is ignored."""
    names = {str(number): source.source for number, source in enumerate(library.sources(), 1)}
    read, named = cache(library.passages), set()
    parts: list[dict[str, list[str]]] = []
    for chapter in chapters:
        parts.append({names[str(number)]: [] for number in chapter.files if str(number) in names})
        for number, _, heading in (map(str.strip, place.partition("#")) for place in chapter.headings):
            if number in names and heading:
                passages, is_exact = resolve(heading, read(names[number]))
                parts[-1].setdefault(names[number], []).extend([f"{names[number]}#{heading}"] if is_exact else [])
                named.update(passages if is_exact else [])

    def places(name: str, headings: list[str]) -> list[str]:
        # Where chapters divide most of a file, they also share the rest, such as an opening that has no heading.
        if headings and 2 * words_in(named.intersection(read(name))) < words_in(read(name)):
            return headings
        return [*headings, name]

    return [[place for name, headings in own.items() for place in places(name, headings)] for own in parts]


def as_draft(spine: Spine, names: list[str]) -> str:
    numbers = {name: number for number, name in enumerate(names, 1)}
    labels = {node.id: node.label for node in spine.concept_graph.nodes}
    chapters = []
    for chapter in spine.chapters:
        places = [(numbers[name], place[len(name) :]) for place in chapter.sources if (name := file_of(place, numbers))]
        chapters.append(
            chapter.model_dump(exclude={"id", "sources"})
            | {"covers": [labels.get(name, name) for name in chapter.covers]}
            | {"files": list(dict.fromkeys(number for number, _ in places))}
            | {"headings": [f"{number}{part}" for number, part in places if part]}
        )
    edges = [
        edge.dump() | {"before": labels.get(edge.before, edge.before), "after": labels.get(edge.after, edge.after)}
        for edge in spine.concept_graph.edges
    ]
    return json.dumps({"chapters": chapters, "edges": edges}, ensure_ascii=False, separators=(",", ":"))
