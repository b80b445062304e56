"""What can be settled only once a Markdown document is a tree: attributes, titles and references to other files."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from lxml.html import HtmlElement  # type: ignore[import-untyped]

from tutorgraph.sources.includes import linked_file
from tutorgraph.sources.readers.inline import formula, revealed
from tutorgraph.sources.readers.markdown_context import MarkdownContext, files_under
from tutorgraph.sources.readers.markdown_includes import MARKDOWN_SUFFIXES
from tutorgraph.sources.readers.tree import parse_html
from tutorgraph.sources.readers.visibility import remove_hidden

HEADING = re.compile(
    r"(?m)^(?:\((.+)\)=\s+)?(?:#+|title:) +(.+?)(?: *\{[^#\n]*#([\w:.-]+).*| *\{.*\})?$(?:\n:label:`(.+)`)?"
)
QUARTO_KINDS = {"thm": "Theorem", "lem": "Lemma", "cor": "Corollary", "prp": "Proposition", "cnj": "Conjecture"}
QUARTO_KINDS |= {"def": "Definition", "exm": "Example", "exr": "Exercise", "sol": "Solution", "rem": "Remark"}
IN_BOX = (
    "//*[@data-container][not(contains(@class, 'column') or contains(@class, 'content-') or contains(@class, 'sect'))]"
    "/*[self::h1 or self::h2 or self::h3 or self::h4 or self::h5 or self::h6]"
)


def settle(root: HtmlElement) -> None:
    for mark in list(root.iter("set-inline", "set-previous", "set-next")):
        if (owner := attribute_owner(mark)) is not None:
            if owner.get("id") and mark.get("id"):  # it has two labels
                mark.set("data-label", mark.attrib.pop("id"))
            owner.attrib.update({**mark.attrib, "class": f"{owner.get('class', '')} {mark.get('class', '')}"})
        mark.drop_tag()
    # A heading in a callout or a tab is its title, and does not reach past its end.
    for heading in root.xpath(IN_BOX):
        heading.tag = "p"
        heading.classes.add("title")
    for box in root.xpath("//*[@data-container][@id]"):
        if kind := QUARTO_KINDS.get(box.get("id").partition("-")[0]):
            if not len(box) or "title" not in box[0].classes:
                box.insert(0, box.makeelement("p", {"class": "title"}))
            if not (title := box[0].text_content()).startswith(tuple(QUARTO_KINDS.values())):
                box[0].text = f"{kind}{': ' * bool(title)}{box[0].text or ''}"
    for link in root.xpath("//a[@href][not(node())]"):  # MyST fills in the name of its target
        link.text = "" if "://" in link.get("href") else "[ref]"
    number_equations(root)
    for rows in root.xpath("//*[@data-list-table]/ul"):
        rows.tag = "table"
        for row in rows:
            row.tag = "tr"
            for cells in row.findall("ul"):
                for cell in cells:
                    cell.tag = "td"
                cells.drop_tag()


def number_equations(root: HtmlElement) -> None:
    """Labelled equations are counted, as their builders do. Those that the text refers to show their number."""
    wanted = set(root.xpath("//a/@href"))
    for number, node in enumerate(root.xpath("//p[contains(@class, 'equation')][@id != '']"), 1):
        if f"#{node.get('id')}" in wanted or node.get("id") in wanted:
            node.set("data-number", str(number))
            node.text = formula(rf"{revealed(node.text or '').strip('$')} \qquad ({number})", display=True)


def attribute_owner(mark: HtmlElement) -> HtmlElement | None:
    if mark.tag == "set-next":
        return next((node for node in mark.itersiblings() if not node.tag.startswith("set-")), None)
    before = mark.getprevious()
    if mark.tag == "set-previous":
        return before if before is not None else mark.getparent()
    return before if before is not None and not before.tail else mark.getparent()


def name_elsewhere(label: str, context: MarkdownContext) -> str:
    """Return the heading that has this label in another file of the folder, or the title of the file with this name."""
    upload = context.upload
    if not upload.top or not upload.folder:
        return ""
    # Those files are not part of this one, so they are not recorded as linked.
    found = headings_under(upload.top).get(label.rpartition("/")[2], [])
    for path, heading in found if len({heading.lower() for _, heading in found}) == 1 else ():
        if linked_file(path, replace(upload, linked={})):
            remove_hidden(shown := parse_html(context.render(heading)), notes=False)
            return str(shown.text_content())
    return ""


@cache
def headings_under(top: Path) -> dict[str, list[tuple[Path, str]]]:
    found: dict[str, list[tuple[Path, str]]] = {}
    for path in files_under(top):
        try:
            is_markdown = path.suffix.lower() in MARKDOWN_SUFFIXES and path.is_file() and path.stat().st_size < 10**6
            text = path.read_text(encoding="utf-8-sig") if is_markdown else ""
        except (OSError, UnicodeError):
            continue
        for number, (above, heading, *others) in enumerate(HEADING.findall(text)):
            slug = re.sub(
                r"[^\w.-]", "", heading.lower().replace(" ", "-")
            )  # Pandoc's label for a heading that has none
            for label in filter(None, [above, *others, slug, *([] if number else [path.stem, path.name])]):
                found.setdefault(label, []).append((path, heading.strip("\"'")))
    return found
