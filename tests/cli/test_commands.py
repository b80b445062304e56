import subprocess
import sys

import pytest

from tutorgraph.home import run_folder


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["book", "missing"], "missing"),
        (["book", ""], "path is empty"),
        (["book", "caf\udce9"], "not valid text"),
        (["book", "notes", "--chapters", "0"], "--chapters"),
        (["book", "notes", "--chapters", "two"], "--chapters"),
        (["book", "notes", "--max-cost", "nan"], "--max-cost"),
        (["book", "notes", "--kb", "unknown"], "unknown"),
        (["book", "notes", "--thread", "../up"], "thread id"),
        (["book", "notes", "--spine", "missing.yaml"], "missing.yaml"),
        (["book", "notes", "--model", "m", "--base-url", "localhost"], "--base-url"),
        (["book", "notes", "--base-url", "http://me:hunter2@localhost/v1"], "OPENAI_API_KEY"),
        (["research", "  ", "--source", "notes"], "question"),
        (["research", "Why?", "--tool", "shell"], "--tool"),
        (["research", "Why?", "--config-json", "{mode}"], "not JSON"),
        (["research", "Why?", "--config-json", '{"model": "m"}'], "no setting 'model'"),
        (["research", "Why?", "--config-json", '{"manual_subtopics": 11}'], "manual_subtopics"),
        (["resume", "nobody"], "no thread"),
        (["revise", "nobody", "--chapter", "1"], "instruction"),
        (["kb", "search", "unknown", "tide"], "unknown"),
        (["publish"], "invalid choice"),
    ],
)
def test_bad_input_is_refused_in_one_json_value_and_leaves_no_thread(run, notes, words, named):
    refused = run(*words, "--json")

    assert refused.exit_code == 2
    assert named in refused.json["error"]
    assert refused.json["error"] in refused.stderr
    assert "hunter2" not in refused.stderr
    assert run("runs", "--json").json == []
    assert list(run_folder("").glob("*")) == []


def test_a_thread_is_listed_shown_exported_and_deleted(run, notes, tmp_path):
    made = run("book", "notes", "--yes", "--thread", "tides", "--exclude", "exam*")
    page = tmp_path / made.stdout.removeprefix("Open ").strip()
    assert (made.exit_code, page.parent.parent) == (0, tmp_path)
    assert made.stderr.count("--model") == 1

    again = run("book", "notes", "--yes", "--thread", "tides")
    assert (again.exit_code, "already exists" in again.stderr) == (2, True)
    assert run("resume", "tides").stdout == made.stdout
    assert run("runs").stdout.splitlines()[1].split()[:3] == ["tides", "book", "complete"]
    assert "Chapter 1: Describing the tide\n   1  section" in run("show", "tides").stdout

    assert run("export", "tides", "--format", "markdown", "--out", "tides.md").exit_code == 0
    assert "Describing the tide" in (tmp_path / "tides.md").read_text(encoding="utf-8")

    assert run("delete", "tides").exit_code == 0
    assert (run("runs", "--json").json, list(run_folder("").glob("*")), page.exists()) == ([], [], True)


def test_a_book_is_revised_restored_and_updated(run, book, notes, model, tmp_path, published):
    def blocks():
        return [block["markdown"] for block in published()["chapters"][1]["blocks"]]

    run(*book)
    assert run("export", "tides", "--format", "bibtex", "--out", "early.bib").exit_code == 2
    assert run("update", "tides").exit_code == 2
    run("resume", "tides", "--yes")
    first = blocks()

    assert "no chapter 9" in run("revise", "tides", "--chapter", "9", "shorter").stderr
    (tmp_path / "mine.md").write_text("In my own words.", encoding="utf-16")
    assert run("revise", "tides", "--chapter", "1", "--block", "1", "--text", "mine.md").exit_code == 0
    assert blocks() == ["In my own words.", *first[1:]]
    assert run("restore", "tides").exit_code == 0
    assert blocks() == first
    assert run("revise", "tides", "--chapter", "1", "--block", "1", "for sailors").exit_code == 0
    assert "for sailors" in model.asked("write_section")[-1].text

    moved = notes.rename(tmp_path / "moved")
    assert run("update", "tides").exit_code == 2
    assert run("export", "tides", "--format", "bibtex", "--out", "late.bib").exit_code == 0
    moved.rename(notes)
    (notes / "06-history.txt").unlink()
    assert run("update", "tides", "--json").json["waiting_for"] == "update"
    assert run("resume", "tides", "--accept").exit_code == 0
    assert "06-history.txt" not in {citation["source"] for citation in published()["citations"]}


def test_the_environment_names_the_model_only_when_a_thread_starts(run, notes, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    run("book", notes, "--thread", "without")
    monkeypatch.setenv("TUTORGRAPH_MODEL", "scripted")
    run("resume", "without", "--accept")
    assert model.calls == []

    run("book", notes, "--thread", "with")
    monkeypatch.delenv("TUTORGRAPH_MODEL")
    monkeypatch.setenv("OPENAI_BASE_URL", "not an address")
    run("resume", "with", "--accept")
    assert model.asked("draft_spine")


def test_a_models_words_cannot_drive_or_crash_a_narrow_console(cli, run, book, model):
    model.script("propose", lambda _, usual: usual | {"title": "β 汉字 \x1b]0;owned\x07 \x9b2J\rgone"})

    shown = cli(*book, PYTHONIOENCODING="ascii")

    assert (shown.exit_code, "? ?? " in shown.stderr) == (3, True)
    everything = shown.stderr + run("runs").stdout + run("show", "tides").stdout + run("show", "tides", "--json").stdout
    assert "汉字" in everything
    assert not set(everything) & set("\x1b\x07\x9b\r")


def test_doctor_fails_only_on_what_would_stop_every_run(run, model):
    bare = run("doctor")
    assert (bare.exit_code, "TUTORGRAPH_MODEL" in bare.stdout) == (0, True)

    healthy = run("doctor", "--model", "scripted", "--base-url", model.url, "--json")
    assert healthy.exit_code == 0
    names = {check["name"] for check in healthy.json["checks"]}
    assert {"storage", "model", "structured output", "web search", "sandbox", "extra ocr"} <= names

    model.run_out_of_credit()
    broke = run("doctor", "--model", "scripted", "--base-url", model.url)
    assert (broke.exit_code, "credit" in broke.stdout) == (1, True)


@pytest.mark.parametrize("words", [["--help"], ["runs"], ["kb", "search", "tides", "neap"]])
def test_the_light_commands_load_no_heavy_library(run, notes, words):
    run("kb", "add", "tides", notes / "01-describing-the-tide.md")

    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "tutorgraph", *words], capture_output=True)

    assert done.returncode == 0
    imported = {line.split()[-1].split(".")[0] for line in done.stderr.decode().splitlines()}
    assert not imported & {"langgraph", "langchain_core", "pydantic", "rich", "networkx", "httpx"}
