"""Cards to learn from."""

from pydantic import Field

from tutorgraph.errors import BadReply
from tutorgraph.render.labels import label
from tutorgraph.state.bounds import Line
from tutorgraph.state.claims import Claim
from tutorgraph.state.content import Content, Size
from tutorgraph.state.record import Json, Record
from tutorgraph.text.markup import STRONG_LEAD, bullets, strong


class Card(Record):
    front: Line
    back: Line


class Cards(Content):
    name = "flash_cards"
    titles = {
        "en": "Flash cards",
        "zh": "记忆卡片",
        "ja": "暗記カード",
        "de": "Lernkarten",
        "fr": "Cartes mémoire",
        "es": "Tarjetas de repaso",
    }
    size = Size(5, 1, 12)
    tokens = 50
    reviews = True
    items_field = "cards"
    citing = {"back"}

    cards: list[Card] = Field(min_length=1, max_length=24)

    def check(self) -> None:
        if len({card.front for card in self.cards}) < len(self.cards):
            raise BadReply("Two cards have the same front. Give each a different idea.")

    def claims(self) -> list[Claim]:
        return [Claim(card.back, f"{card.front}:", item=number) for number, card in enumerate(self.cards)]

    @classmethod
    def read_item(cls, markdown: str) -> Json | None:
        return {"front": found[1], "back": found[2]} if (found := STRONG_LEAD.fullmatch(markdown)) else None

    def markdown(self, language: str, answers: bool = True) -> str:
        def pause(front: str) -> str:
            return " " if front.endswith(("?", "？")) else label(language, "colon")

        return bullets(strong(card.front) + pause(card.front) + card.back for card in self.cards)

    def study_cards(self, language: str) -> list[tuple[str, str, str]]:
        return [(card.front, card.front, card.back) for card in self.cards]
