import random

import pytest

from tests.rules.drafts import VERBATIM, hostile_markdown
from tutorgraph.text.prose import edit_prose, mask, top_blocks
from tutorgraph.text.sentences import sentences


@pytest.mark.parametrize("seed", range(60))
def test_no_edit_reaches_code_or_a_formula(seed):
    markdown, pieces = hostile_markdown(random.Random(seed))
    edited = edit_prose(markdown, lambda text: "".join("x" if c.isascii() else c for c in text))
    assert all(piece in edited for piece in pieces)
    assert "Plain" not in edited
    assert edit_prose(markdown, str) == markdown
    assert len(mask(markdown)) == len(markdown)
    assert "\n\n".join(text for _, text in top_blocks(markdown)) == markdown


@pytest.mark.parametrize("piece", VERBATIM)
def test_a_sentence_never_ends_inside_code_or_a_formula(piece):
    assert any(piece.strip() in sentence for sentence in sentences(f"One.\n\n{piece}\n\nTwo."))


def test_prices_and_stray_backticks_are_prose():
    assert edit_prose("It costs $5, or $10 with `tax.", str.upper) == "IT COSTS $5, OR $10 WITH `TAX."
    assert edit_prose("$$x$$ and `y` then\r\n\r\n> - $a$ b", str.upper) == "$$x$$ AND `y` THEN\r\n\r\n> - $a$ B"


@pytest.mark.parametrize(
    "sentence",
    [
        "Smith was not born in St. Louis but approx. 40 miles away [P1].",
        "It is false that Mt. Everest is in Peru [P1].",
        "The U.S. Senate did not meet on Jan. 5, as Gen. Lee and J. S. Mill had hoped [P1].",
        "See Fig. 3 and pp. 12-14 of Smith et al. (2001) [P1].",
        "E. coli divides in 20 min. under these conditions.\n[P1]",
        "潮汐不是由风引起的。[P1]",
        "| Rain | It falls. It soaks in [P1]. |",
    ],
)
def test_a_sentence_stays_whole(sentence):
    assert sentences(f"It begins here.\n\n{sentence}\n\nIt ends. Here!") == [
        "It begins here.",
        sentence,
        "It ends.",
        "Here!",
    ]


def test_a_formula_may_be_padded_on_one_side():
    assert (
        edit_prose(r"so $ \tau = 1$ or $x_1 $, not $ 5 or 6$", str.upper) == r"SO $ \tau = 1$ OR $x_1 $, NOT $ 5 OR 6$"
    )
