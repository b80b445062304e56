"""An Anki deck of the flash cards and quiz questions. A note's id rests on its question, so a new import updates it."""

import io
from collections import Counter
from pathlib import Path

import genanki  # type: ignore[import-untyped]

from tutorgraph.errors import InputError
from tutorgraph.render.exports.fields import html_field, sources
from tutorgraph.render.exports.manuscript import Manuscript
from tutorgraph.render.layout import laid_out
from tutorgraph.render.overview import OVERVIEW
from tutorgraph.render.plain import plain_text
from tutorgraph.text.identifiers import digest

NOTE_TYPE = 1_739_204_581  # with the fields below, fixed for good: Anki updates only notes whose type is unchanged
FIELDS = [{"name": "Front"}, {"name": "Back"}, {"name": "Sources"}]
TEMPLATE = {
    "name": "Card",
    "qfmt": "{{Front}}",
    "afmt": '{{FrontSide}}<hr id="answer">{{Back}}<div class="sources">{{Sources}}</div>',
}
CSS = """.card { max-width: 36em; margin: 1em auto; font: 20px/1.5 system-ui, sans-serif; text-align: left; }
.sources { margin-top: 2em; font-size: 0.7em; opacity: 0.75; }
.caution { color: #c9501f; }"""


def anki(manuscript: Manuscript, scratch: Path) -> bytes:
    document = manuscript.document
    note_type = genanki.Model(NOTE_TYPE, "tutorgraph", fields=FIELDS, templates=[TEMPLATE], css=CSS)
    decks = []
    seen: Counter[str] = Counter()
    chapters = [chapter for chapter in document.chapters if chapter.id != OVERVIEW]
    for number, chapter in enumerate(chapters, 1):
        names = [document.title, f"{number:0{len(str(len(chapters)))}} {chapter.title}"]
        name = "::".join(plain_text(name).replace("::", ":") for name in names)
        deck = genanki.Deck(int(digest(document.id, chapter.id), 16), name)
        for block in laid_out(chapter, number, document.language):
            for question, front, back in block.data.study_cards(document.language) if block.data else []:
                asked = digest(document.id, chapter.id, block.type, plain_text(question).casefold())
                seen[asked] += 1  # two questions may differ only in their options
                fields = [
                    html_field(front, manuscript),
                    html_field(back, manuscript),
                    sources(front + back, manuscript),
                ]
                guid = f"{asked}-{seen[asked]}"
                deck.add_note(genanki.Note(note_type, fields, guid=guid, tags=[block.type], due=len(seen)))
        if deck.notes:
            decks.append(deck)
    if not decks:
        raise InputError(f"This {document.kind} has no flash cards or quizzes to make a deck of. Try --format pdf.")
    packed = io.BytesIO()
    genanki.Package(decks).write_to_file(packed)
    return packed.getvalue()
