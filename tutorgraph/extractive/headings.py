"""What a heading says about the text under it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, takewhile

from tutorgraph.state.passages import Passage

NUMBERING = re.compile(
    r"""^(?:(?:chapter|lecture|lesson|unit|week|part|section|module|session|kapitel|vorlesung|chapitre|cap[ií]tulo|tema)
            [\s_-]*(?:\d+(?:\.\d+)*|[IVX]+\b)[\s.:：–—-]*
          |第\s*[\d一二三四五六七八九十百]+\s*[章节節讲講课課周回篇][\s.:：、]*
          |[一二三四五六七八九十]+、
          |(?:\d{1,2}(?:\.\d+)*|(?-i:[A-H](?:\.\d+)+))[.、):]?\s+|(?-i:[IVX]+)[.)]\s+)""",
    re.IGNORECASE | re.VERBOSE,
)
ROLES = {
    "apparatus": r"references?|bibliography|works cited|acknowledge?ments?|(?:table of )?contents|index|(?:foot)?notes"
    r"|further reading|see also|external links|citations|sources|licen[cs]e|copyright|funding|keywords|agenda|outline"
    r"|thank you|thanks|(?:any )?questions|exercises?|problems|homework"
    r"|(?:self-check|review|critical thinking) questions?"
    r"|参考文献|参考资料|致谢|目录|练习题?|习题|思考题|延伸阅读|謝辞|目次|演習|literatur(?:verzeichnis)?|inhalt|übungen"
    r"|aufgaben|références|bibliographie|exercices|referencias|bibliografía|ejercicios",
    "glossary": r"glossary|key terms|definitions|vocabulary|术语表?|词汇表|名词解释|用語集|glossar|glossaire|glosario",
    "summary": r"(?:(?:key )?concepts and |chapter )?summary(?: and discussion)?|key (?:points|takeaways|ideas)"
    r"|takeaways|recap|(?:本章)?小结|总结|要点|まとめ|zusammenfassung|résumé|resumen",
    "generic": r"introduction|overview|abstract|background|motivation|preliminaries|notation|basics|preface|readme"
    r"|(?:discussion|conclusions?|summary)(?: and .*)?|concluding remarks|related work|future work|methods?|results"
    r"|experiments?|examples?|applications?|definition|remarks?|proofs?|appendix|history|(?:learning )?objectives"
    r"|(?:concise )?implementation(?: from scratch)?|training|prediction|(?:the )?(?:model|algorithm)|setup|untitled"
    r"|(?:slide|page|question) \d+|引言|简介|介绍|概述|绪论|导论|前言|摘要|背景|结论|讨论"
    r"|定义|示例|例子|应用|模型|训练|预测|实现|附录"
    r"|简洁实现|从零开始实现|はじめに|概要|einleitung|einführung|überblick|fazit|beispiele?|exemples?|introducción"
    r"|conclusión|ejemplos?",
}
INTRODUCTION_TO = re.compile(
    r"^(?:an? )?(?:introduction (?:to|à)|einführung in|introducción a) (?:the |die |das |den |la |le |el )?"
    r"|(?<=..)(?:简介|导论|概述|引言|入門)$",
    re.IGNORECASE,
)
CLAUSE = re.compile(
    r"(?i)\b(?:how|why|what|who|when|where|is|are|does|do|can|should|we|you|it)\b|[?？$]|为什么|什么|如何|怎"
)
MINOR_WORDS = frozenset("a an and as at by for from in of on or the to via vs with".split())  # noqa: SIM905


@lru_cache(maxsize=8192)
def tidy(heading: str) -> str:
    """Without its number, which would clash with the book's own, and without emphasis or shouting."""
    bare = " ".join(re.sub(r"(?<!\w)\*+|\*+(?!\w)", "", heading).split())
    bare = NUMBERING.sub("", bare).rstrip(":：")
    shouted = bare.isupper() and bare.isascii() and (len(bare) > 6 or role(bare) != "topic")
    return title_case(bare.lower()) if shouted else bare


def title_case(phrase: str) -> str:
    words = phrase.split()
    return " ".join(w if (i and w in MINOR_WORDS) or not w.islower() else capital(w) for i, w in enumerate(words))


def capital(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


@lru_cache(maxsize=8192)
def role(heading: str) -> str:
    """A key of ROLES, or "topic" for a heading that names a subject."""
    bare = NUMBERING.sub("", heading).strip(" *.:：?!") or "untitled"
    return next((name for name, words in ROLES.items() if re.fullmatch(words, bare, re.IGNORECASE)), "topic")


def role_of(passage: Passage) -> str:
    """The role of the outermost special heading over a passage; a document's own title never hides it."""
    roles = [role(heading) for heading in passage.headings]
    if roles[:1] == ["apparatus"] and re.search("(?i)notes|index|problems|outline", passage.headings[0]):
        roles = roles[1:]
    return next((found for found in roles if found not in ("topic", "generic")), "topic")


def shared_depth(passages: Sequence[Passage]) -> int:
    """How many outer headings all of the passages stand under."""
    levels = zip(*(passage.headings for passage in passages), strict=False)
    return len(list(takewhile(lambda level: len(set(level)) == 1, levels)))


def by_heading(passages: Sequence[Passage]) -> list[tuple[str, list[Passage]]]:
    """Runs of one file's passages at the first level where they differ. Text above the first heading has ""."""
    depth = shared_depth(passages)
    runs = groupby(passages, lambda passage: "".join(passage.headings[depth : depth + 1]))
    return [(heading, list(run)) for heading, run in runs]


def name_as_title(path: str) -> str:
    """ "notes/chapter_02-linear_models.md" gives "Linear Models", and "m48590.md" gives nothing."""
    name = re.sub(r"\.\w{1,5}$", "", path.rstrip("/").rpartition("/")[2])
    name = re.sub(r"(?i)^(?:chapter|chap|ch|lec|part|unit|week|module)(?![a-z])[\s_.-]*", "", name)
    words = re.sub(r"[\s_-]+", " ", re.sub(r"^\d+[\s_.-]*", "", NUMBERING.sub("", name))).strip()
    return "" if re.fullmatch(r"[A-Za-z]*\d[\w.]*|.?", words, re.ASCII) else title_case(words)


@lru_cache(maxsize=8192)
def names_in(heading: str) -> tuple[str, ...]:
    """The things that a heading names: "Price Ceilings and Price Floors (PCs)" names three."""
    bare = INTRODUCTION_TO.sub("", tidy(heading))
    if role(bare) != "topic":
        return ()
    pieces = re.split(r"[,:;()（）：，、—]| (?:and|vs\.?|versus|und|et|y) |(?<=..)[和与及](?=..)", bare)
    names = (re.sub(r"(?i)^(?:and )?(?:the |an? )?", "", piece.strip()) for piece in pieces)
    return tuple(name for name in names if len(name) > 1 and role(name) == "topic" and not CLAUSE.search(name))
