"""What words are compared by: stems in spaced scripts, and pairs of characters in unspaced ones."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer  # type: ignore[import-not-found]

from tutorgraph.text.measures import CJK

UNSPACED = CJK + "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer too
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# The range holds the vowel signs of Indic scripts, which \w leaves out.
TOKEN = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]+|[\u0900-\u0963\u0966-\u0dff])+")
ASCII_TOKEN = re.compile("[a-z0-9]+")
BEYOND_ASCII = re.compile("[^\x00-\x7f\u00a0\u2010-\u2027×−]")  # typographic punctuation holds no word
ACCENT = re.compile("[\u0300-\u036f]")
STOP_WORDS = frozenset(
    """a about also am an and any are as at be been being but by can could did do does for from had has have he her
    here him his how i if in into is it its may me might must my no nor not of on or our s shall she should so such t
    than that the their them then there these they this those to us was we were what when where which while who whom
    whose why will with would you your""".split()  # noqa: SIM905
)


def terms(text: str) -> list[str]:
    if text.isascii() or not BEYOND_ASCII.search(text):
        return [stem(word) for word in ASCII_TOKEN.findall(text.lower()) if word not in STOP_WORDS]
    found: list[str] = []
    for token in TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if not token.isascii() and UNSPACED_RUN.match(token):
            found += [token[start : start + 2] for start in range(max(1, len(token) - 1))]
        elif token not in STOP_WORDS:
            found.append(stem(token))
    return found


def search_terms(text: str) -> list[str]:
    """The terms, and each unspaced character alone, so that a word of one character is found."""
    singles = [] if text.isascii() else [run for run in UNSPACED_RUN.findall(text) if len(run) > 1]
    return [*terms(text), *"".join(singles)]


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and costs little to make.
    return str(Stemmer("english", 0).stemWord(ACCENT.sub("", unicodedata.normalize("NFD", word))))
