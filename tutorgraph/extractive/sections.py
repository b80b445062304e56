"""How a chapter's passages fall into sections, and which of them a brief edition keeps."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tutorgraph.extractive.definitions import defined_in
from tutorgraph.extractive.headings import by_heading, by_source, is_bare
from tutorgraph.extractive.paragraphs import words_in
from tutorgraph.extractive.titles import document_title
from tutorgraph.render.labels import label
from tutorgraph.retrieval.similarity import key_of
from tutorgraph.sources.names import file_title, name_as_title, role_of, role_rank, stem_of, tidy
from tutorgraph.state.passages import Passage, Source

MOST_HEADINGS = 24  # of one file; more headings than this are those of slides
BRIEF_SHARE = 0.25
UNHEADED_RUN = 8  # passages
Section = tuple[str, list[Passage]]


def sections(
    passages: Sequence[Passage], chapter: str, sources: Mapping[str, Source], running: Sequence[str], language: str
) -> list[Section]:
    """Return one for each main heading of the chapter's own text, and one for each other file. A title may be empty."""
    files = by_source(passages)
    ranks = Counter(role_rank(run[0].source) for run in files)
    own = [sources.get(run[0].source, Source(run[0].source)) for run in files]
    entries, titles = Counter(source.trail for source in own), Counter(source.title for source in own)
    shared, found = {*running, *(title for title in titles if titles[title] > 1)}, list[Section]()
    for run, source in zip(files, own, strict=True):
        stated = source.trail[-1][1] if source.trail and entries[source.trail] == 1 else ""
        title = tidy(stated) or document_title(source, run, shared)
        is_lead = ranks[min(ranks)] == 1 or (source.trail and title == chapter)
        is_main = is_lead and role_rank(source.source) == min(ranks)
        found += main_sections(run) if is_main else [(file_heading(source.source, title, chapter, language), run)]
    return found


def main_sections(passages: list[Passage]) -> list[Section]:
    found: list[Section] = []
    for outer in by_heading(passages):
        # A title page may have a heading or two beside the one that all the rest stands under.
        for heading, run in by_heading(outer[1]) if len(outer[1]) > 0.8 * len(passages) else [outer]:
            if found and all(map(is_bare, run)):  # a heading alone makes no section
                found[-1][1].extend(run)
            else:
                found.append((tidy(heading), run))
    return found


def file_heading(name: str, title: str, chapter: str, language: str) -> str:
    """Return "Slides" for a lecture's slides, and "Code: Plotting" for a notebook with a title of its own."""
    if (role := role_of(name)) not in ("slides", "transcript", "code"):
        return title.removeprefix(f"{chapter}: ") or file_title(name)
    kind = label(language, f"edition_role_{role}")
    own = title or (name_as_title(stem_of(name)) if role == "code" else "")
    if own.startswith(kind) or set(key_of(own)) <= set(key_of(chapter)):
        return own if own.startswith(kind) else kind
    return f"{kind}{label(language, 'colon')}{own}"


def abridged(passages: list[Passage]) -> list[Passage]:
    """Keep the opening of each main heading and what defines a term, of each lecture's main texts.

    Each heading is judged alone, so that an edit stays local.
    """
    taught = [passage for passage in passages if passage.kind != "exercise"] or passages
    files, kept = by_source(taught), set[str]()
    best = min(role_rank(file[0].source) for file in files)
    for file in (file for file in files if role_rank(file[0].source) == best):
        runs = [run for _, run in by_heading(file)]
        # Text without headings changes its subject unannounced, and a deck has a heading on each page.
        if not 1 < len(runs) <= MOST_HEADINGS:
            runs = [file[start : start + UNHEADED_RUN] for start in range(0, len(file), UNHEADED_RUN)]
        for run in runs:
            allowance = BRIEF_SHARE * words_in(run)
            for passage in run:
                kept.update([passage.id] if allowance > 0 or defined_in(passage) else [])
                allowance -= words_in([passage])
    return [passage for passage in taught if passage.id in kept]
