import random
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.exports import documents
from tests.sources.samples import lines, pdf, png
from tutorgraph.errors import InputError
from tutorgraph.render.exports.formats import export
from tutorgraph.retrieval.account import check_most_is_read, failure_lines, sorting_lines
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.kb import add_to_kb, sorted_files
from tutorgraph.retrieval.library import Library
from tutorgraph.sources import discovery
from tutorgraph.sources.copies import find_copies, shingles
from tutorgraph.sources.own_output import has_mark, has_notice

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


def prose(seed, sentences=12):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=5)) for _ in range(8 * sentences)]
    return "\n".join(" ".join(words[at : at + 8]).capitalize() + "." for at in range(0, len(words), 8))


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def kinds(index, folder, **options):
    refresh(index, [str(folder)], **options)
    return {file.name: file.kind for file in sorted_files(index)}


def contents(index):
    with closing(Library([index])) as library:
        return [passage for source in library.sources() for passage in library.passages(source.source)]


def test_each_file_of_a_course_gets_its_kind(tmp_path, index):
    expected = {
        "L1/tides.Rmd": ("text", f"{prose(1)}\n\n![](pics/shown.png)\n\n```sh\nwc poems.txt\n```"),
        "L1/tides.html": ("copy", "never read"),
        "L1/tides_files/frame.html": ("build", f"<p>{prose(2)}</p>"),
        "L1/poems.txt": ("data", prose(3)),
        "L1/gauge.py": ("text", "print(12.42)"),
        "L1/heights.csv": ("data", "hour,height\n1,2\n"),
        "L1/pics/shown.png": ("part", png()),
        "L1/pics/spare.png": ("picture", png() + b" "),
        "L1/figures/curve.pdf": ("picture", b"never read"),
        "L2/waves.md": ("text", prose(4)),
        "old/waves.md": ("copy", f"{prose(4)}\n\n{prose(11)}"),
        "L2/waves.pdf": ("text", pdf(lines(prose(5), 700))),
        "L2/hw-solutions.py": ("staff", "print(8)"),
        "printed/week two.pdf": ("copy", pdf(lines(prose(4), 700))),
        "course_files/templates.md": ("text", prose(6)),
        "data/tidy.md": ("text", prose(7)),
        "images/lecture-on-lenses.pdf": ("text", pdf(lines(prose(8), 700))),
        "group.csv": ("staff", "name,email\nAa,aa@example.org\n"),
        "macros.tex": ("build", "\\usepackage{amsmath}\n\\newcommand{\\R}{\\mathbb{R}}\n"),
        "report-template/report.md": ("build", prose(9)),
        "LICENSE.md": ("build", prose(10)),
        "tools/deploy.sh": ("code", "make"),
    }
    make(tmp_path / "course", {name: content for name, (_, content) in expected.items()})
    for _ in range(2):  # the second time, from what the index remembers
        assert kinds(index, tmp_path / "course") == {name: kind for name, (kind, _) in expected.items()}
    assert refresh(index, [str(tmp_path / "course")]).indexed == []


@pytest.mark.parametrize(
    ("texts", "copies"),
    [
        ({"all.md": [1, 2, 3], "two.md": [2]}, {"two.md": "all.md"}),
        ({"all.pdf": [1, 2], "one.tex": [1], "two.tex": [2]}, {"all.pdf": "one.tex"}),
        ({"all.pdf": [1, 2, 3, 4], "one.tex": [1]}, {"one.tex": "all.pdf"}),
        ({"deck.pdf": [1], "talk.pptx": [1]}, {"deck.pdf": "talk.pptx"}),
        ({"a.md": [1, 2, 3], "b.md": [1, 2, 4]}, {}),
        ({"notes.md": [1, 2, 3, 4, 5], "slides.pdf": [1, 2, 3, 4, 6]}, {}),
    ],
)
def test_the_best_copy_is_used_and_no_text_is_lost(texts, copies):
    assert find_copies({name: shingles(" ".join(map(prose, seeds))) for name, seeds in texts.items()}) == copies


def test_what_the_contents_list_is_no_copy():
    texts = {"basic.md": shingles(prose(1)), "advanced.md": shingles(prose(1) + prose(2))}
    assert find_copies(texts, listed=texts) == {}


def test_a_rendering_takes_over_when_its_source_goes(tmp_path, index):
    folder = make(tmp_path / "course", {"a.md": prose(1), "b.html": f"<p>{prose(1)}</p>"})
    assert refresh(index, [str(folder)]).indexed == ["a.md"]
    (folder / "a.md").unlink()
    assert refresh(index, [str(folder)]).indexed == ["b.html"]


def test_held_back_files_are_named_and_can_be_let_in(tmp_path, index):
    staff = {"exams/one.md": prose(1), "exams/curve.png": png(), "x.md": f"For markers only.\n\n{prose(2)}"}
    folder = make(tmp_path / "course", {"a.md": prose(3), **staff})
    (line,) = sorting_lines(refresh(index, [str(folder)]).skipped)
    assert all(name in line for name in staff)
    assert refresh(index, [str(folder)], include=["exams", "x.md"]).indexed == ["exams/one.md", "x.md"]
    assert refresh(index, [str(folder / "x.md")]).unchanged == ["x.md"]


def test_what_an_exam_includes_is_held_back_with_it(tmp_path, index):
    root = "\\documentclass{article}\n\\begin{document}\nWelcome.\n\\input{waves}\n\\end{document}"
    folder = make(tmp_path / "course", {"a.md": prose(1), "midterm.tex": root, "waves.tex": prose(2)})
    assert kinds(index, folder) == {"a.md": "text", "midterm.tex": "staff", "waves.tex": "staff"}


@needs_links
def test_what_is_left_out_does_not_get_out_through_a_link(tmp_path, index):
    shown = ["drafts/plot.png", "alias.png", "exams/plot.png", "../outside.png", "mirror/plot.png"]
    files = {"drafts/plot.png": png(), "exams/plot.png": png(), "../outside.png": png(), "drafts/b.md": prose(2)}
    folder = make(tmp_path / "course", {"a.md": "\n\n".join([prose(1), *(f"![]({name})" for name in shown)])} | files)
    make(folder, {"answers.md": prose(3)})
    for link, target in {
        "alias.png": "drafts/plot.png",
        "c.md": "drafts/b.md",
        "d.md": "answers.md",
        "mirror": "drafts",
    }.items():
        (folder / link).symlink_to(target)
    refresh(index, [str(folder)])
    assert any(passage.images for passage in contents(index))

    refresh(index, [str(folder)], exclude=["drafts"])
    assert {(passage.source, passage.images) for passage in contents(index)} == {("a.md", ())}


def test_an_unreadable_file_or_folder_is_not_a_deleted_one(tmp_path, index, monkeypatch):
    folder = make(tmp_path / "course", {"a.pdf": pdf(lines(prose(1), 700)), "week/b.md": prose(2)})
    refresh(index, [str(folder)])
    before, scan = contents(index), discovery.os.scandir

    def locked(path):
        if Path(path).name == "week":
            raise PermissionError(13, "Permission denied")
        return scan(path)

    monkeypatch.setattr(discovery.os, "scandir", locked)
    make(folder, {"a.pdf": b"%PDF-1.4 cut short"})
    for _ in range(2):
        account = refresh(index, [str(folder)])
        assert (contents(index), account.removed, len(account.notes)) == (before, [], 2)


def test_a_knowledge_base_refuses_a_new_pattern_that_matches_nothing(tmp_path):
    folder = make(tmp_path / "course", {"a.md": prose(1), "draft.md": prose(2), "answers.md": prose(3)})
    with pytest.raises(InputError, match="Did you mean 'draft"):
        add_to_kb("tides", [str(folder)], exclude=["darft.md"])
    assert add_to_kb("tides", [str(folder)], exclude=["draft.md", "answers.*"]).indexed == ["a.md"]
    (folder / "draft.md").unlink()
    assert add_to_kb("tides", [], exclude=["draft.md"]).unchanged == ["a.md"]


@pytest.mark.parametrize("suffix", [".md", ".pdf", ".docx", ".epub"])
def test_every_export_is_marked(tmp_path, suffix):
    out = tmp_path / f"saved{suffix}"
    export(documents.saying("The tide turns."), "markdown" if suffix == ".md" else suffix[1:], out)
    assert has_mark(out.read_bytes(), suffix)


def test_exports_among_the_notes_are_not_read_back(folder, index):
    export(documents.saying("The tide turns."), "markdown", folder / "reader.md")
    export(documents.saying("The tide turns."), "html", folder / "site")
    (folder / "page.html").write_bytes((folder / "site/index.html").read_bytes())
    found = kinds(index, folder)
    assert [name for name in found if found[name] == "output"] == ["page.html", "reader.md", "site/"]
    assert has_notice("# Tides\n\n> Cited claims: 12 (12 supported, 0 unsupported, 0 unchecked).")
    assert not has_notice("A source edition prints the words of its sources.")


def test_housekeeping_is_no_teaching_text_but_lessons_of_such_names_are(tmp_path):
    chores = {"NEWS.md": prose(1), "AGENTS.md": prose(2), "people.md": "# FIXME\n\nAdd some words here."}
    chores |= {"master-prompt.md": f"You are an expert typist. {prose(3)}", "talks/plugin/a.md": prose(4)}
    chores |= {"talks/js/reveal.js": "x", "talks/demo.html": f"<p>{prose(5)}</p>"}
    lessons = {"media/news.md": prose(6), "ai/agents.md": prose(7), "todo-app.md": f"# TODO\n\n{prose(8)}"}
    lessons |= {"the-prompt.md": prose(9), "css/boxes.md": prose(10), "talks/one.md": prose(11)}
    found = kinds(tmp_path / "index.db", make(tmp_path / "notes", chores | lessons))
    assert found == dict.fromkeys(chores, "build") | dict.fromkeys(lessons, "text")


def test_files_that_fail_alike_share_a_warning(tmp_path):
    folder = make(tmp_path / "notes", {"a.lyx": "a", "b.lyx": "b", "c.doc": "c"})
    shared, single = failure_lines(refresh(tmp_path / "index.db", [str(folder)]).skipped)
    assert shared.startswith("Skipped 2 files (a.lyx, b.lyx), each for this reason: unsupported format")
    assert single.startswith("Skipped c.doc: ")


def test_a_folder_that_is_mostly_unread_is_refused_until_those_files_are_excluded(tmp_path):
    def check(files, **options):
        kinds(tmp_path / "index.db", make(tmp_path / "notes", files), **options)
        check_most_is_read(*[sorted_files(tmp_path / "index.db")] * 2)

    check({"stray.md": prose(0), "blank.md": "", **{f"{n}.lyx": "x" for n in range(9)}})
    with pytest.raises(InputError, match=r"10 documents could not be read, and only 1 could.*\.lyx files.*--exclude"):
        check({"9.lyx": "x"})
    check({}, exclude=["*.lyx"])
    check({f"more{n}.md": prose(n) for n in (1, 2, 3)})
