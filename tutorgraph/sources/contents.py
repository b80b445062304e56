"""The order and hierarchy that a folder states: in a toctree, a site's YAML, a list of links or pages' front matter."""

import json
import posixpath
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from tutorgraph.errors import InputError
from tutorgraph.sources.discovery import Found, natural_order
from tutorgraph.sources.names import lesson_of, name_order, steps_of, without_numbering
from tutorgraph.sources.user_files import MAX_BYTES, MAX_DEPTH, check_nodes, read_text
from tutorgraph.text.markdown import parser

SITE_FILES = ("_toc.yml", "myst.yml", "_quarto.yml", "_quarto.yaml", "_bookdown.yml", "mkdocs.yml", "mkdocs.yaml")
FILE_KEYS = ("file", "href", "root", "glob", "pattern", "part", "section")
TITLE_KEYS = ("title", "text", "caption", "part", "section")
CHILD_KEYS = ("parts", "chapters", "sections", "children", "subtrees", "entries", "contents", "appendices", "rmd_files")
TOCTREE = re.compile(
    r"^ *\.\. toctree::(?P<indented>(?:\n(?:[ \t].*)?)*)|^ *[`:]{3,}\{toctree\}(?P<fenced>(?:\n(?! *[`:]{3}).*)*)", re.M
)
FIRST_HEADING = re.compile(r"^# +(.+)|^title: *[\"']?(.+?)[\"']?$|^(\w.*)\n[=*#~^-]{3,}$", re.M)
STATED_RANK = re.compile(
    r"(?m)^(?:weight|nav_order|sidebar_position|order|date): *[\"']?(\d+|\d{4}-\d\d-\d\d)(?![\w/-])"
)
NOTHING_STATED = {"trail": [], "part": "", "course": ""}


@dataclass
class Listing:
    """One line of a table of contents. A part only gathers chapters."""

    title: str = ""
    files: list[str] = field(default_factory=list)
    children: list["Listing"] = field(default_factory=list)
    is_part: bool = False


class ContentsReader:
    """Looks targets up among the names of the files that were found, so that none leads elsewhere."""

    def __init__(self, files: Sequence[Found]) -> None:
        self.places = {file.name: file.place for file in files if file.top and not file.problem}
        self.names = sorted(self.places, key=name_order)
        self.meanings: dict[str, list[str]] = defaultdict(list)
        for name in self.names:
            for key in {posixpath.splitext(name)[0], *map(str, Path(name).parents[:-1])}:
                self.meanings[key.replace("\\", "/")].append(name)

    def text(self, name: str, holding: bytes = b"") -> str:
        """Decoding is slow, so a file that does not hold those bytes is passed over."""
        try:
            path = Path(self.places[name])
            return read_text(path) if path.stat().st_size <= MAX_BYTES and holding in path.read_bytes() else ""
        except (KeyError, OSError, InputError):
            return ""  # indexing reports a file that cannot be read

    def heading(self, name: str) -> str:
        found = FIRST_HEADING.search(self.text(name)) if name.endswith((".md", ".rst", ".qmd")) else None
        return found[found.lastindex or 0].strip() if found else ""

    def named(self, target: Any, folder: str) -> list[str]:
        """The files that a target means: one in any of its formats, those of a folder, or those that match."""
        path = posixpath.normpath(posixpath.join(folder, unquote(str(target)).partition("#")[0].lstrip("/")))
        if "*" in path:
            return [name for name in self.names if fnmatchcase(name, f"{path}*")]
        return self.meanings.get(posixpath.splitext(path)[0] if path in self.places else path, [])

    def listings(self, target: Any, folder: str, title: str = "") -> list[Listing]:
        files = self.named(target, folder)
        return [Listing("", [name]) for name in files] if "*" in str(target) else [Listing(title, files)]

    def books(self) -> Iterator[Listing]:
        """Each table of contents, under the title of its course."""
        for name in sorted(self.names, key=lambda name: name.count("/")):
            folder, base = posixpath.split(name)
            if base in SITE_FILES:
                yield self.site(name, folder)
            elif base in ("config.yaml", "config.yml"):
                yield self.folder_lists(name, folder)
            elif base == "SUMMARY.md":
                yield Listing(children=self.link_list(name, folder))
        pages = (name for name in self.names if name.endswith((".md", ".rst")))
        trees = {name: text for name in pages if (text := self.text(name, b"toctree"))}
        for name in sorted(trees, key=lambda name: (name.count("/"), "index." not in name)):
            if name in trees and (below := self.toctree(name, posixpath.dirname(name), trees)):
                yield Listing(self.heading(name), children=[Listing(files=[name]), *below])

    def settings(self, name: str) -> Any:
        """BaseLoader reads MkDocs' Python tags as plain text. A broken file states nothing."""
        text = self.text(name)
        try:
            check_nodes(yaml.compose(text, yaml.BaseLoader) or yaml.ScalarNode("", ""))
            return yaml.load(text, yaml.BaseLoader) or {}
        except (yaml.YAMLError, RecursionError):
            return {}

    def site(self, name: str, folder: str) -> Listing:
        def at(value: Any, path: str) -> Any:
            for key in path.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            return value

        own = self.settings(name)
        titles = [at(own, path) for path in ("site_name", "book.title", "website.title", "project.title")]
        titles.append(at(self.settings(posixpath.join(folder, "_config.yml")), "title"))
        title = next((title for title in titles if title and isinstance(title, str)), "")
        if nav := at(own, "nav"):
            return Listing(title, children=self.nav(nav, posixpath.join(folder, str(at(own, "docs_dir") or "docs"))))
        found = self.entries(at(own, "book") or at(own, "website.sidebar") or at(own, "project.toc") or own, folder)
        if len(found) == 1:  # the settings themselves, which may name a front page
            found = [Listing(files=found[0].files), *found[0].children]
        return Listing(title, children=found)

    def folder_lists(self, name: str, folder: str) -> Listing:
        """Settings that list the pages of each folder under its name, as a Carpentries lesson's do."""
        own = settings if isinstance(settings := self.settings(name), dict) else {}
        paths = [f"{key}/{page}" for key, pages in own.items() if isinstance(pages, list) for page in pages]
        pages = [Listing(files=files) for path in paths if (files := self.named(path, folder))]
        title = own["title"] if isinstance(own.get("title"), str) else ""
        return Listing(title, children=[*self.listings("index", folder), *pages] if pages else [])

    def nav(self, value: Any, folder: str, title: str = "") -> list[Listing]:
        if isinstance(value, dict):
            return [one for key, item in value.items() for one in self.nav(item, folder, key)]
        if isinstance(value, list):
            children = [one for item in value for one in self.nav(item, folder)]
            return [Listing(title, children=children)] if title else children
        return self.listings(value, folder, title)

    def entries(self, value: Any, folder: str) -> list[Listing]:
        if isinstance(value, list):
            return [one for item in value for one in self.entries(item, folder)]
        if not isinstance(value, dict):
            return self.listings(value, folder)
        target = next((value[key] for key in FILE_KEYS if key in value and self.named(value[key], folder)), "")
        title = next((str(value[key]) for key in TITLE_KEYS if value.get(key, target) != target), "")
        children = [one for key in value if key in CHILD_KEYS for one in self.entries(value[key], folder)]
        if not children:
            return self.listings(target, folder, title) if target else []
        is_part = "part" in value or (not target and "section" not in value)
        return [Listing(title, self.named(target, folder) if target else [], children, is_part)]

    def toctree(self, name: str, root: str, unread: dict[str, str], depth: int = 0) -> list[Listing]:
        """Each page is taken from `unread`, so that a loop of pages ends."""
        trees = []
        for tree in TOCTREE.finditer(unread.pop(name, "") if depth < MAX_DEPTH else ""):
            lines, part = [line.strip() for line in tree[tree.lastindex or 0].splitlines()], Listing(is_part=True)
            for line in filter(None, lines):
                if option := re.match(r":?([\w-]+):(?: +(.*)|$)(?<!>)", line):
                    part.title = option[2] or "" if option[1] == "caption" else part.title
                else:
                    title, _, target = line.removesuffix(">").rpartition("<")
                    folder = root if target.startswith("/") else posixpath.dirname(name)
                    part.children += self.listings(target, folder, title.strip())
            for child in part.children:
                child.children = [one for file in child.files for one in self.toctree(file, root, unread, depth + 1)]
            trees.append(part)
        return trees[0].children if len(trees) == 1 else trees

    def ranked_pages(self, documents: set[str]) -> list[Listing]:
        """Unnumbered pages in the order that their front matter gives. Each of several folders is a chapter."""
        folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for name in (name for name in self.names if name in documents and name.endswith(".md")):
            text = "" if any(lesson_of(step)[0] == 1 for step in steps_of(name)) else self.text(name, b"---")
            if text.startswith("---") and (rank := STATED_RANK.search(text[3:].partition("\n---")[0])):
                folders[posixpath.dirname(name)][name] = rank[1]
        listings = self.listings("index", "")
        for folder, ranks in folders.items():
            pages = [Listing(files=[name]) for name in sorted(ranks, key=lambda name: natural_order(ranks[name]))]
            is_chapter = bool(folder) and len(folders.keys() - {""}) > 1
            listings.append(Listing("", self.named("index", folder), pages, is_part=not is_chapter))
        # Pages that all bear one date were only made together.
        return listings if all(len({*ranks.values()}) > len(ranks) / 3 for ranks in folders.values()) else []

    def link_list(self, name: str, folder: str) -> list[Listing]:
        """One listing for each list item or table row. A README's links often say no more than "slides"."""
        is_summary, part = name.endswith("SUMMARY.md"), Listing(is_part=True)
        parts, above, in_heading = [part], [part], False
        for token in parser().parse(self.text(name)):
            if token.type in ("list_item_open", "tr_open"):
                above[-1].children.append(line := Listing())
                above.append(line)
            elif token.type in ("list_item_close", "tr_close"):
                above.pop()
            elif in_heading and is_summary and len(above) == 1:
                above = [Listing(token.content if parts[1:] or part.children else "", is_part=True)]
                parts += above
            elif token.children and (is_summary or above[1:]):
                links = [self.named(link.attrs["href"], folder) for link in token.children if link.type == "link_open"]
                words = "".join(child.content for child in token.children)
                if not above[1:]:
                    above[0].children.append(Listing())
                line = above[-1] if above[1:] else above[0].children[-1]
                line.files += [file for files in links for file in files]
                is_folder = len(links) == 1 and not re.search(r"\]\([^)]*\.\w{2,5}[)#]", token.content)
                if (is_summary or is_folder or not links) and without_numbering(words) and len(words) < 100:
                    line.title = line.title or words
            in_heading = token.type == "heading_open"
        return parts


def stated_places(files: Sequence[Found], documents: set[str]) -> dict[str, dict[str, Any]]:
    """The `trail`, `part` and `course` of each listed document. A list of a few of them is no table of contents."""
    reader, numbers = ContentsReader(files), count()
    places: dict[str, dict[str, Any]] = {}

    def visit(listing: Listing, trail: list[tuple[int, str]], part: str, course: str) -> None:
        # A page that holds only its heading and a toctree is not indexed, so its title is taken here.
        title = listing.title or (reader.heading(listing.files[0]) if listing.children and listing.files else "")
        own = [*trail, (next(numbers), title)]
        for name in documents.intersection(listing.files):
            places.setdefault(name, {"trail": own, "part": part, "course": course})
        for child in listing.children:
            visit(child, *((trail, part if trail else title) if listing.is_part else (own, part)), course)

    for book in reader.books():
        visit(Listing(children=book.children, is_part=True), [], "", book.title)
    if len(places) >= len(documents) / 4:
        return places
    readmes = [one for name in reader.names if name.lower() == "readme.md" for one in reader.link_list(name, "")]
    for listings in (readmes, reader.ranked_pages(documents)):
        places.clear()
        visit(Listing(children=listings, is_part=True), [], "", "")
        if len(places) >= max(2, len(documents) * 2 / 3):
            return places
    return {}


def store_contents(database: sqlite3.Connection, files: Sequence[Found]) -> None:
    """Record each document's stated place. It can change while the document does not."""
    rows = database.execute("SELECT number, name, about FROM documents WHERE digest IS NOT NULL").fetchall()
    places = stated_places(files, {name for _, name, _ in rows})
    for number, name, about in rows:
        if (stated := json.dumps(json.loads(about) | places.get(name, NOTHING_STATED))) != about:
            database.execute("UPDATE documents SET about = ? WHERE number = ?", [stated, number])
