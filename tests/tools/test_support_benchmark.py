import json
import subprocess
import sys
from pathlib import Path

PASSAGE = "The harbour at Brest has kept tide records since 1846."


def benchmark(folder, *options):
    claims = {PASSAGE: True, "Whales follow the tide to feed on krill.": False}
    rows = [{"claim": claim, "passage": PASSAGE, "supported": label} for claim, label in claims.items()]
    (folder / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    command = [sys.executable, "-m", "benchmarks.support", "--data", folder, *options]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True).stdout


def test_the_benchmark_scores_the_check(tmp_path):
    printed = benchmark(tmp_path)
    assert "all pairs (2): 1.000" in printed
    assert "caught: 5 of 5" in printed


def test_the_benchmark_scores_a_named_model(tmp_path, model):
    assert "No verdict: 0 of 2" in benchmark(tmp_path, "--model", "scripted", "--base-url", model.url)
    assert model.calls
