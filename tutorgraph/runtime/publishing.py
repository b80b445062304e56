"""Putting written chapters into their document, and the document on disk."""

import asyncio
import itertools
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from tutorgraph.errors import InputError
from tutorgraph.home import home
from tutorgraph.render.folder import MANIFEST
from tutorgraph.render.glossary import glossary_entries
from tutorgraph.render.publish import check_folder, is_published, publish
from tutorgraph.retrieval.library import Library
from tutorgraph.runtime.environment import is_url
from tutorgraph.runtime.session import Session, warn
from tutorgraph.runtime.transcribing import with_transcriptions
from tutorgraph.state.document import Book, Report, load_document
from tutorgraph.state.jobs import WrittenChapter
from tutorgraph.state.passages import Passage
from tutorgraph.text.identifiers import digest, slug
from tutorgraph.updates.corrections import apply_corrections

REST = 4  # between mid-run publishes, wait this many times as long as the last one took


def output_folder(session: Session, title: str, owner: str) -> Path | None:
    run, environment = session.run, session.environment
    if run.out or not run.out_parent:
        return environment.path(run.out) if run.out else None
    name = slug(title) or "untitled"
    for number in itertools.count(1):
        folder = environment.path(run.out_parent) / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if folder.is_symlink() or not is_ours(folder, owner):
                continue
        break
    return folder


def is_ours(folder: Path, owner: str) -> bool:
    try:
        check_folder(folder, owner)
    except InputError:
        return False
    return (folder / MANIFEST).exists()


def take_in(document: Book | Report, written: Sequence[WrittenChapter]) -> None:
    chapters = {result.chapter.id: result.chapter for result in written}
    document.chapters = [chapters.get(chapter.id, chapter) for chapter in document.chapters]
    document.citations = [*document.citations, *(citation for result in written for citation in result.citations)]


def finalize_citations(document: Book | Report, session: Session) -> None:
    """Makes the citations exactly those that are marked, and points each at where its passage now is."""
    library, by_id = session.library, {citation.id: citation for citation in document.citations}
    marked = dict.fromkeys(mark for block in document.blocks() for mark in block.marks())
    document.citations = [by_id[mark] for mark in marked if mark in by_id]
    cited = list(dict.fromkeys(citation.passage for citation in document.citations))
    passages = document.passages | library.get(key for key in cited if key not in document.passages)
    # A knowledge base can change under a paused run. The quote then stands in for its passage, until an update.
    for lost in (citation for citation in document.citations if citation.passage not in passages):
        passages[lost.passage] = Passage(lost.passage, lost.source, lost.quote, page=lost.page, time=lost.time)
    document.passages = {key: with_transcriptions(passages[key], session.journal) for key in cited}
    for citation in document.citations:
        citation.source, citation.page = passages[citation.passage].source, passages[citation.passage].page
        citation.time = passages[citation.passage].time
    document.flags = [flag for block in document.blocks() for flag in block.flags]
    if isinstance(document, Book):
        document.glossary = glossary_entries(document)
    named = {source.source for source in document.sources}
    others = dict.fromkeys(citation.source for citation in document.citations if citation.source not in named)
    document.sources += map(library.describe, others)
    apply_corrections(document)


def departed(document: Book | Report, library: Library) -> set[str]:
    """The cited passages that the sources no longer hold. What a tool found stands, even if its index is lost."""
    own = {
        key
        for key, passage in document.passages.items()
        if passage.kind != "computation" and not is_url(passage.source)
    }
    return own - library.get(own).keys()


def write_out(document: Book | Report, out: Path, changed: Sequence[str] | None = None) -> None:
    # Another worker may be writing there: one that lost its lease, or a run that chose the same folder.
    with FileLock(home() / "locks" / digest(out, length=2)):
        warnings = [] if changed is None and is_published(document, out) else publish(document, out, changed=changed)
    for message in warnings:
        warn(message)


@dataclass
class PublishQueue:
    """The document as it stands on disk while its chapters are written side by side."""

    document: Book | Report | None = None
    waiting: list[WrittenChapter] = field(default_factory=list)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    next_at: float = 0


async def publish_chapter(session: Session, out_dir: str, kind: str, result: WrittenChapter) -> None:
    """Chapters that finish close together share one publish, so that the time spent stays a fixed share of the run."""
    queue: PublishQueue = session.shared.setdefault("queue", PublishQueue())
    queue.waiting.append(result)

    def flush(written: list[WrittenChapter]) -> None:
        out = session.environment.path(out_dir)
        try:
            document = queue.document or load_document(json.loads((out / f"{kind}.json").read_bytes()))
        except (FileNotFoundError, ValueError):
            return  # moved or edited meanwhile; the last step publishes everything from the checkpoint
        take_in(document, written)
        queue.document = document
        if not all(chapter.finished for chapter in document.chapters):  # else the last step is about to
            finalize_citations(document, session)
            write_out(document, out, [item.chapter.id for item in written])

    async with queue.lock:
        if queue.waiting:
            await asyncio.sleep(queue.next_at - time.monotonic())
            written, queue.waiting, began = queue.waiting, [], time.monotonic()
            await asyncio.to_thread(flush, written)
            queue.next_at = time.monotonic() + min(REST * (time.monotonic() - began), 3 if session.model else 0)
