"""Threads that a release stored, which every later release must open. Never make the archive again: add another."""

import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def stored(isolated_home, tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    monkeypatch.setenv("TUTORGRAPH_HOME", str(tmp_path / "home"))


def test_a_waiting_thread_goes_on_without_planning_again(run, model, tmp_path):
    assert run("show", "waiting", "--json").json["waiting_for"] == "spine"
    assert run("resume", "waiting", "--accept", "--base-url", model.url).exit_code == 0
    assert len(json.loads((tmp_path / "book/book.json").read_bytes())["chapters"]) == 2
    assert model.calls[0].task == "plan_blocks"


def test_a_finished_thread_can_be_exported_and_updated(run, tmp_path):
    assert run("export", "finished", "--format", "markdown", "--out", "old.md").exit_code == 0
    assert run("update", "finished", "--yes").exit_code == 0
    assert (tmp_path / "report/report.md").read_bytes() == (tmp_path / "old.md").read_bytes()
