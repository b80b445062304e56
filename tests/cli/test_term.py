"""A course through a term: what is left out stays out, and nothing is lost."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.sources.test_triage import make, prose

TITLES = ["Moon", "Sun", "Neaps", "Bores", "Gauges"]


def lecture(number):
    sections = f"## One\n\n{prose(number, 3)}\n\n## Two\n\n{prose(number + 100, 3)}"
    return {f"week{number}/notes.md": f"# {TITLES[number - 1]}\n\n{sections}"}


@pytest.fixture
def course(tmp_path):
    return make(tmp_path / "course", lecture(1) | lecture(2) | lecture(4) | {"answers.md": prose(0)})


@pytest.fixture
def start(run, course):
    return lambda *words: run("book", course, "--thread", "t", "--out", "out", "--json", *words)


@pytest.fixture
def titles(published):
    return lambda: [chapter["title"] for chapter in published()["chapters"][1:]]


def everything_in(folder):
    return " ".join(file.read_text(encoding="utf-8") for file in folder.iterdir() if file.is_file())


def edited(waiting, change):
    file = Path(waiting.json["edit_file"])
    plan = yaml.safe_load(file.read_bytes())
    change(plan)
    Path("edit.yaml").write_text(json.dumps(plan), encoding="utf-8")
    return "edit.yaml"


def test_a_new_lecture_takes_its_place_and_every_version_can_be_restored(run, start, course, titles, published):
    assert start("--yes", "--exclude", "answers.*").exit_code == 0  # a held-back file is a match
    first = published()
    make(course, lecture(3) | {"week2/slides.md": f"# Slides\n\n{prose(22, 3)}"})
    assert "New chapter 'Neaps'" in run("update", "t", "--yes").stderr
    assert titles() == ["Moon", "Sun", "Neaps", "Bores"]
    assert published()["chapters"][1] == first["chapters"][1]
    assert published()["chapters"][2]["sources"] == ["week2/notes.md", "week2/slides.md"]

    assert run("update", "t", "--yes", "--exclude", "week9").exit_code == 2
    assert run("update", "t", "--yes", "--exclude", "week4").exit_code == 0
    assert prose(4, 1) not in everything_in(Path("out"))
    assert [entry["chapters"] for entry in run("show", "t", "--json").json["versions"]] == [3, 4, 3]
    assert run("restore", "t", "--to", 4).exit_code == 2
    assert (run("restore", "t", "--to", 1).exit_code, published()) == (0, first)
    run("restore", "t")
    assert titles() == ["Moon", "Sun", "Neaps"]


def test_a_struck_file_stays_out_when_its_folder_is_renamed(run, start, course, titles):
    waiting = start()
    assert "Held back as staff material (1): answers.md" in waiting.json["summary"]
    spine = run("resume", "t", "--json", "--edit", edited(waiting, lambda plan: plan["files"].remove("week4/notes.md")))

    refused = run("resume", "t", "--edit", edited(spine, lambda plan: plan["chapters"][0].update(sources=["wek1.md"])))
    assert (refused.exit_code, "wek1.md" in refused.stderr) == (2, True)
    assert run("resume", "t", "--edit", edited(spine, lambda plan: plan["chapters"].pop())).exit_code == 0
    before = titles()

    (course / "week4").rename(course / "week5")
    (course / "week2").rename(course / "week3")
    with (course / "week5/notes.md").open("a", encoding="utf-8") as file:
        file.write(" One more sentence.")
    assert run("update", "t", "--yes").exit_code == 0
    assert (titles(), prose(4, 1) in everything_in(Path("out"))) == (before, False)
    run("update", "t", "--yes", "--include", "week5/notes.md")
    assert titles() == [*before, "Bores"]


def test_mistyped_names_are_refused_before_anything_starts(run, start, tmp_path):
    assert "Did you mean 'week4'" in start("--yes", "--exclude", "weak4").json["error"]
    make(tmp_path, {"spine.yaml": "chapters: [{title: A, sources: ['week1/notes.md#Three']}]"})
    assert "no such heading" in start("--spine", "spine.yaml").json["error"]
    assert run("runs", "--json").json == []


def test_a_large_removal_waits_even_under_yes(run, start, course, titles, tmp_path):
    extra = make(tmp_path / "extra", lecture(5))
    assert any("answers.md" in warning for warning in start(extra, "--yes").json["warnings"])
    (extra / "week5/notes.md").unlink()
    waiting = run("update", "t", "--yes", "--json")
    assert (waiting.exit_code, str(extra) in waiting.json["summary"]) == (3, True)
    assert (run("resume", "t", "--yes").exit_code, len(titles())) == (3, 4)
    assert (run("resume", "t", "--accept").exit_code, len(titles())) == (0, 3)

    shutil.rmtree(course / "week1")
    assert (run("update", "t", "--yes").exit_code, len(titles())) == (0, 2)
    shutil.rmtree(course / "week2")
    assert "1 of the 2 chapters" in run("update", "t", "--yes", "--json").json["summary"]
    assert (run("resume", "t", "--cancel").exit_code, len(titles())) == (0, 2)
