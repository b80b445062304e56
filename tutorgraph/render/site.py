"""The static pages of a book or report, as file names and contents."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2

from tutorgraph.home import assets_folder
from tutorgraph.render import notices, views
from tutorgraph.render.concept_map import concept_map_svg
from tutorgraph.render.formulas import KATEX
from tutorgraph.render.glossary import concept_links, glossary
from tutorgraph.render.labels import label, labels
from tutorgraph.render.layout import laid_out, on_a_page
from tutorgraph.render.markdown import FIGURES
from tutorgraph.render.originals import Originals
from tutorgraph.render.overview import OVERVIEW, body, overview_chapter
from tutorgraph.render.page import Page
from tutorgraph.render.plain import plain_text
from tutorgraph.render.prose import WEB_ADDRESS
from tutorgraph.render.references import References
from tutorgraph.render.source_pictures import SourcePictures
from tutorgraph.state.document import Book, Chapter, Report
from tutorgraph.text.identifiers import digest, slug

HERE = Path(__file__).parent
SCRIPTS = (
    "core",
    "storage",
    "progress",
    "place",
    "highlight",
    "citations",
    "matching",
    "study",
    "figures",
    "search",
    "map",
    "navigation",
)
STYLES = ("base", "layout", "prose", "blocks", "panels", "print")
RIGHT_TO_LEFT = ("ar", "fa", "he", "ur")


@dataclass
class Entry:
    """A page, as the contents list it."""

    id: str
    name: str
    template: str
    title: str
    number: int | None = None
    chapter: Chapter | None = None

    @property
    def href(self) -> str:
        return f"{self.name}.html"

    @property
    def coming(self) -> bool:
        return bool(self.chapter and not self.chapter.finished)


class Site:
    def __init__(self, document: Book | Report) -> None:
        self.document = document
        self.references = References(document)
        report = [Entry("report", "index", "report", document.title)]
        self.glossary = glossary(document, on_a_page) if isinstance(document, Book) else []
        self.entries = book_entries(document, bool(self.glossary)) if isinstance(document, Book) else report
        self.assets: set[str] = set()
        self.pictures, self.originals = SourcePictures(self.references), Originals(self.references)
        self.concept_links = concept_links(document, self.glossary) if isinstance(document, Book) else {}

    def files(self, changed: Collection[str] | None, present: Collection[str]) -> dict[str, bytes]:
        """Everything, or only what the `changed` chapters alter and what is not `present` yet. Pages come last."""
        texts = {"reader/book.js": f"const BOOK = {json.dumps(self.summary(), ensure_ascii=False)};\n"}
        for position, entry in reversed(list(enumerate(self.entries))):
            if changed is None or not position or entry.id in (*changed, "glossary") or entry.href not in present:
                page = Page(self.references, self.pictures, self.originals, self.asset)
                html = self.render(page, position)
                found = json.dumps([position, page.search_entries()], ensure_ascii=False)
                texts |= {f"reader/search/{entry.name}.js": f"addToSearch({found});\n", entry.href: html}
        fixed = reader_files() | {f"{FIGURES}/{name}": assets_folder() / name for name in sorted(self.assets)}
        fixed |= self.originals.files
        wanted = {name: source for name, source in fixed.items() if changed is None or name not in present}
        files = {name: source.read_bytes() if isinstance(source, Path) else source for name, source in wanted.items()}
        return files | {name: text.encode(errors="replace") for name, text in texts.items()}

    def render(self, page: Page, position: int) -> str:
        document, entry = self.document, self.entries[position]
        context = {
            "site": self,
            "document": document,
            "page": page,
            "entry": entry,
            "before": self.entries[position - 1] if position else None,
            "after": next(iter(self.entries[position + 1 :]), None),
            "laid_out": partial(laid_out, language=document.language, marker=on_a_page),
            "t": partial(label, document.language),
            "direction": "rtl" if document.language[:2] in RIGHT_TO_LEFT else "ltr",
        }
        # The frame lists the headings and citations, which are known only once the text is rendered.
        main = templates().get_template(f"{entry.template}.html").render(context)
        return templates().get_template("frame.html").render(context, main=main)

    def summary(self) -> dict[str, Any]:
        """What changes as a book is written is kept here, so that finished pages need no rewriting."""
        pages = [
            {"id": one.id, "name": one.name, "title": plain_text(one.title), "number": one.number, "coming": one.coming}
            for one in self.entries
        ]
        document, links = self.document, self.concept_links
        concepts = document.concept_graph.nodes if isinstance(document, Book) else []
        terms = {plain_text(one.label): links[one.id] for one in concepts if one.id in links}
        terms |= {plain_text(one.term): one.href for one in self.glossary}
        book_id = document.id or digest(document.title)
        return {"id": book_id, "pages": pages, "terms": terms, "labels": labels(document.language)}

    def asset(self, name: str | None) -> str | None:
        """The address of a picture or video, which is then published; None if it is not on this machine."""
        if not name or Path(name).name != name or not (assets_folder() / name).is_file():
            return None
        self.assets.add(name)
        return f"{FIGURES}/{name}"

    def concept_map(self) -> str:
        assert isinstance(self.document, Book)
        return views.both_widths(partial(concept_map_svg, self.document, self.concept_links))


def book_entries(book: Book, has_glossary: bool) -> list[Entry]:
    overview = next((one for one in book.chapters if one.id == OVERVIEW), None) or overview_chapter(book)
    entries = [Entry(OVERVIEW, "index", "overview", overview.title, chapter=overview)]
    for number, chapter in enumerate(body(book), 1):
        entries.append(Entry(chapter.id or str(number), f"chapter-{number}", "chapter", chapter.title, number, chapter))
    if has_glossary:
        entries.append(Entry("glossary", "glossary", "glossary", label(book.language, "glossary")))
    return entries


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([HERE / "templates", HERE.parent / "blocks"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"views": views, "notices": notices, "digest": digest, "partial": partial}
    environment.filters |= {"plain": plain_text, "slug": slug}
    environment.tests["web_address"] = WEB_ADDRESS.match
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    return environment


@cache
def reader_files() -> dict[str, Path | bytes]:
    """Scripts are joined into one classic script, because a page on file:// may not load modules."""
    files: dict[str, Path | bytes] = {
        f"reader/reader.{suffix}": b"\n".join((HERE / "static" / f"{name}.{suffix}").read_bytes() for name in names)
        for suffix, names in (("js", SCRIPTS), ("css", STYLES))
    }
    files |= {f"reader/{name}": HERE / "static" / name for name in ("shared.html", "shared.js")}
    for path in (KATEX / "katex.min.css", KATEX / "LICENSE", *sorted(KATEX.glob("fonts/*"))):
        files[f"reader/katex/{path.relative_to(KATEX).as_posix()}"] = path
    return files
