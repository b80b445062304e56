"""A chapter's entries in the glossary."""

from pydantic import Field

from tutorgraph.render.labels import label
from tutorgraph.state.bounds import Line, Phrase
from tutorgraph.state.claims import Claim
from tutorgraph.state.content import Content, Size
from tutorgraph.state.record import Json, Record
from tutorgraph.text.markup import STRONG_LEAD, bullets, strong


class KeyTerm(Record):
    term: Phrase
    definition: Line


class KeyTerms(Content):
    name = "key_terms"
    titles = {
        "en": "Key terms",
        "zh": "关键术语",
        "ja": "重要語句",
        "de": "Begriffe",
        "fr": "Termes clés",
        "es": "Términos clave",
    }
    size = Size(10, 1, 16)
    tokens = 30
    reviews = True
    in_chapter = False
    items_field = "terms"
    citing = {"definition"}

    terms: list[KeyTerm] = Field(min_length=1, max_length=32)

    def claims(self) -> list[Claim]:
        return [Claim(one.definition, f"{one.term}:", item=number) for number, one in enumerate(self.terms)]

    @classmethod
    def read_item(cls, markdown: str) -> Json | None:
        return {"term": found[1], "definition": found[2]} if (found := STRONG_LEAD.fullmatch(markdown)) else None

    def markdown(self, language: str, answers: bool = True) -> str:
        return bullets(strong(one.term) + label(language, "colon") + one.definition for one in self.terms)
