"""Titles for chapters and books, in the sources' own words."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tutorgraph.extractive.definitions import NOT_A_NAME, definitions
from tutorgraph.extractive.headings import MINOR_WORDS, capital, name_as_title, names_in, role, title_case
from tutorgraph.extractive.paragraphs import plain, without_formulas
from tutorgraph.extractive.similarity import Key, Phrases, key_of
from tutorgraph.extractive.topics import CONTAINER, Topic
from tutorgraph.render.labels import label
from tutorgraph.text import CJK, CJK_CHARACTER

LONGEST_TITLE = 70


def listed(names: Sequence[str], language: str) -> str:
    """ "A, B and C", or with semicolons or commas alone where the names hold an "and" of their own."""
    conjunction = label(language, "edition_pair", first="", last="")
    if len(names) < 2 or any(conjunction in name or "," in name or "和" in name for name in names):
        return ("；" if CJK_CHARACTER.search(conjunction) else "; ").join(names)
    return label(language, "edition_pair", first=label(language, "separator").join(names[:-1]), last=names[-1])


def chapter_titles(chapters: list[Topic], language: str) -> list[str]:
    """All different. A title that the sources give is kept; the other chapters are named after what they hold."""
    given = [given_title(chapter) for chapter in chapters]
    taken = set(given)
    titles = []
    for index, chapter in enumerate(chapters):
        if not given[index] or given[index] in given[:index]:
            others = Counter(term for other in chapters if other is not chapter for term in other.counts)
            fresh = (title for title in candidates(chapter, others, len(chapters), language) if title not in taken)
            fallback = chapter.title or name_as_title(chapter.passages[0].source) or label(language, "type_text")
            titles.append(next(fresh, label(language, "edition_part", title=fallback, number=index + 1)))
        else:
            titles.append(given[index])
        taken.add(titles[-1])
    return titles


def given_title(topic: Topic) -> str:
    if topic.members and topic.name.endswith("/"):
        # A folder is often named in English whatever its files are written in.
        wide = sum(bool(CJK_CHARACTER.search(member.title)) for member in topic.members) * 2 > len(topic.members)
        if wide and not CJK_CHARACTER.search(topic.title):
            return ""
    return topic.title


def titled_parts(topic: Topic) -> list[Topic]:
    named = [[member] if given_title(member) else titled_parts(member) for member in topic.members]
    return [part for parts in named for part in parts if role(part.title) == "topic"]


def candidates(chapter: Topic, others: Counter[str], chapters: int, language: str) -> Iterator[str]:
    parts = titled_parts(chapter)
    main = [part for part in parts if part.words * len(parts) > chapter.words / 3]
    if len(main) == 1:
        yield main[0].title
    if 1 < len(main) <= 3 and len(joined := listed([part.title for part in main], language)) <= LONGEST_TITLE:
        yield joined
    if len(main) > 1:
        yield from shared_names(main)[:1]
        heaviest = sorted(main, key=lambda part: -part.words)[:2]
        names = [(names_in(part.title) or [part.title])[0] for part in main if part in heaviest]
        if len(joined := listed(list(dict.fromkeys(names)), language)) <= LONGEST_TITLE:
            yield joined
    phrases = key_phrases(chapter, others, chapters)
    for size in (2, 3):
        if phrases:
            yield listed([as_title(phrase, language) for phrase in phrases[:size]], language)


def as_title(phrase: str, language: str) -> str:
    return title_case(phrase) if language.startswith("en") else capital(phrase)


def fragments(text: str) -> Iterator[str]:
    """Every run of up to three words, or of two to eight CJK characters, that could be a name."""
    for run in re.findall(rf"[{CJK}]+|[^\W\d_{CJK}][^\W_{CJK}]*(?:[ -][^\W\d_{CJK}]+)*", text):
        if CJK_CHARACTER.match(run):
            yield from (run[i : i + size] for size in range(2, 9) for i in range(len(run) - size + 1))
            continue
        words = run.split()
        meaningful = [len(word) > 2 and word.lower() not in MINOR_WORDS and bool(key_of(word)) for word in words]
        for size in (1, 2, 3):
            starts = range(len(words) - size + 1)
            yield from (" ".join(words[i : i + size]) for i in starts if all(meaningful[i : i + size]))


def shared_names(parts: Sequence[Topic]) -> list[str]:
    """Phrases that recur in the titles and that most of the parts speak of, best first."""
    titles = Counter(phrase for part in parts for phrase in dict.fromkeys(fragments(part.title.casefold())))
    texts = [" ".join(passage.text for passage in part.passages).casefold() for part in parts[:40]]
    scores = {}
    for phrase, count in titles.most_common(60):
        spread = sum(phrase in text for text in texts) / len(texts)
        if count > 1 and spread > 0.5 and not NOT_A_NAME.search(phrase) and role(phrase) == "topic":
            scores[phrase] = math.sqrt(count) * spread * min(3, len(key_of(phrase)))
    whole = " | ".join(part.title for part in parts)
    found = (
        re.search(re.escape(phrase), whole, re.I) for phrase in sorted(scores, key=lambda p: (-scores[p], -len(p)))
    )
    return [capital(match[0]) for match in found if match]


def key_phrases(topic: Topic, others: Counter[str], rivals: int) -> list[str]:
    """What a text without titles is about: its frequent phrases that the other `rivals` texts seldom use."""
    sample = topic.passages[:: 1 + len(topic.passages) // 40]
    counts = Counter(phrase for passage in sample for phrase in fragments(plain(without_formulas(passage.text))))
    named = [name for passage in sample for heading in passage.headings for name in names_in(heading)]
    named += [definition.term for definition in definitions(sample)]
    forms: dict[Key, str] = {}
    for phrase in [*named, *(phrase for phrase, count in counts.most_common(300) if count > 1)]:
        if not NOT_A_NAME.search(phrase) and role(phrase) == "topic" and (key := key_of(phrase)):
            forms.setdefault(key, phrase)
    uses = Phrases(forms).count(passage.text for passage in sample)
    stated = set(map(key_of, named))

    def score(key: Key) -> float:
        rarity = sum(math.log((rivals + 1) / (others[term] + 1)) for term in key) / len(key)
        return uses[key] * rarity * min(len(key), 2) * (2 if key in stated else 1)

    chosen: list[Key] = []
    for key in sorted(forms, key=lambda key: -score(key)):
        if not any(set(key) & set(other) for other in chosen):
            chosen.append(key)
        if len(chosen) == 3:
            break
    return [forms[key] for key in chosen]


def book_title(files: list[Topic], titles: list[str], about: str, folder: str, language: str) -> str:
    if about.strip():
        return title_from(about, language)
    lead = files[0] if len(files) == 1 else next((f for f in files if re.match(r"(?i)(readme|index)\.", f.name)), None)
    if lead and lead.title and role(lead.title) == "topic":
        return lead.title
    if hinted := from_folder(folder, files):
        return as_title(hinted, language)
    if len(files) > 1 and (shared := shared_names(files)):
        return as_title(shared[0], language)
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
