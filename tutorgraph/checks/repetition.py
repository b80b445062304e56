"""Each idea has one home: a sentence or question that the document already has is taken out of the later block."""

import re
from collections import Counter
from collections.abc import Collection

from tutorgraph.checks.claims import without_code
from tutorgraph.checks.structured import same_question
from tutorgraph.render.still import still_markdown
from tutorgraph.state.blocks import FRAMING, Block
from tutorgraph.state.document import Document
from tutorgraph.state.record import Json
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import CJK, count_words
from tutorgraph.text.sentences import sentence_spans

TOKEN = re.compile(rf"[{CJK}]|[^\W{CJK}]+")
RUN = 5
LEAST_RUNS = 6  # shorter sentences recur by chance
REPEATED_SHARE = 0.8
# A table row, a list item or a display formula is part of something larger.
STRUCTURE = re.compile(r"[|#]|[-*+] |\d+[.)] |.*(?:\$\$|```|[:：]$)", re.DOTALL)


def runs_of(sentence: str) -> set[int]:
    tokens = TOKEN.findall(CITATION_MARK.sub("", sentence).casefold())
    return set(map(hash, zip(*(tokens[shift:] for shift in range(RUN)), strict=False)))


def without_repeats(markdown: str, seen: set[int]) -> tuple[str, int]:
    repeats, masked = [], without_code(markdown)
    said: Counter[frozenset[int]] = Counter()
    for start, end in sentence_spans(masked):
        runs = runs_of(markdown[start:end])
        is_repeat = len(runs) >= LEAST_RUNS and len(runs & seen) >= REPEATED_SHARE * len(runs)
        said[frozenset(runs)] += 1
        is_loop = runs and said[frozenset(runs)] > 2  # a small model can get stuck on one short sentence
        if (is_repeat or is_loop) and not STRUCTURE.match(masked, start, end):
            repeats.append((start, end))
        seen |= runs
    for start, end in reversed(repeats):
        markdown = markdown[:start] + markdown[end:].lstrip(" ")
    if repeats:
        markdown = re.sub(r"(?m)^#+ .*\s*(?=^#|\Z)", "", re.sub(r" *\n\s*\n", "\n\n", markdown)).strip()
    return markdown, len(repeats)


def remove_repetition(document: Document, fresh: Collection[str]) -> list[str]:
    """Changes only the blocks whose ids are in `fresh`. Returns what the user should be told."""
    ready = [block for block in document.blocks() if block.status == "ready" and block.origin in ("model", "user")]
    seen: set[int] = set()
    asked: dict[str, list[Json]] = {}
    sentences = questions = 0
    for block in sorted(ready, key=lambda block: block.id in fresh):
        if block.type in ("section", "text") and block.role not in FRAMING:  # those restate by design
            pruned, removed = without_repeats(block.markdown, seen)
            if removed and block.id in fresh:
                sentences += removed
                if count_words(pruned) < count_words(block.markdown) / 5:
                    fail(block, "it only repeats what the other sections say")
                else:
                    block.markdown = pruned
        elif block.type == "quiz" and block.data:
            new = []
            for question in block.data["questions"]:
                rivals = asked.setdefault(question["options"][question["answer"]].casefold(), [])
                if not any(same_question(question, rival) for rival in rivals):
                    new.append(question)
                rivals.append(question)
            if block.id in fresh and len(new) < len(block.data["questions"]):
                questions += len(block.data["questions"]) - len(new)
                block.data = {"questions": new}
                if new:
                    block.markdown = still_markdown(block, document.language)
                else:
                    fail(block, "it only repeats other quizzes")
    counts = {"sentences": sentences, "quiz questions": questions}
    return [f"Repeated {what} were taken out: {count}." for what, count in counts.items() if count]


def fail(block: Block, problem: str) -> None:
    block.status, block.problem, block.markdown, block.data = "failed", problem, "", None
