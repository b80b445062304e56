"""The words of a note: which work a citation is of, where in it, and what it says there."""

from tutorgraph.render.exports.gfm import WEB_ADDRESS, escape, link
from tutorgraph.render.references import Reference
from tutorgraph.render.works import Work


def located(reference: Reference, *, with_address: bool = False) -> str:
    """Return Markdown for the file and the place in it. A web address is in its work's entry already."""
    name = escape(source := reference.source.source)
    if WEB_ADDRESS.fullmatch(source):
        name = link(name, source) if with_address else ""
    cautions = "".join(f" **({caution})**" for caution in reference.cautions)
    return (", ".join(filter(None, [name, reference.place])) + cautions).strip()


def note(reference: Reference, work: Work, *, with_quotes: bool) -> list[str]:
    """Pieces of inline Markdown. Each is parsed alone, so that a stray * or $ in one cannot reach into the next."""
    where = located(reference, with_address=not (work.label or work.short))
    pieces = list(filter(None, [work.label or (work.short and work.short + ";" * bool(where)), where]))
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
