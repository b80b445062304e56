"""Rules for the prose that a model writes."""

import re
from collections.abc import Iterable, Sequence

from tutorgraph.checks.claims import CODE, MARK, without_code
from tutorgraph.errors import BadReply
from tutorgraph.prompts.composing import language_name
from tutorgraph.state.jobs import Fault
from tutorgraph.state.passages import Passage
from tutorgraph.text.language import DETECTED_LANGUAGES, detect_language
from tutorgraph.text.measures import CHARACTERS_PER_WORD, CJK_CHARACTER, UNSPACED, count_words

OWN_REFERENCES = re.compile(
    r"^(?:#+ *|\*\*)?(?:references|sources|bibliography|works cited|citations|literatur(?:verzeichnis)?|quellen"
    r"|références|referencias|参考文献|参考资料|资料来源)[:：]?(?:\*\*)?[:：]? *\n.*?(?=^#|\Z)|^\[\^[^\]]+\]:[^\n]*",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
LINK = re.compile(
    rf"{CODE}|!?\[(?P<text>[^\]\n]*)\]\((?:https?:|www\.)[^)\s]*\)|[ (<]*(?P<url>https?://[^\s<>)\]，。]*[\w/])[)>]?",
    re.DOTALL,
)
NOT_LANGUAGE = re.compile(r"\$\$.*?\$\$|\$[^$\n]+\$|```.*?```|`[^`\n]+`|\[[\w-]+\]", re.DOTALL)
PARAGRAPH_BREAK = re.compile(r"(?P<atom>```.*?```|\$\$.*?\$\$)|\n\s*\n", re.DOTALL)


def paragraphs(markdown: str) -> list[str]:
    breaks = [match.span() for match in PARAGRAPH_BREAK.finditer(markdown) if not match["atom"]]
    starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(markdown)]
    return [text for start, end in zip(starts, ends, strict=True) if (text := markdown[start:end].rstrip())]


def without_own_references(markdown: str, passages: Iterable[Passage]) -> str:
    """References are built by code. An address may stay only if a passage holds it."""

    def unlink(match: re.Match[str]) -> str:
        given = match["url"] and any(match["url"] in passage.text for passage in passages)
        return match[0] if match["code"] or given else match["text"] or ""

    return LINK.sub(unlink, OWN_REFERENCES.sub("", markdown)).strip()


def take_heading(markdown: str, title: str) -> tuple[str, str]:
    """The section's title, and its text with the other headings at their proper level."""
    if opening := re.match(r"(#{1,3}) +(.+)\n", markdown):
        heading = MARK.sub("", opening[2]).strip(" *#")
        if not title or len(opening[1]) < 3 or heading.casefold() == title.casefold():
            title, markdown = title or heading, markdown[opening.end() :]
    high = [match.span() for match in re.finditer(r"^#{1,2}(?= )", without_code(markdown), re.MULTILINE)]
    for start, end in reversed(high):
        markdown = f"{markdown[:start]}###{markdown[end:]}"
    return title, markdown.strip()


def check_language(text: str, language: str) -> None:
    words, wanted = NOT_LANGUAGE.sub(" ", text), language[:2]
    if count_words(words) < 12 or wanted not in (*DETECTED_LANGUAGES, "zh", "ja", "ko"):
        return
    found = detect_language(words)
    # Technical Chinese or Japanese may hold more Latin words than its own script suggests.
    own_script = wanted in ("zh", "ja", "ko") and found not in ("zh", "ja", "ko")
    if own_script and len(CJK_CHARACTER.findall(words)) > count_words(words) / 4:
        return
    if found not in (None, wanted):
        raise BadReply(f"It is in {language_name(found or '')}. Write all of it in {language_name(language)}.")


def length_faults(markdown: str, least: int, asked: int, language: str) -> list[Fault]:
    words = count_words(MARK.sub("", markdown))
    unit, size = ("characters", CHARACTERS_PER_WORD) if language[:2] in UNSPACED else ("words", 1)
    has, wanted = f"It has {round(words * size)} {unit}", round(asked * size)  # in the unit that the prompt used
    if words < least:
        more = round(100 * (asked - words) / max(words, 1))
        message = f"{has} of the {wanted} asked for. Make it {more}% longer, with substance, not padding."
    elif words > 1.6 * asked + 60:
        message = f"{has} where {wanted} were asked for. Cut the least needed paragraphs."
    else:
        return []
    return [Fault(message=message, outcome="warning")]


def with_terms(markdown: str, terms: Sequence[str]) -> str:
    """Spells a compound as the book's concepts do: "back-propagation" becomes "backpropagation", or the reverse."""
    for term in terms:
        parts = re.split("[ -]", term)
        if len(term) < 8 or len(parts) > 2 or not all(part.isascii() and part.isalpha() for part in parts):
            continue
        # "Long run" and "long-run" differ by grammar, so only joining and parting are mended.
        splits = [f"{term[:cut]}-{term[cut:]}" for cut in range(3, len(term) - 2)]
        variants = "|".join(splits) if len(parts) == 1 else "".join(parts)
        for match in reversed(list(re.finditer(rf"\b(?:{variants})\b", without_code(markdown), re.IGNORECASE))):
            markdown = markdown[: match.start() + 1] + term[1:].lower() + markdown[match.end() :]
    return markdown
