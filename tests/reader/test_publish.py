import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.reader.samples import block, english_book, report
from tutorgraph.errors import InputError
from tutorgraph.home import assets_folder
from tutorgraph.render.folder import read_manifest, write_files
from tutorgraph.render.publish import check_folder, publish
from tutorgraph.state.document import load_document
from tutorgraph.state.passages import Image

# Dies, with no clearing up, just before its Nth rename.
CRASHING = """
import itertools, os, pathlib, sys
from tests.reader.samples import english_book
from tutorgraph.render.publish import publish
renames = itertools.count(1)
sys.addaudithook(lambda event, _: event == "os.rename" and next(renames) == int(sys.argv[2]) and os._exit(9))
publish(english_book(), pathlib.Path(sys.argv[1]))
"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def page(out, name):
    return BeautifulSoup((out / name).read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("make", [english_book, report])
def test_every_link_leads_somewhere_and_the_json_reads_back(make, out):
    document = make()
    assert publish(document, out) == []
    assert load_document(json.loads((out / f"{document.kind}.json").read_bytes())) == document
    pages = {path.name: page(out, path.name) for path in out.glob("*.html")}
    for name, html in pages.items():
        assert str(out.parent) not in str(html) and "/home/me" not in str(html)
        for tag in html.select("[src], [href]:not([href^=http], [href^=data])"):
            file, _, anchor = (tag.get("href") or tag["src"]).partition("#")
            assert (out / (file or name)).is_file()
            assert not anchor or pages[file or name].find(id=anchor)


def test_a_report_shows_its_topic_tree_and_the_state_of_its_sources(out):
    publish(report(), out)
    html = page(out, "index.html")
    assert html.select_one(".topics li li strong").text == "Shallow seas"
    assert [badge.text for badge in html.select(".references .badge")] == ["abstract only", "retracted"]


def test_a_strangers_file_or_another_threads_folder_is_refused(out):
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    (out / "index.html").write_text("mine")
    with pytest.raises(InputError, match=r"index\.html"):
        publish(english_book(), out)
    with pytest.raises(InputError, match="not a folder"):
        check_folder(out / "notes.txt" / "book", "any")
    assert contents(out) == {"notes.txt": b"mine", "index.html": b"mine"}

    (out / "index.html").unlink()
    publish(english_book(), out)
    with pytest.raises(InputError, match="another thread"):
        publish(report(), out)
    assert (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(("manifest", "reason"), [("{", "damaged"), ('{"format": 2}', "newer")])
def test_an_unreadable_manifest_is_refused(out, manifest, reason):
    out.mkdir()
    (out / ".tutorgraph.json").write_text(manifest)
    with pytest.raises(InputError, match=reason):
        check_folder(out, "any")


def test_each_hand_edit_is_kept_under_a_name_of_its_own(out):
    publish(english_book(), out)
    for edit, kept in (("first", "book.edited.md"), ("second", "book.edited-2.md")):
        (out / "book.md").write_text(edit)
        [warning] = publish(english_book(), out)
        assert kept in warning and (out / kept).read_text() == edit
    assert (out / "book.md").read_bytes().startswith(b"# Oscillations")


def test_stale_files_go_but_edited_ones_stay(out):
    book = english_book()
    write_files(out, read_manifest(out, book.id), {"exploration.json": b"{}"})  # as the first release did
    publish(book, out)
    (out / "chapter-1.html").write_text("mine")
    del book.chapters[1:]
    assert len(publish(book, out)) == 1
    assert {path.name for path in out.glob("*.html")} == {"index.html", "chapter-1.edited.html"}
    assert not (out / "exploration.json").exists()


def test_nothing_outside_the_folder_is_touched(out, tmp_path):
    publish(english_book(), out)
    (tmp_path / "outside.txt").write_text("mine")
    manifest = json.loads((out / ".tutorgraph.json").read_bytes())
    manifest["files"]["../outside.txt"] = ["0"]
    (out / ".tutorgraph.json").write_text(json.dumps(manifest))
    assert publish(english_book(), out) == []
    assert (tmp_path / "outside.txt").read_text() == "mine"


@pytest.mark.parametrize(("earlier", "rename"), [(False, 1), (False, 9), (True, 4)])
def test_after_a_crash_our_files_are_still_ours(out, tmp_path, earlier, rename):
    book = english_book()
    if earlier:
        publish(book.model_copy(update={"title": "An earlier title"}), out)
    crashed = subprocess.run([sys.executable, "-Bc", CRASHING, out, str(rename)], cwd=Path(__file__).parents[2])
    assert crashed.returncode == 9

    book.title = "A later title"
    assert publish(book, out) == []
    publish(book, tmp_path / "clean")
    assert contents(out) == contents(tmp_path / "clean")


def test_a_full_disk_leaves_the_last_book_whole(out, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    publish(english_book(), out)
    before = contents(out)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        publish(english_book().model_copy(update={"title": "New"}), out)
    assert contents(out) == before


def test_a_mid_run_publish_leaves_other_chapters_alone(out):
    book = english_book()
    finished, book.chapters[2].blocks = book.chapters[2].blocks, []
    publish(book, out, changed=["springs"])
    assert "still being written" in page(out, "chapter-2.html").text
    written = (out / "chapter-1.html").stat().st_mtime_ns

    book.chapters[2].blocks = finished
    publish(book, out, changed=["damping"])
    assert "Driven motion" in page(out, "chapter-2.html").text
    assert (out / "chapter-1.html").stat().st_mtime_ns == written


def test_a_picture_is_shown_once_after_the_paragraph_that_first_cites_it(out):
    assets_folder().mkdir(parents=True, exist_ok=True)
    for name in ("spring.png", "clip.mp4"):
        (assets_folder() / name).write_bytes(b"bytes")
    book = english_book()
    book.passages["p1"] = replace(book.passages["p1"], images=(Image("spring.png", "A spring"), Image("lost.png")))
    next(one for one in book.blocks() if one.type == "animation").data.video = "clip.mp4"
    publish(book, out)
    html = page(out, "chapter-1.html")
    [picture] = html.select("img")
    assert picture.parent.find_previous_sibling("p").text.startswith("Pull a mass")
    assert (out / picture["src"]).read_bytes() == (out / html.video["src"]).read_bytes() == b"bytes"


def test_a_figure_that_cannot_be_drawn_keeps_its_words(out):
    book = english_book()
    chart = {"x": ["a", "b"], "series": [{"name": "Lopsided", "values": [1]}]}
    book.chapters[1].blocks = [block("chart", data={"kind": "chart", "caption": "c", "alt": "a", "chart": chart})]
    publish(book, out)
    assert "Lopsided" in page(out, "chapter-1.html").figure.table.text


def test_a_picture_does_not_part_a_formula_from_its_lead_in(out):
    assets_folder().mkdir(parents=True, exist_ok=True)
    (assets_folder() / "spring.png").write_bytes(b"bytes")
    book = english_book()
    book.passages["p1"] = replace(book.passages["p1"], images=(Image("spring.png", "A spring"),))
    citation = next(one for one in book.citations if one.passage == "p1")
    citation.source, citation.page = "week1.pptx", 4
    section = book.chapters[1].blocks[0]
    section.markdown = f"The force is:[^{citation.id}]\n\n$$F = -kx$$\n\nIt opposes the motion."
    book.chapters[1].blocks, book.chapters[1].summary = [section], "It opposes the motion."
    publish(book, out)
    html, text = page(out, "chapter-1.html"), (out / "book.md").read_text(encoding="utf-8")
    assert "formula" in html.img.parent.find_previous_sibling()["class"]
    assert text.index("F = -kx") < text.index("![A spring]")
    assert "slide 4" in text
    assert not html.select(".lead")
