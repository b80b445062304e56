"""The blocks of a chapter: the templates, and the rules that a model's plan is held to."""

from typing import Annotated, Any, get_args

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from tutorgraph.state.blocks import PROSE, Block, BlockType
from tutorgraph.state.bounds import MEDIUM, SHORT
from tutorgraph.state.record import Record

DEPTH_SCALE = {"brief": 0.5, "standard": 1.0, "deep": 1.6}
MAX_BLOCKS = 12
# The default, least and most of words or, for quizzes and cards, of items.
SIZES = {
    "section": (1200, 200, 2500),
    "text": (200, 40, 800),
    "callout": (70, 30, 200),
    "quiz": (3, 1, 8),
    "flash_cards": (5, 1, 12),
}
TEMPLATES: dict[str, list[tuple[BlockType, str, int]]] = {
    "theory": [
        ("section", "introduction", 1200),
        ("figure", "diagram", 0),
        ("section", "deep_dive", 1600),
        ("callout", "key_idea", 0),
        ("code", "example", 0),
        ("section", "synthesis", 800),
        ("quiz", "", 3),
        ("flash_cards", "", 5),
    ],
    "derivation": [
        ("section", "setup", 1400),
        ("animation", "", 0),
        ("section", "formal_proof", 1200),
        ("code", "verify", 0),
        ("callout", "insight", 0),
        ("section", "interpretation", 1000),
        ("quiz", "", 2),
    ],
    "history": [
        ("section", "context", 1200),
        ("timeline", "", 0),
        ("section", "narrative", 1500),
        ("figure", "illustration", 0),
        ("callout", "connection", 0),
        ("section", "analysis", 1000),
        ("quiz", "", 2),
    ],
    "practice": [
        ("section", "brief", 1000),
        ("quiz", "easy", 3),
        ("code", "scaffold", 0),
        ("section", "walkthrough", 1200),
        ("interactive", "", 0),
        ("quiz", "hard", 3),
        ("callout", "common_pitfall", 0),
    ],
    "concept": [
        ("section", "definition", 1400),
        ("figure", "mindmap", 0),
        ("section", "examples", 1200),
        ("flash_cards", "", 5),
        ("callout", "common_pitfall", 0),
        ("figure", "comparison", 0),
        ("quiz", "", 3),
    ],
}


class PlannedBlock(Record):
    type: Annotated[str, Field(json_schema_extra={"enum": list(get_args(BlockType))})]
    role: Annotated[str, SHORT] = ""
    size: int = 0
    title: Annotated[str, SHORT] = ""
    focus: Annotated[str, MEDIUM] = ""
    headings: Annotated[list[int], Field(json_schema_extra={"maxItems": 60})] = []  # of the sources, by number


def forgiving(entry: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """One odd entry should not cost the whole plan."""
    try:
        return validate({key: value for key, value in entry.items() if value} if isinstance(entry, dict) else entry)
    except ValidationError:
        return PlannedBlock(type="unknown")


class BlockPlan(Record):
    blocks: list[Annotated[PlannedBlock, WrapValidator(forgiving)]] = Field(
        min_length=1, json_schema_extra={"maxItems": MAX_BLOCKS}
    )


def sized(planned: PlannedBlock, depth: str) -> Block:
    default, least, most = SIZES.get(planned.type, (0, 0, 0))
    size = min(max(planned.size or default, least), most)
    words = round(size * (1 if planned.type == "callout" else DEPTH_SCALE[depth]))
    amount = {"words": words} if planned.type in PROSE else {"count": size}
    return Block.model_validate(planned.model_dump(exclude={"size"}) | amount)


def template_blocks(content_type: str, depth: str) -> list[Block]:
    template = TEMPLATES.get(content_type, TEMPLATES["theory"])
    return [sized(PlannedBlock(type=kind, role=role, size=size), depth) for kind, role, size in template]


def planned_blocks(plan: BlockPlan, depth: str) -> list[Block]:
    """The first entries of known types, led by a section if they hold none. Empty if none is of use."""
    blocks = []
    for planned in plan.blocks[:MAX_BLOCKS]:
        planned.type = planned.type.strip().lower()
        if planned.type in get_args(BlockType):
            blocks.append(sized(planned, depth))
    if blocks and all(block.type != "section" for block in blocks):
        blocks.insert(0, sized(PlannedBlock(type="section", role="core", size=1700), depth))
    return blocks
