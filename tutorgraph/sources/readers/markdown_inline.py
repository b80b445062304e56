"""Inline syntax of the Markdown dialects: a table of patterns, each with the HTML that it stands for."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from pathlib import PurePosixPath

from markdown_it.rules_inline import StateInline

from tutorgraph.sources.readers.cross_references import citation, reference_link
from tutorgraph.sources.readers.inline import ENVIRONMENT, formula
from tutorgraph.sources.readers.markdown_context import MarkdownContext, html_attributes
from tutorgraph.sources.readers.markdown_includes import embedded_note
from tutorgraph.sources.readers.pictures import SUFFIXES

InlineRule = Callable[[re.Match[str], MarkdownContext], str | None]  # None leaves the text as it is

BRACED = r"""(?:[^{}"\n]|"[^"\n]*"){0,2000}+\}"""
ATTRIBUTES = rf"\{{(?::| ?[#.][a-zA-Z]){BRACED}"
BRACKETED = r"\[((?:[^\[\]]|\[[^\[\]]*\]){0,3000}+)\]"
COMPUTED = "[…]"  # stands for a value that only running the document would give
PLAIN_INDEX = r"([-+−]?[a-zA-Z\d.]{1,20}[-+−]?|[-+−])"
QUARTO_LABEL = r"(?i:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|nte|tip|wrn)[-:][\w:-]*\w"
SCRIPT_ROLES = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup"}
PROSE_ROLES = {"term", "abbr", "index", "dfn", "emphasis", "strong", "guilabel", "menuselection", "underline"}


def role(match: re.Match[str], context: MarkdownContext) -> str:
    """MyST's {name}`content`, and Sphinx's :name:`content`."""
    name, content = match[1] or match[2], " ".join(match[4].split())
    titled = re.fullmatch(r"(.*?) ?<([^<>]*)>", content)
    if name == "math":
        return formula(content)
    if name.startswith(("cite", "footcite")):
        return citation(content, named=name.endswith(("t", "ts")))
    if name.startswith(("glue", "eval")):
        return COMPUTED
    if name in ("del", "delete", "strike", "s") or (name.endswith("label") and name not in PROSE_ROLES):
        return context.omit(content)
    if name in SCRIPT_ROLES:
        return f"<{SCRIPT_ROLES[name]}>{escape(content)}</{SCRIPT_ROLES[name]}>"
    if titled and titled[1] and name not in ("code", "literal") and not re.search(r"%s|\{n", titled[1]):
        return context.inline(titled[1])
    if name.endswith("ref") or name in ("doc", "eq"):
        return reference_link(titled[2] if titled else content, "equation" if name.startswith("eq") else "")
    return escape(content) if name in PROSE_ROLES else f"<code>{escape(content.lstrip('~'))}</code>"


def wikilink(match: re.Match[str], context: MarkdownContext) -> str | None:
    target, _, label = (part.strip(" \\") for part in match[2].partition("|"))
    suffix = PurePosixPath(target.partition("#")[0]).suffix.lower()
    if not match[1]:
        shown = label or " > ".join(filter(None, re.sub(r"#\^.*", "", target).rpartition("/")[2].split("#")))
        return None if re.fullmatch(r"[\d\W]+", target) else context.inline(shown)  # [[1, 2]] is a matrix
    if suffix in SUFFIXES:
        return f'<img data-anywhere src="{escape(target)}" alt="{escape("" if label[:1].isdigit() else label)}">'
    return "" if re.fullmatch(r"\.(?!md)[a-z]\w{1,5}", suffix) else embedded_note(target, context)


def inline_code(match: re.Match[str], context: MarkdownContext) -> str:
    constant = re.fullmatch(r"""([\d.]+)|(["'])([^"']*)\2""", match[1].strip())
    return escape(constant[1] or constant[3]) if constant else COMPUTED


def script(match: re.Match[str], context: MarkdownContext) -> str:
    tag = "sup" if match[0][0] == "^" else "sub"
    return f"<{tag}>{context.inline(match[1])}</{tag}>"


def inner(match: re.Match[str], context: MarkdownContext) -> str:
    return context.inline(match[1])


def omitted(match: re.Match[str], context: MarkdownContext) -> str:
    return context.omit(match[0])


# By the character at which each starts.
RULES: dict[str, list[tuple[str, InlineRule]]] = {
    "{:": [(r"(?:\{([a-z][\w:-]*)\}|:([a-z_]+(?::[a-z]+)?):)(`+)([^`]+)\3", role)],
    ":": [(r":(?:material|octicons|fontawesome|simple)-[\w-]+:(?:\{[^{}\n]*\})?", omitted)],  # MkDocs's icons
    "{": [
        (r"\{\{< *(?:var|meta|env) [^{}]*>\}\}", lambda match, context: COMPUTED),
        (r"\{\{[<%][^{\n]*[>%]\}\}|\{%[^{\n]*%\}|\{--(?s:.{0,2000}?)--\}|\{-\}$", omitted),
        (r"(?s)\{(?:\+\+|==|~~.{0,2000}?~>)(.{0,2000}?)(?:\+\+|==|~~)\}", inner),  # CriticMarkup
        (
            rf"{ATTRIBUTES}|(?<=[)\]`])\{{ ?[\w-]+={BRACED}|(?<= )\{{(?:- |visibility=|background-|data-){BRACED}$",
            lambda match, context: f"<set-inline{html_attributes(match[0])}></set-inline>",
        ),
    ],
    "![": [(r"(?<![\w\]])(!?)\[\[([^\[\]\n]+)\]\](?![(\[])", wikilink)],
    "[": [
        (rf"\[-?@({QUARTO_LABEL})\]", lambda match, context: reference_link(match[1])),
        (
            r"\[(?:[^\[\]@]{0,40} )?-?@([A-Za-z][^\[\]]*)\](?![({\[])",
            lambda match, context: citation(match[1], named=False),
        ),
        (
            rf"{BRACKETED}({ATTRIBUTES}|\{{[\w-]+={BRACED})",
            lambda match, context: f"<span{html_attributes(match[2])}>{context.inline(match[1])}</span>",
        ),
    ],
    "@": [(rf"(?<!\w)@({QUARTO_LABEL})", lambda match, context: reference_link(match[1]))],
    "\\": [
        (r"\\(?:@ref\(|(?:eq|auto|c)?ref\{)([^\s(){}]+)[)}]", lambda match, context: reference_link(match[1])),
        (r"\\(?:index|label)\{(?:[^{}]|\{[^{}]*\})*\}", omitted),
        (ENVIRONMENT, lambda match, context: formula(match[0], display=True)),
    ],
    "`": [(r"`[^`]*`\{=\w+\}", omitted)],
    "^": [(r"(?<=[.?!。:)*\w] )\^[a-zA-Z\d][a-zA-Z\d-]{2,}$", omitted)],  # Obsidian's name for a block
    "~": [(r"(?<!\S)~[^\W\d](?:[^~\n]{0,200}[^\s~])?~(?![\w~])", omitted)],  # struck, on GitHub
    # Only a plain index, so that x^2+y^2 and 3~5 or 7~9 stay as they are.
    "^~": [(rf"(?:\^(?=[^~^]{{1,22}}\^)|(?<![\s~])~(?=[^~^]{{1,22}}~)){PLAIN_INDEX}[~^](?![\d~])", script)],
    "<": [
        (r"(?s)<((?:m:|mml:)?math|svg|code|pre|script)\b.{0,50000}?</\1>", lambda match, context: match[0]),
        # Browsers forgive a stray quotation mark among a tag's attributes, and CommonMark does not.
        (r"<(?:p|div|span|img|a|t[dhr]|table) [^<>=]{0,100}=[^<>]{0,2000}>", lambda match, context: match[0]),
    ],
    "$": [(r"\$(?=[^$]{0,1000}?</[a-z]+>)", lambda match, context: "$")],  # a formula never holds the end of a tag
    "=": [(r"(?<![=\w])==(?=[^\s=])([^=\n]{1,500})(?<!\s)==(?![=\w])", inner)],
    "-": [(r"(?<=[\w)*])---?(?=[\w(*])", lambda match, context: "–—"[len(match[0]) - 2])],
}
# These would be plain text or code in another dialect. They are tried first.
PANDOC_RULES: dict[str, list[tuple[str, InlineRule]]] = {
    "`": [(r"`(?:r|\{(?:r|python|julia|ojs)\})\s([^`]+)`", inline_code)],
    "@": [(rf"(?<!\w)@(?!{QUARTO_LABEL})([A-Za-z][\w:-]*\d{{4}}\w*)", lambda match, _: citation(match[1], named=True))],
    "^": [
        (rf"\^{BRACKETED}", lambda match, context: f" ({context.inline(match[1])})"),
        (r"\^([^\s^]{1,40})\^", script),
    ],
    "~": [(r"(?<!~)~([^\s~]{1,40})~(?!~)", script)],
    "\\": [
        (r"^\\\(([a-h])\\\)", lambda match, context: f"({match[1]})"),  # a label, escaped lest it start a list
        (r"(?m)^\\(?!begin|end|\w*ref)[a-zA-Z]+(?:\{[^{}\n]*\})*$", omitted),  # for LaTeX's eyes only
    ],
}


@cache
def rules_at(start: str, is_pandoc: bool) -> list[tuple[re.Pattern[str], InlineRule]]:
    tables = [*(PANDOC_RULES.items() if is_pandoc else ()), *RULES.items()]
    return [(re.compile(pattern), rule) for starts, rules in tables if start in starts for pattern, rule in rules]


def dialect_syntax(state: StateInline, silent: bool) -> bool:
    context, start = state.env["context"], state.src[state.pos]
    # A link's label is first gone through silently, to find its end; brackets must count there as they stand.
    if silent and start in "![":
        return False
    for pattern, rule in rules_at(start, "pandoc" in context.dialects):
        match = pattern.match(state.src, state.pos, state.posMax)
        if match and (html := rule(match, context)) is not None:
            if not silent:
                state.push("dialect_html", "", 0).content = html
            state.pos = match.end()
            return True
    return False
