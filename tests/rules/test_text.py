import random

import pytest

from tutorgraph.checks.claims import claims_of
from tutorgraph.checks.marks import tidy_marks
from tutorgraph.checks.prose import length_faults
from tutorgraph.checks.quotes import best_quote, sentence_holding
from tutorgraph.prompts.loader import built_in, fill, variables, whole_prompt
from tutorgraph.state.blocks import Block
from tutorgraph.text.language import detect_language
from tutorgraph.text.prose import top_blocks
from tutorgraph.text.sentences import sentences
from tutorgraph.updates.differences import differences

SCRAPS = [
    "Tide",
    " rises",
    ". ",
    "。",
    "\n",
    "\n\n",
    "$a. B$",
    "$5",
    " [P1]",
    "`x. Y`",
    "- ",
    "| ",
    "e.g. ",
    "**",
    "潮",
]


@pytest.mark.parametrize(
    "expected",
    [
        ["It costs $5 and $10.", "See e.g. Fig. 2 [P1].", "Then $a. B$ holds. [P2][P3]", "Done."],
        ["潮涨。[P1]", "**低潮**是指最低位置。", "是吗？"],
    ],
)
def test_sentences_keep_their_marks_and_formulas(expected):
    assert sentences((" " if expected[0].isascii() else "").join(expected)) == expected


@pytest.mark.parametrize("seed", range(50))
def test_splitting_loses_no_text(seed):
    text = "".join(random.Random(seed).choices(SCRAPS, k=60))
    for pieces in (sentences(text), [part for _, part in top_blocks(text)]):
        assert "".join("".join(pieces).split()) == "".join(text.split())
    assert tidy_marks(tidy_marks(text, {}), {}) == tidy_marks(text, {})


def test_code_holds_no_claims():
    markdown = tidy_marks("Use `a [1].` here.\n\n```\nx = y[P1]. Z\n```\n\n- Tides rise [P2].", {})
    assert [(claim.text, claim.labels) for claim in claims_of(Block(type="text", markdown=markdown))] == [
        ("Use `a [1].` here.", []),
        ("Tides rise.", ["P2"]),
    ]
    assert "a [1]." in markdown


@pytest.mark.parametrize(
    ("text", "language"),
    [("Why do tides lag?", "en"), ("Warum steigen die Preise?", "de"), ("潮汐の仕組みとは", "ja"), ("GPT-4", None)],
)
def test_the_language_of_a_request(text, language):
    assert detect_language(text) == language


def test_both_languages_have_the_same_prompts_and_variables():
    english, chinese = built_in("en"), built_in("zh")
    assert english.keys() == chinese.keys()
    for name in english:
        ours, theirs = whole_prompt(english, name), whole_prompt(chinese, name)
        assert {key: variables(text) for key, text in ours.items()} == {
            k: variables(text) for k, text in theirs.items()
        }


def test_a_value_is_never_a_template_and_a_missing_one_raises():
    assert fill("A: $one\nB: $two\nUse $x$.", {"one": "$two", "two": ""}) == "A: $two\nUse $x$."
    with pytest.raises(KeyError):
        fill("$missing", {})


def test_an_edit_an_addition_a_rename_and_a_deletion_are_all_noticed():
    before = {"edited": "a:9 b:9 c:9", "old name": "d:9 e:9", "deleted": "f:9"}
    found = differences(before, {"edited": "a:9 B:9 c:9 n:40", "new name": "d:9 e:9", "added": "g:9"})
    assert (found.gone, found.successors, list(found.added)) == ({"b", "f"}, {"b": ["B"]}, ["n"])
    assert (found.renamed, found.new_sources) == ({"old name": "new name"}, ["added"])
    assert "Deleted: deleted" in found.notes


@pytest.mark.parametrize(
    ("markdown", "context"),
    [
        ("| | GRU | LSTM |\n|---|---|---|\n| Gates | 2[P1] | 3[P2] |", "| | GRU | LSTM |"),
        ("The update is[P1]:\n\n$$\nv = g\n$$\n\nSo it goes.", "$$\nv = g\n$$"),
        ("Tides rise[P1].\n\n$$v = g$$", ""),
    ],
)
def test_a_claim_is_read_with_what_gives_it_its_meaning(markdown, context):
    assert [claim.context for claim in claims_of(Block(type="text", markdown=markdown)) if claim.labels] == [context]


def test_a_judge_may_point_to_a_sentence_without_its_markup():
    sentence = r"每当重置门$\mathbf{R}_t$中的项接近$1$时，我们恢复普通的网络。"
    passage = f"门有两个。{sentence}计算方法如下：\n\n$$R = x$$\n\n其中没有偏置。"
    assert sentence_holding("每当重置门R_t中的项接近1时", passage) == 1
    assert best_quote("A translation.", passage, "计算方法如下").endswith("计算方法如下：\n\n$$R = x$$")
    assert sentence_holding("卷积层对输入做运算", passage) is None


def test_a_length_is_faulted_in_the_unit_that_was_asked_for():
    assert length_faults("潮" * 160, 200, 200, "zh")[0].message.startswith("It has 160 characters of the 320 ")
    assert length_faults("tide " * 100, 200, 200, "en")[0].message.startswith("It has 100 words of the 200 ")
