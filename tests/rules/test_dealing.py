from tutorgraph.retrieval.allocation import deal, hand_back, ranked
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage


def passage(name, subject, words=150):
    return Passage(name, "notes.md", f"{subject} {'filler ' * words}")


def test_a_passage_goes_back_to_its_subject_unless_that_starves_the_holder():
    cost, gates = passage("cost", "training cost"), passage("gates", "update gate")
    for least, expected in ((100, [[cost], [gates]]), (200, [[cost, gates], []])):
        hands = [[cost, gates], []]
        hand_back(hands, [[cost, gates], [gates]], ["cost", "gate"], [(least, 900)] * 2)
        assert hands == expected


def test_a_formula_comes_before_talk_about_it():
    talk, formula = passage("talk", "momentum momentum"), passage("formula", "momentum $$v = g$$")
    assert ranked([talk, formula], ["momentum"]) == [[formula, talk]]


def test_a_small_block_is_shown_the_section_that_its_focus_is_about():
    pool = [passage("weights", "gradient weights", 500), passage("range", "convergence range", 500)]
    blocks = [
        Block(type="section", focus="weights", words=300),
        Block(type="section", focus="convergence", words=300),
        Block(type="interactive", focus="weights of gradients"),
        Block(type="callout"),
    ]
    deal(blocks, pool)
    assert [block.evidence for block in blocks] == [["weights"], ["range"], ["weights"], ["range"]]
