"""The author's own multiple-choice questions, where the text itself gives the answer."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tutorgraph.extractive.paragraphs import Paragraph, paragraphs_of, plain
from tutorgraph.state.passages import Passage
from tutorgraph.text.prose import mask
from tutorgraph.text.sentences import sentences

LETTERS = "abcdef"
ITEM = re.compile(
    r" *(?:(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] +)?)?(?:[(（]?[A-Fa-f]\\?(?:[.)] +|[）．、] *|\.(?=[^\0-~])))?"
)
ASKS = re.compile(r"[?？][*_ ]*$")
TWO_OPTIONS = re.compile(r"(?s)A[.)）．、].+\s\(?B[.)）．、]|a\).+\s\(?b\)")
RUN_ON = re.compile(r"(?<![:：])(?<=[^\s*-])\s+(?=\(?(?:[A-F][.)）．、]|[a-f]\) )|\**(?:Answer|答案)\W)")
STEM_NUMBER = re.compile(r"(?i)[ *]*(?:q|question )?(\d+)\\?[.):、．](?!\d)\** *")
ANSWER = re.compile(
    r"(?i)[\s>*_-]*(?:(?:the )?(?:correct )?answer(?: is)?"
    r"|solution|antwort|lösung|réponse|respuesta|(?:正确|参考)?答案)"
    r"[\s*_:：.]*[(（]?(?P<letter>(?-i:[A-F]|[a-f](?! \w)))\b(?![\s)*]*(?:[,、&]|and) *\(?[a-f]\b)"
    r"[)）*_.。,，:：\s–—-]*(?P<why>.*)",
    re.DOTALL,
)
KEY_HEADING = re.compile(r"(?im)^[ *>]*(?:answers|answer key|solutions|参考答案)\b|^答案$")
KEY_ENTRY = re.compile(r"(?<!\w)(\d+)\\?[.):、．][\s*]*\(?([A-F]|[a-f](?! \w))\b")
STRESSED = re.compile(r"(\*{1,3})(?:(?!\1).)+\1\.?")
TICK = re.compile(r"(?i)[✓✔✅]|\(correct\)")
# Away from its place in the text, such a question cannot be answered.
NEEDS_CONTEXT = re.compile(
    r"(?i)\b(?:th(?:is|ese)|above|below|earlier|previous|same|shown|figure|(?:scatter|box)?plots?|histograms?|graph"
    r"|table|output|we \w+ed|you just|interpretation of the)\b|[如上下]图|图中|上[述面表]"
)


class OwnQuestion(NamedTuple):
    stem: str
    options: list[str]
    answer: int
    explanation: str
    paragraphs: list[Paragraph]  # all that it was read from
    passages: list[Passage]  # from which it can be read again


class TextLine(NamedTuple):
    text: str
    marker: str  # what opens it as an item of a list, such as "1. ", "(a) " or "- [] "
    rest: str
    paragraph: Paragraph


def own_questions(passages: Sequence[Passage]) -> Iterator[OwnQuestion]:
    places = [list(run) for _, run in groupby(passages, lambda p: (p.source, p.headings, p.page))]
    for place, following in pairwise([*places, []]):
        lines = [line for passage in place for paragraph in paragraphs_of(passage) for line in lines_of(paragraph)]
        keyed = [passage for passage in place + following if answer_key(passage)][:1]
        key, done = answer_key(keyed[0]) if keyed else {}, 0
        for start, end in option_runs(lines):
            after = [line.text for line in lines[end : end + 2]]
            stated = ANSWER.fullmatch("".join(after[:1])) or ANSWER.fullmatch("\n".join(after))
            before, done = lines[done:start], end + (stated[0].count("\n") + 1 if stated else 0)
            if question := read_question(before, lines[start:end], stated, key):
                answered = [line.paragraph for line in lines[start:done]]
                yield question._replace(paragraphs=question.paragraphs + answered, passages=place + keyed)


def lines_of(paragraph: Paragraph) -> Iterator[TextLine]:
    text = re.sub(r"(?m)^> ?", "", paragraph.text)
    if paragraph.kind not in ("prose", "list", "quote"):
        yield TextLine(paragraph.text, "", "", paragraph)
        return
    for line in re.split(r"\\?\n|<br>", RUN_ON.sub("\n", text) if TWO_OPTIONS.search(text) else text):
        if line.strip() and (item := ITEM.match(line)):
            marker = re.sub(r"\[.\]", "[]", re.sub(r"\d+", "1", re.sub("[A-Fa-f]", "a", item[0])))
            yield TextLine(line, marker if marker.strip() else "", line[item.end() :].strip(), paragraph)


def answer_key(passage: Passage) -> dict[str, str]:
    """Return the letter for each question's number, from a list headed "Answers"."""
    text = "\n".join([*passage.headings[-1:], passage.text])
    heading = KEY_HEADING.search(text)
    return dict(KEY_ENTRY.findall(text, heading.end())) if heading else {}


def option_runs(lines: list[TextLine]) -> Iterator[tuple[int, int]]:
    """Yield where each list of options starts and ends: lettered, after a question, or with boxes in an exercise."""
    start = 0
    for marker, run in groupby(lines, lambda line: "" if ASKS.search(line.text) else line.marker):
        end = start + len(list(run))
        is_set = "a" in marker or ("[]" in marker and lines[start].paragraph.passage.kind == "exercise")
        if start and marker and 2 <= end - start <= len(LETTERS) and (is_set or ASKS.search(lines[start - 1].text)):
            yield start, end
        start = end


def read_question(
    before: list[TextLine], items: list[TextLine], stated: re.Match[str] | None, key: dict[str, str]
) -> OwnQuestion | None:
    """Return None unless it has one right answer and can be understood by itself."""
    # It starts at its number, or else after the last question or heading.
    numbered = [at for at, line in enumerate(before) if STEM_NUMBER.match(line.text)]
    stem = before[numbered[-1] :] if numbered and numbered[-1] >= len(before) - 2 else before
    number = STEM_NUMBER.match(stem[0].text) if stem else None
    letter = stated["letter"] if stated else key.get(number[1], "") if number else ""
    right = [LETTERS.index(letter.lower())] if letter else [at for at, item in enumerate(items) if is_marked(item)]
    options = [plain(TICK.sub("", item.rest)) for item in items]
    if not stem or len(right) != 1 or not right[0] < len(set(options) - {""}) == len(options):
        return None
    is_set = number or stem[0].paragraph.passage.kind == "exercise"
    # Amid a lesson, what stands before a question's own paragraph is the lesson.
    own = [line for line in stem if is_set or line.paragraph is stem[-1].paragraph]
    text, used = joined_lines(own)[number.end() if number else 0 :], [line.paragraph for line in own]
    # There, a single sentence that asks for a figure or follows other text leans on an earlier example.
    is_figure = not re.search(r"[^\W\d]{2}", mask(" ".join(options)))
    leans = not (is_set or letter or "[]" in items[0].marker or sentences(text)[1:]) and (is_figure or own != stem)
    # "This code" is no trouble when the code is part of the question.
    points_away = NEEDS_CONTEXT.search(text) and not any(one.kind in ("fence", "table_open") for one in used)
    if leans or points_away or not mask(text).strip("`$") or any(one.passage.images for one in used):
        return None
    text = text.replace("**", "") if text.count("**") % 2 else text
    return OwnQuestion(text, options, right[0], plain(stated["why"]) if stated else "", used, [])


def is_marked(item: TextLine) -> bool:
    """One stressed item among bullets is an answer only in an exercise."""
    may_stress = re.search("[1a]", item.marker) or item.paragraph.passage.kind == "exercise"
    is_ticked = "[x]" in item.text.removesuffix(item.rest).lower() or TICK.search(item.rest)
    return bool(is_ticked or (may_stress and STRESSED.fullmatch(item.rest)))


def joined_lines(lines: list[TextLine]) -> str:
    runs = groupby(lines, lambda line: line.paragraph)
    return "\n\n".join("\n".join(line.text for line in run).strip() for _, run in runs)
