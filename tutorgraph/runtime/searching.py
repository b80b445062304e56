"""Searching the user's own material: indexed sources, knowledge bases and a host's retrievers."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from langchain_core.documents import Document

from tutorgraph.prompts.composing import Piece, as_material, clip
from tutorgraph.retrieval.library import Library
from tutorgraph.runtime.session import Session
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.reading import read_markdown
from tutorgraph.state.passages import Passage, Source
from tutorgraph.text.language import detect_language
from tutorgraph.text.measures import count_words

NAMING_KEYS = ("url", "source", "file_path", "file_name", "filename", "link", "title")
OUTLINE_TOKENS = 8000
LEAST_SHARE = 25  # enough for a file's name and title


async def retrieve(session: Session, query: str) -> list[Passage]:
    """What the host's retrievers find is added to the run's index, so that it can be searched and cited."""
    found = await asyncio.gather(*(retriever.ainvoke(query) for retriever in session.environment.retrievers))
    documents = [document for some in found for document in some]
    return await asyncio.to_thread(lambda: keep(session.library, documents)) if documents else []


def keep(library: Library, documents: Sequence[Document]) -> list[Passage]:
    passages: list[Passage] = []
    texts: dict[str, str] = {}
    works: dict[str, Source] = {}
    places: dict[str, str] = {}
    for document in documents:
        stated = {key.lower(): value for key, value in document.metadata.items() if value not in (None, "")}
        name = place = str(next((stated[key] for key in NAMING_KEYS if key in stated), "retriever"))
        if PurePosixPath(place).is_absolute() or PureWindowsPath(place).is_absolute():
            name = PureWindowsPath(place).name  # no path of the author's machine is published
            if places.setdefault(name, place) != place:
                name = f"{PureWindowsPath(place).parent.name}/{name}"
        passages += read_markdown(document.page_content, name, page_of(stated))
        texts[name] = f"{texts.get(name, '')} {document.page_content}"
        about = described([], {"date": stated.get("published"), **stated})
        works.setdefault(name, Source(name, about.title, about.authors, about.year, about.doi))
    sources = [
        replace(works[name], language=detect_language(texts[name]), words=count_words(texts[name]))
        for name in dict.fromkeys(passage.source for passage in passages)
    ]
    library.remember(sources, passages, listed=True)
    return passages


def page_of(stated: dict[str, Any]) -> int | None:
    key = next((key for key in ("page_number", "page", "page_label") if key in stated), "")
    number = re.fullmatch(r"(?:p(?:age|\.)? ?)?(\d{1,6})(?:\.0)?", str(stated.get(key)).strip().lower())
    # LangChain's PDF loaders count pages from 0, and are known by the label or the total that they add.
    from_zero = key == "page" and not {"page_label", "total_pages"}.isdisjoint(stated)
    return (int(number[1]) + from_zero or None) if number else None


async def file_outlines(session: Session, tokens: int = OUTLINE_TOKENS, about: str = "") -> list[Piece]:
    """A numbered line for every file, with as many of its headings as a fair share of the tokens allows.

    Given a subject, too many files for the tokens are narrowed to those that a search for it finds.
    """

    def outlines() -> list[Piece]:
        library, most = session.library, tokens // LEAST_SHARE
        sources = library.sources()
        if about and len(sources) > most:
            found = dict.fromkeys(passage.source for passage in library.search(about, 3 * most))
            sources = [*map(library.describe, found)][:most] or sources[:: len(sources) // most]
        share, pieces = max(LEAST_SHARE, tokens // (len(sources) or 1)), []
        for number, source in enumerate(sources, 1):
            headings = [heading for heading in library.outline(source.source) if heading != source.title]
            if not (headings or source.title):
                headings = [passage.text[:200] for passage in library.passages(source.source)[:1]]
            contents = " | ".join(filter(None, [source.title, "; ".join(headings)]))
            line = f"{number}. {source.source} ({source.words} words): {contents}"
            pieces.append(Piece(clip(as_material(" ".join(line.split())), min(share, 1500)), (number,)))
        return pieces

    return await asyncio.to_thread(outlines)
