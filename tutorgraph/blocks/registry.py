"""Every type of block. A new one is a module here, its line below, a prompt in each language and a template."""

from tutorgraph.blocks import (  # noqa: F401
    animation,
    callout,
    code,
    exercises,
    figure,
    flash_cards,
    interactive,
    key_terms,
    quiz,
    section,
    text,
    timeline,
)
from tutorgraph.state.blocks import Block
from tutorgraph.state.content import BLOCK_TYPES

__all__ = ["BLOCK_TYPES", "block_markdown"]


def block_markdown(block: Block, language: str, *, answers: bool = True) -> str:
    return block.data.markdown(language, answers) if block.data else block.markdown
