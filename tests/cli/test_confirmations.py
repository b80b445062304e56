import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from tutorgraph.checkpoints.threads import find_thread, save_thread


def test_each_confirmation_is_answered_from_a_new_process_and_no_call_is_repeated(cli, book, model, published):
    proposed = cli(*book, "--json")
    assert (proposed.exit_code, proposed.json["status"], proposed.json["waiting_for"]) == (3, "waiting", "proposal")
    assert "tutorgraph resume tides --accept" in proposed.stderr

    planned = cli("resume", "tides", "--accept", "--json").json
    assert planned["waiting_for"] == "spine"
    file = Path(planned["edit_file"])
    spine = yaml.safe_load(file.read_text(encoding="utf-8"))
    spine["chapters"][0]["title"] = "潮汐"
    file.write_text(yaml.safe_dump(spine), encoding="utf-8")

    finished = cli("resume", "tides", "--edit", file, "--json")
    assert (finished.exit_code, finished.json["status"], finished.json["waiting_for"]) == (0, "complete", None)
    assert published()["chapters"][1]["title"] == "潮汐"
    assert finished.json["usage"]["calls"] == len(model.calls)
    assert model.repeated_calls == []


def test_bad_answers_leave_the_question_open_and_the_edits_in_place(run, book, model):
    file = Path(run(*book, "--json").json["edit_file"])
    file.write_text("chapters: many\n", encoding="utf-8")

    for answer in (["--edit", file], ["--edit", "missing.yaml"], ["--feedback", " "], ["--accept", "--cancel"]):
        assert run("resume", "tides", *answer).exit_code == 2
    assert run("resume", "tides", "--json").json["waiting_for"] == "proposal"
    assert file.read_text(encoding="utf-8") == "chapters: many\n"
    assert len(model.calls) == 1

    assert run("resume", "tides", "--cancel", "--json").json["status"] == "cancelled"
    assert run("resume", "tides").exit_code == 1


def test_feedback_given_with_yes_is_heard_before_the_rest_is_accepted(run, book, model):
    run(*book)

    assert run("resume", "tides", "--feedback", "for sailors", "--yes").exit_code == 0
    assert "for sailors" in model.asked("propose")[1].text


def test_an_answer_that_a_crash_kept_from_the_graph_is_sent_again(run, book, model):
    run(*book)
    thread = find_thread("tides")
    thread.status, thread.answer = "running", {"action": "feedback", "text": "for sailors"}
    save_thread(thread)

    assert run("runs", "--json").json[0]["status"] == "interrupted"
    assert run("resume", "tides", "--json").json["waiting_for"] == "proposal"
    assert "for sailors" in model.asked("propose")[1].text


def test_an_answer_repeated_after_a_crash_does_not_answer_the_next_question(run, book):
    run(*book)
    crashed = find_thread("tides")
    run("resume", "tides", "--accept")
    crashed.status, crashed.answer = "running", {"action": "accept"}  # the graph is at the spine, but nobody was told
    save_thread(crashed)

    assert run("resume", "tides", "--feedback", "something else").exit_code == 2
    assert run("resume", "tides", "--accept", "--json").json["waiting_for"] == "spine"


def test_research_asks_to_clarify_and_then_for_its_outline(run, notes, model, published):
    model.script("clarify", lambda _, usual: usual | {"questions": ["Which sea?"]}, times=1)
    options = ["--source", notes, "--thread", "why", "--out", "out", "--model", "scripted", "--base-url", model.url]

    asked = run("research", "Why?", *options, "--config-json", '{"mode": "notes", "depth": "quick"}', "--json")
    assert (asked.json["waiting_for"], asked.json["edit_file"]) == ("clarification", None)
    assert "Which sea?" in asked.stderr
    assert run("resume", "why", "--feedback", "Tides of the North Sea", "--json").json["waiting_for"] == "outline"

    finished = run("resume", "why", "--accept", "--json")
    assert (finished.exit_code, finished.json["block_count"], published("report")["mode"]) == (0, 2, "notes")
    assert finished.json["citation_count"] > 0
    assert 'rag "' in finished.stderr
    assert "topic completed" in finished.stderr
    assert model.repeated_calls == []


def test_a_terminal_is_asked_in_place_with_an_editor(launch, notes, tmp_path, published):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    editor = tmp_path / "my editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'w').write('title: Edited')", encoding="utf-8")
    environment = os.environ | {"VISUAL": f'"{sys.executable}" "{editor}"', "TERM": "xterm"}

    process = launch("book", notes, "--out", "out", stdin=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    os.write(keyboard, b"\ne\na\n")
    screen = b""
    with os.fdopen(keyboard, "rb", buffering=0) as display, suppress(OSError):
        while shown := display.read(4096):
            screen += shown

    assert process.wait() == 0
    assert screen.count(b"[a]ccept") == 3  # Enter alone is no answer
    assert process.stdout.read() == f"Open {tmp_path / 'out' / 'index.html'}\n"
    assert published()["title"] == "Edited"
