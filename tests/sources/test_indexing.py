import os
import subprocess
import sys
from contextlib import closing

import pytest

from tests.sources.samples import png
from tutorgraph.errors import InputError
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library
from tutorgraph.sources import reading

# The real worker, with a parser that misbehaves on cue.
FAULTY_WORKER = """
import os, re
from tutorgraph.sources import worker
def parse(upload, parse=worker.parse):
    if upload.data == b"hang":
        re.match("(a+)+b", "a" * 99)
    if upload.data == b"crash":
        os.abort()
    print("noise from a library")
    return 1 / 0 if upload.data == b"raise" else parse(upload)
worker.parse = parse
worker.serve()
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def reasons(account):
    return {skipped.source: skipped.reason for skipped in account.skipped}


def test_an_edit_an_addition_a_rename_and_a_deletion_are_all_noticed(folder, index, library):
    kept = {library.passages(name)[0].id for name in ("moon.md", "sun.md")}
    write(folder / "moon.md", (folder / "moon.md").read_text(encoding="utf-8") + "\n## Apogee\n\nIt is weakest there.")
    write(folder / "neap.MD", "Neaps come at the quarters.")
    (folder / "sun.md").rename(folder / "star.md")
    (folder / "bore.txt").unlink()

    account = refresh(index, [str(folder)])

    assert (account.indexed, account.unchanged) == (["moon.md", "neap.MD", "star.md"], ["潮汐.md"])
    assert sorted(account.removed) == ["bore.txt", "sun.md"]
    assert kept < {key for passages in library.sizes().values() for key in passages}
    assert [[hit.source for hit in library.search(query, 5)] for query in ("apogee", "sun", "bore")] == [
        ["moon.md"],
        ["star.md"],
        [],
    ]


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(folder, index, library):
    before = (folder / "bore.txt").stat()
    write(folder / "bore.txt", "A bore is a wall that runs up a river.\n")
    if sys.platform != "win32":  # which keeps no time of change apart from this one
        os.utime(folder / "bore.txt", ns=(before.st_atime_ns, before.st_mtime_ns))

    assert refresh(index, [str(folder)]).indexed == ["bore.txt"]


def test_every_file_is_accounted_for_but_hidden_ones_and_our_own_output(folder, index):
    (folder / "moon copy.md").write_bytes((folder / "moon.md").read_bytes())
    for name in ("song.mp3", ".env.md", ".git/notes.md", "book/book.md", "book/.tutorgraph.json", "exams/key.md"):
        write(folder / name, f"Text of {name}")
    write(folder / "empty.txt", "")

    account = refresh(index, [str(folder)], exclude=["exams"])

    assert account.indexed == ["bore.txt", "moon.md", "sun.md", "潮汐.md"]
    assert {name: reason[:22] for name, reason in reasons(account).items()} == {
        "empty.txt": "it is empty",
        "moon copy.md": "it is a duplicate of m",
        "song.mp3": "unsupported format; co",
        "book/": "it is tutorgraph's own",
    }


@pytest.fixture
def shared_parser():
    """These tests start their own parsers."""


def test_a_parser_that_hangs_or_crashes_costs_only_its_file(folder, index, monkeypatch):
    monkeypatch.setattr(reading, "WORKER", [sys.executable, "-c", FAULTY_WORKER])
    monkeypatch.setenv("TUTORGRAPH_READ_TIMEOUT", "3")
    for fault in ("hang", "crash", "raise"):
        write(folder / f"{fault}.md", fault)

    account = refresh(index, [str(folder)])

    assert len(account.indexed) == 4
    assert "timed out" in reasons(account)["hang.md"]
    assert "crashed" in reasons(account)["crash.md"]
    assert "ZeroDivisionError" in reasons(account)["raise.md"]


def test_a_script_with_no_main_guard_is_run_once(folder, tmp_path):
    script = "import sys, pathlib\nfrom tutorgraph.retrieval.indexing import refresh\nprint('started')\n"
    write(tmp_path / "app.py", script + "print(len(refresh(pathlib.Path('i.sqlite'), sys.argv[1:]).indexed))")

    printed = subprocess.check_output([sys.executable, "app.py", folder], cwd=tmp_path, text=True)
    assert printed.split() == ["started", "4"]


def test_a_file_past_the_limit_is_refused(folder, index, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    assert all("larger than the limit" in reason for reason in reasons(refresh(index, [str(folder)])).values())


def test_folders_that_hold_the_same_name_are_told_apart(tmp_path, index):
    for term in ("spring", "autumn"):
        write(tmp_path / term / "notes" / "intro.md", f"The {term} term.")

    account = refresh(index, [str(tmp_path / "spring/notes"), str(tmp_path / "autumn/notes")])
    assert account.indexed == ["autumn/notes/intro.md", "spring/notes/intro.md"]


def test_a_missing_path_is_refused(tmp_path, index):
    with pytest.raises(InputError, match="does not exist"):
        refresh(index, [str(tmp_path / "nowhere")])


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_nothing_outside_the_root_is_read(folder, index, tmp_path, server):
    write(tmp_path / "secret.md", "The key is under the mat.")
    (tmp_path / "secret.png").write_bytes(png())
    (folder / "link.md").symlink_to(tmp_path / "secret.md")
    (folder / "loop").symlink_to(folder)
    write(folder / "picture.md", "Look.\n\n![](../secret.png)")

    with pytest.raises(InputError, match="outside"):
        refresh(index, ["../secret.md"], root=folder)
    assert set(reasons(refresh(index, [".", server.url], root=folder))) == {"link.md", server.url}
    with closing(Library([index])) as library:
        assert library.passages("picture.md")[0].images == ()


def test_a_linked_picture_is_carried_and_noticed_when_it_arrives(folder, index, library):
    write(folder / "bad.svg", '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>')
    write(folder / "chart.md", "The curve has two peaks.\n\n![Two peaks](curve.png)\n\n![](bad.svg)")
    refresh(index, [str(folder)])
    (folder / "curve.png").write_bytes(png())

    assert refresh(index, [str(folder)]).skipped == []
    assert [image.alt for image in library.passages("chart.md")[0].images] == ["Two peaks"]


def test_a_url_is_a_source_and_its_last_copy_outlives_an_outage(index, server):
    server.page = "<h1>Tides</h1><p>Slack water comes between ebb and flood.</p>"
    assert refresh(index, [server.url]).indexed == [server.url]

    server.status = 404
    account = refresh(index, [server.url, f"{server.url}/new"])

    assert (account.unchanged, list(reasons(account))) == ([server.url], [f"{server.url}/new"])
    assert "the copy read earlier" in account.notes[0]
