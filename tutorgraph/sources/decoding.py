"""Bytes to text."""

from charset_normalizer import from_bytes

# With every known encoding to choose from, short files are too often taken for a rare one.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "gb18030", "big5", "cp932", "cp949", "cp1251"]


def decode(data: bytes) -> str | None:
    """The text with Unix line endings, or None if the bytes are not text."""
    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False, threshold=0.5).best()
    if match is None or "\0" in (text := str(match)):
        return None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
