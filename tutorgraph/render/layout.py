"""A chapter's blocks as readers meet them: numbered, with their flags marked, and each figure beside its prose."""

import re
from collections.abc import Callable, Iterator

from tutorgraph.blocks.registry import block_markdown
from tutorgraph.render.exports.gfm import escape
from tutorgraph.render.labels import label
from tutorgraph.state.blocks import Block, Flag
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book, Chapter, Report, block_names
from tutorgraph.text.prose import find_in_prose, replace_in_prose, top_blocks

FLAG = "flag-"  # begins a mark that stands for a flag, where others stand for citations
Marker = Callable[[Flag, str], str]  # the Markdown that marks a flag, given the language


def in_words(flag: Flag, language: str) -> str:
    if flag.kind == "wrong":
        return f" (**{label(language, 'flag_wrong')}**{label(language, 'colon')}{escape(flag.reason)})"
    return "†" if flag.kind == "background" else f" (*{label(language, 'flag_unchecked')}*)"


def on_a_page(flag: Flag, language: str) -> str:
    return in_words(flag, language) if flag.kind == "wrong" else f"[^{FLAG}{flag.kind}]"


def laid_out(chapter: Chapter, number: int | None, language: str, marker: Marker = in_words) -> list[Block]:
    names = block_names(chapter.blocks, number, language)
    shown = (block for block in chapter.blocks if block.kind.in_chapter or block.status == "failed")
    blocks = [
        with_flags(block, language, marker).model_copy(update={"name": names.get(block.id, "")}) for block in shown
    ]
    figures = [block for block in blocks if block.type == "figure" and block.origin == "model" and block.data]
    placed: list[Block] = []
    for block in blocks:
        if block.type == "section" and block.origin != "source":
            placed += around_figures(block, figures)
        elif all(block is not other for other in placed):
            placed.append(block)
            figures = [figure for figure in figures if figure is not block]
    return placed


def mention(name: str) -> re.Pattern[str]:
    return re.compile(re.escape(name).replace(r"\ ", r"\s?") + r"(?!\.?\d)")


def renumber_figures(document: Book | Report) -> None:
    """Keep the prose's mentions right when chapters or figures have moved."""
    for number, chapter in enumerate(body(document) if isinstance(document, Book) else [], 1):
        names = block_names(chapter.blocks, number, document.language)
        moved = {
            block.name: names[block.id]
            for block in chapter.blocks
            if block.name not in ("", names.get(block.id)) and block.id in names
        }
        if moved:
            renamed = renaming(moved)
            chapter.blocks = [one.map_texts(renamed) if one.origin == "model" else one for one in chapter.blocks]
            for block in chapter.blocks:
                block.name = moved.get(block.name, block.name)
                block.flags = [flag.model_copy(update={"sentence": renamed(flag.sentence)}) for flag in block.flags]


def renaming(moved: dict[str, str]) -> Callable[[str], str]:
    pattern, new = re.compile("|".join(f"({mention(name).pattern})" for name in moved)), list(moved.values())
    return lambda text: replace_in_prose(text, pattern, lambda found: new[(found.lastindex or 1) - 1])


def around_figures(section: Block, waiting: list[Block]) -> Iterator[Block]:
    """Part the section after each paragraph that first mentions a figure. Those figures leave `waiting`."""
    mentioned = [figure for figure in waiting if find_in_prose(section.markdown, mention(figure.name))]
    if not mentioned:
        yield section
        return
    parts, start, title = top_blocks(section.markdown), 0, section.title
    # A formula, list or table stays with the words that lead up to it.
    breaks = [end for end, (kind, _) in enumerate(parts) if end and kind in ("paragraph_open", "heading_open")]
    for end in [*breaks, len(parts)]:
        text = "\n\n".join(part for _, part in parts[start:end])
        due = [figure for figure in mentioned if figure in waiting and find_in_prose(text, mention(figure.name))]
        if due or end == len(parts):
            yield section.model_copy(update={"markdown": text, "title": title})
            yield from (waiting.pop(waiting.index(figure)) for figure in due)
            start, title = end, ""


def with_flags(block: Block, language: str, marker: Marker) -> Block:
    """Return the block with a mark after each flagged sentence. A run of like ones shares a mark."""
    waiting = dict(enumerate(block.flags))

    def marked(text: str) -> str:
        for number, flag in list(waiting.items()):
            if (start := text.find(flag.sentence)) >= 0:
                end = start + len(flag.sentence.rstrip("| "))
                del waiting[number]
                after = waiting.get(number + 1)
                is_run = after and after.kind == flag.kind != "wrong"
                if not (after and is_run and text[end:].lstrip(" ").startswith(after.sentence)):
                    gap = "\n\n" if flag.sentence.endswith(("```", "~~~")) else ""
                    mark, lead = marker(flag, language), text[:start].rstrip()
                    # After a displayed formula the mark would stand alone, so it goes on the words that lead in.
                    if flag.sentence.startswith("$$") and flag.kind != "wrong" and lead and lead[-1] not in "$`|":
                        end, mark = len(lead), "" if lead.endswith(mark) else mark
                    text = f"{text[:end]}{gap}{mark}{text[end:]}"
        return text

    if not block.flags:
        return block
    if not block.data:
        return block.model_copy(update={"markdown": marked(block.markdown)})
    data = block.data.map_texts(lambda text, _: marked(text))
    flagged = block.model_copy(update={"data": data})
    return flagged.model_copy(update={"markdown": block_markdown(flagged, language)})
