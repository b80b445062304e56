import random
import re

import pytest

from tests.extractive.conftest import EXAMPLES, compile_edition, section_of
from tutorgraph.extractive.definitions import Strength, definitions
from tutorgraph.extractive.events import dated_events
from tutorgraph.extractive.practice import BLANK
from tutorgraph.extractive.writing import write_block
from tutorgraph.render.formulas import broken_formulas
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Image, Passage
from tutorgraph.state.spine import ChapterPlan, ConceptGraph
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
    assert all(any(one.block.type == "quiz" for one in chapter) for chapter in book.chapters)
    for question in (question for one in book.written("quiz") for question in one.block.data["questions"]):
        answer = question["options"][question["answer"]].casefold()
        assert BLANK in question["question"] and answer not in question["question"].casefold()
        assert answer in question["explanation"].casefold()
        assert len(set(question["options"])) == len(question["options"]) >= 3


def test_wrong_options_are_of_the_same_kind_and_answers_move_about(tides):
    questions = [question for one in compile_edition(tides).written("quiz") for question in one.block.data["questions"]]
    spring = next(question for question in questions if "tide of large range" in question["question"])
    assert "neap tide" in map(str.lower, spring["options"])
    assert {question["answer"] for question in questions} == {0, 1, 2, 3}


def test_a_timeline_is_in_order_and_a_figure_draws_the_graph(tides):
    book = compile_edition(tides)
    dates = [event["date"] for event in book.written("timeline")[0].block.data["events"]]
    assert dates[0] == "325 BC" and dates[1:] == sorted(dates[1:], key=int)
    assert "Tidal force → Spring tide" in book.text("figure")


def test_statistics_and_references_are_not_events():
    text = "In 2010, 45% of firms paid more. Smith (1999) showed that it holds. In 2012 the price was $3 a gallon here."
    assert dated_events([Passage("p", "a.md", text * 2)]) == []


def test_depth_scales_what_is_kept(library_of):
    text = "\n\n".join(f"Day {day} was calm. " + f"{LONG} " * 5 for day in range(20))
    library = library_of({"a.md": f"# Log\n\n## Calm days\n\n{text}"})
    brief, standard, deep = (compile_edition(library, depth=depth).text() for depth in ("brief", "standard", "deep"))
    assert len(brief) < len(standard) < len(deep)
    assert deep.count("was calm") == 20


def test_code_tables_and_summaries_keep_their_places(library_of):
    text = (
        "# Loops\n\nA loop repeats:\n\n```python\nfor n in range(3):\n\n    print(n)\n```\n\nIt prints three lines.\n\n"
        "| n | square |\n|---|---|\n| 2 | 4 |\n\n## Summary\n\nLoops repeat.\n\n## Exercises\n\n1. Write a loop."
    )
    book = compile_edition(library_of({"a.md": text}))
    assert [one.block.type for one in book.written()] == ["section", "code", "section", "section"]
    assert book.written("code")[0].block.data["code"] == "for n in range(3):\n\n    print(n)"
    assert re.search(r"(?s)repeats:.*print\(n\).*three lines.*\| 2 \| 4 \|.*Loops repeat", book.text())
    assert "Write a loop" not in book.text()


def test_a_paragraph_cut_by_a_page_is_rejoined_and_each_part_cites_its_page():
    first = f"{LONG} The range is largest in bays that\n\nSee the tables of the port for details."
    written = section_of(first, f"narrow towards their head. {LONG}", source="a.pdf", pages=[3, 4])
    assert unmarked(written) == f"{LONG} The range is largest in bays that narrow towards their head. {LONG}"
    assert [(c.page, c.quote.split()[-1]) for c in written.citations] == [(3, "that"), (4, "it.")]


def test_garbled_maths_goes_with_its_lead_in_and_what_leans_on_it():
    text = (
        f"{LONG} Its height is given by\n\nh = ∑ k A k ( t ) , (3)\n\nHere k counts the waves.\n\n0.1 0.2 0.3\n\n{LONG}"
    )
    assert unmarked(section_of(text, source="a.pdf", pages=[1])) == f"{LONG}\n\n{LONG}"


def test_slides_keep_their_fragments():
    text = "Two tides a day\n\n- Moon\n- Sun"
    assert unmarked(section_of(text, source="a.pdf", pages=[1])) == text


def test_a_lead_in_stays_only_with_what_it_announces():
    assert unmarked(section_of(f"{LONG} We compute it as follows:", LONG)) == f"{LONG}\n\n{LONG}"
    assert "as follows:\n\n$$a\n\n+ b$$" in unmarked(section_of(f"{LONG} We compute it as follows:", "$$a\n\n+ b$$"))


def test_a_footnote_mark_in_a_source_is_not_a_citation():
    written = section_of("Tides lag[^1] the Moon, as `[^a-z]` does not.")
    assert "lag the Moon, as `[^a-z]`" in written.block.markdown


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("A **fjord** is a deep inlet that a glacier has carved.", ["fjord"]),
        ("Ice carves deep inlets in steep coasts. These are called *fjords*.", ["fjords"]),
        ("A deep inlet that a glacier has carved is called a fjord.", ["fjord"]),
        ("The *range* of a tide is defined as\n\n$$R = h_1 - h_0.$$", ["range"]),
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
    assert [definition.term for definition in found if definition.strength > Strength.MARKED] == terms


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
    offered = [
        {*map(str.lower, one["options"])} for quiz in book.written("quiz") for one in quiz.block.data["questions"]
    ]
    assert offered and not any({"msl", "mean sea level"} <= options for options in offered)


def test_a_slide_with_only_a_picture_does_not_say_its_title_twice():
    slide = Passage("p", "a.pptx", "The gauge", 2, ("The gauge",), images=(Image("gauge.png"),))
    written = write_block(
        Block(id="b", type="section", title="The gauge"), [slide], ChapterPlan(title="Tides"), ConceptGraph(), "en"
    )
    assert unmarked(written) == "*Source:*"
