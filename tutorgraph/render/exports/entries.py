"""The words of one entry in the reference list."""

from tutorgraph.render.exports.gfm import WEB_ADDRESS, escape, link
from tutorgraph.render.references import Reference
from tutorgraph.state.passages import Source
from tutorgraph.text.markup import one_line

MAX_AUTHORS = 3


def source_entry(source: Source) -> str:
    """Markdown for a source: who, what, when and where."""
    authors = ", ".join(source.authors[:MAX_AUTHORS]) + (" et al." if len(source.authors) > MAX_AUTHORS else "")
    name, title = escape(source.source), escape(one_line(source.title))
    parts = [
        escape(authors),
        f"*{title}*" if title and title != name else "",
        str(source.year or ""),
        link(name, source.source) if WEB_ADDRESS.fullmatch(source.source) else name,
    ]
    if source.doi and source.doi.lower() not in source.source.lower():
        parts.append(link(escape(f"doi:{source.doi}"), f"https://doi.org/{source.doi}"))
    return ", ".join(filter(None, parts))


def entry(reference: Reference, *, with_quotes: bool) -> list[str]:
    """Pieces of inline Markdown. Each is parsed alone, so that a stray * or $ in one cannot reach into the next."""
    cautions = "".join(f" **({caution})**" for caution in reference.cautions)
    pieces = [source_entry(reference.source) + cautions + ("," if reference.place else "")]
    if reference.place:
        pieces.append(reference.place)
    if with_quotes:
        # A claim that the passage does not bear out has no words there to show.
        quotes = merged(
            [one.quote for one in reference.citations if one.verdict != "unsupported"], reference.passage.text
        )
        pieces += [f"{'' if index else '— '}“{quote}”" for index, quote in enumerate(quotes)]
    return pieces


def merged(quotes: list[str], passage: str) -> list[str]:
    """Return the quotes in the passage's order, with those that overlap or touch as one."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted((at, at + len(quote)) for quote in quotes if quote and (at := passage.find(quote)) >= 0):
        if spans and not passage[spans[-1][1] : start].strip():
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return [*(passage[start:end] for start, end in spans), *dict.fromkeys(one for one in quotes if one not in passage)]
