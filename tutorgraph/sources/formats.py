"""Which reader takes which file, and what all readers' drafts go through."""

from dataclasses import replace
from importlib import import_module

from tutorgraph.sources.chunking import cut_passages, size
from tutorgraph.sources.parts import ParsedFile, Reading, SourceFile, Unreadable
from tutorgraph.sources.sections import section_kind
from tutorgraph.state.passages import Source
from tutorgraph.text.language import detect_language

# Raise this when the readers change what a file gives: indexes then read their files again.
READERS_VERSION = 2
NO_TEXT = "it holds no text, apart from any links, contents and references"

# Named, not imported, so that a folder of Markdown does not wait for the PDF library to load.
READERS = {
    "markdown:read": (".md", ".markdown", ".mdx", ".qmd", ".rmd"),
    "plain:read_text": (".txt", ".text"),
    "plain:read_csv": (".csv", ".tsv"),
    "pdf.reader:read": (".pdf",),
    "web:read": (".html", ".htm", ".xhtml"),
    "epub:read": (".epub",),
    "word:read": (".docx",),
    "opendocument:read": (".odt",),
    "rtf:read": (".rtf",),
    "spreadsheets:read": (".xlsx", ".ods"),
    "slides:read": (".pptx",),
    "rst:read": (".rst",),
    "typst:read": (".typ",),
    "latex:read": (".tex",),
    "transcripts:read": (".vtt", ".srt"),
    "notebook:read": (".ipynb",),
    "code:read": (".py", ".r", ".jl", ".m", ".c", ".cpp", ".java", ".sh", ".sql", ".do", ".hs", ".rs", ".go"),
}
SUFFIXES = {suffix: reader for reader, suffixes in READERS.items() for suffix in suffixes}


def check_suffix(suffix: str) -> None:
    if suffix == ".doc":
        raise Unreadable("unsupported format: Word's old format cannot be read faithfully; save it as DOCX")
    if suffix not in SUFFIXES:
        kind = f"{suffix} files are" if suffix else "a file with no extension is"
        raise Unreadable(f"unsupported format: {kind} not read; convert it to PDF, DOCX, PPTX, HTML or Markdown")


def parse(upload: SourceFile) -> Reading:
    """Runs the parser in this process; `reading` runs it in another."""
    from tutorgraph.sources.misreading import misreading_note

    module, function = SUFFIXES[upload.suffix].split(":")
    draft: ParsedFile = getattr(import_module(f"tutorgraph.sources.readers.{module}"), function)(upload)
    passages = cut_passages(draft.parts, "")
    if not passages or not any(part.text for part in draft.parts):
        raise Unreadable(NO_TEXT)
    first = next((part.text for part in draft.parts[:3] if part.level and not section_kind(part.text)), "")
    sample = " ".join(passage.text[:300] for passage in passages[:: len(passages) // 10 + 1])
    source = Source("", draft.title or first, draft.authors, draft.year, draft.doi, detect_language(sample))
    words = sum(size(passage.text) for passage in passages)
    note = "; ".join(dict.fromkeys(filter(None, [draft.note, *upload.warnings, misreading_note(draft, upload)])))
    source = replace(source, words=words, subtitle=draft.subtitle, pdf=draft.pdf, page_labels=draft.page_labels)
    return Reading(source, passages, note, upload.linked)
