"""Facts whose form code can recognise: dates, statistics, quantities, quotations, references and addresses."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tutorgraph.text.language import detect_language
from tutorgraph.text.measures import count_words
from tutorgraph.text.numbers import numbers
from tutorgraph.text.prose import mask, top_blocks

YEAR = r"(?:1\d{3}|20\d\d)"
MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
DATE = re.compile(
    rf"\b(?:[Ii]n|[Ss]ince|[Uu]ntil|[Dd]uring|[Ii]m Jahr|[Ee]n|(?:{MONTH})(?: \d+,)?) ({YEAR})\b"
    r"(?![.,]\d|%| \w{3,}s\b)"
    rf"|\b(?:[Bb]y|[Ff]rom|of|[Aa]round|[Aa]fter|[Bb]efore) ({YEAR})(?=[,.;)](?!\d))"
    rf"|\b(?:[Aa]n?|[Tt]he) ({YEAR}) (?=[a-zA-Z])"
    r"|(?<![\d.])(\d{4}) ?年|\b(\d{1,4}) (?:BCE?|AD|CE)\b"
)
REFERENCE = re.compile(
    rf"\b([A-Z][\w’'-]+)(?: et al\.?| (?:and|&) [A-Z][\w-]+)?(?:['’]s)?(?: ?[(（]|, )({YEAR})[a-z]?[)）;]"
)
SHARE_OR_SCALE = re.compile(r" ?(?:%|％|percent|per cent)")
QUOTATION = re.compile(r'[“"„「«]([^“”"「」«»]+)[”"“」»]')
ADDRESS = re.compile(r"https?://(?!localhost|127\.|0\.0\.|192\.168\.|10\.|[\w.-]*\bexample\b)[^\s<>)\]，。]*[\w/]")
DECLARES_EXAMPLE = re.compile(
    r"\b(?:suppose|imagine|assume|consider an?|let(?:'s| us)? (?:say|take)|worked example|for (?:example|instance), if"
    r"|angenommen|supposons|supong\w+)\b|^If\b|假设|假如|设想|试想|例题|仮に",
    re.IGNORECASE,
)
QUANTITY = re.compile(r"(\d[\d,]*(?:\.\d+)?)[ \u00a0-]?([pnµμmckKMGT]?)(g|m|s|L|l|W|V|A|J|Hz|Pa|B|bps|mol)(?![\w’'])")
ROUND_SHARES = (0, 50, 100)  # as often figures of speech


class Fact(NamedTuple):
    kind: str
    written: str
    words: tuple[str, ...] = ()  # a text that holds the fact has all of these
    value: float | None = None

    def stands_in(self, text: str) -> bool:
        if self.value is not None:
            return any(number.value == self.value for number in numbers(text.lower()))
        bare = letters(text)
        return all(letters(word) in bare for word in self.words)


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def quotations(sentence: str) -> Iterator[Fact]:
    """A few words in quotation marks are a name or a turn of phrase; more are a quotation."""
    for found in QUOTATION.finditer(mask(sentence)):
        if count_words(quoted := sentence[found.start(1) : found.end(1)]) >= 5:
            yield Fact("quotation", quoted, tuple(re.split(r"…+|\.\.\.|\[[^\]]*\]", quoted)))


def addresses(text: str) -> list[Fact]:
    return [Fact("address", found, (found,)) for found in ADDRESS.findall(mask(text))]


def facts_in(sentence: str, *, invented: bool) -> list[Fact]:
    """In a made-up case, only a reference or an address needs a source."""
    prose = mask(sentence)
    found = [Fact("reference", one[0], one.groups()) for one in REFERENCE.finditer(prose)] + addresses(sentence)
    if invented:
        return found
    found += [Fact("date", year, (year,)) for one in DATE.finditer(prose) for year in filter(None, one.groups())]
    lower = prose.lower()
    for number in numbers(lower) if not re.search(r"[=≈]|\\approx", sentence) else ():
        is_share = SHARE_OR_SCALE.match(lower, number.end) or lower.endswith("百分之", 0, number.start)
        if (is_share and number.value not in ROUND_SHARES) or number.value >= 1e4 * number.unscaled > 0:
            found.append(Fact("figure", lower[number.start : number.end], value=number.value))
    return [*found, *quotations(sentence)]


def declared_examples(markdown: str) -> list[str]:
    """Return the paragraphs that open a made-up case, and those that carry on with its numbers."""
    examples: list[str] = []
    carried: set[float] | None = None
    for kind, text in top_blocks(markdown):
        own = {number.value for number in numbers(text.lower())}
        goes_on = carried is not None and kind != "heading_open" and (kind != "paragraph_open" or own & carried)
        if DECLARES_EXAMPLE.search(text) or goes_on:
            examples.append(text)
            carried = (carried or set()) | own
        elif kind == "heading_open":
            carried = None
    return examples


def false_quotation(sentence: str, passages: Sequence[str]) -> str | None:
    """A quotation in another language than its passages' may be a translation."""
    for fact in quotations(sentence):
        if not any(map(fact.stands_in, passages)):
            language = detect_language(sentence)
            if language is None or any(detect_language(text) in (language, None) for text in passages):
                return f'the quotation "{fact.written}" is not in its passage'
    return None


def wrong_unit(sentence: str, passages: Sequence[str]) -> str | None:
    """Find a number that the passages give only with another prefix to its unit, as 5 g for 5 mg."""

    def quantities(text: str) -> set[tuple[str, str, str]]:
        found = QUANTITY.findall(unicodedata.normalize("NFKC", text))
        return {(number.replace(",", ""), prefix.replace("K", "k"), unit) for number, prefix, unit in found}

    stated = quantities(" ".join(passages))
    for number, prefix, unit in sorted(quantities(sentence) - stated):
        if other := next((one for one in sorted(stated) if (one[0], one[2]) == (number, unit)), None):
            return f"its passage says {number} {other[1]}{unit}, not {number} {prefix}{unit}"
    return None
