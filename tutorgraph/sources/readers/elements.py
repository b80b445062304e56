"""What an element of an HTML tree is, and what it is called."""

import re

from lxml import html  # type: ignore[import-untyped]
from lxml.html import HtmlElement  # type: ignore[import-untyped]

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def roles(node: HtmlElement) -> set[str]:
    """The words by which a publisher says what an element is."""
    names = ("class", "role", "data-type", "epub:type")
    return {word for name in names for word in node.get(name, "").lower().split()} if node.attrib else set()


def kind_and_name(node: HtmlElement) -> tuple[str, str]:
    """Return what the target of a reference is, and its heading, title or caption."""
    heads = node.xpath("self::*[@class]|*[1]|caption")
    title = next((head.text_content() for head in heads if "title" in roles(head) or head.tag == "caption"), "")
    if (legend := caption_of(node)) is not None:
        return "table" if node.get("id", "").startswith("tbl") else "figure", legend.text_content()
    if pictures := node.xpath("self::img|self::p/img"):
        written = html.fromstring(f"<p>{pictures[0].get('data-caption', '')}</p>")
        return "figure", pictures[0].get("title") or written.text_content()
    if node.tag == "table" or roles(node) & {"table", "caption"}:
        return "table", title
    if "equation" in roles(node):
        return "equation", node.get("data-number", "")
    if headings := [head for head in (node, *node[:1]) if head.tag in HEADINGS]:
        return "section", headings[0].text_content().strip(" ¶#")
    kind, colon, name = title.partition(": ")
    return (kind.lower(), name) if kind.isalpha() and (colon or kind.lower() in roles(node)) else ("", title)


def caption_of(node: HtmlElement) -> HtmlElement | None:
    if node.tag == "figure":
        return next(iter(node.xpath("figcaption|p/figcaption")), None)
    return next((child for child in node if "caption" in roles(child)), None) if "figure" in roles(node) else None


def is_signpost(node: HtmlElement) -> bool:
    """A paragraph or list of links and nothing else, which leads somewhere but says nothing."""
    if node.tag not in ("p", "ul", "ol") or not (links := node.xpath(".//a[@href]")):
        return False
    if any(is_sentence(link.text_content()) for link in links):
        return False
    linked = sum(len(re.findall(r"\w", link.text_content())) for link in links)
    return 0 < linked == len(re.findall(r"\w", node.text_content()))


def is_sentence(text: str) -> bool:
    return text.endswith((".", "。")) and len(text) > 20 and "://" not in text
