"""A check on every reader: what it read is compared with a plain extraction of the file, and a loss is reported."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from tutorgraph.sources.parts import ParsedFile, SourceFile
from tutorgraph.text.measures import CJK

WORD = re.compile(rf"[{CJK}]|[^\W\d_{CJK}]{{2,}}")
NUMBER = re.compile(r"\d+")
SECTION_NUMBER = re.compile(r"(?m)^\d+(?:\.\d+)*\.? (?=[A-Z])")  # which a reader may take off a heading
SYMBOL = re.compile("[°±×÷Α-ω∀-∑∓-∖√-⋄]")
# What could not be decoded, a font's private signs, and UTF-8 that was taken for Windows-1252.
GARBLED = re.compile("[\ufffd\ue010-\uf8ff]|â€|[ÃÂ][\xa1-\xbf]")
SHORTEST_GAP = 12  # words in a row; a shorter difference is a hyphen, a label or a worded reference
FEWEST_SIGNS = 3
MUCH_OF_A_PAGE, MUCH_OF_A_FILE, MANY_WORDS = 0.3, 0.1, 300
MOST_COMPARED = 3_000_000  # characters of one file or page
MESSAGES = {
    "text": "much of its text{} could not be read",
    "numbers": "many of its numbers{} were lost or changed in reading",
    "symbols": "many of its symbols{} were lost or changed in reading",
    "garbled": "some of its characters{} came out garbled",
}


def misreading_note(draft: ParsedFile, upload: SourceFile) -> str:
    """Return one warning for the whole file, or nothing. It quotes no text, since that might have been hidden."""
    read: defaultdict[int | None, list[str]] = defaultdict(list)
    for part in draft.parts:
        read[part.page] += [part.text, f"{part.image.alt} {part.image.caption}"] if part.image else [part.text]
    shown = {page: "\n".join(texts) for page, texts in read.items()}
    plain: dict[int | None, str] = dict(enumerate(draft.pages, 1))
    if not plain:
        from tutorgraph.sources.plain_extraction import plain_text  # loads parsers that a PDF does not need

        plain = plain_text(upload)
    plain = {page: normal(text[:MOST_COMPARED]) for page, text in plain.items()}
    known = "\n".join([draft.title, *draft.authors, *shown.values(), *upload.omitted])
    phrases = {page: list(phrases_in(text)) for page, text in plain.items()}
    missing = {phrase for found in phrases.values() for phrase in found}
    missing.difference_update(phrases_in(normal(known)))
    cropped = {part.page for part in draft.parts if part.image and (part.image.pdf or part.image.kind != "figure")}
    faults: defaultdict[str, list[int | None]] = defaultdict(list)
    for page, text in plain.items():
        if page in cropped:  # its words may be in the picture
            continue
        # A paragraph that runs over the end of a page is kept on one side of it.
        near = "\n".join(shown.get(page + step, "") for step in (-1, 0, 1)) if page else known
        if lacks_text(phrases[page], missing, MUCH_OF_A_PAGE if page else MUCH_OF_A_FILE):
            faults["text"].append(page)
        elif page in shown or not page:
            for kind in lacking_signs(text, near):
                faults[kind].append(page)
    for page, texts in read.items():
        if sum(len(GARBLED.findall(text)) for text in texts if not text.startswith("```")) >= FEWEST_SIGNS:
            faults["garbled"].append(page)
    unit = "slide" if upload.suffix == ".pptx" else "page"
    said = [MESSAGES[kind].format(places(pages, unit)) for kind, pages in faults.items()]
    return f"{', and '.join(said)}; compare the file with what `tutorgraph read` prints for it" if said else ""


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def phrases_in(text: str) -> Iterator[int]:
    """Yield a hash of every three words in a row."""
    words = WORD.findall(text.lower())
    return map(hash, zip(words, words[1:], words[2:], strict=False))


def lacks_text(phrases: list[int], missing: set[int], much: float) -> bool:
    gaps = [len(list(run)) for is_missing, run in groupby(phrases, missing.__contains__) if is_missing]
    lost = sum(gap for gap in gaps if gap >= SHORTEST_GAP)
    return lost > min(much * len(phrases), MANY_WORDS)


def lacking_signs(plain: str, read: str) -> Iterator[str]:
    # An extraction may give 10⁹ as "109" or as "10 9", and the reader may have written it as a formula.
    joined = normal(read)
    numbers = {*NUMBER.findall(f"{read} {joined} {re.sub(r'[$^_{}]|.mathrm', '', joined)}")}
    numbers.update(map(normal, re.findall("[⁰¹²³⁴-⁹]+|[₀-₉]+", read)))
    wanted = {*NUMBER.findall(SECTION_NUMBER.sub("", plain))}
    if is_much(len(wanted - numbers), len(wanted)):
        yield "numbers"
    symbols, commands = SYMBOL.findall(plain), len(re.findall(r"\\[a-zA-Z]", read))  # a command may spell a symbol
    absent = {*symbols} - {*SYMBOL.findall(joined)}
    if is_much(sum(symbol in absent for symbol in symbols) - commands, len(symbols)):
        yield "symbols"


def is_much(lost: int, whole: int) -> bool:
    return lost >= FEWEST_SIGNS and lost > MUCH_OF_A_PAGE * whole


def places(pages: list[int | None], unit: str) -> str:
    numbers = sorted(filter(None, pages))
    runs = [[page for _, page in run] for _, run in groupby(enumerate(numbers), lambda entry: entry[1] - entry[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f" on {unit}{'s' * (len(numbers) > 1)} {listed}" if numbers else ""
