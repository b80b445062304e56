import random
import re

import pytest

from tests.sources.samples import read
from tutorgraph.sources.reading import read_markdown
from tutorgraph.text.measures import count_words

WORDS = ["tide", "moon", "basin", "wave", "shore", "orbit", "bulge", "range", "ebb", "flood", "the", "of"]


def cleaned(text):
    return "\n\n".join(passage.text for passage in read_markdown(text, "notes.md"))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("A line\nwrapped by hand.", "A line wrapped by hand."),
        ("- [x] Read ==the tables== if a == b.", "- [x] Read the tables if a == b."),
        ("月球的\n引力很大。", "月球的引力很大。"),
        ("**注意：**这里", "**注意：**这里"),
        ("See [the tables](http://example.org/t) for times.", "See the tables for times."),
        ("It costs $5, or $10 with a chart.", "It costs $5, or $10 with a chart."),
        ("At $5 each, $x_1 * y_2 * z$ holds.", r"At \$5 each, $x_1 * y_2 * z$ holds."),
        (r"Let \(a<b\) hold.", "Let $a<b$ hold."),
        ("So\n$$\nh = a\n+ b\n$$\nwhere a is small.", "So\n\n$$h = a + b$$\n\nwhere a is small."),
        ("Call `f(*a, **b)` on a List<String>.", "Call `f(*a, **b)` on a List<String>."),
        ("```sh\n# no heading\necho $A $B\n```", "```sh\n# no heading\necho $A $B\n```"),
        ('A **bore**{: data-type="term"} on a **river**{: .no-emphasis}.', "A **bore** on a river."),
        ('<div class="note" markdown="1">\nWater is H<sub>2</sub>O *here*.\n</div>', "Water is H₂O *here*."),
        ("[\\[link\\]](#a) shows it.\n\n![A curve](a.png){: #a}", "The figure “A curve” shows it."),
        (
            "Tides lag (:numref:`fig_lag`), as in :eqref:`eq_a` :cite:`Airy.1845`.",
            "Tides lag, as in the equation.",
        ),
        (":citet:`Airy.1845` solved it.", "Airy (1845) solved it."),
        ("如 :numref:`fig_a`所示。", "如图所示。"),
        (":begin_tab:`north`\nHigh.\n:end_tab:\n\nLow.", "**north**\n\nHigh.\n\nLow."),
        ("We [**add the tides**] (~~not these~~) up.", "We add the tides up."),
        ("The range (**TR**) is a[**i**].", "The range (**TR**) is a[**i**]."),
        ("#\xa0Tides\n\n##潮汐\n\nEbb.\0", "Ebb."),
        ("Visit this [site](http://a.org) to see why neaps are weak.", "Visit this site to see why neaps are weak."),
        ("10^9^ cells in H~2~O, but x^2+y^2 and 3~5 or 7~9.", "10⁹ cells in H₂O, but x^2+y^2 and 3~5 or 7~9."),
        ("Take {a=1}, {1, 2} and [[1, 2]] to me@example.org.", "Take {a=1}, {1, 2} and [[1, 2]] to me@example.org."),
        ("% of GDP fell.\n\nNote: 7 %% 2 and 9 %% 4 are 1.", "% of GDP fell.\n\nNote: 7 %% 2 and 9 %% 4 are 1."),
        ("Text.\n\n[Discussions](http://example.org)\n\n<script>alert(1)</script>", "Text."),
        ("A claim.[^1]\n\n[^1]: A note.", "A claim.\n\nA note."),
        ('!!! note "Mind"\n    The [[Neap tide|neaps]] are weak.\n', "**Mind**\n\nThe neaps are weak."),
        ("So <math><mfrac><mtext>% rise</mtext><mn>2</mn></mfrac></math>.", r"So $\frac{\text{\% rise}}{2}$."),
        ("| a | b |\n|----\n| 1 | 2 |", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        (
            "<table>\n<tr><th>a</th><th>b</th></tr>\n\n    <tr><td>1</td><td>2</td></tr>\n</table>",
            "| a | b |\n| --- | --- |\n| 1 | 2 |",
        ),
        ("1. one\n   - inner\n1. two", "1. one\n   - inner\n2. two"),
    ],
)
def test_markup_becomes_clean_markdown(written, expected):
    assert cleaned(written) == expected


def test_front_matter_describes_the_source_and_heads_its_passages():
    reading = read(
        "---\ntitle: Tides\nauthor: Ann Lee, Bo Wu\ndate: 2019-03-01\ndoi: 10.1234/ab\n---\n## Ebb\n\nOut.", ".md"
    )

    source = reading.source
    assert (source.title, source.authors, source.year, source.doi) == (
        "Tides",
        ("Ann Lee", "Bo Wu"),
        2019,
        "10.1234/ab",
    )
    assert reading.passages[0].headings == ("Tides", "Ebb")


def test_glossaries_and_exercises_are_told_apart_and_a_bibliography_is_left_out():
    text = "# Tides\n\nWater moves.\n\n## Glossary\n\nebb\n: the falling tide\n^\n\n## Exercises\n\n1. Why?\n\n"
    passages = read_markdown(text + "## 7. References\n\nAiry, G. (1845). Tides and waves.", "notes.md")

    assert [(passage.kind, passage.text) for passage in passages] == [
        ("text", "Water moves."),
        ("definition", "**ebb**: the falling tide"),
        ("exercise", "1. Why?"),
    ]


def test_a_chapter_about_references_is_not_a_bibliography():
    assert "alias" in cleaned("# C++\n\n## References\n\n" + "A reference is an alias for another variable. " * 20)


def random_paragraphs(chance, count):
    def sentence():
        return " ".join(chance.choices(WORDS, k=chance.randint(5, 25))).capitalize() + "."

    return [" ".join(sentence() for _ in range(chance.choice([1, 3, 5, 8, 40]))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(10))
def test_cutting_keeps_every_word_and_an_edit_changes_few_passages(seed):
    chance = random.Random(seed)
    paragraphs = random_paragraphs(chance, 40)
    before = read_markdown("\n\n".join(paragraphs), "a.md")
    assert " ".join(passage.text for passage in before).split() == " ".join(paragraphs).split()
    assert max(count_words(passage.text) for passage in before) <= 310

    paragraphs[chance.randrange(40)] += " One more."
    after = read_markdown("\n\n".join(paragraphs), "a.md")
    assert len({passage.id for passage in before} - {passage.id for passage in after}) <= 2


def test_any_jumble_of_markup_is_read_without_leaving_a_stand_in():
    signs = [
        *"$$*_`[]()<>{}|#\\-\n\n: ",
        "a",
        "潮",
        "```",
        "<div>",
        "</div>",
        ":numref:`x`",
        "\\[",
        "![",
        "<math>",
        "---\n",
    ]
    chance = random.Random(0)
    for _ in range(500):
        text = "".join(chance.choices(signs, k=40))
        assert not re.search("[\ue000-\ue00f]", cleaned(text)), text


@pytest.mark.parametrize(
    "works",
    [
        "**References**\n\nThe tides, by G. Airy, 1845.",
        "## Sources\n\n- Airy, G. (1845). Tides.\n- Darwin, George (1898). The Tides.\n- A. Doodson. Harmonics. 1921.",
    ],
)
def test_a_bibliography_is_known_without_the_usual_heading(works):
    assert cleaned(f"# Tides\n\nWater moves.\n\n{works}") == "Water moves."
