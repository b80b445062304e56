"""Rules for the prose that a model writes. What is only a guess becomes a fault for the model to look at."""

import re
from collections import Counter
from collections.abc import Sequence

from tutorgraph.checks.facts import ADDRESS, QUOTATION, addresses
from tutorgraph.errors import BadReply
from tutorgraph.prompts.composing import language_name
from tutorgraph.state.claims import MARK, claims_in, without_marks
from tutorgraph.state.content import Fault
from tutorgraph.text.language import DETECTED_LANGUAGES, detect_language
from tutorgraph.text.measures import CHARACTERS_PER_WORD, CJK_CHARACTER, UNSPACED, count_words
from tutorgraph.text.prose import find_in_prose, mask, replace_in_prose, top_blocks, verbatim_spans
from tutorgraph.text.sentences import sentences

WORKS_HEADING = re.compile(
    r"(?:#+ *|\*\*)?(?:references|sources|bibliography|works cited|citations|literatur(?:verzeichnis)?|quellen"
    r"|références|referencias|参考文献|参考资料|资料来源)[:：*]* *(?:\n|\Z)",
    re.IGNORECASE,
)
WORK = re.compile(r"^ *(?:[-*+] |\d+[.)] |\[\w+\]).*(?:\b(?:1[5-9]|20)\d\d\b|https?://|\.(?:md|pdf)\b)", re.MULTILINE)
FOOTNOTE = re.compile(r"\[\^(?:\d+\]|[\w-]+\]:)")
WEB_LINK = re.compile(rf"!?\[([^\]\n]*)\]\(({ADDRESS.pattern})[^)\s]*\)")
HIGH_HEADING = re.compile(r"^#{1,2}(?= )", re.MULTILINE)
TO_THE_USER = re.compile(
    r"(?:Sure|Certainly|Of course|Okay)[,!]|Here is (?:the|your) (?:section|text)|(?:Please l|L)et me know if"
    r"|(?:I h|H)ope th(?:is|at) helps|Would you like me to|As an AI|I(?:'m| am) sorry, but"
    r"|好的[，！]|当然可以|希望.{0,20}对[你您]有所?帮助|如.{0,30}请(?:随时)?告诉我"
)
LOOP = 5  # times; a refrain seldom comes more often
OWN_LANGUAGE = 0.15  # of the words; a text may quote a great deal in another


def without_unknown_links(markdown: str, passages: Sequence[str]) -> str:
    """A link to an address that no passage holds keeps its words, and leads nowhere."""
    return replace_in_prose(markdown, WEB_LINK, lambda link: link[0] if link[2] in " ".join(passages) else link[1])


def take_heading(markdown: str, title: str) -> tuple[str, str]:
    """Return the section's title, and its text with the other headings at their proper level."""
    if opening := re.match(r"(#{1,3}) +(.+)\n", markdown):
        heading = without_marks(opening[2]).strip(" *#")
        if not title or heading.casefold() == title.casefold():
            title, markdown = title or heading, markdown[opening.end() :]
    return title, lowered_headings(markdown.lstrip("\n").rstrip())


def lowered_headings(markdown: str) -> str:
    return replace_in_prose(markdown, HIGH_HEADING, "###")


def check_language(text: str, language: str) -> None:
    """Raise BadReply if next to none of it, quotations aside, is in the language asked for."""
    words, wanted = re.sub(r"(?m)^>.*|[`$]+", " ", QUOTATION.sub(" ", mask(without_marks(text)))), language[:2]
    if count_words(words) < 12 or wanted not in (*DETECTED_LANGUAGES, *UNSPACED):
        return
    found = detect_language(words)
    # Technical Chinese or Japanese may hold more Latin words than its own script suggests.
    has_script = (
        wanted in UNSPACED and found not in UNSPACED and len(CJK_CHARACTER.findall(words)) > count_words(words) / 4
    )
    if found in (None, wanted) or has_script:
        return
    own = sum(count_words(sentence) for sentence in sentences(words) if detect_language(sentence) == wanted)
    if own < OWN_LANGUAGE * count_words(words):
        raise BadReply(f"It is in {language_name(found or '')}. Write all of it in {language_name(language)}.")


def length_faults(markdown: str, least: int, asked: int, language: str) -> list[Fault]:
    words = count_words(without_marks(markdown))
    unit, size = ("characters", CHARACTERS_PER_WORD) if language[:2] in UNSPACED else ("words", 1)
    has, wanted = f"It has {round(words * size)} {unit}", round(asked * size)  # in the unit that the prompt used
    if words < least:
        more = round(100 * (asked - words) / max(words, 1))
        message = f"{has} of the {wanted} asked for. Make it {more}% longer, with substance, not padding."
    elif words > 1.8 * asked + 100:
        message = f"{has} where {wanted} were asked for. Cut the least needed paragraphs."
    else:
        return []
    return [Fault(message=message, outcome="warning")]


def suspicions(markdown: str, passages: Sequence[str]) -> list[Fault]:
    """Return what looks like a model's bad habit, but could be meant."""
    faults, blocks = [], [text for _, text in top_blocks(markdown)]
    for text, after in zip(blocks, [*blocks[1:], ""], strict=False):
        if WORKS_HEADING.match(text) and WORK.search(f"{text}\n{after}"):
            message = (
                "It seems to have its own list of references. If so, delete it and its heading: we build the list."
            )
            faults.append(Fault(message=message, where=text, outcome="warning"))
    for note in find_in_prose(markdown, FOOTNOTE)[:1]:
        message = "It seems to have footnotes. Work them into the text, and cite only by the ids of the passages."
        faults.append(Fault(message=message, where=note[0], outcome="warning"))
    claims = claims_in(markdown)
    for claim in claims:
        if unknown := [fact.written for fact in addresses(claim.text) if not any(map(fact.stands_in, passages))]:
            message = f'"{claim.text}": no passage gives {unknown[0]}. Keep it only if you are sure that it exists.'
            faults.append(Fault(message=message, where=claim.written, outcome="verdict"))
    for claim in dict.fromkeys([*claims[:2], *claims[-2:]]):
        if TO_THE_USER.match(claim.text):
            message = f'"{claim.text}": it seems to speak to the user, not to the reader. If so, delete it.'
            faults.append(Fault(message=message, where=claim.written, outcome="verdict"))
    for text, times in Counter(claim.text for claim in claims).items():
        if times >= LOOP and count_words(text) > 2:
            message = f'It says one sentence {times} times. Unless it is a refrain, say it once: "{text}"'
            faults.append(Fault(message=message, where=text, outcome="warning"))
    return faults


def marks_in_formulas(markdown: str) -> list[Fault]:
    formulas = [markdown[start:end] for start, end, kind in verbatim_spans(markdown) if kind.startswith("math")]
    message = "The formula {} seems to hold a passage's id. If so, cite in the words that lead into it instead."
    return [Fault(message=message.format(one), where=one, outcome="verdict") for one in formulas if MARK.search(one)]
