"""Titles for chapters and books, in the sources' own words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tutorgraph.extractive.headings import CLAUSE, capital, name_as_title, role, title_case
from tutorgraph.extractive.key_phrases import key_phrases, shared_names
from tutorgraph.extractive.similarity import key_of
from tutorgraph.extractive.topics import BARE_INTRODUCTION, CONTAINER, Topic
from tutorgraph.render.labels import label
from tutorgraph.text.measures import CJK_CHARACTER

LONGEST_TITLE = 70


def listed(names: Sequence[str], language: str) -> str:
    """ "A, B and C", or with semicolons or commas alone where the names hold an "and" of their own."""
    conjunction = label(language, "edition_pair", first="", last="")
    if len(names) < 2 or any(
        conjunction in name or re.search("[,和与]|^(?:The|An?) | [a-z]{4}", name) for name in names
    ):
        return semicolon(language).join(names)
    return series(names, language)


def series(names: Sequence[str], language: str) -> str:
    return label(language, "edition_pair", first=label(language, "separator").join(names[:-1]), last=names[-1])


def semicolon(language: str) -> str:
    return "；" if CJK_CHARACTER.search(label(language, "edition_pair", first="", last="")) else "; "


def chapter_titles(chapters: list[Topic], language: str) -> list[str]:
    """All different. A title that the sources give is kept; the other chapters are named after what they hold."""
    given = [given_title(chapter) for chapter in chapters]
    taken = set(given)
    titles = []
    for index, chapter in enumerate(chapters):
        if not given[index] or given[index] in given[:index]:
            others = Counter(term for other in chapters if other is not chapter for term in other.counts)
            fresh = (
                title for title in candidates(chapter, taken, others, len(chapters), language) if title not in taken
            )
            fallback = chapter.title or name_as_title(chapter.passages[0].source) or label(language, "type_text")
            titles.append(next(fresh, label(language, "edition_part", title=fallback, number=index + 1)))
        else:
            titles.append(given[index])
        taken.add(titles[-1])
    return titles


def given_title(topic: Topic) -> str:
    if topic.members and topic.name.endswith("/"):
        # A folder is often named in English whatever its files are written in; a file of that name may translate it.
        wide = sum(bool(CJK_CHARACTER.search(member.title)) for member in topic.members) * 2 > len(topic.members)
        if wide and not CJK_CHARACTER.search(topic.title):
            own = (topic.title.casefold(), "".join(word[0] for word in topic.title.casefold().split()))
            return next((file.title for file in topic.members if name_as_title(file.name).casefold() in own), "")
    return topic.title


def titled_parts(topic: Topic, language: str) -> list[tuple[str, Topic]]:
    """A folder or other natural group that lacks a title is given one; a mere run of topics is looked into."""
    found = []
    for member in topic.members:
        title = given_title(member)
        if not title and member.name and member.members:
            title = next(candidates(member, set(), Counter(), 1, language), "")
        found += [(title, member)] if title else titled_parts(member, language)
    return [(title, part) for title, part in found if role(title) == "topic"]


def candidates(chapter: Topic, taken: set[str], others: Counter[str], chapters: int, language: str) -> Iterator[str]:
    titles = {part: title for title, part in titled_parts(chapter, language)}
    main = [part for part in titles if part.words * len(titles) > chapter.words / 3]
    main = [one for one in main if not any(titles[one] in titles[other] != titles[one] for other in main[:4])]
    names = list(dict.fromkeys(titles[part] for part in main))
    if 0 < len(main) <= 3 and (len(main) == 1 or len(listed(names, language)) <= LONGEST_TITLE):
        yield listed(names, language)
    if len(main) > 1:
        for name in shared_names(main, max(2, 0.4 * len(main))):
            # One word must be in most of several titles to stand for them.
            specific = " " in name or sum(name.casefold() in title.casefold() for title in names) > max(
                2, len(main) / 2.1
            )
            if BARE_INTRODUCTION.fullmatch(chapter.members[0].title):
                yield label(language, "edition_introduction_to", subject=name)
            elif specific and not any(name in title for title in taken):
                yield as_title(name, language)
        first, last = (re.split("[:：（]", name)[0].removeprefix("The ") for name in (names[0], names[-1]))
        if len(first + last) <= LONGEST_TITLE and len(main) <= 12 and not CLAUSE.search(f"{first} {last}"):
            span = label(language, "edition_from_to", first=first, last=last)
            yield span if len(main) > 2 else listed([first, last], language)
    if 0 < len(main) <= 3:
        yield titles[max(main, key=lambda part: part.words)]
    phrases = [as_title(phrase, language) for phrase in key_phrases(chapter, others, chapters)]
    yield from (listed(phrases[:size], language) for size in (2, 3) if phrases)


def as_title(phrase: str, language: str) -> str:
    return title_case(phrase) if language.startswith("en") else capital(phrase)


def book_title(files: list[Topic], titles: list[str], about: str, folder: str, language: str) -> str:
    if about.strip():
        return title_from(about, language)
    lead = files[0] if len(files) == 1 else next((f for f in files if re.match(r"(?i)(readme|index)\.", f.name)), None)
    if lead and role(lead.title) == "topic" and not CONTAINER.fullmatch(lead.title):
        return lead.title
    if hinted := from_folder(folder, files):
        return as_title(hinted, language)
    if len(files) > 1 and (shared := shared_names(files, 2)):
        return as_title(shared[0], language)
    if len(files) == 1 and (phrases := key_phrases(files[0], Counter(), 1)[:2]):
        titles = [as_title(phrase, language) for phrase in phrases]
    joined = listed(titles, language)
    return joined if len(joined) <= LONGEST_TITLE else label(language, "edition_notes_on")


def title_from(about: str, language: str) -> str:
    """ "Write a short book about tides, for sailors." gives "Tides, for Sailors"."""
    subject = re.sub(
        r"(?i)^(?:please )?(?:(?:write|make|create|compile) (?:me )?)?an? (?:[\w-]+ ){0,2}(?:text)?book (?:on|about) "
        r"|^(?:请)?(?:写|编写|生成)?一本关于|的(?:书|教材)$",
        "",
        re.split(r"\. |[\n;。；]", about.strip())[0].rstrip("."),
    )
    if len(subject) > LONGEST_TITLE:
        subject = re.split("[,:，：]", subject)[0]
    if len(subject) > LONGEST_TITLE:
        subject = subject[:LONGEST_TITLE].rsplit(" ", 1)[0] + "…"
    return as_title(subject or about.strip()[:LONGEST_TITLE], language)


def from_folder(folder: str, files: list[Topic]) -> str:
    """The words of the folder's name that the text itself uses: "openstax-economics-en" gives "economics"."""
    texts = [" ".join(passage.text for passage in file.passages[:50]).casefold() for file in files[:50]]
    kept = []
    for word in re.split(r"[\s_.-]+", folder):
        meaningful = (len(word) > 3 or CJK_CHARACTER.search(word)) and key_of(word) and not CONTAINER.fullmatch(word)
        if meaningful and sum(word.casefold().removesuffix("s") in text for text in texts) >= len(texts) / 3:
            kept.append(word)
    return " ".join(kept)
