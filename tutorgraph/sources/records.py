"""Passages and sources from their JSON."""

from dataclasses import replace
from typing import Any

from tutorgraph.state.passages import Image, Passage, Source


def passage_from(fields: dict[str, Any]) -> Passage:
    images = tuple(Image(**image) for image in fields["images"])
    non_verbatim = tuple((start, end) for start, end in fields["non_verbatim"])
    return replace(Passage(**fields), headings=tuple(fields["headings"]), images=images, non_verbatim=non_verbatim)


def source_from(fields: dict[str, Any]) -> Source:
    return replace(Source(**fields), authors=tuple(fields["authors"]))
