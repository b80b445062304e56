"""Web pages: the article, without the site around it."""

import re
from functools import partial
from textwrap import dedent

from lxml.html import HtmlElement  # type: ignore[import-untyped]

from tutorgraph.sources.parts import ParsedFile, SourceFile
from tutorgraph.sources.readers.elements import roles
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.sources.readers.tree import Tree, parse_html
from tutorgraph.sources.readers.visibility import remove, remove_hidden

FURNITURE = re.compile(
    r"nav(?:igation|bar|box|bigation)?|menu|sidebar|sphinxsidebar|(?:site-|page-)?footer|site-header|banner|contentinfo"
    r"|search|breadcrumbs?|toc|(?:cookie|consent|advert)(?:[-_].*|s|isement)?|ads?|comments|pagination"
    r"|(?:share|social)(?:[-_](?:bar|box|buttons?|icons?|links?|media|share|this|tools))?"
    r"|noprint|sr-only|visually-hidden|skip-link|headerlink|hatnote|catlinks|printfooter|mw-editsection|mw-jump-link"
    r"|reflist|references|(?:doc-)?(?:bibliography|noteref|pagebreak|toc|backlink)|katex-html|mathjax_preview|ambox"
    r"|titlepage|halftitlepage|colophon|imprint|copyright-page|landmarks|linenos|system-message|mw-indicators"
    r"|vector-(?:dropdown|page-toolbar)|sistersitebox|side-box|gp-header|pg-boilerplate"
)
ALSO_CONTENT = {"sidebar", "search", "menu", "references", "share", "social"}  # which a textbook may fill with prose
STATED = {
    "title": ("citation_title", "dc.title", "og:title"),
    "author": ("citation_author", "dc.creator", "author"),
    "date": ("citation_publication_date", "citation_date", "dc.date", "article:published_time", "date"),
    "doi": ("citation_doi", "dc.identifier"),
}


def read(upload: SourceFile) -> ParsedFile:
    page = parse_html(text_of(upload))
    stated = stated_about(page)
    if slides := page.xpath("//textarea[@id='source']|//section[@data-markdown]"):
        render_slides(slides, upload)
    parts = Tree(
        article(page, upload), partial(linked_picture, upload=upload), find_formulas=True, upload=upload
    ).parts()
    heading = next((part.text for part in parts[:3] if part.level == 1), "")
    # A page's <title> usually ends in the site's name.
    title = str(stated.get("title") or page.findtext(".//title") or "")
    return described(parts, stated | {"title": heading if heading and heading in title else title})


def render_slides(slides: list[HtmlElement], upload: SourceFile) -> None:
    """A deck of remark or reveal.js may hold Markdown, which its script would turn into slides."""
    from tutorgraph.sources.readers.markdown import markdown_tree, new_context
    from tutorgraph.sources.readers.markdown_text import with_usual_separators

    for node in slides:
        context = new_context(upload, {"remark" if node.tag == "textarea" else "reveal"})
        address = node.get("data-markdown")
        text = context.included_text(context.locate(address)) if address else dedent(node.text_content())
        text = with_usual_separators(text, node.get("data-separator"), node.get("data-separator-vertical"))
        node[:], node.text, node.tag = [markdown_tree(context.render(text), context).find("body")], "", "section"


def stated_about(page: HtmlElement) -> dict[str, object]:
    tags = [((tag.get("name") or tag.get("property", "")).lower(), tag.get("content", "")) for tag in page.iter("meta")]
    values = {key: ["; ".join(v for n, v in tags if n == name) for name in names] for key, names in STATED.items()}
    return {key: next(filter(None, found), "") for key, found in values.items()}


def article(page: HtmlElement, upload: SourceFile | None = None) -> HtmlElement:
    omitted = upload.omitted if upload else []
    omitted += remove_hidden(page, notes=bool(upload and upload.notes))
    whole = len(page.text_content())
    for node in page.xpath("//body//*[@class or @role or @id or @*[name()='epub:type'] or self::footer]"):
        if is_furniture(node) and not holds_article(node, whole):
            omitted.append(remove(node))
    for query in ("//main|//*[@role='main']", "//article[not(ancestor::article)]"):
        if len(found := page.xpath(query)) == 1 and found[0].text_content().strip():
            return found[0]
    return page


def is_furniture(node: HtmlElement) -> bool:
    names = roles(node)
    # A section's id is made from its heading, and a lesson may be called "Search" or "Comments".
    if node.tag in ("div", "ul") and "section" not in names:
        names.add(node.get("id", "").lower())
    if ALSO_CONTENT.intersection(names) and node.xpath(".//p[string-length() > 60][count(.//a) < 2]"):
        names -= ALSO_CONTENT
    return node.tag == "footer" or any(map(FURNITURE.fullmatch, names))


def holds_article(node: HtmlElement, whole: int) -> bool:
    """A wrapper around the article may be named after the sidebar that it also holds."""
    most = len(node.text_content()) > 0.7 * whole and not node.get("epub:type")
    return most or bool(node.xpath(".//main|.//article"))
