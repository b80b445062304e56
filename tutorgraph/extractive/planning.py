"""The proposal and the spine, from the sources' own structure."""

import re

from tutorgraph.errors import InputError
from tutorgraph.extractive.concepts import concept_graph
from tutorgraph.extractive.definitions import as_used
from tutorgraph.extractive.events import dated_events
from tutorgraph.extractive.flow import aims
from tutorgraph.extractive.grouping import chapters_of
from tutorgraph.extractive.headings import role
from tutorgraph.extractive.ledes import lede, main_terms
from tutorgraph.extractive.paragraphs import paragraphs, plain
from tutorgraph.extractive.places import places
from tutorgraph.extractive.relevance import narrowed
from tutorgraph.extractive.sections import sections
from tutorgraph.extractive.titles import book_title, chapter_titles, listed, semicolon, series
from tutorgraph.extractive.topics import Topic, folder_tree, read_files
from tutorgraph.render.labels import label
from tutorgraph.retrieval.library import Library
from tutorgraph.state.spine import MAX_CHAPTERS, ChapterPlan, Concept, ContentType, Proposal, Spine

MOST_OBJECTIVES = 6
MOST_NAMED = 8  # in a summary


def propose(library: Library, about: str, language: str, chapters: int | None, *, folder: str = "") -> Proposal:
    everything = teaching_files(library, [])
    files = narrowed(everything, about, language)
    topics = chapters_of(folder_tree(files), chapters and min(chapters, MAX_CHAPTERS))
    titles = chapter_titles(topics, language)
    terms = main_terms(topics)
    scope = "edition_scope_all" if len(files) == len(everything) else "edition_scope_part"
    return Proposal(
        title=book_title(files, titles, about, folder, language),
        description=label(
            language, "edition_description", names=series(terms, language) if terms[2:] else named(titles, language)
        ),
        scope=label(language, scope, about=about, files=len(files), total=len(everything)),
        level=label(language, "edition_level_any"),
        chapters=chapters or len(topics),
        files=[file.name for file in files],
    )


def derive_spine(library: Library, proposal: Proposal, about: str, language: str) -> Spine:
    """`about` has had its say in the proposal's title and files, which the user may since have edited."""
    files = teaching_files(library, proposal.files)
    topics = chapters_of(folder_tree(files), proposal.chapters)
    graph, covers = concept_graph(topics, language)
    concepts = {concept.id: concept for concept in graph.nodes}
    passages = {file.name: file.passages for file in files}
    plans = [
        ChapterPlan(
            title=title,
            summary=lede(topic.passages, title) or contents(topic, title, language),
            objectives=objectives(topic, [concepts[name] for name in covered], language),
            content_type=content_type(topic),
            covers=covered,
            sources=places(topic.passages, passages),
        )
        for topic, title, covered in zip(topics, chapter_titles(topics, language), covers, strict=True)
    ]
    return Spine(title=proposal.title, chapters=plans, concept_graph=graph)


def teaching_files(library: Library, names: list[str]) -> list[Topic]:
    if files := read_files(library, names) or read_files(library):
        return files
    raise InputError("The sources hold only exercises, references or no text. Add a file with text to teach from.")


def named(titles: list[str], language: str) -> str:
    more = label(language, "and_more", count=len(titles) - MOST_NAMED)
    return semicolon(language).join([*titles[:MOST_NAMED], more]) if titles[MOST_NAMED:] else listed(titles, language)


def contents(topic: Topic, title: str, language: str) -> str:
    names = dict.fromkeys(name for name, _ in sections(topic.passages))
    titles = [name for name in names if role(name) == "topic" and not name.endswith(title)]
    return label(language, "edition_covers", topics=named(titles, language)) if titles[1:] else ""


def objectives(topic: Topic, concepts: list[Concept], language: str) -> list[str]:
    """Those that the sources state, the first of each list first; else to explain what the chapter defines."""
    stated = [found for passage in topic.passages if (found := aims(passage))]
    lists = [
        re.findall(r"(?m)^\s*(?:[-*+]|\d+[.)]) (.+)", items.text) for lead, items in stated if "about" not in lead.text
    ]
    ranked = sorted((turn, place, plain(aim)) for place, found in enumerate(lists) for turn, aim in enumerate(found))
    if ranked:
        return [aim for _, _, aim in sorted(ranked[:MOST_OBJECTIVES], key=lambda entry: entry[1])]
    text = " ".join(passage.text for passage in topic.passages)
    terms = [as_used(concept.label, text.replace("*", "")) for concept in concepts if concept.definition]
    return [label(language, "edition_objective_terms", terms=series(terms, language))] if terms[1:] else []


def content_type(topic: Topic) -> ContentType:
    kinds = [paragraph.kind for passage in topic.passages for paragraph in paragraphs(passage)]
    if len(dated_events(topic.passages)) * 200 > topic.words:
        return "history"
    if kinds.count("code") * 5 > len(kinds):
        return "practice"
    if kinds.count("formula") * 5 > len(kinds):
        return "derivation"
    return "concept" if any(passage.kind == "definition" for passage in topic.passages) else "theory"
