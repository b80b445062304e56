"""Speed of reading, rechecking and searching.

python -m benchmarks.indexing --data DIR

DIR is searched for PDF files, and for Markdown whose sentences are shuffled into folders of the sizes measured.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

import pypdfium2

from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.kb import add_to_kb, kb_index
from tutorgraph.retrieval.library import Library
from tutorgraph.sources.reading import read_markdown
from tutorgraph.text.sentences import sentences

PDF_PAGES = 900
FILES = 1000
PEAK_MEMORY = """
import resource, sys
from tutorgraph.retrieval.kb import add_to_kb
add_to_kb(*sys.argv[1:2], sys.argv[2:])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10))
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def pdf_speed(files: list[Path], scratch: Path) -> None:
    pages = sum(len(pypdfium2.PdfDocument(file)) for file in files)
    for copies in (1, max(2, PDF_PAGES // pages)):
        (folder := scratch / f"pdf-{copies}").mkdir()
        for number, file in enumerate(files * copies):
            # A comment at the end makes each copy a different file.
            (folder / f"{number}.pdf").write_bytes(file.read_bytes() + f"\n% {number}\n".encode())
        taken = seconds(lambda: refresh(folder.with_suffix(".sqlite"), [str(folder)]))
        print(f"{pages * copies} PDF pages: {taken:.2f} s, {pages * copies / taken:.0f} pages/s")


def search_speed(pool: list[str], passages: int, scratch: Path) -> None:
    chance, name = random.Random(0), f"size-{passages}"
    (folder := scratch / name).mkdir()
    for number in range(FILES):
        sections = (f"## Part {n}\n\n{' '.join(chance.sample(pool, 7))}" for n in range(passages // FILES))
        (folder / f"{number}.md").write_text("\n\n".join(sections), encoding="utf-8")
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, name, folder], text=True).strip()
    built = time.perf_counter() - start
    recheck = seconds(lambda: add_to_kb(name, []))
    queries = [" ".join(sentence.split()[:12]) for sentence in chance.sample(pool, 200)]
    with closing(Library([kb_index(name)])) as library:
        times = [seconds(lambda: library.search(query, 10)) for query in queries]  # noqa: B023
        count = sum(map(len, library.sizes().values()))
    command = [Path(sys.executable).with_name("tutorgraph"), "kb", "search", name, queries[0], "--json"]
    whole = median(seconds(lambda: subprocess.check_output(command)) for _ in range(5))
    print(
        f"{count} passages in {FILES} files: indexed in {built:.1f} s and {peak} MB, rechecked in {recheck:.2f} s; "
        f"search p95 {quantiles(times, n=20)[-1] * 1000:.1f} ms, `kb search` {whole:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--passages", type=int, nargs="*", default=[10_000, 100_000])
    args = parser.parse_args()
    texts = [file.read_text(encoding="utf-8") for file in sorted(args.data.rglob("*.md"))]
    found = (sentence for text in texts for p in read_markdown(text, "") for sentence in sentences(p.text))
    pool = [
        sentence for sentence in found if 40 < len(sentence) < 250 and sentence[0].isalpha() and "\n" not in sentence
    ]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TUTORGRAPH_HOME"] = scratch
        if pdfs := sorted(args.data.rglob("*.pdf")):
            pdf_speed(pdfs, Path(scratch))
        for passages in args.passages if pool else []:
            search_speed(pool, passages, Path(scratch))


if __name__ == "__main__":
    main()
