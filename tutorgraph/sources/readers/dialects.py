"""What site and book builders add to Markdown (kramdown, Sphinx, MyST, d2l, Hugo, MkDocs, Obsidian), taken out."""

import re

from tutorgraph.sources.readers.cross_references import citation, reference
from tutorgraph.sources.readers.inline import WIDE

ROLE = re.compile(r"(?::([a-z_]+(?::[a-z]+)?):|\{([a-z_]+(?::[a-z]+)?)\})`([^`\n]*)`")
SILENT_ROLES = {"label", "eqlabel", "width", "height", "index", "bibliography"}
TAB = re.compile(r"^:begin_tab:`?([^`\n]*)`?[ \t]*\n(.*?):end_tab:", re.MULTILINE | re.DOTALL)
BLOCK_TAG = r"</?(?:div|section|aside|details|figure|blockquote)\b[^>\n]*>"
RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"\*\*([^*\n]+)\*\*\{:[^}\n]*\.no[- .]+emphasis[^}\n]*\}", r"\1"),  # an index entry, not a defined term
        (r"\{:(?:[^{}\"\n]|\"[^\"\n]*\")*\}|[ \t]?\{[#.][a-zA-Z][^{}\n]*\}", ""),
        (r"\{\{[<%][^{\n]*[>%]\}\}|\{%[^{\n]*%\}|^\([\w:-]+\)=$|^\[(?:TOC|\[_TOC_\])\]$|^:::+.*$|^\^ *$", ""),
        (r'^(?:!!!|\?\?\?\+?) \w+(?: "(.*)")?\n+((?:(?: {4}.*)?\n)*)', lambda m: aside(m[1], m[2])),
        (r"^([ \t>]*[-*+] )\[[ xX]\] |(?<![=\w])==(?=\w)([^=\n]{1,200})(?<!\s)==(?![=\w])", lambda m: m[1] or m[2]),
        (r"^(> *)\[![A-Za-z]+\][+-]? *", r"\1"),
        (r"!\[\[([^\]|\n]+)[^\]\n]*\]\]", r"![](<\1>)"),
        (r"\[\[(?:[^\[\]|\n]*\|)?([^\W\d][^\[\]\n]*)\]\](?![(\[])", r"\1"),
        (r"^[ \t]+(?=</?(?:t[rdh]|table|thead|tbody|caption|div|li|[ou]l|p|d[ltd]|m[a-z]{1,9})\b)", ""),  # not code
        (r"(?<=\ue001)\*([^*\s][^*\n]{0,60})(?<!\s)\*", r"<em>\1</em>"),
        (r"^\[\^[\w-]+\]: *", "\n"),
        (r"\[\^[\w-]+\]", ""),
        (r"\[(@[A-Za-z][^\[\]\n]*)\](?!\()", lambda m: citation(m[1][1:], named=False)),
        (r"^\|[-: ]+\n(?=\|)", "\ue004\n"),  # kramdown's rule under a table's header need not have columns
        (r"^(\|.*)\n\ue004$", lambda m: f"{m[1]}\n|{'---|' * len(m[1].strip().strip('|').split('|'))}"),
        (r"\ue004\n", ""),
        (rf"^({BLOCK_TAG})[ \t]*$", r"\n\1\n"),  # so that the Markdown inside is parsed
        (r"^(#{1,6})(?=[^\x00-\x7f])", r"\1 "),
        # CommonMark does not see emphasis between Chinese punctuation and a letter.
        (rf"\*\*(?=[^*\n]*[{WIDE}])([^*\s][^*\n]*)(?<!\s)\*\*", r"<strong>\1</strong>"),
        (rf"(?<!\*)\*(?=[^*\n]*[{WIDE}])([^*\s][^*\n]{{0,60}})(?<!\s)\*", r"<em>\1</em>"),
    ]
]


def aside(title: str | None, indented: str) -> str:
    return (f"**{title}**\n\n" if title else "") + re.sub(r"(?m)^ {4}", "", indented)


def without_slide_marks(text: str) -> str:
    """d2l repeats a passage for each framework, and marks the words that go on slides."""
    if not re.search(r":(?:label|numref|begin_tab):`", text):
        return text
    offered = [name.strip() for match in TAB.finditer(text) for name in match[1].split(",")]
    chosen = "pytorch" if "pytorch" in offered else next(iter(offered), "")
    text = TAB.sub(lambda match: match[2] if chosen in match[1] else "", text)
    text = re.sub(r"(?<=[a-zA-Z)*])(---?)(?=[a-zA-Z(*])", lambda match: "–—"[len(match[1]) - 2], text)
    text = re.sub(r"(?s)[(\[]~~.{0,1000}?~~[)\]]", "", text)
    return re.sub(r"(?s)\(\*\*(.{0,2000}?)\*\*\)|\[\*\*(.{0,2000}?)\*\*\](?!\(h)", lambda m: m[1] or m[2] or "", text)


def role(match: re.Match[str], figures: set[str]) -> str:
    name, target = match[1] or match[2], match[3]
    if name in SILENT_ROLES:
        return ""
    if name.startswith("cite"):
        return citation(target, named=name.endswith("t"))
    if name == "math":
        return f"${target}$"
    if titled := re.fullmatch(r"([^%]+?)\s*<.*>", target):
        return titled[1]
    if name in ("numref", "ref", "doc", "eq", "eqref"):
        return reference(target, "equation" if name.startswith("eq") else "figure" if target in figures else "")
    return target if name in ("term", "abbr") else f"`{target.lstrip('~')}`"


def plain_markdown(prose: str) -> str:
    """For text whose code and formulas are hidden."""
    for pattern, replacement in RULES:
        prose = pattern.sub(replacement, prose)  # type: ignore[call-overload]
    return prose
