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
NOT_EVIDENCE = (
    r"acknowledge?ments?|(?:table of )?contents|external links|see also|colophon|imprint|copyright|funding"
    r"|author contributions|conflicts? of interests?|competing interests|list of (?:figures|tables)"
    r"|inhaltsverzeichnis|danksagung|table des matières|remerciements|agradecimientos|致谢|目录|目次|謝辞"
)
EXERCISES = (
    r"(?:(?:self[- ]?check|review|critical thinking|discussion|practice|study|chapter|homework) )"
    r"(?:questions?|problems|exercises)|exercises?(?: [\d.]+)?|problems|problem set(?: \d+)?|homework|quiz"
    r"|solutions to (?:the )?(?:exercises|problems)|answer key|(?:übungs)?aufgaben|übungen|exercices|ejercicios"
    r"|练习题?|习题|思考题|練習問題|演習問題"
)
GLOSSARY = r"glossary|key terms|glossar|glossaire|glosario|术语表|用語集"
SECTION = re.compile(
    f"(?P<bibliography>{BIBLIOGRAPHY})|(?P<dropped>{NOT_EVIDENCE})|(?P<exercise>{EXERCISES})|(?P<definition>{GLOSSARY})",
    re.IGNORECASE,
)
CITED_WORK = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?://|\bdoi\b|\bISBN\b", re.IGNORECASE)
LISTED_WORK = re.compile(
    r"(?:- |\d+\. |\[\d+\] )?(?:[A-Z][\w'’-]+, (?:[A-Z]\.|[A-Z]\w+(?: [A-Z]\.)?(?: \(|[.;]))"
    r"|(?:[A-Z]\. ?)+[A-Z]\w+(?:[,.]| and))"
    r".{0,300}?\b(?:1[5-9]|20)\d\d\b.{0,300}"
)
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
            heading, kind = parts[start], section_kind(parts[start].text)
            text = "".join(part.text for part in parts[start + 1 : end])
            # A chapter on C++ may be called "References" too; a list of works is thick with years and addresses.
            if kind == "bibliography" and len(CITED_WORK.findall(text)) < len(text) // 600:
                kind = None
            above = [*(entry for entry in above if entry[0].level < heading.level), (heading, kind)]
        # A document's own title, such as "Copyright" or "Funding", names its subject.
        kinds = [kind for part, kind in above if kind and not (kind == "dropped" and part is parts[0])]
        if "bibliography" in kinds or "dropped" in kinds:
            continue
        if "exercise" in kinds:
            body = [replace(part, kind="exercise") for part in body]
        elif "definition" in kinds:
            body = [entry for part in body for entry in glossary_entries(part)]
        after = parts[end] if end < len(parts) else Part("")
        bare = number and not kinds and not any(part.text for part in parts[start + 1 : end])
        # On a title slide, or in an outline, the headings are all that is said.
        if bare and (outline or (heading.page and (after.level <= heading.level or after.page != heading.page))):
            body = [Part(heading.text, page=heading.page), *body]
        yield tuple(part.text for part, _ in above), body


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
        return sum(bool(LISTED_WORK.fullmatch(line)) for line in lines) > len(lines) / 2

    runs = [(works, list(run)) for works, run in groupby(body, lists_works)]
    return [p for works, run in runs if not works or sum(p.text.count("\n") + 1 for p in run) < 3 for p in run]


def glossary_entries(part: Part) -> list[Part]:
    matches = [GLOSSARY_ENTRY.fullmatch(line) for line in part.text.split("\n")]
    if part.whole or not all(matches):
        return [part]
    return [Part(f"**{m[1] or m[2]}**: {m[3]}", page=part.page, kind="definition") for m in matches if m]
