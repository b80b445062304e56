"""The headline table: time and cost under a simulated provider, with default settings and every check on."""

import re
import shutil
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.rig import Rig, blocks, options, print_table, rig
from tutorgraph.text.markdown import CITATION_MARK

CORPUS = "corpora/openstax-economics-en"
QUESTION = "How do supply, demand and elasticity determine prices, and what do price controls do?"
# name: DeepTutor 1.6.15 under the same meter, and the target
KNOWN = {
    "Planning, up to the spine's confirmation (s)": ("52", "40"),
    "Book, after the spine is confirmed (s)": ("717; 89 at its best tuning", "80"),
    "First chapter readable (s)": ("93; 87 at that tuning", "60"),
    "Book, cost": ("440,000, with no checks", "440,000"),
    "Book, words in sections": ("31,280", "at least 28,800"),
    "Estimate over measured tokens (%)": ("", "75 to 125"),
    "Update after one paragraph is edited (% of the book's cost)": ("", "5"),
    "Update after the most cited file is deleted (% of the book's cost)": ("", "25"),
    "Research, standard (s)": ("188", "60"),
    "Research, standard, cost": ("90,000", "90,000"),
    "Research, standard, words": ("3,196", "at least 3,100"),
    "Research, deep (s)": ("175", "50"),
    "Research, deep, cost": ("136,000", "136,000"),
    "Research, deep, words": ("4,538", "at least 4,400"),
    "`--help` (ms)": ("600", "300"),
    "`runs` (ms)": ("", "300"),
    "`kb search` (ms)": ("", "300"),
}


def section_words(document: dict) -> int:
    return sum(len(CITATION_MARK.sub("", b["markdown"]).split()) for b in blocks(document) if b["type"] == "section")


def first_chapter_at(bench: Rig, writing) -> float:
    """When the first chapter's page and blocks are on disk, by the clock that the meter uses."""
    while not writing.done():
        stored = bench.folder / "book/book.json"
        if stored.exists() and stored.stat().st_size > 30_000 and bench.document("book")["chapters"][1]["blocks"]:
            break
        time.sleep(0.2)
    return time.monotonic()


def book(bench: Rig, arguments) -> dict[str, float]:
    sources = shutil.copytree(arguments.data / CORPUS, bench.folder / "sources", copy_function=shutil.copyfile)
    sources.chmod(0o755)
    bench.cli("book", sources, "--chapters", 8, "--thread", "book", "--out", "book", *bench.model, expect="waiting")
    planning = bench.take_reading()["wall_s"]
    asked = bench.cli("resume", "book", "--accept", expect="waiting").result
    planning += bench.take_reading()["wall_s"]
    estimate = int(re.search(r"([\d,]+) tokens \(", asked["summary"])[1].replace(",", ""))
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(bench.cli, "resume", "book", "--accept", expect="complete")
        readable = first_chapter_at(bench, writing) * arguments.speedup
        writing.result()
    began, built, document = (
        min(call["start"] for call in bench.meter("calls")),
        bench.take_reading(),
        bench.document("book"),
    )

    def cost_of_update() -> float:
        bench.cli("update", "book", "--yes", expect="complete")
        return 100 * bench.take_reading()["cost"] / built["cost"]

    # The passage that most blocks cite is the dearest paragraph to edit.
    citing = Counter(passage for _, passage in {(c["id"][:9], c["passage"]) for c in document["citations"]})
    dearest = (
        c
        for key, _ in sorted(citing.items(), key=lambda item: (-item[1], item[0]))
        for c in document["citations"]
        if c["passage"] == key
    )
    cited = next(c for c in dearest if c["quote"] in (sources / c["source"]).read_text(encoding="utf-8"))
    file = sources / cited["source"]
    file.write_text(
        file.read_text(encoding="utf-8").replace(cited["quote"], "Later surveys put this at 17%."), encoding="utf-8"
    )
    edit = cost_of_update()
    (sources / Counter(c["source"] for c in document["citations"]).most_common(1)[0][0]).unlink()
    return {
        "Planning, up to the spine's confirmation (s)": planning,
        "Book, after the spine is confirmed (s)": built["wall_s"],
        "First chapter readable (s)": readable - began,
        "Book, cost": built["cost"],
        "Book, words in sections": section_words(document),
        "Book, model calls": built["calls"],
        "Book, slots in use (%)": 100 * built["slot_use"],
        "Estimate over measured tokens (%)": 100 * estimate / (built["input_tokens"] + built["output_tokens"]),
        "Update after one paragraph is edited (% of the book's cost)": edit,
        "Update after the most cited file is deleted (% of the book's cost)": cost_of_update(),
    }


def research(bench: Rig, arguments) -> dict[str, float]:
    figures = {}
    for depth, topics in (("standard", 4), ("deep", 6)):
        chosen = ["--source", arguments.data / CORPUS, "--depth", depth, "--thread", depth, "--out", depth]
        bench.cli("research", QUESTION, *chosen, *bench.model, expect="waiting")
        bench.take_reading()
        bench.cli("resume", depth, "--accept", expect="complete")
        reading, report = bench.take_reading(), bench.document(depth, "report")
        assert [len(trace["citation_ids"]) for trace in report["traces"]] == [5] * 4 * topics
        figures[f"Research, {depth} (s)"] = reading["wall_s"]
        figures[f"Research, {depth}, cost"] = reading["cost"]
        figures[f"Research, {depth}, words"] = section_words(report)
    return figures


def commands(bench: Rig, arguments) -> dict[str, float]:
    bench.cli("kb", "add", "economics", arguments.data / CORPUS)
    timed = {"--help": ["--help"], "runs": ["runs"], "kb search": ["kb", "search", "economics", "price ceiling"]}
    return {
        f"`{name}` (ms)": 1000 * median(bench.cli(*words).seconds for _ in range(5)) for name, words in timed.items()
    }


def main() -> None:
    workloads = {"book": book, "research": research, "commands": commands}
    parser = options(__doc__)
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is given")
    parser.add_argument("--speedup", type=float, default=2)
    parser.add_argument("--only", nargs="+", choices=workloads, default=list(workloads))
    arguments, runs = parser.parse_args(), []
    for _ in range(arguments.runs):
        with rig(arguments.meter, "--speedup", arguments.speedup) as bench:
            runs.append(
                {name: value for only in arguments.only for name, value in workloads[only](bench, arguments).items()}
            )
    figures = {name: median(run[name] for run in runs) for name in runs[0]}
    rows = [[name, f"{v:,.0f}" if v >= 100 else f"{v:.1f}", *KNOWN.get(name, ("", ""))] for name, v in figures.items()]
    print_table(["Measure", "tutorgraph", "DeepTutor 1.6.15", "Target"], rows)


if __name__ == "__main__":
    main()
