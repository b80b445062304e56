"""Times publishing a generated book, and opening it in Chromium. Needs playwright, and chromium on PATH."""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tutorgraph.render.overview import overview_chapter
from tutorgraph.render.publish import publish
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Book, Chapter, Citation
from tutorgraph.state.passages import Passage, Source
from tutorgraph.state.spine import ConceptGraph

SECTIONS, PARAGRAPHS, WORDS, FORMULAS = 5, 5, 100, 3  # 2,500 words and 75 formulas a chapter
FORMS = (r"x_{{{}}}", r"\alpha + \beta^{{{}}}", r"\frac{{\partial f}}{{\partial w_{{{}}}}}")
VOCABULARY = "the a of each wave spring energy period force mass grows falls with when motion damping phase".split()  # noqa: SIM905
OPENINGS = 5
PAINTED = "document.fonts.ready.then(() => new Promise(done => requestAnimationFrame(() => setTimeout(done))))"


def generated_book(chapters: int) -> Book:
    """No two formulas are alike, so that no cache helps; every paragraph cites a passage of its own."""
    book = Book(id="benchmark", title="A generated book", status="complete", model="none", sources=[Source("notes.md")])
    chance = random.Random(0)

    def paragraph() -> str:
        name = f"c{len(book.citations)}"
        words = chance.choices(VOCABULARY, k=WORDS)
        book.passages[name] = Passage(name, "notes.md", " ".join(words))
        claim = " ".join(words[-15:])
        book.citations.append(
            Citation(id=name, source="notes.md", quote=claim, claim=claim, verdict="supported", passage=name)
        )
        for place, form in enumerate(FORMS):
            words.insert(25 * (place + 1), f"${form.format(len(book.citations))}$")
        return f"{' '.join(words)}.[^{name}]"

    for number in range(chapters):
        texts = ["\n\n".join(paragraph() for _ in range(PARAGRAPHS)) for _ in range(SECTIONS)]
        blocks = [Block(type="section", status="ready", title="A section", markdown=text) for text in texts]
        covers = [f"idea {number}.{index}" for index in range(3)]
        book.chapters.append(Chapter(id=f"ch{number}", title=f"Topic {number}", covers=covers, blocks=blocks))
    names = [name for chapter in book.chapters for name in chapter.covers]
    edges = [{"before": chance.choice(names[:index][-8:]), "after": name} for index, name in enumerate(names) if index]
    graph = {"nodes": [{"id": name} for name in names], "edges": edges}
    book.concept_graph = ConceptGraph.model_validate(graph)
    book.chapters.insert(0, overview_chapter(book))
    return book


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def time_browser(out: Path, last: str) -> None:
    from playwright.sync_api import Page, sync_playwright

    def visit(page: Page, name: str) -> None:
        page.goto((out / name).as_uri())
        page.evaluate(PAINTED)

    def search(page: Page) -> None:
        page.keyboard.press("/")
        page.keyboard.insert_text("damping")
        page.wait_for_selector(".search li")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in ("index.html", last):
            times = []
            for _ in range(OPENINGS):
                with browser.new_page() as page:  # with a cache of its own
                    times.append((seconds(partial(visit, page, name)), seconds(partial(search, page))))
            opening, searching = map(statistics.median, zip(*times, strict=True))
            print(f"open {name}: {opening:.2f} s, first search: {searching:.2f} s (medians of {OPENINGS})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapters", type=int, default=40)
    chapters = parser.parse_args().chapters
    book = generated_book(chapters)
    paragraphs = len(book.citations)
    print(f"{chapters} chapters, {paragraphs * WORDS:,} words, {paragraphs * FORMULAS:,} formulas")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        for name, changed in (("all", None), ("one more chapter", ["ch0"])):
            start = time.process_time()
            elapsed = seconds(partial(publish, book, out, changed=changed))
            print(f"publish {name}: {elapsed:.2f} s ({time.process_time() - start:.2f} s of CPU)")
        time_browser(out, f"chapter-{chapters}.html")


if __name__ == "__main__":
    main()
