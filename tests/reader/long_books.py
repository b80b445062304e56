"""Books shaped like real ones: sections many screens long, with what is looked for far down in them."""

import random

from tests.reader.samples import block, citation, with_overview
from tutorgraph.state.document import Book, Chapter

WORDS = [
    "the",
    "a",
    "sender",
    "receiver",
    "packet",
    "link",
    "queue",
    "window",
    "time",
    "delay",
    "segment",
    "router",
    "drops",
    "sends",
    "waits",
    "when",
    "and",
    "of",
]
LONG_WORD = "Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen"
SLOW_START = "The window doubles in each round, a phase that is called *slow start*, until a packet is lost.[^c1]"
QUESTIONS = [
    {"question": f"Is {number} odd?", "options": ["No", "Yes"], "answer": number % 2, "explanation": "Halve it."}
    for number in range(5)
]
PART = {"question": "", "solution": "Eighty ms."}
PROBLEM = {"level": "applied", "problem": "How long is a round?", "hint": "Count both ways.", "parts": [PART]}


def filler(seed, count, words=WORDS, space=" ", stop="."):
    chance = random.Random(seed)
    return "\n\n".join(space.join(chance.choices(words, k=70)) + stop for _ in range(count))


def section(name, *paragraphs):
    """Each paragraph stands some six screens after the last."""
    text = "\n\n".join(f"{filler(f'{name}{number}', 25)}\n\n{one}" for number, one in enumerate([*paragraphs, ""]))
    return block(name, text, title=name.capitalize())


def networks():
    links = [
        section("redundancy", "Redundancy is reduced, and a red light shows it.", "A CRC finds errors in a frame."),
        section("delay", "A trip takes time, all round.", "We call this the *round-trip* time of the link."),
        block("many", "\n\n".join(f"### Case {number}\n\nA beacon is sent." for number in range(95)), title=LONG_WORD),
    ]
    congestion = [
        section("windows", "A start that is slow, or slow start, comes later in this chapter.", SLOW_START),
        section(
            "queues", "Nagle’s algorithm holds small segments back.", "- Tail drop\n- With RED, a router drops early."
        ),
    ]
    practice = [
        section("review"),
        block("quiz", data={"questions": QUESTIONS}),
        *map(block, ("flash_cards", "animation", "interactive")),
        block("problems", "Problems", type="exercises", data={"problems": [PROBLEM]}),
    ]
    concepts = {"rtt": "Round-trip time", "slow": "Slow start", "red": "RED"}
    book = Book(
        id="networks",
        title="Networks",
        status="complete",
        chapters=[
            Chapter(id="links", title="Links", covers=["rtt"], blocks=links),
            Chapter(id="congestion", title=f"Congestion {LONG_WORD}", covers=["slow", "red"], blocks=congestion),
            Chapter(id="practice", title="Practice", blocks=practice),
        ],
        concept_graph={
            "nodes": [{"id": key, "label": name, "definition": "An idea."} for key, name in concepts.items()],
            "edges": [{"before": "rtt", "after": "slow"}],
        },
        citations=[citation("c1", "The window doubles.")],
    )
    return with_overview(book)


def number_theory():
    words = ["定理", "小", "整数", "费", "马", "素数", "的", "是", "，", "同余", "证明"]
    noise = [filler(seed, 30, words, "", "。").replace("费马", "费的马") for seed in range(2)]
    theorem = "若 $p$ 是素数，则 $a^{p-1} \\equiv 1 \\pmod p$，这就是**费马**小定理。"
    blocks = [block("a", noise[0], title="小定理"), block("b", f"{noise[1]}\n\n{theorem}\n\n{noise[0]}", title="同余")]
    chapters = [Chapter(id="one", title="数论", blocks=blocks)]
    return with_overview(Book(id="shulun", title="数论", language="zh", status="complete", chapters=chapters))
