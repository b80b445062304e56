"""From a PDF's blocks to clean parts: hyphenation, paragraphs that run on, heading levels and the title page."""

import re
from collections import Counter

from tutorgraph.sources.parts import Part
from tutorgraph.sources.readers.inline import fenced, finished, literal, pipe_table, tidy
from tutorgraph.sources.readers.pdf_glyphs import BREAK_HYPHEN
from tutorgraph.sources.readers.pdf_layout import CAPTION, FOOTNOTE_MARK, ITEM, NUMBERED, TextBox, has_ended, words
from tutorgraph.sources.readers.pdf_lines import Line
from tutorgraph.sources.readers.pdf_scripts import DOWN, TERM, UP, written
from tutorgraph.sources.sections import section_kind

BREAK = re.compile(rf"(?:{BREAK_HYPHEN}\n?|-\n)(?=([^\W\d_]+))")
JOINING_PREFIXES = {"self", "well", "non", "semi", "cross", "high", "low", "two", "three", "one", "so", "real", "ill"}
SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "via", "with"}
NOT_A_NAME = re.compile(
    r"(?i)universi|institut|department|dept|school|college|cent(?:er|re)|labor|faculty|research|science|statisti|mathemat"
    r"|engineer|techn|comput|academy|inc\b|ltd|gmbh|group|seminar|lecture|chapter|@|\d{3}|\b(?:usa|uk|for|of|the|eth)\b"
)
NAME = re.compile(r"(?:(?:[A-ZÀ-Þ][^\W\d_]*(?:['’-][^\W\d_]+)*\.?|van|von|der|den|de|da|di|la) ?){2,4}")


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
            re.sub(f"{UP}[∗*†]|[{UP}{DOWN}{TERM}]", "", self.unbroken("\n".join(line.text for line in block.lines)))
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


def title_page(blocks: list[TextBox], body: float, spelling: Spelling) -> tuple[str, list[str], list[TextBox]]:
    """The title, the authors, and the blocks that remain without them and their addresses."""
    opening = [block for block in blocks[:60] if block.page == blocks[0].page]
    large = [block for block in opening[:8] if block.role == "heading" and block.size > 1.14 * body]
    title = max(large, key=lambda block: block.size, default=None)
    if not title or section_kind(title.text):
        return "", [], blocks
    start = opening.index(title)
    end = next((n for n, block in enumerate(opening) if re.match(r"(?i)abstract\b|摘\s*要", block.text)), 0)
    if end <= start:
        rivals = any(block.size >= title.size and block.role == "heading" and block is not title for block in blocks)
        return ("", [], blocks) if rivals else (spelling.heading(title), [], blocks[:start] + blocks[start + 1 :])
    return spelling.heading(title), authors(opening[start + 1 : end]), blocks[end:]


def authors(blocks: list[TextBox]) -> list[str]:
    lines = [line for block in blocks for line in block.lines]
    found = []
    for line in lines:
        if (line.size, line.bold or bool(line.lead)) == (lines[0].size, lines[0].bold or bool(lines[0].lead)):
            for cell in line.cells or [line]:
                pieces = (
                    []
                    if NOT_A_NAME.search(cell.text)
                    else re.split(r"[,;&·\d()\ue00a\ue00b∗*†‡§]|\band\b", tidy(cell.text))
                )
                found += [piece.strip() for piece in pieces if NAME.fullmatch(piece.strip())]
    return found


def flowed(blocks: list[TextBox]) -> list[TextBox]:
    """A paragraph that a column's end, a figure or a formula interrupts is put together again, within its page."""
    done: list[TextBox] = []
    last: TextBox | None = None
    for block in blocks:
        if block.role == "text" and last and runs_on(last, block):
            if last.page == block.page:
                last.lines += block.lines
                continue
            if last.lines[-1].text.endswith(BREAK_HYPHEN):
                rest, _, block.lines[0].text = block.lines[0].text.partition(" ")
                last.lines[-1].text += rest
        done.insert(place_of(block, done), block)
        if block.role in ("text", "heading"):
            last = block if block.role == "text" else None
    return done


def place_of(block: TextBox, done: list[TextBox]) -> int:
    """A footnote goes after the paragraph that bears its mark, and before one that runs on to the next page."""
    if block.role not in ("footnote", "caption"):
        return len(done)
    mark = FOOTNOTE_MARK.match(block.text)
    for place in range(len(done) - 1, -1, -1):
        if done[place].page != block.page:
            break
        if done[place].role == "text" and (
            not mark or re.search(f"[a-z.,)]{re.escape(mark[0])}(?!{UP})", done[place].text)
        ):
            if not has_ended(done[place].lines[-1]) and place and done[place - 1].page == block.page:
                return place
            return next(
                (n for n in range(place + 1, len(done)) if done[n].role not in ("footnote", "caption")), len(done)
            )
    return len(done)


def runs_on(last: TextBox, block: TextBox) -> bool:
    end, start = last.lines[-1], block.lines[0]
    if re.fullmatch(r"[\W\d]{0,4}\([A-Z\d][\d.]*[a-z]?\)", block.text):  # an equation's number
        return True
    if has_ended(end) or ITEM.match(start.text) or start.lead or start.bold:
        return False
    if min(words(end), words(start)) > 2 and abs(last.size - block.size) > 0.07 * block.size:
        return False
    next_column = start.y > end.y and words(end) > 4 and len(last.lines) > 1
    return start.text[:1].islower() or next_column or end.text.endswith((BREAK_HYPHEN, ",", "=")) or is_formula(block)


def is_formula(block: TextBox) -> bool:
    return 3 * len("".join(re.findall(r"[a-z]{4,}|[一-鿿]", block.text))) < len(block.text) and bool(
        re.search(f"[=≤≥∈∑∏∫+−|{UP}{DOWN}]", block.text)
    )


def heading_levels(blocks: list[TextBox]) -> dict[int, int]:
    """By numbering where there is some, and else by size; from 1."""
    headings = [block for block in blocks if block.role == "heading"]
    numbered = {id(b): m[1].count(".") + 1 for b in headings if (m := NUMBERED.match(b.text)) and m[1]}
    by_size = {round(block.size): numbered[id(block)] for block in reversed(headings) if id(block) in numbered}
    sizes = sorted({round(block.size) for block in headings}, reverse=True)
    levels = {}
    for block in headings:
        size = round(block.size)
        deeper = (
            min(sizes.index(size), 4) + 1
            if not numbered
            else 1 + max((n for s, n in by_size.items() if s > size), default=0)
        )
        outer = section_kind(block.text) in ("bibliography", "dropped") or block.text.lower() == "abstract"
        levels[id(block)] = numbered.get(id(block)) or (1 if outer and numbered else deeper)
    return levels


def block_parts(blocks: list[TextBox], spelling: Spelling) -> list[Part]:
    levels = heading_levels(blocks)
    parts: list[Part] = []
    for block in blocks:
        if block.role == "heading":
            parts.append(Part(finished(literal(spelling.heading(block))), levels[id(block)] + 1, block.page))
        elif block.role == "table":
            parts.append(Part(pipe_table(grid(block.lines)), page=block.page, whole=True))
        elif block.role == "code":
            margin = min(line.left for line in block.lines)
            lines = [" " * round((line.left - margin) / (0.6 * line.size or 1)) + line.text for line in block.lines]
            parts.append(Part(fenced(written("\n".join(lines), in_code=True)), page=block.page, whole=True))
        elif (text := paragraph(block, spelling)) and not re.search(r"(?:\. ?){6,}\d+", text):  # a table of contents
            if (
                parts
                and parts[-1].page == block.page
                and not parts[-1].level
                and is_item(text)
                and is_item(parts[-1].text)
            ):
                parts[-1].text += "\n" + text
            else:
                parts.append(Part(text, page=block.page))
    return parts


def grid(lines: list[Line]) -> list[list[str]]:
    """Each cell under the nearest column of the fullest row, since empty and merged cells leave no trace."""
    columns = max((line.cells for line in lines), key=len)
    rows = []
    for line in lines:
        row = [""] * len(columns)
        for cell in line.cells or [line]:
            overlaps = [min(cell.right, column.right) - max(cell.left, column.left) for column in columns]
            row[overlaps.index(max(overlaps)) if line.cells else 0] += f" {cell.text}"
        rows.append([finished(literal(written(text))) for text in row])
    return rows


def is_item(text: str) -> bool:
    return re.match(r"- |\d+\. ", text) is not None


def paragraph(block: TextBox, spelling: Spelling) -> str:
    text = spelling.unbroken("\n".join(line.text for line in block.lines))
    if not re.search(r"[^\W\d_]{2}|\d", text):
        return ""
    marker = ""
    lead = len(block.lines[0].text) if block.lines[0].bold and len(block.lines) > 1 else block.lines[0].lead
    if (item := ITEM.match(text)) and (item[1] or item[2]):
        marker, text, lead = "- " if item[1] else f"{item[2]}. ", text[item.end() :], lead - item.end()
    if lead > 3 and text[lead : lead + 1].isspace() and not CAPTION.match(text):
        return marker + finished(f"**{literal(written(text[:lead]))}**{literal(written(text[lead:]))}")
    return marker + finished(literal(written(text)))
