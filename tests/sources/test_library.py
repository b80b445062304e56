import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tutorgraph.retrieval import bm25
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library
from tutorgraph.sources.reading import read_markdown
from tutorgraph.state.passages import Source


def sources(passages):
    return [passage.source for passage in passages]


@pytest.mark.parametrize(
    ("query", "expected"),
    [("pulling", ["moon.md"]), ("引力是什么", ["潮汐.md"]), ("涨", ["潮汐.md"]), ('the "OR* (\ud800', []), (" ", [])],
    ids=["stem", "pair", "character", "signs", "blank"],
)
def test_search_matches_stems_and_chinese_and_takes_any_query_as_text(library, query, expected):
    assert sources(library.search(query, 3)) == expected


def test_exercises_come_after_evidence(folder, index, library):
    (folder / "quiz.md").write_text("# Quiz\n\nWhat is a bore? A bore?", encoding="utf-8")
    refresh(index, [str(folder)])

    assert sources(library.search("bore", 1)) == ["bore.txt"]


def test_several_indexes_are_one_library(tmp_path, folder, index, library):
    (other := tmp_path / "other").mkdir()
    (other / "moon.md").write_text("Moon, Moon and Moon again.", encoding="utf-8")
    (other / "same.md").write_bytes((folder / "sun.md").read_bytes())
    (other / "answers.md").write_text("The Moon.", encoding="utf-8")
    refresh(tmp_path / "extra.sqlite", [str(other)])

    with closing(Library([index, tmp_path / "extra.sqlite"], exclude=["answers*"])) as both:
        assert sources(both.sources()) == ["bore.txt", "extra/moon.md", "moon.md", "sun.md", "潮汐.md"]
        assert len(both.search("moon", 1)) == 1
        assert set(sources(both.search_each("moon", 1))) == {"moon.md", "extra/moon.md"}


def test_remembered_material_survives_a_refresh_and_is_listed_only_on_request(folder, index, library):
    quiet, loud = read_markdown("Seiches slosh.", "https://a.example"), read_markdown("Seiches ring.", "host")
    library.remember([Source("https://a.example", title="Lakes")], quiet, listed=False)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: library.remember([], loud, listed=True), range(4)))
    refresh(index, [str(folder)])

    assert list(library.get([loud[0].id, "unknown", quiet[0].id]).values()) == [*loud, *quiet]
    assert library.describe("https://a.example").title == "Lakes"
    assert library.search("seiche", 5) == library.passages("host") == loud


def test_an_index_that_has_been_changed_often_ranks_like_a_fresh_one(tmp_path, folder, index, library, monkeypatch):
    monkeypatch.setattr(bm25, "SPARE_BATCHES", 3)
    chance, words = random.Random(0), ["ebb", "flood", "neap", "spring", "moon"]
    for _ in range(6):
        (folder / f"{chance.randrange(3)}.txt").write_text(" ".join(chance.choices(words, k=9)), encoding="utf-8")
        refresh(index, [str(folder)])
    refresh(tmp_path / "fresh.sqlite", [str(folder)])

    with closing(Library([tmp_path / "fresh.sqlite"])) as fresh:
        assert [library.scored(word, 9) for word in words] == [fresh.scored(word, 9) for word in words]


def test_an_outline_lists_the_headings_below_the_title(folder, index, library):
    (folder / "a.md").write_text("# T\n\nx\n\n## One\n\ny\n\n### Deep\n\nz\n\n## Exercises\n\nWhy?", encoding="utf-8")
    refresh(index, [str(folder)])

    assert library.outline("a.md") == ["One", "Deep"]
