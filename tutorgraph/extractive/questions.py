"""The author's own multiple-choice questions, where the text itself gives the answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tutorgraph.extractive.paragraphs import Paragraph, paragraphs_of, plain
from tutorgraph.state.passages import Passage
from tutorgraph.text.measures import count_words

LETTERS = "abcdef"
MOST_STEM_WORDS = 130
ITEM = re.compile(
    r" *(?:(?:[-*+]|\d+[.)]) +(?:\[(?P<box>[ xX])\] +)?)?"
    r"(?:[(（]?(?P<letter>[A-Fa-f])\\?(?:[.)] +|[）．、] *|\.(?=[^\0-~])))?"
)
RUN_ON = re.compile(r"(?<![:：])(?<=[^\s*-])\s+(?=\(?(?:[A-F][.)）．、]|[a-f]\) )|\**(?:Answer|答案)\W)")
STEM_NUMBER = re.compile(r"(?i)\W*(?:q|question )?(\d+)\\?[.):、．]\** *")
ANSWER = re.compile(
    r"(?i)[\s>*_-]*(?:(?:the )?(?:correct )?answer(?: is)?"
    r"|solution|antwort|lösung|réponse|respuesta|(?:正确|参考)?答案)"
    r"[\s*_:：.]*[(（]?(?P<letter>(?-i:[A-F]|[a-f](?! \w)))\b(?![\s)*]*(?:[,、&]|and) *\(?[a-f]\b)"
    r"[)）*_.。,，:：\s–—-]*(?P<why>.*)",
    re.DOTALL,
)
KEY_HEADING = re.compile(r"(?im)^[ *>]*(?:answers|answer key|solutions|参考答案)\b|^答案$")
KEY_ENTRY = re.compile(r"(?<!\w)(\d+)\\?[.):、．][\s*]*\(?([A-F]|[a-f](?! \w))\b")
RIGHT = re.compile(r"(?i)(\*{1,3})(?P<stressed>(?:(?!\1).)+)\1\.?|(?P<ticked>.+?)\s*(?:[✓✔✅]|\**\(correct\)\**)")
# Away from its place in the text, such a question cannot be answered.
NEEDS_CONTEXT = re.compile(
    r"(?i)\b(?:th(?:is|ese)|above|below|earlier|previous|same|shown|figure|(?:scatter|box)?plots?|histograms?|graph"
    r"|table|output)\b|[如上下]图|图中|上[述面表]"
)


@dataclass(frozen=True)
class OwnQuestion:
    stem: str
    options: tuple[str, ...]
    answer: int
    explanation: str
    paragraphs: tuple[Paragraph, ...]  # all that it was read from
    passages: tuple[Passage, ...]  # its own and its answer key's, from which it can be read again


@dataclass(frozen=True)
class TextLine:
    text: str
    paragraph: Paragraph


def own_questions(passages: Sequence[Passage]) -> list[OwnQuestion]:
    found: list[OwnQuestion] = []
    places = [list(run) for _, run in groupby(passages, lambda p: (p.source, p.headings, p.page))]
    for number, place in enumerate(places):
        paragraphs = [paragraph for passage in place for paragraph in paragraphs_of(passage)]
        lines = [TextLine(text, paragraph) for paragraph in paragraphs for text in lines_of(paragraph)]
        near = [passage for run in places[number : number + 2] for passage in run]
        keyed = next((passage for passage in near if answer_key(passage)), None)
        found += questions_in(lines, keyed)
    return list({(question.stem, question.options): question for question in found}.values())


def lines_of(paragraph: Paragraph) -> list[str]:
    is_text = paragraph.kind in ("prose", "list", "quote")
    text = re.sub(r"(?m)^> ?", "", paragraph.text) if paragraph.kind == "quote" else paragraph.text
    if re.search(r"(?s)A[.)）．、].+\s\(?B[.)）．、]|a\).+\s\(?b\)", text):  # options that a reader has run together
        text = RUN_ON.sub("\n", text)
    return [line.rstrip(" \\") for line in re.split(r"\n|<br>", text) if line.strip()] if is_text else [paragraph.text]


def answer_key(passage: Passage) -> dict[str, str]:
    """Return the letter for each question's number, from a list headed "Answers"."""
    text = "\n".join([*passage.headings[-1:], passage.text])
    heading = KEY_HEADING.search(text)
    return dict(KEY_ENTRY.findall(text, heading.end())) if heading else {}


def option_runs(lines: list[TextLine]) -> Iterator[tuple[int, int]]:
    """Yield where each list of options starts and ends: lettered, with boxes, or after a question mark."""
    marks, start = [ITEM.match(line.text) for line in lines], 1

    def shape(at: int) -> tuple[str, bool, bool]:
        mark = marks[at]
        assert mark
        return re.sub(r"\w+|\[.\]", "x", mark[0]), bool(mark["letter"]), bool(mark["box"])

    while start < len(lines):
        (marker, is_lettered, is_boxed), end = shape(start), start + 1
        while end < len(lines) and shape(end) == shape(start) and not lines[end].text.endswith(("?", "？")):
            end += 1
        asks = plain(lines[start - 1].text).endswith(("?", "？"))
        if marker.strip() and (is_lettered or asks or (is_boxed and lines[start].paragraph.passage.kind == "exercise")):
            yield start, end
        start = end if marker.strip() else start + 1


def questions_in(lines: list[TextLine], keyed: Passage | None) -> Iterator[OwnQuestion]:
    key, done = answer_key(keyed) if keyed else {}, 0
    for start, end in option_runs(lines):
        stem, first = stem_of_question(lines[done:start]), done
        marks = [mark for line in lines[start:end] if (mark := ITEM.match(line.text))]
        options = [mark.string[mark.end() :] for mark in marks]
        after = "\n".join(line.text for line in lines[end : end + 2])
        stated = ANSWER.fullmatch(after.partition("\n")[0]) or ANSWER.fullmatch(after)
        done = end + (stated[0].count("\n") + 1 if stated else 0)
        number = STEM_NUMBER.match(stem[0].text) if stem else None
        letter = stated["letter"] if stated else key.get(number[1], "") if number else ""
        right = [LETTERS.index(letter.lower())] if letter else marked_right(marks, options)
        text = joined_lines(stem)[number.end() if number else 0 :]
        options = [option_text(option) for option in options]
        is_sound = (
            len(right) == 1 and right[0] < len(set(options)) == len(options) and 2 <= len(options) <= len(LETTERS)
        )
        if is_sound and all(options) and stands_alone(text, stem, is_whole=len(stem) == start - first):
            used = dict.fromkeys(line.paragraph for line in lines[start - len(stem) : done])
            text = text if text.count("**") % 2 == 0 else text.replace("**", "")
            passages = (*(paragraph.passage for paragraph in used), *filter(None, [keyed]))
            why = plain(stated["why"]) if stated else ""
            yield OwnQuestion(text, tuple(options), right[0], why, tuple(used), passages)


def stem_of_question(before: list[TextLine]) -> list[TextLine]:
    """Return its lines: from its number; else all since the last question or heading; else, if long, one paragraph."""
    numbered = [at for at, line in enumerate(before) if STEM_NUMBER.match(line.text)]
    if numbered and before[numbered[-1]].paragraph in [line.paragraph for line in before[-2:]]:
        return before[numbered[-1] :]
    if count_words(joined_lines(before)) <= MOST_STEM_WORDS:
        return before
    return [line for line in before if line.paragraph is before[-1].paragraph]


def joined_lines(lines: list[TextLine]) -> str:
    runs = groupby(lines, lambda line: line.paragraph)
    return "\n\n".join("\n".join(line.text for line in run).strip() for _, run in runs)


def marked_right(marks: list[re.Match[str]], options: list[str]) -> list[int]:
    ticked = [at for at, mark in enumerate(marks) if (mark["box"] or "").strip()]
    return ticked or [at for at, option in enumerate(options) if RIGHT.fullmatch(option)]


def option_text(option: str) -> str:
    """Return it without what marks it as right."""
    marked = RIGHT.fullmatch(option)
    return plain((marked["stressed"] or marked["ticked"]) if marked else option)


def stands_alone(text: str, stem: list[TextLine], *, is_whole: bool) -> bool:
    if not text or any(line.paragraph.passage.images for line in stem):
        return False
    # "This code" is no trouble when the code is part of the question.
    has_exhibit = any(line.paragraph.kind in ("fence", "table_open", "math_block") for line in stem)
    return (is_whole and has_exhibit) or not NEEDS_CONTEXT.search(text)
