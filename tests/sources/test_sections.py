import pytest

from tutorgraph.sources.reading import read_markdown


def kept(heading, body):
    passages = read_markdown(f"# Course\n\nOpening.\n\n## {heading}\n\n{body}", "a.md")
    return "\n\n".join(passage.text for passage in passages[1:])


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("References", "A reference names another object."),
        ("References", "References were added to C++ in 1985 by Bjarne Stroustrup.\n\n```cpp\nint &a = b;\n```"),
        ("Citations", "Give the author and the year, as in (Airy, 1845), whenever you borrow an idea."),
        ("Acknowledgements", "TCP sends one for each segment.\n\n- cumulative\n- selective"),
        ("Copyright", "It lasts for 70 years after the author's death."),
        ("Funding", "Start-ups are funded by grants, loans and shares."),
        ("Imprint", "A gosling follows the first thing that it sees."),
        ("Conflicts of interest", "A judge must declare any shares in a party."),
        ("Contents", "The stomach holds acid, enzymes and food."),
        ("See also", "The range is greater at perigee."),
        ("参考资料", "引用是另一个变量的别名。"),
        ("History", "- Newton, I. (1687) explained tides.\n- Airy, G. (1845) added waves.\n- A. Doodson, in 1921."),
    ],
)
def test_teaching_text_survives_under_any_heading(heading, body):
    assert kept(heading, body) == body


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("References", "Airy, G. (1845). Tides and waves.\n\nEncyclopaedia Metropolitana.\n\n[2] Lamb, Waves, 1932."),
        ("Acknowledgements", "We thank the harbour master for the data."),
        ("Funding", "This work was supported by a grant."),
        ("Contents", "1. Ebb\n2. Flood"),
    ],
)
def test_back_matter_is_left_out(heading, body):
    assert kept(heading, body) == ""


def test_a_lesson_after_a_list_of_works_survives():
    lesson = "The Moon pulls the near side hardest."
    assert kept("References", f"Airy, G. (1845). Tides and waves, with tables.\n\n### Next\n\n{lesson}") == lesson


def test_a_statement_set_as_a_heading_survives():
    assert kept("Neap tides are the weakest", "## Next") == "Neap tides are the weakest"
