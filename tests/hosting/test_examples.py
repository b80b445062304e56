import json
import os
import subprocess
import sys

import pytest

from benchmarks.diagrams import PAGE, with_diagrams
from benchmarks.scripted_model.reading import Request
from benchmarks.scripted_model.server import as_text
from tests.hosting.servers import CHECKOUT
from tests.hosting.small import QUESTION, SMALL
from tests.tools.loopback import Reply, serve


@pytest.fixture
def example(notes):
    def run(name, *arguments, **environment):
        command = [sys.executable, "-X", "utf8", CHECKOUT / "examples" / name, *arguments]
        environment = os.environ | environment
        done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=notes.parent, env=environment)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def test_make_book(example, tmp_path):
    assert "A Short Course: complete" in example("make_book.py", "notes", "book")
    assert len(json.loads((tmp_path / "book" / "book.json").read_bytes())["chapters"]) == 4


def test_host_graph(example):
    printed = example("host_graph.py", "notes", QUESTION)
    assert "Researched: " in printed and "complete, with " in printed


def test_own_retriever(example):
    assert "handbook.pdf, page 3: Spring tides come" in example("own_retriever.py")


def test_agent(example, model):
    pytest.importorskip("langchain")

    def answer(request):
        """The scripted model, taught to call a tool."""
        messages, message = request.asked["messages"], {"role": "assistant", "content": "Here it is."}
        if "tools" not in request.asked:
            message["content"] = as_text(model.reply_to(Request("\n".join(m["content"] for m in messages), {})))
        elif len(messages) == 1:
            function = {"name": "research", "arguments": json.dumps({"sources": ["notes"], **SMALL["research"]})}
            message["tool_calls"] = [{"id": "1", "type": "function", "function": function}]
        return Reply({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

    with serve(answer) as host:
        address = {"OPENAI_BASE_URL": f"http://{host}/v1", "OPENAI_API_KEY": "none"}
        printed = example("agent.py", QUESTION, TUTORGRAPH_MODEL="scripted", **address)

    assert '{"status": "complete"' in printed and model.asked("write_findings")


def test_the_diagrams_are_those_of_the_graphs():
    page = PAGE.read_text("utf-8")
    assert page.count("```mermaid") == 5
    assert with_diagrams(page) == page, "run: python -m benchmarks.diagrams"
