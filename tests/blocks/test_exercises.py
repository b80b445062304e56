import random

import pytest

from tutorgraph.checks.results import compute, reaches, result_text
from tutorgraph.state.templates import TEMPLATES, BlockPlan, planned_blocks, template_blocks


def problem(text, solution, calculation="", **more):
    return {
        "problem": text,
        "hint": "Multiply them.",
        "parts": [{"solution": solution, "calculation": calculation}],
    } | more


def test_exercises_follow_the_summary_of_every_chapter():
    early = BlockPlan(
        blocks=[{"type": "section"}, {"type": "exercises", "size": 20}, {"type": "section"}, {"type": "quiz"}]
    )
    for blocks in [planned_blocks(early, "brief"), *(template_blocks(kind, "deep") for kind in TEMPLATES)]:
        (place,) = [place for place, block in enumerate(blocks) if block.type == "exercises"]
        assert blocks[place - 1].role == "summary"
        assert 4 <= blocks[place].count <= 6


@pytest.mark.parametrize(
    ("calculation", "solution", "agrees"),
    [
        ("1e9/12000", r"$W \approx 83{,}333$ segments.", True),
        ("12500/3", "About 4,200 s.", True),
        ("1/3", r"It is $\frac{1}{3}$.", True),
        ("2.5e6", r"$2.5 \times 10^{6}$ bits", True),
        ("3-10", "The change is $-7$.", True),
        ("ceil(log2(100)); 2^7", "After seven rounds it is 128.", True),
        ("16/2", "So `window = 8`.", True),
        ("6*7", "结果为42个。", True),
        ("print([2**n for n in range(4)])", "1, 2, 4 and 8.", True),
        ("print([2**n for n in range(4)])", "1, 2, 4 and 6.", False),
        ("3-10", "The change is 7.", False),
        ("9*11", "It is 100.", False),
        ("8/2", "$8/2 = 5$", False),
        ("1000/12", "It takes 85 ms.", False),
    ],
)
def test_a_solution_must_state_what_code_computes(calculation, solution, agrees):
    assert reaches(solution, compute(calculation)) is agrees


def test_a_result_as_shown_agrees_with_itself():
    draw = random.Random(1)
    for _ in range(200):
        due = draw.uniform(-1, 1) * 10.0 ** draw.randint(-9, 18)
        assert reaches(f"It is {result_text(due)} kg.", [due])


@pytest.mark.parametrize("calculation", ["1/0", "rate * 2", "print('twelve')", "print(undefined)"])
def test_a_calculation_without_a_number_is_refused(calculation):
    with pytest.raises(ValueError, match=r"\w"):
        compute(calculation)


def test_a_wrong_answer_and_a_false_quotation_are_dropped(chapter, model):
    problems = [
        problem("Suppose 3 boats carry 14 crates each. How many in all?", "They carry 42 crates.", "3*14"),
        problem("Suppose 6 boats carry 12 crates each. How many in all?", "They carry 68 crates.", "6*12"),
        problem("What does this claim?", "That it is late.", quotation='The "tide" waits for no Moon at all [P1]'),
    ]
    model.script("write_exercises", {"problems": problems})
    block = chapter("exercises").blocks[-1]
    assert [item["parts"][0]["result"] for item in block["data"]["problems"]] == [[42]]
    assert "**Answer**: 42" in block["markdown"]
    assert "gives 72" in model.asked("write_exercises")[-1].instructions
    assert "is not in its passage" in model.asked("write_exercises")[-1].instructions


def test_no_answer_is_in_view_before_the_attempt(chapter, request, tmp_path):
    written = chapter({"type": "code", "role": "scaffold"}, "exercises", out=str(tmp_path / "out"))
    code, exercises = (block["data"] for block in written.blocks[1:])
    first, *_, last = exercises["problems"]
    assert "[^" in last["quotation"]
    withheld = ["values.append", code["hint"], first["hint"], first["parts"][0]["solution"][:40]]
    body, back = (tmp_path / "out/book.md").read_text().split("\n## Hints\n")
    assert [(text in body, text in back) for text in withheld] == [(False, True)] * 4

    page = request.getfixturevalue("browser").new_page()  # only now, since it keeps an event loop running
    page.goto((tmp_path / "out/chapter-1.html").as_uri())
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert not any(text in page.inner_text("article") for text in withheld)
    page.evaluate("document.querySelectorAll('.withheld summary').forEach((one) => one.click())")
    assert all(text in page.inner_text("article") for text in withheld)
