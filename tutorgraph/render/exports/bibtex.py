"""BibTeX for exactly the sources that are cited."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import quote

from tutorgraph.errors import InputError
from tutorgraph.render.exports.gfm import WEB_ADDRESS
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.tree import printable
from tutorgraph.render.works import identity, name_parts
from tutorgraph.state.passages import Source
from tutorgraph.text.identifiers import digest
from tutorgraph.text.markup import one_line

# Braces are spelled out, because BibTeX counts them even after a backslash.
SPELLED = {"\\": "backslash", "{": "braceleft", "}": "braceright", "~": "asciitilde", "^": "asciicircum"}
SPELLED |= {"<": "less", ">": "greater", "|": "bar"}
ESCAPES = str.maketrans({sign: rf"\text{name}{{}}" for sign, name in SPELLED.items()} | {s: f"\\{s}" for s in "#$%&_"})


def bibtex(manuscript: Manuscript, scratch: Path) -> bytes:
    cited: dict[Source, dict[str, None]] = {}
    first: dict[object, Source] = {}
    for citation in manuscript.document.citations:
        reference = manuscript.references.describe(citation)
        if reference.passage.kind != "computation":
            source = first.setdefault(identity(reference.source), reference.source)
            cited.setdefault(source, {}).update(dict.fromkeys(reference.cautions))
    if not cited:
        raise InputError(f"This {manuscript.document.kind} cites no source, so there is no bibliography to export.")
    return "\n".join(record(source, list(cautions)) for source, cautions in cited.items()).encode()


def record(source: Source, cautions: list[str]) -> str:
    on_web = WEB_ADDRESS.fullmatch(source.source)
    fields = {
        "author": " and ".join(map(author, source.authors)),
        "title": f"{{{latex(source.title or source.source)}}}",  # the second braces keep its capitals
        "year": str(source.year or ""),
        "doi": verbatim(source.doi or ""),
        "url": verbatim(source.source) if on_web else "",
        "howpublished": "" if on_web else latex(source.source),
        "note": latex(", ".join(cautions)),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key(source)},\n{lines}}}\n"


def key(source: Source) -> str:
    """It depends on this source alone, so a paper that uses it still builds after the next export."""
    surname = source.authors[0].split(",")[0].split()[-1:] if source.authors else []
    words = unicodedata.normalize("NFKD", " ".join([*surname, source.title, source.source])).encode("ascii", "ignore")
    name = re.findall(r"[a-z]{2,}", words.decode().lower())
    return f"{name[0] if name else 'source'}{source.year or ''}-{digest(source.source, length=6)}"


def author(name: str) -> str:
    """Braces keep whole a name that BibTeX would split or refuse."""
    is_whole = "literal" in name_parts(name) or name.count(",") > 1
    return f"{{{latex(name.strip('{}'))}}}" if is_whole else latex(name)


def latex(text: str) -> str:
    return one_line(printable(text)).translate(ESCAPES)


def verbatim(address: str) -> str:
    return quote(address, safe=":/?#[]@!&'()*+,;=%~", errors="replace")
