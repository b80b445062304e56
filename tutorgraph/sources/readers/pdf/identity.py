"""What a PDF says that it is: its title, authors, year and DOI. A blank is better than a guess."""

import math
import re
from itertools import takewhile
from typing import Any

from tutorgraph.sources.parts import ParsedFile
from tutorgraph.sources.readers.inline import tidy
from tutorgraph.sources.readers.metadata import DOI, described
from tutorgraph.sources.readers.pdf.glyphs import UNKNOWN
from tutorgraph.sources.readers.pdf.layout import TextBox, body_size
from tutorgraph.sources.readers.pdf.lines import Line
from tutorgraph.sources.readers.pdf.scripts import DOWN, UP
from tutorgraph.sources.readers.pdf.text import Spelling
from tutorgraph.sources.sections import section_kind
from tutorgraph.text.identifiers import letters_of

ABSTRACT = re.compile(r"(?i)(?:abstract|summary|zusammenfassung|résumé|resumen)\b|摘\s*要")
AFFILIATION = re.compile(
    r"(?i)universi|institut|depart|dept|school|college|cent(?:er|re)|\blab|faculty|research|academy|corporat|école"
    r"|\b(?:inc|ltd|gmbh|usa|uk|uc|ave|avenue)\b|@"
)
COMPANY = re.compile(r"(?i)(?:inc|ltd|llc|gmbh|corp)\.?")
SIGNED = re.compile(f"{AFFILIATION.pattern}|^(?:by|abstract)\\b")
NOT_A_NAME = re.compile(
    r"(?i)lecture|chapter|member|notes|report|journal|abstract|draft|edition"
    r"|\b(?:for|of|the|in|on)\b|\w{3}(?:tions?|ics|ology|ences?)\b"
)
NAME = re.compile(r"(?:(?:[^\W\d_a-zß-ÿ][^\W\d_]*(?:['’.-]+[^\W\d_]+)*\.?|v[ao]n|de[lnr]?|d[aiu]|l[ae]|y)(?: |$)){2,5}")
BETWEEN_NAMES = re.compile(
    rf"(?:[{UP}{DOWN}].|[,;&·•\d∗*†‡§¶])+|\(.*?\)|<.*?>|\b(?i:and|by|und|et|prof|dr)\b\.?| [–—-] .*"
)
YEAR = r"(?<![\d./])(?<!\d-)((?:19|20)\d\d)(?![\d/]|\.\d|-\d{3})"
MONTH = r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)[a-z]*\.?"
VENUE = r"(?:Proceedings|Conference|Symposium|Workshop|Journal|Transactions)"
DAY = rf"{MONTH}(?: \d\d?(?:\W{{1,3}}\d\d?|\W?\w\W?\w)?)?,? {YEAR}"
COPYRIGHT = rf"(?:(?:©|Copyright|\bc⃝|\(c\)).*?|^{UNKNOWN} ?\w? ){YEAR}|{YEAR},? (?:IEEE|ACM)\b"
# Best first. A copyright may date from the year before the issue.
DATED = (
    rf"(?:{VENUE}|Published|\bVol(?:ume|\.)).*?{YEAR}|{YEAR} (?:\S+ ){{0,4}}{VENUE}",
    rf"[\d.]\s*\({YEAR}\)|\({YEAR}\),? ?\d|\d ?[–-] ?\d+, {YEAR}",
    DAY,
    COPYRIGHT,
    rf"(?-i:\b[A-Z]{{3,}})(?: {YEAR}| ?[’'](\d\d)\b)|^{YEAR}$|\bDate: ((?:19|20)\d\d)",
)
EARLIER = re.compile(r"(?i)version of|based on|presented|earlier|preliminary")
OTHER_DATE = re.compile(
    rf"{EARLIER.pattern}|receiv|revis|submi|accepted|download|access|retriev|support|grant|\bet al|\b(?:ISO|IEC|RFC)\b"
)
ARXIV_STAMP = re.compile(r"arXiv:((?:[a-z-]+/)?(\d\d)\d\d\.?\d{3,5})v\d+\s+(?:\[[\w.-]+\]\s+)?\d\d? \w{3} \d{4}")


def xmp_fields(reader: Any) -> dict[str, object]:
    """The file's own record, and not that of a picture in it."""
    if not (record := reader.xmp_metadata):
        return {}
    text = record.stream.get_data().decode(errors="replace")
    date = re.search(r"prism:(?:coverDate|coverDisplayDate|publicationDate)(?:>|=.)[^<\"]*?(\d{4})", text)
    doi = re.search(r"(?:prism:doi|pdfx:doi|dc:identifier)(?:>|=.)([^<\"]*)", text)
    creators = record.dc_creator or []
    found = {"title": next(iter((record.dc_title or {}).values()), ""), "year": date and date[1], "doi": doi and doi[1]}
    found["author"] = creators[0] if len(creators) == 1 else creators
    return {name: value for name, value in found.items() if value}


def most_prominent(blocks: list[TextBox]) -> TextBox | None:
    """On the first page."""
    opening = [block for block in blocks[:60] if block.page == blocks[0].page and block.role in ("heading", "text")]
    worded = [one for one in opening if one.lines[0].words and len(one.text) < 250 and not ABSTRACT.match(one.text)]
    return max(worded, key=lambda block: (round(block.size), block.lines[0].bold, block.box.top), default=None)


def is_title(block: TextBox, blocks: list[TextBox], body: float) -> bool:
    """The most prominent words are the title, unless they are just the first of the sections' headings."""
    opening = [one.text for one in blocks[:60] if one.page == block.page]
    is_front = any(map(ABSTRACT.match, opening)) or (len("".join(opening)) < 400 and len(blocks) > 2 * len(opening))
    rivals = any(one.size >= block.size and one.role == "heading" and one.text != block.text for one in blocks)
    stands_out = (block.role == "heading" or block.size > 1.14 * body) and not section_kind(block.text)
    is_late = any(one.page == block.page and one.box.bottom > block.box.top and one.lines[0].level for one in blocks)
    return stands_out and not is_late and (is_front or not rivals)


def without_front_matter(blocks: list[TextBox], title: TextBox, authors: tuple[str, ...]) -> list[TextBox]:
    """Without the title, the byline, and whatever else stands above an abstract."""
    opening = [block for block in blocks[:60] if block.page == title.page]
    top = next((block.box.top for block in opening if ABSTRACT.match(block.text)), math.inf)
    front = [one for one in opening if one.box.bottom > top and one.role != "figure" and not is_paragraph(one)]
    named = [one for one in blocks[:100] if authors and one.text.startswith(authors[0]) and one.role == "heading"]
    gone = {*front, *named, *(one for one in blocks[:100] if (one.text, one.size) == (title.text, title.size))}
    return [block for block in blocks if block not in gone]


def is_paragraph(block: TextBox) -> bool:
    return len(re.findall(r"\b[a-z]{2,}", block.text)) > 30


def identified(opening: list[Line], blocks: list[TextBox], stated: dict[str, Any], spelling: Spelling) -> ParsedFile:
    """`opening` is the whole first page. `stated` has the file's records, that page's margin and the running heads."""
    title = most_prominent(blocks)
    own = (one for one in opening if not is_sentence(one) or (title and one.box.shares_column(title.box)))
    below = sorted((one for one in own if title and one.y < title.lines[-1].y), key=lambda one: -round(one.y / 4))
    byline = list(takewhile(lambda line: not ABSTRACT.match(line.text) and not is_sentence(line), below[:30]))
    printed_doi = " ".join([stated["subject"], *(line.text for line in opening if DOI.search(line.text))])
    draft = described([], {"doi": printed_doi} | stated)
    if stamp := ARXIV_STAMP.search(stated["margin"]):
        draft.doi = draft.doi or f"10.48550/arXiv.{stamp[1]}"
        draft.year = draft.year or full_year(stamp[2])
    dated = [stated["subject"], *imprint(opening, byline, blocks)]
    draft.year = draft.year or printed_year(dated) or printed_year(stated["heads"])
    if not (draft.authors and "doi" in stated):  # a publisher's record is sure; others may name whoever saved the file
        printed = letters_of(" ".join(line.text for line in byline))
        recorded = [name for name in draft.authors if " " in name and letters_of(name.split()[-1]) in printed]
        is_signed = any(SIGNED.search(line.text) or re.match(DAY, line.text) for line in below[: len(byline) + 1])
        is_paper = stamp or any(section_kind(one.text) == "bibliography" for one in blocks if one.role == "heading")
        signed = signed_names(byline, spelling) if is_signed or recorded or is_paper else ()
        draft.authors = signed or tuple(recorded if len(recorded) == len(draft.authors) else ())
    return draft


def imprint(opening: list[Line], byline: list[Line], blocks: list[TextBox]) -> list[str]:
    """The lines of a first page that are about the document: above the text, in small print, or at an edge."""
    size = body_size([opening])
    ordered = sorted(opening, key=lambda line: line.y)
    edges = [line for line in ordered[:3] + ordered[-3:] if not is_sentence(line)]
    edges += [line for line in opening if re.match(COPYRIGHT, line.text)]
    above = [line for line in opening if byline and line.y > byline[-1].y - 1]
    is_cover = sum(map(is_sentence, opening)) < 3 and any(AFFILIATION.search(line.text) for line in byline)
    found = [line for line in opening if is_cover or line in above or line in edges or line.size < 0.95 * size]
    # A note that tells of an earlier version may give its date some lines later.
    history = {line for one in blocks[:60] if one.role == "footnote" and EARLIER.search(one.text) for line in one.lines}
    return [line.text for line in found if line not in history or re.search(COPYRIGHT, line.text)]


def is_sentence(line: Line) -> bool:
    return len(re.findall(r"(?<!\S)(?!and |of |for |van |de )[a-z]{2,} ", line.text)) > 4


def signed_names(byline: list[Line], spelling: Spelling) -> tuple[str, ...]:
    """The first line of names, and the others in its type."""
    found: list[str] = []
    first: Line | None = None
    for cell in (cell for line in byline for cell in line.cells or [line]):
        pieces = [piece for piece in map(tidy, BETWEEN_NAMES.split(cell.text.replace("ı", "i"))) if len(piece) > 1]
        names = list(takewhile(lambda piece: is_name(piece, spelling), pieces))
        if pieces[len(names) :] and COMPANY.fullmatch(pieces[len(names)]):
            names = names[:-1]
        if not first and pieces and UNKNOWN in pieces[0]:  # it may be the first author
            break
        if first and (cell.size, cell.bold) != (first.size, first.bold):
            continue
        if not names and AFFILIATION.search(cell.text):  # the address that follows reads like names
            break
        first = first or (cell if names else None)
        found += [name.title() if re.search("[A-Z]{3}", name) else name for name in names]
    return tuple(dict.fromkeys(found))


def is_name(text: str, spelling: Spelling) -> bool:
    """A subtitle has a name's capitals too, but its words are also used in the text, without them."""
    words = re.findall(r"\b[^\W\d_a-z][\w-]+", text)
    ordinary = sum(spelling.written[word.lower()] > 0 for word in words) - ("." in text)
    shaped = NAME.fullmatch(text) and not AFFILIATION.search(text) and not NOT_A_NAME.search(text)
    return bool(shaped) and 0 < len(words) < 4 and 2 * ordinary <= len(words)


def printed_year(lines: list[str]) -> int | None:
    """A line with two different years does not say which is the document's."""
    lines = [re.sub(f"[{UP}{DOWN}]", "", line) for line in lines if not OTHER_DATE.search(line)]
    lines = [line for line in lines if len({*re.findall(YEAR, line)}) < 2]
    found = (match for pattern in DATED for line in lines if (match := re.search(pattern, line, re.IGNORECASE)))
    return next((full_year(match[match.lastindex or 0]) for match in found), None)


def full_year(digits: str) -> int:
    return int(digits) + (0 if digits[2:] else 1900 if digits > "59" else 2000)
