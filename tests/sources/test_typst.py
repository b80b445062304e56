from tests.sources.samples import png
from tests.sources.test_triage import contents, kinds, make

MAIN = """#import "style.typ": *
#show: rules
*Tides* #datetime.today().display()

// #include "draft.typ"
#include "parts/moon.typ"
#include "../outside.typ"
#include "exams/one.typ"
#include "main.typ"
"""
STYLE = '#import "@preview/boxes:1.0.0": *\n#let RR = $bb(R)$\n#let key_idea = boxed(\n  "idea",\n)\n'
STYLE += "#let shown = false\n#let answer(body) = {\n  if shown { body }\n}\nA secret of the module.\n"
MOON = """#import "../style.typ": *
= The Moon
#key_idea[Pull][It falls as $1/r^2$ for $r in RR$.]

#answer[A secret answer.] #hide[A secret line.]

Write `#include "x.typ"` to take a file in.

#figure(image("moon.png"), caption: [The full Moon])
"""


def test_a_project_is_one_document_and_its_includes_are_confined(tmp_path):
    files = {"main.typ": MAIN, "style.typ": STYLE, "parts/moon.typ": MOON, "parts/moon.png": png()}
    make(tmp_path, {"outside.typ": "A secret.", "notes/exams/one.typ": "Another secret."})
    found = kinds(tmp_path / "index.db", make(tmp_path / "notes", files))
    assert [name for name, kind in found.items() if kind == "text"] == ["main.typ"]
    passages = contents(tmp_path / "index.db")
    text = "\n".join(passage.text for passage in passages)
    assert "**Key idea.** Pull" in text
    assert r"\frac{1}{r^{2}}" in text
    assert r"\mathbb{R}" in text
    assert '`#include "x.typ"`' in text
    assert "secret" not in text
    assert "1970" not in text
    assert any(passage.images for passage in passages)


def test_a_document_that_needs_a_package_is_not_read_in_part(tmp_path):
    files = {"a.typ": '#import "@preview/plots:1.0.0": *\nSee this. #plot(3)'}
    assert kinds(tmp_path / "index.db", make(tmp_path / "notes", files)) == {"a.typ": "unreadable"}
