"""From a PDF's blocks to clean parts: hyphenation, paragraphs that run on, and crops."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from tutorgraph.sources.parts import Part
from tutorgraph.sources.readers.inline import fenced, finished, literal, pipe_table, revealed, tidy
from tutorgraph.sources.readers.pdf.boxes import Rect, around
from tutorgraph.sources.readers.pdf.glyphs import BREAK_HYPHEN, UNKNOWN
from tutorgraph.sources.readers.pdf.headings import heading_levels
from tutorgraph.sources.readers.pdf.layout import CAPTION, ITEM, NUMBERED, TextBox, ends_list, has_ended
from tutorgraph.sources.readers.pdf.scripts import TERM, UNREAD, UP, written
from tutorgraph.state.passages import Image
from tutorgraph.text.sentences import sentence_spans

BREAK = re.compile(rf"(?:{BREAK_HYPHEN}\n?|-\n)(?=([^\W\d_]+))")
JOINING_PREFIXES = {"self", "well", "non", "semi", "cross", "high", "low", "two", "three", "one", "so", "real", "ill"}
SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "via", "with"}


class Spelling:
    """The document's own words settle whether a hyphen at a line's end belongs, and which capitals do."""

    def __init__(self, blocks: list[TextBox]) -> None:
        text = " ".join(block.text for block in blocks if block.role != "heading")
        self.written = Counter(re.sub("[.,;:()]", " ", text).split())
        self.words = {word.lower() for word in self.written}
        self.pairs = {pair for word in self.words if "-" in word for pair in re.findall(r"(?=\b(\w+-\w+))", word)}
        self.acronyms = {word.upper(): word for word in self.written if not word[1:].islower() and word.isalpha()}

    def unbroken(self, text: str) -> str:
        def mend(match: re.Match[str]) -> str:
            head = re.split(r"[\W\d_]", text[max(0, match.start() - 30) : match.start()])[-1]
            first, second = head.lower(), match[1].lower()
            compound = f"{first}-{second}" in self.pairs or (
                second in self.words
                and (first in JOINING_PREFIXES or (first in self.words and len(first) > 2 and len(second) > 5))
            )
            compound = compound or len(head) < 2 or match[1][0].isupper() != head.isupper()
            return "-" if compound and first + second not in self.words else ""

        return re.sub(f"{BREAK_HYPHEN}\n?", "-", BREAK.sub(mend, text))

    def heading(self, block: TextBox) -> str:
        text = tidy(
            revealed(
                written(
                    re.sub(
                        f"{UP}[∗*†‡]|(?<=[a-z]{{4}}){UP}\\d$|{TERM}",
                        "",
                        self.unbroken("\n".join(line.text for line in block.lines)),
                    )
                )
            )
        )
        if number := NUMBERED.match(text):
            text = text[number.end() :] if number[1] and (number[1] != "A" or text.isupper()) else text
        if re.search("[a-z]{2}", text) or not re.search("[A-Z]{4}", text):
            return text

        def cased(match: re.Match[str]) -> str:
            word = match[0]
            if not word.isupper():
                return word
            if word in self.acronyms and self.written[self.acronyms[word]] > self.written[word.lower()]:
                return self.acronyms[word]
            return word.lower() if match.start() and word.lower() in SMALL_WORDS else word.capitalize()

        return re.sub(r"[^\W\d_]+(?:['’]S)?", cased, text)


def flowed(blocks: list[TextBox]) -> list[TextBox]:
    """A paragraph that a column's end, a figure or a footnote interrupts is put together again, within its page."""
    done: list[TextBox] = []
    last: TextBox | None = None
    for block in blocks:
        if block.role == "text" and last and runs_on(last, block):
            if last.page == block.page:
                last.lines += block.lines
                continue
            join_sentence(last, block)
            if not block.lines:
                last = None
                continue
        done.append(block)
        if block.role in ("text", "heading", "formula", "display", "code"):
            last = block if block.role == "text" else None
    return [block for block in done if block.lines]


def join_sentence(last: TextBox, block: TextBox) -> None:
    """The sentence that crosses from one page to the next goes whole to the page that has more of it."""
    before, after = ("\n".join(line.text for line in one.lines) for one in (last, block))
    starts = [start for start, _ in sentence_spans(f"{before} {after}".replace("\n", " "))]
    start = max(start for start in [0, *starts] if start <= len(before))
    end = min((start for start in starts if start > len(before)), default=len(before) + len(after) + 1)
    cut, whole = end if 2 * len(before) > start + end else start, f"{before}\n{after}"
    for one, text in ((last, whole[:cut].strip()), (block, whole[cut:].strip())):
        doubtful = [line for line in one.lines if UNKNOWN in line.text] or one.lines
        first = replace(one.lines[0], text=text, box=around(line.box for line in doubtful), bold=False)
        one.lines = [first] if text else []


def runs_on(last: TextBox, block: TextBox) -> bool:
    end, start = last.lines[-1], block.lines[0]
    if has_ended(end) or ITEM.match(start.text) or start.lead or start.bold or block.page > last.page + 1:
        return False
    if ends_list(last.lines, start):
        return False
    if min(end.words, start.words) > 2 and abs(last.size - block.size) > 0.07 * block.size:
        return False
    next_column = start.y > end.y and end.words > 4 and len(last.lines) > 1
    adjacent = block.page == last.page and 0 < end.y - start.y < 1.7 * start.size and end.words > 4
    lower = start.text[:1].islower() and (end.words > 4 or (last.page == block.page and end.y - start.y < 2 * end.size))
    return lower or next_column or (adjacent and start.math) or end.text.endswith((BREAK_HYPHEN, ",", "="))


Cropper = Callable[[str, int, Rect], Image]  # from a kind, a page and a box


def block_parts(blocks: list[TextBox], spelling: Spelling, crop: Cropper) -> list[Part]:
    levels = heading_levels(blocks) if blocks else {}
    parts: list[Part] = []
    for block in blocks:
        page, doubtful = block.page, [line.box for line in block.lines if UNKNOWN in line.text]
        if block in levels:
            parts.append(Part(finished(literal(spelling.heading(block))), levels[block] + 1, page))
        elif block.role == "figure":
            caption = paragraph(block, spelling)
            parts.append(Part(caption, page=page, image=replace(crop("figure", page, block.box), caption=caption)))
        elif block.role == "table" and block.text:
            rows = [[spelling.unbroken(cell) for cell in row.split("\t")] for row in block.text.split("\f")]
            cells = [[finished(literal(written(cell))) for cell in row] for row in rows]
            parts.append(Part(pipe_table(cells), page=page, whole=True))
        elif block.role in ("table", "formula", "page") or is_illegible(block):
            image = crop(block.role if block.role in ("table", "page") else "formula", page, block.box)
            doubtful = []
            parts.append(Part(image.markdown, page=page, whole=True, image=image))
        elif block.role == "code":
            margin = min(line.left for line in block.lines)
            lines = [" " * round((line.left - margin) / (0.6 * line.size or 1)) + line.text for line in block.lines]
            parts.append(Part(fenced(written("\n".join(lines), in_code=True)), page=page, whole=True))
        elif text := paragraph(block, spelling):
            if parts and parts[-1].page == page and not parts[-1].level and is_item(text) and is_item(parts[-1].text):
                parts[-1].text += "\n" + text
            else:
                parts.append(Part(text, page=page))
        if doubtful and parts and UNREAD in parts[-1].text and not parts[-1].level:
            image = crop("formula", page, around(doubtful) if block.role != "code" else block.box)
            parts.append(Part(image.markdown, page=page, whole=True, image=image))
    return parts


def is_illegible(block: TextBox) -> bool:
    """Whether so many of its signs are unknown that the words between them would only mislead."""
    return block.text.count(UNKNOWN) > max(3, sum(line.words for line in block.lines) / 4)


def is_item(text: str) -> bool:
    return re.match(r"- |\d+\. ", text) is not None


def paragraph(block: TextBox, spelling: Spelling) -> str:
    text = spelling.unbroken("\n".join(line.text for line in block.lines))
    if not re.search(r"[^\W\d_]{2}|\d|=", text):
        return ""
    marker = ""
    lead = len(block.lines[0].text) if block.lines[0].bold and len(block.lines) > 1 else block.lines[0].lead
    if (item := ITEM.match(text)) and (item[1] or item[2]):
        marker, text, lead = "- " if item[1] else f"{item[2]}. ", text[item.end() :], lead - item.end()
    if lead > 3 and text[lead : lead + 1].isspace() and not CAPTION.match(text):
        return marker + finished(f"**{literal(written(text[:lead]))}**{literal(written(text[lead:]))}")
    return marker + finished(literal(written(text)))
