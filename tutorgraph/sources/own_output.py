"""Knowing our own exports when they have been saved among the sources."""

import io
import re
import zipfile
import zlib

EXPORT_MARK = "Made with tutorgraph"  # in the metadata of a PDF, DOCX or EPUB, and as a comment in Markdown
MARKS = {
    ".md": re.compile(rb"^\[//\]: # \(%b\)" % EXPORT_MARK.encode(), re.MULTILINE),
    ".html": re.compile(rb'<meta name="generator" content="tutorgraph"'),
    ".pdf": re.compile(rb"<pdf:Keywords>%b|/Keywords ?\(%b" % (EXPORT_MARK.encode(), EXPORT_MARK.encode())),
}
METADATA = re.compile(r"docProps/core\.xml|meta\.xml|.*\.opf")
# Exports from before there was a mark open with one of these.
NOTICES = (
    "Source edition: no model was used. The words",
    "Evidence brief: no model was used. It quotes",
    "Written by a model without sources. Nothing",
    "原文选编版：未使用模型。",
    "证据摘编：未使用模型。",
    "本文由模型在没有资料的情况下写成",
)
AUDIT = re.compile(r"Cited claims: \d+ \(\d+ supported, \d+ unsupported|带引注的论断共 ?\d+ ?条")
OPENING = 3000


def has_mark(data: bytes, suffix: str) -> bool:
    if suffix not in (".docx", ".odt", ".epub"):
        pattern = MARKS.get({".markdown": ".md", ".txt": ".md", ".htm": ".html"}.get(suffix, suffix))
        return bool(pattern and pattern.search(data))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = filter(METADATA.fullmatch, archive.namelist())
            return any(EXPORT_MARK.encode() in archive.open(name).read(100_000) for name in names)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError):
        return False  # its reader will say what is wrong


def has_notice(text: str) -> bool:
    opening = " ".join(text[:OPENING].replace("\\", "").split())
    return bool(AUDIT.search(opening)) or any(notice in opening for notice in NOTICES)
