import os
import socket
import sqlite3
import subprocess
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tutorgraph.checkpoints.database import StorageFailed
from tutorgraph.checkpoints.housekeeping import erase, sweep
from tutorgraph.checkpoints.journal import Journal, Usage
from tutorgraph.checkpoints.locks import locked, taken_over, truthful
from tutorgraph.checkpoints.savers import open_saver, thread_config
from tutorgraph.checkpoints.threads import Thread, add_thread, all_threads, find_thread, save_thread
from tutorgraph.errors import InputError
from tutorgraph.home import home, run_folder


def listed(name="tides", **fields):
    add_thread(thread := Thread(name, "book", "Tides", **fields))
    return thread


def test_the_journal_adds_up_usage_from_many_threads_and_keeps_any_text(either_database):
    reply = {"text": "潮 \x00 \ud800 100% ?"}
    with closing(Journal("a" * 32)) as journal, ThreadPoolExecutor(8) as pool:
        journal.charge("plan", Usage(calls=1))
        list(pool.map(lambda n: journal.charge("check", Usage(1, 10, 2, 3, 0.5), (f"key{n}", reply)), range(40)))

    with closing(Journal("a" * 32)) as journal, closing(Journal("b" * 32)) as other:
        assert list(journal.usage().items()) == [("plan", Usage(1)), ("check", Usage(40, 400, 80, 120, 20.0))]
        assert journal.recall("key39") == reply
        assert (journal.recall("key40"), other.recall("key39"), other.usage()) == (None, None, {})


def test_a_killed_process_keeps_its_journal_and_frees_its_lock(either_database):
    thread = listed()
    program = """
from tutorgraph.checkpoints import journal, locks, threads
thread = threads.find_thread("tides")
with locks.locked(thread):
    journal.Journal(thread.run_id).keep("reply", [1])
    print(flush=True)
    input()"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as runner:
        runner.stdout.readline()
        assert truthful(thread).status == "running"
        with pytest.raises(InputError, match="already running"), locked(thread):
            pass
        runner.kill()

    with locked(thread, patience=30), closing(Journal(thread.run_id)) as journal:
        assert journal.recall("reply") == [1]
    with locked(thread, patience=30):
        pass
    assert truthful(thread).status == "interrupted"


def test_a_thread_that_moved_on_while_we_waited_for_its_lock_is_refused():
    stale = listed(status="waiting", question={"id": "proposal"})
    moved = find_thread("tides")
    moved.question = {"id": "spine"}
    save_thread(moved)

    with pytest.raises(InputError, match="already running"), taken_over(stale):
        pass


def test_twenty_threads_can_set_up_an_empty_database_at_once(either_database):
    def begin(number):
        thread = Thread(f"t{number}", "book", "")
        with locked(thread) as connection:
            add_thread(thread)
            with open_saver(thread, connection) as saver:
                return saver.get(thread_config(thread))

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(begin, range(20))) == [None] * 20
    assert len(all_threads()) == 20


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", "-flag", "two words", "x" * 101, "bell\a", "a\n"])
def test_an_id_that_would_not_survive_a_shell_or_a_path_is_refused(name):
    with pytest.raises(InputError, match="cannot be a thread id"):
        listed(name)


def test_ids_that_some_file_systems_confuse_are_separate_threads():
    names = ["Tides", "tides", "CON", "潮汐"]
    threads = [listed(name) for name in names]

    erase(threads[0])

    assert {thread.id for thread in all_threads()} == set(names[1:])


def test_data_from_a_newer_version_is_refused():
    thread = listed(format=2)
    with closing(sqlite3.connect(run_folder(thread.run_id) / "checkpoints.sqlite")) as file:
        file.execute("PRAGMA user_version = 2")

    with pytest.raises(InputError, match=r"Thread tides was made by a newer tutorgraph .*Upgrade"):
        find_thread("tides")
    with pytest.raises(InputError, match="newer tutorgraph"), open_saver(thread):
        pass


def test_a_damaged_file_gives_a_clear_error():
    (home() / "threads.sqlite").write_bytes(b"not a database" * 100)

    with pytest.raises(StorageFailed, match="file is not a database"):
        all_threads()


def test_the_sweep_takes_only_old_folders_that_no_thread_owns():
    owned, old, recent = listed().run_id, "0" * 32, "1" * 32
    for run_id in (owned, old, recent):
        with closing(Journal(run_id)) as journal:
            journal.keep("key", 1)
    long_ago = time.time() - 91 * 24 * 3600
    for path in [*run_folder("").iterdir(), *run_folder(owned).iterdir(), *run_folder(old).iterdir()]:
        os.utime(path, (long_ago, long_ago))

    sweep()

    assert {folder.name for folder in run_folder("").iterdir()} == {owned, recent}


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1:{port}/db",
        "postgresql://me:hunter2%zz@127.0.0.1:{port}/db",
        "postgresql://me:a@hunter2@127.0.0.1:{port}/db",
        "postgresql://me:hunter2/a@127.0.0.1:{port}/db",
        "mysql://me:hunter2@127.0.0.1:{port}/db",
    ],
)
def test_a_database_that_cannot_be_reached_never_shows_its_password(url, monkeypatch):
    pytest.importorskip("psycopg")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TUTORGRAPH_DATABASE_URL", url.format(port=deaf.getsockname()[1]))
        with pytest.raises((InputError, StorageFailed), match="TUTORGRAPH_DATABASE_URL") as refused:
            all_threads()

    assert "hunter2" not in "".join(traceback.format_exception(refused.value))
