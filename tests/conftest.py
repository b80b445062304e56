import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchmarks.scripted_model.server import ScriptedModel
from tests.tools.mocks import services, turn_services_off  # noqa: F401
from tutorgraph.home import assets_folder
from tutorgraph.sources.reading import ParserProcess

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture(autouse=True)
def isolated_home(tmp_path_factory, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("TUTORGRAPH_", "OPENAI_", "LANGSMITH_")) and not name.startswith("TUTORGRAPH_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TUTORGRAPH_HOME", str(tmp_path_factory.mktemp("home")))
    turn_services_off(monkeypatch)


@pytest.fixture(scope="session")
def parser_process(tmp_path_factory):
    class SharedParser(ParserProcess):
        def start(self):
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("TUTORGRAPH_HOME", str(tmp_path_factory.mktemp("parser")))
                self.assets = assets_folder()
                return super().start()

    with SharedParser() as parser:
        yield parser


@pytest.fixture(autouse=True)
def shared_parser(parser_process, monkeypatch):
    """One real parser serves every test, since starting one takes longer than most tests do."""
    exchange, turn = ParserProcess.exchange, threading.Lock()

    def shared(_, *request):
        with turn:
            reply = exchange(parser_process, *request)
            for picture in list(parser_process.assets.glob("*")):  # they belong in this test's home
                assets_folder().mkdir(parents=True, exist_ok=True)
                shutil.move(picture, assets_folder() / picture.name)
            return reply

    monkeypatch.setattr(ParserProcess, "exchange", shared)


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def notes(tmp_path):
    return shutil.copytree(EXAMPLES / "tides", tmp_path / "notes")


@dataclass
class Ran:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def cli(tmp_path):
    """Runs a command in a new process, with no terminal."""

    def run(*arguments, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "tutorgraph", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )
        return Ran(done.returncode, done.stdout, done.stderr)

    return run
