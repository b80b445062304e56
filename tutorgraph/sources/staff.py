"""Telling exams, answer keys, solutions, marks and rosters from lessons, in English and Chinese.

Some names settle it ("midterm", "hw3-answers"). Others are also the subjects of lessons ("solutions", "keys",
"physical exam"), and then the text decides.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import PurePosixPath

OPENING = 1000  # characters, in which a paper says what it is
WORK = (
    r"(?:hw|homework|psets?|ps|problems?|assignments?|exercises?|ex|quiz|quizzes|labs?|worksheets?|sheets?|tutorials?"
    r"|tests?|exams?|examinations?|midterms?|finals?|questions?|q|model|worked|discussion|recitation|practicals?)"
)
ANSWERS = r"(?:solutions?|answers?|solns?|sols?|ans)"
EXAM = r"(?:exams?|examinations?)"
FILLER = re.compile(
    r"\b(?:\d+|[a-f]|v|i+|iv|and|to|for|with|the|of|set|week|wk|part|unit|ch|chapter|lecture|version|copy|draft|old|new"
    r"|fall|autumn|spring|summer|winter|term|semester)\b|第\s*[\d一二三四五六七八九十]+\s*[章次周讲套节]|学年|学期|副本"
)
CERTAIN_NAME = re.compile(
    rf"^(?:exams?|finals|answers|solns?|sols|rosters?|instructors?|teachers|grading|marking|autograders?|考试|成绩|名单|解答)$"
    rf"|\b{WORK} (?:{ANSWERS}|keys?|marks|grades|scores)$|^(?:{ANSWERS}|key) (?:\w+ )?{WORK}$"
    rf"|\b(?:final|midterm|mock|practice|past|sample|resit|makeup) {EXAM}$|\b(?:{EXAM}|past) (?:papers?|questions)$"
    r"|\bmid ?terms?(?: test| paper)?$|\banswer ?(?:keys?|sheets?)\b|\bsolutions? (?:manual|key)\b"
    r"|\bmark(?:ing)? ?(?:scheme|sheet)s?\b|\bgrade ?(?:book|sheet)s?\b|\b(?:test|question) ?banks?$|\brubrics?$"
    r"|\b(?:class|course|student) ?(?:list|roster|marks|grades)s?$|\b(?:staff|instructors?|teachers?|markers?) only\b"
    r"|\b(?:instructor|teacher)s? (?:s )?(?:notes|guide|manual)$"
    r"|(?:试卷|试题|考题|考卷|真题|题库|答案|题解|教师版|期[中末](?:考试|测试|测验|考)?|评[分阅](?:标准|细则)"
    r"|成绩(?:单|表|册|登记表)|(?:平时|期末|考试|学生)成绩|花名册|点名[册表]|(?:学生|班级|选课)名单"
    r"|(?:习题|作业|练习|试题)(?:解答|解析|详解))(?: ?[卷版一二三四五六]|[及与和含]?解析|汇总)*$"
)
PAPER_LETTER = re.compile(r"(?<![A-Za-z])[A-Ca-c] ?卷(?!积)")
ASIDE = re.compile(r"[(（][^()（）]*[)）]")
DOUBTFUL_NAME = re.compile(
    rf"^(solution|answer|key|test|mark|grade|examination|final|测验)s?$|\b{WORK} .*\b(solution)s?$"
)
TOPICAL_NAME = re.compile(r"\b(solution|answer|exam|midterm)(?:ination)?s?\b|(考试|试卷|试题|答案|解答)")

DECLARATION = re.compile(
    r"\b(?:for )?(?:markers?|graders?|examiners?|instructors?|teachers?|staff|tutors?|TAs?)"
    r"(?:'s?)?(?: use| eyes)? only\b(?! \w)"
    r"|\b(?:do not|don't|not to be|never) (?:distribute|share|release|show|give|hand out|post|circulate)d? (?:this )?"
    r"(?:to|with) (?:the )?students|\bnot for (?:distribution to )?students\b(?! \w)"
    r"|^\W*(?:answer key|mark(?:ing)? scheme|instructor(?:'s)? (?:copy|version))\W*$"
    r"|仅[供限](?:教师|阅卷|助教)|[请切]勿(?:发给|外传给|向)学生|不得(?:发给|向)学生|参考答案[及与和]评分",
    re.IGNORECASE | re.MULTILINE,
)
EXAM_RULES = [
    re.compile(sign, re.IGNORECASE)
    for sign in (
        r"time (?:allowed|limit)|duration\W+\d|you have \d+ (?:minutes|hours)|考试时[间长]|考试用时",
        r"closed.book|open.book|calculators? (?:is|are|may|allowed|permitted)|no calculators|[闭开]卷",
        r"(?:answer|attempt) (?:all|any|\w+ of the)\b[\w ]{0,20}questions|do not (?:turn|open) (?:over|th)|答题[纸卡]",
        r"(?:name|student (?:id|number)|姓名|学号)\W{0,4}(?:\\?_){3}|candidate number|密封线",
        r"total\W+(?:marks|points)|total\W+\d+ (?:marks|points)|满分|每小?题\s*\d+\s*分",
    )
]
QUESTION = re.compile(
    r"^\W*(?:(?:question|problem|exercise|task|q)\s*\d|第\s*[\d一二三四五六七八九十]+\s*题|[一二三四五]、.{0,4}题)",
    re.IGNORECASE | re.MULTILINE,
)
NUMBERED_QUESTION = re.compile(r"^\W*\d+\\?[.)、].*[?？]", re.MULTILINE)
NUMBERED = re.compile(
    r"^[*( ]*\d+[a-z]?\\?[.)、]|^\W*(?:answer|solution|答案?|解)\W{0,2}[:：]", re.IGNORECASE | re.MULTILINE
)
POINTS = re.compile(r"[(\[（]\s*\d+\s*(?:marks?|points?|pts|分)\s*\\?[)\]）]", re.IGNORECASE)
MARKING = re.compile(r"\b(?:award|deduct) (?:\w+ ){1,3}(?:marks?|credit)\b|[给扣]\s*\d+\s*分", re.IGNORECASE)
LETTER_KEY = re.compile(r"(?<![\w.])\d+\\?[.):、]\s*\(?[A-E]\)?(?=\s*$|[\s,;，；]+\d+\\?[.):、])", re.MULTILINE)
PERSON_COLUMN = re.compile(r"\b(?:student|(?:sur|first.?|last.?)?name)|姓名|学号", re.IGNORECASE)
RECORD_COLUMN = re.compile(
    r"\b(?:student.?(?:id|n[ou])|e-?mail|grade|marks?\b|midterm|exam\b|attendance)|学号|成绩|总评|分数|得分",
    re.IGNORECASE,
)
CHEMISTRY = re.compile(r"\b(?:solutes?|solvents?|dissolv\w+|molarity|aqueous)\b")


@lru_cache(maxsize=4096)
def name_words(name: str) -> str:
    """Return a name's words in lower case, without its numbers, dates and course code."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200])).casefold()
    spaced = re.sub(r"\b(?!exam|test|quiz|hw|ps|lab|key|sol|ans)[a-z]{2,5}\d{3}[a-z]?(?![a-z\d])", " ", spaced)
    return " ".join(FILLER.sub(" ", " ".join(re.findall(r"[a-z]+|\d+|[^\W\d_a-z]+", spaced))).split())


def steps_of(name: str) -> list[str]:
    path = PurePosixPath(name)
    return [*path.parent.parts, path.stem]


def is_staff_name(name: str) -> bool:
    """Return whether a file's name or one of its folders settles that it is staff material."""
    in_private = {"private", "staff", "confidential"} & {*PurePosixPath(name.casefold()).parent.parts}
    steps = [form for step in steps_of(name) for form in (step, ASIDE.sub(" ", step))]
    return bool(in_private or PAPER_LETTER.search(name)) or any(CERTAIN_NAME.search(name_words(step)) for step in steps)


def suspect_steps(name: str) -> list[str]:
    """Return the parts of a name that make its text be looked at more closely."""
    return [step for step in steps_of(name) if suspect_word(step)]


def suspect_word(step: str) -> re.Match[str] | None:
    return DOUBTFUL_NAME.search(words := name_words(step)) or TOPICAL_NAME.search(words)


def has_doubtful_folder(name: str) -> bool:
    return any(DOUBTFUL_NAME.search(name_words(step)) for step in steps_of(name)[:-1])


def is_staff_text(name: str, title: str, text: str, neighbours: Collection[str] = ()) -> bool:
    """Return whether the text is staff material. `neighbours` are the stems of the other files in its folder."""
    opening = f"{title}\n{text[:OPENING]}"
    if CERTAIN_NAME.search(name_words(title)) or DECLARATION.search(opening) or is_roster(text):
        return True
    rules = sum(bool(sign.search(opening)) for sign in EXAM_RULES)
    is_paper = any(len(sign.findall(text)) > 1 for sign in (QUESTION, NUMBERED_QUESTION, POINTS))
    is_key = len(LETTER_KEY.findall(text)) > 4 + len(text) / 200
    if is_key or (is_paper and (rules > 1 or len(MARKING.findall(text)) > 1)):
        return True
    opens_with_question = bool(QUESTION.search(text[:200]))
    for step, is_name in [*((step, True) for step in steps_of(name)), (title, False)]:
        if not (found := suspect_word(step)):
            continue
        word = found[1] or found[2]
        if not (opens_with_question or rules) and is_subject(word, text):
            continue
        if rules or (found.re is DOUBTFUL_NAME and is_name):
            return True
        if word in ("solution", "answer"):
            has_sheet = re.sub(rf"(?i)[\W_]+{ANSWERS}$", "", step) in {*neighbours} - {step}  # tides, tides-solutions
            is_last_word = found.end() == len(found.string)
            if opens_with_question or (is_last_word and (has_sheet or NUMBERED.search(opening))):
                return True
        elif is_paper and found.re is TOPICAL_NAME:
            return True
    return False


def is_subject(word: str, text: str) -> bool:
    """Return whether the prose speaks of the word as a lesson would, and not of "the solution" to a task."""
    prose = "\n".join(line for line in text.casefold().split("\n") if not line.startswith("#"))
    if word == "solution" and CHEMISTRY.search(prose):
        return True
    uses = re.findall(
        rf"\ban? {word}|\b{word}(?:ination)?s?\b(?! (?:is|are|to|for|of)\b|\W*[:\d]|\W*$)", prose, re.MULTILINE
    )
    return len(uses if word.isascii() else prose.split(word)[2:]) > len(prose) // 3000


def is_roster(text: str) -> bool:
    """Return whether the text is mostly a table of people with their marks, numbers or addresses."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    rows = [line for line in lines if line.startswith("|") or (len(re.findall(r"[,;\t]\S|\t", line)) > 0)]
    cells = [cell for cell in re.split(r"[|,;\t]", rows[0] if rows else "") if len(cell.strip()) < 25]
    has_columns = len(cells) > 1 and all(any(map(sign.search, cells)) for sign in (PERSON_COLUMN, RECORD_COLUMN))
    return has_columns and sum(map(len, rows)) > 0.7 * sum(map(len, lines))
