"""`tutorgraph read`: what the files give as evidence, from the same index that a run would build."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from tutorgraph.cli.console import Result, say
from tutorgraph.errors import InputError
from tutorgraph.retrieval.account import failure_lines, sorting_lines
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library
from tutorgraph.sources.discovery import find_files
from tutorgraph.sources.selection import checked_patterns
from tutorgraph.state.passages import Passage


def read(args: Namespace) -> Result:
    if sys.__stdout__ and not sys.__stdout__.isatty():  # in a file or a pipe, no sign may become a question mark
        sys.__stdout__.reconfigure(encoding="utf-8", errors="replace")
    files = find_files(args.sources, None)
    exclude = checked_patterns("--exclude", args.exclude or (), files, None)
    include = checked_patterns("--include", args.include or (), files, None)
    with TemporaryDirectory() as folder:
        index = Path(folder) / "index.sqlite"
        account = refresh(index, args.sources, exclude=exclude, include=include, notes=bool(args.notes), embed=False)
        with closing(Library([index])) as library:
            about = {source.source: source for source in library.sources()}
            passages = {name: library.passages(name) for name in account.indexed}
    warnings = [*failure_lines(account.skipped), *sorting_lines(account.skipped), *account.notes]
    for warning in warnings:
        say(warning)
    if not passages:
        raise InputError(" ".join([f"No file could be read in {', '.join(args.sources)}.", *warnings[:1]]))
    texts = {name: "\n\n".join(with_headings(found)) for name, found in passages.items()}
    sources = [
        asdict(about[name]) | {"markdown": texts[name], "passages": [asdict(passage) for passage in found]}
        for name, found in passages.items()
    ]
    shown = "\n\n".join(f"[source: {name}]\n\n{text}" for name, text in texts.items())
    return {"sources": sources, "skipped": asdict(account)["skipped"], "warnings": warnings}, shown, 0


def with_headings(passages: Sequence[Passage]) -> Iterator[str]:
    """Yield each passage, after its page and its headings where they change, and then its pictures' captions."""
    page = None
    headings: tuple[str, ...] = ()
    for passage in passages:
        if passage.page not in (page, None):
            yield f"[page {passage.page}]"
        for level, heading in enumerate(passage.headings, 1):
            is_return = level == len(passage.headings) < len(headings)  # to an outer section
            if passage.headings[:level] != headings[:level] or is_return:
                yield f"{'#' * min(level, 6)} {heading}"
        yield f"[time {passage.time}]\n\n{passage.text}" if passage.time else passage.text
        yield from (f"[picture: {image.caption}]" for image in passage.images if image.caption)
        page, headings = passage.page, passage.headings
