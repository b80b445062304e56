"""What must survive on its way from a model's reply to the book, and the bad habits that go back to the model."""

import random

import pytest

from tests.rules.drafts import hostile_markdown
from tutorgraph.render.markdown import document_markdown
from tutorgraph.state.document import load_document

REFRAIN = "> Water, water, every where, and all the boards did shrink again"
SURVIVORS = [
    "### Sources\n\nA river has many, and so has a tide.",
    "### References\n\n- A reference is another name for an object.\n- It cannot be null.",
    "### 参考文献\n\n它列出论文所依据的著作。",
    "### Markets\n\n#### Supply\n\nAs the price of the good rises in the short run, the curve slopes upward.",
    "As the price of the good rises in the short run, the curve slopes downward.",
    f"{REFRAIN}\n\nHe says it once more.\n\n{REFRAIN}\n\nAnd then a third time.\n\n{REFRAIN}",
    "The result is [3].",
    "Open http://localhost:8000 in a browser.",
    "A `DataFrame` holds $spot-price$, and a DataFrame is no data-frame.",
    "The class [^0-9] matches all but digits.",
    "The first premise (P1) is weak, since P1 begs the question.",
    "World War I cannot be explained by one cause. I cannot doubt that I exist.",
    "- the tools you use\n- the data you work with",
]


def test_nothing_good_is_taken_from_a_draft(book, model):
    model.script("write_section", lambda _, usual: "\n\n".join([usual, *SURVIVORS]))
    book.start(spine={"chapters": [{"title": "The tidal force", "covers": ["Data frame", "spotprice"]}]})
    sections = [block["markdown"] for block in book.blocks if block["type"] == "section"]
    assert (book.status, len(sections), model.asked("mend")) == ("complete", 3, [])
    assert [text for text in SURVIVORS if not all(text in section for section in sections)] == []
    assert "The class \\[^0-9] matches" in document_markdown(load_document(book.document))[0]


def test_english_may_quote_italian(chapter, model):
    verse = "Nel mezzo del cammin di nostra vita\nmi ritrovai per una selva oscura,\nché la diritta via era smarrita."
    model.script("write_callout", f"Dante opens his poem in a dark wood:\n\n{verse}\n\nHe has lost his way.")
    assert verse in chapter("callout").blocks[1]["markdown"]


@pytest.mark.parametrize(
    "options",
    [
        ["E. coli", "B. subtilis", "C. elegans"],
        ["A. thaliana", "B. subtilis", "C. elegans", "D. melanogaster"],
        ["CO", "Co", "mW", "MW"],
        ["涨潮", "落潮", "以上都不对"],
    ],
)
def test_a_quizs_options_are_left_as_written(chapter, model, options):
    model.script("write_quiz", lambda _, usual: {"questions": [usual["questions"][0] | {"options": options}]})
    (question,) = chapter({"type": "quiz", "size": 1}).blocks[1]["data"]["questions"]
    assert (sorted(question["options"]), question["options"][question["answer"]]) == (sorted(options), options[0])


@pytest.mark.parametrize(
    ("habit", "complaint"),
    [
        ("## References\n1. Made Up, 2020.", "its own list of references"),
        ("It is so[^1].\n\n[^1]: Made Up.", "footnotes"),
        ("More is at https://tides.invented.org/a today.", "no passage gives"),
        ("Let me know if you want more.", "speak to the user"),
        ("The Moon pulls hard. " * 6, "6 times"),
        (r"$$v = g \text{[P1]}$$", "hold a passage's id"),
    ],
)
def test_a_bad_habit_goes_back_to_the_model(chapter, model, habit, complaint):
    model.script("write_section", lambda _, usual: f"{usual}\n\n{habit}")
    assert chapter().status == "complete"
    assert complaint in model.asked("mend")[0].instructions


def test_a_link_that_no_passage_holds_keeps_only_its_words(chapter, model):
    model.script("write_section", lambda _, usual: f"{usual}\n\nSee [this](https://invented.org/a).")
    assert chapter().blocks[0]["markdown"].endswith("See this.")


def test_a_paragraph_copied_word_for_word_has_one_home(chapter, model):
    paragraph = " ".join(f"A tide is a long wave that crosses the ocean in {name}." for name in ("May", "June", "July"))
    model.script("write_section", lambda _, usual: f"{usual}\n\n{paragraph}")
    book = chapter({"type": "section", "size": 300, "title": "Two bulges", "focus": "bulge"})
    assert [paragraph in block["markdown"] for block in book.blocks] == [True, False]
    assert "word for word" in book.warnings


@pytest.mark.parametrize("seed", range(4))
def test_code_and_formulas_come_through_every_step_byte_for_byte(chapter, model, notes, seed):
    markdown, pieces = hostile_markdown(random.Random(seed))

    def assert_whole(text):
        assert [piece for piece in pieces if piece not in text] == []

    model.script("write_section", lambda _, usual: f"{usual}\n\nThe Moon is cheese [P99].\n\n{markdown}", times=1)
    book = chapter(words=1200)
    assert len(model.asked("mend")) == 1
    assert_whole(book.blocks[0]["markdown"])

    cited = book.document["citations"][-1]
    words, edited = " ".join(cited["quote"].split()[1:4]), notes / cited["source"]
    edited.write_text(edited.read_text().replace(words, f"{words} really", 1))
    book.change("update")
    assert len(model.asked("mend")) == 2
    assert_whole(book.blocks[0]["markdown"])

    book.change("revise", chapter=1, block=1, instruction="Keep it as it is.")
    assert_whole(model.asked("write_section")[-1].instructions)
    book.change("revise", chapter=1, block=1, text=markdown)
    assert book.blocks[0]["markdown"] == markdown

    exported = document_markdown(load_document(book.document))[0]
    inside = [piece.split("\n", 1)[1].rsplit("\n", 1)[0] if "\n" in piece else piece.strip("`$") for piece in pieces]
    assert [piece for piece in inside if piece not in exported] == []
