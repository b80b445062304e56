"""What in a document is evidence, of which kind, and under which headings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from tutorgraph.sources.parts import Part

NUMBERING = re.compile(r"^(?:(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.)]?\s+|[一二三四五六七八九十\d]+[、.．]\s*)")
BIBLIOGRAPHY = (
    r"references?(?: cited| and notes| and further reading)?|(?:selected )?bibliography|works cited|literature cited"
    r"|citations|(?:further|suggested|recommended) readings?|literatur(?:verzeichnis)?|quellenverzeichnis"
    r"|références(?: bibliographiques)?|bibliographie|referencias|bibliograf[ií]a|参考文献|參考文獻|参考资料|참고문헌"
)
CONTENTS = (
    r"(?:table of )?contents|external links|see also|list of (?:figures|tables)"
    r"|inhaltsverzeichnis|table des matières|目录|目次"
)
CREDITS = (
    r"acknowledge?ments?|colophon|imprint|copyright|funding|author contributions|conflicts? of interests?"
    r"|competing interests|danksagung|remerciements|agradecimientos|致谢|謝辞"
)
EXERCISES = (
    r"(?:(?:self[- ]?check|review|critical thinking|discussion|practice|study|chapter|homework) )"
    r"(?:questions?|problems|exercises)|exercises?(?: [\d.]+)?|problems|problem set(?: \d+)?|homework|quiz"
    r"|solutions to (?:the )?(?:exercises|problems)|answer key|(?:übungs)?aufgaben|übungen|exercices|ejercicios"
    r"|练习题?|习题|思考题|練習問題|演習問題"
)
GLOSSARY = r"glossary|key terms|glossar|glossaire|glosario|术语表|用語集"
SECTION = re.compile(
    f"(?P<bibliography>{BIBLIOGRAPHY})|(?P<contents>{CONTENTS})|(?P<credits>{CREDITS})"
    f"|(?P<exercise>{EXERCISES})|(?P<definition>{GLOSSARY})",
    re.IGNORECASE,
)
CITED_WORK = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?://|\bdoi\b|\bISBN\b", re.IGNORECASE)
LISTED_WORK = re.compile(
    r"(?:- |\d+\. |\[\d+\] )?(?:[A-Z][\w'’-]+, (?:[A-Z]\.|[A-Z]\w+(?: [A-Z]\.)?(?: \(|[.;]))"
    r"|(?:[A-Z]\. ?)+[A-Z]\w+(?:[,.]| and))"
    r".{0,300}?(?<! in )\b(?:1[5-9]|20)\d\d[a-z]?\)?(?:[.,:;].{0,300}| [A-Z“\"*].{0,300})?"
)
CREDIT = re.compile(
    r"\b(?:(?:we|I|the authors?)\b.{0,40}\b(?:thank|grateful|indebted|declare no|no (?:competing|conflict))"
    r"|acknowledges?\b.{0,30}\b(?:support|funding)|thanks (?:also|go) to"
    r"|(?:this|the) (?:work|research|study|project|material|book)\b.{0,30}\b(?:supported|funded|licensed|typeset)"
    r"|all rights reserved|grant (?:no|number)|ISBN|contributed equally|(?:wrote|drafted) the (?:paper|manuscript)"
    r"|(?:many|special) thanks|danke|remerci|agradec)|©.{0,20}\d{4}|^copyright\W+(?:c\W+)?\d{4}|感谢|感謝",
    re.IGNORECASE,
)
# Verbs that sentences have and the entries of a list seldom do.
VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|can|must|will|ist|sind|wird|est|sont|es|son)\b|[是了].*。")
GLOSSARY_ENTRY = re.compile(r"(?:- )?(?:\*\*(.{1,80}?)[:：]?\*\*\s*[:：–—-]?|([^:：*]{1,60})[:：])\s*(.+)")


def section_kind(heading: str) -> str | None:
    match = SECTION.fullmatch(NUMBERING.sub("", heading).strip(" .:：").replace("  ", " "))
    return match.lastgroup if match else None


def sections(parts: list[Part]) -> Iterator[tuple[tuple[str, ...], list[Part]]]:
    """Each run of evidence with the headings above it."""
    parts = with_bare_headings(parts)
    outline = all(part.level for part in parts)
    starts = [0, *(place for place, part in enumerate(parts) if part.level), len(parts)]
    above: list[tuple[Part, str | None]] = []
    for number, (start, end) in enumerate(pairwise(starts)):
        body = without_listed_works(parts[start + bool(number) : end])
        if number:
            heading = parts[start]
            above = [
                *(entry for entry in above if entry[0].level < heading.level),
                (heading, section_kind(heading.text)),
            ]
        kinds = [kind for _, kind in above if kind]
        body = without_back_matter(body, kinds)
        if "exercise" in kinds:
            body = [replace(part, kind="exercise") for part in body]
        elif "definition" in kinds:
            body = [entry for part in body for entry in glossary_entries(part)]
        after = parts[end] if end < len(parts) else Part("")
        bare = number and not kinds and not any(part.text for part in parts[start + 1 : end])
        # On a title slide, in an outline, or where a whole statement is set as one, a heading is all that is said.
        is_last = bare and (after.level <= heading.level or after.page != heading.page)
        if bare and (
            outline or (is_last and (heading.page or VERB.search(heading.text) or heading.text.endswith(".")))
        ):
            body = [Part(heading.text, page=heading.page), *body]
        yield tuple(part.text for part, _ in above), body


def without_back_matter(body: list[Part], kinds: list[str]) -> list[Part]:
    """A heading alone drops nothing, since C++ has references, TCP has acknowledgements and law has copyright."""
    if "credits" in kinds:
        body = [part for part in body if not CREDIT.search(part.text)]
    if "contents" in kinds:
        body = [part for part in body if part.image or part.text[:2] in ("``", "$$") or is_prose(part.text)]
    if "bibliography" in kinds:
        others = [part for part in body if not cites_works(part)]
        # In a list of works, what is left is mostly pieces of entries.
        is_list = 2 * sum(len(part.text) for part in others) < sum(len(part.text) for part in body)
        body = [part for part in others if not is_list or part.whole or is_prose(part.text)]
    return body


def is_prose(text: str) -> bool:
    """Whether this reads as sentences, not as entries, which are thick with capitals and numbers."""
    words = text.split()
    is_lower_case = len(words) > 4 and sum(word.islower() for word in words) > 0.7 * len(words)
    return bool(re.search(r"[^\d\s.][.:。：](?:\s|$)", text) and (is_lower_case or VERB.search(text) or "。" in text))


def cites_works(part: Part) -> bool:
    lines = part.text.split("\n")
    entries = [
        line
        for line in lines
        if LISTED_WORK.fullmatch(line)
        or (CITED_WORK.search(line) and (re.match(r"\[\d+\]", line) or not is_prose(line)))
    ]
    return not part.whole and len(entries) > len(lines) / 2


def with_bare_headings(parts: list[Part]) -> list[Part]:
    """Writers often type "References" as a bold line. It then lasts until the next heading of any level."""
    names = [part.text.strip("*:：") if len(part.text) < 40 and not part.level else "" for part in parts]
    return [
        replace(part, text=name, level=9) if name and section_kind(name) == "bibliography" and is_cited(after) else part
        for part, name, after in zip(parts, names, [*parts[1:], Part("")], strict=False)
    ]


def is_cited(part: Part) -> bool:
    return CITED_WORK.search(part.text[:400]) is not None


def without_listed_works(body: list[Part]) -> list[Part]:
    """Three entries in a row that give an author and a year are a bibliography, under whatever heading."""

    def lists_works(part: Part) -> bool:
        lines = part.text.split("\n")
        return sum(bool(LISTED_WORK.fullmatch(line) and not is_prose(line)) for line in lines) > len(lines) / 2

    runs = [(works, list(run)) for works, run in groupby(body, lists_works)]
    return [p for works, run in runs if not works or sum(p.text.count("\n") + 1 for p in run) < 3 for p in run]


def glossary_entries(part: Part) -> list[Part]:
    matches = [GLOSSARY_ENTRY.fullmatch(line) for line in part.text.split("\n")]
    if part.whole or not all(matches):
        return [part]
    return [Part(f"**{m[1] or m[2]}**: {m[3]}", page=part.page, kind="definition") for m in matches if m]
