"""Bytes to text."""

import chardet

# With every known encoding to choose from, short files are too often taken for a rare one.
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WINDOWS = ["cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949"]


def decode(data: bytes) -> str | None:
    """The text with Unix line endings, or None if the bytes are not text."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=UNICODE + WINDOWS)["encoding"]
    if encoding is None:
        return None
    text = data.decode(encoding, errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
