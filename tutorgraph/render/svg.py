"""Drawing primitives. Colours are attributes, so a drawing stands alone; classes let a dark page replace them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import escape

from tutorgraph.render.plain import plain_text
from tutorgraph.text.measures import CJK

WIDE, NARROW = 680, 340  # the text column on a desk and on a phone
INK, MUTED, RULE, PAPER = "#1f2328", "#5c636e", "#dcd9d2", "#ffffff"
HUES = ("#1f63b5", "#b4530f", "#1c7a57", "#8347b3", "#b83260", "#6f6a12")
ORANGE, RED = 1, 4  # among the hues
TINTS = ("#e9f1fb", "#fcefe3", "#e5f4ed", "#f2ebf9", "#fbeaf0", "#f4f2dc")
FONT = "system-ui, 'Segoe UI', 'Noto Sans', Helvetica, Arial, 'Noto Sans CJK SC', sans-serif"
LINE_HEIGHT = 1.3
UNBREAKABLE = re.compile(rf"[{CJK}][，。、；：！？）”]*\s*|[^\s{CJK}]{{1,24}}\s*")
Point = tuple[float, float]


def element(tag: str, content: str = "", **attributes: object) -> str:
    """`content` is markup. In a name, _ stands for -, and a last one is dropped."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{round(value, 1) if isinstance(value, float) else escape(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>"


def drawing(parts: Iterable[str], width: float, height: float, description: str, role: str = "img") -> str:
    width, height = math.ceil(width), math.ceil(height)
    return element(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        font_family=FONT,
        role=role,
        aria_label=plain_text(description),
        class_="drawing",
    )


def text_width(text: str, size: float) -> float:
    """A generous estimate, since the reader's font is not known."""
    return size * sum(map(character_width, text))


def character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    if character in " iljtfrI.,:;'()|!-":
        return 0.33
    return 0.92 if character in "mwMW→—%" else 0.68 if character.isupper() else 0.585


@dataclass(frozen=True)
class Lettering:
    """Text broken into lines."""

    lines: tuple[str, ...]
    size: float
    bold: bool = False

    @property
    def width(self) -> float:
        return max(text_width(line, self.size) for line in self.lines) * (1.07 if self.bold else 1)

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LINE_HEIGHT

    def at(self, x: float, middle: float, anchor: str = "middle", *, muted: bool = False) -> str:
        first = middle - self.height / 2 + self.size
        return "".join(
            element(
                "text",
                escape(line),
                x=x,
                y=first + index * self.size * LINE_HEIGHT,
                text_anchor=anchor,
                font_size=self.size,
                font_weight=600 if self.bold else None,
                fill=MUTED if muted else INK,
                class_="muted" if muted else "ink",
            )
            for index, line in enumerate(self.lines)
        )


def lettering(markdown: str, size: float = 14, limit: float = math.inf, *, bold: bool = False) -> Lettering:
    lines = [""]
    for word in UNBREAKABLE.findall(plain_text(markdown)):
        if lines[-1] and Lettering((lines[-1] + word.rstrip(),), size, bold).width > limit:
            lines.append("")
        lines[-1] += word
    return Lettering(tuple(line.rstrip() for line in lines), size, bold)


def box(x: float, y: float, width: float, height: float, hue: int, radius: float = 8) -> str:
    hue %= len(HUES)
    shape = {"x": x, "y": y, "width": width, "height": height, "rx": radius}
    return element("rect", "", **shape, fill=TINTS[hue], stroke=HUES[hue], class_=f"box hue{hue}")


def rule(start: Point, end: Point, *, strong: bool = False, dashes: str | None = None) -> str:
    colour, name = (MUTED, "link") if strong else (RULE, "rule")
    return element("path", d=polyline([start, end]), stroke=colour, stroke_dasharray=dashes, class_=name)


def coloured_line(path: str, hue: int, width: float = 2.4, dashes: str | None = None) -> str:
    hue %= len(HUES)
    stroke = {"stroke": HUES[hue], "stroke_width": width, "stroke_dasharray": dashes, "stroke_linejoin": "round"}
    return element("path", "", d=path, fill="none", **stroke, class_=f"line hue{hue}")


def solid(tag: str, hue: int, tooltip: str = "", **shape: object) -> str:
    hue %= len(HUES)
    title = element("title", escape(tooltip)) if tooltip else ""
    return element(tag, title, **shape, fill=HUES[hue], fill_opacity="0.85", class_=f"solid hue{hue}")


def polyline(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def curve(points: list[Point]) -> str:
    """A path through cubic Bézier control points."""
    return polyline(points).replace(" ", "C", 1)


def arrow(points: list[Point], tip: Point) -> str:
    """A curve, and a head from its end to `tip`. An SVG marker would need an id that is unique to the page."""
    line = element("path", d=curve(points), fill="none", stroke=MUTED, stroke_width=1.3, class_="link")
    return line + element("path", d=arrow_head(points[-1], tip), fill=MUTED, class_="muted")


def arrow_head(base: Point, tip: Point) -> str:
    x, y = base
    across = (y - tip[1]) / 2, (tip[0] - x) / 2
    return polyline([tip, (x + across[0], y + across[1]), (x - across[0], y - across[1])]) + "Z"
