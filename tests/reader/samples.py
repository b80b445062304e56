"""Small documents that use everything the reader can show."""

from tutorgraph.blocks.registry import block_markdown
from tutorgraph.render.overview import overview_chapter
from tutorgraph.state.blocks import Block
from tutorgraph.state.document import Audit, Book, Chapter, Citation, Report, TopicBlock
from tutorgraph.state.passages import Passage, Source

PASSAGE = (
    "A mass on a spring is the simplest oscillator. The **restoring force** is $F = -kx$, where $k$ is the stiffness. "
    "The period does not depend on the amplitude.\n\nFriction drains the energy, and the motion dies away."
)
SECTION = r"""Pull a mass aside and let go, and it comes back. The spring pulls in proportion to the stretch.[^c1]
However far you pull, each swing takes the same time. [^c2] Newton's second law turns this **restoring force** into an
equation for the position \(x(t)\):

$$
m\frac{d^2x}{dt^2}
+ kx = 0
$$

Its solutions are $x(t) = A\cos(\omega t + \varphi)$, with $\omega = \sqrt{k/m}$. Friction makes the swings grow.[^c3]
Springs cost between $5 and $10.[^c4]

### Three kinds of damping

| Regime | Condition | Motion |
|---|---|---|
| Light | $|\zeta| < 1$ | Swings, and fades |
| Critical | $\zeta = 1$ | Returns fastest |

- Stiffer springs swing *faster*.
- Heavier masses swing slower; see `period()` below.
"""


def links(*triples):
    return [dict(zip(("start", "end", "label"), triple, strict=False)) for triple in triples]


DATA = {
    "diagram": {
        "kind": "diagram",
        "caption": "Each quantity drives the next, and the loop closes.",
        "alt": "A loop from displacement through force to velocity",
        "links": links(
            ("Displacement $x$", "Restoring force", "stretches"),
            ("Restoring force", "Acceleration", "$F = ma$"),
            ("Acceleration", "Velocity"),
            ("Velocity", "Displacement $x$", "changes"),
        ),
    },
    "mindmap": {
        "kind": "mindmap",
        "caption": "The ideas of this chapter.",
        "alt": "A mind map of oscillation",
        "links": links(
            *[("Oscillation", branch) for branch in ("Energy", "Timing", "Damping", "Driving")],
            *[("Energy", "Kinetic"), ("Energy", "Potential"), ("Timing", "Period"), ("Timing", "Phase")],
            *[("Damping", "Friction"), ("Damping", "Quality factor"), ("Driving", "Resonance")],
        ),
    },
    "comparison": {
        "kind": "comparison",
        "caption": "Two oscillators side by side.",
        "alt": "A spring compared with a pendulum",
        "rows": [
            ["", "Spring", "Pendulum"],
            ["Restored by", "The stiffness of the coil", "Gravity, acting along the arc of the swing"],
            ["Period depends on mass", "Yes", "No"],
        ],
    },
    "chart": {
        "kind": "chart",
        "caption": "Energy moves between its two forms.",
        "alt": "Bars of kinetic and potential energy",
        "chart": {
            "x_label": "Position",
            "y_label": "Energy (J)",
            "x": ["Far left", "Halfway", "Centre", "Far right"],
            "series": [{"name": "Kinetic", "values": [0, 6, 8, 0]}, {"name": "Potential", "values": [8, 2, 0, 8]}],
        },
    },
    "quiz": {
        "questions": [
            {
                "question": "What happens to the period if the amplitude is doubled?",
                "options": ["It doubles", "It stays the same", "It grows by $\\sqrt{2}$"],
                "answer": 1,
                "explanation": "The period is set by mass and stiffness alone.[^c2]",
            },
            {"question": "What drains energy?", "options": ["Friction", "Mass"], "answer": 0, "explanation": "Heat."},
        ]
    },
    "flash_cards": {
        "cards": [{"front": "Period", "back": "The time of one swing."}, {"front": "Phase", "back": "Where it starts."}]
    },
    "timeline": {
        "events": [
            {"date": "1656", "text": "Huygens designs the pendulum clock."},
            {"date": "1678", "text": "Hooke publishes his law of springs."},
        ]
    },
    "animation": {
        "caption": "From the force to the frequency.",
        "steps": [
            {"text": "The spring pulls back.", "formula": "F = -kx", "links": links(("Stretch", "Force"))},
            {"text": "The force accelerates the mass.", "formula": "ma = -kx", "links": links(("Force", "Motion"))},
            {"text": "A cosine fits.", "formula": r"\omega = \sqrt{\frac{k}{m}}", "links": links(("Motion", "Period"))},
        ],
    },
    "interactive": {
        "instructions": "Raise the damping, and watch the swings fade.",
        "plot": {
            "x_label": "Time (s)",
            "y_label": "Position (m)",
            "x_min": 0,
            "x_max": 10,
            "sliders": [
                {"name": "lambda", "label": "Damping $\\lambda$", "min": 0, "max": 1, "value": 0.2},
                {"name": "w", "label": "Frequency", "min": 1, "max": 6, "value": 3},
            ],
            "curves": [
                {"label": "Position", "expression": "exp(-lambda*x) * cos(w*x)"},
                {"label": "Envelope", "expression": "e^(-lambda*x)"},
            ],
        },
        "tasks": [{"question": "When do the swings last for ever?", "hint": "Try an end.", "answer": "Undamped."}],
    },
    "code": {
        "code": "from math import pi, sqrt\n\ndef period(m, k):  # seconds\n"
        '    return 2 * pi * sqrt(m / k)\n\nprint(f"{period(1, 4):.2f}")',
        "explanation": "The period, for one kilogram on a soft spring.",
        "ran": True,
        "output": "3.14\n",
    },
}


def block(name, markdown="", **fields):
    """A section if given Markdown, else the sample block of that name."""
    kind = "section" if markdown else "figure" if "kind" in DATA[name] else name
    made = Block(**{"id": name, "type": kind, "status": "ready", "markdown": markdown, "data": DATA.get(name)} | fields)
    return made.model_copy(update={"markdown": block_markdown(made, "en")})


def citation(name, quote, claim="", verdict="supported", passage="p1", source="notes/springs.pdf", page=4):
    return Citation(id=name, source=source, page=page, quote=quote, claim=claim, verdict=verdict, passage=passage)


def with_overview(book):
    return book.model_copy(update={"chapters": [overview_chapter(book), *book.chapters]})


def english_book():
    first = Chapter(
        id="springs",
        title="A mass on a spring",
        summary="Why a stretched spring swings, and what sets the time that each swing takes.",
        objectives=["Write the equation of motion", "Predict the period from $m$ and $k$"],
        covers=["force", "period"],
        blocks=[
            block("motion", SECTION, title="The equation of motion"),
            block("idea", "A force in proportion to the stretch gives one period.", type="callout", role="key_idea"),
            *map(block, DATA),
        ],
    )
    second = Chapter(
        id="damping",
        title="Damping and resonance",
        summary="What friction takes away, and how a push at the right rate gives it back.",
        covers=["damping", "resonance"],
        blocks=[
            block("decay", "A driven bridge shows **resonance**. $\\notacommand{x}$", title="Driven motion"),
            block("code", data={"language": "c", "code": "int n = 1;", "not_run_because": "only Python is run"}),
            Block(id="lost", type="quiz", status="failed", focus="Resonance", problem="HTTP 500 at /home/me"),
        ],
    )
    names = {"force": "Restoring force", "period": "Period", "damping": "Damping", "resonance": "Resonance"}
    pairs = [("force", "period"), ("force", "damping"), ("period", "resonance"), ("damping", "resonance")]
    book = Book(
        id="oscillations",
        title="Oscillations, from the ground up",
        description="A short course on things that swing, for readers who know a little calculus.",
        status="partial",
        model="a-model",
        chapters=[first, second],
        concept_graph={
            "nodes": [{"id": key, "label": name, "definition": f"What {key} means."} for key, name in names.items()],
            "edges": [{"before": before, "after": after} for before, after in pairs],
        },
        citations=[
            citation("c1", "The **restoring force** is $F = -kx$, where $k$ is the stiffness."),
            citation("c2", "The period does not depend on the amplitude."),
            citation("c3", "Friction drains the energy", "Friction makes the swings grow.", "unsupported"),
            citation("c4", "Prices vary.", "Springs cost between $5 and $10.", "unchecked", "p2", "shop.md", None),
        ],
        passages={
            "p1": Passage("p1", "notes/springs.pdf", PASSAGE, 4, ("Springs", "Hooke's law")),
            "p2": Passage("p2", "shop.md", "Prices vary."),
        },
        sources=[Source("notes/springs.pdf", "Springs"), Source("shop.md"), Source("waves.md")],
        audit=Audit(claims=4, supported=2, unsupported=1, unchecked=1, uncited_share=0.4, unused_sources=["waves.md"]),
    )
    return with_overview(book)


def chinese_book():
    text = "**注意：**这里的回复力与位移成正比，即 $F=-kx$。[^c1]\n振动的周期与振幅无关，只取决于质量和劲度系数。"
    chapters = [
        Chapter(id="one", title="弹簧振子", covers=["力"], blocks=[block("a", text, title="运动方程")]),
        Chapter(id="two", title="阻尼", blocks=[block("b", "摩擦使机械能逐渐转化为内能。", title="能量的耗散")]),
    ]
    book = Book(
        id="zhendong",
        title="振动入门",
        language="zh",
        status="complete",
        chapters=chapters,
        concept_graph={"nodes": [{"id": "力", "label": "回复力"}]},
        citations=[citation("c1", "回复力与位移成正比。", source="弹簧.md", page=None)],
        passages={"p1": Passage("p1", "弹簧.md", "弹簧是最简单的振子。回复力与位移成正比。")},
        sources=[Source("弹簧.md")],
    )
    return with_overview(book)


def report():
    paper = "https://example.org/tides"
    text = "High water comes hours after the Moon has passed, because the ocean is a damped, driven oscillator.[^c1]"
    return Report(
        id="tides",
        title="Why the tides lag behind the Moon",
        question="Why do tides lag?",
        status="partial",
        model="a-model",
        chapters=[Chapter(id="s1", title="Friction", blocks=[block("s1", text)])],
        citations=[citation("c1", "Friction delays the tide.", source=paper, page=None)],
        passages={"p1": Passage("p1", paper, "We model a basin. Friction delays the tide.", kind="abstract")},
        sources=[Source(paper, "Tidal friction", ("Example Institute",), 2020, "10.0000/example", retracted=True)],
        topics=[
            TopicBlock(id="t1", title="Friction", overview="How the sea bed slows the water.", status="completed"),
            TopicBlock(id="t2", title="Shallow seas", status="completed", parent_block_id="t1"),
            TopicBlock(id="t3", title="Basin shape", status="failed", problem="timeout"),
        ],
        notices=["Web search failed: DuckDuckGo did not answer."],
        audit=Audit(claims=1, supported=1),
    )
