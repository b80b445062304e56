import random
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from bs4 import BeautifulSoup

from tests.reader.samples import DATA, block, chinese_book, english_book, report
from tutorgraph.blocks.registry import block_markdown
from tutorgraph.render.formulas import broken_formulas, check_formula
from tutorgraph.render.labels import FOLDER, label
from tutorgraph.render.notices import notices
from tutorgraph.render.overview import overview_chapter
from tutorgraph.render.plain import plain_text
from tutorgraph.render.prose import ProseRenderer
from tutorgraph.text.markdown import leaves, parser


def soup(markdown):
    return BeautifulSoup(ProseRenderer("en").html(markdown), "html.parser")


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        ("It costs $5 and $10.", []),
        ("From $5-$10, or US$20.", []),
        ("价格从5$涨到10$。", []),
        ("It costs $5, so $x$ rises.", ["x"]),
        ("It costs $5.[^a]Then 6$.", []),
        (r"An escaped \$x\$ and \[1\].", []),
        (r"Both \(x\) and \[y = 1\].", ["x", "y = 1"]),
        ("Padded $ a_i $ too.", ["a_i"]),
        ("其中$x_1$和$x_2$是特征", ["x_1", "x_2"]),
        ("`$x$` is code", []),
        ("So\n$$\na\n+ b\n=\nc\n$$\nholds", ["a\n+ b\n=\nc"]),
        ("\\[\na\n- b\n\\]", ["a\n- b"]),
        ("$$ never closed\n\ntext\n\n$$x$$", ["x"]),
        ("\\begin{align}\na &= b\n\\end{align}", ["\\begin{align}\na &= b\n\\end{align}"]),
        ("| a | b |\n|---|---|\n| $P(a|b)$ | $5 |", [r"P(a\vert b)"]),
    ],
)
def test_formulas_are_told_from_money_and_escapes(markdown, formulas):
    assert [token.content for token in leaves(parser().parse(markdown)) if token.tag == "math"] == formulas


def test_a_citation_after_a_display_formula_is_kept():
    assert [token.content for token in leaves(parser().parse("$$x$$.[^a]")) if token.type == "citation"] == ["a"]


@pytest.mark.parametrize(
    ("markdown", "bold"),
    [("**注意：**这里", "注意："), ("所谓**“梯度”**就是", "“梯度”"), ("**提示：**ReLU", "提示："), ("a **b** c", "b")],
)
def test_bold_needs_no_spaces_in_chinese(markdown, bold):
    assert soup(markdown).strong.text == bold


def test_wrapped_chinese_gains_no_space():
    assert soup("第一行，\n第二行").p.text == "第一行，第二行"


def test_no_mixture_of_markup_yields_a_script_or_a_remote_load():
    pieces = [
        *["<script>x()</script>", "<img src=x onerror=x()>", "![a](https://example.org/a.png)", "[a](javascript:x())"],
        *[r"\href{javascript:x()}{a}", r"\includegraphics{https://example.org/a}", r"\htmlStyle{color:red}{a}"],
        *["[a](file:///notes.md)", "$", "$$", "`", "```", "\n", "\n\n", "**", "|", '"', "[^a]", "\\(", "\\)", "\x00"],
    ]
    chance = random.Random(0)
    for _ in range(300):
        for tag in soup("".join(chance.choices(pieces, k=8))).find_all():
            assert tag.name not in ("script", "img", "a", "mglyph")
            assert not [name for name in tag.attrs if name.startswith("on") or name in ("src", "href")]


def test_a_broken_formula_is_reported_and_shown_as_typed():
    markdown = r"Good $x^2$, bad $\frac{<b>$."
    [(formula, complaint)] = broken_formulas(markdown)
    assert formula == r"\frac{<b>" and "expected" in complaint.lower()
    assert soup(markdown).select_one("code.broken").text == formula


@pytest.mark.parametrize("latex", ["{" * 2000 + "}" * 2000, r"\def\a{\a\a}\a", "x" * 6000], ids=len)
def test_a_runaway_formula_is_refused(latex):
    assert check_formula(latex)
    assert check_formula(r"\ce{H2O}\label{water}") is None


def test_formulas_are_checked_from_many_threads_and_share_no_macros():
    check_formula(r"\gdef\mine{x}")
    with ThreadPoolExecutor(8) as pool:
        complaints = list(pool.map(check_formula, [f"x_{{{n}}}" + r"\mine" * (n % 2) for n in range(60)]))
    assert [bool(complaint) for complaint in complaints] == [False, True] * 30


def test_plain_text_spells_formulas_in_unicode():
    assert plain_text(r"**Rate** $\alpha_1^2 = \frac{a+b}{c}$[^x]") == "Rate α₁² = (a+b)/c"


@pytest.mark.parametrize("language", ["zh", "ja", "de", "fr", "es"])
def test_each_language_has_every_label_with_the_same_blanks(language):
    def blanks(code):
        found = yaml.safe_load((FOLDER / f"{code}.yaml").read_text(encoding="utf-8"))
        return {key: {field for _, field, *_ in string.Formatter().parse(text) if field} for key, text in found.items()}

    assert blanks(language) == blanks("en")


def test_labels_follow_the_language_or_fall_back_to_english():
    assert [label(code, "page", page=3) for code in ("zh-CN", "de", "sw")] == ["第 3 页", "S. 3", "p. 3"]


def test_a_quiz_on_paper_can_keep_its_answers_apart():
    quiz = block("quiz")
    assert "**Answer: B**" in quiz.markdown and "[^c2]" in quiz.markdown
    assert "Answer" not in block_markdown(quiz, "en", answers=False)
    assert quiz.data.answer_key("en")[0].startswith("**Answer: B**")


def test_code_on_paper_cannot_close_its_own_fence():
    code = block("code", data={"code": "print('''\n```\n''')", "not_run_because": "no numpy"})
    assert soup(code.markdown).code.text == "print('''\n```\n''')"
    assert "Not run: no numpy" in code.markdown


def test_every_still_form_has_text_and_sound_formulas():
    assert all(block(name).markdown and not broken_formulas(block(name).markdown) for name in DATA)


def test_the_overview_ignores_an_overview_that_is_already_there():
    book = english_book()
    assert overview_chapter(book) == book.chapters[0]
    assert "Resonance (← Period, Damping)" in book.chapters[0].blocks[-1].markdown
    assert chinese_book().chapters[0].title == "本书导览"


def test_notices_name_what_is_missing_without_its_error_text():
    said = " ".join(notices(english_book()) + notices(report()))
    for expected in (
        "Quiz: Resonance",
        "is cited and borne out",
        "waves.md",
        "Basin shape",
        "DuckDuckGo",
        "Retracted",
    ):
        assert expected in said
    assert "HTTP 500" not in said
    assert notices(chinese_book())[0].startswith("原文选编版")
