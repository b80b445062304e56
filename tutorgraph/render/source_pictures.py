"""Where the sources' own pictures stand in the text, and the words under each. Every output asks here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tutorgraph.blocks.figure import Figure
from tutorgraph.render.exports.gfm import escape
from tutorgraph.render.labels import label
from tutorgraph.render.references import References, page_name
from tutorgraph.sources.crops import image_file, make_crops
from tutorgraph.state.passages import Image, Passage, Source
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.prose import top_blocks

PLACED = re.compile(r"^!\[[^\]\n]*\]\(([\w.-]+)\)((?: ?\[\^[\w-]+\])*) *$", re.MULTILINE)


@dataclass(frozen=True)
class SourcePicture:
    image: Image
    file: Path | None  # None if it is left out, or lost
    caption: str  # Markdown, like the two below
    credit: str
    transcription: str


class SourcePictures:
    def __init__(self, references: References) -> None:
        self.references, self.document = references, references.document
        passages = self.document.passages
        self.known = {image.asset: (image, passage) for passage in passages.values() for image in passage.images}
        typed = [block.markdown for block in self.document.blocks() if block.origin == "user"]
        self.own = {found[1]: found[0][2 : found[0].index("]")] for text in typed for found in PLACED.finditer(text)}
        self.following: dict[str, list[str]] = {}  # a citation's id -> the figures that nothing else places
        self.lost: list[str] = []
        texts = [block.markdown for block in self.document.blocks() if block.kind.is_prose] if self.known else []
        taken = {match[1] for text in texts for match in PLACED.finditer(text)}
        taken |= {block.data.asset for block in self.document.blocks() if isinstance(block.data, Figure)}
        for mark in (mark for text in texts for mark in CITATION_MARK.findall(text)):
            passage = passages.get(citation.passage) if (citation := references.citations.get(mark)) else None
            # A formula or a scanned page is seen with its passage, when the citation is opened.
            for image in passage.images if passage else ():
                if image.asset not in taken and image.kind in ("figure", "table"):
                    self.following.setdefault(mark, []).append(image.asset)
                    taken.add(image.asset)
        if self.document.pictures:
            make_crops(image for image, _ in self.known.values())

    def split(self, markdown: str) -> Iterator[str | SourcePicture]:
        """Yield the text, parted where its pictures go."""
        if "![" not in markdown and not any(mark in self.following for mark in CITATION_MARK.findall(markdown)):
            yield markdown
            return
        text: list[str] = []
        due: list[str] = []
        parts = [*top_blocks(markdown), ("end", "")]
        for place, (kind, part) in enumerate(parts):
            pictures: list[SourcePicture | None] = []
            # A formula, list or table stays with the words that lead up to it, and a caption with its figure.
            if kind == "end" or (kind in ("paragraph_open", "heading_open") and CITATION_MARK.sub("", part).strip()):
                pictures, due = [self.picture(asset) for asset in due], []
            due += [asset for mark in CITATION_MARK.findall(part) for asset in self.following.pop(mark, [])]
            if placed := PLACED.fullmatch(part):
                caption = ""
                if placed[1] in self.known and is_caption(parts[place + 1][1], self.known[placed[1]][0]):
                    caption, parts[place + 1] = parts[place + 1][1], ("caption", "")
                pictures, part = [*pictures, self.picture(placed[1], caption, placed[2])], ""
            elif asset := next((one for one in due if is_caption(part, self.known[one][0])), None):
                due.remove(asset)
                pictures, part = [*pictures, self.picture(asset, caption=part)], ""
            if text and (any(pictures) or kind == "end"):
                yield "\n\n".join(text)
                text = []
            yield from filter(None, pictures)
            text += [part] if part else []

    def of_figure(self, figure: Figure, name: str) -> SourcePicture | None:
        """Return the source's picture that a figure block chose, under the block's own name and caption."""
        return self.picture(figure.asset, f"**{name}**{label(self.document.language, 'colon')}{figure.caption}")

    def picture(self, asset: str, caption: str = "", marks: str = "") -> SourcePicture | None:
        if asset not in self.known:
            return self.own_picture(asset) if asset in self.own else None
        (image, passage), language = self.known[asset], self.document.language
        file = image_file(image) if self.document.pictures else None
        if self.document.pictures and not file:
            self.lost.append(f"The image {image.alt or image.caption or asset} is no longer stored, and was left out.")
        if not file and image.kind == "figure" and not caption:
            return None
        credit = label(language, "picture_credit" if file else "picture_left_out", source=self.origin(image, passage))
        return SourcePicture(image, file, caption or image.caption or image.alt, credit + marks, self.labelled(image))

    def own_picture(self, asset: str) -> SourcePicture | None:
        """Return a picture from the user's own text, which needs no credit."""
        if not (file := image_file(image := Image(asset, self.own[asset]))):
            self.lost.append(f"The image {image.alt or asset} is no longer stored, and was left out.")
        return SourcePicture(image, file, image.alt, "", "") if file else None

    def labelled(self, image: Image) -> str:
        return image.transcription and f"*{label(self.document.language, 'transcription')}*\n\n{image.transcription}"

    def origin(self, image: Image, passage: Passage) -> str:
        source = self.references.sources.get(passage.source, Source(passage.source))
        authors = " & ".join(source.authors) if len(source.authors) < 3 else f"{source.authors[0]} et al."
        authors = re.sub("[{}]", "", authors)  # they only keep a name whole
        page = page_name(source, image.page or passage.page, self.document.language)
        return escape(", ".join(filter(None, [authors, str(source.year or ""), source.source, page])))


def is_caption(paragraph: str, image: Image) -> bool:
    """Marks and escapes may have been added to it."""
    letters = re.findall(r"\w", image.caption)
    return bool(letters) and re.findall(r"\w", CITATION_MARK.sub("", paragraph)) == letters
