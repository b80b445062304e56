"""Stops both graphs at random points, resumes them, and compares each result with that of an undisturbed run.

python -m benchmarks.crashes --data examples/tides --trials 100
"""

import argparse
import difflib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.scripted_model.server import ScriptedModel

JUST_ARRIVED = 0.1  # seconds before a kill -9 within which a reply may be lost
SIGNALS = ["SIGKILL", "SIGKILL", "SIGKILL", "SIGTERM", "SIGINT"]
RESULT_FILES = {"book": "book.json", "research": "report.json"}


@dataclass
class Trial:
    kind: str
    signal: str = ""
    listed_as: str = ""  # by `runs`, after the stop
    result: dict = field(default_factory=dict)
    calls: int = 0
    repeated: int = 0  # replies that had arrived in good time, and were asked for again
    repeated_late: int = 0  # those in flight, or just arrived
    faults: list[str] = field(default_factory=list)


class Bench:
    """One thread in a home of its own, with a model that takes up to 0.2 s over each reply."""

    def __init__(self, kind: str, data: Path, folder: Path, model: ScriptedModel, dice: random.Random):
        self.kind, self.folder, self.dice = kind, folder, dice
        self.thread = f"crash-{os.urandom(4).hex()}"
        self.replies: list[tuple[float, str]] = []
        model.script("*", self.delay)
        job = {
            "book": ["book", str(data), "--chapters", "3", "--depth", "brief"],
            "research": ["research", "What are the main ideas, and why?", "--source", str(data), "--depth", "deep"],
        }[kind]
        self.first = [*job, "--thread", self.thread, "--out", "out", "--model", "scripted", "--base-url", model.url]
        self.next = ["resume", self.thread, "--accept"]

    def delay(self, request, reply):
        time.sleep(self.dice.uniform(0, 0.2))
        self.replies.append((time.monotonic(), request.text))
        return reply

    def launch(self, words: list[str]) -> subprocess.Popen:
        environment = os.environ | {"TUTORGRAPH_HOME": str(self.folder / "home")}
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "tutorgraph", *words, "--json"],
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )

    def status(self) -> str:
        threads = json.loads(self.launch(["runs"]).communicate()[0])
        return next((thread["status"] for thread in threads if thread["thread_id"] == self.thread), "unlisted")

    def finish(self, words: list[str]) -> int:
        while True:
            process = self.launch(words)
            process.communicate()
            if process.returncode != 3:
                return process.returncode
            words = self.next

    def stop_after(self, replies: int, seconds: float, number: int) -> float:
        """Accepts each confirmation from a new process until that many replies, and then seconds, have passed."""
        process, due = self.launch(self.first), None
        while due is None or time.monotonic() < due:
            if due is None and len(self.replies) >= replies:
                due = time.monotonic() + seconds
            if process.poll() is not None:
                process.communicate()
                if process.returncode != 3:
                    return time.monotonic()
                process = self.launch(self.next)
            time.sleep(0.002)
        stopped_at = time.monotonic()
        os.killpg(process.pid, number)  # the whole group, as a terminal does
        process.communicate()
        return stopped_at

    def result(self) -> dict:
        file = self.folder / "out" / RESULT_FILES[self.kind]
        return json.loads(file.read_bytes()) | {"id": ""} if file.exists() else {}


def run_trial(kind: str, data: Path, seed: int, reference: Trial | None = None) -> Trial:
    """With no reference, nothing is stopped: that trial is the reference."""
    dice, trial = random.Random(seed), Trial(kind)
    with tempfile.TemporaryDirectory() as folder, ScriptedModel(remember=False) as model:
        bench = Bench(kind, data.absolute(), Path(folder), model, dice)
        in_good_time = float("inf")
        if reference:
            trial.signal = dice.choice(SIGNALS)
            # A third of the stops come early, where the start-up and the confirmations are.
            replies = dice.randint(0, 6 if dice.random() < 1 / 3 else reference.calls)
            seconds = dice.uniform(0, 2 if replies <= 6 else 0.3)
            stopped_at = bench.stop_after(replies, seconds, getattr(signal, trial.signal))
            in_good_time = stopped_at - JUST_ARRIVED * (trial.signal == "SIGKILL")
            trial.listed_as = bench.status()
            published = bench.result()  # raises if it is half written
            possible = {
                "interrupted": True,
                "waiting": not published,
                "complete": published.get("status") == "complete",
                "unlisted": not bench.replies,  # stopped while Python was starting
            }
            if not possible.get(trial.listed_as):
                trial.faults.append(f"listed as {trial.listed_as}")
        if exit_code := bench.finish(bench.first if trial.listed_as in ("", "unlisted") else bench.next):
            trial.faults.append(f"exit code {exit_code}: {(bench.folder / 'log').read_text(encoding='utf-8')[-1500:]}")
        trial.result, trial.calls = bench.result(), len(bench.replies)
    answered_at: dict[str, float] = {}
    for moment, prompt in bench.replies:
        if prompt in answered_at:
            trial.repeated += answered_at[prompt] < in_good_time
            trial.repeated_late += answered_at[prompt] >= in_good_time
        answered_at[prompt] = moment
    if reference and trial.result != reference.result:
        texts = (json.dumps(result, indent=0).splitlines() for result in (reference.result, trial.result))
        changed = [line[:200] for line in difflib.unified_diff(*texts, n=0) if line[0] in "+-"]
        trial.faults.append(f"the result differs: {changed[2:8]}")
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of sources")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="that of the first trial")
    options = parser.parse_args()
    signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # in the background it is ignored, and children inherit that
    references = [run_trial(kind, options.data, 0) for kind in RESULT_FILES]
    trials = []
    for seed in range(options.seed, options.seed + options.trials):
        reference = references[seed % 2]
        trials.append(trial := run_trial(reference.kind, options.data, seed, reference))
        repeats = f"{trial.repeated} repeated, {trial.repeated_late} in flight"
        print(seed, trial.kind, trial.signal, trial.listed_as, repeats, *trial.faults, file=sys.stderr)
    print("| Stopped by | Trials | Same result | Finished calls repeated | Calls in flight or just arrived, repeated |")
    print("|---|---|---|---|---|")
    for name, count in Counter(trial.signal for trial in trials).most_common():
        group = [trial for trial in trials if trial.signal == name]
        sound = sum(not trial.faults for trial in group)
        repeated, late = sum(trial.repeated for trial in group), sum(trial.repeated_late for trial in group)
        print(f"| {name} | {count} | {sound} | {repeated} | {late} |")
    sys.exit(any(trial.faults or trial.repeated for trial in [*references, *trials]))


if __name__ == "__main__":
    main()
