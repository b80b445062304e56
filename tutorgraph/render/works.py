"""One entry for each cited work, formatted in a CSL style by Pandoc."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tutorgraph.errors import InputError, RunFailed
from tutorgraph.pandoc import API_VERSION, run_pandoc
from tutorgraph.render.exports.gfm import WEB_ADDRESS, escape, link
from tutorgraph.render.plain import plain_text
from tutorgraph.sources.user_files import read_text
from tutorgraph.state.passages import Source
from tutorgraph.text.identifiers import letters_of

STYLES = Path(__file__).parent / "vendor" / "csl"
DEFAULT_STYLE = "apa"
LANGUAGE_TAG = re.compile(r"[a-zA-Z]{2,3}(-\w+)*")
ORGANISATION = re.compile(
    r"^\{.*\}$|\b(and|of|for|the|inc|ltd|team|group|office|agency|university|institute|foundation|society|association"
    r"|organi[sz]ation|committee|commission|council|department|consortium|collaboration|contributors)\b",
    re.IGNORECASE,
)


class Work(NamedTuple):
    """The texts are inline Markdown."""

    place: int  # in the list, from 1
    entry: str
    label: str = ""  # what a numeric style sets before the entry
    short: str = ""  # its authors and year, as the style cites them


def read_style(name: str | None) -> str:
    """Return a built-in style's name, or the text of a .csl file that Pandoc can use."""
    name = name or DEFAULT_STYLE
    if not name.lower().endswith(".csl"):
        style_text(name.lower())
        return name.lower()
    style = read_text(Path(name)).strip()
    if "independent-parent" in style:
        raise InputError(f"{name} only points to another style, which is not fetched. Give that style's own file.")
    try:
        if not ("<bibliography" in style and formatted((Source("a"),), style, "en")):
            raise RunFailed("It has no rules for a list of references.")
    except RunFailed as error:
        raise InputError(f"{name} is not a usable CSL style. {error}") from None
    return style


def style_text(style: str) -> str:
    if style.startswith("<"):
        return style
    if style not in (names := sorted(path.stem for path in STYLES.glob("*.csl"))):
        raise InputError(f"There is no citation style {style[:80]!r}. Give a .csl file, or one of: {', '.join(names)}.")
    return (STYLES / f"{style}.csl").read_text(encoding="utf-8")


def works(cited: Sequence[Source], style: str | None, language: str) -> dict[str, Work]:
    """Return each source's work. Two copies of one paper share theirs. With no style, Pandoc is not run."""
    first: dict[object, Source] = {}
    standing = {source.source: first.setdefault(identity(source), source) for source in cited}
    distinct = tuple(first.values())
    made = formatted(distinct, style, language) if style and distinct else {}
    # A style may leave a work out, and its citations must still lead somewhere.
    rest = enumerate((source for source in distinct if source not in made), len(made) + 1)
    made = made | {source: Work(place, unstyled(source)) for place, source in rest}
    return {name: made[source] for name, source in standing.items()}


def identity(source: Source) -> object:
    named = source.authors and source.title and (letters_of(source.title), source.authors, source.year)
    return (source.doi or "").lower() or named or source.source


def unstyled(source: Source) -> str:
    address = source.source if WEB_ADDRESS.fullmatch(source.source) else ""
    words = [*(name.strip("{}") for name in source.authors), plain_text(source.title), source.year, address]
    return escape(", ".join(map(str, filter(None, words))) or source.source)


@lru_cache(maxsize=16)  # the pages, the Markdown and a reply in chat share one run
def formatted(sources: tuple[Source, ...], style: str, language: str) -> dict[Source, Work]:
    ids = {f"w{number}": source for number, source in enumerate(sources)}
    cite = {"citationPrefix": [], "citationSuffix": [], "citationMode": {"t": "NormalCitation"}}
    cite |= dict.fromkeys(["citationNoteNum", "citationHash"], 0)  # type: ignore[arg-type]
    blocks = [{"t": "Para", "c": [{"t": "Cite", "c": [[cite | {"citationId": key}], []]}]} for key in ids]
    meta = {"references": [item(key, source) for key, source in ids.items()]}
    stated = as_meta(meta | {"lang": language if LANGUAGE_TAG.fullmatch(language) else "en"})["c"]
    given = json.dumps({"pandoc-api-version": API_VERSION, "meta": stated, "blocks": blocks}).encode()
    with TemporaryDirectory(prefix="tutorgraph-") as scratch:
        (Path(scratch) / "style.csl").write_text(rules := style_text(style), encoding="utf-8")
        options = ["--from=json", "--to=json", "--citeproc", "--csl=style.csl", "--sandbox"]
        result = json.loads(run_pandoc(Path(scratch), *options, given=given, timeout=120))["blocks"]
    shorts, made = dict(zip(ids, result, strict=False)), {}
    for place, entry in enumerate((one for listing in result[len(ids) :] for one in listing["c"][1]), 1):
        key = entry["c"][0][0].removeprefix("ref-")
        label, _, words = "".join(written(entry["c"][1])).rpartition("\n")
        is_named = ids[key].authors and not label and 'citation-format="author' in rules
        short = "".join(written(shorts[key])).strip("()（） ") if is_named else ""
        made[ids[key]] = Work(place, words.strip(), label.strip(), short)
    return made


def item(key: str, source: Source) -> dict[str, Any]:
    address = source.source if WEB_ADDRESS.fullmatch(source.source) else ""
    fields = {"id": key, "type": "article" if source.doi else "webpage" if address else "document"}
    fields |= {"title": plain_text(source.title) or source.source, "DOI": source.doi or "", "URL": address}
    stated = {"author": [name_parts(name) for name in source.authors if name.strip()], "issued": source.year}
    return {name: value for name, value in (fields | stated | {"language": source.language}).items() if value}


def name_parts(name: str) -> dict[str, str]:
    """Read "Family, Given" or "Given Family". Braces keep a name whole."""
    name, suffix = re.fullmatch(r"(?s)(.*?)(?:,? (Jr\.?|Sr\.?|II|III))?", name.strip()).groups("")  # type: ignore[union-attr]
    family, _, given = name.partition(",") if "," in name else name.rpartition(" ")[::-1]
    if not (given.strip() and family.strip()) or ORGANISATION.search(name):
        return {"literal": f"{name} {suffix}".strip("{} ")}
    return {"family": family.strip(), "given": given.strip()} | ({"suffix": suffix} if suffix else {})


def as_meta(value: object) -> dict[str, Any]:
    """Strings go in as strings, so nothing in a title is read as markup."""
    if isinstance(value, dict):
        return {"t": "MetaMap", "c": {key: as_meta(inner) for key, inner in value.items()}}
    if isinstance(value, list):
        return {"t": "MetaList", "c": list(map(as_meta, value))}
    return {"t": "MetaString", "c": str(value)}


def written(found: Any) -> Iterator[str]:
    """Yield Pandoc's nodes as Markdown. A line break follows a label in the margin."""
    match found:
        case list():
            yield from (piece for inner in found for piece in written(inner))
        case {"t": "Str", "c": words}:
            yield escape(words)
        case {"t": "Space" | "SoftBreak" | "LineBreak"}:
            yield " "
        case {"t": "Emph" | "Strong" as kind, "c": inner}:
            words, sign = "".join(written(inner)), "*" if kind == "Emph" else "**"
            yield words.strip() and f"{sign}{words.strip()}{sign}"
        case {"t": "Quoted", "c": [kind, inner]}:
            yield ("“{}”" if kind["t"] == "DoubleQuote" else "‘{}’").format("".join(written(inner)))
        case {"t": "Link", "c": [_, inner, [address, _]]} if WEB_ADDRESS.fullmatch(address):
            yield link("".join(written(inner)), address)
        case {"t": "Span", "c": [[_, ["csl-left-margin"], _], inner]}:
            yield from [*written(inner), "\n"]
        case {"c": inner}:
            yield from written(inner)
