"""A student's copy. The answers leave the document itself, so that no format, page source or JSON can hold them."""

from collections.abc import Iterator

from tutorgraph.blocks.flash_cards import Cards
from tutorgraph.blocks.interactive import Interactive
from tutorgraph.render.labels import label
from tutorgraph.state.blocks import Block
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book, Report, block_names
from tutorgraph.text.markup import bullets, numbered, paragraphs, strong

QUESTIONS = "questions"  # the role of what is left of a block


def remove_answers(document: Book | Report) -> None:
    language = document.language
    for number, chapter in enumerate(body(document), 1):
        names = block_names(chapter.blocks, number if isinstance(document, Book) else None, language)
        chapter.blocks = [left for one in chapter.blocks for left in unanswered(one, names.get(one.id, ""), language)]
    # An answer's citation holds the answer, as its claim.
    marked = {mark for block in document.blocks() for mark in block.marks()}
    document.citations = [citation for citation in document.citations if citation.id in marked]
    cited = {citation.passage for citation in document.citations}
    shown = "\n".join(text for block in document.blocks() for text in (block.markdown, str(block.data)))
    document.passages = {
        key: passage
        for key, passage in document.passages.items()
        if key in cited or any(image.asset in shown for image in passage.images)
    }
    document.flags = [flag for block in document.blocks() for flag in block.flags]


def unanswered(block: Block, name: str, language: str) -> Iterator[Block]:
    data, title = block.data, name or block.kind.title_in(language)
    if isinstance(data, Cards):
        text = bullets(card.front for card in data.cards)
    elif isinstance(data, Interactive) and data.plot:
        plot = data.model_copy(update={"tasks": []})
        flags = [flag for flag in block.flags if flag.sentence in data.instructions]
        yield block.model_copy(update={"data": plot, "markdown": plot.markdown(language), "flags": flags})
        text, title = numbered(task.question for task in data.tasks), ""
    elif data and data.answer_key(language):
        asked = data.markdown(language, answers=False).removesuffix(f"*{label(language, 'solutions_at_end')}*").strip()
        text = paragraphs(
            [asked, *([strong(label(language, "hints")), numbered(data.hints())] if data.hints() else [])]
        )
    else:
        yield block
        return
    if title and block.title not in ("", block.kind.title_in(language)):
        title += label(language, "colon") + block.title
    flags = [flag for flag in block.flags if flag.sentence in text]
    kept = {"id": block.id + "-questions" * (not title), "status": block.status, "origin": block.origin}
    yield from [Block(type="text", role=QUESTIONS, title=title, markdown=text, flags=flags, **kept)] if text else []
