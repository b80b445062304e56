"""Passages and sources from their JSON."""

from typing import Any

from tutorgraph.state.passages import Image, Passage, Source


def passage_from(fields: dict[str, Any]) -> Passage:
    images = tuple(Image(**with_tuples(image)) for image in fields["images"])
    return Passage(**with_tuples(fields) | {"images": images})


def source_from(fields: dict[str, Any]) -> Source:
    return Source(**with_tuples(fields))


def with_tuples(value: Any) -> Any:
    """Turn JSON's lists back into tuples, at any depth."""
    if isinstance(value, dict):
        return {key: with_tuples(item) for key, item in value.items()}
    return tuple(map(with_tuples, value)) if isinstance(value, list) else value
