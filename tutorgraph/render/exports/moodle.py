"""Moodle XML: a question bank with a category for each chapter."""

import base64
from pathlib import Path

from lxml import etree  # type: ignore[import-untyped]

from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.exports.questions import QuestionBank, add, serialized
from tutorgraph.render.plain import plain_text

FOLDER = "@@PLUGINFILE@@/"


def moodle(manuscript: Manuscript, scratch: Path) -> bytes:
    bank, quiz = QuestionBank(manuscript, scratch, FOLDER), etree.Element("quiz")

    def rich(parent: etree._Element, tag: str, html: str, **attributes: str) -> None:
        """Each field carries its own pictures."""
        add(field := add(parent, tag, format="html", **attributes), "text", html)
        for name in (name for name in bank.files if FOLDER + name in html):
            add(field, "file", base64.b64encode(bank.files[name]).decode(), name=name, path="/", encoding="base64")

    for _, chapter, items in bank.chapters:
        names = (name.strip("/").replace("/", "//") for name in (plain_text(manuscript.document.title), chapter))
        add(add(quiz, "question", type="category"), "category/text", "/".join(["$course$/top", *names]))
        for item in items:
            kind = "multichoice" if item.options else "essay" if item.value is None else "numerical"
            add(question := add(quiz, "question", type=kind), "name/text", item.name)
            rich(question, "questiontext", item.text)
            rich(question, "generalfeedback", item.feedback)
            add(question, "defaultgrade", 1)
            if item.options:
                for setting in [("single", "true"), ("shuffleanswers", "false"), ("answernumbering", "ABCD")]:
                    add(question, *setting)
                for number, option in enumerate(item.options):
                    rich(question, "answer", option, fraction="100" if number == item.answer else "0")
            elif item.value is None:
                add(question, "responseformat", "editor")
                rich(question, "graderinfo", item.criteria or item.feedback)
            else:
                add(answer := add(question, "answer", fraction="100"), "text", f"{item.value:f}")
                add(answer, "tolerance", f"{item.tolerance:f}")
                rich(question, "hint", item.hint)
    return serialized(quiz)
