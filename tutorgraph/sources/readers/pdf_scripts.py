"""Indices, exponents, accents and mathematical signs, which a PDF draws but does not spell."""

import re
import unicodedata

from tutorgraph.sources.readers.inline import LOWERED, RAISED, formula, hidden
from tutorgraph.sources.readers.pdf_glyphs import BREAK_HYPHEN, FILLER, Glyphs

UP, DOWN = "\ue00a", "\ue00b"  # before each character of an exponent or an index
# TeX's fonts often come without a table to Unicode, and then give these codes.
SYMBOLS = dict(zip("06hikbcde>\x0f\x16\x17\x1c\x1d\x1e\x1f", "′\u0338⟨⟩‖⌊⌋⌈⌉⊤•⪯⪰≪≫≺≻", strict=True)) | {"7": ""}
EXTENSIONS = dict(zip('PXQYRZS[T\\pqrstvbcdehi"#no!', "∑∑∏∏∫∫⋃⋃⋂⋂√√√√√√ˆˆˆ˜[][]{})", strict=True))
EXTENSIONS |= dict(zip("\x00\x01\x03\x10\x11\x12\x13\x14\x15", "()]()()[]", strict=True))
ITALICS = {"\x0f": "ϵ", "`": "ℓ"}
LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f↵", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄﬀ", strict=True))
ACCENTS = dict(zip("´¨ˆ˜ˇ¯˙˘˚¸˝", "\u0301\u0308\u0302\u0303\u030c\u0304\u0307\u0306\u030a\u0327\u030b", strict=True))
LOOSE_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
ODD_SIGN = re.compile("[\x00-\x1f>↵`]")
# Ordinary words are passed over; what is left may hold a variable with an index, or a footnote's mark.
SUSPECT = re.compile(
    r"(?:(?:[A-Z]?[a-z]{4,}+|(?:a|is|in|of|to|the|and|an|as|be|by|for|if|it|on|or|we|are|not|can|The|We)\b)[ ,.]*+)++"
    r"|((?:[A-Za-z0-9α-ωµΓ-Ω]|(?<! )[=+−∈](?! )){1,8})"
)
TERM = "\ue00c"  # around a defined term
BEFORE_TERM = re.compile(r" (?:[Aa]n?|[Tt]he|as|is|are|called|termed)(?= [a-z]{3})")
TERM_WORD = re.compile(r"[\w-]+|[^\s\w]")
SCRIPTED = re.compile(f"((?<![A-Za-z])[A-Za-z]{{1,3}}|[α-ωµΓ-Ω∑∏∫∪∩])?((?:[{UP}{DOWN}].)+)")
RUN = re.compile(f"(?:{UP}.)+|(?:{DOWN}.)+")
LOOSE_SPACE = re.compile(r" (?<=[^\s.] )(?=[,;)\]}⟩]|\.(?:\s|$))| (?<=[(⟨，。：；、] )")
FIT_FOR_LATEX = re.compile(r"[A-Za-z0-9α-ω=+−∈]+")
RAISED_LETTERS = RAISED | dict(zip("abcdjklmprstuxyKMNT", "ᵃᵇᶜᵈʲᵏˡᵐᵖʳˢᵗᵘˣʸᴷᴹᴺᵀ", strict=True))


def spelled(glyphs: Glyphs, start: int, end: int, size: float, y: float) -> str:
    """A run's text with its signs mended, and its indices marked for `written`."""
    text = glyphs.text
    changes = {sign.start(): mended(glyphs, sign.start(), size, y) for sign in ODD_SIGN.finditer(text, start, end)}
    for match in SUSPECT.finditer(text, start, end):
        if (token := match[1]) and (
            glyphs.rough_size(match.end() - 1) < 0.85 * size
            or (len(token) == 1 and (token in SYMBOLS or token in EXTENSIONS))
            or (len(token) < 3 and token[0] in "6hk")
            or token[-1] == "i"
            or (match.start() == start and token[0].isdigit())
        ):
            changes |= {index: mended(glyphs, index, size, y) for index in range(*match.span())}
    for cue in BEFORE_TERM.finditer(text, start, end):
        changes |= italic_term(glyphs, cue.end() + 1, end)
    for accent in LOOSE_ACCENT.finditer(text, start, end):
        changes |= accented(glyphs, accent.start(), range(start, end), size)
    if not changes:
        return text[start:end]
    letters = list(text[start:end])
    for index, letter in changes.items():
        letters[index - start] = letter
    return "".join(letters)


def italic_term(glyphs: Glyphs, start: int, end: int) -> dict[int, str]:
    """Marks around a few italic words amid upright ones, which is how a paper shows the term that it defines."""
    if not glyphs.font(start).italic or glyphs.font(start - 2).italic:
        return {}
    last = None
    for word in TERM_WORD.finditer(glyphs.text, start, end):
        if not glyphs.font(word.start()).italic:
            return {start: TERM + glyphs.text[start], last: glyphs.text[last] + TERM} if last else {}
        last = word.end() - 1
    return {}  # it runs on to the next line, or is the start of a whole statement in italics


def accented(glyphs: Glyphs, place: int, run: range, size: float) -> dict[int, str]:
    """An accent is drawn apart from its letter, and often comes out at the end of the phrase."""
    text, centre = glyphs.text, sum(glyphs.edges(place)) / 2
    near = (index for index in range(place + 2, place - 60, -1) if index in run and index != place)
    under = next(
        (n for n in near if text[n].isalpha() and (box := glyphs.edges(n))[0] < centre < box[1] + size / 9), None
    )
    changes = {place: ""}
    if under is not None:
        changes[under] = unicodedata.normalize("NFC", text[under].replace("ı", "i") + ACCENTS[text[place]])
        if place > run.start and text[place - 1] == " " and not text[place + 1 : place + 2].isalpha():
            changes[place - 1] = ""
    return changes


def mended(glyphs: Glyphs, index: int, size: float, y: float) -> str:
    letter, font = glyphs.text[index], glyphs.font(index).name
    if "cmex" in font or "extension" in font:
        return EXTENSIONS.get(letter, "")
    if letter in SYMBOLS and ("cmsy" in font or "cmbsy" in font or "mathsymbols" in font):
        return SYMBOLS[letter]
    if letter in ITALICS and "cmmi" in font:
        return ITALICS[letter]
    if letter in LIGATURES and glyphs.text[index + 1 : index + 2].replace("-", "x").islower():
        return LIGATURES[letter]
    if glyphs.rough_size(index) < 0.85 * size and abs(rise := (glyphs.origin(index)[1] - y) / size) > 0.08:
        return (UP if rise > 0 else DOWN) + letter
    return letter


def written(text: str, *, in_code: bool = False) -> str:
    """Marked indices in Unicode's small letters where it has them, and else in a formula."""

    def script(match: re.Match[str]) -> str:
        base, runs = match[1] or "", [(run[0], run[1::2]) for run in RUN.findall(match[2])]
        small = [(RAISED_LETTERS if side == UP else LOWERED).get(sign) for side, signs in runs for sign in signs]
        if all(small):
            return base + "".join(map(str, small))
        flat = "".join(signs for _, signs in runs)
        if in_code or not base or len(runs) > 2 or not FIT_FOR_LATEX.fullmatch(flat):
            return base + flat
        return formula(base + "".join(f"{'^' if side == UP else '_'}{{{signs}}}" for side, signs in runs))

    text = re.sub(f"[{FILLER}\uf8e5-\uf8fe]", "", text)  # the range holds the pieces of tall brackets
    if UP in text or DOWN in text:
        text = SCRIPTED.sub(script, text).replace(UP, "").replace(DOWN, "")
        # Formulas that touch would read as `$$`, and a digit after one would make it a price.
        text = re.sub("\ue001(?=[\ue000\\d])", "\ue001 ", text)
    text = re.sub("(?:\u0338|/(?=∈)) ?(.)", "\\1\u0338", text).replace(BREAK_HYPHEN, "-")
    if in_code:
        return text.replace(TERM, "")
    text = re.sub(f"{TERM}([^{TERM}]*?)([.,;:]?){TERM}", lambda m: hidden("*") + m[1] + hidden("*") + m[2], text)
    return LOOSE_SPACE.sub("", text.replace(". . .", "…").replace(TERM, ""))
