"""Indices, exponents, fractions and roots, which a PDF draws but does not spell."""

import re
from dataclasses import replace

from tutorgraph.sources.readers.inline import LOWERED, RAISED, formula, hidden
from tutorgraph.sources.readers.pdf.boxes import Rect, around
from tutorgraph.sources.readers.pdf.glyphs import BREAK_HYPHEN, UNKNOWN, Span

UP, DOWN = "\ue00a", "\ue00b"  # before each character of an exponent or an index
TERM = "\ue00c"  # around a defined term
UNREAD = "[?]"
BEFORE_TERM = re.compile(r"\b(?:[Aa]n?|[Tt]he|as|is|are|called|termed) $")
SCRIPTED = re.compile(f"((?<![A-Za-z])[A-Za-z]{{1,3}}|[α-ωµΓ-Ω∑∏∫∪∩])?((?:[{UP}{DOWN}].)+)")
RUN = re.compile(f"(?:{UP}.)+|(?:{DOWN}.)+")
LOOSE_SPACE = re.compile(r" (?<=[^\s.] )(?=[,;)\]}⟩]|\.(?:\s|$))| (?<=[(⟨，。：；、] )")
RAISED_LETTERS = RAISED | dict(zip("abcdjklmprstuxyKMNT", "ᵃᵇᶜᵈʲᵏˡᵐᵖʳˢᵗᵘˣʸᴷᴹᴺᵀ", strict=True))
RAISED_LETTERS |= {sign: sign for sign in "′∗*†‡§®™"} | {"◦": "°", "∘": "°"}
LATEX_ESCAPES = str.maketrans({sign: "\\" + sign for sign in "{}%#&$_"} | {"\\": r"\setminus ", "^": "ˆ", "µ": "μ"})
ONE_FACTOR = re.compile(rf"(?:[\d.]+|[^\W\d]\W?)(?:[{UP}{DOWN}].)*")


def spelled(spans: list[Span], size: float, y: float) -> str:
    """The text of spans on one baseline, with indices marked for `written`."""

    def side(span: Span) -> str:
        rise = (span.y - y) / size
        small = span.size < 0.87 * size and abs(rise) > 0.08 and not (span.stacked and abs(rise) < 0.2)
        return (UP if rise > 0 else DOWN) if small else ""

    text, right, script, previous = "", spans[0].box.left, None, spans[0]
    for place, span in enumerate(spans):
        gap, mark = (span.box.left - right) / size, side(span)
        space = " " * (place > 0 and not mark and gap > least_space(previous, span))
        if mark and script and span.size < 0.87 * script.size and abs(span.y - script.y) > 0.08 * size:
            inner = in_small_letters(UP if span.y > script.y else DOWN, span.text)  # an index of an index
            text += "".join(side(script) + sign for sign in inner or UNKNOWN)
        elif mark:
            text, script = text + " " * (gap > 0.5) + "".join(mark + sign for sign in span.text), span
        elif span.font.italic and not previous.font.italic and is_term(spans[place : place + 2], text + space):
            text, script = f"{text}{space}{TERM}{span.text}{TERM}", None
        else:
            tight = span.stacked and "/" in span.text and is_in_product(spans, place)
            text, script = text + space + (f"({span.text})" if tight else span.text), None
        right, previous = max(right, span.box.right), span
    return text


def least_space(before: Span, after: Span) -> float:
    """The gap between words, in ems. PDFium's own spaces stand inside words at times, and count only in doubt."""
    if not after.font.name:  # such a font does not say how much room its letters take
        return 0.1 if after.spaced or before.stacked else 0.75
    overhangs = before.text.endswith("f") or before.font.italic or after.font.italic or after.text.startswith("j")
    return -0.1 if after.spaced and (overhangs or after.scanned) else 0.12


def is_term(spans: list[Span], before: str) -> bool:
    """A few italic words amid upright ones are how a paper shows the term that it defines."""
    ends = len(spans) > 1 and not spans[1].font.italic
    return ends and bool(re.match("[a-z]{3}", spans[0].text) and BEFORE_TERM.search(before[-10:]))


def is_in_product(spans: list[Span], place: int) -> bool:
    """Whether a factor stands beside this fraction, so that it needs brackets on one line."""
    before, after = spans[place - 1].text * bool(place), "".join(span.text for span in spans[place + 1 : place + 2])
    return bool(re.search(r"(?<![^\W\d])(?:\w|\))$", before) or re.match(r"(?![a-z]{2})[\w(\[∑∏∫√]", after))


def with_bars(spans: list[Span], rules: list[Rect]) -> list[Span]:
    """Spans with each fraction, root and overline made into one."""
    for bar in sorted(rules, key=lambda bar: bar.width):
        reach = bar.grown(1.5, 40)
        level = [span for span in spans if reach.bottom < span.y < reach.top]
        near = [span for span in level if reach.touches(span.box) and span.text != " "]
        inside = [span for span in near if min(span.box.right, bar.right) - max(span.box.left, bar.left) > 1]
        over, under = (touching(inside, bar, side) for side in (1, -1))
        root = [span for span in near if span.text[-1:] == "√" and bar.grown(1.5, 1.5).touches(span.box)][:1]
        if root and (under := [span for span in under if span is not root[0]]):
            text = f"{root[0].text}{factor(under)}"
            made = replace(max(under, key=lambda span: span.size), text=text, stacked=True, spaced=root[0].spaced)
        elif over and under and is_fraction(over, under, bar):
            size = max(span.size for span in over + under)
            text = f"{factor(over)}/{factor(under)}"
            made = replace(over[0], text=text, y=bar.centre[1] - 0.3 * size, size=size, stacked=True)
            under += over
        elif len(under) == 1 and len(under[0].text) < 3 and bar.bottom - under[0].box.top < 0.25 * under[0].size:
            made = replace(under[0], text="".join(letter + "\u0305" for letter in under[0].text))
        else:
            for span in near:  # TeX draws an underscore as a rule
                if (
                    abs(bar.left - span.box.right) < 1.5
                    and abs(bar.bottom - span.y) < 1
                    and bar.width < 0.7 * span.size
                ):
                    span.text, span.box = f"{span.text}_", around([span.box, bar])
            continue
        made.box = around([bar, *(span.box for span in under + root)])
        gone = {id(span) for span in under + root}
        place = next(place for place, span in enumerate(spans) if id(span) in gone)
        spans = [*spans[:place], made, *(span for span in spans[place:] if id(span) not in gone)]
    return spans


def touching(spans: list[Span], bar: Rect, side: int) -> list[Span]:
    """What stands directly over a bar (side 1) or under it, with its indices; nothing if it sticks out."""
    beyond = [span for span in spans if side * (span.box.centre[1] - bar.centre[1]) > 0]
    first = [span for span in beyond if bar.grown(0, 0.65 * span.size).touches(span.box)]
    if not first:
        return []
    extent = around(span.box for span in first)
    found = [span for span in beyond if extent.grown(bar.width, 0).touches(span.box.grown(0, -0.1 * span.size))]
    wide = around(span.box for span in found or first)
    return found if wide.left > bar.left - 2 and wide.right < bar.right + 2 else []


def is_fraction(over: list[Span], under: list[Span], bar: Rect) -> bool:
    """Both parts are centred on the bar, and the wider fills it."""
    boxes, slack = [around(span.box for span in part) for part in (over, under)], over[0].size / 2
    centred = all(abs(box.centre[0] - bar.centre[0]) < slack for box in boxes)
    return centred and bar.width - max(box.width for box in boxes) < 1.5 * slack


def factor(spans: list[Span]) -> str:
    main = max(spans, key=lambda span: span.size)
    text = spelled(spans, main.size, main.y)
    return text if ONE_FACTOR.fullmatch(text) else f"({text})"


def in_small_letters(side: str, signs: str) -> str:
    small = [(RAISED_LETTERS if side == UP else LOWERED).get(sign, "") for sign in signs]
    return "".join(small) if all(small) else ""


def written(text: str, *, in_code: bool = False) -> str:
    """Marked indices in Unicode's small letters where it has them, and else in a formula."""

    def script(match: re.Match[str]) -> str:
        base, runs = match[1] or "", [(run[0], run[1::2]) for run in RUN.findall(match[2])]
        if all(small := [in_small_letters(*run) for run in runs]):
            return base + "".join(small)
        if re.fullmatch("st|nd|rd|th|e|er|o|a", runs[0][1]) and not base and len(runs) == 1:
            return str(runs[0][1])
        sides = {side: "".join(signs for one, signs in runs if one == side) for side, _ in runs}
        marked = [("^" if side == UP else "_", signs) for side, signs in sides.items()]
        if in_code or re.search(f"[{UNKNOWN}\u0300-\u036f\u20d7]", match[2]):
            return base + "".join(f"{mark}({signs})" for mark, signs in marked)
        return formula(
            (base or "{}") + "".join(f"{mark}{{{signs.translate(LATEX_ESCAPES)}}}" for mark, signs in marked)
        )

    if "\u0338" in text or "/∈" in text:  # the stroke of ≠ is drawn before its sign
        text = re.sub(f"(?:[{UP}{DOWN}]?\u0338|/(?=∈)) ?([{UP}{DOWN}]?.)", "\\1\u0338", text)
    text = re.sub("\u200b ?→", "↦", text).replace(BREAK_HYPHEN, "-")
    if UP in text or DOWN in text:
        text = SCRIPTED.sub(script, text)
        # Formulas that touch would read as `$$`, and a digit after one would make it a price.
        text = re.sub("\ue001(?=[\ue000\\d])", "\ue001 ", text)
    text = re.sub(f"{UNKNOWN}(?: ?{UNKNOWN})*", UNREAD, text)
    if in_code:
        return text.replace(TERM, "")
    text = re.sub(f"{TERM}([^{TERM}]*?)([.,;:]?){TERM}", lambda m: hidden("*") + m[1] + hidden("*") + m[2], text)
    return LOOSE_SPACE.sub("", text.replace(". . .", "…").replace(TERM, ""))
