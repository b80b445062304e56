"""The blocks of a chapter: the templates, and the rules that a model's plan is held to."""

from typing import Annotated, Any

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from tutorgraph.state.blocks import Block
from tutorgraph.state.bounds import MEDIUM, SHORT
from tutorgraph.state.content import BLOCK_TYPES
from tutorgraph.state.record import Record

DEPTH_SCALE = {"brief": 0.5, "standard": 1.0, "deep": 1.6}
MAX_BLOCKS = 20
SUMMARY_WORDS = 150
IN_EVERY_CHAPTER = ("key_terms",)
TEMPLATES: dict[str, list[tuple[str, str, int]]] = {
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
    type: Annotated[str, Field(json_schema_extra=lambda schema: schema.update(enum=[*BLOCK_TYPES]))]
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
    default, least, most = BLOCK_TYPES[planned.type].size
    size = min(max(planned.size or default, least), most)
    words = round(size * (1 if planned.type == "callout" else DEPTH_SCALE[depth]))
    amount = {"words": words} if BLOCK_TYPES[planned.type].is_prose else {"count": size}
    return Block.model_validate(planned.model_dump(exclude={"size"}) | amount)


def template_blocks(content_type: str, depth: str) -> list[Block]:
    template = TEMPLATES.get(content_type, TEMPLATES["theory"])
    return with_ending([sized(PlannedBlock(type=kind, role=role, size=size), depth) for kind, role, size in template])


def planned_blocks(plan: BlockPlan, depth: str) -> list[Block]:
    """The first entries of known types, led by a section if they hold none. Empty if none is of use."""
    blocks = []
    for planned in plan.blocks[:MAX_BLOCKS]:
        planned.type = planned.type.strip().lower()
        if planned.type in BLOCK_TYPES:
            blocks.append(sized(planned, depth))
    if blocks and all(block.type != "section" for block in blocks):
        blocks.insert(0, sized(PlannedBlock(type="section", role="core", size=1700), depth))
    return blocks and with_ending(blocks)


def with_ending(blocks: list[Block]) -> list[Block]:
    """Every chapter's teaching closes with a summary and exercises, and its terms go to the glossary."""
    exercises = next(
        (one for one in blocks if one.type == "exercises"), sized(PlannedBlock(type="exercises"), "standard")
    )
    kept = [one for one in blocks if one.type == "section" or (one.role != "summary" and one.type != "exercises")]
    taught = max(place for place, block in enumerate(kept, 1) if not block.reviews)
    summary = Block(type="text", role="summary", words=SUMMARY_WORDS)
    given = {block.type for block in kept}
    added = [sized(PlannedBlock(type=kind), "standard") for kind in IN_EVERY_CHAPTER if kind not in given]
    return [*kept[:taught], summary, exercises, *kept[taught:], *added]
