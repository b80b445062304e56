import pytest

from tests.extractive.conftest import chapter_of

LESSON = "# Ice\n\n## Flow\n\nIce flows downhill under its own weight.\n\n## Quiz\n\n"
STEM = "What does a glacier leave at its end?"


@pytest.mark.parametrize(
    "text",
    [
        f"{STEM}\n\n- [ ] A dune\n- [x] A moraine\n- [ ] A delta",
        f"{STEM}\n\n1. A dune\n2. *A moraine*\n3. A delta",
        f"{STEM}\n\n- A dune\n- A moraine ✓\n- A delta",
        f"{STEM}\n\nA. A dune\nB. A moraine\nC. A delta\n\n**Answer:** B. It is rubble.",
        f"**1. {STEM}**\n\n(a) A dune\n\n(b) A moraine\n\n(c) A delta\n\nAnswer: (b)",
        f"1. {STEM}\n   - A) A dune\n   - B) A moraine\n   - C) A delta\n\n## Answers\n\n1. B",
        f"{STEM}\n\nA．A dune\n\nB．A moraine\n\nC．A delta\n\n答案：B",
    ],
)
def test_the_authors_question_becomes_a_quiz(text):
    [question] = chapter_of(LESSON + text).questions()
    assert question["question"] == STEM
    assert (question["options"], question["answer"]) == (["A dune", "A moraine", "A delta"], 1)


@pytest.mark.parametrize(
    "text",
    [
        f"{STEM}\n\nA. A dune\nB. A moraine\nC. A delta",
        f"{STEM}\n\n- [x] A dune\n- [x] A moraine\n- [ ] A delta",
        f"{STEM}\n\nA. A dune\nB. A moraine\nC. A delta\n\nAnswer: A and B",
        "What does the figure above show?\n\n- A dune\n- **A moraine**\n- A delta",
        "Why does it matter?\n\n- **Water**\n- **A moraine**\n- A delta",
    ],
)
def test_a_question_without_one_stated_answer_or_its_context_stays_text(text):
    book = chapter_of(LESSON + text)
    assert not book.questions() and "A moraine" in book.text("section")


def test_a_checklist_and_an_agenda_are_no_questions():
    text = "# Ice\n\nPack these:\n\n- [x] Rope\n- [ ] Axe\n\nToday:\n\n1. Snow\n2. **Firn**\n3. Ice"
    assert not chapter_of(text).questions()


def test_all_of_many_questions_are_asked_and_their_answers_are_not_printed_above():
    text = "\n\n".join(f"What is {n} doubled?\n\n- **{2 * n}**\n- {2 * n + 1}" for n in range(30))
    book = chapter_of(LESSON + text)
    assert [question["options"][question["answer"]] for question in book.questions()] == [str(2 * n) for n in range(30)]
    assert "doubled" not in book.text("section")
