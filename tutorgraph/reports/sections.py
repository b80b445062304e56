"""What is special to writing a section of a report: its prompt, the prompt's values, and the checks of its form."""

import re
from collections.abc import Callable

from tutorgraph.render.labels import label
from tutorgraph.state.blocks import Block
from tutorgraph.state.claims import MARK
from tutorgraph.state.content import Fault
from tutorgraph.state.jobs import BlockJob
from tutorgraph.state.topics import SECTION_WORDS

PROMPTS = {
    "introduction_of_report": "write_introduction",
    "comparison_table": "write_comparison",
    "conclusion": "write_conclusion",
    "limits": "write_limits",
}
LEAST_SHARE = 0.5  # of the words asked for: a section that has said its piece would only be padded


def prompt_for(block: Block) -> str:
    return PROMPTS.get(block.role, "write_findings")


def prompt_values(job: BlockJob, phrase: Callable[..., str]) -> dict[str, str]:
    """Return the values that a report's prompts add to those of every block. `said` may be long."""
    block = job.block
    role = phrase(f"conclude_{job.setting.mode}" if block.role == "conclusion" else f"role_{block.role}")
    notes = [role, phrase("thin") if is_thin(block) else ""]
    return {"role": " ".join(filter(None, notes)), "points": "; ".join(job.plan.objectives), "said": job.rework.said}


def is_thin(block: Block) -> bool:
    """Tell whether a section was shortened for lack of evidence."""
    return block.words < SECTION_WORDS.get(block.role, 0)


def with_notice(block: Block, language: str) -> str:
    """Return a finished section's text, led by a notice if its evidence is thin."""
    notice = f"*{label(language, 'thin_evidence')}*"
    return f"{notice}\n\n{block.markdown}" if is_thin(block) and notice not in block.markdown else block.markdown


def form_faults(draft: Block, language: str) -> list[Fault]:
    """Check what makes the modes of a report differ. The checks are of structure, so they hold in any language."""
    markdown, form = draft.markdown, draft.role
    heading, ending = closing_part(markdown)
    missing = None
    if form == "notes" and not re.search(r"\*\*[^*\n]+\*\*", markdown):
        missing = "It defines no term. Define the key terms, each in bold."
    elif form == "notes" and not re.search(r"^\s*(?:[-*+]|\d+[.)]) ", ending, re.MULTILINE):
        missing = "It must end with a ### heading for the key takeaways, and a list of them."
    elif form == "learning_path":
        named = language[:2] not in ("en", "zh") or re.search("checkpoint|检查点|檢查點", heading, re.IGNORECASE)
        if not (named and ending.strip()):
            missing = 'It must end with the heading "### Checkpoint", and questions under it.'
    elif form == "comparison_table":
        rows = re.findall(r"^\|.*", markdown, re.MULTILINE)[2:]
        if not rows or sum(bool(MARK.search(row)) for row in rows) < len(rows) / 2:
            missing = "It needs a Markdown comparison table whose rows cite their passages."
    return [Fault(message=missing)] if missing else []


def closing_part(markdown: str) -> tuple[str, str]:
    """Return the last heading, and what stands under it."""
    headings = list(re.finditer(r"^(?:#{3,} .*|\*\*[^*\n]+\*\*[:：]? *)$", markdown, re.MULTILINE))
    return (headings[-1][0], markdown[headings[-1].end() :]) if headings else ("", "")
