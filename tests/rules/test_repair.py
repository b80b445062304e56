import copy
import random

import networkx as nx
import pytest

from tutorgraph import InputError, repair_spine


def spine(chapters, edges=(), nodes=()):
    return {
        "chapters": [{"title": title, "covers": covers} for title, covers in chapters.items()],
        "concept_graph": {
            "nodes": [{"id": name, "label": name} for name in nodes],
            "edges": [{"before": before, "after": after, "rationale": why} for before, after, why in edges],
        },
    }


def pairs(repaired):
    return {(edge["before"], edge["after"]) for edge in repaired["concept_graph"]["edges"]}


def titles(repaired):
    return [chapter["title"] for chapter in repaired["chapters"]]


def test_a_cycle_loses_its_weakest_edge_and_no_other():
    edges = [("a", "b", "a long reason"), ("b", "c", "another reason"), ("c", "a", "guess"), ("c", "d", "")]
    repaired = repair_spine(spine({"One": list("abcd")}, edges))
    assert pairs(repaired) == {("a", "b"), ("b", "c"), ("c", "d")}
    assert [(change["action"], change["subject"]) for change in repaired["repairs"]] == [("drop_edge", "c -> a")]


def test_a_cycle_that_exists_only_between_chapters_is_broken():
    repaired = repair_spine(
        spine({"One": ["a", "d"], "Two": ["b", "c"]}, [("a", "b", "so"), ("c", "d", "well argued")])
    )
    assert (pairs(repaired), titles(repaired)) == ({("c", "d")}, ["Two", "One"])


def test_ties_keep_the_drafts_order():
    repaired = repair_spine(spine({"A": ["a"], "B": ["b"], "C": ["c"], "D": ["d"]}, [("c", "b", "")]))
    assert titles(repaired) == ["A", "C", "B", "D"]


@pytest.mark.parametrize(
    ("chapters", "concept"),
    [(["Supply curves", "Price elasticity"], "elasticities"), (["卷积网络", "注意力机制"], "多头注意力")],
)
def test_an_uncovered_concept_goes_to_the_most_similar_chapter(chapters, concept):
    repaired = repair_spine(spine({title: [] for title in chapters}, nodes=[concept]))
    assert [chapter["covers"] for chapter in repaired["chapters"]] == [[], [concept]]


def test_a_spine_with_no_chapters_is_refused():
    with pytest.raises(InputError, match="chapters"):
        repair_spine({"chapters": []})


@pytest.mark.parametrize("seed", range(60))
def test_any_spine_comes_out_sound_and_the_same_every_time(seed):
    dice = random.Random(seed)
    names = [f"n{number}" for number in range(dice.randint(2, 25))]
    edges = [(dice.choice(names), dice.choice(names), "x" * dice.randint(0, 5)) for _ in range(dice.randint(0, 50))]
    chapters = {f"C{number}": dice.sample(names, dice.randint(0, 2)) for number in range(dice.randint(1, 9))}
    draft = spine(chapters, edges, names)
    untouched, repaired = copy.deepcopy(draft), repair_spine(draft)

    taught = {name: n for n, chapter in reversed(list(enumerate(repaired["chapters"]))) for name in chapter["covers"]}
    assert draft == untouched
    assert (sorted(titles(repaired)), set(taught)) == (sorted(chapters), set(names))
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(pairs(repaired))))
    assert all(taught[before] <= taught[after] for before, after in pairs(repaired))
    drops = [change for change in repaired["repairs"] if change["action"] == "drop_edge"]
    assert len(drops) == len(pairs(draft) - pairs(repaired))
    assert repair_spine(repaired) == repaired | {"repairs": []}

    dice.shuffle(edges)
    again = repair_spine(spine(chapters, edges, names))
    assert (pairs(again), again["chapters"]) == (pairs(repaired), repaired["chapters"])
