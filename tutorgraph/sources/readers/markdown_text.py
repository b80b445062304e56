"""Syntax that runs across Markdown's blocks, and so is dealt with before they are parsed: comments and slides."""

import re
from collections.abc import Callable
from contextlib import suppress

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from tutorgraph.sources.readers.markdown_context import MarkdownContext

Change = Callable[[re.Match[str], str], str]  # a match in the masked text, and what is written there -> its replacement

CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)(?:[^\n]|\n(?!\n)){1,500}?(?<!`)\1(?!`)")
COMMENTS = {
    r"(?<!\\)<!--": r"-->",
    r"\{%-? *comment *-?%\}": r"\{%-? *endcomment *-?%\}",  # Liquid
    r"\{%-? *if false *-?%\}": r"\{%-? *(?:endif|else) *-?%\}",
    r"\{::comment\}": r"\{:/(?:comment)?\}",  # kramdown
    r"\{\{[<%] *comment *[>%]\}\}": r"\{\{[<%] */comment *[>%]\}\}",  # Hugo
    r"\{/\*": r"\*/\}",  # MDX
    r"\{>>": r"<<\}",  # CriticMarkup
}
# Not the remainder in 7 %% 2, nor the second of two magics such as %%time.
OBSIDIAN_COMMENT = {r"(?m)^%%[ \t]*$": r"%%|\Z", r"(?<![\\%])(?<!\d)(?!(?<=\d )%% \d)%%": r"%%(?![\w%])"}
UNSPACED_HEADING = re.compile(r"(?m)^(#{1,6})(?:\xa0|(?=[^\0-~]))")  # as a Mac or a Chinese keyboard types it
SHORT_TABLE_RULE = re.compile(r"^(\|.*)\n\|[-: ]+$(?=\n\|)", re.MULTILINE)
HIGHLIGHT = re.compile(r"(?s)(?<![a-zA-Z\]!])\[\*\*(?![a-zA-Z\d]\*)((?:(?!\*\*\]).){1,2000})\*\*\](?![\[{]|\((?![*~]))")
ROUND_HIGHLIGHT = re.compile(r"(?s)\(\*\*(.{1,2000}?)\*\*\)")
LIQUID_LISTING = re.compile(r"(?m)\{%-? *(?:highlight +(\w+)[^%\n]*|endhighlight *-?)%\}")
SLIDE_PROPERTIES = r"(?:\s*^(?:name|class|layout|template|count|exclude|background-\w+):.*)*"
SLIDE = re.compile(rf"(?ms)(?:\A|^---?[ \t]*$)((?-s:{SLIDE_PROPERTIES}))(.*?)(^\?\?\?.*?)?(?=^---?[ \t]*$|\Z)")
REVEAL_NOTES = re.compile(r"(?ims)^notes?:(.*?)(?=^-{2,4}[ \t]*$|\Z)")
SEPARATOR = re.compile(r"(?m)^-{2,4}[ \t]*$")
CONTENT_CLASS = re.compile(r"(?<![\w)\]])((?:\.[a-zA-Z][\w-]*)+)\[|(?<!\\)[\[\]]")


def prepare_text(state: StateCore) -> None:
    context: MarkdownContext = state.env["context"]
    text = MaskedText(state.src, context)
    is_obsidian = not context.dialects & {"pandoc", "notebook"}
    text.remove_between(COMMENTS | (OBSIDIAN_COMMENT if is_obsidian else {}))
    text.replace(LIQUID_LISTING, lambda match, _: f"\n```{match[1] or ''}")
    if "remark" in context.dialects and context.depth == 1:
        text.replace(SLIDE, lambda match, _: remark_slide(match, text))
        text.replace(CONTENT_CLASS, content_classes())
    if "reveal" in context.dialects:
        text.replace(REVEAL_NOTES, lambda _, written: speaker_notes(written.partition(":")[2]))
        text.replace(SEPARATOR, lambda *_: "")  # it would make a heading of the line above
    text.replace(UNSPACED_HEADING, lambda match, _: f"{match[1]} ")
    # kramdown's rule under a table's header need not have columns.
    text.replace(SHORT_TABLE_RULE, lambda match, written: written[: len(match[1])] + "\n|" + "-|" * columns(match[1]))
    # Brackets that hold nothing but a bold phrase mark it out; they are no part of the sentence.
    if text.replace(HIGHLIGHT, lambda _, written: written[3:-3]):
        text.replace(ROUND_HIGHLIGHT, lambda _, written: written[3:-3])
    state.src = text.text


class MaskedText:
    """Markdown that is searched with its code blanked out. A container's body is blanked too: its turn comes later."""

    def __init__(self, text: str, context: MarkdownContext) -> None:
        self.text, self.context = text, context

    def masked(self) -> str:
        tokens: list[Token] = []
        self.context.parser.block.parse(self.text, self.context.parser, {"context": self.context}, tokens)
        lines = self.text.split("\n")
        for token in tokens:
            if token.map and token.type in ("fence", "colon_fence", "code_block", "indented_container", "math_block"):
                lines[slice(*token.map)] = ["\0" * len(line) for line in lines[slice(*token.map)]]
        return CODE_SPAN.sub(lambda match: "\0" * len(match[0]), "\n".join(lines))

    def replace(self, pattern: re.Pattern[str], change: Change) -> bool:
        before = self.text
        if pattern.search(before):
            matches = pattern.finditer(self.masked())
            self.splice([(*match.span(), change(match, before[slice(*match.span())])) for match in matches])
        return self.text != before

    def remove_between(self, closers: dict[str, str]) -> None:
        closers = {opener: closer for opener, closer in closers.items() if re.search(opener, self.text)}
        masked, cuts = self.masked() if closers else "", [(0, 0, "")]
        unclosed = set()
        found = [
            (match.start(), rank, match.end(), closers[opener])
            for rank, opener in enumerate(closers)
            for match in re.finditer(opener, masked)
        ]
        for start, _, inside, closer in sorted(found):
            if start < cuts[-1][1] or closer in unclosed:
                continue
            # Inside a comment nothing is code, so its end is looked for in the text itself.
            if end := re.compile(closer).search(self.text, inside):
                cuts.append((start, end.end(), self.context.omit(self.text[start : end.end()]) + "<!---->"))
            else:
                unclosed.add(closer)
        self.splice(cuts)

    def splice(self, changes: list[tuple[int, int, str]]) -> None:
        pieces, position = [], 0
        for start, end, replacement in changes:
            pieces += [self.text[position:start], replacement]
            position = end
        self.text = "".join(pieces) + self.text[position:]


def columns(row: str) -> int:
    return len(row.strip().strip("|").split("|"))


def with_usual_separators(deck: str, *patterns: object) -> str:
    """A reveal.js deck may state its own patterns for the end of a slide, which is where the slide's notes end."""
    for pattern in filter(None, patterns):
        with suppress(re.error):
            deck = re.sub(f"(?m){pattern}", lambda match: "\n---\n" if match[0] else "", deck)
    return deck


def speaker_notes(text: str) -> str:
    return f'\n\n<aside class="notes">\n\n{text}\n\n</aside>\n\n'


def remark_slide(slide: re.Match[str], text: MaskedText) -> str:
    """Return a slide of remark or xaringan, or one step of it, without its properties."""
    properties, body, notes = (text.text[slice(*slide.span(group))] for group in (1, 2, 3))
    text.context.omit(properties)
    if re.search(r"exclude: *true", properties):
        return text.context.omit(body + notes)
    return "\n" + body.replace("{{content}}", "") + (speaker_notes(notes[3:]) if notes else "")


def content_classes() -> Change:
    """Return a change that turns remark's `.name[ ... ]` into an element of that class."""
    closers: list[str] = []

    def change(match: re.Match[str], written: str) -> str:
        if written == "]":
            return closers.pop() if closers else written
        is_block = match.string.startswith(("\n", "#", "- "), match.end()) or ".footnote" in written
        tag, gap = ("div", "\n\n") if is_block else ("span", "")
        closers.append(f"{gap}</{tag}>{gap}" if match[1] else "]")
        return f'{gap}<{tag} class="{match[1].replace(".", " ")}">{gap}' if match[1] else written

    return change
