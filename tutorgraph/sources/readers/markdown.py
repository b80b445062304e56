"""Markdown, with its front matter, formulas and embedded HTML."""

import re
from functools import cache, partial
from html import escape

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin

from tutorgraph.sources.parts import ParsedFile, Part, SourceFile
from tutorgraph.sources.readers.dialects import ROLE, plain_markdown, role, without_slide_marks
from tutorgraph.sources.readers.inline import finished, hidden, hide_formulas, literal
from tutorgraph.sources.readers.metadata import described
from tutorgraph.sources.readers.pictures import linked_picture
from tutorgraph.sources.readers.plain import text_of
from tutorgraph.sources.readers.tree import Pictures, Tree, parse_html

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[\w#].*\n|[ \t-].*\n|\n){1,200}?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
FENCE = re.compile(r"^([ \t>]*(`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t>]*\2[`~]*[ \t]*$|\Z))", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)(?:[^\n]|\n(?!\n)){1,500}?(?<!`)\1(?!`)")
DIRECTIVE = re.compile(r"`+\{(note|tip|warning|important|admonition|hint|math|toctree|figure)\}(.*)\n(?::\w.*\n)*")
NAMED_TARGET = re.compile(r"^ ?(!\[|\|).*\n?\{: *#([\w.:-]+)|^(!\[).*\n(?::\w+:`.*\n|\n)*?:label:`(.*)`", re.MULTILINE)
TAG = re.compile(r"</?([A-Za-z][\w:-]*)[^<>]*>")
VOID_TAGS = {"br", "hr", "img", "col", "wbr", "p", "li", "td", "tr", "th", "input", "source", "meta", "link"}


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(deflist_plugin)
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # addresses are dropped, never followed
    return markdown


def read(upload: SourceFile) -> ParsedFile:
    return markdown_draft(text_of(upload), partial(linked_picture, upload=upload))


def markdown_draft(text: str, pictures: Pictures) -> ParsedFile:
    stated, text = front_matter(text)
    draft = described(markdown_parts(text, pictures), stated)
    if draft.title and not (draft.parts and draft.parts[0].level == 1):
        for part in draft.parts:
            part.level += bool(part.level)
        draft.parts.insert(0, Part(finished(literal(draft.title)), level=1))
    return draft


def front_matter(text: str) -> tuple[dict[str, object], str]:
    match = FRONT_MATTER.match(text)
    if not match or not re.match(r"\s*(?:#.*\n)*[\w-]+ *:", match[1]):
        return {}, text
    try:
        stated = yaml.load(match[1], yaml.BaseLoader)
    except yaml.YAMLError:
        stated = dict(re.findall(r"(?m)^(\w+): *(.*)", match[1]))  # such as a title with a colon in it
    return (stated if isinstance(stated, dict) else {}), text[match.end() :]


def markdown_parts(text: str, pictures: Pictures) -> list[Part]:
    targets = {m[2] or m[4]: "table" if m[1] == "|" else "img" for m in NAMED_TARGET.finditer(text)}
    figures = {name for name, tag in targets.items() if tag == "img"}
    tree = Tree(parse_html(parser().render(prepared(without_slide_marks(text), figures))), pictures)
    tree.targets.update(targets)
    return tree.parts()


def prepared(text: str, figures: set[str]) -> str:
    pieces = FENCE.split(text)
    prose = [prepared_prose(piece, figures) for piece in pieces[::3]]
    fences = [prepared_fence(piece, figures) for piece in pieces[1::3]]
    return "".join(before + fence for before, fence in zip(prose, [*fences, ""], strict=True))


def prepared_fence(fence: str, figures: set[str]) -> str:
    if directive := DIRECTIVE.match(fence):
        name, argument, body = directive[1], directive[2].strip(), fence[directive.end() :].rstrip("`")
        shapes = {"toctree": "", "math": f"$${body}$$", "figure": f"![{' '.join(body.split())}](<{argument}>)"}
        return prepared(shapes.get(name, f"{argument}\n\n{body}"), figures)
    if re.match(r"`+(?:toc|eval_rst)\b", fence):
        return ""
    tab = re.search(r"(?m)^(?:%%|#@)tab (.*)\n", fence)
    if tab and not re.search("all|pytorch", tab[1]):
        return ""
    return fence.replace(tab[0], "") if tab else fence


def prepared_prose(text: str, figures: set[str]) -> str:
    text = ROLE.sub(partial(role, figures=figures), text)
    text = CODE_SPAN.sub(lambda match: hidden(" ".join(match[0].split())), text)
    text = plain_markdown(hide_formulas(text))
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)", text)} | VOID_TAGS | {"div", "section", "details"}

    def kept(match: re.Match[str]) -> str:
        # `List<String>` and `<eos>` are words; a tag is something that is closed.
        is_tag = match[1].lower() in closed or match[0].endswith("/>") or re.search("://|@", match[0])
        return match[0] if is_tag else escape(match[0])

    indented_code = re.compile(r"(?m)^(?: {4}|\t)")
    return "\n".join(line if indented_code.match(line) else TAG.sub(kept, line) for line in text.split("\n"))
