"""Two Aegra workers with the shipped configuration. Opt-in: docs/workers.md gives the command."""

import json
import os
import shutil
import signal
import threading
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from langgraph_sdk import get_sync_client

from benchmarks.scripted_model.server import Refusal
from tests.hosting.servers import CHECKOUT, answers, free_port, running, wait_until
from tutorgraph.checkpoints.database import connect_postgres, database_url

AEGRA, POSTGRES = os.environ.get("TUTORGRAPH_TEST_AEGRA"), os.environ.get("TUTORGRAPH_TEST_DATABASE_URL")
pytestmark = pytest.mark.skipif(
    not (AEGRA and POSTGRES and shutil.which("redis-server")),
    reason="needs redis-server, TUTORGRAPH_TEST_AEGRA and TUTORGRAPH_TEST_DATABASE_URL",
)
QUICK_RECOVERY = {"LEASE_DURATION_SECONDS": "10", "HEARTBEAT_INTERVAL_SECONDS": "1", "REAPER_INTERVAL_SECONDS": "1"}


@pytest.fixture
def database():
    psycopg = pytest.importorskip("psycopg")
    name = f"workers_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(POSTGRES)._replace(path=name).geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def worker(tmp_path, database, model, services, monkeypatch):
    """Starts a worker, and gives its client and a function that kills it."""
    deploy, redis = shutil.copytree(CHECKOUT / "deploy", tmp_path / "deploy"), free_port()
    shutil.copy(deploy / "example.env", deploy / ".env")
    monkeypatch.setenv("TUTORGRAPH_DATABASE_URL", database)
    environment = os.environ | QUICK_RECOVERY | {"DATABASE_URL": database, "REDIS_URL": f"redis://127.0.0.1:{redis}/0"}
    environment |= {"TUTORGRAPH_ROOT": str(tmp_path), "TUTORGRAPH_MODEL": "scripted", "OPENAI_BASE_URL": model.url}

    @contextmanager
    def started():
        url = f"http://127.0.0.1:{(port := free_port())}"
        command, log = [Path(AEGRA).absolute(), "serve", "--port", port], tmp_path / f"{port}.log"
        options = {"cwd": deploy, "env": environment, "start_new_session": True}
        with running(command, log, lambda: answers(f"{url}/health"), **options) as process:

            def kill():
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # the server is the command's child

            try:
                yield get_sync_client(url=url, api_key=None), kill
            finally:
                kill()

    log, command = tmp_path / "redis.log", ["redis-server", "--bind", "127.0.0.1", "--port", redis, "--save", ""]
    with running(command, log, lambda: b"Ready to accept" in log.read_bytes()), ExitStack() as workers:
        yield lambda: workers.enter_context(started())


def journaled_calls():
    with connect_postgres(database_url()) as connection:
        return connection.execute("SELECT sum(calls) FROM tutorgraph_usage").fetchone()[0]


def hang(model, task, after):
    """Answers that many calls of the task. Those after them hang, and are never answered."""
    arrived, released = [], threading.Event()

    def reply(request, usual):
        with model.lock:
            arrived.append(request)
            is_late = len(arrived) > after
        if is_late and not released.is_set():
            released.wait(300)
            return Refusal(503, "gone")
        return usual

    model.script(task, reply)
    return arrived, released


@pytest.mark.parametrize(
    ("graph", "request_", "task"),
    [
        ("book", {"sources": ["notes"], "chapters": 4}, "write_section"),
        ("research", {"question": "Why do tides lag the Moon?", "tools": ["web_search"]}, "write_findings"),
    ],
)
def test_a_second_worker_finishes_what_a_killed_one_began(worker, model, services, notes, graph, request_, task):
    arrived, released = hang(model, task, after=2)
    first, kill_first = worker()
    thread = first.threads.create()["thread_id"]
    run = first.runs.create(thread, graph, input=request_ | {"out": "made", "yes": True})["run_id"]
    wait_until(lambda: len(arrived) > 2)
    second, _ = worker()
    wait_until(lambda: journaled_calls() == len(model.calls))
    finished, searches = len(model.calls), len(services.requests)
    kill_first()
    released.set()

    wait_until(lambda: second.runs.get(thread, run)["status"] not in ("pending", "running"))

    assert second.runs.get(thread, run)["status"] == "success"
    state = second.threads.get_state(thread)["values"]
    product = "book" if graph == "book" else "report"
    assert state["status"] == "complete" and state[product]["citations"]
    assert json.loads((notes.parent / "made" / f"{product}.json").read_bytes()) == state[product]
    assert 2 < finished < len(model.calls)
    assert model.repeated_calls == []
    assert len(services.requests) == searches
    print(f"\n{graph}: {finished} calls answered before the kill, {len(model.calls) - finished} after, 0 repeated")
