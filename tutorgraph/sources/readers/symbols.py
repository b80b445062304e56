"""Fonts that draw symbols in the places of letters. Office files keep the letter, or that letter plus U+F000."""

LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
FONTS = {
    "symbol": dict(enumerate(LOW, 0x20)) | dict(enumerate(HIGH, 0xA0)) | {0xF1: "⟩", 0xF2: "∫"},
    # What Office puts in for a typed arrow or face, and the ticks and crosses.
    "wingdings": dict(enumerate("←→↑↓↖↗↙↘⇐⇒⇑⇓", 0xDF)) | dict(zip(b"JL\xf0\xf3\xfb\xfc", "☺☹⇨⇔✗✓", strict=True)),
}


def as_drawn(text: str, font: str, symbol_font: str = "symbol") -> str:
    """Return the characters that the reader sees. `symbol_font` draws those from U+F000 that `font` does not."""
    own = FONTS.get(font.lower(), {})
    private = own or FONTS.get(symbol_font.lower(), {})
    return text.translate(own | {0xF000 + code: sign for code, sign in private.items()})
