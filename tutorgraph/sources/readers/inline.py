"""Running text as clean Markdown, with formulas kept out of harm's way until the end."""

import re
import unicodedata

from tutorgraph.sources.parts import Part
from tutorgraph.text.markdown import FORMULA
from tutorgraph.text.measures import CJK

WIDE = CJK.replace("\uac00-\ud7af", "") + "\u3000-\u303f\uff00-\uffef"  # Korean is written with spaces
HIDDEN = re.compile("\ue000((?:[0-9a-f]{2})+)\ue001")
HIDDEN_DISPLAY = re.compile("(\ue0002424(?:[0-9a-f]{2})+\ue001)[.,;，。]?")  # 2424 is $$
ENVIRONMENT = r"\\begin\{((?:equation|align|gather|multline|eqnarray)\*?)\}(?s:.{1,5000}?)\\end\{\1\}"
LIGATURE = re.compile("[ſ\ufb00-\ufb06\u2f00-\u2fdf]")  # and the radicals that some fonts give for Chinese characters
INVISIBLE = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
WRAPPED_WIDE = re.compile(rf"\n(?:(?<=[{WIDE}]\n)|(?=[{WIDE}]))")
WIDE_CHARACTER = re.compile(f"[{WIDE}]")
EMPHASIS_MARK = re.compile(r"\*(?=\S)|(?<=\S)\*|(?<!\w)_(?=\w)|`")
BLOCK_MARK = re.compile(r"^(?=#{1,6} |>|[-=~]{3,})")
RAISED = dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
LOWERED = dict(zip("0123456789+-−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
ENVIRONMENTS = {"align": "aligned", "eqnarray": "aligned", "gather": "gathered", "multline": "gathered"}


def hidden(markdown: str) -> str:
    """A word that no later step alters, and that `finished` turns back into this Markdown."""
    return f"\ue000{revealed(markdown).encode(errors='replace').hex()}\ue001" if markdown else ""


def revealed(text: str) -> str:
    text = re.sub("\ue002[^\ue003]*\ue003", "", text)  # a cross-reference has no words inside code or a formula
    return HIDDEN.sub(lambda match: bytes.fromhex(match[1]).decode(errors="replace"), text)


def formula(latex: str, *, display: bool = False) -> str:
    latex = re.sub(r"\\(?:label|tag)\{[^}]*\}|\\(?:nonumber|notag)\b|\(\\#eq:[^()]*\)", "", latex)
    if display:
        latex = re.sub(r"(?m)(?<!\\)%.*\n", "\n", latex)
    latex = re.sub(
        r"\\(begin|end)\{(equation|displaymath|align|eqnarray|gather|multline)\*?\}", inner_environment, latex
    )
    latex = " ".join(latex.split())
    latex += " {}" if latex.endswith("\\") and not latex.endswith("\\\\") else ""
    if display and "\\\\" in latex and "\\begin" not in latex and "\\substack" not in latex:
        name = "aligned" if "&" in latex else "gathered"
        latex = rf"\begin{{{name}}} {latex} \end{{{name}}}"
    return hidden(f"$${latex}$$" if display else f"${latex}$") if latex else ""


def inner_environment(match: re.Match[str]) -> str:
    return f"\\{match[1]}{{{ENVIRONMENTS[match[2]]}}}" if match[2] in ENVIRONMENTS else ""


def hide_formulas(text: str) -> str:
    """For the text of a web page, in which MathJax would find formulas."""

    def found(match: re.Match[str]) -> str:
        return formula(match[match.lastgroup or 0], display=match.lastgroup in ("display", "bracketed"))

    text = FORMULA.sub(found, text) if "$" in text or "\\" in text else text
    return re.sub(ENVIRONMENT, lambda match: formula(match[0], display=True), text) if "\\begin" in text else text


def tidy(text: str) -> str:
    """One line, without invisible characters or ligatures. Lines of Chinese join with no space."""
    text = INVISIBLE.sub("", text)
    if not text.isascii():
        text = LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), unicodedata.normalize("NFC", text))
        text = WRAPPED_WIDE.sub(
            "", "\n".join(map(str.strip, text.split("\n"))) if WIDE_CHARACTER.search(text) else text
        )
    return " ".join(text.split())


def literal(text: str) -> str:
    """Plain text that Markdown must not take for markup. As little as possible is escaped, for the sake of quotes."""
    if sum(map(text.count, "*_`")) > 1 and len(EMPHASIS_MARK.findall(text)) > 1:
        text = EMPHASIS_MARK.sub(lambda match: "\\" + match[0], text)
    return text.replace("](", "] (").replace("[^", "[\\^")


def finished(text: str) -> str:
    text = tidy(text)
    if "$" in text and ("\ue00024" in text or FORMULA.search(text)):
        text = text.replace("$", "\\$")
    return revealed(BLOCK_MARK.sub(r"\\", text))


def paragraphs(text: str, page: int | None = None, kind: str = "text") -> list[Part]:
    """A paragraph's parts: each displayed formula stands alone."""
    texts = [finished(piece) for piece in HIDDEN_DISPLAY.split(text)]
    return [
        Part(piece, page=page, kind=kind, whole=bool(number % 2))
        for number, piece in enumerate(texts)
        if number % 2 or re.search(r"[^\W_]", piece)
    ]


def plain(markdown: str) -> str:
    """A heading or title, without emphasis."""
    return re.sub(r"(?<![\\\w])\*+(?=\S)|(?<=[^\s\\^_])\*+(?!\w)", "", markdown).strip(" ¶")


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}{language}\n{INVISIBLE.sub('', code).strip(chr(10)).rstrip()}\n{fence}"


def pipe_table(rows: list[list[str]]) -> str:
    """Rows of finished cells; the first is the header."""
    width = max(map(len, rows))
    cells = [[cell.replace("\\|", "\\Vert ").replace("|", "\\|") for cell in row] for row in rows]
    lines = ["| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in cells]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]])
