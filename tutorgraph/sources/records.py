"""Passages and sources from their JSON."""

from dataclasses import replace
from typing import Any

from tutorgraph.state.passages import Image, Passage, Source


def passage_from(fields: dict[str, Any]) -> Passage:
    images = tuple(Image(**image) for image in fields["images"])
    departures = tuple((start, end) for start, end in fields["departures"])
    return replace(Passage(**fields), headings=tuple(fields["headings"]), images=images, departures=departures)


def source_from(fields: dict[str, Any]) -> Source:
    return replace(Source(**fields), authors=tuple(fields["authors"]))
