import json
import subprocess
import sys
import threading

import pytest

from tests.checkpoints.conftest import postgres  # noqa: F401
from tests.conftest import Ran
from tutorgraph.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Like `cli`, but in this process, which saves the imports. Nothing but stored data passes between commands."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        monkeypatch.setattr(sys, "argv", ["tutorgraph", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code, *capsys.readouterr())

    return command


@pytest.fixture
def launch(tmp_path):
    """Starts a command in the background."""
    started = []

    def start(*words, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "tutorgraph", *map(str, words)]
        started.append(subprocess.Popen(command, cwd=tmp_path, encoding="utf-8", **(pipes | options)))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def book(notes, model):
    """The words that start a short book on the scripted model, as thread `tides`."""
    size = ["--chapters", "1", "--depth", "brief"]
    return ["book", notes, "--thread", "tides", "--out", "out", *size, "--model", "scripted", "--base-url", model.url]


@pytest.fixture
def hold(model):
    """Keeps the model from answering a task. Returns the events `reached`, to wait for, and `released`, to set."""
    reached, released = threading.Event(), threading.Event()

    def wait(_, reply):
        reached.set()
        released.wait(120)
        return reply

    def at(task):
        model.script(task, wait, times=1)
        return reached, released

    yield at
    released.set()


@pytest.fixture
def published(tmp_path):
    return lambda name="book": json.loads((tmp_path / "out" / f"{name}.json").read_bytes())
