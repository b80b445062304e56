"""Rectangles on a page as it is shown, in points from its lower left corner."""

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return max(0, self.right - self.left) * max(0, self.top - self.bottom)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def grown(self, across: float, up: float) -> "Rect":
        return Rect(self.left - across, self.bottom - up, self.right + across, self.top + up)

    def within(self, other: "Rect") -> "Rect":
        return self if other.covers(self) else Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def covers(self, other: "Rect") -> bool:
        left, bottom, right, top = other
        return self.left <= left and self.bottom <= bottom and right <= self.right and top <= self.top

    def shares_column(self, other: "Rect") -> bool:
        return self.left <= other.right and other.left <= self.right

    def touches(self, other: "Rect") -> bool:
        return self.bottom <= other.top and other.bottom <= self.top and self.shares_column(other)

    def holds(self, other: "Rect") -> bool:
        """Whether the other's centre is inside."""
        return (
            2 * self.bottom <= other.bottom + other.top <= 2 * self.top
            and 2 * self.left <= other.left + other.right <= 2 * self.right
        )


def around(boxes: Iterable[Rect]) -> Rect:
    if len(listed := list(boxes)) == 1:
        return listed[0]
    lefts, bottoms, rights, tops = zip(*listed, strict=True)
    return Rect(min(lefts), min(bottoms), max(rights), max(tops))


def clusters(boxes: Iterable[Rect], gap: float) -> list[Rect]:
    """The outlines of the groups whose boxes lie within `gap` of each other."""
    found: list[Rect] = []
    for box in sorted(boxes, key=lambda box: -box.area):
        if any(other.covers(box) for other in found[-3:]):  # as most marks of a plot are
            continue
        while near := list(filter(box.grown(gap, gap).touches, found)):
            found, box = [other for other in found if other not in near], around([box, *near])
        found.append(box)
    return found
