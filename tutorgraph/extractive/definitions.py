"""Real definitions: glossary entries, and sentences that name a term and say what it is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from tutorgraph.extractive.paragraphs import FULL_STOP, paragraphs_of, plain
from tutorgraph.retrieval.similarity import key_of
from tutorgraph.sources.names import tidy
from tutorgraph.state.passages import Passage
from tutorgraph.text.measures import CJK, count_words
from tutorgraph.text.prose import mask
from tutorgraph.text.sentences import sentences

FEWEST_TERMS, MOST_WORDS = 4, 60  # in a meaning
ARTICLE = r"(?:(?:an?|the|der|die|das|eine?|le|la|les|une?|el|los|las|una) |l['’])?"
GLOSS = r"(?:\s*[(（][^()（）]{1,70}[)）])?"
MARKED = rf"\*{{1,3}}(?P<term>[^\W_][^*$`\n]{{0,60}}?)\*{{1,3}}{GLOSS}"
WORDS = r"(?P<term>[^\W\d_][\w-]+(?: [^\W\d_][\w-]+){0,3}?)"
ENTRY = re.compile(r"\*\*(?P<term>[^*,\n]{1,80}?)(?:\*\*\s*(?:[:：]|[–—-] )|[:：]\*\*)\s*(?P<meaning>\S.*)", re.S)
GLOSSARY = re.compile(r"(?i)(?:key |some |basic )?(?:terms|terminology|definitions|vocabulary)|术语|名词解释|基本概念")
LABEL = re.compile(
    r"(?i)\W*(?:d[eé]finition|definición|定义)[ \d.*]*(?:[(（](?P<term>[^()（）]{2,50})[)）])?[.:：*]+\s*"
)
WORDINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^(?:[^,*]{{1,30}}, )?{ARTICLE}{MARKED}(?: (?:of|for) (?:\S+ ){{0,3}}?\S+)? (?:(?:is|are) (?:an?|the|when|one"
        r"|what|defined|\w+s (?:that|which|of|where|in))|refers? to|means|measures|occurs when|states that"
        r"|ist eine?|ist d(?:er|ie|as)|bezeichnet|est (?:une?|l[ae'’])|désigne|es (?:una?|el|la))\b",
        rf"\b(?:(?:is|are) (?:\w+ly |often )?(?:called|termed|known as|referred to as)|nennt man|heißt|s'appelle"
        rf"|se llama) {ARTICLE}{MARKED}(?:[.,;]| if | when )",
        rf"^{ARTICLE}{WORDS}{GLOSS} (?:is|are) defined as ",
        rf"^(?:所谓)?{MARKED}[，,]?(?:是指|指的?是?|就?是一[种个类门]|是[^，。]+的[^，。]{{1,6}}[，。]|定义为|とは)",
        rf"(?<![也又简])(?<![也又]被)(?:称之?[为作]|叫[做作])[“「]?{MARKED}[”」]?[。，；]",
        rf"^(?:所谓)?(?P<term>[{CJK}]{{2,8}}?){GLOSS}[，,]?(?:是指|指的是|とは)",
    )
]
NOT_A_TERM = re.compile(
    r"(?i)\b(?:this|these|that|it|its|there|here|we|our|you|your|they|their|each|what|which|one|not|if|is|are|very"
    r"|first|second|last|next|other|main|key|following|note|example|step|answer|question|goal|idea|result|reason"
    r"|problem|pros?|cons?)\b|^[其也但而并在当如]|[这那它他我你该此的]|[.?!,;:=。？！，：]"
)
# A sentence that points elsewhere, or that only praises its subject, says nothing by itself.
NOT_ALONE = re.compile(
    r"(?i)\b(?:this|these|those|such an?|above|below|here|figure|table|equation|previous|following|former|latter|our"
    r"|my|you|your)\b|^(?:it|they|that|then|so|but|and|however|also|instead|thus|hence|for example)\b"
    r"|\b(?:is|are) (?:an?|the|one of the) (?:\w+ly |very |most )?(?:common|important|popular|good|great|best|bit)\b"
    r"|[这此该]|^[它其而但则]|如图|图中|[上下]面|上述|公式|前者|如下|重要|常[见用]"
)


@dataclass(frozen=True)
class Definition:
    term: str
    meaning: str  # plain text: a glossary's entry, or the whole sentence
    quote: str  # an exact part of the passage
    passage: Passage
    is_entry: bool = False

    @property
    def key(self) -> tuple[str, ...]:
        return key_of(self.term)


def definitions(passages: Iterable[Passage]) -> list[Definition]:
    """Return one for each term, in order of first appearance. A glossary's entry is preferred."""
    best: dict[tuple[str, ...], Definition] = {}
    for found in (found for passage in passages for found in defined_in(passage)):
        if found.key not in best or found.is_entry > best[found.key].is_entry:
            best[found.key] = found
    return list(best.values())


@lru_cache(maxsize=32768)
def defined_in(passage: Passage) -> tuple[Definition, ...]:
    """A list of bold labels, such as "**Windows:** install Rtools", defines nothing outside a glossary."""
    is_glossary = passage.kind == "definition" or GLOSSARY.fullmatch(tidy("".join(passage.headings[-1:])))
    found: list[Definition] = []
    for paragraph in paragraphs_of(passage) if passage.kind != "exercise" else []:
        if paragraph.kind in ("prose", "list", "quote"):
            for item in map(str.strip, re.split(r"(?m)^ *(?:[-*+>]|\d+\.) ", paragraph.text)):
                if is_glossary and (entry := ENTRY.fullmatch(item)) and count_words(entry["meaning"]) > 3:
                    found.append(Definition(plain(entry["term"]), plain(entry["meaning"]), item, passage, True))
                else:
                    found += in_prose(item, passage)
    return tuple(one for one in found if one.key and count_words(one.term) <= 6)


def in_prose(text: str, passage: Passage) -> Iterator[Definition]:
    if (labelled := LABEL.match(text)) and (body := text[labelled.end() :]):
        term = labelled["term"] or "".join(found["term"] for found in list(re.finditer(MARKED, body))[:1])
        if term and is_whole(term, body):
            yield Definition(term, plain(body), body, passage, True)
            return
    for sentence in sentences(text) if re.search(r"\*|defined|指|とは", text) else []:
        words = " ".join(mask(sentence).split())
        named = next(filter(None, (wording.search(words) for wording in WORDINGS)), None)
        if (
            named
            and is_whole(term := named["term"], sentence)
            and not (NOT_ALONE.search(words) or NOT_A_TERM.search(term))
        ):
            yield Definition(term, plain(sentence), sentence, passage)


def is_whole(term: str, text: str) -> bool:
    """Whether it is a finished sentence that says enough beside the term."""
    says_enough = len(set(key_of(text)) - set(key_of(term))) >= FEWEST_TERMS and count_words(text) <= MOST_WORDS
    is_closed = FULL_STOP.search(text) and not text.endswith(("?", "？")) and text.count("(") == text.count(")")
    return bool(says_enough and is_closed and "[?]" not in text and not text[0].islower())
