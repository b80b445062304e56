"""An HTML tree as parts. Markdown, Word, EPUB, LaTeX and reStructuredText all come this way."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape

from lxml import html  # type: ignore[import-untyped]
from lxml.html import HtmlElement  # type: ignore[import-untyped]

from tutorgraph.sources.parts import Part
from tutorgraph.sources.readers import mathml
from tutorgraph.sources.readers.cross_references import reference, worded
from tutorgraph.sources.readers.inline import (
    INVISIBLE,
    LOWERED,
    RAISED,
    fenced,
    finished,
    formula,
    hidden,
    hide_formulas,
    literal,
    paragraphs,
    pipe_table,
    plain,
    revealed,
)
from tutorgraph.state.passages import Image

Pictures = Callable[[str], str | None]  # a picture's address -> its asset
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CONTAINERS = {"p", "div", "section", "article", "main", "aside", "header", "footer", "figure", "figcaption", "details"}
CONTAINERS |= {"summary", "center", "li", "dd", "dt", "td", "th", "tr", "tbody", "body", "form", "hr", "hgroup"}
BLOCKS = {*CONTAINERS, *HEADINGS, "ul", "ol", "dl", "table", "pre", "blockquote"}
UNSEEN = {"script", "style", "head", "nav", "template", "noscript", "iframe", "svg", "button", "select", "textarea"}
UNSEEN |= {"video", "audio", "object", "rp", "rt", "cnx-pi"}
EMPHASIS = {"strong": "**", "b": "**", "dfn": "**", "em": "*", "i": "*"}
PLACEHOLDER_LINK = re.compile(r"\[(?:link|ref|\?+)\]|\?\?|")
INVITATION = re.compile(r"(?:Visit|Click|Watch|Read|Check out|Go to) (?:on )?(?:this|the following) $|Click $")
VERSE_BREAK = hidden("  \n")
MAX_SPAN = 50


def parse_html(markup: str) -> HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = re.sub(r"^\s*<\?xml[^>]*>", "", INVISIBLE.sub("", markup))
    return html.document_fromstring((markup.strip() or "<p></p>").encode(), parser)


def element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def roles(node: HtmlElement) -> set[str]:
    """The words by which a publisher says what an element is."""
    names = ("class", "role", "data-type", "epub:type")
    return {word for name in names for word in node.get(name, "").lower().split()} if node.attrib else set()


class Tree:
    def __init__(self, root: HtmlElement, pictures: Pictures, *, find_formulas: bool = False) -> None:
        self.root, self.pictures, self.find_formulas = root, pictures, find_formulas
        self.targets = {node.get("id"): str(node.tag) for node in root.xpath("//*[@id]")}

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        for part in self.contents(self.root):
            # Converters end a paragraph after inline MathML, in the middle of a sentence.
            last = parts[-1] if parts else Part("")
            if (
                last.text.endswith("$")
                and not (last.whole or last.level or part.level)
                and re.match("[a-z,.]", part.text)
            ):
                last.text += " " * part.text[0].isalpha() + part.text
            else:
                parts.append(part)
        return parts

    def contents(self, node: HtmlElement) -> Iterator[Part]:
        run, pictures = [self.words(node.text)], list[HtmlElement]()
        for child in node:
            if child.tag in BLOCKS or (len(child) and next(child.iterdescendants(*BLOCKS), None) is not None):
                yield from self.paragraph(run, pictures)
                yield from self.block(child)
                run, pictures = [], []
            else:
                run.append(self.inline(child))
                pictures += child.iter("img")
            run.append(self.words(child.tail))
        yield from self.paragraph(run, pictures)

    def paragraph(self, run: list[str], pictures: list[HtmlElement]) -> Iterator[Part]:
        if text := VERSE_BREAK.join(filter(None, map(str.strip, "".join(run).split(VERSE_BREAK)))):
            yield from paragraphs(worded(text))
        for picture in pictures:
            if asset := self.pictures(picture.get("src", "")):
                caption = picture.get("title") or picture.get("alt", "")
                yield Part("", image=Image(asset, finished(worded(caption))))

    def block(self, node: HtmlElement) -> Iterator[Part]:
        tag, said = node.tag, roles(node)
        if tag in UNSEEN or node.get("hidden") is not None or is_signpost(node):
            return
        if tag in HEADINGS:
            if text := plain(self.line(node)):
                yield Part(text, level=int(str(tag)[1]))
        elif tag == "pre":
            yield from listing(node)
        elif tag in ("ul", "ol"):
            yield from self.items(node)
        elif tag == "dl":
            yield from self.definitions(node)
        elif tag == "table":
            yield from self.table(node)
        elif said & {"title", "admonition-title"} and len(text := plain(self.line(node))) < 150:
            yield from [Part(f"**{text}**")] if text else []
        elif said & {"exercise", "problem", "solution"}:
            yield from (replace(part, kind="exercise") for part in self.contents(node))
        else:
            yield from self.contents(node)

    def items(self, node: HtmlElement) -> Iterator[Part]:
        lines, pictures = [], []
        start = node.get("start", "")
        for number, item in enumerate(node, int(start) if start.isdecimal() else 1):
            parts = list(self.block(item) if item.tag in BLOCKS else self.contents(item))
            pictures += [part for part in parts if part.image]
            marker = f"{number}. " if node.tag == "ol" else "- "
            text = re.sub(r"\n\n(?=- |1\. )", "\n", "\n\n".join(part.text for part in parts if part.text))
            if text:
                lines.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text))
        if lines:
            yield Part("\n".join(lines), whole=False)
        yield from pictures

    def definitions(self, node: HtmlElement) -> Iterator[Part]:
        term = ""
        for child in node.xpath("dt|dd|div/dt|div/dd"):
            if child.tag == "dt":
                yield from [Part(f"**{term}**")] if term else []
                term = plain(self.line(child)).rstrip(":：")
                continue
            parts = list(self.contents(child))
            if term and parts and parts[0].text and not parts[0].whole and "\n" not in parts[0].text:
                parts[0] = Part(f"**{term}**: {parts[0].text}", kind="definition")
            elif term:
                parts.insert(0, Part(f"**{term}**"))
            term = ""
            yield from parts
        yield from [Part(f"**{term}**")] if term else []

    def table(self, node: HtmlElement) -> Iterator[Part]:
        rows = node.xpath("tr|*/tr")
        if len(rows) < 2 or node.xpath(".//table|.//pre|.//h1|.//h2|.//h3"):  # it lays a page out
            yield from self.contents(node)
            return
        grid: list[dict[int, str]] = [{} for _ in rows]
        for number, row in enumerate(rows):
            column = 0
            for cell in row.xpath("td|th"):
                while column in grid[number]:
                    column += 1
                text = self.line(cell)
                for covered in grid[number : number + span(cell, "rowspan")]:
                    covered.update(dict.fromkeys(range(column, column + span(cell, "colspan")), ""))
                    covered[column] = text
        cells = [[row.get(column, "") for column in range(max(row) + 1)] for row in grid if any(row.values())]
        yield from (Part(f"**{text}**") for caption in node.findall("caption") if (text := plain(self.line(caption))))
        if cells:
            yield Part(pipe_table(cells), whole=True)

    def line(self, node: HtmlElement) -> str:
        return finished(worded(self.inside(node).replace(VERSE_BREAK, " "))).replace("$$", "$")

    def inside(self, node: HtmlElement) -> str:
        return self.words(node.text) + "".join(self.inline(child) + self.words(child.tail) for child in node)

    def words(self, text: str | None) -> str:
        return literal(hide_formulas(text) if self.find_formulas else text) if text else ""

    def inline(self, node: HtmlElement) -> str:
        tag = str(node.tag)
        if tag == "script" and node.get("type", "").startswith("math/tex"):
            return formula(node.text or "", display="display" in node.get("type", ""))
        if tag in UNSEEN:
            return ""
        if tag in ("math", "m:math", "mml:math"):
            alone = any("equation" in roles(above) for above in node.iterancestors("div"))
            return formula(mathml.latex(node), display=alone or node.get("display") == "block")
        if tag in ("code", "tt", "kbd", "samp"):
            code = " ".join(revealed(node.text_content()).split())
            return hidden(f"`` {code} ``" if "`" in code else f"`{code}`") if code else ""
        text = self.inside(node)
        if tag in EMPHASIS and text.strip():
            # Index entries are marked as terms too, but are not defined where they stand.
            mark = "" if "no-emphasis" in roles(node) or text.strip().startswith("**") else EMPHASIS[tag]
            return text.replace(text.strip(), mark + text.strip() + mark, 1)
        if tag in ("sub", "sup"):
            return shifted(text.strip(), node)
        if tag == "a" and text and PLACEHOLDER_LINK.fullmatch(text):
            target = node.get("href", "").rpartition("#")[2]
            kinds = {"img": "figure", "figure": "figure", "table": "table"}
            return reference(target, kinds.get(self.targets.get(target, ""), ""))
        if tag == "br" and (node.xpath("following-sibling::br[1]") or node.xpath("preceding-sibling::br[1]")):
            return VERSE_BREAK
        if tag == "q":
            return f"“{text}”"
        return f"\n{text}\n" if tag in BLOCKS or tag == "br" else text


def is_signpost(node: HtmlElement) -> bool:
    """A paragraph or list of links and nothing else, which leads somewhere but says nothing."""
    if node.tag not in ("p", "ul", "ol") or not (links := node.xpath(".//a[@href]")):
        return False
    if INVITATION.match(node.text or "") and len(node.text_content()) < 400:
        return True
    linked = sum(len(re.findall(r"\w", link.text_content())) for link in links)
    return 0 < linked == len(re.findall(r"\w", node.text_content()))


def listing(node: HtmlElement) -> list[Part]:
    code = revealed(node.text_content())
    named = " ".join(part.get("class", "") for part in (node, *node.iter("code"), node.getparent()) if part is not None)
    language = re.search(r"(?:language-|highlight-|\bcode )\{?\.?([\w+#]+)", named)
    if language and language[1] == "math":
        return paragraphs(formula(code, display=True))
    return [Part(fenced(code, language[1] if language else ""), whole=True)] if code.strip() else []


def shifted(text: str, node: HtmlElement) -> str:
    signs = RAISED if node.tag == "sup" else LOWERED
    if node.tag == "sup" and node.find(".//a") is not None:  # a footnote's mark
        return ""
    if all(sign in signs for sign in text):
        return "".join(signs[sign] for sign in text)
    if text in ("st", "nd", "rd", "th") or not re.fullmatch(r"[A-Za-z0-9 +=/().,*-]+", text):
        return text
    return formula(rf"{{}}{'^' if node.tag == 'sup' else '_'}{{\mathrm{{{text.strip('*') or '*'}}}}}")


def span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "")
    return max(1, min(int(value[:6]), MAX_SPAN)) if value.isdecimal() else 1
