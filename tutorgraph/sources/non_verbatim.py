"""Where a passage is not its file's own words.

Cleaning words a cross-reference, drops a note mark, mends an accent or turns an equation into LaTeX. Rather than have
every reader own up to each change, the result is compared with the file, so that a quote can keep clear of them all.
"""

import html
import json
import re
import unicodedata
from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

from tutorgraph.sources.parts import SourceFile
from tutorgraph.sources.readers.archive import open_archive
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.state.passages import Passage
from tutorgraph.text.measures import CJK

MARKED_UP = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".html", ".htm", ".xhtml", ".rst", ".tex")
ZIPPED_TEXT = re.compile(r"word/(?:document|footnotes)\.xml|ppt/\w*[sS]lides/\w+\.xml|content\.xml|.*\.x?html?")
TAG = r"""</?[a-zA-Z][\w:-]*(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+))*+\s*/?>"""
LINK_TARGET = r"""\]\((?:[^()\s]|\([^()\s]*\))++(?: "[^"\n]*")?\)"""
MARKUP = re.compile(rf"{TAG}|{LINK_TARGET}|\{{:[^{{}}\n]*\}}|\\(?:emph|text(?:bf|it))\b")
# A quote may not begin or end inside a formula, a code span or a stressed term.
WORD = re.compile(
    rf"\$\$.+?\$\$|(?<!\\)\$(?=\S)[^$\n]{{1,400}}(?<=\S)\$(?!\d)|`[^`\n]+`|\*{{1,2}}(?=\S)[^*\n]{{1,80}}\*{{1,2}}"
    rf"|{TAG}|[{CJK}]|[^\W{CJK}]+(?:['’.,][^\W{CJK}]+)*"
)
NOT_A_LETTER = re.compile(r"[\W_]+")
REACH = 30_000  # letters either side of the last passage found; searching the whole file each time would be quadratic
FAR_SEARCHES = 200
TELLING = 30  # letters that do not match by chance


def letters(text: str) -> str:
    return NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", MARKUP.sub("", text)))


def file_text(upload: SourceFile) -> str:
    """The file's words, uncleaned. Empty for formats that are read as they stand, or that cannot be looked into."""
    if upload.suffix in MARKED_UP:
        return html.unescape(MARKUP.sub("", text_of(upload)))
    if upload.suffix == ".ipynb":
        return "\n".join("".join(cell.get("source", "")) for cell in json.loads(text_of(upload))["cells"])
    if upload.suffix in (".docx", ".pptx", ".odt", ".epub") and upload.data.startswith(b"PK"):
        with open_archive(upload.data) as archive:
            members = [archive.read(name) for name in archive.namelist() if ZIPPED_TEXT.fullmatch(name)]
        return html.unescape(MARKUP.sub("", b"".join(members).decode(errors="replace")))
    return ""


class Original:
    """The letters of a file or a page, gone through in about the order of its passages."""

    def __init__(self, text: str) -> None:
        self.letters = letters(text)
        self.place = 0
        self.far_searches = FAR_SEARCHES

    def find(self, wanted: str) -> int:
        return self.letters.find(wanted, max(0, self.place - REACH), self.place + REACH + len(wanted))

    def seek(self, wanted: str) -> bool:
        """Moves to where some of these letters stand."""
        probes = [wanted[start : start + TELLING] for start in range(0, len(wanted), max(TELLING, len(wanted) // 8))]
        found = next((at for at in map(self.find, probes) if at >= 0), -1)
        if found < 0 and self.far_searches:
            self.far_searches -= 1
            found = max(map(self.letters.find, probes), default=-1)
        if found >= 0 and len(wanted) >= TELLING:
            self.place = found
        return found >= 0 or len(self.letters) < REACH

    def non_verbatim(self, text: str) -> tuple[tuple[int, int], ...]:
        whole = letters(text)
        if not self.letters or not self.seek(whole) or self.find(whole) >= 0:
            return ()
        words = list(WORD.finditer(text))
        spelled = [letters(word[0]) for word in words]
        joined, starts = "".join(spelled), [0, *accumulate(map(len, spelled))]
        found: list[tuple[int, int]] = []
        first = 0
        while first < len(words):
            ends = starts[first + 1 :]
            count = bisect_left(ends, True, key=lambda end: self.find(joined[starts[first] : end]) < 0)
            if not count:
                found.append(words[first].span())
            elif first + count < len(words):
                found.append((words[first + count].start(),) * 2)
            first += count or 1
        return tuple(dict.fromkeys(found))


def with_non_verbatim(passages: list[Passage], upload: SourceFile, pages: list[str]) -> list[Passage]:
    """`pages` is each page's text, from a reader that has it."""
    originals = [Original(text) for text in pages or [file_text(upload)]]
    return [
        replace(p, non_verbatim=originals[(p.page or 1) - 1 if pages else 0].non_verbatim(p.text)) for p in passages
    ]
