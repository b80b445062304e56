"""Every way in, with and without a model, at the usual size and at ten times it. The model answers at once."""

import asyncio
import json
import random
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.rig import Ran, Rig, options, print_table, rig, serving

QUESTION = "How do momentum and adaptive learning rates speed up gradient descent?"
PROGRAM = """
import json, sys, tutorgraph
state = getattr(tutorgraph, sys.argv[1] + "_graph")().invoke(json.loads(sys.argv[2]))
print(json.dumps({"status": state["status"]}))
"""
OFFLINE = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}


def make_sources(data: Path, folder: Path, files: int) -> None:
    """Notes cut from the English corpora. Each further copy has its own spelling, so that it is a new text."""
    texts = [path.read_text(encoding="utf-8") for path in sorted(data.glob("corpora/*-en/**/*.md"))]
    pieces = [piece for text in texts for piece in re.split(r"\n(?=#{1,3} )", text) if 3000 < len(piece) < 12000]
    random.Random(0).shuffle(pieces)
    folder.mkdir()
    for number in range(files):
        text, suffix = pieces[number % 100], "abcdefghij"[number // 100 - 1] * 2 if number >= 100 else ""
        text = (
            re.sub(r"(?<=[ *])[A-Za-z]{6,}(?=[ ,.*\n])", rf"\g<0>{suffix}", re.sub(r"\$[^$]*\$+", "x", text))
            if suffix
            else text
        )
        (folder / f"note-{number:04}.md").write_text(text, encoding="utf-8")


def stored_megabytes(bench: Rig) -> float:
    return sum(path.stat().st_size for path in (bench.folder / "home").rglob("checkpoints*")) / 1e6


def on_the_command_line(bench: Rig, chapters: int, threads: int) -> dict[str, str]:
    figures = {}

    def timed(name: str, *arguments: object, expect: str | None = "complete") -> Ran:
        ran = bench.cli(*arguments, expect=expect)
        figures[f"CLI: {name} (s)"] = f"{ran.seconds:.1f}"
        return ran

    book = ["book", "sources", "--chapters", chapters, "--yes"]
    timed(
        "read the sources and propose a book",
        *book[:-1],
        "--thread",
        "book",
        "--out",
        "book",
        *bench.model,
        expect="waiting",
    )
    planned = timed("plan its spine", "resume", "book", "--accept", expect="waiting")
    ran = timed("write, check and render it", "resume", "book", "--accept")
    calls = ran.result["usage"]["calls"] - planned.result["usage"]["calls"]
    figures["CLI: book, model calls"] = f"{calls:,}"
    figures["CLI: book, CPU for each call, with start-up, sandbox and rendering (ms)"] = (
        f"{1000 * ran.cpu_seconds / calls:.0f}"
    )
    figures["CLI: book, peak memory (MB)"] = f"{ran.megabytes:.0f}"
    figures["CLI: book, checkpoints (MB)"] = f"{stored_megabytes(bench):.1f}"
    half = ran.result["usage"]["input_tokens"] * 2 // 3
    bench.cli(*book, "--thread", "half", "--out", "half", "--max-tokens", half, *bench.model, expect="paused")
    timed("resume a half-written book, as far as its next call", "resume", "half", "--max-tokens", 1, expect="paused")
    timed("book, no model", *book, "--thread", "edition", "--out", "edition")
    research = ["research", QUESTION, "--source", "sources", "--depth", "deep", "--yes"]
    timed("research", *research, *bench.model)
    timed("research, no model", *research)
    timed("update, nothing changed", "update", "book", "--yes")
    timed("revise one block", "revise", "book", "--chapter", 1, "--block", 1, "Plainer.")
    timed("restore", "restore", "book")
    timed("show", "show", "book")
    timed("export to Markdown", "export", "book", "--format", "markdown", "--out", "export/book.md", expect=None)
    timed("kb add", "kb", "add", "notes", "sources", expect=None)
    began = time.monotonic()
    with ThreadPoolExecutor(threads) as pool:
        small = ["book", "--kb", "notes", "--chapters", 2, "--yes", *bench.model]
        list(pool.map(lambda _: bench.cli(*small, expect="complete"), range(threads)))
    figures["CLI: two-chapter books at once, 1 or 10 (s)"] = f"{time.monotonic() - began:.1f}"
    return figures


def inputs(bench: Rig, chapters: int):
    for graph, own in (("book", {"chapters": chapters}), ("research", {"question": QUESTION, "depth": "deep"})):
        for name, model in ((graph, {"model": "scripted"}), (f"{graph}, no model", {})):
            yield graph, name, {"sources": ["sources"], "yes": True, "out": "result", **own, **model}
            shutil.rmtree(bench.folder / "result")


def in_python(bench: Rig, chapters: int, threads: int) -> dict[str, str]:
    figures = {}
    for graph, name, given in inputs(bench, chapters):
        ran = bench.run("-c", PROGRAM, graph, json.dumps(given | {"base_url": f"{bench.url}/v1"}))
        assert ran.result == {"status": "complete"}
        figures[f"Python: {name} (s)"] = f"{ran.seconds:.1f}"
    return figures


def on_the_server(bench: Rig, chapters: int, threads: int) -> dict[str, str]:
    from langgraph_sdk import get_client

    async def run(url: str) -> dict[str, str]:
        client, figures = get_client(url=url, timeout=1800), {}
        await client.assistants.search()
        for graph, name, given in inputs(bench, chapters):
            thread, began = await client.threads.create(), time.monotonic()
            assert (await client.runs.wait(thread["thread_id"], graph, input=given))["status"] == "complete"
            figures[f"Server: {name} (s)"] = f"{time.monotonic() - began:.1f}"
        return figures

    shutil.copy(Path(__file__).parent.parent / "langgraph.json", bench.folder)
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    environment = bench.environment | OFFLINE | {"OPENAI_BASE_URL": f"{bench.url}/v1"}
    with serving(*command, cwd=bench.folder, env=environment) as url:
        return asyncio.run(run(url))


def main() -> None:
    ways = {"cli": on_the_command_line, "python": in_python, "server": on_the_server}
    parser = options(__doc__, needs_meter=False)
    parser.add_argument("--only", nargs="+", choices=ways, default=list(ways))
    arguments, columns = parser.parse_args(), []
    for scale in (1, 10):
        with rig(None) as bench:
            make_sources(arguments.data, bench.folder / "sources", 100 * scale)
            columns.append({k: v for way in arguments.only for k, v in ways[way](bench, 8 * scale, scale).items()})
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table(["Measure", "100 files, 8 chapters", "1,000 files, 80 chapters"], rows)


if __name__ == "__main__":
    main()
