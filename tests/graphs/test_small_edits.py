"""Edits by hand, which call no model."""

import json
import zipfile
from copy import deepcopy
from types import SimpleNamespace

import pytest
import yaml
from PIL import Image

from tutorgraph import InputError, book_graph
from tutorgraph.cli.editable import as_yaml
from tutorgraph.cli.listing import block_to_edit
from tutorgraph.cli.main import perform

from .conftest import Thread


def revise(thread, block=None, **change):
    return thread.change("revise", chapter=1, block=block, **change)


def ids(thread):
    return [block["id"] for block in thread.chapters[0]["blocks"]]


def test_blocks_are_renamed_moved_and_deleted_with_no_call(chapter, model):
    book = chapter("callout", "quiz")
    (section, callout, quiz), before, calls = ids(book), deepcopy(book.document), len(model.calls)

    revise(revise(book, 1, title="Pull"), title="Gravity")
    assert (book.chapters[0]["title"], book.blocks[0]["title"]) == ("Gravity", "Pull")
    assert "Gravity" in json.dumps(book.document["chapters"][0]) and book.document["citations"] == before["citations"]
    assert ids(revise(book, 1, move_to=3)) == [callout, quiz, section]
    assert ids(revise(book, 2, delete=True)) == [callout, section]
    assert ids(book.change("restore")) == [callout, quiz, section]
    for wrong in (
        {"block": 1, "move_to": 4},
        {"delete": True},
        {"title": " "},
        {"block": 1, "title": "A", "delete": 1},
    ):
        with pytest.raises(InputError):
            revise(book, **wrong)
    assert len(model.calls) == calls


def test_a_report_is_edited_with_no_call(research, model):
    before, calls = len(research.start(yes=True, depth="quick").blocks), len(model.calls)
    revise(revise(research, title="In short"), 1, delete=True)
    assert (research.status, len(research.blocks), len(model.calls)) == ("complete", before - 1, calls)


def test_a_deleted_figures_mention_is_told(chapter):
    book = revise(chapter("figure"), 1, text="See Figure 1.1.")
    assert "still mentions Figure 1.1, which is gone" in revise(book, 2, delete=True).warnings


@pytest.mark.parametrize(
    ("kind", "field", "forms"),
    [("quiz", "question", ["markdown"]), ("flash_cards", "back", ["markdown"]), ("exercises", "hint", [])],
)
def test_one_item_is_changed_and_the_others_keep_their_citations(chapter, model, kind, field, forms):
    book = chapter(kind)
    old, before, calls = deepcopy(book.blocks[1]), deepcopy(book.document), len(model.calls)
    ((key, (first, *others)),) = old["data"].items()
    for form in ["yaml", "json", *forms]:
        data = block_to_edit(book.document, 1, 2)[0]
        data[key][0][field] = "My words"
        markdown = old["markdown"].replace(first[field], "My words", 1)
        new = revise(book, 2, text={"yaml": as_yaml("block", data), "json": data, "markdown": markdown}[form]).blocks[1]

        changed, *kept = new["data"][key]
        assert (new["id"], new["type"], new["checked"], kept) == (old["id"], kind, False, others)
        assert changed[field] == "My words" and "[^" not in json.dumps(changed) and "My words" in new["markdown"]
        assert book.document["citations"] == [c for c in before["citations"] if c["id"] not in json.dumps(first)]
        book.change("restore")
    for text, cause in [("Just prose.", "YAML"), (json.dumps({key: [first | {"colour": 1}]}), "colour")]:
        with pytest.raises(InputError, match=cause):
            revise(book, 2, text=text)
    assert len(model.calls) == calls


def test_what_is_printed_of_any_block_is_taken_back_unchanged(chapter):
    book = chapter("figure", "code", "timeline", "interactive")
    for number, old in enumerate(deepcopy(book.blocks), 1):
        new = revise(book, number, text=block_to_edit(book.document, 1, number)[1]).blocks[number - 1]
        assert (new["type"], new["data"], new["markdown"]) == (old["type"], old["data"], old["markdown"])


def test_edits_survive_an_update_of_a_source_edition(notes):
    file = notes / "02-the-tidal-force.md"
    edition = Thread(book_graph, {"sources": [file], "chapters": 1}).start(yes=True)
    revise(revise(revise(revise(edition, 1, title="Mine"), 1, move_to=2), len(ids(edition)), delete=True), title="All")
    before = [(block["id"], block["title"]) for block in edition.blocks]
    file.write_text(file.read_text("utf-8").replace("the Moon", "our Moon", 1), "utf-8")

    assert [(block["id"], block["title"]) for block in edition.change("update").blocks] == before
    assert edition.chapters[0]["title"] == "All"


def test_a_picture_is_confined_as_sources_are(notes, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "secret.png"
    for path in (outside, notes / "struck.png", notes / ".hidden.png"):
        Image.new("RGB", (60, 60)).save(path)
    (notes / "link.png").symlink_to(outside)
    build = lambda checkpointer: book_graph(checkpointer=checkpointer, root=notes.parent)  # noqa: E731
    edition = Thread(build, {"sources": [notes], "exclude": ["struck.png"]}).start(yes=True)

    for address in (outside, "notes/link.png", "notes/struck.png", "notes/.hidden.png", "notes/missing.png"):
        with pytest.raises(InputError, match=r"\.png"):
            revise(edition, 1, text=f"![x]({address})")
    assert revise(edition, 1, text="Write `![x](y.png)`.").blocks[0]["markdown"] == "Write `![x](y.png)`."


def test_from_the_terminal_a_plan_is_short_and_a_picture_is_kept(notes, tmp_path, capsys):
    def run(*words):
        value, text, code = perform([*map(str, words)])
        return code, SimpleNamespace(value=value, out=text, err=capsys.readouterr().err)

    run("book", notes, "--thread", "t", "--out", tmp_path / "book")
    plan_file = run("resume", "t", "--accept")[1].value["edit_file"]
    with open(plan_file, encoding="utf-8") as file:  # noqa: PTH123
        plan = yaml.safe_load(text := file.read())
    assert text.startswith("# ") and text.count("\n") <= 6 + 4 * len(plan["chapters"])
    edit = tmp_path / "edit.yaml"
    edit.write_text(text.replace("  title:", "  colour: red\n  title:", 1), "utf-8")
    code, said = run("resume", "t", "--edit", edit)
    assert code == 2 and "'colour' is not a known key" in said.err
    plan["chapters"][1] = {"id": plan["chapters"][1]["id"], "title": "Renamed"}
    edit.write_text(yaml.safe_dump(plan), "utf-8")
    assert run("resume", "t", "--edit", edit)[0] == 0
    renamed = json.loads((tmp_path / "book" / "book.json").read_bytes())["chapters"][2]
    assert renamed["title"] == "Renamed" and renamed["covers"] and renamed["sources"]

    Image.new("RGB", (80, 60), "red").save(tmp_path / "my board.png")
    place = ["t", "--chapter", 1, "--block", 1]
    edit.write_text(run("show", *place)[1].out + "\nOn the board: ![The board](my%20board.png)\n", "utf-8")
    assert run("revise", *place, "--text", edit)[0] == 0
    edit.write_text(run("show", *place)[1].out + "\nMore.\n", "utf-8")
    assert run("revise", *place, "--text", edit)[0] == run("revise", *place, "--move-to", 2)[0] == 0
    picture = (tmp_path / "my board.png").read_bytes()
    (kept,) = [path for path in (tmp_path / "book").rglob("*.png") if path.read_bytes() == picture]
    assert kept.name in (tmp_path / "book" / "book.md").read_text("utf-8")
    assert any(kept.name in page.read_text("utf-8") for page in (tmp_path / "book").rglob("*.html"))
    assert run("export", "t", "--format", "docx", "--out", tmp_path / "book.docx")[0] == 0
    with zipfile.ZipFile(tmp_path / "book.docx") as docx:
        assert picture in map(docx.read, docx.namelist())
