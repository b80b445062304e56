import random

import pytest

from tutorgraph.retrieval.allocation import Need, allocate
from tutorgraph.retrieval.block_evidence import (
    INSTRUCTION_TOKENS,
    MOST_LISTED,
    assign_evidence,
    listed_headings,
    tokens_of,
)
from tutorgraph.retrieval.bm25 import rank
from tutorgraph.retrieval.merging import best_of_each
from tutorgraph.retrieval.source_sections import source_sections
from tutorgraph.state.blocks import Block
from tutorgraph.state.passages import Passage

SUBJECTS = ["glacier", "volcano", "monsoon", "desert", "delta", "tundra", "reef", "canyon"]
UNLIMITED = 1_000_000


def notes(*headings, passages=2, words=150):
    """A file in which the text under each heading speaks of that heading."""
    places = [heading for heading in headings for _ in range(passages)]
    return [
        Passage(f"{heading}{n}", "notes.md", f"{heading} {'filler ' * words}", headings=(heading,), position=n)
        for n, heading in enumerate(places)
    ]


def titles(allocated):
    return [[section.title for section in given] for given in allocated]


def test_rankings_are_merged_best_first_without_repeats():
    assert best_of_each([["a", "b", "c"], ["b", "d"], []], 4) == ["a", "b", "d", "c"]


def test_passages_in_memory_are_ranked_in_any_script():
    pool = [Passage("a", "", "Glaciers carve valleys."), Passage("b", "", "季风带来降雨。")]
    assert [rank(query, pool)[0].id for query in ("glacier", "季风", "nothing")] == ["a", "b", "a"]


def test_a_heading_named_twice_goes_where_it_fits_and_one_named_by_none_follows_the_heading_before():
    sections = source_sections(notes("glacier", "aside", "monsoon", "desert"))
    needs = [Need("glacier", 300, {"glacier0", "monsoon4"}), Need("monsoon desert", 300, {"monsoon4", "desert6"})]
    assert titles(allocate(sections, needs)) == [["glacier", "aside"], ["monsoon", "desert"]]


def test_a_section_that_was_given_nothing_shares_the_heading_that_suits_it():
    sections = source_sections(notes("glacier", "monsoon"))
    needs = [Need("glacier", 300, {"glacier0", "monsoon2"}), Need("monsoon", 300)]
    assert titles(allocate(sections, needs)) == [["glacier", "monsoon"], ["monsoon"]]


def test_sections_with_no_focus_take_consecutive_stretches_and_other_blocks_follow_them():
    blocks = [Block(type=kind, words=600) for kind in ("callout", "section", "figure", "section", "quiz")]
    evidence = [block.evidence for block in assign_evidence(blocks, notes(*SUBJECTS[:4], passages=1), UNLIMITED)]
    assert evidence == [["glacier0", "volcano1"]] * 3 + [["monsoon2", "desert3"]] * 2


def test_a_crowded_section_grows_and_the_others_keep_their_size():
    pool = notes(*SUBJECTS, passages=4)
    blocks = [Block(type="section", words=600, evidence=[p.id for p in part]) for part in (pool[:28], pool[28:])]
    assert [block.words for block in assign_evidence(blocks, pool, UNLIMITED)] == [825, 600]


def test_a_planner_is_shown_all_of_a_long_deck_of_slides():
    pool = notes(*(f"slide{number}" for number in range(300)), passages=1, words=30)
    listed = listed_headings(pool)
    assert len(listed) <= MOST_LISTED
    assert [passage for heading in listed for passage in heading.passages] == pool


@pytest.mark.parametrize("seed", range(30))
def test_whatever_the_plan_every_passage_reaches_a_section_whole_in_order_and_within_the_context(seed):
    chance = random.Random(seed)
    pool = notes(*SUBJECTS[: chance.randint(4, 8)], passages=chance.randint(1, 5), words=chance.randint(20, 250))
    blocks = [
        Block(type="section", words=chance.randint(200, 1500), focus=chance.choice([*SUBJECTS, ""]))
        for _ in range(chance.randint(1, 4))
    ]
    for block in blocks:
        named = chance.sample(SUBJECTS, chance.randint(0, 3))
        block.evidence = [passage.id for passage in pool if passage.headings[0] in named]
    context = chance.choice([UNLIMITED, 4096])
    blocks = assign_evidence(blocks, pool, context)
    given = [[passage for passage in pool if passage.id in block.evidence] for block in blocks]

    assert {passage for own in given for passage in own} == set(pool)
    for block, own in zip(blocks, given, strict=True):
        assert block.evidence == [passage.id for passage in own] != []
        assert tokens_of(own) < context - INSTRUCTION_TOKENS
        if context == UNLIMITED:
            assert own == [passage for passage in pool if passage.headings in {other.headings for other in own}]
