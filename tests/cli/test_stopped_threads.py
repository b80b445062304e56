"""Threads that format 1 left waiting, killed or finished. Never make the archive again: add another.

They were run on the tide notes with the scripted model, and hold only the latest checkpoint of each graph.
finished/THREAD.json has the Markdown of each block that was finished. Each of its sections ends in a sentence that
the scripted model does not write today, so a block that is written again cannot pass for one that was kept.
"""

import json
import re
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def stored(isolated_home, tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format-1-stopped.zip"), tmp_path)
    monkeypatch.setenv("TUTORGRAPH_HOME", str(tmp_path / "home"))


def words(markdown):
    return re.findall(r"\w+", re.sub(r"\[\^[\w-]+\]", "", markdown))


@pytest.fixture
def whole(tmp_path):
    """Checks that a thread's document is complete and holds every block that it had finished, and returns it."""

    def check(thread):
        (path,) = (path for name in ("book", "report") if (path := tmp_path / thread / f"{name}.json").exists())
        document = json.loads(path.read_bytes())
        blocks = {block["id"]: block for chapter in document["chapters"] for block in chapter["blocks"]}
        assert document["status"] == "complete"
        assert document["citations"]
        assert all(chapter["blocks"] for chapter in document["chapters"])
        assert {block["status"] for block in blocks.values()} == {"ready"}
        finished = tmp_path / "finished" / f"{thread}.json"
        for key, markdown in (json.loads(finished.read_bytes()) if finished.exists() else {}).items():
            assert words(blocks[key]["markdown"]) == words(markdown)
        return document

    return check


@pytest.mark.parametrize("thread", ["waiting-proposal", "waiting-outline"])
def test_a_waiting_thread_goes_on(thread, run, model, whole):
    assert run("resume", thread, "--yes", "--base-url", model.url).exit_code == 0
    whole(thread)
    assert not model.asked("propose") + model.asked("decompose")


def test_blocks_stopped_before_their_draft_check_repair_or_end_are_finished(run, model, whole):
    assert run("resume", "mid-block", "--base-url", model.url).exit_code == 0
    chapters = whole("mid-block")["chapters"][1:]
    sections = [block["markdown"] for chapter in chapters for block in chapter["blocks"] if block["type"] == "section"]
    assert len(sections) == 6
    assert not model.asked("write_section")
    assert all("on the shore" in section and "917 metres" not in section for section in sections)


def test_research_stopped_in_the_middle_of_its_topics_is_finished(run, model, whole):
    assert run("resume", "mid-topic", "--base-url", model.url).exit_code == 0
    assert [topic["status"] for topic in whole("mid-topic")["topics"]] == ["completed"] * 4


def test_a_report_stopped_in_the_middle_of_its_sections_is_finished(run, model, whole):
    assert run("resume", "mid-report", "--base-url", model.url).exit_code == 0
    whole("mid-report")
    assert not model.asked("research_turn")


def test_a_stopped_source_edition_is_finished(run, whole):
    assert run("resume", "mid-edition").exit_code == 0
    assert len(whole("mid-edition")["chapters"]) == 3


@pytest.mark.parametrize("thread", ["finished-book", "finished-report"])
def test_a_finished_thread_is_exported_and_updated_without_a_call(thread, run, model, whole):
    assert run("export", thread, "--format", "html", "--out", "again").exit_code == 0
    assert run("update", thread, "--yes", "--base-url", model.url).exit_code == 0
    whole(thread)
    assert model.calls == []
