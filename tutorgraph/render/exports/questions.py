"""A book's quizzes and exercises by chapter, as a learning platform takes them. The texts are HTML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.blocks.code import Code
from tutorgraph.blocks.exercises import Exercises, Subquestion
from tutorgraph.blocks.interactive import Interactive
from tutorgraph.blocks.quiz import Quiz
from tutorgraph.errors import InputError
from tutorgraph.render.exports.fields import html_field, sources
from tutorgraph.render.exports.gfm import escape
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.pictures import Picture, drawings
from tutorgraph.render.exports.tree import printable
from tutorgraph.render.layout import laid_out, mention
from tutorgraph.render.plain import plain_text
from tutorgraph.sources.crops import asset_path
from tutorgraph.state.blocks import Block
from tutorgraph.state.changes import body
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.markup import bullets, fenced, paragraphs

TOLERANCE = Decimal("0.01")
EXACT_BELOW = 10_000  # a whole number under this is a count or a year


@dataclass
class BankItem:
    """Multiple choice if it has options, numeric if it has a value, and otherwise an essay."""

    name: str
    text: str
    feedback: str
    hint: str = ""
    options: Sequence[str] = ()
    answer: int = 0
    value: Decimal | None = None
    tolerance: Decimal = field(default_factory=Decimal)
    criteria: str = ""


class QuestionBank:
    def __init__(self, manuscript: Manuscript, scratch: Path, folder: str) -> None:
        """`folder` is what the platform wants before a picture's name."""
        self.manuscript, self.scratch, self.folder = manuscript, scratch, folder
        self.files: dict[str, bytes] = {}
        self.drawn: dict[str, Picture] = {}
        chapters = list(enumerate(body(manuscript.document), 1))
        blocks = [laid_out(chapter, number, manuscript.language) for number, chapter in chapters]
        self.figures = [one for some in blocks for one in some if one.type == "figure" and one.name and one.data]
        self.chapters = [
            (chapter.id, f"{number} {plain_text(chapter.title)}", items)
            for (number, chapter), some in zip(chapters, blocks, strict=True)
            if (items := [item for block in some for item in self.items(block, str(number))])
        ]
        if not self.chapters:
            raise InputError(f"This {manuscript.document.kind} has no quizzes or exercises. Try --format pdf or anki.")

    def items(self, block: Block, chapter: str) -> Iterator[BankItem]:
        name, data, html = self.manuscript.name(block, chapter), block.data, self.html
        if isinstance(data, Quiz):
            for number, one in enumerate(data.questions, 1):
                texts = self.asked(one.question), self.explained(one.explanation)
                yield BankItem(f"{name} ({number})", *texts, options=list(map(html, one.options)), answer=one.answer)
        elif isinstance(data, Exercises):
            for number, problem in enumerate(data.problems, 1):
                setting = problem.model_copy(update={"parts": []}).asked()
                for letter, part in problem.lettered():
                    value, tolerance, how = self.expected(part)
                    text = self.asked(paragraphs([setting, letter + part.question, how]))
                    worked = self.explained(part.worked(self.manuscript.language))
                    item = BankItem(f"{name} ({number}{letter.strip('() ')})", text, worked, html(problem.hint))
                    item.value, item.tolerance, item.criteria = value, tolerance, html(bullets(part.criteria))
                    yield item
        elif isinstance(data, Interactive):
            for number, task in enumerate(data.tasks, 1):
                text = paragraphs([data.instructions, *self.shown(block), data.plot_in_words(), task.question])
                yield BankItem(f"{name} ({number})", self.asked(text), self.explained(task.answer), html(task.hint))
        elif isinstance(data, Code) and data.solution:
            text = paragraphs([data.explanation, fenced(data.listing(self.manuscript.language), data.language)])
            yield BankItem(name, self.asked(text), html(fenced(data.solution, data.language)), html(data.hint))

    def expected(self, part: Subquestion) -> tuple[Decimal | None, Decimal, str]:
        """Return the number to enter, its tolerance, and what the student is told of them."""
        if len(part.result) != 1:
            return None, Decimal(), ""
        value, unit, label = Decimal(f"{part.result[0]:.12g}"), part.unit.strip(), self.manuscript.label
        is_exact = value == value.to_integral() and abs(value) < EXACT_BELOW
        if value and value.adjusted() < -2:  # Canvas keeps only four decimal places of an answer
            value, unit = value.scaleb(-value.adjusted()), f"$10^{{{value.adjusted()}}}$ {unit}".strip()
        how = [label("enter_exact" if is_exact else "enter_rounded"), unit and label("enter_unit", unit=unit)]
        return value, Decimal() if is_exact else abs(value) * TOLERANCE, " ".join(how).strip()

    def asked(self, markdown: str) -> str:
        """The book is not at hand, so a figure that the question names goes with it."""
        named = [one for figure in self.figures if mention(figure.name).search(markdown) for one in self.shown(figure)]
        return self.html(paragraphs([markdown, *named]))

    def explained(self, markdown: str) -> str:
        references = self.manuscript.references
        cited = map(references.describe, filter(None, map(references.citations.get, CITATION_MARK.findall(markdown))))
        images = [image for one in cited for image in one.passage.images if image.kind == "figure"]
        shown = (f"![{escape(plain_text(image.description))}]({image.asset})" for image in images)
        pictures = dict.fromkeys(shown) if self.manuscript.document.pictures else {}
        return self.asked(paragraphs([markdown, *pictures])) + sources(markdown, self.manuscript)

    def shown(self, block: Block) -> list[str]:
        pictures = {picture.name: picture for picture in drawings(block, self.manuscript.document)}
        self.drawn |= pictures
        own = {asset: block.name} if (asset := getattr(block.data, "asset", "")) else {}
        return [f"![{escape(alt)}]({name})" for name, alt in (own | {n: p.alt for n, p in pictures.items()}).items()]

    def html(self, markdown: str) -> str:
        return html_field(markdown, self.manuscript, self.address)

    def address(self, name: str) -> str | None:
        """Take a picture into the package. A drawing becomes a PNG where Typst is installed."""
        name = Path(name).name
        if picture := self.drawn.get(name):
            self.files[name] = picture.data
            if find_spec("typst"):
                from tutorgraph.render.exports.typesetter import Typesetter

                (self.scratch / name).write_bytes(self.files.pop(name))
                name, source = f"{name}.png", name
                self.files[name] = Typesetter(self.scratch).compile("alone", source, format="png", ppi=120)
        elif name in self.manuscript.pictures.known and asset_path(name).is_file():
            self.files[name] = asset_path(name).read_bytes()
        else:
            self.manuscript.warnings.append(f"The image {name} is not stored, so its description stands for it.")
            return None
        return self.folder + name


def add(parent: etree._Element, path: str, text: object = None, /, **attributes: str) -> etree._Element:
    """Add nested elements, named as in a/b/c, and return the innermost."""
    for tag in path.split("/"):
        parent = etree.SubElement(parent, tag)
    parent.text = None if text is None else printable(str(text))
    parent.attrib.update({name: printable(value) for name, value in attributes.items()})
    return parent


def serialized(root: etree._Element) -> bytes:
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
