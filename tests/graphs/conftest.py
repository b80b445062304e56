import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from tutorgraph import book_graph, research_graph
from tutorgraph.state import templates
from tutorgraph.state.templates import IN_EVERY_CHAPTER


class Thread:
    """One thread of a graph, as a Python program would drive it."""

    def __init__(self, build, options):
        self.graph, self.options = build(checkpointer=InMemorySaver()), options
        self.config = {"configurable": {"thread_id": "test"}}
        self.events, self.steps = [], []

    def send(self, value, **context):
        async def run():
            modes = ["custom", "updates"]
            stream = self.graph.astream(value, self.config, stream_mode=modes, subgraphs=True, context=context or None)
            async for _, mode, chunk in stream:
                self.events.append(chunk) if mode == "custom" else self.steps.extend(chunk)

        asyncio.run(run())
        snapshot = self.graph.get_state(self.config)
        self.state, self.interrupts = snapshot.values, snapshot.interrupts
        return self

    def start(self, **options):
        return self.send(self.options | options)

    def answer(self, action, **answer):
        return self.send(Command(resume={self.interrupts[0].id: {"action": action, **answer}}))

    def change(self, action, yes=True, **change):
        return self.send({"change": {"action": action, **change}, "yes": yes})

    def named(self, event):
        return [found for found in self.events if found["event"] == event]

    @property
    def asked(self):
        return self.interrupts[0].value

    @property
    def status(self):
        return self.state["status"]

    @property
    def warnings(self):
        return " ".join(self.state["warnings"])

    @property
    def document(self):
        return self.state.get("book") or self.state["report"]

    @property
    def chapters(self):
        return [chapter for chapter in self.document["chapters"] if chapter["content_type"] != "overview"]

    @property
    def blocks(self):
        return [block for chapter in self.chapters for block in chapter["blocks"]]

    @property
    def planned(self):
        """The blocks, without those that code adds to every chapter."""
        return [
            block
            for block in self.blocks
            if block["type"] not in (*IN_EVERY_CHAPTER, "exercises") and block["role"] != "summary"
        ]


@pytest.fixture
def scripted(model):
    return {"model": "scripted", "base_url": model.url}


@pytest.fixture
def book(notes, scripted):
    return Thread(book_graph, {"sources": [notes], "chapters": 2, "depth": "brief", **scripted})


@pytest.fixture
def edition(notes):
    return Thread(book_graph, {"sources": [notes]})


@pytest.fixture
def research(notes, scripted):
    return Thread(research_graph, {"question": "Why do tides vary?", "sources": [notes], "mode": "notes", **scripted})


@pytest.fixture
def chapter(book, model, monkeypatch):
    """Writes a one-chapter book of a short section and the blocks given, and no others."""
    monkeypatch.setattr(templates, "with_ending", list)

    def write(*blocks, words=400, **options):
        section = {"type": "section", "size": words, "title": "The force", "focus": "tidal force Moon"}
        model.script("plan_blocks", {"blocks": [section, *({"type": b} if isinstance(b, str) else b for b in blocks)]})
        plan = {"title": "The tidal force", "objectives": ["Explain it", "Work it out"]}
        return book.start(spine={"title": "Tides", "chapters": [plan]}, **options)

    return write
