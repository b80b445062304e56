import random

import pytest

from tests.extractive.conftest import EXAMPLES, compile_edition, section_of
from tutorgraph.extractive.clozes import BLANK
from tutorgraph.extractive.definitions import definitions
from tutorgraph.extractive.writing import write_block
from tutorgraph.render.formulas import broken_formulas
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Image, Passage
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.text.markdown import CITATION_MARK

LONG = "The sea rises and falls twice a day on most coasts of the world, and the people there plan their work by it."


def unmarked(written):
    return CITATION_MARK.sub("", written.block.markdown)


@pytest.mark.parametrize(("folder", "language"), [("tides", "en"), ("chaoxi", "zh")])
def test_the_examples_become_cited_books(library_of, folder, language):
    library = library_of(EXAMPLES / folder, exclude=["exam-*"])
    book = compile_edition(library, language=language)
    citations = [citation for one in book.written() for citation in one.citations]
    passages = library.get(citation.passage for citation in citations)
    assert all(citation.quote in passages[citation.passage].text for citation in citations)
    assert {citation.source for citation in citations} == {source.source for source in library.sources()}
    for one in book.written():
        assert set(CITATION_MARK.findall(one.block.markdown)) == {citation.id for citation in one.citations}
    assert "$$" in book.text("section") and not broken_formulas(book.text())
    assert len(book.written("quiz")) >= 3
    for question in book.questions():
        answer = question["options"][question["answer"]].casefold()
        assert BLANK in question["question"] and answer not in question["question"].casefold()
        assert answer in question["explanation"].casefold()
        assert len(set(question["options"])) == len(question["options"]) >= 3


def test_wrong_options_are_of_the_same_kind_and_answers_move_about(tides):
    questions = compile_edition(tides, depth="deep").questions()
    spring = next(question for question in questions if "tide of large range" in question["question"])
    assert "neap tide" in map(str.lower, spring["options"])
    assert {question["answer"] for question in questions} == {0, 1, 2, 3}


def test_slides_keep_their_fragments():
    text = "Two tides a day\n\n- Moon\n- Sun"
    assert unmarked(section_of(text, source="a.pdf", pages=[1])) == text


def test_a_footnote_mark_in_a_source_is_not_a_citation():
    written = section_of("Tides lag[^1] the Moon, as `[^a-z]` does not.")
    assert "lag(1) the Moon, as `[^a-z]`" in written.block.markdown


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("A **fjord** is a deep inlet that a glacier has carved.", ["fjord"]),
        ("Ice carves deep inlets in steep coasts. These are called *fjords*.", []),
        ("A deep inlet that a glacier has carved is called a *fjord*.", ["fjord"]),
        ("**Definition 2** (Fjord). A deep inlet that a glacier has carved in rock.", ["Fjord"]),
        ("- **Windows:** Install Rtools from the usual site.\n- **Mac:** Install the Xcode tools first.", []),
        ("**Pros**: it is fast, cheap and widely available.", []),
        ("**Docker** is a great tool for making research reproducible.", []),
        ("这座山很高。**峡湾**是指冰川侵蚀形成的深而窄的海湾。", ["峡湾"]),
        ("冰川侵蚀形成的深而窄的海湾称为*峡湾*（fjord）。", ["峡湾"]),
        ("Ein **Fjord** ist ein tiefer Meeresarm, den ein Gletscher geformt hat.", ["Fjord"]),
        ("**フィヨルド**とは、氷河が削ってできた深い入り江である。", ["フィヨルド"]),
        ("This is *very* deep water for any ship to anchor in.", []),
        ("The result is a deep inlet with steep walls on both sides.", []),
        ("A **fjord** is a special case of the landform above.", []),
    ],
)
def test_what_counts_as_a_definition(text, terms):
    found = definitions([Passage("p", "a.md", text)])
    assert [definition.term for definition in found] == terms


def test_any_text_gives_exact_quotes():
    pieces = [
        LONG,
        "$$",
        "$x$",
        "```",
        "**a b**",
        "*",
        ":",
        "\n\n",
        "\n\n",
        "\n",
        " ",
        "- ",
        "| a |",
        "潮汐。",
        "and",
        "∑",
        ".",
    ]
    chance = random.Random(7)
    for _ in range(400):
        texts = ["".join(chance.choices(pieces, k=12)).strip() or "a" for _ in range(3)]
        written = section_of(*texts, source="a.pdf", pages=chance.choice([None, [1, 2, 2]]))
        assert all(c.quote and c.quote in texts[int(c.passage[1])] for c in (written.citations if written else []))
        assert all(d.quote in texts[0] for d in definitions([Passage("p", "a.md", texts[0])]))


def test_an_abbreviation_is_no_wrong_option_for_its_own_term(library_of):
    meanings = {
        "mean sea level": "the average height of the surface over nineteen years",
        "MSL": "the datum from which surveyors measure heights on land",
        "tidal bore": "a wave that runs up a river ahead of the flood",
        "slack water": "the short pause before a current turns round",
        "storm surge": "a rise driven by wind and low pressure",
    }
    glossary = "\n\n".join(f"**{term}**: {meaning}" for term, meaning in meanings.items())
    book = compile_edition(library_of({"a.md": f"# Tides\n\n{LONG}\n\n## Glossary\n\n{glossary}"}), depth="deep")
    offered = [{*map(str.lower, one["options"])} for one in book.questions()]
    assert offered and not any({"msl", "mean sea level"} <= options for options in offered)


def test_only_brief_selects(library_of):
    days = [f"Day {day} was calm. " + f"{LONG} " * 5 for day in range(20)]
    library = library_of({"a.md": "# Log\n\n## Calm days\n\n" + "\n\n".join(days)})
    brief, standard, deep = (compile_edition(library, depth=depth).text() for depth in ("brief", "standard", "deep"))
    assert standard == deep and deep.split()[-100:] == days[-1].split()[-100:] and deep.count("was calm") == 20
    assert "Day 0" in brief and len(brief) < len(standard) / 2


def test_everything_keeps_its_place_and_no_mark_breaks_it(library_of):
    body = (
        "A loop repeats:\n\n```python\nfor n in range(3):\n\n    print(n)\n```\n\n### Squares\n\n"
        "- First this\n\n  ```\n  n * n\n  ```\n\n$$\nn^2\n$$\n\n### Exercises\n\n1. Write a loop."
    )
    book = compile_edition(library_of({"1.md": f"# Loops\n\n## Basics\n\n{body}\n\n## End\n\nBye."}), chapters=1)
    assert book.headings(0) == ["Basics", "End"]
    assert "".join(book.text().split()) == "".join(f"{body} Bye.".split())
    assert "- First this[^" in book.written()[0].block.markdown


def test_a_picture_stands_where_the_author_put_it():
    passage = Passage("p", "a.md", "Before.\n\nAfter.", images=(Image("gauge.png", offset=9),))
    written = write_block(Block(id="b", type="section"), [passage], ChapterPlan(title="Tides"), "en")
    assert unmarked(written) == "Before.\n\n![figure](gauge.png)\n\nAfter."


def test_a_format_1_listing_is_printed_once_between_its_two_sections():
    passage = Passage("p", "a.md", "Before.\n\n```python\nprint(1)\n```\n\nAfter.")
    blocks = [Block(type="section", role="before_code"), Block(type="code"), Block(type="section", role="after_code")]
    texts = [unmarked(write_block(one, [passage], ChapterPlan(title="T"), "en")) for one in blocks]
    assert (texts[0], texts[2]) == ("Before.", "After.") and "print(1)" in texts[1]
