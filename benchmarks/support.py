"""How well claims are checked against passages: by check_support, or by a named model as the judge.

    python -m benchmarks.support --data DIR [--model NAME [--base-url URL]]

DIR holds pairs.jsonl, with a claim, a passage and `supported` on each line.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import sys
import time
import uuid
from pathlib import Path

from tutorgraph.checks.quotes import best_quote
from tutorgraph.checks.support import check_support, wording
from tutorgraph.errors import InputError, Paused
from tutorgraph.text.sentences import sentences

NUMBER = re.compile(r"\d+(?:,\d{3})*")
CHANGES_PER_CLAIM = 5


def balanced_accuracy(rows: list[dict], verdicts: list[bool | None]) -> float:
    """A pair that got no verdict counts as wrong."""
    return statistics.mean(
        statistics.mean(
            verdict == label for row, verdict in zip(rows, verdicts, strict=True) if row["supported"] == label
        )
        for label in (True, False)
    )


def change_a_number(claim: str, chance: random.Random) -> str:
    """A small change is the hard case: the next year is often in the passage too."""
    found = chance.choice(list(NUMBER.finditer(claim)))
    changed = int(found[0].replace(",", "")) + chance.randint(1, 9)
    return f"{claim[: found.start()]}{changed}{claim[found.end() :]}"


def by_words(pairs: list[tuple[str, str]]) -> list[bool | None]:
    return [check_support(*pair) for pair in pairs]


async def by_model(pairs: list[tuple[str, str]], model: str, base_url: str | None) -> list[bool | None]:
    from tutorgraph.checkpoints.journal import Journal
    from tutorgraph.checks.judge import judge_pairs
    from tutorgraph.models.gateway import Gateway

    journal = Journal(uuid.uuid4().hex)
    gateway = Gateway(model, journal=journal, base_url=base_url, warn=lambda text: print(text, file=sys.stderr))
    try:
        return await judge_pairs(gateway, pairs)
    finally:
        await gateway.aclose()
        journal.close()


def report(rows: list[dict], judge) -> None:
    chance = random.Random(0)
    numbered = [place for place, row in enumerate(rows) if row["supported"] and NUMBER.search(row["claim"])]
    origins = numbered * CHANGES_PER_CLAIM
    changed = [(change_a_number(rows[place]["claim"], chance), rows[place]["passage"]) for place in origins]
    answers = judge([(row["claim"], row["passage"]) for row in rows] + changed)
    verdicts, caught = answers[: len(rows)], [answer is False for answer in answers[len(rows) :]]
    print(f"Balanced accuracy, all pairs ({len(rows)}): {balanced_accuracy(rows, verdicts):.3f}")
    for name, label in (("Supported claims passed", True), ("Unsupported claims flagged", False)):
        share(
            name, [verdict == label for row, verdict in zip(rows, verdicts, strict=True) if row["supported"] == label]
        )
    share("One number changed, caught", caught)
    share("  where the claim had passed", [hit for place, hit in zip(origins, caught, strict=True) if verdicts[place]])
    share("No verdict", [verdict is None for verdict in verdicts])


def share(name: str, outcomes: list[bool]) -> None:
    print(f"{name}: {sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})")


def report_speed(rows: list[dict]) -> None:
    for function in (check_support, best_quote):
        first = again = 0.0
        for row in rows:
            wording.cache_clear()
            start = time.process_time()
            function(row["claim"], row["passage"])
            middle = time.process_time()
            function(row["claim"] + " ", row["passage"])  # a claim that is not cached, on a passage that is
            first, again = first + middle - start, again + time.process_time() - middle
        first, again = (1000 * seconds / len(rows) for seconds in (first, again))
        print(f"{function.__name__}: {first:.2f} ms on a new passage, {again:.2f} ms on a known one")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    args = parser.parse_args()
    found = [path for path in (args.data / "pairs.jsonl", args.data / "support" / "pairs.jsonl") if path.is_file()]
    if not found:
        parser.error(f"{args.data} holds no pairs.jsonl")
    rows = [json.loads(line) for line in found[0].read_text(encoding="utf-8").split("\n") if line]
    if args.model:
        try:
            report(rows, lambda pairs: asyncio.run(by_model(pairs, args.model, args.base_url)))
        except (InputError, Paused) as error:
            sys.exit(str(error))
        return
    report(rows, by_words)
    share(
        "Copied sentences passed", [check_support(s, row["passage"]) for row in rows for s in sentences(row["passage"])]
    )
    report_speed(rows)


if __name__ == "__main__":
    main()
