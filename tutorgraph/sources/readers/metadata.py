"""What a file states about itself. Nothing is guessed from the day on which it was saved."""

import re
from collections.abc import Iterable, Mapping

from tutorgraph.sources.parts import ParsedFile, Part

DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)\]]")
YEAR = re.compile(r"(?<![\d.-])(?:1[5-9]|20)\d\d(?!\d)")
# What programs put there when nobody did.
NO_TITLE = re.compile(
    r"untitled.*|microsoft (?:word|powerpoint).*|(?:powerpoint )?presentation\d*|(?:word )?document\d*|slide \d+"
    r"|powerpoint 演示文稿|.*\.(?:docx?|pdf|tex|dvi|indd|pptx?|html?|rtf|txt|qxd)|title|unknown|about:blank",
    re.IGNORECASE,
)
NO_AUTHOR = re.compile(r"unknown|anonymous|admin(?:istrator)?|.*\buser|owner|author|python-.*|un-?named|.*用户", re.I)


def described(parts: list[Part], stated: Mapping[str, object]) -> ParsedFile:
    """A draft with the title, author, date and doi among these fields."""
    fields = {str(key).lower(): value for key, value in stated.items() if value}
    title = fields.get("title")
    title = " ".join(title.split()) if isinstance(title, str) else ""
    year = YEAR.search(str(fields.get("year") or fields.get("date") or ""))
    doi = DOI.search(str(fields.get("doi", "")))
    return ParsedFile(
        parts,
        title="" if NO_TITLE.fullmatch(title) else title[:300],
        authors=names(fields.get("authors") or fields.get("author")),
        year=int(year[0]) if year else None,
        doi=doi[0] if doi else None,
    )


def names(stated: object) -> tuple[str, ...]:
    found: Iterable[object] = stated if isinstance(stated, list | tuple) else ()
    if isinstance(stated, str):
        # "Curie, Marie" is one name; "Marie Curie, Paul Langevin" is two.
        found = [
            name
            for group in re.split(r";|,? and |&|、|，", stated)
            for name in (group.split(",") if " " in group.split(",")[0].strip() else [group])
        ]
    texts = [name.get("name") if isinstance(name, dict) else name for name in found]
    cleaned = [" ".join(text.split()) for text in texts if isinstance(text, str)]
    return tuple(dict.fromkeys(name for name in cleaned if 0 < len(name) < 100 and not NO_AUTHOR.fullmatch(name)))
