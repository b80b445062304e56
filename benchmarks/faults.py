"""A 64-block book with one request in five faulty."""

import re

from benchmarks.rig import blocks, options, print_table, rig
from benchmarks.speed import CORPUS

BAD_TEXT = re.compile(r"I'm sorry|</?think>|Here it is:|```json")


def is_bad(block: dict) -> bool:
    text = re.sub(r"\[\^[\w-]+\]", "", block["markdown"])
    is_cut = block["type"] == "section" and (not text.endswith(".") or len(text.split()) < 0.7 * block["words"])
    return block["status"] == "ready" and bool(is_cut or not text or BAD_TEXT.search(text))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    arguments, rows = parser.parse_args(), []
    for seed in range(arguments.seeds):
        with rig(arguments.meter, "--speedup", 20, "--fault-rate", 0.2, "--seed", seed) as bench:
            ran = bench.cli("book", arguments.data / CORPUS, "--chapters", 8, "--yes", "--out", "book", *bench.model)
            reading, book = bench.take_reading(), bench.document("book")
        written = blocks(book)
        counts = [len(written), sum(map(is_bad, written)), sum(block["status"] != "ready" for block in written)]
        faults = sum(reading["faults"].values())
        rows.append(
            [seed, faults, ran.result["status"], *counts, book["audit"]["unchecked"], reading["repeated_calls"]]
        )
    print_table(["Seed", "Faults", "Status", "Blocks", "Bad", "Missing", "Unchecked claims", "Repeated calls"], rows)


if __name__ == "__main__":
    main()
