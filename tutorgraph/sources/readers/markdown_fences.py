"""Fenced blocks: listings, the code chunks of R Markdown and Quarto, and MyST's directives."""

import re
from html import escape
from typing import Any

from tutorgraph.sources.readers.inline import formula
from tutorgraph.sources.readers.markdown_blocks import ADMONITION_KINDS, kind_and_title
from tutorgraph.sources.readers.markdown_context import MarkdownContext, front_matter, yaml_fields
from tutorgraph.sources.readers.markdown_includes import INCLUDE, excerpt, snippet
from tutorgraph.sources.readers.plain import rows_of

BRACED_NAME = re.compile(r"\{([a-zA-Z=][\w:+-]*)([^\n]*)")
CHUNK_LANGUAGES = {"r", "python", "julia", "bash", "sh", "sql", "ojs", "js", "css", "stan", "stata", "cpp", "rcpp"}
CHUNK_OPTION = re.compile(r"""([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,}\s)]+))""")
OPTION_COMMENT = re.compile(r"(?m)^[ \t]*(?:#|//|%%|--) ?\| ?(.*\n?)")
DIRECTIVE_OPTIONS = re.compile(r"\s*(?:(?::[\w-]+:(?: .*)?(?:\n|$)(?: +\S.*\n)*)+)")
OPTION = re.compile(r"(?m)^ *:([\w-]+):(.*)")
REMOVED_TAG = re.compile(r"remove[-_](?:cell|input)")
CODE_DIRECTIVES = {"code", "code-block", "code-cell", "sourcecode", "ipython", "jupyter-execute", "mermaid", "graphviz"}
UNSHOWN_DIRECTIVES = {"index", "toctree", "tableofcontents", "contents", "bibliography", "footbibliography", "todo"}
UNSHOWN_DIRECTIVES |= {"comment", "meta", "youtube", "iframe", "video", "glue", "ifconfig", "raw", "raw-cell"}
UNSHOWN_LANGUAGES = {"toc", "dataview", "dataviewjs", "query"}  # requests to the builder
UNTITLED_DIRECTIVES = {
    "note",
    "tip",
    "hint",
    "important",
    "seealso",
    "attention",
    "error",
    "warning",
    "caution",
    "danger",
}
LAYOUT_DIRECTIVES = {"div", "container", "grid", "only", "solution", "solution-start"}  # whose argument is not shown


def fence_html(info: str, body: str, context: MarkdownContext) -> str:
    braced = BRACED_NAME.match(info.strip())
    language = re.match(r"[\s{.]*([\w+#-]*)", info)[1]  # type: ignore[index]
    if language in UNSHOWN_LANGUAGES:
        return context.omit(body)
    if language.startswith("ad-"):  # Obsidian's Admonition plugin
        return directive_html(
            language[3:], "", re.sub(r"(?m)^(?:title: *|(?:collapse|icon|color):.*)", "", body), context
        )
    if not braced:
        return listing_html(
            INCLUDE.sub(lambda match: snippet(match, context)[1], body) if "8<" in body or "{{#" in body else body,
            language,
        )
    name, rest = braced[1].lower(), braced[2]
    if name.startswith("="):
        return body if name == "=html" else context.omit(body)
    if "pandoc" in context.dialects or name in CHUNK_LANGUAGES or not rest.startswith("}"):
        return chunk_html(name, rest, body, context)
    return directive_html(name, rest[1:].strip(), body, context)


def listing_html(code: str, language: str) -> str:
    return f'<pre><code class="language-{escape(language)}">{escape(code)}</code></pre>'


def equation_html(latex: str, label: str) -> str:
    stated = re.search(r"\\label\{([^{}]+)\}|\(\\#([^()]+)\)", latex)
    label = stated[1] or stated[2] if stated else label
    return f'<p id="{escape(label)}" class="equation">{formula(latex, display=True)}</p>'


def figure_html(address: str, caption: str, label: object) -> str:
    picture = f'<img data-anywhere src="{escape(address)}">' if address else ""
    return f'<figure id="{escape(str(label))}">{picture}<figcaption>{caption}</figcaption></figure>'


def chunk_options(text: str) -> dict[str, Any]:
    return {key.replace(".", "-"): "".join(values) for key, *values in CHUNK_OPTION.findall(text)}


def split_chunk(code: str) -> tuple[dict[str, Any], str]:
    """Return the options in a chunk's `#|` comments, and its code without them."""
    comments = "".join(OPTION_COMMENT.findall(code))
    stated = {key.replace(".", "-"): value for key, value in yaml_fields(comments).items()} if comments else {}
    return stated or chunk_options(comments), OPTION_COMMENT.sub("", code)


def is_on(option: str, options: dict[str, Any]) -> bool:
    """An expression, such as `echo=show_answers`, counts as off."""
    return str(options.get(option, "true")).lower() in ("true", "t", "yes", "fenced")


def chunk_html(engine: str, header: str, body: str, context: MarkdownContext) -> str:
    stated, code = split_chunk(body)
    own = chunk_options(header) | stated
    options = context.chunk_defaults | own
    for call in re.findall(r"opts_chunk\$set\(((?:[^()]|\([^()]*\))*)", re.sub(r"(?m)#[^'\"\n]*$", "", code)):
        context.chunk_defaults |= chunk_options(call)
    context.omit(header + body)
    if not is_on("include", options):
        return ""
    named = re.match(r"[ ,]*([\w-]+) *[,}]", header)
    label = options.get("label", named[1] if named else "")
    if "child" in own:
        path = context.locate(str(own["child"]))
        return context.render_included(path, context.included_text(path)) if is_on("eval", own) else ""
    if ADMONITION_KINDS.fullmatch(engine) or engine in ("block", "block2", "asis"):  # bookdown's prose
        head = context.title(kind_and_title(engine, str(own.get("name", ""))))
        html = f'<div data-container id="{escape(str(label))}">{head}{context.render(code)}</div>'
        return html if is_on("echo", own) and is_on("eval", own) else ""
    shown = listing_html(re.sub(r"(?m) *# ?(?:<<|<\d+>)$", "", code), engine) if is_on("echo", options) else ""
    picture = re.search(r"""include_graphics\(\s*["']([^"']+)""", code)
    caption = own.get("fig-cap") or own.get("tbl-cap") or ""
    if is_on("eval", options) and isinstance(caption, str) and (picture or caption):
        shown += figure_html(picture[1] if picture else "", context.inline(caption), label)
    return shown


def directive_html(name: str, argument: str, content: str, context: MarkdownContext) -> str:
    options, body = front_matter(content)
    if listed := DIRECTIVE_OPTIONS.match(body):
        options, body = {key: value.strip("\"' ") for key, value in OPTION.findall(listed[0])}, body[listed.end() :]
    context.omit(content[: len(content) - len(body)])
    label = escape(str(options.get("label") or options.get("name") or ""))
    is_for_others = name == "only" and not re.search(r"(?<!not )html|not (?:latex|pdf)", argument)
    if name == "raw" and argument == "html":
        return body
    if (
        name in UNSHOWN_DIRECTIVES
        or is_for_others
        or "hidden" in options
        or REMOVED_TAG.search(str(options.get("tags")))
    ):
        return context.omit(body)
    if name in ("include", "literalinclude"):
        path = context.locate(argument)
        text = excerpt(context.included_text(path), options)
        if name == "include" and not options.keys() & {"literal", "code"}:
            return context.render_included(path, text)
        return listing_html(text, str(options.get("language", path.suffix[1:])))
    if name in CODE_DIRECTIVES:
        return listing_html(body, re.sub(r"^ipython3?$", "python", argument or name * (name == "mermaid")))
    if name == "math":
        return equation_html(f"{argument} {body}", label)
    if name in ("figure", "image", "glue:figure"):
        return figure_html(argument, context.render(body), label)
    if name in ("list-table", "csv-table"):
        table = (
            f"<div data-list-table>{context.render(body)}</div>"
            if name == "list-table"
            else csv_html(body, options, context)
        )
        return f'<div data-container class="table" id="{label}">{context.title(argument)}{table}</div>'
    if name == "eval-rst":  # its directives and comments are indented under two dots
        body = re.sub(r"(?m)^(?:\.\.|[ \t]).*", "", body)
    kind = name.rpartition(":")[2].removesuffix("-start")
    if name in UNTITLED_DIRECTIVES:
        argument, body = "", f"{argument}\n{body}"
    head = context.title(kind_and_title(kind, "" if name in LAYOUT_DIRECTIVES else argument))
    classes = escape(f"{kind} {options.get('class', '')} {argument if name in ('div', 'container') else ''}")
    return f'<div data-container class="{classes}" id="{label}">{head}{context.render(body)}</div>'


def csv_html(body: str, options: dict[str, Any], context: MarkdownContext) -> str:
    body = context.included_text(context.locate(str(options["file"]))) if "file" in options else body
    rows = rows_of(f"{options.get('header', '')}\n{body}", ",")
    return f"<table>{''.join('<tr>' + ''.join(f'<td>{context.inline(cell)}' for cell in row) for row in rows)}</table>"
