"""A manuscript as Pandoc's document tree. It has no raw nodes, so text cannot turn into any format's commands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from markdown_it.tree import SyntaxTreeNode as Node

from tutorgraph.render.exports.entries import note
from tutorgraph.render.exports.gfm import code_language, heading_level, parsed, web_address
from tutorgraph.render.exports.manuscript import Box, Heading, Manuscript, Part, Prose
from tutorgraph.render.exports.pictures import Picture
from tutorgraph.render.formulas import typeset
from tutorgraph.render.plain import plain_text
from tutorgraph.render.references import page_name
from tutorgraph.render.works import LANGUAGE_TAG
from tutorgraph.state.record import Json
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import CJK

EMPHASIS = {"em": "Emph", "strong": "Strong", "s": "Strikeout"}
LINE_LENGTH = 80  # characters
ALIGNMENTS = {"text-align:center": "AlignCenter", "text-align:right": "AlignRight"}
# What XML forbids, and what only the font of the PDF that it came from could show.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\uf8ff\ufdd0-\ufdef\ufeff\ufffe\uffff]")
UNSPACED = re.compile(f"[{CJK}\u3001-\u303f\uff01-\uff65](?<![\uac00-\ud7af])")


def node(kind: str, *content: object) -> Json:
    return {"t": kind, "c": content[0] if len(content) == 1 else list(content)} if content else {"t": kind}


def attributes(style: str = "", anchor: str = "") -> list[object]:
    """A style is a class in EPUB and PDF, and a named style in Word."""
    return [anchor, [style] if style else [], []]


def printable(words: str) -> str:
    return UNPRINTABLE.sub("\ufffd", words)


def text(words: str) -> Json:
    return node("Str", printable(words))


def div(style: str, blocks: list[Json]) -> Json:
    return node("Div", attributes(style), blocks)


def span(style: str, inlines: list[Json], anchor: str = "") -> Json:
    return node("Span", attributes(style, anchor), inlines)


def link(inlines: list[Json], address: str) -> Json:
    return node("Link", attributes(), inlines, [address, ""])


def mathml_of(latex: str, display: bool) -> str:
    """Empty for a formula that KaTeX refuses."""
    found = re.search(r"(?s)<math.*</math>", typeset(latex, display).html)
    return found[0] if found else ""


def bullets_or_letters(items: list[list[Json]]) -> Json:
    """Markdown has no lettered list, so a quiz's options come as bullets that begin (A), (B) and so on."""
    firsts = [item[0]["c"][0] for item in items if item and item[0]["t"] in ("Plain", "Para") and item[0]["c"]]
    letters = [first["c"][:4] for first in firsts if first["t"] == "Str"]
    if letters != [f"({chr(ord('A') + index)}) " for index in range(len(items))]:
        return node("BulletList", items)
    for first in firsts:
        first["c"] = first["c"][4:]
    return node("OrderedList", [1, node("UpperAlpha"), node("TwoParens")], items)


class PandocTree:
    def __init__(self, manuscript: Manuscript, *, plain_headings: bool = False) -> None:
        self.manuscript = manuscript
        self.language = manuscript.language if LANGUAGE_TAG.fullmatch(manuscript.language) else "en"
        self.plain_headings = plain_headings
        self.warnings = manuscript.warnings
        self.formulas: list[Json] = []
        self.images: list[tuple[Json, Picture]] = []
        self.contents: list[Json] = []
        self.title = self.line(manuscript.document.title)
        self.description = self.blocks(parsed(manuscript.description))
        self.byline = [div("byline", [node("Para", [text(line)])]) for line in manuscript.byline]
        self.notices = [div("notice", [node("Para", [text(said)])]) for said in manuscript.notices]
        if any(flag.kind == "background" for flag in manuscript.document.flags):  # the colophon is too late to say so
            self.notices.append(div("notice", [node("Para", [text(f"† {manuscript.label('flag_background')}")])]))
        self.body = [block for part in manuscript.parts for block in self.part(part)]
        self.body += self.listing("notes", self.notes()) + self.listing("references", self.works())
        self.body += [block for part in manuscript.closing("colophon") for block in self.part(part)]

    def drawn_text(self) -> str:
        drawings = "".join(one.data.decode(errors="ignore") for _, one in self.images if one.name.endswith(".svg"))
        return "".join(re.findall(r">([^<>]+)</t(?:ext|span)>", drawings))

    def give_up(self, formula: Json) -> None:
        latex = formula["c"][1]
        self.warnings.append(f"This formula could not be typeset, and is shown as LaTeX: {latex[:80]}")
        formula.update(node("Code", attributes(), " ".join(latex.split())))

    def leave_out(self, image: Json, picture: Picture) -> None:
        self.warnings.append(f"The image {picture.alt or picture.name} could not be read, and was left out.")
        image.update(node("Emph", [text(picture.alt)]))

    def part(self, part: Part) -> list[Json]:
        match part:
            case Heading():
                number = [span("number", [text(part.number)]), text(" ")] if part.number else []
                words, anchor = self.heading(part.markdown), ""
                if part.level == 1:
                    anchor = f"part-{len(self.contents)}"
                    self.contents.append(node("Para", [link([text(part.plain)], f"#{anchor}")]))
                return [
                    node("Header", part.level, attributes("" if part.listed else "unlisted", anchor), number + words)
                ]
            case Prose():
                blocks = self.blocks(parsed(part.markdown), part.top)
                return [div(part.style, blocks)] if part.style else blocks
            case Box():
                title = [div("box-title", [node("Para", self.line(part.title))])] if part.title else []
                return [div(part.style, title + self.blocks(parsed(part.markdown), 4))]
            case Picture():
                image = node("Image", attributes(), [text(part.alt)], [part.name, ""])
                self.images.append((image, part))
                return [div(part.style, [node("Para", [image])])]

    def notes(self) -> Iterator[list[Json]]:
        """Neighbours that would read the same share one note. A numeric style's are in the order of their works."""
        book, work_of = self.manuscript, self.manuscript.work_of
        listed = sorted(book.reference_list(), key=lambda one: work_of(one).place if work_of(one).label else 0)
        for pieces, run in groupby(listed, key=lambda one: note(one, work_of(one), with_quotes=book.is_paraphrase)):
            first, *others = run
            shown = "" if work_of(first).label else f"{first.number}" + (f"–{others[-1].number}" if others else "")
            numbers = [span("reference-number", [text(shown)], f"ref-{first.number}")]
            yield numbers + [span("", [], f"ref-{one.number}") for one in others] + self.pieces(pieces)

    def works(self) -> Iterator[list[Json]]:
        return (self.pieces([work.label, work.entry])[1:] for work in self.manuscript.works())

    def pieces(self, pieces: list[str]) -> list[Json]:
        lines = ([one for one in parsed(piece, inline=True) if one.type != "citation"] for piece in pieces if piece)
        return [inline for line in lines for inline in (text(" "), *self.inlines(line))]

    def listing(self, name: str, lines: Iterable[list[Json]]) -> list[Json]:
        entries = [node("Para", line) for line in lines]
        return [*self.part(Heading(1, self.manuscript.label(name))), div(name, entries)] if entries else []

    def line(self, markdown: str) -> list[Json]:
        return self.inlines(parsed(markdown, inline=True))

    def heading(self, markdown: str) -> list[Json]:
        if self.plain_headings:
            return [text(plain_text(markdown) or "–"), *self.marks(CITATION_MARK.findall(markdown))]
        return self.line(markdown)

    def blocks(self, nodes: Iterable[Node], top: int = 3) -> list[Json]:
        return [self.block(one, top) for one in nodes]

    def block(self, one: Node, top: int) -> Json:
        match one.type:
            case "heading" if plain_text(one.children[0].content):
                return node("Header", heading_level(one, top), attributes(), self.heading(one.children[0].content))
            case "paragraph" | "heading":
                return node("Plain" if one.hidden else "Para", self.inlines(one.children[0].children))
            case "math_block":
                return node("Para", [self.formula(one.content, display=True)])
            case "fence" | "code_block":
                return node("CodeBlock", attributes(code_language(one)), printable(one.content.rstrip()))
            case "blockquote":
                return node("BlockQuote", self.blocks(one.children, top))
            case "bullet_list":
                return bullets_or_letters([self.blocks(item.children, top) for item in one.children])
            case "ordered_list":
                numbering = [int(one.attrs.get("start", 1)), node("Decimal"), node("Period")]
                return node("OrderedList", numbering, [self.blocks(item.children, top) for item in one.children])
            case "table":
                return self.table([row.children for part in one.children for row in part.children])
        return node("HorizontalRule")

    def table(self, rows: list[list[Node]]) -> Json:
        def cell(one: Node) -> list[object]:
            return [attributes(), node("AlignDefault"), 1, 1, [node("Plain", self.inlines(one.children[0].children))]]

        # Word would make a wide table's columns equal, whatever they hold.
        lengths = [max(len(one.children[0].content) for one in column) + 4 for column in zip(*rows, strict=True)]
        shares = [length**0.6 / sum(one**0.6 for one in lengths) for length in lengths]
        columns = [
            [
                node(ALIGNMENTS.get(str(one.attrs.get("style")), "AlignLeft")),
                node("ColWidth", share) if sum(lengths) > LINE_LENGTH else node("ColWidthDefault"),
            ]
            for one, share in zip(rows[0], shares, strict=True)
        ]
        head, *body = [[attributes(), [*map(cell, row)]] for row in rows]
        parts = [attributes(), [head]], [[attributes(), 0, [], body]], [attributes(), []]
        return node("Table", attributes(), [None, []], columns, *parts)

    def inlines(self, nodes: Sequence[Node]) -> list[Json]:
        found: list[Json] = []
        for is_mark, run in groupby(nodes, key=lambda one: one.type == "citation"):
            alike = [one for one in run if one.content or one.type != "text"]
            found += self.marks([one.content for one in alike]) if is_mark else map(self.inline, alike)
        return found

    def inline(self, one: Node) -> Json:
        match one.type:
            case "em" | "strong" | "s":
                return node(EMPHASIS[one.type], self.inlines(one.children))
            case "link" if address := web_address(one):
                return link(self.inlines(one.children), address)
            case "link" | "image":
                return span("", self.inlines(one.children))
            case "math_inline":
                return self.formula(one.content, display=one.meta["display"])
            case "code_inline":
                return node("Code", attributes(), printable(one.content))
            case "softbreak":
                before = one.previous_sibling
                return text("" if before and before.type == "text" and UNSPACED.match(before.content[-1:]) else " ")
            case "hardbreak":
                return node("LineBreak")
        return text(one.content)

    def formula(self, latex: str, *, display: bool) -> Json:
        self.formulas.append(node("Math", node("DisplayMath" if display else "InlineMath"), printable(latex)))
        return self.formulas[-1]

    def mark_text(self, number: int) -> str:
        """A numeric style numbers its works, so a note's own number would be read as another work's."""
        work = self.manuscript.work_of(reference := self.manuscript.cited[number])
        page = page_name(reference.source, reference.citations[-1].page, self.language)
        shown = ", ".join(filter(None, [str(work.place), page])) if work.label else str(number)
        return shown.replace(" ", "\u00a0")

    def marks(self, citation_ids: list[str]) -> list[Json]:
        cited = {mark: self.manuscript.cite(mark) for mark in citation_ids}
        numbers: list[Json] = []
        shown = {(self.mark_text(number), caution): number for number, caution in filter(None, cited.values())}
        for (words, caution), number in shown.items():
            separator = ", " if all(one.isdigit() for one, _ in shown) else "; "
            numbers += [text(separator if numbers else "["), link([text(words)], f"#ref-{number}")]
            if caution:
                numbers.append(span("caution", [text(f"\u00a0{caution}")]))
        marks = [span("cite", [node("Superscript", [*numbers, text("]")])])] if numbers else []
        return marks + [text(f"[^{mark}]") for mark, known in cited.items() if not known]
