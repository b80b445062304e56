"""Each idea has one home. Only what is word for word the same as something in another block is taken out."""

from collections.abc import Collection

from tutorgraph.blocks.quiz import Quiz, identity
from tutorgraph.state.blocks import FRAMING
from tutorgraph.state.document import Document
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import replace_in_prose, top_blocks, verbatim_spans

LEAST_WORDS = 30  # a shorter paragraph may be a refrain, or a statement that is meant to come again


def running_prose(kind: str, text: str) -> str:
    """Return a long paragraph without its marks; or nothing for verse, a quotation, a lead-in, code or a formula."""
    bare = replace_in_prose(text, CITATION_MARK, "")
    is_plain = kind == "paragraph_open" and "\n" not in text and bare.endswith((".", "。")) and not verbatim_spans(text)
    return bare if is_plain and count_words(bare) >= LEAST_WORDS and text[0] not in '"“「«*_' else ""


def remove_repetition(document: Document, fresh: Collection[str]) -> list[str]:
    """Change only the blocks whose ids are in `fresh`, and return what the user should be told."""
    ready = [block for block in document.blocks() if block.status == "ready" and block.origin in ("model", "user")]
    seen: set[object] = set()
    paragraphs = questions = 0
    for block in sorted(ready, key=lambda block: block.id in fresh):
        if block.type == "section" and block.role not in FRAMING:  # those restate by design
            parts = [(text, running_prose(kind, text)) for kind, text in top_blocks(block.markdown)]
            kept = [text for text, bare in parts if not bare or bare not in seen]
            seen.update(bare for _, bare in parts)
            if block.id in fresh and 0 < len(kept) < len(parts):
                paragraphs += len(parts) - len(kept)
                block.markdown = "\n\n".join(kept)
        elif isinstance(block.data, Quiz):
            new = [item for item in block.data.questions if identity(item) not in seen]
            seen.update(map(identity, new))
            if block.id in fresh and len(new) < len(block.data.questions):
                questions += len(block.data.questions) - len(new)
                block.data = block.data.with_items(new)
                block.markdown = block.data.markdown(document.language)
                if not new:
                    block.fail("it only repeats other quizzes")
    counts = {"Paragraphs": paragraphs, "Quiz questions": questions}
    return [f"{what} that repeat others word for word were taken out: {n}." for what, n in counts.items() if n]
