"""The numbers that stand for citations, and what each number refers to."""

from dataclasses import dataclass, field
from functools import cached_property

from tutorgraph.errors import InputError, RunFailed
from tutorgraph.render.labels import label
from tutorgraph.render.works import DEFAULT_STYLE, Work, works
from tutorgraph.state.document import Citation, Document
from tutorgraph.state.passages import Passage, Source

KIND_LABELS = {"abstract": "abstract_only", "computation": "computation"}


def numbering(document: Document) -> dict[str, int]:
    """Passage id -> its number, in order of first use."""
    passages = dict.fromkeys(citation.passage for citation in document.citations)
    return {passage: number for number, passage in enumerate(passages, 1)}


def page_name(source: Source, page: int | None, language: str) -> str:
    """Name a page by the number that is printed on it."""
    if not page:
        return ""
    printed = source.page_labels[page - 1] if 0 < page <= len(source.page_labels) else page
    return label(language, "slide" if source.source.lower().endswith(".pptx") else "page", page=printed)


@dataclass
class Reference:
    number: int
    passage: Passage
    source: Source
    place: str  # the page and heading
    cautions: list[str]
    citations: list[Citation] = field(default_factory=list)  # those met so far


class References:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.numbers = numbering(document)
        self.citations = {citation.id: citation for citation in document.citations}
        self.sources = {source.source: source for source in document.sources}
        self.warnings: list[str] = []

    @cached_property
    def works(self) -> dict[str, Work]:
        """Return each cited source's entry. A book that is still being written is spared Pandoc."""
        document = self.document
        names = dict.fromkeys(citation.source for citation in document.citations)
        cited = [self.sources.get(name, Source(name)) for name in names]
        style = None if document.status == "running" else document.citation_style or DEFAULT_STYLE
        try:
            return works(cited, style, document.language)
        except (InputError, RunFailed) as error:
            self.warnings.append(f"The references are in no citation style. {error}")
            return works(cited, None, document.language)

    def describe(self, citation: Citation) -> Reference:
        language = self.document.language
        quote_alone = Passage(citation.passage, citation.source, citation.quote)
        passage = self.document.passages.get(citation.passage, quote_alone)
        source = self.sources.get(citation.source, Source(citation.source))
        place = [page_name(source, citation.page, language)] if citation.page else []
        place += [citation.time] if citation.time else []
        place += [heading for heading in passage.headings[-1:] if heading != source.title]
        transcribed = "transcribed" if any(image.transcription for image in passage.images) else None
        cautions = filter(None, [KIND_LABELS.get(passage.kind), transcribed, "retracted" if source.retracted else None])
        number = self.numbers[citation.passage]
        return Reference(number, passage, source, " · ".join(place), [label(language, key) for key in cautions])
