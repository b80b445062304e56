"""What the templates need to know about a block or a book, worked out here so that they only lay it out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from tutorgraph.render import svg
from tutorgraph.render.figures import figure_svg, plot_svg, steps_svg
from tutorgraph.render.labels import labels
from tutorgraph.render.overview import body, concepts_taught, prerequisites
from tutorgraph.render.plain import plain_text
from tutorgraph.render.still import payload
from tutorgraph.state.blocks import PROSE, Animation, Block, Figure, Interactive, Slider
from tutorgraph.state.document import Book, Chapter, Report, TopicBlock
from tutorgraph.state.record import Record
from tutorgraph.state.spine import Concept
from tutorgraph.text.identifiers import slug
from tutorgraph.text.measures import count_tokens

TOKENS_A_MINUTE = 300
UNALPHABETIC = ("zh", "ja")


@dataclass
class Term:
    concept: Concept
    number: int  # of the chapter that teaches it
    chapter: Chapter
    anchor: str
    builds_on: list[Concept]


def structure(block: Block) -> Record | None:
    """None for prose, and for data that does not fit its shape: the block's Markdown is shown instead."""
    try:
        return payload(block)
    except ValueError:
        return None


def kind_name(block: Block, language: str) -> str:
    known = labels(language)
    return (block.type == "callout" and known.get(f"role_{block.role}")) or known[f"type_{block.type}"]


def both_widths(draw: Callable[..., str]) -> Markup:
    """Drawn for a desk and again for a phone, since a drawing that is only scaled down cannot be read."""
    try:
        wide, narrow = draw(width=svg.WIDE), draw(width=svg.NARROW)
    except ValueError:
        return Markup()
    return Markup(f'<div class="wide scrolls">{wide}</div><div class="narrow scrolls">{narrow}</div>')


def drawn(data: Figure | Animation | Interactive, language: str) -> Markup:
    """Empty if there is nothing that can be drawn."""
    if isinstance(data, Figure):
        return both_widths(partial(figure_svg, data, language))
    if isinstance(data, Animation):
        return both_widths(partial(steps_svg, data))
    return both_widths(partial(plot_svg, data.plot)) if data.plot else Markup()


def drawn_comparison(figure: Figure) -> Markup:
    """Empty if a cell holds a formula, code or a citation, which only a table can show."""
    if any(sign in cell for row in figure.rows for cell in row for sign in ("$", "\\", "`", "[^")):
        return Markup()
    try:
        return Markup(figure_svg(figure))
    except ValueError:
        return Markup()


def slider_step(slider: Slider) -> str:
    """A power of ten that gives a hundred or more stops, if the starting value is one of them."""
    span = slider.max - slider.min
    if not 1e-200 < span < 1e200:
        return "any"
    step = 10.0 ** math.floor(math.log10(span / 100))
    return f"{step:g}" if abs(math.remainder(slider.value - slider.min, step)) < step / 1e6 else "any"


def minutes(chapter: Chapter) -> int:
    return math.ceil(sum(count_tokens(block.markdown) for block in chapter.blocks) / TOKENS_A_MINUTE)


def glossary(book: Book) -> list[Term]:
    needed = prerequisites(book)
    terms = [
        Term(concept, number, chapter, where_taught(concept, chapter), needed[concept.id])
        for number, (chapter, concepts) in enumerate(zip(body(book), concepts_taught(book), strict=True), 1)
        for concept in concepts
    ]
    if book.language.startswith(UNALPHABETIC):  # the order of their code points means nothing to a reader
        return terms
    return sorted(terms, key=lambda term: plain_text(term.concept.label).casefold())


def where_taught(concept: Concept, chapter: Chapter) -> str:
    """The anchor of the block that stresses the term, else is titled by it, else uses it most."""
    name = concept.label.casefold()

    def claim(block: Block) -> tuple[bool, bool, int]:
        text = block.markdown.casefold()
        return f"*{name}*" in text, name in block.title.casefold(), text.count(name)

    best = max((block for block in chapter.blocks if block.type in PROSE), key=claim, default=None)
    return slug(best.id) if best and any(claim(best)) else ""


def subtopics(report: Report, parent: TopicBlock | None) -> list[TopicBlock]:
    if parent:
        return [topic for topic in report.topics if topic.parent_block_id == parent.id]
    known = {topic.id for topic in report.topics}
    return [topic for topic in report.topics if topic.parent_block_id not in known]


def has_lede(chapter: Chapter) -> bool:
    """Not if the summary is a quotation of the words straight after it."""
    opening = "".join(block.markdown[:1500] for block in chapter.blocks[:1])
    return bool(chapter.summary) and plain_text(chapter.summary) not in plain_text(opening)
