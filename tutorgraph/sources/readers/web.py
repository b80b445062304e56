"""Web pages: the article, without the site around it."""

import re
from functools import partial

from lxml.html import HtmlElement  # type: ignore[import-untyped]

from tutorgraph.sources.parts import ParsedFile, SourceFile
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.sources.readers.tree import Tree, parse_html, roles

FURNITURE = re.compile(
    r"nav(?:igation|bar|box|bigation)?|menu|sidebar|sphinxsidebar|(?:site-|page-)?footer|site-header|banner|contentinfo"
    r"|search|breadcrumbs?|toc|(?:cookie|consent|share|social|advert)(?:[-_].*|s|isement)?|ads?|comments|pagination"
    r"|noprint|sr-only|visually-hidden|skip-link|headerlink|hatnote|catlinks|printfooter|mw-editsection|mw-jump-link"
    r"|reflist|references|(?:doc-)?(?:bibliography|noteref|pagebreak|toc|backlink)|katex-html|mathjax_preview|ambox"
    r"|titlepage|halftitlepage|colophon|imprint|copyright-page|landmarks|linenos|system-message|mw-indicators"
    r"|vector-(?:dropdown|page-toolbar)|sistersitebox|side-box|gp-header|pg-boilerplate"
)
STATED = {
    "title": ("citation_title", "dc.title", "og:title"),
    "author": ("citation_author", "dc.creator", "author"),
    "date": ("citation_publication_date", "citation_date", "dc.date", "article:published_time", "date"),
    "doi": ("citation_doi", "dc.identifier"),
}


def read(upload: SourceFile) -> ParsedFile:
    page = parse_html(text_of(upload))
    stated = stated_about(page)
    parts = Tree(article(page), partial(linked_picture, upload=upload), find_formulas=True).parts()
    heading = next((part.text for part in parts[:3] if part.level == 1), "")
    # A page's <title> usually ends in the site's name.
    title = str(stated.get("title") or page.findtext(".//title") or "")
    return described(parts, stated | {"title": heading if heading and heading in title else title})


def stated_about(page: HtmlElement) -> dict[str, object]:
    tags = [((tag.get("name") or tag.get("property", "")).lower(), tag.get("content", "")) for tag in page.iter("meta")]
    values = {key: ["; ".join(v for n, v in tags if n == name) for name in names] for key, names in STATED.items()}
    return {key: next(filter(None, found), "") for key, found in values.items()}


def article(page: HtmlElement) -> HtmlElement:
    whole = len(page.text_content())
    for node in page.xpath("//body//*[@class or @role or @id or @style or @*[name()='epub:type'] or self::footer]"):
        named = roles(node) | ({node.get("id", "").lower()} if node.tag in ("div", "ul") else set())
        unseen = re.search(r"display:\s*none", node.get("style", "")) and node.find(".//math") is None
        furniture = unseen or node.tag == "footer" or any(map(FURNITURE.fullmatch, named))
        if furniture and not holds_article(node, whole):
            node.drop_tree()
    for query in ("//main|//*[@role='main']", "//article[not(ancestor::article)]"):
        if len(found := page.xpath(query)) == 1 and found[0].text_content().strip():
            return found[0]
    return page


def holds_article(node: HtmlElement, whole: int) -> bool:
    """A wrapper around the article may be named after the sidebar that it also holds."""
    most = len(node.text_content()) > 0.7 * whole and not node.get("epub:type")
    return most or bool(node.xpath(".//main|.//article"))
