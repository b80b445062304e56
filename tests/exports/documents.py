"""Small documents with every kind of block."""

import io

from PIL import Image as Pillow

from tutorgraph.blocks.registry import block_markdown
from tutorgraph.home import assets_folder
from tutorgraph.render.overview import overview_chapter
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Book, Chapter, Citation, Report, TopicBlock
from tutorgraph.state.passages import Image, Passage, Source

PROSE = r"""The **tidal force** falls with the cube of the distance $d$.[^a] It costs $5 and $10 to see.[^b]

$$
a = \frac{GM}{(d-R)^2} - \frac{GM}{d^2} \approx \frac{2GMR}{d^3}
$$

The Moon is made of cheese.[^c]

### Two bodies

| Body | Chance | Share |
|---|:---:|---:|
| Moon | $P(a|b)$ | 0.68 |
| Sun | `x` | 0.32 |
"""
LINKS = [{"start": "Moon", "end": "Tidal force", "label": "causes"}, {"start": "Tidal force", "end": "Tide"}]
QUESTION = {
    "question": "When do spring tides come?",
    "options": ["In spring", "Near new and full moon", "At the quarters"],
    "answer": 1,
    "explanation": "The two forces then reinforce each other.[^d]",
}
DATA = {
    "figure": {"kind": "diagram", "caption": "From Moon to tide.", "alt": "Three boxes", "links": LINKS},
    "code": {"code": "print(12.42 * 2)  # hours", "explanation": "A lunar day.", "ran": True, "output": "24.84"},
    "timeline": {"events": [{"date": "1687", "text": "Newton's theory."}, {"date": "1775", "text": "Laplace's."}]},
    "animation": {
        "caption": "The force, step by step.",
        "steps": [
            {"text": "Take the pull.", "formula": "GM/d^2", "links": LINKS},
            {"text": "Differentiate.", "links": LINKS[:1]},
        ],
    },
    "interactive": {
        "instructions": "Change the amplitude.",
        "plot": {
            "x_min": 0,
            "x_max": 25,
            "sliders": [{"name": "a", "label": "Amplitude", "min": 0, "max": 3, "value": 1}],
            "curves": [{"label": "Height", "expression": "a * cos(x / 2)"}],
        },
        "tasks": [{"question": "What is the range?", "hint": "Look at both ends.", "answer": "Twice the amplitude."}],
    },
    "flash_cards": {"cards": [{"front": "Wave speed", "back": r"$\sqrt{gH}$ in shallow water.[^a]"}]},
    "quiz": {"questions": [QUESTION]},
}


def block(kind, markdown="", **fields):
    made = Block(**{"id": kind, "type": kind, "status": "ready", "markdown": markdown, **fields})
    made.markdown = block_markdown(made, "en")
    return made


def evidence():
    assets_folder().mkdir(parents=True, exist_ok=True)
    picture = io.BytesIO()
    Pillow.new("RGB", (240, 80), "teal").save(picture, "PNG")
    (assets_folder() / "0a1b.png").write_bytes(picture.getvalue())
    paper = "https://example.org/paper_(1)"
    passages = [
        Passage("p1", "week_1/force.pdf", "It goes as $1/d^3$.", 4, ("Force",), images=(Image("0a1b.png", "Bulges"),)),
        Passage("p2", paper, "Tickets are cheap.", kind="abstract"),
        Passage("p3", "week_1/force.pdf", "The forces add up.", 9),
    ]
    marks = {"a": passages[0], "b": passages[1], "c": passages[0], "d": passages[2]}
    return {
        "passages": {passage.id: passage for passage in passages},
        "citations": [
            Citation(
                id=mark,
                source=passage.source,
                page=passage.page,
                quote=passage.text,
                claim="A claim.",
                verdict="unsupported" if mark == "c" else "supported",
                passage=passage.id,
            )
            for mark, passage in marks.items()
        ],
        "sources": [
            Source("week_1/force.pdf", "Lecture 1"),
            Source(paper, "Tides & 100% of {costs}", ("Tide Office",), 2020, "10.1000/x_1", retracted=True),
            Source("unused.md", "Never cited"),
        ],
    }


def book():
    first = [block("section", PROSE, title="The force"), block("callout", "Distance matters.", role="key_idea")]
    first += [block(kind, data=data) for kind, data in DATA.items()]
    second = [block("text", "Bays ring."), block("quiz", status="failed", focus="resonance", problem="HTTP 500")]
    made = Book(
        id="tides",
        title="Ocean tides",
        description="Why the sea rises and falls.",
        status="partial",
        model="scripted",
        chapters=[
            Chapter(id="c1", title="Forces", objectives=["State the cube law"], covers=["force"], blocks=first),
            Chapter(id="c2", title="Real seas", covers=["bay"], blocks=second),
        ],
        concept_graph={"nodes": [{"id": "force"}, {"id": "bay"}], "edges": [{"before": "force", "after": "bay"}]},
        **evidence(),
    )
    made.chapters.insert(0, overview_chapter(made))
    return made


def report():
    return Report(
        id="why",
        title="Why tides lag",
        question="Why do tides lag behind the Moon?",
        status="partial",
        model="scripted",
        chapters=[
            Chapter(id="s1", title="Introduction", blocks=[block("section", PROSE)]),
            Chapter(id="s2", title="Conclusion", blocks=[block("section", "The forces add.[^d]")]),
        ],
        topics=[TopicBlock(id="t1", title="Friction", status="failed")],
        notices=["arXiv answered 503."],
        **evidence(),
    )


def saying(markdown, **fields):
    """A book of one block."""
    chapter = Chapter(id="c1", title="One", blocks=[block("section", markdown)])
    return Book(**{"id": "one", "title": "Short", "status": "complete", "chapters": [chapter], **fields})
