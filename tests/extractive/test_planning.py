import os
import random
import subprocess
import sys

import pytest

from tests.extractive.conftest import EXAMPLES, compile_edition
from tutorgraph.errors import InputError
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
    teachable = [passage.id for name in tides.sizes() for passage in tides.passages(name) if passage.kind != "exercise"]
    assert sorted(shared) == sorted(teachable)


def test_there_are_never_more_chapters_than_passages(library_of):
    assert len(compile_edition(library_of({"a.md": "# Ice\n\nIce flows downhill."}), chapters=5).titles) == 1


def test_folders_are_chapters_and_what_is_used_comes_before_what_uses_it(library_of):
    defines = "**Stream power** is the rate at which a river loses energy."
    uses = "\n\nThe stream power decides it. Where stream power is high, it is fast. Stream power varies."
    library = library_of({
        "chapter_erosion/ice.md": f"# Ice\n\n{prose('glacier')}{uses}",
        "chapter_erosion/lava.md": f"# Lava\n\n{prose('volcano')}",
        "chapter_water/power.md": f"# Stream power\n\n{defines}\n\n{prose('river')}",
        "chapter_water/deltas.md": f"# Deltas\n\n{prose('river', seed=1)}",
    })  # fmt: skip
    assert compile_edition(library).titles == ["Water", "Erosion"]


def test_introductions_open_chapters_and_a_late_file_finds_its_own(library_of):
    library = library_of({
        "m501.md": f"# Introduction to Volcanoes\n\n{prose('volcano', 1)}",
        "m502.md": f"# Craters\n\n{prose('volcano', seed=1)}",
        "m503.md": f"# Introduction to Glaciers\n\n{prose('glacier', 1)}",
        "m504.md": f"# Moraines\n\n{prose('glacier', seed=1)}",
        "m900.md": f"# Calderas\n\n{prose('volcano', seed=2)}",
    })  # fmt: skip
    assert {chapter.title: chapter.sources for chapter in compile_edition(library).spine.chapters} == {
        "Volcanoes": ["m501.md", "m502.md", "m900.md"],
        "Glaciers": ["m503.md", "m504.md"],
    }


def test_files_with_meaningless_names_are_grouped_by_topic(library_of):
    subjects = {f"{letter}x.txt": list(WORDS)[at % 3] for at, letter in enumerate("abcdefghijklmnopqrstu")}
    library = library_of({name: prose(subject, 1, name) for name, subject in subjects.items()})
    book = compile_edition(library, chapters=3)
    assert [len({subjects[name] for name in chapter.sources}) for chapter in book.spine.chapters] == [1, 1, 1]


def test_one_file_splits_by_its_headings(library_of):
    parts = "\n\n".join(f"## {at}. {name.title()}s\n\n{prose(name)}" for at, name in enumerate(WORDS, 1))
    book = compile_edition(library_of({"earth.md": f"# Landforms\n\nA few opening words.\n\n{parts}"}))
    assert (book.proposal.title, book.titles) == ("Landforms", ["Volcanos", "Glaciers", "Rivers"])
    assert book.spine.chapters[1].sources == ["earth.md#Glaciers"]
    assert "A few opening words." in book.text()


def test_text_without_headings_splits_where_the_topic_changes_and_survives_an_edit(library_of):
    text = "\n\n".join(prose(name, 6) for name in WORDS)
    before = compile_edition(library_of({"a.txt": text}), chapters=3)
    after = compile_edition(library_of({"a.txt": f"A caldera is hot. {text}"}), spine=before.spine)
    for book in (before, after):
        for subject, title, chapter in zip(WORDS, book.titles, book.chapters, strict=True):
            assert [name for name in WORDS if name in chapter[0].block.markdown] == [subject]
            assert title.split()[0].lower() in [subject, *WORDS[subject].split()]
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


def test_unrelated_files_have_no_prerequisites_and_generic_headings_are_no_concepts(library_of):
    files = {f"{name}.md": f"# {name}\n\n{prose(name)}\n\n## Summary\n\n{prose(name, 1, 1)}" for name in WORDS}
    graph = compile_edition(library_of(files)).spine.concept_graph
    assert (sorted(concept.id for concept in graph.nodes), graph.edges) == (sorted(WORDS), [])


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


def test_sources_with_nothing_to_teach_are_refused(library_of):
    with pytest.raises(InputError, match="only exercises"):
        compile_edition(library_of({"a.md": "# Sheet 1\n\n## Exercises\n\n1. Why does ice flow downhill?"}))


def test_subtopics_are_distinct_and_answer_the_question(tides):
    question = "Why are spring tides higher than neap tides?"
    found = subtopics(question, tides.search(question, 12), 3)
    assert len({title for title, _ in found}) == 3
    assert "spring" in found[0][1].lower() or "neap" in found[0][1].lower()
    assert subtopics(question, [], 3) == []


def test_every_process_makes_the_same_book(tides, tmp_path):
    script = (
        "import sys, pathlib; from tests.extractive.conftest import *;"
        "print(ascii([compile_edition(Library([pathlib.Path(sys.argv[1])]), chapters=n) for n in (2, 15)]))"
    )
    command = [sys.executable, "-c", script, str(tmp_path / "index.db")]
    first, second = (
        subprocess.check_output(command, cwd=EXAMPLES.parent, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize(
    ("opening", "summary"),
    [
        (
            "Ice is old. This chapter explains how ice moves downhill.",
            "This chapter explains how ice moves downhill.",
        ),
        ("Glaciers are *rivers* of ice that carve valleys.", "Glaciers are rivers of ice that carve valleys."),
        ("## Firn\n\nThe figure shows glaciers from the air.\n\n## Till\n\nIt is rubble.", "Covers: Firn and Till."),
    ],
)
def test_a_summary_is_a_sentence_of_the_opening_that_can_stand_alone(library_of, opening, summary):
    [chapter] = compile_edition(library_of({"ice.md": f"# Glaciers\n\n{opening}"}), chapters=1).spine.chapters
    assert (chapter.summary, chapter.objectives) == (summary, [])


def test_the_description_names_terms_and_not_the_contents(tides):
    book = compile_edition(tides)
    assert book.proposal.description.startswith("Readings on ")
    assert book.titles[0] not in book.proposal.description


def test_adjectives_and_halves_of_a_phrase_are_no_concepts(library_of):
    text = (
        "# Ice\n\nA **moraine** is a ridge of rock that a glacier has left behind. A glacier is called *temperate* or "
        "not. A glacier that has stopped flowing down its valley is called *inactive*. Inactive ice lies by a moraine."
        "\n\n## Flow in Warm and Cold Ice\n\nThe flow in warm and cold ice differs. Flow in warm and cold ice is slow."
    )
    labels = {node.label for node in compile_edition(library_of({"ice.md": text})).spine.concept_graph.nodes}
    assert "Moraine" in labels and not labels & {"Inactive", "Flow in warm", "Cold ice"}
