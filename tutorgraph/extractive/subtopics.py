"""The subtopics of an evidence brief: the headings of the passages that answer its question."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from tutorgraph.extractive.paragraphs import FULL_STOP, paragraphs_of, plain
from tutorgraph.extractive.quoting import Citer, inert
from tutorgraph.render.labels import label
from tutorgraph.retrieval.similarity import key_of, term_counts
from tutorgraph.sources.names import file_title, tidy
from tutorgraph.state.passages import Passage
from tutorgraph.text.markup import table
from tutorgraph.text.measures import count_words
from tutorgraph.text.sentences import sentences

ASKING = re.compile(
    r"(?i)\b(?:compare\w*|explain|describe|define|summari[sz]e|differ\w*|between|versus|vs|mean|means|work|works"
    r"|happens?|causes?|affects?|matters?|important|used?|tell|many|much|main|role|ways?|made|makes?|get|help)\b"
    r"|[有是为]?什么|区别|如何|怎么?样|怎么|哪些|比较|介绍|解释|作用|[请和与的了吗呢是]"
)
GENERIC = re.compile(
    r"(?i)(?:\w+ )?(?:summary|introduction|overview|examples?|implementation|algorithm)|小结|总结|简介"
)
SIDES = re.compile(r"(?i)\b(?:and|or|than|from|with|versus|vs)\b|[,?，？、和与]")


def asked_terms(question: str) -> set[str]:
    return set(key_of(ASKING.sub(" ", question)) or key_of(question))


def heading_of(passage: Passage) -> str:
    """Return its own heading, after its document's if any text could have it; failing one, its file's name."""
    outer, own = [tidy(heading) for heading in passage.headings[:-1]], tidy("".join(passage.headings[-1:]))
    return f"{outer[0]}: {own}" if outer and GENERIC.fullmatch(own) else own or file_title(passage.source)


def subtopics(question: str, passages: list[Passage], count: int) -> list[tuple[str, str]]:
    """Return each title with its sentence nearest to the question; none if the passages, best first, do not answer."""
    groups: dict[str, list[Passage]] = defaultdict(list)
    for passage in dict.fromkeys(passage for passage in passages if passage.kind != "exercise"):
        groups[heading_of(passage)].append(passage)
    asked, held = asked_terms(question), {title: set(term_counts(found)) for title, found in groups.items()}
    # Each side of a comparison may be answered in a place of its own.
    sides = [asked, *(side for piece in SIDES.split(question) if (side := set(key_of(ASKING.sub(" ", piece)))))]
    known = set[str]().union(*held.values())
    answering = [[title for title in groups if covers(held[title], side, known)] for side in sides]
    if not answering[0] and not (answering[1:] and all(answering[1:])):
        return []
    # Once the question is answered, what shares fewer of its words may still bear on it.
    near = [title for title in groups if 2 * len(held[title] & asked) >= len(asked)]
    best = [*(title for title in groups if set(key_of(title)) in sides), *(found[0] for found in answering if found)]
    titles = dict.fromkeys([*best, *chain(*answering), *near])
    return [(title, plain(best_sentence(groups[title], asked)[0])) for title in list(titles)[:count]]


def covers(held: set[str], asked: set[str], known: set[str]) -> bool:
    """Most of the terms must be there. Fewer will do if all stand somewhere, or if they are pairs of characters."""
    share = len(held & asked) / (len(asked) or 1)
    return share > 0.5 or (share >= 0.4 and len(asked) > 2 and (asked <= known or not "".join(asked).isascii()))


def own_passages(title: str, passages: Sequence[Passage]) -> list[Passage]:
    """Return those that stand under this subtopic's own heading."""
    return [passage for passage in passages if heading_of(passage) == title]


def best_sentence(passages: Sequence[Passage], asked: set[str]) -> tuple[str, Passage]:
    """Return the whole sentence with most of the terms, and its passage."""
    prose = [paragraph for passage in passages for paragraph in paragraphs_of(passage) if paragraph.kind == "prose"]
    found = [(text, paragraph.passage) for paragraph in prose for text in sentences(paragraph.text)]
    whole = [(text, passage) for text, passage in found if FULL_STOP.search(text) and 6 <= count_words(text) <= 60]
    return max(whole, key=lambda one: len(asked.intersection(key_of(one[0]))), default=("", passages[0]))


def comparison_markdown(question: str, passages: list[Passage], citer: Citer, language: str) -> str:
    """Return a table with the best sentence under each heading."""
    headings, asked = dict.fromkeys(map(heading_of, passages)), asked_terms(question)
    best = {heading: best_sentence(own_passages(heading, passages), asked) for heading in headings}
    rows = [[inert(heading), citer.cited(plain(text), p, text)] for heading, (text, p) in best.items() if text]
    return table([[label(language, "aspect"), label(language, "best_evidence")], *rows]) if rows else ""
