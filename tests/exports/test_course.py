"""Question banks, front matter, the two copies, and exporting from a file."""

import base64
import json
import zipfile
from contextlib import closing

import pypdfium2
import pytest
from lxml import etree
from PIL import Image

from tests.exports.documents import block, book, report, saying
from tests.exports.test_typeset import each_format, markup, words
from tutorgraph import InputError, export

PROBLEM = {
    "problem": "A wave as in Figure 1.1 has $c<3$.",
    "hint": "Divide.",
    "parts": [
        {"question": "How fast?", "solution": "Quotient 2.5.", "unit": "m/s", "result": [2.5]},
        {"question": "How long?", "solution": "Tiny.", "unit": "s", "result": [0.000012]},
        {"question": "How many?", "solution": "Seven.", "result": [7]},
        {"question": "Why?", "solution": "Shoaling.[^a]", "criteria": ["Names the seabed"]},
    ],
}
TASK = {"code": "def f(): ...", "checks": "assert f()", "solution": "def f(): return 4242", "explanation": "Write f."}
ANSWERS = ["reinforce each", "Twice the amplitude", "in shallow water", "Quotient", "Names the seabed", "4242"]


def course():
    made = book()
    made.title = "Tides and/or waves"
    made.chapters[2].blocks += [block("exercises", data={"problems": [PROBLEM]})]
    made.chapters[2].blocks += [block("code", data=TASK, role="scaffold", id="task")]
    made.citations[3].claim = "The two forces then reinforce each other."
    return made


def test_moodle_gets_a_category_for_each_chapter_and_each_type_of_question(tmp_path):
    assert export(course(), "moodle", tmp_path / "bank.xml") == []
    quiz = etree.parse(tmp_path / "bank.xml")
    choice, (speed, time, count), essay = (
        quiz.find("question[@type='multichoice']"),
        quiz.findall("question[@type='numerical']"),
        quiz.findall("question[@type='essay']")[1],
    )

    assert quiz.xpath("//category/text/text()")[1] == "$course$/top/Tides and//or waves/2 Real seas"
    assert choice.xpath("answer/@fraction") == ["0", "100", "0"] and choice.findtext("single") == "true"
    assert "reinforce each other" in choice.findtext("generalfeedback/text")
    keys = [[float(one.findtext(f"answer/{tag}")) for tag in ("text", "tolerance")] for one in (speed, time, count)]
    assert keys == [[2.5, 0.025], [1.2, 0.012], [7, 0]]
    assert r"\(10^{-5}\) s" in time.findtext("questiontext/text")
    assert r"\(c&lt;3\)" in speed.findtext("questiontext/text")
    assert "Names the seabed" in essay.findtext("graderinfo/text")
    for field in (speed.find("questiontext"), essay.find("generalfeedback")):  # a drawing, and a source's picture
        assert f'src="@@PLUGINFILE@@/{field.find("file").get("name")}"' in field.findtext("text")
        assert base64.b64decode(field.findtext("file")).startswith(b"\x89PNG")


def test_canvas_gets_a_quiz_for_each_chapter_with_its_pictures(tmp_path):
    export(course(), "qti", tmp_path / "quiz.zip")
    with zipfile.ZipFile(tmp_path / "quiz.zip") as package:
        listed = [one.get("href") for one in etree.fromstring(package.read("imsmanifest.xml")).iter("{*}file")]
        assert sorted([*listed, "imsmanifest.xml"]) == sorted(package.namelist())
        first, second = (etree.fromstring(package.read(name)) for name in listed if name.endswith(".xml"))

    assert [one[0].get("title") for one in (first, second)] == ["1 Forces", "2 Real seas"]
    kinds = [one.text for one in second.iter("{*}fieldentry")][::2]
    assert kinds == ["numerical_question"] * 3 + ["essay_question"] * 2
    right = first.findtext(".//{*}varequal")
    assert "Near new and full moon" in first.findtext(f".//{{*}}response_label[@ident='{right}']//{{*}}mattext")
    assert [float(second.findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte")] == [2.475, 2.525]
    assert "Names the seabed" in "".join(second.findall(".//{*}itemfeedback")[3].itertext())
    shown = "".join([*first.itertext(), *second.itertext()])
    assert [name in shown for name in listed if name.startswith("images/")] == [True] * 3


@pytest.mark.parametrize("format", ["qti", "moodle"])
def test_a_bank_needs_questions_and_their_answers(format, tmp_path):
    with pytest.raises(InputError, match="no quizzes or exercises"):
        export(saying("Text."), format, tmp_path / "a")
    with pytest.raises(InputError, match="needs the answers"):
        export(course(), format, tmp_path / "a", copy="student")


def test_no_file_of_a_students_copy_holds_an_answer(tmp_path):
    made, texts = course(), {}
    for copy in ("student", "teacher"):
        export(made, "html", tmp_path / copy, copy=copy)
        files = [path for path in (tmp_path / copy).rglob("*") if path.suffix in (".html", ".js", ".json", ".md")]
        texts[copy] = "".join(path.read_text(encoding="utf-8") for path in files)

    assert [one for one in ANSWERS if one in texts["teacher"] and one not in texts["student"]] == ANSWERS
    for asked in ("When do spring tides come?", "What is the range?", "Wave speed", "How fast?", "Write f."):
        assert asked in (tmp_path / "student" / "book.md").read_text(encoding="utf-8")
    assert "at the end of the book" not in (tmp_path / "student" / "book.md").read_text(encoding="utf-8")


@each_format
def test_front_matter_opens_a_copy_and_the_checking_figures_close_it(format, tmp_path):
    Image.new("RGB", (300, 200), "navy").save(tmp_path / "cover.png")
    front = {"author": "A. <Berg>", "course": "OCE 101", "term": "Spring", "cover": tmp_path / "cover.png"}
    export(course(), format, path := tmp_path / f"a.{format}", paper="letter", copy="student", **front)
    text = words(path)

    assert text.index("Bays ring") < text.rindex("Colophon") < text.index("Of this text,")
    assert not any(answer in text for answer in ANSWERS)
    if format == "pdf":
        with closing(pypdfium2.PdfDocument(path)) as pages:
            assert pages[0].get_size() == (612, 792)
            assert any(isinstance(one, pypdfium2.PdfImage) for one in pages[0].get_objects())
            opening = pages[0].get_textpage().get_text_range()
    else:
        with zipfile.ZipFile(path) as packed:
            assert any(name.endswith(".jpg") for name in packed.namelist())
            titles = [packed.read(name) for name in packed.namelist() if name.endswith("title_page.xhtml")]
        opening = "".join(etree.fromstring(titles[0]).itertext()) if titles else text[:200]
        assert titles or 'w:w="12240"' in markup(path)[0]
    assert all(line in " ".join(opening.split()) for line in ("A. <Berg>", "OCE 101 · Spring", "Student's copy"))


def test_markdown_gives_the_account_just_before_the_references(tmp_path):
    for made in (book(), report()):
        export(made.dump(), "markdown", str(tmp_path / "a.md"))
        assert "Of this text," in (tmp_path / "a.md").read_text(encoding="utf-8").split("\n## ")[-2]


def test_on_paper_a_figures_title_is_in_its_caption_and_steps_through_cells_are_a_table(tmp_path):
    made = book()
    steps = [
        {"text": text, "rows": [{"label": "Queue", "cells": ["1", last]}]}
        for text, last in [("Start.", "2"), ("Swap.", "3")]
    ]
    made.chapters[2].blocks.append(block("animation", data={"caption": "Sorting.", "steps": steps}))
    made.chapters[1].blocks[2].title = "Causes"
    export(made, "markdown", tmp_path / "a.md")
    text = (tmp_path / "a.md").read_text(encoding="utf-8")

    assert "**Figure 1.1: Causes**. From Moon to tide." in text
    assert "| 2 | Swap. | 1 · **3** |" in text


@pytest.mark.parametrize("version", [1, 2])
def test_a_json_file_is_exported_with_its_pictures_on_another_machine(version, run, tmp_path, monkeypatch):
    export(book(), "html", tmp_path / "site")
    stored = tmp_path / "site" / "book.json"
    stored.write_text(json.dumps(json.loads(stored.read_bytes()) | {"format": version}), encoding="utf-8")
    monkeypatch.setenv("TUTORGRAPH_HOME", str(tmp_path / "elsewhere"))

    ran = run("export", "site/book.json", "--format", "markdown", "--out", "a.md", "--json")

    assert json.loads(ran.stdout)["warnings"] == []
    assert (tmp_path / "a-figures" / "0a1b.png").is_file()


@pytest.mark.parametrize(
    ("content", "said"),
    [("{", "not a book.json"), ("[]", "needs the keys"), ('{"format": 2, "chapters": []}', "At title")],
)
def test_a_file_that_is_no_book_is_refused(content, said, run, tmp_path):
    (tmp_path / "a.json").write_text(content, encoding="utf-8")
    ran = run("export", "a.json", "--format", "markdown", "--out", "a.md")
    assert ran.exit_code == 2 and said in ran.stderr
