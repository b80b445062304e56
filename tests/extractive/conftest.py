from dataclasses import dataclass
from pathlib import Path

import pytest

from tutorgraph.extractive.chapters import plan_blocks, share_out
from tutorgraph.extractive.planning import derive_spine, propose
from tutorgraph.extractive.writing import write_block
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library
from tutorgraph.sources.formats import parse
from tutorgraph.sources.parts import SourceFile
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan, Proposal, Spine
from tutorgraph.text.markdown import CITATION_MARK

EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass
class Edition:
    proposal: Proposal
    spine: Spine
    chapters: list[list]

    @property
    def titles(self):
        return [chapter.title for chapter in self.spine.chapters]

    @property
    def sources(self):
        return [chapter.sources for chapter in self.spine.chapters]

    def headings(self, chapter):
        return [one.block.title for one in self.chapters[chapter] if one.block.type == "section"]

    def questions(self):
        return [question for one in self.written("quiz") for question in one.block.dump()["data"]["questions"]]

    def written(self, kind=None):
        return [one for chapter in self.chapters for one in chapter if kind in (None, one.block.type)]

    def text(self, kind=None):
        return CITATION_MARK.sub("", "\n\n".join(one.block.markdown for one in self.written(kind)))


def compile_edition(library, *, chapters=None, about="", depth="standard", language="en", spine=None, folder=""):
    proposal = propose(library, about, language, chapters, folder=folder)
    spine = spine or derive_spine(library, proposal, about, language)
    for number, chapter in enumerate(spine.chapters):
        chapter.id = f"c{number}"
    shares = share_out(library, spine)
    written = [
        blocks_of(chapter, library.get(shares[chapter.id]), depth, language, library.sources())
        for chapter in spine.chapters
    ]
    return Edition(proposal, spine, written)


def blocks_of(chapter, passages, depth, language, sources):
    written = []
    for block in plan_blocks(chapter, list(passages.values()), sources, depth, language):
        block.id = f"{chapter.id}-{block.type}-{len(written)}"
        written.append(write_block(block, [passages[name] for name in block.evidence], chapter, language))
    return written


def chapter_of(markdown):
    """One chapter from one file, without an index."""
    passages = {passage.id: passage for passage in parse(SourceFile(markdown.encode(), ".md")).passages}
    return Edition(None, None, [blocks_of(ChapterPlan(title="Ice"), passages, "standard", "en", [])])


def section_of(*texts, source="notes.md", pages=None):
    """The section that is written from these passages."""
    pages = pages or [None] * len(texts)
    passages = [Passage(f"p{at}", source, text, pages[at], ("Notes",), at) for at, text in enumerate(texts)]
    block = Block(id="b", type="section", title="Notes")
    return write_block(block, passages, ChapterPlan(title="Notes"), "en")


@pytest.fixture
def library_of(tmp_path):
    """Indexes a folder, or files given as {name: text}. Calling it again edits those files."""
    opened = []

    def make(files, exclude=()):
        folder = files if isinstance(files, Path) else tmp_path / "notes"
        for name, text in {} if isinstance(files, Path) else files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        refresh(tmp_path / "index.db", [str(folder)], exclude=exclude)
        opened.append(Library([tmp_path / "index.db"]))
        return opened[-1]

    yield make
    for library in opened:
        library.close()


@pytest.fixture(scope="session")
def tides(tmp_path_factory):
    index = tmp_path_factory.mktemp("tides") / "index.db"
    refresh(index, [str(EXAMPLES / "tides")])
    library = Library([index])
    yield library
    library.close()
