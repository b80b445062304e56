"""The proposal and the spine, from the sources' own structure."""

import re

from tutorgraph.errors import InputError
from tutorgraph.extractive.concepts import concept_graph
from tutorgraph.extractive.outline import Unit, chapters_of, documents
from tutorgraph.extractive.places import places
from tutorgraph.extractive.resizing import distinct_titles, resized
from tutorgraph.extractive.sections import sections
from tutorgraph.extractive.titles import MOST_TITLE_WORDS, listed, readme_title, running_titles
from tutorgraph.render.labels import label
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.similarity import key_of, term_counts
from tutorgraph.sources.names import FRONT_PAGE, capital, is_readme, name_as_title
from tutorgraph.sources.triage import STUB_WORDS
from tutorgraph.state.spine import MAX_CHAPTERS, ChapterPlan, Proposal, Spine
from tutorgraph.text.measures import count_words

MOST_CHAPTERS = 100  # unless more are asked for
FOLDER_FILLER = re.compile(r"(?i)\b(?:lectures?|lessons|course|materials?|docs|master|main|pdfs?|en|zh|\d+)\b")
# These words describe the book that is wanted, and not its subject.
REQUEST = re.compile(r"(?i)^(?:(?:please|write|make|only|an?|short|(?:text)?book|course|reader|on|about) )+|[.。]$")
AUDIENCE = re.compile(r"(?i)\b(?:for|aimed at) .*|面向.*|一本|关于|只讲|入门|的?教材|教程|讲义")


def propose(library: Library, about: str, language: str, chapters: int | None, *, folder: str = "") -> Proposal:
    found = documents(library)
    everything = teaching_files(found)
    files = narrowed(everything, about, language)
    units = chapters_of(files, language)
    scope = "edition_scope_all" if len(files) == len(everything) else "edition_scope_part"
    subject = capital(REQUEST.sub("", about.strip())) if count_words(about) <= MOST_TITLE_WORDS else ""
    return Proposal(
        title=subject or book_title(found, units, folder) or label(language, "edition_notes_on"),
        scope=label(language, scope, about=about, files=len(files), total=len(everything)),
        level=label(language, "edition_level_any"),
        chapters=min(chapters, MAX_CHAPTERS) if chapters else min(len(units), MOST_CHAPTERS),
        files=[file.source.source for file in files],
    )


def derive_spine(library: Library, proposal: Proposal, about: str, language: str) -> Spine:
    """`about` has had its say in the proposal's title and files, which the user may since have edited."""
    found, wanted = documents(library), set(proposal.files)
    files = teaching_files([file for file in found if file.source.source in wanted] or found)
    units = resized(chapters_of(files, language), proposal.chapters, language)
    plans = plans_of(units, files, language)
    graph, covers = concept_graph([unit.passages for unit in units], language)
    for plan, covered in zip(plans, covers, strict=True):
        plan.covers = covered
    return Spine(title=proposal.title, chapters=plans, concept_graph=graph)


def chapter_plans(library: Library, language: str) -> list[ChapterPlan]:
    """Return the author's own chapters of all the sources, in order."""
    files = teaching_files(documents(library))
    return plans_of(chapters_of(files, language), files, language)


def plans_of(units: list[Unit], files: list[Unit], language: str) -> list[ChapterPlan]:
    passages = {file.source.source: file.passages for file in files}
    sources = {file.source.source: file.source for file in files}
    running, plans = running_titles(list(sources.values())), []
    for unit, title in zip(units, distinct_titles(units, language), strict=True):
        names = [name for name, _ in sections(unit.passages, unit.title, sources, running, language)]
        topics = listed([name for name in dict.fromkeys(names) if name and name != unit.title], language)
        said = [unit.source.part, topics and label(language, "edition_covers", topics=topics)]
        summary = " · ".join(filter(None, said))
        plans.append(ChapterPlan(title=title, summary=summary, sources=places(unit.passages, passages)))
    return plans


def teaching_files(files: list[Unit]) -> list[Unit]:
    """The folder's README speaks of the folder, and a stub that the contents leave out is no part of the course."""
    if not files:
        raise InputError("The sources hold no text to teach from. Add a file that does.")
    total, has_contents = sum(file.words for file in files), any(file.source.trail for file in files)

    def teaches(file: Unit) -> bool:
        is_aside = is_readme(file.source.source) or (has_contents and file.words < STUB_WORDS)
        return bool(file.source.trail) or not is_aside or file.words > total / 2

    return list(filter(teaches, files))


def book_title(files: list[Unit], units: list[Unit], folder: str) -> str:
    """Return the first that is stated: by the contents, the front page, the lectures' heading, or the folder."""
    titles = [file.source.course for file in files]
    for file in (file for file in files if FRONT_PAGE.fullmatch(file.source.source)):
        if "/" not in file.source.source or (file is files[0] and len(file.source.trail) == 1):
            titles.append(readme_title(file.source, file.passages))
    titles += running_titles([file.source for file in files])
    # Slides that go with a textbook may name it in the author's place.
    bylines = [", ".join(file.source.authors) for file in files]
    titles += [line for line in bylines if line.lower().endswith(" edition") and bylines.count(line) > len(files) / 2]
    main = [file for file in files if sum(unit.source == file.source for unit in units) > len(units) * 2 / 3]
    titles += [file.title for file in main if file.is_named]
    return next(filter(None, [*titles, name_as_title(FOLDER_FILLER.sub("", folder.replace("_", " ")).strip(" -"))]), "")


def narrowed(files: list[Unit], about: str, language: str) -> list[Unit]:
    """Leave files out only if each thing that is named is in a chapter's title, and is mostly spoken of there.

    The first chapter does not count by itself, since "What is economics?" names the subject of the whole folder.
    """
    pieces = re.split(r"[,;:，；：、和与及]|\band\b", AUDIENCE.sub(" ", REQUEST.sub("", about)))
    if not (subjects := [set(key) for piece in pieces if (key := key_of(piece))]):
        return files
    units, kept = chapters_of(files, language), []
    counts = {unit: term_counts(unit.passages) for unit in units}
    for subject in subjects:
        named = [unit for unit in units if subject <= set(key_of(unit.title))]
        mentions = {unit: min(counts[unit][term] for term in subject) for unit in units}
        if sum(mentions[unit] for unit in named) <= 0.6 * sum(mentions.values()):
            return files
        kept += named
    names = {passage.source for unit in kept for passage in unit.passages}
    return files if set(kept) == {units[0]} else [file for file in files if file.source.source in names]
