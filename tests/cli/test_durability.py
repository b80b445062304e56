import json
import os
import signal
import sys

import pytest

from benchmarks.crashes import run_trial
from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.checkpoints.threads import Thread, add_thread, find_thread
from tutorgraph.home import home

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
KEY = "sk-test-5f1c9e7a3b"


def statuses(run):
    return [thread["status"] for thread in run("runs", "--json").json]


def test_a_second_runner_is_refused_and_a_killed_one_is_resumed_elsewhere(
    run, launch, book, hold, model, monkeypatch, published
):
    reached, _ = hold("draft_spine")
    first = launch(*[("notes" if word == book[1] else word) for word in book], "--yes")
    assert reached.wait(120)

    assert statuses(run) == ["running"]
    for words in (["resume", "tides"], ["delete", "tides"], ["update", "tides"]):
        refused = run(*words)
        assert (refused.exit_code, "already running" in refused.stderr) == (2, True)
    first.kill()
    first.wait()
    assert statuses(run) == ["interrupted"]

    monkeypatch.chdir(home())
    assert run("resume", "tides").exit_code == 0
    assert published()["status"] == "complete"
    assert model.repeated_calls == []


def test_a_thread_that_died_before_its_first_checkpoint_is_resumed(run, notes, tmp_path, published):
    thread = Thread("early", "book", "notes", {"yes": True})
    thread.request = {"sources": [str(notes)], "out": str(tmp_path / "out"), "run_id": thread.run_id}
    add_thread(thread)

    assert statuses(run) == ["interrupted"]
    assert run("resume", "early").exit_code == 0
    assert published()["status"] == "complete"


@posix_only
def test_sigterm_keeps_the_reply_in_flight_and_names_the_command_that_resumes(run, launch, book, hold, model):
    reached, released = hold("propose")
    process = launch(*book, "--json")
    assert reached.wait(120)

    process.send_signal(signal.SIGTERM)
    assert any("Stopping" in line for line in process.stderr)
    released.set()
    told = process.stderr.read()

    assert (process.wait(), json.loads(process.stdout.read())["status"]) == (143, "interrupted")
    assert "tutorgraph resume tides" in told
    assert "Traceback" not in told
    assert run("resume", "tides", "--json").json["waiting_for"] == "proposal"
    assert len(model.calls) == 1


@posix_only
def test_a_full_disk_ends_with_the_command_that_resumes(run, launch, book, published):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    process = launch(*book, "--yes", "--json", preexec_fn=limit)
    output, told = process.communicate()

    assert (process.returncode, json.loads(output)["status"]) == (1, "failed")
    assert "disk" in told
    assert "tutorgraph resume tides" in told
    assert "Traceback" not in told
    assert run("resume", "tides").exit_code == 0
    assert published()["status"] == "complete"


@posix_only
@pytest.mark.parametrize(("kind", "seed"), [("book", 8), ("research", 7)])
def test_a_run_killed_at_a_random_point_ends_with_the_same_result(kind, seed, notes):
    trial = run_trial(kind, notes, seed, reference=run_trial(kind, notes, seed))

    assert (trial.signal, trial.faults) == ("SIGKILL", [])
    assert trial.repeated + trial.repeated_late <= 16  # no more than can be in flight
    assert trial.result["status"] == "complete"


def test_twenty_threads_run_at_once_on_one_home(run, launch, notes, tmp_path):
    source = notes / "01-describing-the-tide.md"
    processes = [launch("book", source, "--yes", "--json") for _ in range(20)]

    results = [json.loads(process.communicate()[0]) for process in processes]

    assert [result["status"] for result in results] == statuses(run) == ["complete"] * 20
    assert len({result["out_dir"] for result in results}) == 20


def test_a_paused_run_goes_on_with_another_model_and_stores_no_key(run, book, model, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model.run_out_of_credit(at="write_section")
    paused = run(*book, "--yes", "--json")
    assert (paused.exit_code, paused.json["status"], statuses(run)) == (4, "paused", ["paused"])
    assert "credit" in paused.stderr
    assert "tutorgraph resume tides" in paused.stderr

    assert run("resume", "tides", "--model", "other").exit_code == 4
    model.top_up()
    monkeypatch.setenv("TUTORGRAPH_MODEL", "from-another-shell")
    resumed = run("resume", "tides")

    assert resumed.exit_code == 0
    assert model.calls[-1].body["model"] == "other"
    assert model.repeated_calls == []
    stored = [file.read_bytes() for folder in (home(), tmp_path) for file in folder.rglob("*") if file.is_file()]
    with open_saver(find_thread("tides")) as saver:  # these are compressed on disk
        stored += [repr(checkpoint).encode() for checkpoint in saver.list(None)]
    assert not any(KEY.encode() in content for content in [*stored, paused.stderr.encode()])


def test_a_budget_pauses_the_run_until_it_is_raised(run, book, model):
    paused = run(*book, "--yes", "--max-tokens", "15000", "--json")
    usage = paused.json["usage"]
    assert paused.exit_code == 4
    assert 0 < usage["input_tokens"] + usage["output_tokens"] <= 15000
    assert run("resume", "tides").exit_code == 4

    assert run("resume", "tides", "--max-cost", "1").exit_code == 2  # this model has no known price
    finished = run("resume", "tides", "--max-tokens", "1000000")
    assert finished.exit_code == 0
    assert "write_section" in finished.stderr
    assert model.repeated_calls == []


def test_resume_retries_only_the_gaps_of_a_partial_run(run, book, model):
    model.script("write_quiz", "")
    assert run(*book, "--yes").exit_code == 5
    shown = run("show", "tides", "--json").json
    assert (shown["status"], len(shown["gaps"]), "quiz" in shown["gaps"][0]) == ("partial", 1, True)

    model.scripts.clear()
    model.calls.clear()
    assert run("resume", "tides").exit_code == 0
    assert {call.task for call in model.calls} - {"check_claims", "answer_quiz"} == {"write_quiz"}


def test_postgres_holds_the_thread_and_a_lost_connection_is_survived(postgres, run, book, model, monkeypatch, tmp_path):
    def cut_connections(_, reply):
        postgres.execute(
            """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()"""
        )
        return reply

    assert run(*book, "--json").json["waiting_for"] == "proposal"
    monkeypatch.setenv("TUTORGRAPH_HOME", str(tmp_path / "another-machine"))
    model.script("sum_up", cut_connections, times=1)
    cut = run("resume", "tides", "--yes")
    assert (cut.exit_code, "tutorgraph resume tides" in cut.stderr) == (1, True)

    assert run("resume", "tides").exit_code == 0
    assert set(model.repeated_calls) <= {"sum_up"}
    assert run("revise", "tides", "--chapter", "9", "shorter").exit_code == 2
    assert run("show", "tides", "--json").json["chapters"][0]["blocks"]
    assert [file.name for file in home().rglob("*.sqlite")] == ["index.sqlite"]
    password = (postgres.info.password or os.urandom(8).hex()).encode()
    assert not any(password in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())

    assert run("delete", "tides").exit_code == 0
    for table in ("checkpoints", "checkpoint_blobs", "tutorgraph_journal", "tutorgraph_threads"):
        assert postgres.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)
