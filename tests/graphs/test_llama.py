"""Against a real llama.cpp server, whose address is in TUTORGRAPH_TEST_LLAMA.

A tiny model writes badly, so these prove the wire and our tolerance: whatever it says, the status is truthful.
"""

import os

import pytest

from tutorgraph.state.templates import TEMPLATES
from tutorgraph.state.topics import SECTION_WORDS

URL = os.environ.get("TUTORGRAPH_TEST_LLAMA")
pytestmark = pytest.mark.skipif(not URL, reason="no llama.cpp server is named")
LLAMA = {"model": "small", "base_url": URL, "yes": True}


def is_truthful(thread):
    statuses = {block["status"] for block in thread.blocks}
    expected = "failed" if "ready" not in statuses else "partial" if "failed" in statuses else "complete"
    lost_topic = any(topic["status"] == "failed" for topic in thread.document.get("topics", []))
    passages = thread.document["passages"]
    quotes_stand = all(c["quote"] in passages[c["passage"]]["text"] for c in thread.document["citations"])
    return quotes_stand and thread.status == ("partial" if lost_topic and expected == "complete" else expected)


def test_a_short_book(book, monkeypatch):
    # On two cores a whole template would take an hour.
    monkeypatch.setitem(TEMPLATES, "theory", [("section", "core", 200), ("callout", "key_idea", 30)])
    book.start(spine={"chapters": ["The tidal force"]}, planner="template", **LLAMA)
    assert book.status in ("complete", "partial")
    assert is_truthful(book)


def test_a_quick_report(research, monkeypatch):
    monkeypatch.setattr("tutorgraph.nodes.research.reporting.FRAME_WORDS", 60)
    monkeypatch.setitem(SECTION_WORDS, "report", 100)
    research.start(depth="quick", mode="report", outline=["The tidal force"], **LLAMA)
    assert research.document["traces"]
    assert is_truthful(research)
