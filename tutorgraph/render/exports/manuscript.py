"""A document as it reads from cover to cover. Every linear format is written from this."""

from collections.abc import Iterator
from dataclasses import dataclass

from tutorgraph.blocks.animation import Animation
from tutorgraph.blocks.figure import Figure
from tutorgraph.blocks.registry import block_markdown
from tutorgraph.render.exports.gfm import WEB_ADDRESS, escape
from tutorgraph.render.exports.pictures import Picture, drawings, step_pictures
from tutorgraph.render.exports.student import QUESTIONS
from tutorgraph.render.glossary import Term, glossary
from tutorgraph.render.labels import label
from tutorgraph.render.layout import laid_out
from tutorgraph.render.notices import audit, byline, gap_name, omissions, provenance, shortcomings
from tutorgraph.render.overview import OVERVIEW
from tutorgraph.render.plain import plain_text
from tutorgraph.render.references import Reference, References
from tutorgraph.render.source_pictures import SourcePicture, SourcePictures
from tutorgraph.render.steps import marked_cells
from tutorgraph.render.works import Work
from tutorgraph.sources.crops import asset_path
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Book, Chapter, Report
from tutorgraph.text.markup import bullets, led_by, numbered, paragraphs, strong, table

CALLOUT_ROLES = ("key_idea", "insight", "connection", "common_pitfall")


@dataclass(frozen=True)
class Heading:
    level: int  # 1 for a chapter
    markdown: str
    number: str = ""
    listed: bool = True  # in the contents; "Quiz 2.1" would only crowd them

    @property
    def plain(self) -> str:
        return f"{self.number} {plain_text(self.markdown)}".strip()


@dataclass(frozen=True)
class Prose:
    markdown: str
    top: int = 3  # the level of its own highest headings
    style: str = ""  # or: figure-caption, questions, notice


@dataclass(frozen=True)
class Box:
    style: str  # objectives, callout or warning
    title: str
    markdown: str


Part = Heading | Prose | Picture | Box


class Manuscript:
    def __init__(self, document: Book | Report, paper: str = "a4") -> None:
        self.document, self.paper = document, paper
        self.language = document.language
        question = document.question if isinstance(document, Report) and document.question != document.title else ""
        self.description = document.description or question
        self.is_paraphrase = document.model is not None  # otherwise the text is its own quote
        self.references = References(document)
        self.cited: dict[int, Reference] = {}
        self.hints: list[Part] = []
        self.pictures = SourcePictures(self.references)
        self.warnings = self.references.warnings = self.pictures.lost
        self.byline, self.cover = byline(document), self.cover_picture()
        self.answers: list[Part] = []
        self.parts: list[Part] = []
        number = 0
        for chapter in document.chapters:
            number += chapter.id != OVERVIEW
            self.parts += self.chapter(chapter, "" if chapter.id == OVERVIEW else str(number))
        self.notices = provenance(document) + shortcomings(document)
        if terms := glossary(document) if isinstance(document, Book) else []:
            self.parts += [Heading(1, self.label("glossary")), Prose(bullets(map(self.entry, terms)))]
        for name, parts in (("hints", self.hints), ("answers", self.answers)):
            self.parts += [Heading(1, self.label(name)), *parts] if parts else []

    def label(self, key: str, **values: object) -> str:
        return label(self.language, key, **values)

    def closing(self, title: str) -> list[Part]:
        """Return the checking figures and what is left out, under the label `title`."""
        parts: list[Part] = [Prose(escape(said)) for said in audit(self.document)]
        if omitted := omissions(self.document):
            parts += [Heading(2, self.label("left_out"), listed=False), Prose(bullets(map(escape, omitted)))]
        return [Heading(1, self.label(title)), *parts] if parts else []

    def cover_picture(self) -> Picture | None:
        if not (name := self.document.front.cover):
            return None
        if (path := asset_path(name)).is_file():
            return Picture(path.name, path.read_bytes(), plain_text(self.document.title))
        self.warnings.append("The cover is no longer stored, and was left out.")
        return None

    def entry(self, term: Term) -> str:
        chapter = self.label("chapter_number", number=term.number)
        return f"{strong(term.term)} ({chapter}){self.label('colon')}{term.definition}"

    def cite(self, citation_id: str) -> tuple[int, str] | None:
        """A mark's number and its caution, if any. A writer calls this, so only what it wrote is ever listed."""
        if not (citation := self.references.citations.get(citation_id)):
            return None
        number = self.references.numbers[citation.passage]
        if number not in self.cited:
            self.cited[number] = self.references.describe(citation)
        self.cited[number].citations.append(citation)
        if citation.verdict == "unsupported":
            return number, self.label("mark_unsupported")
        return number, self.label("mark_doubtful") if citation.doubtful else ""

    def reference_list(self) -> list[Reference]:
        return [self.cited[number] for number in sorted(self.cited)]

    def work_of(self, reference: Reference) -> Work:
        return self.references.works[reference.source.source]

    def works(self) -> list[Work]:
        """Each entry ends with its files, by which the notes name it."""
        files: dict[Work, set[str]] = {}
        for reference in self.cited.values():
            name = escape(reference.source.source)
            is_named = WEB_ADDRESS.fullmatch(reference.source.source) or not reference.source.title
            files.setdefault(self.work_of(reference), set()).update([] if is_named else [f"({name})"])
        return [work._replace(entry=" ".join([work.entry, *sorted(files[work])])) for work in sorted(files)]

    def chapter(self, chapter: Chapter, number: str) -> Iterator[Part]:
        is_book = isinstance(self.document, Book)
        yield Heading(1, chapter.title, number if is_book else "")
        if chapter.objectives and is_book:
            yield Box("objectives", self.label("objectives"), bullets(chapter.objectives))
        for block in laid_out(chapter, int(number) if number and is_book else None, self.language):
            if block.status == "failed":
                yield Box("warning", "", escape(self.label("gap", name=gap_name(block, self.language))))
            elif block.status == "ready":
                yield from self.block(block, self.name(block, number), top=3 if is_book else 2)
        if not chapter.finished:
            yield Box("warning", "", self.label("notice_running"))

    def name(self, block: Block, chapter: str) -> str:
        """A task has no number of its own, so its chapter is what finds its solution in the answer key."""
        if block.data and not block.name and block.role == "scaffold" and block.data.answer_key(self.language):
            return f"{self.label('role_scaffold')} ({self.label('chapter_number', number=chapter)})"
        return block.name or block.kind.title_in(self.language)

    def block(self, block: Block, name: str, top: int) -> Iterator[Part]:
        data = block.data
        pictures = drawings(block, self.document)
        markdown = block_markdown(block, self.language, answers=False)
        plain_name = block.kind.title_in(self.language)
        titled = name + self.label("colon") + block.title if block.title not in ("", plain_name) else name
        if block.type == "callout":
            kind = self.label(f"role_{block.role}") if block.role in CALLOUT_ROLES else name
            pieces = list(self.pictures.split(markdown))
            text = "\n\n".join(piece for piece in pieces if isinstance(piece, str))
            yield Box("warning" if block.role == "common_pitfall" else "callout", block.title or kind, text)
            yield from (part for piece in pieces if not isinstance(piece, str) for part in shown(piece))
        elif isinstance(data, Figure) and (chosen := self.pictures.of_figure(data, name)):
            yield from shown(chosen)
        elif isinstance(data, Figure):
            yield from pictures
            if not pictures:
                yield Prose(data.in_words(self.language))
            lead = strong(name) + self.label("colon") if titled == name else strong(titled) + self.label("stop")
            yield Prose(lead + data.caption, style="figure-caption")
        elif isinstance(data, Animation):
            yield from (Heading(3, block.title or name, listed=False), Prose(data.caption))
            if any(step.rows for step in data.steps):
                yield Prose(self.steps_table(data))
                return
            for number in range(len(data.steps)):
                step = self.label("step", number=number + 1, total=len(data.steps))
                yield Prose(led_by(strong(step) + self.label("colon"), data.step_text(number)))
                yield from step_pictures(data, number, self.language)
        elif data and (key := data.answer_key(self.language)):
            yield Heading(2, titled, listed=False)
            yield from pictures
            yield Prose(markdown, style="questions")
            listed = numbered if block.kind.numbered else paragraphs
            for parts, texts in ((self.hints, data.hints()), (self.answers, key)):
                parts += [Heading(2, titled, listed=False), Prose(listed(texts))] if texts else []
        else:
            if title := block.title or (name if data and block.type != "code" else ""):
                yield Heading(2, title, listed=title != name and block.role != QUESTIONS)
            yield from pictures
            if data or not pictures:  # the concept map's words only repeat it
                yield from self.illustrated(markdown, 3 if title else top)

    def steps_table(self, animation: Animation) -> str:
        """One line for each step, and a column for each row of its state. What has just changed is bold."""
        states = [dict(marked_cells(animation.steps, number)) for number in range(len(animation.steps))]
        names = list(dict.fromkeys(name for state in states for name in state))
        lines = [[self.label("step_column"), self.label("what_happens"), *names]]
        for number, (step, state) in enumerate(zip(animation.steps, states, strict=True), 1):
            rows = (
                [strong(cell or "–") if is_new else cell or "–" for cell, is_new in state.get(name, [])]
                for name in names
            )
            said = f"{step.text} ${step.formula}$" if step.formula else step.text
            lines.append([str(number), said, *map(" · ".join, rows)])
        return table(lines)

    def illustrated(self, markdown: str, top: int) -> Iterator[Part]:
        for piece in self.pictures.split(markdown):
            yield from [Prose(piece, top)] if isinstance(piece, str) else shown(piece)


def shown(picture: SourcePicture) -> Iterator[Part]:
    if picture.file:
        yield Picture(picture.file.name, picture.file.read_bytes(), plain_text(picture.image.description), "captioned")
    yield Prose(" — ".join(filter(None, [picture.caption, picture.credit])), style="figure-caption")
    if picture.transcription:
        yield Prose(picture.transcription)
