"""A program's source, as one listing."""

from tutorgraph.sources.parts import ParsedFile, Part, SourceFile
from tutorgraph.sources.readers.inline import fenced
from tutorgraph.sources.readers.plain import text_of

LANGUAGES = {".py": "python", ".jl": "julia", ".m": "matlab", ".do": "stata", ".hs": "haskell", ".rs": "rust"}


def read(upload: SourceFile) -> ParsedFile:
    text, language = text_of(upload).strip("\n"), LANGUAGES.get(upload.suffix, upload.suffix[1:])
    return ParsedFile([Part(fenced(text, language), whole=True)] if text.strip() else [])
