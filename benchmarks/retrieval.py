"""nDCG@10 on sets in the BEIR layout, through the whole product: each document is written as a file and indexed.

python -m benchmarks.retrieval --data DIR [--embeddings MODEL --embeddings-url URL]
"""

import argparse
import csv
import json
import math
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean

from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.vectors import named_endpoint

DEPTH = 10


def records(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def ndcg(ranking: list[str], relevant: dict[str, int]) -> float:
    def gain(grades: list[int]) -> float:
        return sum(grade / math.log2(rank + 2) for rank, grade in enumerate(grades[:DEPTH]))

    return gain([relevant.get(key, 0) for key in ranking]) / gain(sorted(relevant.values(), reverse=True))


def measure(folder: Path, scratch: Path, args: argparse.Namespace) -> float:
    (notes := scratch / "notes").mkdir()
    keys = {}
    for number, record in enumerate(records(folder / "corpus.jsonl")):
        keys[f"{number}.md"] = record["_id"]
        title = f"# {record['title']}\n\n" if record.get("title") else ""
        (notes / f"{number}.md").write_text(title + record["text"], encoding="utf-8")
    relevant: defaultdict[str, dict[str, int]] = defaultdict(dict)
    with (folder / "qrels.tsv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            relevant[row["query-id"]][row["corpus-id"]] = int(row["score"])
    index = scratch / "index.sqlite"
    refresh(index, [str(notes)], embeddings=named_endpoint(args.embeddings, args.embeddings_url))
    scores = []
    with closing(Library([index])) as library:
        for query in records(folder / "queries.jsonl"):
            # Exactly ten passages, as a user gets them; two from one document count once.
            ranking = dict.fromkeys(keys[passage.source] for passage in library.search(query["text"], DEPTH))
            scores.append(ndcg(list(ranking), relevant[query["_id"]]))
    return mean(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a set, or a folder of sets")
    parser.add_argument("--embeddings", metavar="MODEL")
    parser.add_argument("--embeddings-url", metavar="URL")
    args = parser.parse_args()
    for corpus in sorted(args.data.rglob("corpus.jsonl")):
        with tempfile.TemporaryDirectory() as scratch:
            print(f"{corpus.parent.name:20} {measure(corpus.parent, Path(scratch), args):.3f}", flush=True)


if __name__ == "__main__":
    main()
