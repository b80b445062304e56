"""Stable names made from text."""

import hashlib
import re


def digest(*parts: object, length: int = 12) -> str:
    joined = "\x1f".join(map(str, parts))
    return hashlib.sha256(joined.encode(errors="replace")).hexdigest()[:length]


def slug(text: str, length: int = 60) -> str:
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:length].rstrip("-")
