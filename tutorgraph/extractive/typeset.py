"""Mends what a PDF's layout did to its prose: page breaks, captions, footnotes and flattened formulas."""

import re
from dataclasses import replace

from tutorgraph.extractive.paragraphs import (
    FULL_STOP,
    LEADS_IN,
    LEANS_BACK,
    Paragraph,
    follows,
    garbled,
    is_pdf,
    length,
)
from tutorgraph.text.measures import CJK_CHARACTER
from tutorgraph.text.sentences import sentence_spans

# Captions, whose drawings are not carried over, and footnotes.
ASIDE = re.compile(r"[⁰¹²³⁴-⁹∗†‡]|\**(?:Figure|Fig\.|Table|Algorithm|图|表) ?\d+[.:： ] ?(?![a-z])")
NEEDS_PICTURE = re.compile(r"\b(?:Figures?|Figs?\.|Tables?) ?\d|\b[Ll]ines? \d|如图 ?\d")
STATEMENT = re.compile(r"\W*(?:Theorem|Lemma|Proposition|Corollary|Definition|Assumption|Proof|定理|引理|证明)\b")
MOST_FOOTNOTES = 3


def is_running_text(found: list[Paragraph]) -> bool:
    """Whether this is a PDF written in sentences. In slides, a fragment is the content."""
    sizes = [length(paragraph.text) for paragraph in found if is_pdf(paragraph.passage) and paragraph.kind == "prose"]
    return sum(2 * words if words > 20 else -words for words in sizes) > 0


def sound_paragraphs(found: list[Paragraph]) -> list[list[Paragraph]]:
    """Leaves out what cannot be read, and with it what cannot be understood without it."""
    joined = rejoined([paragraph for paragraph in found if not ASIDE.match(paragraph.text)])
    kept: list[list[Paragraph]] = []
    after_gap = False
    for index, parts in enumerate(joined):
        first = parts[0]
        if index and not follows(joined[index - 1][-1].passage, first.passage):
            after_gap = joined[index - 1][-1].passage.headings == first.passage.headings
        if first.kind == "prose":
            introduces = any(
                following[0].kind != "prose" and sound(following[0]) for following in joined[index + 1 : index + 2]
            )
            whole = [] if after_gap and orphaned(first.text) else sound_sentences(parts, introduces)
        else:
            whole = parts if sound(first) and not (after_gap and first.kind == "list") else []
        after_gap = not whole or not parts[-1].text.endswith(whole[-1].text)
        kept += [whole] if whole else []
    return kept


def sound(paragraph: Paragraph) -> bool:
    return paragraph.kind != "list" or not garbled(paragraph.text)


def orphaned(text: str) -> bool:
    return bool(LEANS_BACK.match(text) or re.match(r"\W*(?:Proof|Note|Since|Now)\b", text)) or length(text) < 20


def rejoined(found: list[Paragraph]) -> list[list[Paragraph]]:
    """Footnotes stand between the halves of a paragraph that the end of a page has cut, and are left out."""
    joined: list[list[Paragraph]] = []
    for paragraph in found:
        turned = joined and joined[-1][-1].passage.page != paragraph.passage.page and paragraph.text[0].islower()
        recent = range(len(joined) - 1, max(-1, len(joined) - 2 - (MOST_FOOTNOTES if turned else 0)), -1)
        start = next((index for index in recent if runs_on(joined[index][-1], paragraph)), None)
        if start is None:
            joined.append([paragraph])
        else:
            joined[start:] = [[*joined[start], paragraph]]
    return joined


def runs_on(earlier: Paragraph, later: Paragraph) -> bool:
    if earlier.finished or later.kind != "prose" or LEADS_IN.search(earlier.text) or length(earlier.text) < 4:
        return False
    one, other = earlier.passage, later.passage
    if one.headings != other.headings or other.position - one.position > 2 or earlier.is_caption:
        return False
    new_page = one.page != other.page and not STATEMENT.match(later.text)
    return later.text[0].islower() or (new_page and (later.finished or bool(CJK_CHARACTER.match(later.text))))


def sound_sentences(parts: list[Paragraph], introduces: bool) -> list[Paragraph]:
    """From the first whole sentence up to the first that is garbled or unfinished. A theorem is all or nothing."""
    text = " ".join(part.text for part in parts)
    spans = sentence_spans(text)
    if not (text[0].isupper() or CJK_CHARACTER.match(text) or text[0] in '*"“'):
        spans = spans[1:]
    if (not FULL_STOP.search(text) or text.endswith(("i.e.", "e.g."))) and not introduces:
        spans = spans[:-1]
    count = next((index for index, (start, end) in enumerate(spans) if garbled(text[start:end])), len(spans))
    if not count or (NEEDS_PICTURE.search(text, *spans[0]) and not parts[0].passage.images):
        return []
    start, end = spans[0][0], spans[count - 1][1]
    if end - start < len(text) and (STATEMENT.match(text) or length(text[start:end]) < 20):
        return []
    kept = []
    for part in parts:
        if piece := part.text[max(start, 0) : max(end, 0)].strip():
            kept.append(replace(part, text=piece))
        start, end = start - len(part.text) - 1, end - len(part.text) - 1
    return kept
