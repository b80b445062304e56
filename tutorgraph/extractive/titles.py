"""The titles of documents, chapters and the book, as the documents give them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from tutorgraph.extractive.paragraphs import paragraphs_of, plain
from tutorgraph.render.labels import label
from tutorgraph.sources.names import FRONT_PAGE, lesson_of, stem_of, steps_of, tidy, without_numbering
from tutorgraph.state.passages import Passage, Source
from tutorgraph.text.measures import count_words

MOST_TITLE_WORDS = 14
MOST_LISTED = 6


def running_titles(sources: Sequence[Source]) -> list[str]:
    """Return the titles that head several lectures, and so name the course; the commonest first."""
    lectures: defaultdict[str, set[object]] = defaultdict(set)
    for source in sources:
        # A short one, such as "Introduction", recurs by chance.
        if not FRONT_PAGE.fullmatch(source.source) and (source.subtitle or count_words(source.title) > 2):
            lectures[source.title].add(source.trail[-1:] or lesson_of(steps_of(source.source)[0]))
    return sorted((title for title in lectures if len(lectures[title]) > 1), key=lambda title: -len(lectures[title]))


def document_title(source: Source, passages: Sequence[Passage], shared: Collection[str]) -> str:
    """Return what a document calls itself, other than by a title that it shares; "" if it has only its file's name."""
    spans, stem = Counter(heading for passage in passages for heading in passage.headings[:2]), stem_of(source.source)
    covering = [heading for heading, count in spans.items() if count > 0.8 * len(passages)]
    # "Lecture 2: Git" names the lecture, whatever stands above it.
    titles = sorted([source.title, source.subtitle], key=lambda title: without_numbering(title) == title)
    if re.search(r"[^!-~]", stem) and 0 < spans[source.title] < len(passages) / 2:
        titles = [stem]  # a name that was written out says more than the first of many headings
    names = (title for title in [*titles, *covering] if title not in shared and without_numbering(title))
    return next((tidy(title) for title in names if title != stem or "_" not in stem), "")


def joint_title(titles: Sequence[str], language: str) -> str:
    """Return one title for several texts: what they share before a colon or bracket, or else their ends."""
    first, *others = dict.fromkeys(titles)
    heads = (re.split(r" ?[:：(（]| [–—-] ", title)[0] for title in (first, titles[-1]))
    shared = next((head for head in heads if all(title.startswith(head) for title in titles)), "")
    key = "edition_from_to" if others[1:] else "edition_pair"
    return (shared or label(language, key, first=first, last=others[-1])) if others else first


def readme_title(source: Source, passages: Sequence[Passage]) -> str:
    """A README is often headed by its repository's name, with the course's on the next line."""
    lines = [plain(paragraph.text) for paragraph in paragraphs_of(passages[0])[:1] if paragraph.kind == "prose"]
    is_slug = re.fullmatch(r"[a-z\d]+(?:[-_.][a-z\d]+)*|(?i:readme)", source.title)
    title = "".join(lines) if is_slug else source.title
    return title if count_words(title) <= MOST_TITLE_WORDS and not title.endswith((".", ":", "。")) else ""


def listed(names: Sequence[str], language: str) -> str:
    more = [label(language, "and_more", count=len(names) - MOST_LISTED)] if names[MOST_LISTED:] else []
    return label(language, "edition_semicolon").join([*names[:MOST_LISTED], *more])
