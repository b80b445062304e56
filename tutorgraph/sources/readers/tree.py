"""An HTML tree as parts. Markdown, Word, EPUB, LaTeX and reStructuredText all come this way."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape

from lxml import etree, html  # type: ignore[import-untyped]
from lxml.html import HtmlElement  # type: ignore[import-untyped]

from tutorgraph.sources.parts import Part, SourceFile
from tutorgraph.sources.readers import mathml
from tutorgraph.sources.readers.cross_references import REFERENCE, reference, worded
from tutorgraph.sources.readers.elements import HEADINGS, caption_of, is_signpost, kind_and_name, roles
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
from tutorgraph.sources.readers.visibility import remove_hidden
from tutorgraph.state.passages import Image
from tutorgraph.text.measures import count_words

Pictures = Callable[[str], str | None]  # a picture's address -> its asset
CONTAINERS = {"p", "div", "section", "article", "main", "aside", "header", "footer", "figure", "figcaption", "details"}
CONTAINERS |= {"summary", "center", "li", "dd", "dt", "td", "th", "tr", "tbody", "body", "form", "hr", "hgroup"}
BLOCKS = {*CONTAINERS, *HEADINGS, "ul", "ol", "dl", "table", "pre", "blockquote"}
UNSEEN = {"script", "style", "head", "nav", "template", "noscript", "iframe", "svg", "button", "select", "textarea"}
UNSEEN |= {"video", "audio", "object", "rp", "rt"}
EMPHASIS = {"strong": "**", "b": "**", "dfn": "**", "em": "*", "i": "*"}
PLACEHOLDER_LINK = re.compile(r"\[(?:link|ref|\?+)\]|\?\?|")
UNSTRESSED = re.compile(r"\bno[- ]?(?:emphasis|bold)|(?:fw-|font-|font-weight[-:] ?)(?:normal|400)")
SHIFTING_STYLE = re.compile(r"vertical-align\s*:\s*(sup|sub)")
MOST_NAME_WORDS = 10  # a longer caption would swamp the sentence that refers to it
PAGE_BREAK = re.compile("[\v\f]|&#(?:1[12]|x[bBcC]);")  # which lxml parses, but refuses to write back
VERSE_BREAK = hidden("  \n")
MAX_SPAN = 50


def parse_html(markup: str) -> HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = re.sub(r"^\s*<\?xml[^>]*>", "", INVISIBLE.sub("", markup))
    try:
        return html.document_fromstring(PAGE_BREAK.sub(" ", markup).encode(), parser)
    except etree.ParserError:  # there is nothing in it but spaces and comments
        return html.document_fromstring("<p></p>")


def element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


class Tree:
    def __init__(
        self,
        root: HtmlElement,
        pictures: Pictures,
        *,
        find_formulas: bool = False,
        upload: SourceFile | None = None,
        names: Callable[[str], str] = lambda label: "",  # of targets in other files
    ) -> None:
        self.root, self.pictures, self.find_formulas, self.names = root, pictures, find_formulas, names
        self.omitted = upload.omitted if upload else []
        self.omitted += remove_hidden(root, notes=bool(upload and upload.notes))
        self.captions: set[HtmlElement] = set()
        self.targets = {str(label): label.getparent() for label in root.xpath("//@id|//@data-label") if label}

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
            yield from self.picture(picture)

    def picture(self, node: HtmlElement, caption: str = "") -> Iterator[Part]:
        if asset := self.pictures(node.get("src", "")):
            written = node.get("data-caption")  # in Markdown, the text between the brackets
            alt = self.line(parse_html(written)) if written else finished(literal(node.get("alt", "")))
            is_alone = written and " " in alt and not node.getparent().text_content().strip()
            caption = caption or finished(worded(hide_formulas(node.get("title", "")))) or (alt if is_alone else "")
            yield Part("", image=Image(asset, alt or caption, caption))

    def figure(self, node: HtmlElement, legend: HtmlElement) -> Iterator[Part]:
        """The caption goes with the picture. If that cannot be shown, the caption is kept as text."""
        self.captions.add(legend)
        parts = list(self.contents(node))
        if last := next((part for part in reversed(parts) if part.image), None):
            last.image = last.image and replace(last.image, caption=self.line(legend))
        yield from parts if last else [*parts, *self.contents(legend)]

    def block(self, node: HtmlElement) -> Iterator[Part]:
        tag, said = node.tag, roles(node)
        if tag in UNSEEN or node in self.captions or is_signpost(node):
            self.omitted.append(" ".join(node.itertext()))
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
        elif (legend := caption_of(node)) is not None:
            yield from self.figure(node, legend)
        elif node.get("data-container") is not None and len(node) == 2 and is_signpost(node[1]):
            self.omitted.append(node.text_content())  # its title alone says nothing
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
            if node.get("type") in ("a", "A") and 0 < number <= 26:  # answers refer to these letters
                marker = f"- {chr(ord(node.get('type')) + number - 1)}. "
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
        for picture in node.iter("img"):
            yield from self.picture(picture)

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
            is_plain = node.attrib and UNSTRESSED.search(f"{node.get('class')} {node.get('style')}")
            mark = "" if is_plain or text.strip().startswith("**") else EMPHASIS[tag]
            return text.replace(text.strip(), mark + text.strip() + mark, 1)
        styled = SHIFTING_STYLE.search(node.get("style", "")) if text else None
        if tag in ("sub", "sup") or styled:
            is_note_mark = node.xpath("descendant::a[contains(@href, '#')]|parent::a[contains(@href, '#')]")
            return "" if is_note_mark else shifted(text, raised=(styled[1] if styled else tag) == "sup")
        if tag == "a" and text and PLACEHOLDER_LINK.fullmatch(text):
            return self.reference(node.get("href", "").rpartition("#")[2], node.get("data-kind", ""))
        if tag == "br" and (node.xpath("following-sibling::br[1]") or node.xpath("preceding-sibling::br[1]")):
            return VERSE_BREAK
        if tag == "q":
            return f"“{text}”"
        return f"\n{text}\n" if tag in BLOCKS or tag == "br" else text

    def reference(self, label: str, kind: str) -> str:
        """Return the mark of a cross-reference, with the name of its target where that has one."""
        node = self.targets.get(label, self.targets.get(label.partition(":")[2]))  # bookdown puts fig: before a label
        found, name = ("", self.names(label)) if node is None else kind_and_name(node)
        name = re.sub(REFERENCE, "", " ".join(name.split())).rstrip(".。")
        is_short = count_words(name) <= MOST_NAME_WORDS * (2 if found in ("", "section") else 1)
        return reference(label, kind or found, literal(name) if is_short else "")


def listing(node: HtmlElement) -> list[Part]:
    code = revealed(node.text_content())
    named = " ".join(part.get("class", "") for part in (node, *node.iter("code"), node.getparent()) if part is not None)
    language = re.search(r"(?:language-|highlight-|\bcode )\{?\.?([\w+#]+)", named)
    if language and language[1] == "math":
        return paragraphs(formula(code, display=True))
    return [Part(fenced(code, language[1] if language else ""), whole=True)] if code.strip() else []


def shifted(text: str, *, raised: bool) -> str:
    """Return a superscript or subscript in Unicode's signs for them, or else as a formula."""
    signs, index = RAISED if raised else LOWERED, re.sub(r"\*+(\w[^*]*)\*+", r"\1", revealed(text).strip())
    before, after = " " * text[:1].isspace(), " " * text[-1:].isspace()
    if all(sign in signs for sign in index):
        return before + "".join(signs[sign] for sign in index) + after
    if re.fullmatch(r"st|nd|rd|th|[®™©°†‡§′]+", index):
        return text
    pieces = index.split("$")
    pieces[::2] = [
        rf"\mathrm{{{''.join(mathml.token('mo', sign) for sign in piece)}}}" if piece else "" for piece in pieces[::2]
    ]
    return before + formula(f"{{}}{'^' if raised else '_'}{{{''.join(pieces)}}}") + after


def span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "")
    return max(1, min(int(value[:6]), MAX_SPAN)) if value.isdecimal() else 1
