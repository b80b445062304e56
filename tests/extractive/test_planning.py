import os
import random
import subprocess
import sys

import pytest

from tests.extractive.conftest import EXAMPLES, compile_edition
from tutorgraph.extractive.chapters import share_out
from tutorgraph.extractive.subtopics import subtopics
from tutorgraph.state.spine import Spine

WORDS = {
    "volcano": "magma lava crater basalt eruption ash vent caldera",
    "glacier": "ice moraine crevasse snow firn meltwater cirque till",
    "river": "delta meander channel flood sediment bank estuary tributary",
}


def prose(subject, paragraphs=3, seed=0):
    chance, words = random.Random(f"{subject}{seed}"), WORDS[subject].split()

    def sentence():
        return "Each {} of the {} in a {} has {} and {}.".format(
            *chance.sample(words, 2), subject, *chance.sample(words, 2)
        )

    return "\n\n".join(" ".join(sentence() for _ in range(10)) for _ in range(paragraphs))


def test_numbered_files_are_chapters_in_their_own_order(tides):
    book = compile_edition(tides, folder="tides-2024-notes")
    assert [chapter.sources for chapter in book.spine.chapters] == [[source.source] for source in tides.sources()]
    assert book.titles[0] == "Describing the tide"
    assert book.proposal.title == "Tides"


@pytest.mark.parametrize("count", [1, 2, 4, 9, 15])
def test_the_number_of_chapters_is_honoured_and_each_passage_has_one_home(tides, count):
    book = compile_edition(tides, chapters=count)
    assert len(set(book.titles)) == count
    assert all(book.chapters)
    shared = [name for names in share_out(tides, book.spine).values() for name in names]
    every = [passage.id for name in tides.sizes() for passage in tides.passages(name)]
    assert sorted(shared) == sorted(every)


def test_there_are_never_more_chapters_than_passages(library_of):
    assert len(compile_edition(library_of({"a.md": "# Ice\n\nIce flows downhill."}), chapters=5).titles) == 1


def test_introductions_open_chapters(library_of):
    library = library_of({
        "m501.md": f"# Introduction to Volcanoes\n\n{prose('volcano', 1)}",
        "m502.md": f"# Craters\n\n{prose('volcano', seed=1)}",
        "m503.md": f"# Introduction to Glaciers\n\n{prose('glacier', 1)}",
        "m504.md": f"# Moraines\n\n{prose('glacier', seed=1)}",
    })  # fmt: skip
    assert {chapter.title: chapter.sources for chapter in compile_edition(library).spine.chapters} == {
        "Volcanoes": ["m501.md", "m502.md"],
        "Glaciers": ["m503.md", "m504.md"],
    }


def test_one_file_splits_by_its_headings(library_of):
    parts = "\n\n".join(f"## {at}. {name.title()}s\n\n{prose(name)}" for at, name in enumerate(WORDS, 1))
    book = compile_edition(library_of({"earth.md": f"# Landforms\n\nA few opening words.\n\n{parts}"}))
    assert (book.proposal.title, book.titles) == ("Landforms", ["Volcanos", "Glaciers", "Rivers"])
    assert book.spine.chapters[1].sources == ["earth.md#Glaciers"]
    assert "A few opening words." in book.text()


def test_text_without_headings_is_cut_evenly_and_survives_an_edit(library_of):
    text = "\n\n".join(prose(name, 6) for name in WORDS)
    before = compile_edition(library_of({"a.txt": text}), chapters=3)
    after = compile_edition(library_of({"a.txt": f"A caldera is hot. {text}"}), spine=before.spine)
    assert before.titles == ["A (1)", "A (2)", "A (3)"]
    assert after.text().split() == f"A caldera is hot. {text}".split()
    assert after.chapters[1:] == before.chapters[1:]


def test_prerequisites_point_forwards_and_say_where_they_are_shown(tides):
    spine = compile_edition(tides, language="de").spine
    home = {name: at for at, chapter in enumerate(spine.chapters) for name in chapter.covers}
    assert list(home) == [concept.id for concept in spine.concept_graph.nodes]
    assert all(home[edge.before] <= home[edge.after] for edge in spine.concept_graph.edges)
    edge = next(
        edge for edge in spine.concept_graph.edges if (edge.before, edge.after) == ("tidal-force", "spring-tide")
    )
    assert edge.rationale.startswith("Die Definition von „spring tide“ in 03-springs-and-neaps.rst")


def test_headings_are_no_concepts(library_of):
    files = {f"{name}.md": f"# {name}\n\n{prose(name)}\n\n## Summary\n\n{prose(name, 1, 1)}" for name in WORDS}
    graph = compile_edition(library_of(files)).spine.concept_graph
    assert (graph.nodes, graph.edges) == ([], [])


def test_about_narrows_the_files_only_when_it_names_a_part(library_of):
    library = library_of({f"{at}.md": f"# {name}s\n\n{prose(name)}" for at, name in enumerate(WORDS, 1)})
    part = compile_edition(library, about="Write a short book about glaciers.")
    assert (part.proposal.title, part.proposal.files) == ("Glaciers", ["2.md"])
    assert len(compile_edition(library, about="geology for beginners").proposal.files) == 3


def test_chapters_that_have_only_titles_are_matched_by_topic(library_of):
    library = library_of({f"{name}.md": prose(name) for name in WORDS})
    spine = Spine.model_validate({"chapters": ["Deltas and floods", "Lava", "Opera"]})
    book = compile_edition(library, spine=spine)
    sources = [{citation.source for one in chapter for citation in one.citations} for chapter in book.chapters]
    assert sources == [{"river.md"}, {"volcano.md"}, set()]


def test_subtopics_are_distinct_and_answer_the_question(tides):
    question = "Why are spring tides higher than neap tides?"
    found = subtopics(question, tides.search(question, 12), 3)
    assert found and len({title for title, _ in found}) == len(found)
    assert "spring" in found[0][1].lower() or "neap" in found[0][1].lower()
    assert subtopics(question, [], 3) == []


@pytest.mark.parametrize("question", ["What is the boiling point of water in Lima?", "Who wrote the opera Moon Dance?"])
def test_shared_words_are_no_answer(tides, question):
    found = tides.search(question, 12)
    assert found and subtopics(question, found, 3) == []


def test_every_process_makes_the_same_book(tides):
    script = (
        "import sys, pathlib; from tests.extractive.conftest import *;"
        "print(ascii([compile_edition(Library([pathlib.Path(sys.argv[1])]), chapters=n) for n in (2, 15)]))"
    )
    command = [sys.executable, "-c", script, str(tides.indexes[0])]
    first, second = (
        subprocess.check_output(command, cwd=EXAMPLES.parent, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
