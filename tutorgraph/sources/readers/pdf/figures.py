"""Where a page's figures are. The words on their nodes and axes mean nothing without the drawing."""

from collections import Counter

from tutorgraph.sources.readers.pdf.boxes import Rect, around, clusters
from tutorgraph.sources.readers.pdf.layout import CAPTION, ITEM, NUMBERED, TextBox, has_ended
from tutorgraph.sources.readers.pdf.lines import Line
from tutorgraph.sources.readers.pdf.objects import Graphic


def without_decoration(pages: list[list[Graphic]]) -> list[list[Graphic]]:
    """Logos, bands and rules that most pages have in the same place."""
    counts = Counter(graphic for graphics in pages for graphic in set(graphics))
    return [[one for one in graphics if counts[one] < max(3, 0.4 * len(pages))] for graphics in pages]


class FigureFinder:
    def __init__(self, blocks: list[TextBox], graphics: list[Graphic], page: Rect, body: float) -> None:
        self.blocks, self.page, self.body = blocks, page, body
        self.lines = [line for block in blocks for line in block.lines]
        self.prose = [block for block in blocks if self.is_prose(block)]
        self.has_backdrop = any(one.kind == "image" and one.box.area > 0.8 * page.area for one in graphics)
        self.graphics = [one for one in graphics if not self.is_backdrop(one)]
        self.drawings = clusters((one.box for one in self.graphics if one.kind != "rule"), 0.8 * body)
        self.barriers = [block for block in blocks if self.is_barrier(block)]

    def is_prose(self, block: TextBox) -> bool:
        most = max(line.words * (len(line.cells) < 3) for line in block.lines)
        sentence = most > 5 or (most > 1 and (has_ended(block.lines[-1]) or bool(ITEM.match(block.text))))
        return block.size > 0.75 * self.body and (sentence or block.role == "code")

    def is_backdrop(self, graphic: Graphic) -> bool:
        """A page's ground, or the panel behind a note or a listing."""
        if graphic.box.area < 1000:
            return False
        written = sum(block.box.area for block in self.prose if graphic.box.holds(block.box))
        fills_page = graphic.box.area > 0.8 * self.page.area and (graphic.kind != "image" or len(self.lines) > 1)
        return fills_page or written > 0.25 * graphic.box.area

    def is_barrier(self, block: TextBox) -> bool:
        """Whether it is the page's own text, at which a figure ends."""
        box, first = block.box, block.lines[0]
        paragraph = abs(block.size - self.body) < 0.3 and sum(line.words > 6 for line in block.lines) > 1
        if paragraph or block.role == "caption" or first.level:
            return True
        if any(drawing.holds(box) for drawing in self.drawings):
            return False
        if block in self.prose:
            return not block.text.startswith(("(a)", "(b)", "(c)", "(d)"))
        aligned = block.size > 0.95 * self.body and any(abs(other.box.left - box.left) < 2 for other in self.prose)
        return aligned or (block.role == "heading" and bool(NUMBERED.match(block.text) or block is self.blocks[0]))

    def captioned(self) -> dict[TextBox, Rect]:
        """Each caption's figure: above it, or else below it or beside it."""
        found: dict[TextBox, Rect] = {}
        for caption in self.blocks:
            if caption.role == "caption" and (match := CAPTION.match(caption.text)) and match[1]:
                free = [one.box for one in self.graphics if not any(box.holds(one.box) for box in found.values())]
                above, below = self.room(caption, 1), self.room(caption, -1)
                beside = [box for box in self.drawings if caption.box.grown(4 * self.body, 0).touches(box)]
                choices = ([box for box in free if room.holds(box)] for room in (above, below))
                drawn = next((boxes for boxes in (*choices, beside) if boxes and around(boxes).height > 15), [])
                if drawn:
                    outline = self.with_labels(around(drawn), 2.2 * self.body)
                    found[caption] = outline.within(above.grown(50, 0)) if above.holds(outline) else outline
                elif labels := [line.box for line in self.lines if above.holds(line.box) and not line.mono]:
                    found[caption] = above if self.has_backdrop else around(labels)  # on a scan, nothing says where
                elif self.has_backdrop and above.height > 4 * self.body:
                    found[caption] = above
        return found

    def room(self, caption: TextBox, side: int) -> Rect:
        """The space above a caption (side 1) or below it, as far as the page's own text."""
        box, others = caption.box, [block.box for block in self.barriers if block is not caption]
        column = [other for other in others if other.shares_column(box)]
        if side > 0:
            bottom, top = box.top, min((one.bottom for one in column if one.top > box.top), default=self.page.top)
        else:
            bottom, top = max((one.top for one in column if one.bottom < box.bottom), default=0), box.bottom
        alongside = [
            other for other in others if other.bottom < max(top, box.top) and other.top > min(bottom, box.bottom)
        ]
        edges = []
        for near, sign in (
            ([one for one in alongside if one.right < box.left], -1),
            ([one for one in alongside if one.left > box.right], 1),
        ):
            nearest = min((sign * one[1 - sign] for one in near), default=max(0, sign * self.page.right))
            edges.append(sign * nearest)
        return Rect(edges[0], bottom + 1, edges[1], top - 1)

    def with_labels(self, box: Rect, reach: float, largest: float = 1000) -> Rect:
        labels = [
            line.box
            for block in self.blocks
            if block not in self.barriers and block.size < largest
            for line in block.lines
        ]
        for _ in range(3):  # the ticks, the axis's name, a subtitle
            box = around([box, *filter(box.grown(reach, reach).touches, labels)])
        return box

    def uncaptioned(self, taken: list[Rect]) -> list[Rect]:
        """Pictures, and drawings that are more than boxes around words."""
        rest = [one for one in self.graphics if not any(box.holds(one.box) for box in taken)]
        small = [line.box for line in self.lines if line.size < 0.5 * self.body]
        drawn = [
            one.box for one in rest if one.kind != "rule" or max(one.box.width, one.box.height) < 0.7 * self.page.width
        ]
        found = []
        for box in clusters(drawn + small if drawn else [], 0.8 * self.body):
            if box.width < 2.5 * self.body or box.height < 1.6 * self.body:
                continue
            inside = [one for one in rest if box.holds(one.box)]
            words = [line.box for line in self.lines if box.touches(line.box) and line.size >= 0.5 * self.body]
            free = [one for one in inside if one.size > 25 or not any(map(one.box.touches, words))]
            bars = {(round(one.box.width), round(one.box.height)) for one in free if one.kind == "frame"}
            pictured = sum(one.box.area for one in inside if one.kind == "image") > min(0.2 * box.area, 2500)
            is_drawing = sum(one.kind == "curve" for one in free) > 2 or len(bars) > 3
            if (pictured or is_drawing) and sum(word.area for word in words if box.holds(word)) < 0.3 * box.area:
                found.append(self.with_labels(box, self.body, 0.85 * self.body))
        return clusters(found, 0)

    def labels(self, box: Rect, *, captioned: bool) -> list[Line]:
        """Without a caption to vouch for the figure, sentences that lie on it stay text."""
        kept = (
            self.barriers
            if captioned
            else self.barriers
            + self.prose
            + self.blocks[:1] * (self.blocks[:1] != [] and self.blocks[0].size > 1.14 * self.body)
        )
        return [line for block in self.blocks if block not in kept for line in block.lines if box.holds(line.box)]
