"""Scanned pages in an index: each stands there as its picture, until a transcription takes its place."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tutorgraph.retrieval.bm25 import update_postings
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.store import add_passages, stored_passage, writing
from tutorgraph.sources.reading import read_markdown
from tutorgraph.state.passages import Image, Passage
from tutorgraph.text.language import detect_language
from tutorgraph.text.measures import count_words


def untranscribed(library: Library, kinds: Sequence[str]) -> list[list[Image]]:
    """Return each document's crops of these kinds."""
    found: defaultdict[tuple[Path, int], list[Image]] = defaultdict(list)
    query = """SELECT document, value FROM passages, json_each(images) WHERE images != '[]'
        AND json_extract(value, '$.kind') IN (SELECT value FROM json_each(?))
        AND json_extract(value, '$.transcription') = '' ORDER BY document, position"""
    with library.opened() as indexes:
        for index in indexes:
            for number, fields in index.database.execute(query, [json.dumps(kinds)]):
                if number in index.listed:
                    found[index.path, number].append(Image(**json.loads(fields)))
    return list(found.values())


def fill_scans(index: Path, transcription_of: Callable[[str], str | None]) -> None:
    """Put in each page whose picture, by its name, has a transcription. Does blocking I/O."""
    with writing(index) as database:
        query = "SELECT number, about FROM documents WHERE number IN (SELECT document FROM passages WHERE text LIKE ?)"
        for number, about in database.execute(query, ["%![page](%"]).fetchall():
            rows = database.execute("SELECT * FROM passages WHERE document = ? ORDER BY position", [number])
            before = [stored_passage("", stored) for _, _, *stored in rows]
            if (after := with_pages_read(before, transcription_of)) != before:
                database.execute("DELETE FROM passages WHERE document = ?", [number])
                add_passages(database, number, after)
                text = " ".join(passage.text for passage in after)
                facts = json.loads(about) | {"words": count_words(text), "language": detect_language(text[:5000])}
                database.execute("UPDATE documents SET about = ? WHERE number = ?", [json.dumps(facts), number])
                update_postings(database)


def with_pages_read(passages: list[Passage], transcription_of: Callable[[str], str | None]) -> list[Passage]:
    done: list[Passage] = []
    for passage in passages:
        scan = next((one for one in passage.images if one.kind == "page" and not one.transcription), None)
        if not scan or not (said := transcription_of(scan.asset)):
            done.append(passage)
            continue
        for read in read_markdown(said, "", scan.page):
            headings = read.headings or (done[-1].headings if done else ())  # a section goes on from the page before
            done.append(replace(read, headings=headings, images=(replace(scan, transcription=read.text),)))
    return [replace(passage, position=position) for position, passage in enumerate(done)]
