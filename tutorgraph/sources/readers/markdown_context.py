"""What the rules share while one Markdown document is turned into HTML."""

import os
import re
from dataclasses import dataclass, field
from functools import cache
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt

from tutorgraph.sources.decoding import decode
from tutorgraph.sources.includes import included_file
from tutorgraph.sources.limits import MAX_MARKDOWN_ITEMS, MAX_NESTING, MAX_TEXT_BYTES
from tutorgraph.sources.parts import SourceFile, Unreadable
from tutorgraph.sources.readers.inline import INVISIBLE

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[\w#].*\n|[ \t-].*\n|\n){1,500}?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
ATTRIBUTE = re.compile(r"""([\w:-]+)=("[^"]*"|'[^']*'|[^\s}]*)|([#.]?)([\w:.-]+)""")
ITEM = re.compile(r"\||^[ \t>]*(?:[-*+]|\d+[.)])\s", re.MULTILINE)
TOO_DEEP = f"its lists, quotations or blocks nest more than {MAX_NESTING} deep; flatten them"
MOST_NEIGHBOURS = 20_000
MOST_INCLUDES = 2_000


@dataclass
class MarkdownContext:
    parser: MarkdownIt
    upload: SourceFile
    dialects: set[str] = field(default_factory=set)  # myst, pandoc, remark, reveal, notebook
    chunk_defaults: dict[str, Any] = field(default_factory=dict)
    closed_tags: set[str] = field(default_factory=set)
    references: dict[str, Any] = field(default_factory=dict)  # markdown-it's link definitions
    including: list[Path] = field(default_factory=list)  # outermost first
    depth: int = 0
    items: int = 0
    includes: int = 0
    included_size: int = 0

    def render(self, text: str) -> str:
        """Return the HTML of a document, or of a container's body."""
        if self.depth == 0 or self.including:
            self.items += sum(1 for _ in islice(ITEM.finditer(text), MAX_MARKDOWN_ITEMS + 1))
        if self.items > MAX_MARKDOWN_ITEMS:
            raise Unreadable(
                f"it has more than {MAX_MARKDOWN_ITEMS:,} table cells and list items; split it, or save a table as CSV"
            )
        if self.depth > MAX_NESTING:
            raise Unreadable(TOO_DEEP)
        self.closed_tags.update(name.lower() for name in re.findall(r"</([\w:-]+)", text))
        self.depth += 1
        html: str = self.parser.render(INVISIBLE.sub("", text) + "\n", self.env)
        self.depth -= 1
        return html

    @property
    def env(self) -> dict[str, Any]:
        return {"context": self, "references": self.references}

    def inline(self, text: str) -> str:
        tokens = self.parser.inline.parse(text, self.parser, self.env, [])
        return self.parser.renderer.renderInline(tokens, self.parser.options, self.env)  # type: ignore[attr-defined,no-any-return]

    def title(self, text: str) -> str:
        return f'<p class="title">{self.inline(text)}</p>' if text.strip() else ""

    def omit(self, text: str) -> str:
        """Note that this text is left out on purpose, and return what stands for it: nothing."""
        self.upload.omitted.append(text)
        return ""

    def locate(self, address: str) -> Path:
        """Builders start an address at the document, at a folder above it, or (Obsidian) anywhere in the vault."""
        top, folder = self.upload.top, self.including[-1].parent if self.including else self.upload.folder
        if not top or not folder:
            return Path(address)
        starts = [start for start in (folder, *folder.parents) if start.is_relative_to(top)]
        tried = [start / inner / address.lstrip("/") for start in starts for inner in ("", "_includes")]
        if found := next(filter(os.path.isfile, tried), None):
            return found
        return next((path for path in files_under(top) if path.as_posix().endswith(f"/{address}")), folder / address)

    def included_text(self, path: Path) -> str:
        if path in self.including or not (allowed := included_file(path, self.upload)):
            return ""
        text = decode(allowed.read_bytes()) or ""
        self.includes, self.included_size = self.includes + 1, self.included_size + len(text)
        if self.includes > MOST_INCLUDES or self.included_size > MAX_TEXT_BYTES:
            raise Unreadable(f"it includes more than {MOST_INCLUDES:,} files or {MAX_TEXT_BYTES // 10**6} MB; split it")
        return text

    def render_included(self, path: Path, text: str) -> str:
        self.including.append(path)
        html = self.render(front_matter(text)[1])
        self.including.pop()
        return html


@cache
def files_under(top: Path) -> list[Path]:
    found: list[Path] = []
    for folder, folders, names in islice(os.walk(top), MOST_NEIGHBOURS):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and len(found) < MOST_NEIGHBOURS)
        found += [Path(folder, name) for name in sorted(names)]
    return found


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    match = FRONT_MATTER.match(text)
    if not match or not re.match(r"\s*(?:#.*\n)*[\w-]+ *:", match[1]):
        return {}, text
    return yaml_fields(match[1]), text[match.end() :]


def yaml_fields(text: str) -> dict[str, Any]:
    """Return a mapping whose scalars are all strings."""
    try:
        stated = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        stated = dict(re.findall(r"(?m)^([\w-]+): *(.*)", text))  # such as a title with a colon in it
    return stated if isinstance(stated, dict) else {}


def html_attributes(written: str) -> str:
    """Turn `{#id .class key=value}` into the attributes of a tag."""
    found: dict[str, str] = {"class": ""}
    for key, value, sign, name in ATTRIBUTE.findall(written.lstrip("{:")):
        if key == "class" or (not key and sign != "#"):
            found["class"] += " " + (value.strip("\"'") or name.replace(".", " "))
        else:
            found[key or "id"] = value.strip("\"'") or name
    return "".join(f' {key}="{escape(value)}"' for key, value in found.items())
