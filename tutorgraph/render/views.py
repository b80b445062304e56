"""What the templates need to know about a block or a book, worked out here so that they only lay it out."""

import math
from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from tutorgraph.render import svg
from tutorgraph.render.labels import labels
from tutorgraph.render.plain import plain_text
from tutorgraph.state.blocks import Block
from tutorgraph.state.content import Content
from tutorgraph.state.document import Chapter, Report, TopicBlock
from tutorgraph.state.drawings import Slider
from tutorgraph.text.measures import count_tokens

TOKENS_A_MINUTE = 300


def kind_name(block: Block, language: str) -> str:
    known = labels(language)
    return (block.type in ("callout", "code") and known.get(f"role_{block.role}")) or block.kind.title_in(language)


def both_widths(draw: Callable[..., str]) -> Markup:
    """Drawn for a desk and again for a phone, since a drawing that is only scaled down cannot be read."""
    try:
        wide, narrow = draw(width=svg.WIDE), draw(width=svg.NARROW)
    except ValueError:
        return Markup()
    return Markup(f'<div class="wide scrolls">{wide}</div><div class="narrow scrolls">{narrow}</div>' if wide else "")


def drawn(data: Content, language: str) -> Markup:
    """Empty if there is nothing that can be drawn."""
    return both_widths(partial(data.drawing, language))


def slider_step(slider: Slider) -> str:
    """A power of ten that gives a hundred or more stops, if the starting value is one of them."""
    span = slider.max - slider.min
    if not 1e-200 < span < 1e200:
        return "any"
    step = 10.0 ** math.floor(math.log10(span / 100))
    return f"{step:g}" if abs(math.remainder(slider.value - slider.min, step)) < step / 1e6 else "any"


def minutes(chapter: Chapter) -> int:
    return math.ceil(sum(count_tokens(block.markdown) for block in chapter.blocks) / TOKENS_A_MINUTE)


def subtopics(report: Report, parent: TopicBlock | None) -> list[TopicBlock]:
    if parent:
        return [topic for topic in report.topics if topic.parent_block_id == parent.id]
    known = {topic.id for topic in report.topics}
    return [topic for topic in report.topics if topic.parent_block_id not in known]


def shows_summary(chapter: Chapter) -> bool:
    """Not if the summary is a quotation of the words straight after it."""
    opening = "".join(block.markdown[:1500] for block in chapter.blocks[:1])
    return bool(chapter.summary) and plain_text(chapter.summary) not in plain_text(opening)
