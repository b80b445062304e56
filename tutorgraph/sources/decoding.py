"""Bytes to text."""

import re
from contextlib import suppress

import chardet

# With every known encoding to choose from, short files are too often taken for a rare one.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += [*(f"cp{page}" for page in range(1250, 1259)), "cp874", "gb18030", "big5", "cp932", "cp949"]
WESTERN = "Windows-1252"
DECLARATION = re.compile(
    rb"""\A\s*(?=<)(?s:.*?)<(?:meta\b[^<>]*charset|\?xml\b[^<>]*encoding)\s*=\s*["']?([\w:-]+)"""
    rb"|^ *\\usepackage\[([\w-]+)\]\{inputenc\}",
    re.IGNORECASE | re.MULTILINE,
)
# Browsers read these names as their Windows supersets, and pages rely on that.
SUPERSETS = {"iso-8859-1": "cp1252", "latin1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}


def decode(data: bytes, declared: str = "") -> str | None:
    """Return the text with Unix line endings, or None if the bytes are not text.

    A charset that is `declared`, or that a web page or LaTeX file states, replaces the guess among code pages.
    Unicode is recognised all the same, since a file that is saved anew as UTF-8 keeps its old declaration.
    """
    stated = DECLARATION.search(data[:4096])
    charset = (declared or ((stated[1] or stated[2]).decode() if stated else "")).lower()
    guesses = chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    # A line with one accent fits several code pages about as well, and the Western one is by far the commonest.
    encoding = max(guesses, key=lambda one: one["confidence"] * (1.3 if one["encoding"] == WESTERN else 1))["encoding"]
    if encoding is None:
        return None
    text = data.decode(encoding, errors="replace")
    if charset and not encoding.lower().startswith("utf") and not charset.startswith("utf"):
        with suppress(LookupError, UnicodeError):  # an unknown name, or bytes that belie it
            text = data.decode(SUPERSETS.get(charset, charset))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
