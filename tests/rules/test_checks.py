import random

import pytest

from tutorgraph.blocks.figure import values_stand_in
from tutorgraph.checks.arithmetic import wrong_sum
from tutorgraph.checks.claims import Opinion, cited_case, decide
from tutorgraph.checks.facts import facts_in
from tutorgraph.checks.marks import tidy_marks
from tutorgraph.checks.quotes import best_quote
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.drawings import Chart
from tutorgraph.state.passages import Passage


def passage(text):
    return Passage(text, "notes.md", text)


SHOWN = {f"P{number}": passage("Tides rise.") for number in (1, 2, 3)}


@pytest.mark.parametrize(
    "written",
    [
        *(
            " [P1-P3]",
            " [P1–3]",
            " [P1, 2, 3]",
            "【P1、P2、P3】",
            " [^P1] [^P2] [^P3]",
            " (P1, P2, and P3)",
            "（P1-P3）",
        ),
        *(" [P1, p. 4] [P2](#p2)[[P3]]", " [Passage 1; p2] <sup>P3</sup>", " (source: P1)(P2)(P3)"),
    ],
)
def test_every_way_of_citing_is_read(written):
    assert tidy_marks(f"Tides rise{written}.", SHOWN) == "Tides rise[P1][P2][P3]."


def test_a_symbol_of_the_sources_is_no_citation():
    shown = {"P1": passage("The price rises from P1 to P2.")}
    assert tidy_marks("It starts at a low price (P1).", shown) == "It starts at a low price (P1)."
    assert tidy_marks("Phosphorus (P4) burns.", shown) == "Phosphorus (P4) burns."


@pytest.mark.parametrize("text", ["Tides rise.\n[P1]", "Tides rise.\n\n[P1]", "潮水上涨。\n[P1]"])
def test_a_mark_on_the_next_line_cites_the_sentence_above(text):
    assert [(claim.text, claim.labels) for claim in claims_in(text)] == [(text.split("\n")[0], ["P1"])]


@pytest.mark.parametrize(
    "sentence",
    [
        "So 14 × 13 = 172.",
        r"So $\frac{46}{2} = 28$ it is.",
        "$$\nW = 2 \\times (3 + 4) = 2 \\times 7 = 15\n$$",
        r"It takes $1{,}500 \times 8 / 12 = 1{,}200\,\text{ms}$.",
        "Then 2^10 = 1000, and more.",
        r"$\sqrt{2} \approx 1.73$",
        r"$K = \sqrt[3]{300/0.4} \approx 12.4$",
        "共有 12 ÷ 4 = 4 组。",
        "That is 30/120 = 40%.",
        "It costs $12 × 3 = $38.",
        "We get 14 × 13 = **172** packets.",
        "$$\n\\begin{aligned} y &= 3 \\cdot 4 \\\\ &= 13 \\end{aligned}\n$$",
    ],
)
def test_a_wrong_sum_is_found(sentence):
    assert wrong_sum(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "So 14 × 13 = 182, 10/3 = 3.33, 2/3 = 0.67, 2/3 = 0.66 and 7/2 = 3.",
        r"$x + 2 \times 3 = 10$, $2x + 1 = 7$, $f(2) + 1 = 9$, $x^2 - 1 = 8$, $\log_2 8 + 1 = 4$, $1 + 2 = 1.5x$",
        r"$\frac{x}{2} + 1 = 5$, $3! \cdot 2 = 12$, $\sum_{i=1}^{3} i = 6$, $\max(2, 3) + 1 = 4$, $a_1 + 2 = 9$",
        r"$\frac{20 \text{ KB}}{100 \text{ ms}} = 1.6 \text{ Mbps}$ and $1500 \times 8 / 10^6 = 12\text{ ms}$",
        r"$7 + 8 = 3 \pmod{12}$",
        "In binary, 1 + 1 = 10.",
        "Half of 6 + 4 = 5, and 20% of 50 + 10 = 20.",
        r"$30/120 = 25\%$, $30/120 \times 100 = 25\%$ and $0.333 \times 300 = 100$",
        r"$6.02 \times 10^{23} \times 2 = 1.2 \times 10^{24}$ and $9.81 \times 103 \approx 1000$",
        "`x = 1 + 1 = 3` is code, 1 km = 1000 m, and 2 m + 30 cm = 230 cm.",
        "Auf Deutsch gilt 1,5 × 2 = 3 und 3 × 1,5 = 4,5.",
        r"$1 + 2 + \dots + 10 = 55$, $1 + 2 + … + 4 = 10$ and $2(3 + 1) = 8$, $1\frac{1}{2} = 1.5$",
        r"$-3^2 = -9$, $(-3)^2 = 9$ and $5 - 8 = -3$",
    ],
)
def test_a_right_sum_is_left_alone(sentence):
    assert wrong_sum(sentence) is None


@pytest.mark.parametrize("seed", range(40))
def test_a_result_passes_as_rounded_and_fails_when_changed(seed):
    chance = random.Random(seed)
    a, b, c, places = chance.randint(100, 9999), chance.randint(2, 99), chance.randint(2, 99), chance.randint(0, 3)
    form = chance.choice([f"({a} + {b}) / {c} = @", rf"$\frac{{{a} + {b}}}{{{c}}} = @$"])
    result = (a + b) / c
    assert wrong_sum(form.replace("@", f"{result:.{places}f}")) is None
    assert wrong_sum(form.replace("@", f"{result + 2:.{places}f}"))


@pytest.mark.parametrize(
    "sentence",
    ["It fits in 1500 bytes.", "A window of 1024 segments fills.", "Half, or 50%, is lost.", "So 3/4 = 75% is used."],
)
def test_a_number_is_not_always_a_fact(sentence):
    assert facts_in(sentence, invented=False) == []


@pytest.mark.parametrize(
    ("claim", "texts"),
    [
        ("The moon is made of cheese", ["Prices rise when demand grows faster than supply."]),
        ("The dose is 5 g each day", ["The dose is 5 mg each day."]),
        ("Prices rise with demand", ["Prices rise with demand.", "The glacier carves a valley out of the rock."]),
        ("The tide rises twice a day in the bay", ["The tide never rises twice a day in the bay."]),
        ("潮差可以达到 18 米", ["潮差可以达到 16 米。"]),
    ],
)
def test_no_yes_makes_these_supported(claim, texts):
    case = cited_case(Claim(f"{claim}[P1]."), list(map(passage, texts)))
    assert decide(case, Opinion("yes", texts[0][:20])).verdict != "supported"


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Everest is not in Peru.", "It is false that Mt. Everest is in Peru."),
        ("CUBIC does not set it to the current window size.", "CUBIC never sets $W_{max}$ to the current window size."),
        ("Vegas watches the delay.", "Vegas is another design. It watches the delay."),
    ],
)
def test_a_quote_makes_sense_alone(claim, quote):
    assert best_quote(claim, f"Lakes freeze in winter.\n\n{quote}\n\nBirds fly south.") == quote


@pytest.mark.parametrize(("values", "sourced"), [([-5, 35], False), ([5, 35], False), ([5, 3.5], True)])
def test_a_charts_values_are_read_as_the_passage_writes_them(values, sourced):
    chart = Chart(x=["a", "b"], series=[{"name": "s", "values": values}])
    assert values_stand_in(chart, [passage("It grew by 5 percent, then 3,5 percent.")]) == sourced
