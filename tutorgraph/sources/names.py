"""What names and titles say: which lecture a file belongs to, what it is there, and its place."""

import re
from functools import lru_cache

from tutorgraph.sources.discovery import natural_order
from tutorgraph.state.passages import Source

LESSON = (
    r"lectures?|lect?|lessons?|chapter|chap|chp?|week|wk|unit|module|session|topic|day|class|[lw]"
    r"|kapitel|vorlesung|woche|chapitre|cours|séance|cap[ií]tulo|tema|clase|aula|semana|lezione|лекция"
)
# In the order in which a lecture's files are read. Its notes come first, and so does a file that names no role.
ROLES = {
    "notes": r"notes?|handouts?|readings?|skript|讲义|笔记",
    "slides": r"slides?|decks?|presentations?|folien|课件|幻灯片",
    "transcript": r"transcripts?|字幕",
    "code": r"codes?|demos?|notebooks?|scripts?|代码",
    "exercises": r"labs?|exercises?|worksheets?|homework|hw|assignments?|psets?|quiz(?:zes)?|练习|习题|作业|实验",
}
ROLE_OF_SUFFIX = {
    "pptx": "slides",
    "odp": "slides",
    "vtt": "transcript",
    "srt": "transcript",
    "py": "code",
    "r": "code",
}
ANY_ROLE = "|".join(ROLES.values())
ROLE_WORD = re.compile(rf"(?<![a-z])(?:{'|'.join(f'(?P<{role}>{words})' for role, words in ROLES.items())})(?![a-z])")
# Folders that sort files by kind, and not by subject.
CONTAINER = re.compile(
    rf"(?:lectures?|lessons?|chapters|episodes|sections|docs?|src|source|contents?|materials?|pdfs?|learners|[\s_-]"
    rf"|{'|'.join(words for role, words in ROLES.items() if role != 'exercises')})+"
)
FRONT_PAGE = re.compile(r"(?i)(?:.*/)?(?:readme|_?index)\.\w+")
OPENING = re.compile(r"readme|index|syllabus|preface|intro|overview|preliminar|前言|绪论|导论|简介")
NUMERALS = "零一二三四五六七八九"
NUMBER = re.compile(
    rf"""^(?P<date>\d{{4}}[-_.]?\d\d[-_.]?\d\d)
      |(?:^(?!.*[\W_]lec(?:t|ture)?[\s_.-]*\d)  # before "lec03", a number is the course's or the term's
        |^part[\s_.-]*|(?<![^\W\d_])(?:{LESSON}|{ANY_ROLE})[\s_.-]*)(?P<digits>\d{{1,3}})(?!\d)
      |第\s*(?P<chinese>\d{{1,3}}|[{NUMERALS}十]{{1,3}})""",
    re.VERBOSE,
)
NUMBERING = re.compile(
    rf"""(?:^|^.*?\s[-–—]+\s)(?:{LESSON}|part|section)[\s_.-]*(?:\d+[a-z]?(?:\.\d+)*|(?<=\s)(?-i:[IVX]+))\b
        (?:\ \(\w+\)(?=:))?[\s.:：–—-]*
      |^第\s*[\d{NUMERALS}十百]+\s*[章节節讲講课課周回篇][\s.:：、]*
      |^[{NUMERALS}十]+、\s*
      |^(?:\d\d?(?:\.\d+)+\.?\s*|\d\d?[.、):]\s*(?!\d)|\d\d?\s+[-–—]+\s+|0\d\s+|(?-i:[IVX]+)[.)]\s+)""",
    re.IGNORECASE | re.VERBOSE,
)
Lesson = tuple[int, int, tuple[tuple[str, int], ...]]  # opening, numbered or neither; its number; else its words


def without_numbering(title: str) -> str:
    """Without "Lecture 3:", "2.1" or "第二章", nor a course's name that stands before them."""
    return NUMBERING.sub("", title, count=1)


@lru_cache(maxsize=8192)
def tidy(heading: str) -> str:
    """Return it without emphasis, and without its number, which would clash with the book's own."""
    bare = " ".join(re.sub(r"^(\*{1,3})([^*]+)\1$", r"\2", heading.strip()).split())
    return (without_numbering(bare) or bare).rstrip(":：")


def stem_of(name: str) -> str:
    return re.sub(r"\.[A-Za-z]\w{0,4}$", "", name.rpartition("/")[2])


@lru_cache(maxsize=16384)
def steps_of(name: str) -> list[str]:
    """The folders that tell a subject, and then the file without its suffix."""
    folders = [] if "://" in name else name.split("/")[:-1]
    return [*(folder for folder in folders if not CONTAINER.fullmatch(folder.casefold())), stem_of(name)]


@lru_cache(maxsize=16384)
def lesson_of(step: str) -> Lesson:
    """The same for "week3", "03-trees" and "lecture_3_slides", and for "trees" and "trees-slides"."""
    name = step.casefold()
    if found := NUMBER.search(name):
        tens, ten, ones = found[found.lastgroup or 0].rpartition("十")
        digits = f"{tens or 1}{ones or 0}" if ten else ones
        return 1, int("".join(str(NUMERALS.index(c)) if c in NUMERALS else c for c in digits if c.isalnum())), ()
    words = " ".join(re.findall(r"[^\W_]+", ROLE_WORD.sub(" ", name))) or name
    return 0 if OPENING.search(words) else 2, 0, tuple(natural_order(words))


def capital(phrase: str) -> str:
    """A word such as "pH" or "iOS" keeps its case."""
    return phrase[:1].upper() + phrase[1:] if phrase.partition(" ")[0].islower() else phrase


def name_as_title(step: str) -> str:
    """Return "Linear models" for "chapter_02-linear_models_slides", and nothing for "L02" or "m48590"."""
    number = NUMBER.search(step.casefold())
    words = re.sub(r"[\s_-]+", " ", step[number.end() :] if number else step)
    words = re.sub(r"(?i)^(?:[a-z章节讲课周]\b|[\d. ]+|chapter )+", "", words)
    words = " ".join(word for word in words.split() if not ROLE_WORD.fullmatch(word.casefold()))
    return "" if re.fullmatch(r"[A-Za-z]*\d\w*|.?", words, re.ASCII) else capital(words)


def file_title(name: str, course: str = "") -> str:
    """A front page is named after its folder, or the course."""
    step = "".join(steps_of(name)[-2:-1] or [course] if FRONT_PAGE.fullmatch(name) else []) or stem_of(name)
    return course if step == course else name_as_title(step) or capital(step) or name


def is_in_exercises(name: str) -> bool:
    """Whether its outer folder is called "homework", "labs" or the like, and nothing more."""
    return bool(re.fullmatch(ROLES["exercises"], steps_of(name)[0].casefold()))


def is_readme(name: str) -> bool:
    """Whether it is the README of the whole folder, and not of one lecture."""
    return steps_of(name.lower()) == ["readme"]


def role_of(name: str) -> str:
    """A key of ROLES, by the file's own name or else its folder's; empty if they say nothing."""
    *folders, base = name.casefold().split("/")
    found = ROLE_WORD.search(stem_of(base)) or ROLE_WORD.fullmatch("".join(folders[-1:]))
    return str(found.lastgroup) if found else ROLE_OF_SUFFIX.get(base.rpartition(".")[2], "")


def role_rank(name: str) -> int:
    return list(ROLES).index(role_of(name) or "notes")


@lru_cache(maxsize=16384)
def name_order(name: str) -> tuple[object, ...]:
    """By lecture; within one, its front page and notes before its slides and code."""
    *folders, own = map(lesson_of, steps_of(name))
    first = (-1, 0, ()) if FRONT_PAGE.fullmatch(name) else own
    # The files of a numbered folder are one lecture's, and go by role unless they have numbers of their own.
    is_numbered = own[0] == 1 and (own not in folders or re.search(r"\d\.\d", stem_of(name)))
    is_filed = ROLE_WORD.fullmatch(name.casefold().rpartition("/")[0].rpartition("/")[2])
    rank = role_rank(name) if folders and folders[-1][0] == 1 and (is_filed or not is_numbered) else 0
    path = [*((0, lesson) for lesson in folders), (rank, first)]
    return path, role_rank(name), name.endswith(".ipynb"), natural_order(name), name


def reading_order(source: Source) -> tuple[object, ...]:
    """As the author's table of contents has it, and then by name."""
    return not source.trail, [number for number, _ in source.trail], name_order(source.source)
