"""Against a real llama.cpp server, whose address is in TUTORGRAPH_TEST_LLAMA.

A tiny model writes badly, so these prove the wire and our tolerance: whatever it says, the status is truthful.
"""

import os

import pytest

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


def test_a_short_book(book):
    book.start(chapters=1, **LLAMA)
    assert book.status in ("complete", "partial")
    assert is_truthful(book)


def test_a_quick_report(research):
    research.start(depth="quick", **LLAMA)
    assert research.document["traces"]
    assert is_truthful(research)
