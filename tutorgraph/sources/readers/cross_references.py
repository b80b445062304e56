"""Words for references whose numbers only the original's own build would have known."""

import re
from html import escape

from tutorgraph.sources.readers.inline import WIDE

MARK = "\ue002{}\ue003"
REFERENCE = "\ue002(\\w+)(?::([^\ue003]*))?\ue003"
UNNAMED = "\ue002(?:\\w+|(?:citation|name):[^\ue003]*)\ue003"
ENGLISH = {"figure": "the figure", "table": "the table", "equation": "the equation", "section": "another section"}
CHINESE = {"figure": "图", "table": "表", "equation": "公式", "section": "相关章节"}
NOUN = (
    r"(?:\b(?:[Tt]he )?(?i:figures?|figs?\.|tables?|equations?|eqs?\.|sections?|sec\.|chapters?|theorem|lemma)"
    r"|\b[Tt]he(?=\s\ue002(?!citation|name))|公式|图|表)"
)
ASIDE = re.compile(
    rf"\s*[(（]\s*(?:(?:see|see also|cf\.|e\.g\.,|in|见|参见|如)\s*)?(?:{UNNAMED}[\s,、]*(?:and )?)+[)）]"
)
NEXT_CITATION = re.compile(
    r"(?<=\d{4}\))\ue003[,;]?\s*(?:and\s+)?\ue002citation:(?=\w)"
)  # works in a row are one citation
LEADS_TO_NAME = re.compile(r"(?:\b(?:in|by|see|of|from|to|following|e\.g\.,)|[从在见如由于据阅考])\s*$", re.IGNORECASE)


def reference(target: str, kind: str = "", name: str = "") -> str:
    """Return a mark for `worded`. The kind is guessed from the label if it is not given."""
    guesses = {
        "figure": r"fig|img",
        "table": r"tab|tbl",
        "equation": r"eq",
        "theorem": r"thm",
        "definition": r"def[-:_]",
    }
    guess = next((noun for noun, start in guesses.items() if re.match(start, target, re.IGNORECASE)), "section")
    return MARK.format(f"{kind or guess}:{name}" if name else kind or guess)


def reference_link(label: str, kind: str = "") -> str:
    """Return the HTML of a reference, which is named once the whole document is known."""
    return f'<a href="#{escape(label)}" data-kind="{kind}">[ref]</a>'


def citation(keys: str, *, named: bool) -> str:
    return MARK.format(f"{'name' if named else 'citation'}:{author_and_year(re.split('[,;]', keys)[0].strip())}")


def author_and_year(key: str) -> str:
    """What a key such as `Gauss.1809` or `gauss1809theoria` tells."""
    match = re.match(r"([A-Za-z-]{2,})([A-Za-z._:-]*?)[._:]?((?:1[5-9]|20)\d\d)", key)
    if not match:
        return ""
    return f"{match[1][0].upper()}{match[1][1:]}{' et al.' if match[2].strip('._:') else ''} ({match[3]})"


def worded(text: str) -> str:
    if "\ue002" not in text:
        return text
    chinese = len(re.findall(f"[{WIDE}]", text)) > text.count(" ") / 2
    text = ASIDE.sub("", NEXT_CITATION.sub(", ", text))

    def words(match: re.Match[str]) -> str:
        space, noun, kind, name = match.groups()
        before = text[max(0, match.start() - 20) : match.start()]
        opens = not before.strip() or before.rstrip().endswith((".", "?", "!", "。"))
        if kind == "citation" and not opens and not LEADS_TO_NAME.search(before):
            return space + noun if noun else ""
        if kind in ("citation", "name"):
            said = (noun or "") + (name or ("有关文献" if chinese else "the cited work"))
        elif name and kind == "section":
            said = f"“{name}”"
        elif name and kind == "equation":
            said = f"{CHINESE[kind] if chinese else 'equation '}({name})"
        else:
            said = CHINESE.get(kind, kind) if chinese else ENGLISH.get(kind, f"the {kind}")
            said += f"{' ' * (not chinese)}“{name}”" if name else ""
        return said if chinese else space + (said[:1].upper() + said[1:] if opens else said)

    text = re.sub(rf"(?<!\s)(\s*)({NOUN}\s*)?{REFERENCE}", words, text)
    text = re.sub(f"(?<=[{WIDE}]) (?=[{WIDE}])", "", text)
    # Two references in a row have become the same words twice.
    text = re.sub(r"\b([Tt]he (figure|table|equation))(?:,? (?:and |or )?the \2\b)+(?! [(“])", r"\1s", text)
    text = re.sub(r"nother section(?:,?\s(?:and\s|or\s)?another section)+", "\ue002", text)
    text = text.replace("a\ue002", "other sections").replace("A\ue002", "Other sections")
    return re.sub(r"(相关章节|公式|图)(?:[和、与]\1)+", r"\1", text)
