"""The words of one entry in the reference list."""

from tutorgraph.render.exports.gfm import WEB_ADDRESS, escape, link
from tutorgraph.render.references import Reference
from tutorgraph.state.passages import Source
from tutorgraph.text.markup import one_line
from tutorgraph.text.sentences import sentence_spans

MAX_AUTHORS = 3
QUOTE_LENGTH = 300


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
        quotes = dict.fromkeys(one.quote for one in reference.citations if one.verdict != "unsupported" and one.quote)
        pieces += [f"{'' if index else '— '}“{shortened(quote)}”" for index, quote in enumerate(quotes)]
    return pieces


def shortened(quote: str) -> str:
    """Cut between sentences where possible, so that formulas stay whole."""
    if len(quote) <= QUOTE_LENGTH:
        return quote
    ends = [end for _, end in sentence_spans(quote) if end <= 2 * QUOTE_LENGTH]
    end = min(ends, key=lambda end: abs(end - QUOTE_LENGTH), default=QUOTE_LENGTH)
    return quote[:end] + (" …" if quote[end:].strip() else "")
