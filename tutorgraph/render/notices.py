"""What every output says about itself, as plain text."""

from collections.abc import Mapping, Sequence

from tutorgraph.checks.audit import audit as audited
from tutorgraph.render.labels import label
from tutorgraph.state.blocks import Block
from tutorgraph.state.coverage import left_out
from tutorgraph.state.document import Book, Report

MAX_UNUSED_NAMED = 20
MAX_OMISSIONS_NAMED = 200
STANDINGS = ("quoted", "supported", "explanation", "background", "doubtful", "unchecked")


def notices(document: Book | Report) -> list[str]:
    return [*provenance(document), *shortcomings(document), *audit(document)]


def byline(document: Book | Report) -> list[str]:
    """Return the lines under the title."""
    front, language = document.front, document.language
    copy = front.audience and label(language, f"copy_{front.audience}")
    return list(filter(None, [front.author, " · ".join(filter(None, [front.course, front.term])), copy]))


def provenance(document: Book | Report) -> list[str]:
    if document.model is None:
        key = "notice_source_edition" if isinstance(document, Book) else "notice_evidence_brief"
        return [label(document.language, key)]
    if any(block.origin == "source" and block.status == "ready" for block in document.blocks()):
        return [label(document.language, "notice_partly_quoted")]
    if isinstance(document, Book) and not document.sources and not document.citations:
        return [label(document.language, "notice_no_sources")]
    return []


def shortcomings(document: Book | Report) -> list[str]:
    """What a reader must know before relying on the text."""
    language = document.language
    said = [label(language, "notice_running")] if document.status == "running" else []
    gaps = [
        f"{chapter.title} ({gap_name(block, language)})"
        for chapter in document.chapters
        for block in chapter.blocks
        if block.status == "failed"
    ]
    said += naming(language, "notice_gaps", gaps)
    if isinstance(document, Report):
        if not document.citations and document.status != "running":
            said.append(label(language, "notice_no_evidence"))
        said += naming(language, "notice_topics", [one.title for one in document.topics if one.status == "failed"])
        said += document.notices
    cited = {citation.source for citation in document.citations}
    retracted = [one.title or one.source for one in document.sources if one.retracted and one.source in cited]
    return said + naming(language, "notice_retracted", retracted)


def audit(document: Book | Report) -> list[str]:
    language, counts = document.language, document.audit
    if document.status == "running" or not (counts.claims or counts.shares or document.sources):
        return []
    explained = {entry.source for entry in document.coverage if entry.reason}
    others = [source for source in counts.unused_sources if source not in explained]
    unused = others[:MAX_UNUSED_NAMED]
    if more := len(others) - len(unused):
        unused.append(label(language, "and_more", count=more))
    return [*account(document), *naming(language, "notice_unused", unused)]


def account(document: Book | Report) -> list[str]:
    """Say in one sentence how all of a model's text stands. The sources' own words need no such account."""
    language = document.language
    shares = document.audit.shares or audited(document).shares  # format 1 did not record them
    if document.model is None or not shares:
        return []
    percents = whole_percents(shares)
    parts = [
        label(language, f"share_{name}", share=percents.get(name, 0) or ("<1" if name in shares else 0))
        for name in STANDINGS
        if name in shares or name not in ("unchecked", "quoted")
    ]
    return [label(language, "notice_account", parts=label(language, "separator").join(parts[:-1]), last=parts[-1])]


def omissions(document: Book | Report) -> list[str]:
    """Return a line for each source that is left out, wholly or in part."""
    language, lines = document.language, []
    titles = {source.source: source.title for source in document.sources}
    for source, entries in left_out(document.coverage).items():
        name = f"{titles[source]} ({source})" if titles.get(source) else source
        details = dict.fromkeys(entry.reason or entry.heading or label(language, "whole_file") for entry in entries)
        lines.append(name + label(language, "colon") + label(language, "separator").join(details))
    more = len(lines) - MAX_OMISSIONS_NAMED
    return [*lines[:MAX_OMISSIONS_NAMED], label(language, "and_more", count=more)] if more > 0 else lines


def whole_percents(shares: Mapping[str, float]) -> dict[str, int]:
    """Round them so that they add up to 100, or to 99 when one is too small to show."""
    percents = {name: round(100 * share) for name, share in shares.items()}
    percents[max(shares, key=shares.__getitem__)] += 100 - (0 in percents.values()) - sum(percents.values())
    return percents


def gap_name(block: Block, language: str) -> str:
    kind, subject = block.kind.title_in(language), (block.title or block.focus).strip().rstrip(".。")
    return kind + label(language, "colon") + subject if subject and subject != kind else kind


def naming(language: str, key: str, names: Sequence[str]) -> list[str]:
    return [label(language, key, names=label(language, "separator").join(names))] if names else []
