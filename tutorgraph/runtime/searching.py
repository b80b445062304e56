"""Searching the user's own material: indexed sources, knowledge bases and a host's retrievers."""

import asyncio
from collections.abc import Sequence
from pathlib import PurePosixPath, PureWindowsPath

from langchain_core.documents import Document

from tutorgraph.prompts.composing import Piece, as_material, clip
from tutorgraph.retrieval.library import Library
from tutorgraph.runtime.session import Session
from tutorgraph.sources.reading import read_markdown
from tutorgraph.state.passages import Passage, Source
from tutorgraph.text.language import detect_language
from tutorgraph.text.measures import count_words

OUTLINE_TOKENS = 8000
LEAST_SHARE = 25  # enough for a file's name and title


async def retrieve(session: Session, query: str) -> list[Passage]:
    """What the host's retrievers find is added to the run's index, so that it can be searched and cited."""
    found = await asyncio.gather(*(retriever.ainvoke(query) for retriever in session.environment.retrievers))
    documents = [document for some in found for document in some]
    return await asyncio.to_thread(lambda: keep(session.library, documents)) if documents else []


def keep(library: Library, documents: Sequence[Document]) -> list[Passage]:
    passages: list[Passage] = []
    for document in documents:
        source, page = str(document.metadata.get("source") or "retriever"), document.metadata.get("page")
        if PurePosixPath(source).is_absolute() or PureWindowsPath(source).is_absolute():
            source = PureWindowsPath(source).name  # no path of the author's machine is published
        # LangChain's PDF loaders count pages from 0, and are known by the label that they add.
        page = page + ("page_label" in document.metadata) if isinstance(page, int) else None
        passages += read_markdown(document.page_content, source, page or None)
    texts: dict[str, str] = {}
    for passage in passages:
        texts[passage.source] = f"{texts.get(passage.source, '')} {passage.text}"
    sources = [Source(name, language=detect_language(text), words=count_words(text)) for name, text in texts.items()]
    library.remember(sources, passages, listed=True)
    return passages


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
