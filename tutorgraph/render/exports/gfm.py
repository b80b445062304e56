"""Our Markdown, written again so that GitHub and Obsidian read it as our own parser does.

Only what the parser understood is written, and all else is escaped, so no HTML, embed or remote image gets through.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from markdown_it.tree import SyntaxTreeNode as Node

from tutorgraph.text.markdown import parser
from tutorgraph.text.markup import fenced, list_item, one_line, paragraphs

MARK = "\0"  # stands on both sides of a citation id; the parser lets no NUL through
WEB_ADDRESS = re.compile(r"(https?://[\w.-]+(:\d+)?([/?][^\s#]*)?(#[^\s#]*)?|mailto:[^\s#]+)", re.IGNORECASE)
# %%, == and #tag mean something in Obsidian.
SPECIAL = re.compile(r"[\\`*\[$~|]|\](?=\()|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=%)%|(?<==)=|(?<!\S)#|<(?!\s)")
LINE_OPENER = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[>=]|[-+](?:[\s-]|$)))", re.MULTILINE)
BLOCK_OPENER = re.compile(r"\d+[.)](?:\s|$)|[>=#]|[-+*](?:[\s-]|$)|~~~")
TAG_OR_LINK = re.compile(
    r"<(?=[/!?]|[^\s<]*[>@:]|[A-Za-z][\w-]*(?:/|\s+(?:/?>|[A-Za-z_:][^<]*[=>])))|\](?=[(\[:])|\[(?=[\[^])"
)
ENTITIES = {"<": "&lt;", "]": "&#93;"}  # some viewers take \< for a tag, and \[ ... \] for a formula
CONTROL = re.compile(r"[\x00-\x1f]+")
EMPHASIS = {"em": "*", "strong": "**", "s": "~~"}
ALIGNMENTS = {"text-align:left": ":---", "text-align:center": ":---:", "text-align:right": "---:"}


def parsed(markdown: str, *, inline: bool = False) -> list[Node]:
    if inline:
        return [node for line in Node(parser().parseInline(one_line(markdown))).children for node in line.children]
    return Node(parser().parse(markdown)).children


def heading_level(node: Node, top: int) -> int:
    """A block's own headings start at ###, which is moved to the level `top`."""
    return min(6, top + max(0, int(node.tag[1]) - 3))


def escape(text: str) -> str:
    return SPECIAL.sub(lambda found: ENTITIES.get(found[0], "\\" + found[0]), CONTROL.sub(" ", text))


@lru_cache(maxsize=16_384)  # a book is published again after every chapter
def rewrite(markdown: str, top: int) -> str:
    return blocks(parsed(markdown), top)


@lru_cache(maxsize=16_384)
def rewrite_line(markdown: str) -> str:
    return inlines(parsed(markdown, inline=True), flat=True)


def blocks(nodes: Sequence[Node], top: int) -> str:
    return paragraphs(block(node, top) for node in nodes)


def block(node: Node, top: int) -> str:
    match node.type:
        case "paragraph":
            text = "\n".join(line.strip() for line in inlines(node.children[0].children).split("\n"))
            return LINE_OPENER.sub(lambda found: found[0] + "\\", text.strip())
        case "heading":
            return f"{'#' * heading_level(node, top)} {inlines(node.children[0].children, flat=True)}"
        case "math_block":
            return display_formula(node.content)
        case "fence" | "code_block":
            return fenced(node.content, code_language(node))
        case "blockquote":
            return quoted(blocks(node.children, top))
        case "bullet_list" | "ordered_list":
            first = int(node.attrs.get("start", 1))
            items = [
                list_item("- " if node.type == "bullet_list" else f"{number}. ", blocks(item.children, top))
                for number, item in enumerate(node.children, first)
            ]
            return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(items)
        case "table":
            rows = [row.children for part in node.children for row in part.children]
            lines = [[table_cell(cell) for cell in row] for row in rows]
            lines.insert(1, [ALIGNMENTS.get(str(cell.attrs.get("style")), "---") for cell in rows[0]])
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "***"


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def table_cell(cell: Node) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", inlines(cell.children[0].children, flat=True))


def code_language(node: Node) -> str:
    """Only a language to highlight: a viewer would run or draw a block that names `dataviewjs` or `mermaid`."""
    name = node.info.strip().partition(" ")[0].lower()
    return name if name and name in highlighted_languages() else ""


@cache
def highlighted_languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


def inlines(nodes: Sequence[Node], *, flat: bool = False) -> str:
    pieces, previous = [""], ""
    for node in nodes:
        if not (piece := inline(node, flat)):
            continue
        last = pieces[-1]
        if last.endswith("!") and piece[0] in ("[", MARK):  # it would make an image of a link
            pieces[-1] = last[:-1] + "\\!"
        elif last.endswith(MARK) and (piece[0] == "(" or (piece[0] == ":" and opens_line(pieces))):
            # it would make a link, or a definition, of a footnote
            pieces.append("\\")
        elif needs_space(node.type, piece, last[-1:]) or needs_space(previous, last[::-1], piece[0]):
            pieces.append(" ")
        pieces.append(piece)
        previous = node.type
    return "".join(pieces)


def opens_line(pieces: Sequence[str]) -> bool:
    return len(pieces) < 3 or not pieces[-2].strip(" ") or pieces[-2].rstrip(" ").endswith("\n")


def needs_space(kind: str, piece: str, neighbour: str) -> bool:
    """GitHub sees neither a formula nor **注意：** when a letter touches it."""
    if kind == "math_inline":
        return piece[0] == "$" and (neighbour.isalnum() or neighbour == "$" or neighbour > "\u3000")
    return kind in EMPHASIS and neighbour.isalnum() and not piece.lstrip("*~")[:1].isalnum()


def inline(node: Node, flat: bool) -> str:
    match node.type:
        case "em" | "strong" | "s":
            return EMPHASIS[node.type] + inlines(node.children, flat=flat) + EMPHASIS[node.type]
        case "link" if address := web_address(node):
            return link(inlines(node.children, flat=True), address)
        case "link" | "image":
            return inlines(node.children, flat=True)
        case "citation":
            return MARK + node.content + MARK
        case "math_inline" if node.meta["display"] and not flat:
            return f"\n\n{display_formula(node.content)}\n\n"
        case "math_inline":
            return f"${formula(node.content)}$"
        case "code_inline":
            ticks = "`" * (1 + max(map(len, re.findall("`+", node.content)), default=0))
            return f"{ticks} {node.content} {ticks}" if len(ticks) > 1 else f"`{node.content}`"
        case "softbreak":
            return " " if flat else "\n"
        case "hardbreak":
            return " " if flat else "\\\n"
    return escape(node.content)


def web_address(node: Node) -> str:
    """Empty for a link to a file, which is not handed out, and for one around a citation, which is a link itself."""
    address = str(node.attrs["href"])
    return address if WEB_ADDRESS.fullmatch(address) and all(one.type != "citation" for one in node.walk()) else ""


def link(text: str, address: str) -> str:
    safe = re.sub(r"[\s()<>\\|$`\0]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), address)
    has_verbatim = "`" in text or re.search(r"(?<!\\)\$", text)
    return f"[{text if has_verbatim else text.replace(']', ENTITIES[']'])}]({safe})"


def display_formula(latex: str) -> str:
    """The lines stay as they are, unless one would begin a Markdown block."""
    lines = inert(latex).split("\n")
    if any(not line.strip() or BLOCK_OPENER.match(line.lstrip()) for line in lines):
        lines = ["{}" * bool(BLOCK_OPENER.match(formula(latex))) + formula(latex)]
    return "\n".join(["$$", *lines, "$$"])


def formula(latex: str) -> str:
    return inert(re.sub(r"\s*\n\s*", " ", re.sub(r"(?<!\\)%.*\n", "\n", latex)))


def inert(latex: str) -> str:
    """GitHub reads Markdown before formulas. Spaces mean nothing to TeX, and keep a tag or a link from forming."""
    return TAG_OR_LINK.sub(r"\g<0> ", latex.replace("`", "'"))
