"""One page's prose, and what is gathered while it is rendered: its citations, headings and text to search."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup, escape

from tutorgraph.render.labels import label
from tutorgraph.render.layout import FLAG
from tutorgraph.render.lessons import paragraph_anchor
from tutorgraph.render.originals import Originals
from tutorgraph.render.plain import plain_text, text_of
from tutorgraph.render.prose import ProseRenderer, Tokens
from tutorgraph.render.references import Reference, References
from tutorgraph.render.source_pictures import SourcePicture, SourcePictures
from tutorgraph.state.document import Citation
from tutorgraph.state.passages import Passage, Source
from tutorgraph.text.identifiers import slug
from tutorgraph.text.markup import one_line

MARK = Markup('<sup class="mark"><a class="cite {}" href="#ref_{}" data-citation="{}" aria-label="{}">{}</a></sup>')
FLAGGED = Markup('<sup class="flag {}" role="img" tabindex="0" title="{}" aria-label="{}">{}</sup>')
IMAGE = Markup('<img src="{}" alt="{}"{} loading="lazy">')
PICTURE = Markup('<figure class="picture of-{}" id="{}">{}<figcaption>{} <small>{}</small></figcaption>{}</figure>')


@dataclass
class Subheading:
    """A heading and the text under it."""

    anchor: str
    title: str
    level: int
    text: list[tuple[str, str]] = field(default_factory=list)  # each with the nearest anchor before it


class Page(ProseRenderer):
    def __init__(
        self,
        references: References,
        pictures: SourcePictures,
        originals: Originals,
        address: Callable[[str], str | None],
    ) -> None:
        """`address` publishes an asset."""
        super().__init__(references.document.language)
        self.references, self.pictures, self.address = references, pictures, address
        self.originals = originals
        self.quiet = ProseRenderer(self.language)
        self.cited: dict[int, Reference] = {}
        self.parts = [Subheading("", "", 1)]
        self.anchors: Counter[str] = Counter()
        self.last_anchor = ""

    def anchor(self, name: str) -> str:
        """Never holds an underscore, which the templates' own ids all do."""
        return self.unique(slug(name) or "part")

    def unique(self, base: str) -> str:
        self.anchors[base] += 1
        self.last_anchor = base if self.anchors[base] == 1 else f"{base}--{self.anchors[base]}"
        return self.last_anchor

    def begin(self, name: str, title: str, level: int) -> str:
        """Starts a part, and returns its anchor. Level 2 is listed in the contents."""
        anchor = self.anchor(name)
        if title:
            self.parts.append(Subheading(anchor, plain_text(title), level))
        return anchor

    def renderInline(self, tokens: Tokens, *rest: Any) -> str:
        self.parts[-1].text.append((self.last_anchor, text_of(tokens)))
        return super().renderInline(tokens, *rest)

    def listing(self, code: str, language: str) -> Markup:
        self.parts[-1].text.append((self.last_anchor, one_line(code)))
        return super().listing(code, language)

    def heading_open(self, tokens: Tokens, index: int, *_: Any) -> str:
        title = tokens[index + 1].content
        return f'<{tokens[index].tag} id="{self.begin(title, title, 3)}">'

    def paragraph_open(self, tokens: Tokens, index: int, *rest: Any) -> str:
        if only_marks(tokens[index + 1]):  # they belong to the formula, table or code above
            tokens[index].attrSet("class", "marks")
        elif not tokens[index].hidden:
            tokens[index].attrSet("id", self.unique(paragraph_anchor(tokens[index + 1].content)))
        elif tokens[index - 1].type != "list_item_open":
            return f'<span id="{self.unique(paragraph_anchor(tokens[index + 1].content))}"></span>'
        return self.renderToken(tokens, index, *rest)

    def list_item_open(self, tokens: Tokens, index: int, *rest: Any) -> str:
        if tokens[index + 1].hidden:  # in a tight list, the paragraph has no tag of its own
            tokens[index].attrSet("id", self.unique(paragraph_anchor(tokens[index + 2].content)))
        return self.renderToken(tokens, index, *rest)

    def html(self, markdown: str) -> Markup:
        return self.illustrated(markdown, super().html)

    def passage(self, passage: Passage) -> Markup:
        """What was transcribed is shown under its crop, and labelled."""
        markdown = passage.text
        for image in (image for image in passage.images if image.transcription):
            markdown = markdown.replace(f"{image.markdown}\n\n{image.transcription}", image.markdown)
            if image.kind == "page" and (scan := self.pictures.picture(image.asset)):
                return self.picture(replace(scan, transcription=self.pictures.labelled(image)))
        return self.illustrated(markdown, self.quiet.html)

    def illustrated(self, markdown: str, render: Callable[[str], Markup]) -> Markup:
        pieces = self.pictures.split(markdown)
        return Markup().join(render(one) if isinstance(one, str) else self.picture(one) for one in pieces)

    def picture(self, picture: SourcePicture) -> Markup:
        image, shown = picture.image, Markup()
        if picture.file:
            # A crop's type is shown at about the size of the page's own.
            width = Markup(' width="{:.0f}"').format(1.7 * (image.box[2] - image.box[0])) if image.box else ""
            shown = IMAGE.format(self.address(image.asset), plain_text(image.description), width)
        anchor = self.unique(paragraph_anchor(picture.caption))
        words = (self.line(picture.caption), self.line(picture.credit), self.quiet.html(picture.transcription))
        return PICTURE.format(image.kind, anchor, shown, *words)

    def citation(self, tokens: Tokens, index: int, *_: Any) -> str:
        mark = tokens[index].content
        if mark in (f"{FLAG}background", f"{FLAG}unchecked"):
            meaning = label(self.language, mark.replace("-", "_"))
            return str(FLAGGED.format(mark, meaning, meaning, "†" if mark.endswith("background") else "?"))
        if not (citation := self.references.citations.get(mark)):
            return str(escape(f"[^{mark}]"))  # it only looks like one, as a class of characters does
        described = self.references.describe(citation)
        reference = self.cited.setdefault(described.number, described)
        reference.citations.append(citation)
        number, verdict = reference.number, shown_verdict(citation)
        name = f"{label(self.language, 'citation', number=number)}, {label(self.language, verdict)}"
        return str(MARK.format(verdict, number, citation.id, name, number))

    def by_source(self) -> dict[Source, dict[tuple[str, ...], list[Reference]]]:
        """The references by source, in the order of the citation style, and within it by place."""
        grouped: dict[Source, dict[tuple[str, ...], list[Reference]]] = {}
        for one in sorted(self.cited.values(), key=lambda one: (self.references.works[one.source.source], one.number)):
            grouped.setdefault(one.source, {}).setdefault((one.place, *one.cautions), []).append(one)
        return grouped

    def evidence(self) -> dict[str, dict[str, object]]:
        """What the script needs to open each citation."""
        return {
            one.id: {"number": number, "verdict": shown_verdict(one), "quote": one.quote}
            | ({} if one.verdict == "supported" else {"claim": one.claim})
            | self.as_printed(one)
            for number, reference in self.cited.items()
            for one in reference.citations
        }

    def as_printed(self, citation: Citation) -> dict[str, object]:
        crops = [
            {"src": src, "width": round(image.box[2] - image.box[0]), "page": self.originals.page_of(citation, image)}
            for image in self.originals.crops(citation)
            if (src := self.address(image.asset))
        ]
        return {
            key: value for key, value in {"crops": crops, "original": self.originals.link(citation)}.items() if value
        }

    def search_entries(self) -> list[tuple[str, str, str, list[tuple[str, str]]]]:
        """Each part's anchor, title, the section that it lies within, and paragraphs."""
        entries, section = [], ""
        for part in self.parts:
            section = part.title if part.level == 2 else section
            entries.append((part.anchor, part.title, section, [one for one in part.text if one[1]]))
        return entries


def shown_verdict(citation: Citation) -> str:
    return "doubtful" if citation.doubtful and citation.verdict == "unchecked" else citation.verdict


def only_marks(inline: Token) -> bool:
    return all(token.type == "citation" or not token.content.strip() for token in inline.children or [])
