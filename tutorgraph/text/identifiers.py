"""Stable names made from text."""

import hashlib
import re
import unicodedata


def digest(*parts: object, length: int = 12) -> str:
    joined = "\x1f".join(map(str, parts))
    return hashlib.sha256(joined.encode(errors="replace")).hexdigest()[:length]


def slug(text: str, length: int = 60) -> str:
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:length].rstrip("-")


def letters_of(text: str) -> str:
    """The same for two spellings that differ in case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text)).casefold()
