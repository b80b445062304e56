import random

import pytest

from tutorgraph.checks.support import own_words
from tutorgraph.sources.formats import parse
from tutorgraph.sources.parts import SourceFile

WORDED = "The range grows in :numref:`fig_range` as the Sun and the Moon come into line."


def only_passage(text, suffix=".md"):
    [passage] = parse(SourceFile(text.encode(), suffix)).passages
    return passage


@pytest.mark.parametrize(
    ("text", "suffix", "quote"),
    [
        (WORDED, ".md", "as the Sun and the Moon come into line."),
        ("See :eqref:`eq_a` for $a + b$, the *tidal range* here.", ".md", "for $a + b$, the *tidal range* here."),
        ("如 :numref:`fig_a`所示，大潮出现在新月和满月前后。", ".md", "所示，大潮出现在新月和满月前后。"),
        ("Tides lag :cite:`Airy.1845`. Friction is the chief cause.", ".md", "Friction is the chief cause."),
        (
            "A [spring tide](a_(b).html) is **large**{: .term} &amp; brief.",
            ".md",
            "A spring tide is **large** & brief.",
        ),
        ("<p>Tides <b>lag</b> the Moon.</p>", ".html", "Tides **lag** the Moon."),
    ],
)
def test_a_quote_keeps_clear_of_what_cleaning_put_in_or_took_out(text, suffix, quote):
    passage = only_passage(text, suffix)
    assert own_words(passage.text, passage) == quote


def test_a_claim_gets_the_stretch_that_bears_on_it():
    passage = only_passage(WORDED)
    assert own_words(passage.text, passage, "The range grows.") == "The range grows in"


def test_any_quote_stands_in_its_passage_and_in_the_file():
    chance = random.Random(1)
    for _ in range(100):
        pieces = [f"w{chance.randrange(50)} x{n} y{n}" for n in range(chance.randint(2, 8))]
        text = "".join(piece + chance.choice([" ", " :numref:`sec_a` ", " :cite:`Airy.1845` "]) for piece in pieces)
        passage = only_passage(text)
        quote = own_words(passage.text, passage)
        assert quote in passage.text
        assert quote in text


def test_a_tag_that_never_closes_is_just_text():
    assert only_passage("<a" + ' b="c"' * 60).non_verbatim == ()
