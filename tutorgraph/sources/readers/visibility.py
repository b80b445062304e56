"""What an HTML tree hides from its readers: by its tags, attributes, styles and classes."""

import re
from collections import defaultdict

from lxml.html import HtmlElement  # type: ignore[import-untyped]

HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|line-through"
    r"|(?<![\w-])(?:opacity|font-size)\s*:\s*0[a-z%]*\s*(?:[;!]|$)",
    re.IGNORECASE,
)
# Those of Bootstrap, Tailwind, Bulma and Jupyter Book, whose style sheets lie elsewhere.
HIDING_CLASSES = {"hidden", "d-none", "invisible", "is-hidden", "tag_remove-cell", "remove-cell"}
SHOWN_WHEN_WIDE = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:block|flex|inline|grid)")
SETTINGS = re.compile(r"(?:\s*[\w-]+=[\"“][^\"”]*[\"”])+\s*")
WEB_FORMAT = re.compile(r"html|reveal")
NOTES_CLASSES = {"notes", "speaker-notes"}


def remove_hidden(root: HtmlElement, *, notes: bool) -> list[str]:
    """Take out what is hidden, and return its text."""
    apply_style_sheets(root)
    removed = []
    for node in root.xpath("descendant::*[@* or self::del or self::s or self::strike][not(self::body)]"):
        if is_hidden(node) or (not notes and is_speaker_note(node)):
            removed += [remove(part) for part in (section_of(node) if node.get("visibility") else [node])]
    return removed


def remove(node: HtmlElement) -> str:
    """Take out a node, with any brackets that held nothing else, and return its text."""
    before, parent = node.getprevious(), node.getparent()
    if parent is None:
        return ""
    holder, place = (parent, "text") if before is None else (before, "tail")
    text, tail = getattr(holder, place) or "", node.tail or ""
    if text[-1:] + tail[:1] in ("()", "[]"):
        text, tail = text[:-1], tail[1:]
    setattr(holder, place, text + tail)
    parent.remove(node)
    node.tail = None
    return " ".join(node.itertext())


def is_hidden(node: HtmlElement) -> bool:
    classes = node.get("class", "").split()
    if node.tag in ("del", "s", "strike") or "hidden" in (node.get("visibility"), node.get("data-visibility")):
        return True
    if "-" in node.tag and SETTINGS.fullmatch(node.text_content()):  # a custom element that instructs a program
        return True
    if "content-hidden" in classes or "content-visible" in classes:
        return is_hidden_by_quarto(node, "content-hidden" in classes)
    if node.get("role") == "tabpanel" or "tab-pane" in classes:  # a click shows it
        return False
    if not HIDING_CLASSES.isdisjoint(classes):
        return not SHOWN_WHEN_WIDE.search(node.get("class"))
    # Beside the picture of a formula, its MathML is hidden from the eye alone.
    is_formula = len(node) == 1 and node[0].tag == "math" and not (node.text or node[0].tail or "").strip()
    is_styled = bool(HIDING_STYLE.search(node.get("style", ""))) and not is_formula
    return is_styled or node.get("hidden") not in (None, "until-found")


def is_hidden_by_quarto(node: HtmlElement, hides: bool) -> bool:
    """We read the web edition. What depends on a profile or a parameter may be for the staff, so it stays hidden."""
    conditions = [(key.removeprefix("data-").partition("-"), value) for key, value in node.items()]
    stated = [(word, kind, value) for (word, _, kind), value in conditions if word in ("when", "unless")]
    if any(kind != "format" and (hides or word == "when") for word, kind, _ in stated):
        return True
    return hides == all(bool(WEB_FORMAT.search(value)) == (word == "when") for word, _, value in stated)


def is_speaker_note(node: HtmlElement) -> bool:
    """Outside a deck, an ordinary element of the class "notes" holds notes for the reader."""
    if NOTES_CLASSES.isdisjoint(node.get("class", "").split()):
        return False
    in_deck = any({"reveal", "slides", "slide"} & set(above.get("class", "").split()) for above in node.iterancestors())
    return node.tag == "aside" or node.get("data-container") is not None or in_deck


def section_of(heading: HtmlElement) -> list[HtmlElement]:
    """Return a heading and all that stands under it."""
    found = [heading]
    for node in heading.itersiblings() if re.fullmatch(r"h\d", heading.tag) else ():
        if re.fullmatch(r"h\d", node.tag) and node.tag <= heading.tag:
            break
        found.append(node)
    return found


def apply_style_sheets(root: HtmlElement) -> None:
    """Copy into each element's style what the page's own sheets say of its class or id under every condition."""
    sheet = "".join(style.text or "" for style in root.iter("style") if style.get("media") != "print")
    declared: defaultdict[str, str] = defaultdict(str)
    switched: set[str] = set()
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"(?s)/\*.*?(?:\*/|$)", "", sheet)):
        for selector in selectors.split(",") if brace == "}" else ():
            if depth == 1 and re.fullmatch(r"\w*[.#][\w-]+", selector.strip()):
                declared[selector.strip()] += f"{text};"
            if re.search(r"display|visibility|opacity", text) and not HIDING_STYLE.search(text):
                switched.update(re.findall(r"[.#][\w-]+", selector))
        depth, selectors = (depth + 1, text.rpartition(";")[2]) if brace == "{" else (max(depth - 1, 0), "")
    for node in root.xpath("//*[@class or @id]") if declared else ():
        names = [*(f".{name}" for name in node.get("class", "").split()), f"#{node.get('id')}"]
        own = node.get("style", "")
        # What another rule can show, such as a slide or a tab, is not hidden.
        if switched.isdisjoint(names) and "display" not in own:
            node.set("style", "".join(declared[tag + name] for name in names for tag in ("", node.tag)) + own)
