"""What a citation shows of its PDF: a crop of the quoted lines and, on request, a link to the page."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from tutorgraph.render.plain import plain_text
from tutorgraph.render.references import References, page_name
from tutorgraph.sources.crops import asset_path, make_crops
from tutorgraph.sources.quoted_lines import quote_crops
from tutorgraph.state.document import Citation
from tutorgraph.state.passages import Image
from tutorgraph.text.identifiers import slug

PICTURE = re.compile(r"!\[\w+\]\([\w.]+\)")


class Originals:
    def __init__(self, references: References) -> None:
        self.references, self.document = references, references.document
        self.paths = {
            source: original_path(source, pdf)
            for source, pdf in self.document.originals.items()
            if asset_path(pdf).is_file()
        }
        self.files = {path: asset_path(self.document.originals[source]) for source, path in self.paths.items()}
        make_crops(image for citation in self.document.citations for image in self.crops(citation))

    def crops(self, citation: Citation) -> list[Image]:
        source = self.references.sources.get(citation.source)
        if not (self.document.pictures and source and source.pdf and citation.page):
            return []
        return located(source.pdf, citation.page, citation.quote)

    def page_of(self, citation: Citation, image: Image) -> str:
        return page_name(self.references.sources[citation.source], image.page, self.document.language)

    def link(self, citation: Citation) -> str:
        return f"{self.paths[citation.source]}#page={citation.page or 1}" if citation.source in self.paths else ""


def original_path(source: str, pdf: str) -> str:
    return f"originals/{slug(PurePosixPath(source).stem)}-{slug(pdf, 6)}.pdf"


@lru_cache(maxsize=16384)  # a book is published again after every chapter
def located(pdf: str, page: int, quote: str) -> list[Image]:
    return quote_crops(pdf, page, plain_text(PICTURE.sub("", quote)))
